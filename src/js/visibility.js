import { STYLES } from "qboard-generated";

/** Decks mark the slides that are not on show in these ways. */
const OFF_SLIDE = '[hidden], [aria-hidden="true"]';
const COLOURS = STYLES.match(/--qboard-[\w-]+/g) ?? [];

/** reveal.js tells a frame when its slide is left. */
let isFrameOffSlide = false;

/** This watches whether a board is on show, and at what scale and in what colours. */
export class Visibility {
  #board;
  #frame;
  #onChange;
  #look = "";
  #isNear = false;
  /** This is the share of the board that is in the window. */
  #share = 0;
  #watching = new AbortController();
  #observers = [
    new IntersectionObserver((entries) => this.#review((this.#isNear = !!entries.at(-1)?.isIntersecting)), { rootMargin: "400px" }),
    new IntersectionObserver((entries) => this.#review((this.#share = entries.at(-1)?.intersectionRatio ?? 0)), { threshold: [0, 0.01, 0.4] }),
  ];
  #ancestors = new MutationObserver(() => this.#review());

  /**
   * @param {HTMLElement} board
   * @param {HTMLElement} frame
   * @param {() => void} onChange
   */
  constructor(board, frame, onChange) {
    this.#board = board;
    this.#frame = frame;
    this.#onChange = onChange;
  }

  start() {
    this.stop();
    this.#observers.forEach((observer) => observer.observe(this.#board));
    for (let node = /** @type {Element | null} */ (this.#board); node; node = node.parentElement) {
      this.#ancestors.observe(node, { attributeFilter: ["class", "style", "hidden", "aria-hidden", "data-theme"] });
    }
    const { signal } = (this.#watching = new AbortController());
    for (const name of ["transitionend", "fullscreenchange", "focus"]) addEventListener(name, () => this.#review(), { signal });
    /** @param {MessageEvent} message */
    const hear = ({ data }) => ["slide:start", "slide:stop"].includes(data) && this.#review((isFrameOffSlide = data === "slide:stop"));
    addEventListener("message", hear, { signal });
  }

  stop() {
    [...this.#observers, this.#ancestors].forEach((observer) => observer.disconnect());
    this.#watching.abort();
  }

  get isOffSlide() {
    return isFrameOffSlide || !!this.#board.closest(OFF_SLIDE);
  }

  get isOnShow() {
    return this.#share > 0 && !this.isOffSlide;
  }

  get isInFullView() {
    return this.#share >= 0.39 && !this.isOffSlide;
  }

  /** Tells whether the board is in or near the window. In reveal.js's print view every board counts as near. */
  get isNear() {
    return (this.#isNear && !this.#board.closest(OFF_SLIDE)) || !!this.#board.closest(".print-pdf, .reveal-print");
  }

  get isNext() {
    return !!this.#board.closest(".reveal .present + section");
  }

  /** @type {(changed?: unknown) => void} */
  #review() {
    this.#onChange();
    if (!this.isNear && !this.isNext) return;
    const style = getComputedStyle(this.#board);
    const [first, green, blue] = style.color.match(/[\d.]+/g)?.map(Number) ?? [];
    const hasLightText = (style.color.startsWith("rgb") ? (first + green + blue) / 765 : first) > 0.6;
    this.#frame.style.colorScheme = style.colorScheme === "normal" && hasLightText ? "dark" : "";
    const look = [this.#board.getBoundingClientRect().width.toFixed(), screen.width, ...COLOURS.map((name) => style.getPropertyValue(name))].join();
    // `src/board/canvas.rs` paints again when it hears this event.
    if (look !== this.#look) this.#frame.querySelectorAll("canvas").forEach((canvas) => canvas.dispatchEvent(new Event("transitionend")));
    this.#look = look;
  }
}
