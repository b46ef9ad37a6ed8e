import { STYLES } from "qboard-generated";
import { siteAddress } from "./addons.js";
import { Clicker } from "./clicker.js";
import { alertBox, create } from "./dom.js";
import { loadFonts } from "./fonts.js";
import { KEPT_LINK } from "./kept-worlds.js";
import { keysAmong, layersOf, namesAndValues, plannedStops } from "./markup.js";
import { recoverables } from "./recovery.js";
import { readResult } from "./result.js";
import { toJson } from "./run.js";
import { runtime, startFailure, unlessCrashed } from "./runtime.js";
import { standalonePage } from "./standalone.js";
import { Visibility } from "./visibility.js";

const styles = new CSSStyleSheet();
styles.replaceSync(STYLES);

/** This resolves when the page has been parsed. Until then, a board's child script may not exist. */
const parsed = new Promise((resolve) => {
  if (document.readyState === "loading") document.addEventListener("readystatechange", resolve, { once: true });
  else resolve(undefined);
});

/** This is `<q-board>`. The board itself is Rust; this shell only carries attributes and calls to it. */
export class QBoard extends HTMLElement {
  #root = create("div", "frame");
  /** This is set once the element is in a page and could be mounted. @type {Bindings | undefined} */
  #wasm;
  /** @type {Mounted | undefined} */
  #mounted;
  /** @type {Promise<void> | undefined} */
  #preparing;
  /** This resolves when the element is first put in a page. */
  #connected = Promise.withResolvers();
  #inPage = new AbortController();
  /** This is what was last opened in place of the markup, or is to be at the next mount. @type {Source | undefined} */
  #pending;
  /** These attributes have changed since `#pending` was given. @type {Set<string>} */
  #unseen = new Set();
  #attributeWatcher = new MutationObserver((records) => this.#follow(records));
  #visibility = new Visibility(this, this.#root, () => this.#followVisibility());
  #clicker = new Clicker(this, {
    isInView: () => this.#visibility.isInFullView,
    isPlayed: () => !!this.#mounted?.isPlayed(),
    picture: () => this.#root.querySelector(".picture canvas"),
    stop: () => this.stop,
    goTo: (stop) => this.#mounted?.goToStop(stop),
  });

  /** @type {import("./recovery.js").Recoverable} */
  #recoverable = {
    salvage: () => this.#unmount(),
    restart: () => (this.#preparing = this.#prepare()).then(() => this.#mounted?.settled()),
    giveUp: (cause) => this.#complain(`This board crashed twice, and has been stopped. Its scenario property still holds what was on it. ${cause}`),
  };

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [styles];
    shadow.append(this.#root);
    this.#attributeWatcher.observe(this, { attributes: true });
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
    this.#visibility.start();
    this.#clicker.start();
    // A deck looks for fragments as soon as it starts, which may be before the page has been parsed.
    if (!this.#mounted) this.#clicker.setStops(plannedStops(this, this.#pending));
    recoverables.add(this.#recoverable);
  }

  async disconnectedCallback() {
    // Moving an element disconnects it for an instant.
    await this.#preparing;
    if (this.isConnected) return;
    [this.#visibility, this.#clicker].forEach((watcher) => watcher.stop());
    recoverables.delete(this.#recoverable);
    this.#unmount();
    this.#preparing = undefined;
  }

  #unmount() {
    this.#inPage.abort();
    try {
      this.#pending = this.#mounted ? { json: this.#current()?.scenario() ?? "" } : this.#pending;
      this.#mounted?.destroy();
    } catch {
      // A crashed instance may not answer. The board then keeps the scenario that it was last opened with.
    }
    this.#mounted = this.#wasm = undefined;
    this.#root.replaceChildren();
  }

  async #prepare() {
    parsed.then(() => this.#clicker.setStops(plannedStops(this, this.#pending)));
    try {
      const [{ wasm }] = await Promise.all([runtime(), loadFonts(), parsed]);
      if (!this.isConnected) return;
      this.#wasm = wasm;
      addEventListener("beforeprint", () => this.#showPoster(), { signal: (this.#inPage = new AbortController()).signal });
      this.#followVisibility();
    } catch (error) {
      this.#complain(startFailure(error));
    }
  }

  /** @param {string} message */
  #complain(message) {
    this.#root.replaceChildren(alertBox(message));
  }

  #followVisibility() {
    if (this.#visibility.isNear) this.#mount();
    // The next slide's board is mounted after a pause, so that it does not slow the one on show.
    else if (!this.#mounted && this.#visibility.isNext) setTimeout(() => this.#visibility.isNext && this.#mount(), 600);
    this.#mounted?.setHidden(!this.#visibility.isOnShow);
    if (this.#visibility.isOffSlide) this.#clicker.leave();
  }

  #mount() {
    if (this.#mounted || !this.#wasm) return;
    this.#mounted = new this.#wasm.Mounted(this.#root, siteAddress(), () => queueMicrotask(() => this.#announce()));
    this.#mounted.setHidden(!this.#visibility.isOnShow);
    this.#show(this.#pending);
    if (this.#pending) this.#patch([...this.#unseen]);
    this.#unseen.clear();
    this.#clicker.followFragments();
  }

  #announce() {
    if (this.#mounted && !this.#mounted.error()) this.#clicker.setStops(this.#mounted.stops());
    this.dispatchEvent(new Event("change", { bubbles: true }));
  }

  /** @param {Source | undefined} source Without one, the markup is read. */
  #open(source) {
    this.#attributeWatcher.takeRecords();
    this.#unseen.clear();
    this.#pending = source;
    this.#show(source);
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

  /** Paints the board's figure at once. Printing shows slides that the screen never has, and does not wait for workers. */
  #showPoster() {
    // Plain printing lays a deck out anew, and a live board does not follow in time.
    const isLive = this.offsetWidth > 0 && this.#root.querySelector(".picture") && !this.closest("html:not(.reveal-print) .reveal");
    if (isLive || (!this.#mounted && this.#pending?.link)) return;
    const [frame, poster, canvas] = [create("div", "frame"), create("figure", "board poster"), create("canvas", "")];
    poster.append(canvas);
    frame.append(poster);
    this.#root.before(frame);
    canvas.role = "img";
    canvas.ariaLabel = this.#wasm?.poster(...this.#layers(this.#mounted ? { json: this.#mounted.scenario() } : this.#pending), canvas) ?? "";
    if (!canvas.ariaLabel) frame.remove();
    addEventListener("afterprint", () => frame.remove(), { once: true });
  }

  /** @param {MutationRecord[]} records */
  #follow(records) {
    const changed = records.map((record) => record.attributeName ?? "");
    if (changed.includes("scenario")) this.#open(undefined);
    else if (!this.#mounted) changed.forEach((name) => this.#unseen.add(name));
    else this.#patch(changed);
  }

  /** @param {string[]} names The attributes that have changed. */
  #patch(names) {
    const keys = keysAmong(this, names, this.#wasm);
    if (keys.length > 0) this.#mounted?.patch(namesAndValues(this, keys), keys.filter((name) => !this.hasAttribute(name)));
  }

  /** Gives the board, after mounting it if possible and telling it of any attribute that has only just changed. */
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

  /** The site's stand-in for a link to a large world. It stores the world, and works only in this browser. */
  [KEPT_LINK]() {
    return this.#current()?.keptLink();
  }

  /** @param {string} link An address from `link()` or from Share, or its fragment. */
  open(link) {
    this.#open({ link });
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
    if (format !== "csv") {
      const figure = board.exportFigure(String(format), toJson(options));
      return unlessCrashed(await runtime(), figure);
    }
    const curves = board.curves();
    if (curves === undefined) throw new Error(board.error() ?? "The run was cancelled, and has no curves.");
    return new Blob([curves], { type: "text/csv" });
  }
}
