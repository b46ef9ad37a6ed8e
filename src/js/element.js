/* global STYLES, fontsLoaded, readResult, runtime, script, toJson */
/* exported QBoard */

const styles = new CSSStyleSheet();
styles.replaceSync(STYLES);

/** The page that links open: the script's `data-site`, or else the `index.html` beside it. */
function siteAddress() {
  const [path, base] = [script?.dataset.site, script?.src];
  const [address, from] = path === undefined ? ["index.html", base || document.baseURI] : [path, document.baseURI];
  return URL.canParse(address, from) ? new URL(address, from).href.split("#")[0] : address;
}

/** A child script does not exist yet when the parser connects its element. */
const parsed = new Promise((resolve) => {
  if (document.readyState === "loading") document.addEventListener("readystatechange", resolve, { once: true });
  else resolve(undefined);
});

/** `<q-board>`. The board itself is Rust; this shell only carries attributes and calls to it. */
class QBoard extends HTMLElement {
  #root = document.createElement("div");
  /** @type {Mounted | undefined} */
  #mounted;
  /** @type {Promise<void> | undefined} */
  #mounting;
  /** Resolves when the element is next put in a page. */
  #connected = Promise.withResolvers();
  /** What to open in place of the markup, at the next mount. @type {{ json: string } | { link: string } | undefined} */
  #pending;
  /** @type {string[]} */
  #keyAttributes = [];
  #attributeWatcher = new MutationObserver((records) => this.#follow(records));
  #sightWatcher = new IntersectionObserver((entries) => this.#mounted?.setHidden(!entries.at(-1)?.isIntersecting));

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [styles];
    shadow.append(this.#root);
    this.#root.className = "frame";
    // A scenario set before this script loaded would hide the accessor.
    if (Object.hasOwn(this, "scenario")) {
      const early = this.scenario;
      Reflect.deleteProperty(this, "scenario");
      this.scenario = early;
    }
  }

  connectedCallback() {
    this.#connected.resolve(undefined);
    this.#mounting ??= this.#mount();
  }

  async disconnectedCallback() {
    // Moving an element disconnects it for an instant.
    await this.#mounting;
    if (this.isConnected) return;
    this.#pending = this.#mounted ? { json: this.#current()?.scenario() ?? "" } : this.#pending;
    this.#sightWatcher.disconnect();
    this.#mounted?.destroy();
    this.#mounted = this.#mounting = undefined;
  }

  async #mount() {
    try {
      const [wasm] = await Promise.all([runtime(), fontsLoaded(), parsed]);
      if (!this.isConnected) return;
      const announce = () => queueMicrotask(() => this.dispatchEvent(new Event("change", { bubbles: true })));
      // A near miss is passed on, to be refused with a suggestion.
      const typos = this.getAttributeNames().filter((name) => !(name in this) && wasm.resemblesKey(name));
      this.#keyAttributes = [...new Set([...wasm.attributeNames(), ...typos])];
      this.#mounted = new wasm.Mounted(this.#root, siteAddress(), announce);
      this.#attributeWatcher.takeRecords();
      this.#attributeWatcher.observe(this, { attributeFilter: ["scenario", ...this.#keyAttributes] });
      this.#sightWatcher.observe(this);
      this.#open(this.#pending);
    } catch (error) {
      const alert = Object.assign(document.createElement("p"), { className: "alert", role: "alert" });
      alert.textContent = `Qboard could not start; it needs WebAssembly, and 'wasm-unsafe-eval' under a content security policy. ${error}`;
      this.#root.replaceChildren(alert);
    }
  }

  /** @param {{ json: string } | { link: string } | undefined} source Without one, the markup is read. */
  #open(source) {
    const board = this.#current();
    this.#pending = board ? undefined : source;
    if (source && "link" in source) board?.openLink(source.link);
    else if (source) board?.open([source.json], []);
    else {
      const child = this.querySelector(':scope > script[type="application/json"]');
      const layers = [child?.textContent, this.getAttribute("scenario")].flatMap((json) => json ?? []);
      board?.open(layers, this.#namesAndValues(this.#keyAttributes));
    }
  }

  /** @param {string[]} names */
  #namesAndValues(names) {
    return names.flatMap((name) => (this.hasAttribute(name) ? [name, this.getAttribute(name) ?? ""] : []));
  }

  /** @param {MutationRecord[]} records */
  #follow(records) {
    const changed = records.map((record) => record.attributeName ?? "");
    const removed = changed.filter((name) => !this.hasAttribute(name));
    if (changed.includes("scenario") || (changed.length > 0 && !this.#mounted)) this.#open(undefined);
    else if (changed.length > 0) this.#mounted?.patch(this.#namesAndValues(changed), removed);
  }

  /** The board, told first of any attribute that has only just changed. */
  #current() {
    this.#follow(this.#attributeWatcher.takeRecords());
    return this.#mounted;
  }

  /**
   * @template T
   * @param {(board: Mounted) => T} action
   */
  async #withBoard(action) {
    if (!this.#mounted) await this.#connected.promise.then(() => this.#mounting);
    const board = this.#current();
    return board && action(board);
  }

  /** Resolves once the current scenario is drawn with all its curves, or its error is shown. */
  get ready() {
    return this.#withBoard((board) => board.settled());
  }

  get scenario() {
    const json = this.#current()?.scenario() ?? (this.#pending && "json" in this.#pending ? this.#pending.json : "null");
    return JSON.parse(json);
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

  /** @param {string} link An address from `link()`, or its fragment. */
  open(link) {
    this.#open({ link });
    return this.ready;
  }
}
