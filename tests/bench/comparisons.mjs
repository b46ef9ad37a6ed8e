// A board should take at most twice as long as `Qboard.run` on the same comparison.

import { median, ms, printTable, times } from "./measure.mjs";

const ROUNDS = 7;
const entries = (count, key) => Array.from({ length: count }, (_, index) => ({ [key]: (index + 1) / (count + 1) }));
const COMPARISONS = [
  ["Cliff, 2 × 100 runs", { world: "cliff", runs: 100, compare: entries(2, "alpha") }],
  ["Cliff, 8 × 100 runs", { world: "cliff", runs: 100, compare: entries(8, "alpha") }],
  ["Cliff, 32 × 20 runs", { world: "cliff", runs: 20, compare: entries(32, "alpha") }],
  ["Cliff, 64 × 1 run", { world: "cliff", compare: entries(64, "alpha") }],
  ["Testbed, 32 × 300 runs", { world: "testbed", runs: 300, view: { plot: "reward" }, compare: entries(32, "epsilon") }],
];

/** Runs in the page. */
async function timeBoth({ scenario, seed }) {
  const frames = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const timed = async (action) => {
    const started = performance.now();
    await action();
    return performance.now() - started;
  };
  document.body.replaceChildren();
  await frames();
  const run = await timed(() => Qboard.run({ ...scenario, seed }));
  const board = Object.assign(document.createElement("q-board"), { scenario: { ...scenario, seed } });
  return { run, board: await timed(() => (document.body.append(board), board.ready.then(frames))) };
}

export default async function comparisons(page) {
  const rows = [];
  for (const [name, scenario] of COMPARISONS) {
    const rounds = [];
    for (let seed = 0; seed < ROUNDS; seed++) rounds.push(await page.evaluate(timeBoth, { scenario, seed }));
    const [run, board] = ["run", "board"].map((side) => median(rounds.map((round) => round[side])));
    rows.push({ Comparison: name, "Qboard.run": ms(run), "Board, on screen": ms(board), Ratio: times(board / run) });
  }
  await page.evaluate(() => document.body.replaceChildren());
  printTable("Comparisons: a board against Qboard.run", rows);
}
