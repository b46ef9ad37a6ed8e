import { ENTRIES } from "../e2e/entries.mjs";
import { openGrid } from "../e2e/support.mjs";
import { median, ms, printTable } from "./measure.mjs";

const cliffs = (runs) => ({ world: "cliff", runs, compare: [{ algorithm: "q-learning" }, { algorithm: "sarsa" }] });
const grid = (side, more) => ({ world: openGrid(side), algorithm: "value-iteration", step: 3 * side * side, ...more });
const rental = (algorithm) => ({ world: "car-rental", algorithm, step: 1e9 });
const RENTALS = [rental("policy-iteration"), rental("value-iteration")];
const SMALL = { world: "aima-4x3" };

/** Each action on a usual input, and on one at least ten times that. */
const ACTIONS = [
  ["Load: 4×3; 100×100", "load", SMALL, grid(100)],
  ["Step value iteration: 4×3; 100×100", "step", { ...SMALL, step: 0 }, grid(100)],
  ["Step Q-learning: 4×3; 40×40", "step", { ...SMALL, algorithm: "q-learning" }, grid(40, { algorithm: "q-learning", steps: 1e5 })],
  ["Scrub the cliff: 10⁶ moves; 10⁷", "scrub", { world: "cliff", steps: 1e6 }, { world: "cliff", steps: 1e7 }],
  ["Scrub Thompson: 10⁵ pulls; 10⁶", "scrub", { world: "slot-machines", steps: 1e5, runs: 1 }, { world: "slot-machines", steps: 1e6, runs: 1 }],
  ["Drag γ: 4×3; 40×40", "drag", { ...SMALL, step: 1e9 }, grid(40, { step: 1e9 })],
  ["Drag γ on the car rental: policy iteration; value iteration", "drag", ...RENTALS],
  ["Drag its cost of moving: the same", "drag cost", ...RENTALS],
  ["Drag ε on the cliff: 2 × 100 runs; 2 × 1,000", "drag", cliffs(100), cliffs(1000)],
  ["Paint: 10×10; 100×100", "paint", grid(10), grid(100, { algorithm: "solve" })],
  ["Import a table: 10⁴ rows; 10⁵", 1e4, SMALL, SMALL],
  ...["svg", "png", "tikz", "gif", "html"].map((format) => [`Export ${format}: 4×3; 40×40`, format, SMALL, grid(40)]),
  ["Open Share: 4×3; 100×100", "Share", SMALL, grid(100)],
  ["Open Quiz me: 4×3; 40×40", "Quiz me", SMALL, grid(40)],
  ["Grade JavaScript: 20 rounds; 200", "Run", ...[20, 200].map((runs) => ({ world: "bandit-lab", algorithm: "code", language: "javascript", code: ENTRIES.javascript.passing, runs }))],
];

/** From the call until the board has been redrawn, curves included; and the longest task on the main thread. */
async function timeAction({ scenario, action, scale }) {
  const board = Object.assign(document.createElement("q-board"), { scenario });
  document.body.replaceChildren(board);
  await board.ready;
  const find = (selector) => board.shadowRoot.querySelector(selector);
  const press = (name) => [...board.shadowRoot.querySelectorAll("button")].find((button) => button.textContent === name).click();
  const pause = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 20)));
  const open = async (name, sign) => {
    press(name);
    while (!find(sign)) await new Promise((resolve) => setTimeout(resolve, 2));
    await find(".preview q-board")?.ready;
    press(name);
  };
  const rows = typeof action === "number" && Array.from({ length: action * scale }, (_, row) => `s${row >> 2},a${row & 3},s${((row * 7919) % (action * scale)) >> 2},1,${row % 5}`).join("\n");
  const drop = (index) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["state,action,next state,probability,reward\n", rows, "\n".repeat(index)], "model.csv"));
    find(".board").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    return new Promise((resolve) => board.addEventListener("change", resolve, { once: true }));
  };
  const slide = (slider, change) => {
    slider.value = change(slider.value);
    slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
  };
  if (action === "paint") await Promise.resolve(press("Edit")).then(pause).then(() => board.ready);
  const perform = {
    load: (index) => (board.scenario = { ...scenario, gamma: 0.9 - index / 100 }),
    step: () => board.next(),
    scrub: (index) => board.seek(((index * 0.618034) % 1) * scenario.steps),
    drag: (index) => slide(find(".dial input"), (value) => (value > 0.5 ? 0.8 : 0.05) + (index % 15) / 100),
    "drag cost": (index) => slide(find(".dial input[aria-label='Cost of moving a car']"), () => index / 5),
    paint(index) {
      const { x, y, width, height } = find(".picture canvas").getBoundingClientRect();
      const place = { clientX: x + (0.25 + index / 50) * width, clientY: y + 0.7 * height, bubbles: true, pointerId: 1 };
      for (const name of ["pointerdown", "lostpointercapture"]) find(".picture canvas").dispatchEvent(new PointerEvent(name, place));
    },
    Share: () => open("Share", ".look"),
    "Quiz me": () => open("Quiz me", ".question"),
    Run: () => press("Run"),
  }[action] ?? (rows ? drop : () => board.export(action));

  let longest = 0;
  const watcher = new PerformanceObserver((tasks) => (longest = Math.max(longest, ...tasks.getEntries().map(({ duration }) => duration))));
  await pause();
  watcher.observe({ type: "longtask" });
  const times = [];
  for (const began = performance.now(); times.length < 3 || (times.length < 20 && performance.now() - began < 2500); await pause()) {
    const started = performance.now();
    await perform(times.length + 1);
    await board.ready;
    times.push(performance.now() - started);
  }
  watcher.disconnect();
  return { times, longest };
}

/** Pictures a second while playing, and then the main thread's work in two seconds of rest. */
async function timePlaying(page, scenario) {
  const rate = await page.evaluate(async (scenario) => {
    const board = Object.assign(document.createElement("q-board"), { scenario });
    document.body.replaceChildren(board);
    await board.ready;
    let pictures = 0;
    board.addEventListener("change", () => pictures++);
    await board.play();
    await new Promise((resolve) => setTimeout(resolve, 3000));
    await board.pause();
    return pictures / 3;
  }, scenario);
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const script = async (wait) => page.waitForTimeout(wait).then(() => session.send("Performance.getMetrics")).then(({ metrics }) => metrics.find(({ name }) => name === "ScriptDuration").value);
  const before = await script(500);
  return { "Frames a second": rate.toFixed(), "Script in 2 s of rest": ms(1000 * ((await script(2000)) - before)) };
}

export default async function boards(page) {
  const [rows, playing] = [[], []];
  for (const [name, action, ...scenarios] of ACTIONS) {
    const row = { Action: name };
    for (const [size, scenario, scale] of [["Usual", scenarios[0], 1], ["Large", scenarios[1], 10]]) {
      const { times, longest } = await page.evaluate(timeAction, { scenario, action, scale });
      Object.assign(row, { [size]: ms(median(times)), [`${size}: long task`]: longest ? ms(longest) : "none" });
    }
    rows.push(row);
  }
  printTable("Boards: from the action to the redrawn board", rows);
  for (const algorithm of ["value-iteration", "q-learning"]) {
    playing.push({ "Playing 100×100": algorithm, ...(await timePlaying(page, grid(100, { algorithm, steps: 1e6, view: { speed: 3000 } }))) });
  }
  await page.evaluate(() => document.body.replaceChildren());
  printTable("Boards: playing and resting", playing);
}
