/* global Clicker, PACKED, STYLES, Sight, extras, fontsLoaded, hosts, inflateLink, keysAmong, layersOf, moduleFor, namesAndValues, offer, patients, plannedStops, readResult, runtime, siteAddress, standalonePage, toJson */
/* exported QBoard */

/** The second is the add-on's. */
const styles = [new CSSStyleSheet(), new CSSStyleSheet()];
styles[0].replaceSync(STYLES);

/** A child script does not exist yet when the parser connects its element. */
const parsed = new Promise((resolve) => {
  if (document.readyState === "loading") document.addEventListener("readystatechange", resolve, { once: true });
  else resolve(undefined);
});

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} className
 */
const create = (name, className) => Object.assign(document.createElement(name), { className });

/** `<q-board>`. The board itself is Rust; this shell only carries attributes and calls to it. */
class QBoard extends HTMLElement {
  #root = create("div", "frame");
  /** Set once the element is in a page and could be mounted. @type {Bindings | undefined} */
  #wasm;
  /** @type {Mounted | undefined} */
  #mounted;
  /** @type {Promise<void> | undefined} */
  #preparing;
  /** Resolves when the element is first put in a page. */
  #connected = Promise.withResolvers();
  #inPage = new AbortController();
  /** What was last opened in place of the markup, or is to be at the next mount. @type {Source | undefined} */
  #pending;
  /** For a link to inflate, or for the add-on. @type {Promise<unknown> | undefined} */
  #waiting;
  /** Set while the add-on has been found missing for the present scenario. */
  #lacksAddOn = false;
  /** Attributes that have changed since `#pending` was given. @type {Set<string>} */
  #unseen = new Set();
  #attributeWatcher = new MutationObserver((records) => this.#follow(records));
  #sight = new Sight(this, this.#root, () => this.#followSight());
  #clicker = new Clicker(this, {
    isInView: () => this.#sight.isInFullView,
    isPlayed: () => !!this.#mounted?.isPlayed(),
    stop: () => this.stop,
    goTo: (stop) => this.#mounted?.goToStop(stop),
  });

  /** @type {Patient} */
  #patient = {
    salvage: () => this.#unmount(),
    revive: () => (this.#preparing = this.#prepare()).then(() => this.#mounted?.settled()).then(() => new Promise((resolve) => setTimeout(resolve, 50))),
    giveUp: () => {
      patients.delete(this.#patient);
      this.#complain("This board crashed twice, and has been stopped. Its scenario property still holds what was on it.");
    },
  };

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = styles;
    shadow.append(this.#root);
    this.#attributeWatcher.observe(this, { attributes: true });
    offer(this, this.#root, () => this.#mounted);
    // A scenario set before this script loaded would hide the accessor.
    if (Object.hasOwn(this, "scenario")) {
      const early = this.scenario;
      Reflect.deleteProperty(this, "scenario");
      this.scenario = early;
    }
  }

  connectedCallback() {
    this.#connected.resolve(undefined);
    this.#preparing ??= this.#prepare();
    this.#sight.start();
    this.#clicker.start();
    patients.add(this.#patient);
  }

  async disconnectedCallback() {
    // Moving an element disconnects it for an instant.
    await this.#preparing;
    if (this.isConnected) return;
    [this.#sight, this.#clicker].forEach((watcher) => watcher.stop());
    patients.delete(this.#patient);
    this.#unmount();
    this.#preparing = undefined;
  }

  #unmount() {
    this.#inPage.abort();
    try {
      this.#pending = this.#mounted ? { json: this.#current()?.scenario() ?? "" } : this.#pending;
      this.#mounted?.destroy();
    } catch {
      // After a crash, what it was last opened with has to do.
    }
    this.#mounted = this.#wasm = undefined;
    this.#root.replaceChildren();
  }

  async #prepare() {
    parsed.then(() => this.#clicker.setStops(plannedStops(this, this.#pending)));
    try {
      const [wasm] = await Promise.all([runtime(), fontsLoaded(), parsed]);
      if (!this.isConnected) return;
      this.#wasm = wasm;
      this.#awaitAddOn(this.#pending);
      addEventListener("beforeprint", () => this.#showPoster(), { signal: (this.#inPage = new AbortController()).signal });
      this.#followSight();
    } catch (error) {
      this.#complain(`Qboard could not start; it needs WebAssembly, and 'wasm-unsafe-eval' under a content security policy. ${error}`);
    }
  }

  /**
   * Tells whether `source` has to wait for the add-on, on which the board is then mounted anew.
   * @param {Source | undefined} source
   */
  #awaitAddOn(source) {
    const loading = this.#wasm && moduleFor(this.#wasm, source?.link ?? source?.json ?? this.outerHTML);
    if (!loading) return false;
    this.#after(loading, (wasm) => {
      this.#lacksAddOn = wasm === this.#wasm;
      if (!this.#wasm) return;
      const old = this.#mounted;
      old?.destroy();
      [this.#mounted, this.#pending] = [undefined, source];
      this.#wasm = wasm;
      if (old) this.#mount();
      this.#followSight();
    });
    return true;
  }

  /**
   * Holds calls back until `promise` is in, unless something else is opened first.
   * @template T
   * @param {Promise<T>} promise
   * @param {(value: T) => void} proceed
   */
  #after(promise, proceed) {
    /** @type {Promise<unknown>} */
    const waiting = promise.then((value) => this.#waiting === waiting && ((this.#waiting = undefined), proceed(value)));
    this.#waiting = waiting;
  }

  /** @param {string} textContent */
  #complain(textContent) {
    this.#root.replaceChildren(Object.assign(create("p", "alert"), { role: "alert", textContent }));
  }

  #followSight() {
    if (this.#sight.isNear) this.#mount();
    // The slide on show goes first.
    else if (!this.#mounted && this.#sight.isNext) setTimeout(() => this.#sight.isNext && this.#mount(), 600);
    this.#mounted?.setHidden(!this.#sight.isOnShow);
    if (this.#sight.isOffSlide) this.#clicker.leave();
  }

  #mount() {
    if (this.#mounted || !this.#wasm || this.#waiting) return;
    this.#mounted = new this.#wasm.Mounted(this.#root, siteAddress(), () => queueMicrotask(() => this.#announce()));
    this.#mounted.setHidden(!this.#sight.isOnShow);
    this.#show(this.#pending);
    if (this.#pending) this.#patch([...this.#unseen]);
    this.#unseen.clear();
    this.#clicker.followFragments();
  }

  #announce() {
    if (this.#mounted && !this.#mounted.error()) this.#clicker.setStops(this.#mounted.stops());
    // A file or a changed attribute may have brought an application.
    if (!this.#lacksAddOn && this.#mounted?.error()?.includes("qboard-extras.js")) this.#awaitAddOn({ json: this.#mounted.scenario() });
    this.dispatchEvent(new Event("change", { bubbles: true }));
  }

  /** @param {Source | undefined} source Without one, the markup is read. */
  #open(source) {
    this.#attributeWatcher.takeRecords();
    this.#unseen.clear();
    [this.#pending, this.#waiting] = [source, undefined];
    if (!this.#awaitAddOn(source)) this.#show(source);
  }

  /** @param {Source | undefined} source */
  #show(source) {
    if (source?.link === undefined) this.#mounted?.open(...this.#layers(source));
    else this.#mounted?.openLink(source.link);
  }

  /** @param {Source | undefined} source */
  #layers(source) {
    const attributes = source ? [] : namesAndValues(this, keysAmong(this, this.getAttributeNames(), this.#wasm));
    return /** @type {[string[], string[]]} */ ([layersOf(this, source), attributes]);
  }

  /** Printing shows slides that the screen never has, and does not wait for workers. */
  #showPoster() {
    if ((this.offsetWidth > 0 && this.#root.querySelector(".picture")) || (!this.#mounted && this.#pending?.link)) return;
    const [frame, poster, caption, canvas] = [create("div", "frame"), create("figure", "board poster"), create("h2", ""), create("canvas", "")];
    poster.append(caption, canvas);
    frame.append(poster);
    this.#root.before(frame);
    caption.textContent = this.#wasm?.poster(...this.#layers(this.#mounted ? { json: this.#mounted.scenario() } : this.#pending), canvas) ?? "";
    if (!caption.textContent) frame.remove();
    addEventListener("afterprint", () => frame.remove(), { once: true });
  }

  /** @param {MutationRecord[]} records */
  #follow(records) {
    const changed = records.map((record) => record.attributeName ?? "");
    if (changed.includes("scenario")) this.#open(undefined);
    else if (!this.#mounted) changed.forEach((name) => this.#unseen.add(name));
    else if (!(changed.includes("world") && this.#awaitAddOn(undefined))) this.#patch(changed);
  }

  /** @param {string[]} names Of attributes that have changed. */
  #patch(names) {
    const keys = keysAmong(this, names, this.#wasm);
    if (keys.length > 0) this.#mounted?.patch(namesAndValues(this, keys), keys.filter((name) => !this.hasAttribute(name)));
  }

  /** The board, mounted if it can be, and told first of any attribute that has only just changed. */
  #current() {
    this.#follow(this.#attributeWatcher.takeRecords());
    this.#mount();
    return this.#mounted;
  }

  /**
   * @template T
   * @param {(board: Mounted) => T} action
   */
  async #withBoard(action) {
    if (!this.#mounted) await this.#connected.promise.then(() => this.#preparing);
    this.#follow(this.#attributeWatcher.takeRecords());
    while (this.#waiting) await this.#waiting;
    const board = this.#current();
    return board && action(board);
  }

  /** Resolves once the current scenario is drawn with all its curves, or its error is shown. */
  get ready() {
    return this.#withBoard((board) => board.settled());
  }

  get scenario() {
    return JSON.parse(this.#current()?.scenario() ?? this.#pending?.json ?? "null");
  }

  set scenario(scenario) {
    this.#open({ json: toJson(scenario) });
  }

  get result() {
    const packed = this.#current()?.result();
    return packed ? readResult(packed) : null;
  }

  get family() {
    return this.#mounted?.family() ?? null;
  }

  get cues() {
    return this.#mounted?.cues() ?? [];
  }

  get stop() {
    return this.#mounted?.stop() ?? 0;
  }

  set stop(stop) {
    this.#withBoard((board) => board.goToStop(Math.max(0, Math.min(stop, board.stops() || plannedStops(this, this.#pending)))));
  }

  next() {
    return this.#withBoard((board) => board.step(1));
  }

  back() {
    return this.#withBoard((board) => board.step(-1));
  }

  /** @param {number} step */
  async seek(step) {
    if (Number.isNaN(Number(step))) throw new TypeError(`seek needs a number of steps, not ${step}`);
    await this.#withBoard((board) => board.seek(Number(step)));
  }

  play() {
    return this.#withBoard((board) => board.play());
  }

  pause() {
    return this.#withBoard((board) => board.pause());
  }

  link() {
    return this.#current()?.link() ?? null;
  }

  /** @param {string} link An address from `link()` or from Share, or its fragment. */
  open(link) {
    if (PACKED.test(link)) this.#after(inflateLink(link), (link) => this.#open({ link }));
    else this.#open({ link });
    return this.ready;
  }

  /**
   * @param {string} format
   * @param {{ part?: string, from?: number, to?: number }} [options]
   */
  async export(format, options = {}) {
    await this.ready;
    const board = this.#current();
    if (!board) throw new Error("Only a board that is in a page can be exported.");
    if (format === "json") return new Blob([board.scenario()], { type: "application/json" });
    if (format === "html") return standalonePage(board.scenario(), siteAddress());
    if (format !== "csv") return (await extras()).exportFigure(hosts.get(this.#root.getRootNode()), String(format), toJson(options));
    const curves = board.curves();
    if (curves === undefined) throw new Error(board.error() ?? "The run was cancelled, and has no curves.");
    return new Blob([curves], { type: "text/csv" });
  }
}
