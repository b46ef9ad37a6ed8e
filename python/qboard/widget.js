// The browser's half of a board in a notebook. `_widget.py` declares the model's fields.
//
// Results come from `Qboard.run` and not from the element. JupyterLab does not render a cell that is out of sight, and
// an element's tables are those of the step on show.

/** @import { QBoardElement, Result } from "../../assets/package/qboard.js" */
/** @typedef {Record<string, any>} Json */
/**
 * @typedef {object} Model The part of anywidget's model that is used here.
 * @property {(key: string) => any} get
 * @property {(event: string, listener: () => void) => void} on
 * @property {(content: Json, callbacks: undefined, buffers: ArrayBuffer[]) => void} send
 * @property {{ get_model(id: string): Promise<Model> }} widget_manager
 */
/** @typedef {{ scenario: Json, exact?: Result, taken?: string[][] }} Prepared */

/** A Jupyter server drops the connection on a message of over 10 MB. */
const PIECE_BYTES = 4e6;
/** A change by hand goes to Python once the board has been left alone for this long. */
const QUIET_MS = 250;
/** These keys have no defaults, so a board does not list them as chosen. */
const CONTENTS = ["world", "log", "q_table", "moves", "trials", "code", "compare", "sweep"];
/** Each board has a copy of this module, so they share the loading of `qboard.js` through the page. */
const LOADING = Symbol.for("qboard.loading");
const ARRAY_KINDS = { Float64Array: "<f8", Int32Array: "<i4", Uint8Array: "u1" };

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const pageTheme = () => ({ true: "light", false: "dark" })[String(document.body.dataset.jpThemeLight)] ?? "auto";
/** @param {unknown} error */
const causeOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {Model} model */
async function loadScript(model) {
  if (customElements.get("q-board")) return;
  const source = (await model.widget_manager.get_model(model.get("script"))).get("source");
  const page = /** @type {Record<symbol, Promise<unknown> | undefined>} */ (/** @type {unknown} */ (globalThis));
  await (page[LOADING] ??= (async () => {
    const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    try {
      await import(address);
    } finally {
      URL.revokeObjectURL(address);
    }
  })());
}

/**
 * Turns the buffers in nested objects into arrays. They are copied, since they may begin at any byte of a message.
 * @param {any} value
 * @param {string} [key] Under `text`, a buffer holds the bytes of a file.
 * @returns {any}
 */
function withArrays(value, key) {
  if (ArrayBuffer.isView(value)) return withArrays(value.buffer.slice(value.byteOffset, value.byteOffset + value.byteLength), key);
  if (value instanceof ArrayBuffer) return key === "text" ? new Uint8Array(value) : new Float64Array(value);
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withArrays(item, key)]));
}

/**
 * Writes the length of the JSON, the JSON, and then the bytes of its typed arrays. `_wire.py` reads this.
 * @param {Json} message
 */
function pack(message) {
  /** @type {[offset: number, bytes: Uint8Array][]} */
  const arrays = [];
  let size = 0;
  const json = JSON.stringify(message, (_, value) => {
    if (!(value instanceof Float64Array || value instanceof Int32Array || value instanceof Uint8Array)) return value;
    const offset = size;
    arrays.push([offset, new Uint8Array(value.buffer, value.byteOffset, value.byteLength)]);
    size += value.byteLength;
    return { $array: [ARRAY_KINDS[value[Symbol.toStringTag]], offset, value.length] };
  });
  const text = new TextEncoder().encode(json);
  const whole = new Uint8Array(4 + text.length + size);
  new DataView(whole.buffer).setUint32(0, text.length, true);
  whole.set(text, 4);
  arrays.forEach(([offset, bytes]) => whole.set(bytes, 4 + text.length + offset));
  return whole.buffer;
}

/**
 * @param {Model} model
 * @param {Json} message
 */
function post(model, message) {
  const [whole, id] = [pack(message), newId()];
  for (let start = 0; start < whole.byteLength; start += PIECE_BYTES) {
    model.send({ id, last: start + PIECE_BYTES >= whole.byteLength }, undefined, [whole.slice(start, start + PIECE_BYTES)]);
  }
}

