const DECKS = ".reveal, .slidev-page, [data-marpit-svg], .remark-slide";
const TEXT_FIELDS = "textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=file])";
/** @type {Record<string, number | undefined>} */
const TURNS = { PageDown: 1, ArrowRight: 1, " ": 1, PageUp: -1, ArrowLeft: -1 };
/** These keys of reveal.js black out the screen, show all slides, and open the speaker view. */
const DECK_KEYS = /^([b.;/vos]|Escape)$/i;
const MOVES = /^(Arrow\w+|[1-9])$/;

/** @typedef {{ isInView(): boolean, isPlayed(): boolean, picture(): HTMLElement | null, stop(): number, goTo(stop: number): void }} Walkable */

const isTyping = (/** @type {Element} */ target) => target.matches(`${TEXT_FIELDS}, select`);

/** A clicker shares the keyboard between a board and the deck around it, and walks the board's stops. */
export class Clicker {
  /** @type {Set<Clicker>} */
  static #all = new Set();
  /** @type {Event | undefined} */
  static #passed;
  #element;
  #board;
  #stops = 0;
  /** This is set if the focus came by a click. The control then gives up the arrow keys, which many clickers send. */
  #wasClicked = false;
  #fragmentWatcher = new MutationObserver(() => this.followFragments());

