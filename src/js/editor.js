import { editorAddOn } from "./addons.js";
import { Drafts } from "./drafts.js";
import { store } from "./store.js";

const NOT_STORED = "Storage is blocked or full, so no draft of this code is kept. Press Save code to keep it as a file.";

/**
 * Makes the text area that is used until the editor has loaded, or where it is missing.
 * @param {HTMLElement} host
 * @param {(code: string) => void} onChange
 * @returns {CodeBox}
 */
function plainBox(host, onChange) {
  const area = Object.assign(document.createElement("textarea"), { ariaLabel: "Code", spellcheck: false, wrap: "off" });
  area.oninput = () => onChange(area.value);
  host.append(area);
  return { show: (code) => (area.value = code), mark() {}, destroy: () => area.remove() };
}

/** This is the lab's editor, which keeps drafts in the browser. See `src/board/lab.rs`. */
export class CodeEditor {
  #host;
  #box;
  #onChange;
  #code = "";
  #language = "";
  #starter = "";
  #opening = 0;
  #drafts = new Drafts("");
  #menu = Object.assign(document.createElement("select"), { ariaLabel: "Other drafts", hidden: true });
  /** These texts have been typed and reported, and may still come back as the scenario's code. @type {string[]} */
  #echoes = [];
  #timer = 0;
  #isGone = false;

  /**
   * @param {HTMLElement} host
   * @param {(code: string) => void} onChange
   * @param {() => void} onRun
   */
  constructor(host, onChange, onRun) {
    this.#host = host;
    this.#onChange = onChange;
    const typed = (/** @type {string} */ code) => this.#typed(code);
    this.#box = plainBox(host, typed);
    host.append(this.#menu);
    this.#menu.onchange = () => this.resume(this.#menu.value);
    host.addEventListener("focusout", () => this.flush());
    editorAddOn().then(
      (addOn) => {
        if (this.#isGone) return;
        this.#box.destroy();
        this.#box = addOn.mount(host, typed, () => (this.flush(), onRun()));
        this.#box.show(this.#code, this.#language);
      },
      (error) => (host.dataset.note = `${error.message} This is a plain text box.`),
    );
  }

  /** @param {string} code */
  #typed(code) {
    this.#drafts.save(this.#code, code);
    if (store.hasUnkept()) this.#host.dataset.note = NOT_STORED;
    else if (this.#host.dataset.note === NOT_STORED) delete this.#host.dataset.note;
    this.#code = code;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), 300);
  }

  /**
   * Goes on with other code, such as a draft, the starter or a file. The code on show stays among the drafts.
   * @param {string} code
   */
  resume(code) {
    this.#code = code;
    this.#typed(code);
    this.#display();
    queueMicrotask(() => this.flush());
  }

  /**
   * Names a draft by its time and its first line that is not the starter's.
   * @param {number} time
   * @param {string} code
   */
  #describe(time, code) {
    const line = code.split("\n").find((line) => !this.#starter.includes(line)) ?? "";
    return code === this.#starter ? "The starter" : `${new Date(time).toLocaleString()}  ${line.trim().slice(0, 40)}`;
  }

  #display() {
    this.#box.show(this.#code, this.#language);
    const others = this.#drafts.all().filter(({ code }) => code !== this.#code);
    this.#menu.replaceChildren(new Option("Other drafts"), ...others.map(({ time, code }) => new Option(this.#describe(time, code), code)));
    this.#menu.hidden = others.length === 0;
  }

  /** Gives the code on show, even if its last letters have not been reported yet. */
  get code() {
    return this.#code;
  }

  /** Reports what has been typed and not yet told. */
  flush() {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#echoes.push(this.#code);
    this.#onChange(this.#code);
  }

  /**
   * Shows the scenario's code. On a new board or in a new language, the latest draft replaces the starter; as the page
   * loads, it also replaces the code that it was begun from. Undo brings back the starter itself.
   * @param {string} code
   * @param {string} language
   * @param {string} starter
   * @param {number} opening This counts the scenarios that the board has opened.
   */
  show(code, language, starter, opening) {
    const [echo, isFirst, isNew] = [this.#echoes.indexOf(code), !this.#language, opening !== this.#opening || language !== this.#language];
    this.#opening = opening;
    this.#echoes.splice(0, echo < 0 ? Infinity : echo + 1);
    if (echo >= 0 && !isNew) return;
    [this.#code, this.#language, this.#starter, this.#drafts] = [code, language, starter, new Drafts(language)];
    const draft = this.#drafts.all().find(({ origin }) => (isNew && code === starter) || (isFirst && origin === code));
    if (draft && draft.code !== code) this.resume(draft.code);
    else this.#display();
  }

  /**
   * Flags a line, or with 0 clears the flag.
   * @param {number} line
   * @param {string} message
   */
  mark(line, message) {
    this.#box.mark(line, message);
  }

  destroy() {
    this.#isGone = true;
    clearTimeout(this.#timer);
    this.#box.destroy();
  }
}

/**
 * Reads the files of a drop or a file input. A drop must be read before its event is over, so this takes its entries at once.
 * @param {DataTransfer | HTMLInputElement} source
 * @param {(path: string) => boolean} isHidden
 * @param {string[]} extensions Those of the files whose text is wanted.
 * @param {number} mostBytes
 */
export async function readHandIns(source, isHidden, extensions, mostBytes) {
  const dropped = "items" in source ? [...source.items].flatMap((item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? []) : undefined;
  const sources = dropped ?? [...(source.files ?? [])];
  return (await editorAddOn()).readFiles(sources, isHidden, extensions, mostBytes);
}