/**
 * Gives a flag for each state and action.
 * @param {string[][]} policy
 * @param {string[]} actions
 */
function flagsOf(policy, actions) {
  const [flags, positions] = [new Uint8Array(policy.length * actions.length), new Map(actions.map((name, index) => [name, index]))];
  policy.forEach((names, state) => names.forEach((name) => (flags[state * actions.length + (positions.get(name) ?? 0)] = 1)));
  return flags;
}

/**
 * Gives a result with its tables as typed arrays. `_result.py` reads this.
 * @param {Result} result
 */
function flatten({ label, states, actions, runs, steps, warnings, sweep, values, q, policy, policies, curves, regrets, start_value }) {
  const table = new Float64Array(states.length * actions.length);
  q.forEach((row, state) => row.forEach((value, action) => (table[state * actions.length + action] = value ?? NaN)));
  /** @type {(names: string[]) => number} */
  const first = (names) => actions.findIndex((action) => names.includes(action));
  /** @type {(curve: object) => Json} */
  const asArrays = (curve) => Object.fromEntries(Object.entries(curve).map(([key, list]) => [key, Float64Array.from(list)]));
  return {
    ...{ label, states, actions, runs, steps, warnings, sweep, start_value },
    values: Float64Array.from(values),
    q: table,
    best: flagsOf(policy, actions),
    policies: policies && Int32Array.from(policies.flat(), first),
    curves: Object.fromEntries(Object.entries(curves).map(([name, curve]) => [name, asArrays(curve)])),
    regrets: regrets && Float64Array.from(regrets),
  };
}

/**
 * Makes a function that finds a state or an action. Text is a name, or failing that a position. A number is a position.
 * @param {string[]} names
 * @param {string} what
 * @param {string} table
 */
function finder(names, what, table) {
  const positions = new Map(names.map((name, index) => [name, index]));
  const areNumbers = names.every((name) => /^-?\d+$/.test(name));
  // The board writes a cell as (1,2), and Python writes a tuple as (1, 2).
  return (/** @type {string | number} */ key) => {
    const named = typeof key === "string" ? (positions.get(key) ?? positions.get(key.replaceAll(", ", ","))) : undefined;
    const isPosition = typeof key === "number" || (!areNumbers && /^\d+$/.test(key));
    if (named !== undefined || (isPosition && Number(key) < names.length)) return named ?? Number(key);
    const some = names.slice(0, 6).join(", ") + (names.length > 6 ? ", ..." : "");
    throw new Error(`${table} has the ${what} ${key}, but this world has no such ${what}. Its ${names.length} ${what}s are ${some}`);
  };
}

/**
 * Writes the student's Q table as the scenario's `q_table`.
 * @param {Json} own
 * @param {Result} world
 */
function qTable({ matrix: { shape: [rows, columns], data }, states, actions }, world) {
  if ((!states && rows !== world.states.length) || (!actions && columns !== world.actions.length)) {
    const needed = `${world.states.length} states and ${world.actions.length} actions`;
    throw new Error(`q has ${rows} rows and ${columns} columns, but this world has ${needed}. It needs a row for each state, and a column for each action.`);
  }
  const [findState, findAction] = [finder(world.states, "state", "q"), finder(world.actions, "action", "q")];
  /** @type {(name: string) => string} */
  const quoted = (name) => `"${name.replaceAll('"', '""')}"`;
  const lines = ["State,Action,Q"];
  for (let row = 0; row < rows; row++) {
    const state = findState(states?.[row] ?? row);
    for (let column = 0; column < columns; column++) {
      const [action, value] = [findAction(actions?.[column] ?? column), data[row * columns + column]];
      // A table in NumPy has entries for terminal states and unavailable actions too.
      if (world.q[state][action] === null || (states && Number.isNaN(value))) continue;
      if (!Number.isFinite(value)) throw new Error(`q is ${value} for state ${world.states[state]}, action ${world.actions[action]}. It must be a finite number.`);
      lines.push(`${quoted(world.states[state])},${quoted(world.actions[action])},${value}`);
    }
  }
  return { text: lines.join("\n") };
}