  static listen() {
    addEventListener("keydown", (event) => Clicker.#hear(event), true);
    addEventListener("keydown", (event) => Clicker.#passToDeck(event));
    // A frame gets the clicker only while it has the focus.
    addEventListener("message", ({ data }) => data === "slide:start" && (Clicker.#wantsFocus = true) && Clicker.#claimFocus());
  }

  static #wantsFocus = false;

  static #claimFocus() {
    if (!Clicker.#wantsFocus || ![...Clicker.#all].some((clicker) => clicker.#stops > 0)) return;
    Clicker.#wantsFocus = false;
    focus();
  }

  /**
   * @param {HTMLElement} element
   * @param {Walkable} board
   */
  constructor(element, board) {
    this.#element = element;
    this.#board = board;
    element.addEventListener("pointerdown", () => (this.#wasClicked = true));
    element.addEventListener("keyup", ({ key }) => key === "Tab" && (this.#wasClicked = false));
    // Decks do not look inside shadow roots, and would take typing for their shortcuts.
    for (const name of /** @type {const} */ (["keydown", "keypress"])) {
      element.addEventListener(name, (event) => {
        const isCommand = event.ctrlKey || event.metaKey || event.key === "Tab";
        const target = Clicker.#target(event);
        const movesSlider = target.matches("input") && /^(Arrow\w+|Home|End)$/.test(event.key);
        const isTaken = isTyping(target) || movesSlider || [" ", "Enter"].includes(event.key);
        if (isTaken && !isCommand && element.closest(DECKS)) event.stopPropagation();
      });
    }
  }

  start() {
    Clicker.#all.add(this);
    if (this.#element.closest(".reveal")) this.#element.toggleAttribute("data-prevent-swipe", true);
  }

  stop() {
    Clicker.#all.delete(this);
  }

  /**
   * Sets the number of stops. In reveal.js each stop is a fragment, so that its arrows, speaker view and PDF export know them too.
   * @param {number} count
   */
  setStops(count) {
    this.#stops = count;
    Clicker.#claimFocus();
    if (!this.#element.closest(".reveal")) return;
    const fragments = this.#element.querySelectorAll(":scope > .fragment");
    fragments.forEach((fragment, index) => index >= count && fragment.remove());
    for (let index = fragments.length; index < count; index++) this.#addFragment();
    this.#fragmentWatcher.observe(this.#element, { subtree: true, attributeFilter: ["class"] });
  }

  /** Adds a fragment for one stop. If reveal.js has numbered the slide's fragments, the later ones are renumbered. */
  #addFragment() {
    const added = this.#element.appendChild(Object.assign(document.createElement("span"), { className: "fragment" }));
    const all = [.../** @type {NodeListOf<HTMLElement>} */ (this.#element.closest("section")?.querySelectorAll(".fragment") ?? [])];
    const number = (/** @type {HTMLElement} */ { dataset }) => Number(dataset.fragmentIndex ?? -1);
    if (all.every((fragment) => number(fragment) < 0)) return;
    const place = Math.max(-1, ...all.slice(0, all.indexOf(added)).map(number)) + 1;
    all.filter((fragment) => number(fragment) >= place).forEach((later) => (later.dataset.fragmentIndex = String(number(later) + 1)));
    added.dataset.fragmentIndex = String(place);
  }

  followFragments() {
    if (this.#element.querySelector(":scope > .fragment")) this.#board.goTo(this.#element.querySelectorAll(":scope > .fragment.visible").length);
  }

  /** @param {Event} event */
  static #target(event) {
    const [target] = event.composedPath();
    return target instanceof Element ? target : document.documentElement;
  }

  /** @param {KeyboardEvent} event */
  static #hear(event) {
    if (event === Clicker.#passed || event.ctrlKey || event.metaKey || event.altKey) return;
    const [all, target, { key }] = [[...Clicker.#all].filter((clicker) => !clicker.#element.inert), Clicker.#target(event), event];
    const owner = all.find((clicker) => event.composedPath().includes(clicker.#element));
    const take = () => (event.preventDefault(), event.stopImmediatePropagation());
    if (target.matches(TEXT_FIELDS) && !(owner && key.startsWith("Page"))) return;

    const pointed = owner ?? all.find((clicker) => clicker.#element.matches(":hover, :fullscreen"));
    if (pointed && /^f$/i.test(key) && !target.matches("select") && document.fullscreenEnabled) {
      take();
      return pointed.#element.matches(":fullscreen") ? document.exitFullscreen() : pointed.#element.requestFullscreen();
    }
    const agent = all.find((clicker) => clicker.#takesMove(event, owner));
    if (agent) return (take(), agent.#move(event));
    const turn = (TURNS[key] ?? 0) * (key === " " && event.shiftKey ? -1 : 1);
    if (!turn || (owner ? owner.#keeps(key, target) : target.matches("button, input, select") && key === " ")) return;

    const canWalk = (/** @type {Clicker} */ clicker) => {
      const to = clicker.#board.stop() + turn;
      return to >= 0 && to <= clicker.#stops && clicker.#board.isInView() && !clicker.#element.closest(".reveal");
    };
    const walker = turn > 0 ? all.find(canWalk) : all.findLast(canWalk);
    const isInDeck = all.some((clicker) => clicker.#element.closest(DECKS));
    if (walker) {
      take();
      walker.#board.goTo(walker.#board.stop() + turn);
    } else if (owner && isInDeck) {
      take();
      if (target instanceof HTMLElement) target.blur();
      const { code, keyCode, shiftKey } = event;
      document.body.dispatchEvent((Clicker.#passed = new KeyboardEvent("keydown", { key, code, keyCode, shiftKey, bubbles: true, cancelable: true })));
    } else if (!isInDeck && all.length > 0 && Clicker.#fillsFrame()) {
      take();
      parent.postMessage(JSON.stringify({ method: turn > 0 ? "next" : "prev" }), "*");
      parent.focus();
    }
  }

  /**
   * A frame that has the focus would swallow the deck's other keys.
   * @param {KeyboardEvent} event
   */
  static #passToDeck(event) {
    const isForDeck = DECK_KEYS.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented);
    const isAlone = Clicker.#all.size > 0 && !document.querySelector(DECKS) && Clicker.#fillsFrame();
    if (isForDeck && isAlone && !isTyping(Clicker.#target(event))) parent.postMessage(JSON.stringify({ method: "triggerKey", args: [event.keyCode] }), "*");
  }

  static #fillsFrame() {
    return parent !== window && document.documentElement.scrollHeight <= innerHeight + 20;
  }

  /**
   * Tells whether the focused control has a use of its own for one of the clicker's keys.
   * @param {string} key
   * @param {Element} target
   */
  #keeps(key, target) {
    if (key.startsWith("Page")) return false;
    if (key === " ") return !this.#wasClicked;
    return this.#board.isPlayed() || (!this.#wasClicked && target.matches("input, select, canvas"));
  }

  /**
   * Tells whether a key is the reader's move as the agent, although the picture does not have the focus.
   * In a deck or a frame, the arrows turn the slide until the board has been used.
   * @param {KeyboardEvent} event
   * @param {Clicker | undefined} owner
   */
  #takesMove(event, owner) {
    const target = Clicker.#target(event);
    const isFree = owner ? owner === this : this.#board.isInView() && !this.#element.closest(DECKS) && parent === window;
    return isFree && MOVES.test(event.key) && this.#board.isPlayed() && !target.matches("input, select, canvas") && !target.closest(".panel, dialog");
  }

  /** @param {KeyboardEvent} event */
  #move({ key }) {
    const picture = this.#board.picture();
    picture?.focus({ preventScroll: true });
    picture?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  }

  /** Leaves full screen when the slide is left, since the board would hide the next slide. */
  leave() {
    if (this.#element.matches(":fullscreen")) document.exitFullscreen();
  }
}
