import { addOnAddress, fetchAddOns } from "./addons.js";
import { sandboxWorker } from "./sandbox-worker.js";

/** With no origin the frame has no page and no storage, and under this policy no network. Its worker inherits both. */
const SANDBOX_PAGE = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; worker-src data:">
<script>onmessage = ({ data, ports }) => new Worker(data, { type: "module" }).postMessage(0, ports)</${"script"}>`;
const PYTHON_FILES = ["runner.mjs", "harness.py", "pyodide-lock.json", "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"];
const PYTHON_BYTES = 13.4e6;
const MOST_MESSAGES_UNASKED = 500;
const MOST_PRINTED = 30000;

/** These are Python's files and, once it has started, an image of its memory from before any student's code. @type {Promise<PythonFiles> | undefined} */
let python;
/** @type {Promise<PythonFiles> | undefined} */
let numpy;

/** A sandbox is the frame and the worker in which one student's code runs. See `src/sandbox.rs`. */
export class Sandbox {
  #frame = document.createElement("iframe");
  #channel = new MessageChannel();
  #onNews;
  /** @type {PromiseWithResolvers<any>} */
  #answer = Promise.withResolvers();
  /** @type {Error | undefined} */
  #failure;
  #timer = 0;
  #unasked = 0;
  #printed = 0;

  /** @param {(news: number | string) => void} onNews Hears how much of Python has loaded, and what is printed. */
  constructor(onNews) {
    this.#onNews = onNews;
    this.#channel.port1.onmessage = ({ data }) => this.#hear(data ?? {});
  }

  /** @param {{ printed?: unknown, fault?: unknown, line?: unknown }} message */
  #hear(message) {
    const printed = String(message.printed ?? "");
    if (printed && (this.#printed += printed.length) <= MOST_PRINTED) this.#onNews(printed);
    if ("fault" in message) this.#fail(String(message.fault).slice(0, 500), Number(message.line));
    else if (++this.#unasked > MOST_MESSAGES_UNASKED) this.#fail("the code flooded the page with messages");
    else if (Object.keys(message).length > 1) this.#answer.resolve(message);
  }

  /**
   * @param {string} why
   * @param {number} [line] The line of the code that is at fault.
   */
  #fail(why, line) {
    this.#answer.reject((this.#failure ??= new Error(why, { cause: line })));
    this.close();
  }

  /**
   * @param {number} seconds
   * @param {string} why
   */
  #failAfter(seconds, why) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fail(why), 1000 * seconds);
  }

  /** @param {object} message */
  async #ask(message) {
    if (this.#failure) throw this.#failure;
    this.#answer = Promise.withResolvers();
    this.#unasked--;
    this.#channel.port1.postMessage(message);
    return this.#answer.promise;
  }

  async #open() {
    if (this.#failure) throw this.#failure;
    const source = `data:text/javascript,${encodeURIComponent(`(${sandboxWorker})()`)}`;
    this.#frame.sandbox.add("allow-scripts");
    this.#frame.style.setProperty("display", "none", "important");
    this.#frame.srcdoc = SANDBOX_PAGE;
    this.#frame.onload = () => this.#frame.contentWindow?.postMessage(source, "*", [this.#channel.port2]);
    document.documentElement.append(this.#frame);
    this.#failAfter(8, "this page's content security policy does not let code run. Open the board's link, under Share");
    await this.#answer.promise;
    clearTimeout(this.#timer);
  }

  /**
   * Code that only mentions NumPy still runs if that does not load.
   * @param {string} code
   */
  async #loadNumpy(code) {
    if (!/\bnumpy\b/.test(code)) return {};
    return (numpy ??= fetchAddOns(["numpy.whl"], () => {})).catch((error) => {
      numpy = undefined;
      if (/^[ \t]*(import|from)\b.*\bnumpy\b/m.test(code)) throw new Error(`NumPy could not load: ${error.message}`);
      return {};
    });
  }

  /** @param {string} code */
  async #loadPython(code) {
    if (!/^https?:/.test(addOnAddress(""))) {
      throw new Error("Python cannot load from disk. In the folder of qboard.js, run python3 -m http.server and open localhost:8000. JavaScript works here.");
    }
    const report = (/** @type {number} */ bytes) => this.#failure ?? this.#onNews(Math.min(0.99, bytes / PYTHON_BYTES));
    const files = await (python ??= fetchAddOns(PYTHON_FILES, report)).catch((error) => {
      python = undefined;
      throw new Error(`Python could not load: ${error.message}`);
    });
    const packages = await this.#loadNumpy(code);
    await this.#open();
    this.#failAfter(120, "Python did not start");
    const { snapshot } = await this.#ask({ files: { ...files, ...packages } });
    files.snapshot ??= snapshot;
  }

  /**
   * Starts the language, with the packages that the code needs.
   * @param {string} language
   * @param {string} code
   */
  async load(language, code) {
    await (language === "python" ? this.#loadPython(code) : this.#open());
  }

  /**
   * Gives the first arm of each round.
   * @param {string} code
   * @param {string[]} arms
   * @param {number} rounds
   * @param {number} seconds For all of the code's work.
   */
  async start(code, arms, rounds, seconds) {
    this.#failAfter(seconds, `stopped at the time limit of ${seconds} s; is there an endless loop?`);
    return (await this.#ask({ start: { code, arms, rounds } })).arms;
  }

  /**
   * Gives the next arm of each round.
   * @param {Float64Array} rewards
   * @param {boolean} isLast
   */
  async pay(rewards, isLast) {
    return (await this.#ask({ pay: { rewards, isLast } })).arms;
  }

  close() {
    this.#failure ??= new Error("stopped");
    clearTimeout(this.#timer);
    this.#channel.port1.close();
    this.#frame.remove();
  }
}