/**
 * Writes the student's policy as the scenario's `policy`, and lists the actions that it takes in each state.
 * @param {Json} own
 * @param {Result} world
 */
function policyTable({ rows, states, otherwise }, world) {
  if (!states && rows.length !== world.states.length) {
    throw new Error(`policy has ${rows.length} entries, but this world has ${world.states.length} states. It needs one for each state.`);
  }
  const [findState, findAction] = [finder(world.states, "state", "policy"), finder(world.actions, "action", "policy")];
  const available = world.q.map((row) => world.actions.filter((_, action) => row[action] !== null));
  const taken = available.map((names, state) => (otherwise === "optimal" ? world.policy[state] : names.slice(0, otherwise === "first" ? 1 : undefined)));
  const listed = otherwise ? [["*", otherwise]] : [];
  for (const [row, actions] of /** @type {(string | number)[][]} */ (rows).entries()) {
    const state = findState(states?.[row] ?? row);
    if (available[state].length === 0 || actions.length === 0) continue;
    taken[state] = actions.map((action) => world.actions[findAction(action)]);
    const missing = taken[state].find((action) => !available[state].includes(action));
    if (missing !== undefined) {
      const hint = world.warnings.length > 0 ? ` ${world.warnings.join(" ")}` : "";
      throw new Error(`policy takes the action ${missing} in state ${world.states[state]}, where this model does not have it.${hint}`);
    }
    listed.push([world.states[state], taken[state]]);
  }
  return { policy: Object.fromEntries(listed), taken };
}

/** @type {WeakMap<Json, Promise<Prepared>>} */
const prepared = new WeakMap();

/**
 * Gives the scenario that Python asks for. It is made once, for the run and for every view.
 * @param {Model} model
 */
function prepare(model) {
  const [request, world, own] = ["request", "world", "own"].map((key) => model.get(key));
  const make = async () => {
    await loadScript(model);
    const place = withArrays(world);
    const scenario = { ...place, ...withArrays(request.settings) };
    if (!own.kind) return { scenario };
    // The optimal solution also says what the states and actions are.
    const exact = await Qboard.run({ world: place.world, log: place.log, gamma: scenario.gamma, algorithm: "solve" }).catch((cause) => {
      throw new Error(`${own.kind} is compared with the optimal solution, which could not be found: ${causeOf(cause)}`, { cause });
    });
    if (own.kind === "q") return { scenario: { ...scenario, q_table: qTable(withArrays(own), exact) }, exact };
    const { policy, taken } = policyTable(own, exact);
    return { scenario: { ...scenario, policy }, ...(scenario.algorithm === "policy-evaluation" && { exact, taken }) };
  };
  const promise = prepared.get(request) ?? make();
  prepared.set(request, promise);
  return promise;
}

/**
 * Answers each of Python's requests, whether or not the board is on show.
 * @param {{ model: Model, signal: AbortSignal }} context
 */
function initialize({ model, signal: closed }) {
  let running = new AbortController();
  const answer = async () => {
    running.abort();
    const signal = AbortSignal.any([closed, (running = new AbortController()).signal]);
    const { revision } = model.get("request");
    if (revision === model.get("answered")) return;
    let reply;
    try {
      const { scenario, exact, taken } = await prepare(model);
      const result = await Qboard.run(/** @type {any} */ (scenario), { signal });
      const comparison = exact && { exact: flatten(exact), taken: taken && flagsOf(taken, exact.actions) };
      reply = { result: Array.isArray(result) ? result.map(flatten) : { ...flatten(result), ...comparison } };
    } catch (error) {
      reply = { error: causeOf(error) };
    }
    if (!signal.aborted) post(model, { revision, ...reply });
  };
  model.on("change:request", answer);
  // anywidget gives up on a widget that takes two seconds to start, so this is not awaited.
  answer();
}

/**
 * Gives the JSON of each key that was chosen on a board and bears on its result.
 * @param {QBoardElement} board
 */
