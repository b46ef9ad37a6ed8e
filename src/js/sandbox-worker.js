/**
 * This function is all that a sandbox's worker runs. Its source is copied there, so it can use nothing outside itself.
 * The student's code shares the worker, so the page trusts nothing that it says.
 */
export function sandboxWorker() {
  const MOST_PRINTED = 20000;
  /** @type {MessagePort} */
  let port;
  /** @type {Runner} */
  let runner;
  let [printed, unsent, printsSent] = [0, "", 0];

  /**
   * The first prints go at once, since an endless loop may follow. The rest travel with the answers.
   * @param {string} text
   */
  function print(text) {
    if (printed >= MOST_PRINTED) return;
    unsent += text.slice(0, MOST_PRINTED - printed) + ((printed += text.length) >= MOST_PRINTED ? "\n(No more is shown.)\n" : "");
    if (printsSent++ < 200) send({});
  }

  /** @param {object} message */
  function send(message) {
    port.postMessage({ ...message, printed: unsent });
    unsent = "";
  }

  // Mulberry32. The seed is fixed, because one taken from the scenario's would tell the code something of the arms.
  let state = 1;
  Math.random = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };

  /**
   * Makes a function of the student's code, whose lines keep their numbers.
   * @param {string} body
   */
  function compile(body) {
    try {
      return (0, eval)(`(function (module, exports) {${body}})\n//# sourceURL=bandit.js`);
    } catch (error) {
      try {
        new Function(body);
      } catch (/** @type {any} */ again) {
        // Safari tells the line of a syntax error only to this constructor, which puts two lines before the code.
        if (again.line) throw Object.assign(again, { codeLine: again.line - 2 });
      }
      throw error;
    }
  }

  /** @returns {Runner} */
  function javascript() {
    /** @type {{ run(): unknown, give_feedback(arm: string, reward: number): void }[]} */
    let bandits;
    /** @type {string[]} */
    let arms;
    /** @type {number[]} */
    let chosen;
    let isQuiet = false;
    /** JSON would hide NaN, Infinity and what a Map holds. @type {(value: unknown, depth?: number) => string} */
    const show = (value, depth = 0) => {
      if (typeof value !== "object" || !value || value instanceof Error) return String(value);
      if (depth > 3) return "...";
      const inner = (/** @type {unknown} */ item) => show(item, depth + 1);
      if (Symbol.iterator in value) return `[${Array.from(/** @type {Iterable<unknown>} */ (value), inner).join(", ")}]`;
      return `{${Object.entries(value).map(([key, item]) => `${key}: ${inner(item)}`).join(", ")}}`;
    };
    const log = (/** @type {unknown[]} */ ...values) => isQuiet || print(`${values.map((value) => show(value)).join(" ")}\n`);
    const refuseModule = (/** @type {string} */ name) => {
      throw new Error(`the module ${name} is not available here`);
    };
    Object.assign(console, { log, info: log, warn: log, error: log, debug: log });
    Object.assign(globalThis, { print: log, require: refuseModule });
    const choose = () =>
      (chosen = bandits.map((bandit, round) => {
        isQuiet = round > 0;
        const name = bandit.run();
        const arm = arms.indexOf(/** @type {string} */ (name));
        if (arm < 0) throw new Error(`run() returned ${JSON.stringify(name)}, which is not the name of an arm`);
        return arm;
      }));
    return {
      start(code, names, rounds) {
        const imported = /^\s*import\b.*?["'](.+?)["']/m.exec(code);
        if (imported) refuseModule(imported[1]);
        const body = code.replace(/^([ \t]*)export\s+(default\s+)?/gm, "$1");
        const found = `typeof Bandit === "function" ? Bandit : undefined`;
        const load = compile(`${body}\n;return ${found}`);
        arms = names;
        bandits = Array.from({ length: rounds }, (_, round) => {
          isQuiet = round > 0;
          const Bandit = load({ exports: {} }, {});
          if (!Bandit) throw new Error("the code must define class Bandit");
          const bandit = new Bandit([...names]);
          if (!bandit.run || !bandit.give_feedback) throw new Error("class Bandit needs run() and give_feedback(arm, reward)");
          return bandit;
        });
        return choose();
      },
      pay(rewards, isLast) {
        bandits.forEach((bandit, round) => ((isQuiet = round > 0), bandit.give_feedback(arms[chosen[round]], rewards[round])));
        return isLast ? [] : choose();
      },
    };
  }

  /** @param {PythonFiles} files */
  async function python(files) {
    // Safari lets a worker with no origin import from a data: address, but not from a blob: one.
    const load = (/** @type {string} */ name) => import(`data:text/javascript,${encodeURIComponent(new TextDecoder().decode(files[name]))}`);
    const started = await (await load("runner.mjs")).start(files, load, print);
    runner = started.runner;
    return { snapshot: started.snapshot };
  }

  /**
   * Safari gives the line in `line`, and other browsers in the stack.
   * @param {any} error
   * @param {number} [lineOfEvent]
   */
  function report(error, lineOfEvent) {
    const isInHarness = error?.sourceURL?.startsWith("data:");
    const line = error?.codeLine ?? /bandit\.js:(\d+)/.exec(error?.stack)?.[1] ?? (isInHarness ? 0 : error?.line) ?? lineOfEvent;
    send({ line, fault: `${error?.name === "Error" ? error.message : error}` });
  }

  addEventListener("error", (event) => {
    event.preventDefault();
    report(event.error ?? event.message, event.error?.name === "SyntaxError" ? event.lineno : 0);
  });

  onmessage = ({ ports }) => {
    [port] = ports;
    port.onmessage = ({ data: { files, start, pay } }) => {
      try {
        if (files) python(files).then(send, (error) => send({ fault: `Python could not start: ${error}` }));
        else if (start) send({ arms: Uint16Array.from((runner ??= javascript()).start(start.code, start.arms, start.rounds)) });
        else send({ arms: Uint16Array.from(runner.pay(pay.rewards, pay.isLast)) });
      } catch (error) {
        // Chromium tells the line of a syntax error only if that is uncaught. Safari hides every uncaught error.
        if (error instanceof SyntaxError && !("line" in error)) throw error;
        report(error);
      }
    };
    send({ isUp: true });
  };
}
