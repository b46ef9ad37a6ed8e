// Times dist/ beside another build: `node tests/bench/builds.mjs OTHER_DIST`.
// The two take turns, so that a busy machine slows both alike.

import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { FORTY_BOARDS, writeDeck } from "../e2e/decks.mjs";
import { DIST, launch, openGrid, startServer } from "../e2e/support.mjs";
import { STRATEGIES } from "./bandits.mjs";
import { timeFirstBoard } from "./deck.mjs";
import { median, ms, printTable, times } from "./measure.mjs";

const ROUNDS = 25;
const WARM_UPS = 3;

const solving = (world, algorithm = "solve") => ({ world, algorithm, gamma: 0.99 });
const JOBS = [
  ["solve, 100×100 grid", solving(openGrid(100))],
  ["solve, 300×300 grid", solving(openGrid(300))],
  ["solve, random 10⁴ × 10 × 10", solving({ name: "random", states: 1e4, actions: 10, branching: 10 })],
  ...["value-iteration", "policy-iteration"].map((algorithm) => [`${algorithm}, 100×100 grid`, solving(openGrid(100), algorithm)]),
  ...["cliff", "aima-4x3"].flatMap((world) =>
    ["q-learning", "sarsa"].map((algorithm) => [`${algorithm}, ${world}, 500 runs`, { world, algorithm, alpha: 0.1, epsilon: 0.1, runs: 500, episodes: 500 }]),
  ),
  ...["expected-sarsa", "double-q", "dyna-q", "td", "monte-carlo"].map((algorithm) => [`${algorithm}, aima-4x3, 500 runs`, { world: "aima-4x3", algorithm, runs: 500, episodes: 500 }]),
  ...STRATEGIES.map((algorithm) => [`${algorithm}, testbed`, { world: "testbed", algorithm, temperature: 1, explore_pulls: 2 }]),
];

/** `time` is given the index of the build. The ratio is the median of the rounds' own ratios. */
async function compare(Job, time) {
  const timings = [[], []];
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    for (const build of [round % 2, 1 - (round % 2)]) timings[build].push(await time(build));
  }
  const [own, other] = timings.map((all) => all.slice(WARM_UPS));
  const ratio = median(own.map((time, round) => time / other[round]));
  return { Job, "dist/": ms(median(own)), Other: ms(median(other)), "Time ratio": times(ratio) };
}

if (process.argv.length !== 3) throw new Error("Name the dist folder of the other build.");
const folders = [DIST, resolve(process.argv[2])];
const [browser, ...servers] = await Promise.all([launch.chromium(), ...folders.map((folder) => startServer(folder))]);
const decks = folders.map((folder) => writeDeck(FORTY_BOARDS, pathToFileURL(join(folder, "qboard.js")).href));
try {
  const rows = [];
  for (const what of ["picture", "curves"]) rows.push(await compare(`First of forty boards: ${what}`, (build) => timeFirstBoard(browser, decks[build].address, what)));
  const pages = await Promise.all(servers.map(() => browser.newPage()));
  await Promise.all(pages.map((page, build) => page.goto(servers[build].host("<body>"))));
  for (const [name, scenario] of JOBS) {
    rows.push(await compare(name, (build) => pages[build].evaluate(async (scenario) => (await Qboard.run(scenario)).timing.run_ms, scenario)));
  }
  printTable("Two builds", rows);
} finally {
  decks.forEach((deck) => deck.remove());
  servers.forEach((server) => server.close());
  await browser.close();
}