function choicesOn(board) {
  const scenario = /** @type {Json} */ (board.scenario ?? {});
  const chosen = [...CONTENTS, ...(scenario.chosen ?? [])];
  // Beside a policy or a Q table, Python's defaults are not the board's.
  if (chosen.includes("policy")) chosen.push("algorithm");
  if (scenario.q_table) chosen.push("episodes", "steps");
  const keys = Object.keys(scenario).filter((key) => chosen.includes(key));
  return new Map(keys.map((key) => [key, JSON.stringify(scenario[key])]));
}

/**
 * Draws a board, and tells Python what is changed on it by hand.
 * @param {{ model: Model, el: HTMLElement, signal: AbortSignal }} context
 */
function render({ model, el, signal }) {
  const [board, caption, editor] = [document.createElement("q-board"), document.createElement("p"), newId()];
  caption.style.cssText = "margin: 0.5em 0; color: var(--jp-content-font-color1, inherit); font-size: 14px; line-height: 1.5";
  // Otherwise JupyterLab takes what is typed on the board for its shortcuts, and "dd" deletes the cell.
  board.addEventListener("keydown", (event) => {
    const savesOrRuns = ((event.ctrlKey || event.metaKey) && event.key === "s") || (event.shiftKey && event.key === "Enter");
    if (!savesOrRuns) event.stopPropagation();
  });
  el.append(caption);

  /** This is a fault that the board cannot show, since its scenario could not be made. */
  let fault = "";
  /** This is what Python knows to be on the board. It is read when the board is first touched. @type {Map<string, string> | undefined} */
  let known;
  let [opened, timer] = [0, 0];
  const hasError = () => !!board.shadowRoot?.querySelector("[role=alert]");

  const showCaption = () => {
    caption.textContent = fault || model.get("caption");
    caption.role = fault ? "alert" : "status";
    caption.hidden = !caption.textContent;
  };

  const open = async () => {
    const request = model.get("request");
    if (request.editor === editor) return;
    known = undefined;
    const [made] = await Promise.allSettled([prepare(model)]);
    if (request !== model.get("request") || signal.aborted) return;
    const scenario = made.status === "fulfilled" && made.value.scenario;
    [known, opened, fault] = [undefined, request.opened, made.status === "rejected" ? causeOf(made.reason) : ""];
    if (scenario) board.scenario = { ...scenario, view: { theme: pageTheme(), ...scenario.view } };
    if (scenario && !board.parentNode) el.prepend(board);
    board.hidden = !scenario;
    // At its usual height, a board leaves out the four numbers in each cell of a 4x4 grid.
    board.style.height = model.get("own").kind === "q" ? "640px" : "";
    showCaption();
  };

  const reportEdit = () => {
    // After a bad scenario the board keeps the one before it, which is not what Python has asked for.
    if (!known || (known.size === 0 && hasError())) return;
    const [before, now] = [known, choicesOn(board)];
    const same = [...now.keys()].filter((key) => before.get(key) === now.get(key));
    if (same.length === now.size && same.length === before.size) return;
    // Python keeps its own form of these, which may be large.
    const kept = same.filter((key) => CONTENTS.includes(key) || key === "policy");
    const edited = [...now].filter(([key]) => !kept.includes(key)).map(([key, json]) => [key, JSON.parse(json)]);
    known = now;
    post(model, { edited: Object.fromEntries(edited), kept, opened, editor });
  };

  for (const name of ["pointerdown", "focusin", "keydown", "click", "input", "drop"]) {
    board.addEventListener(name, () => (known ??= hasError() ? new Map() : choicesOn(board)), { capture: true, signal });
  }
  board.addEventListener("change", () => (clearTimeout(timer), (timer = setTimeout(reportEdit, QUIET_MS))), { signal });
  // A board does not notice a change of the page's colours while JupyterLab hides its cell.
  const themeWatcher = new MutationObserver(() => model.get("request").settings.view?.theme || board.setAttribute("theme", pageTheme()));
  themeWatcher.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  signal.addEventListener("abort", () => (clearTimeout(timer), themeWatcher.disconnect(), board.remove()));
  model.on("change:request", open);
  model.on("change:caption", showCaption);
  open();
}

export default { initialize, render };
