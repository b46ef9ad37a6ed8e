import { openGrid } from "../e2e/support.mjs";
import { ms, printTable, timeCrate, timeRun, times, typical } from "./measure.mjs";
import { tdLoop } from "./peers.mjs";

const GRIDS = {
  cliff: { rows: ["............", "............", "............", "SCCCCCCCCCCG"], slip: 0, stepReward: -1 },
  "aima-4x3": { rows: ["...+", ".#.-", "S..."], slip: 0.1, stepReward: -0.04 },
};
const ONE_STEP = ["q-learning", "sarsa", "expected-sarsa", "double-q", "td", "active-td", "monte-carlo", "direct-utility"];
/** Each with the steps to time. */
const METHODS = [
  ...ONE_STEP.map((algorithm) => [{ algorithm }, 1e7]),
  [{ algorithm: "q-learning", exploration: "softmax" }, 2e6],
  ...["n-step-td", "n-step-sarsa", "off-policy-monte-carlo"].map((algorithm) => [{ algorithm }, 1e7]),
  ...["dyna-q", "dyna-q-plus", "prioritised-sweeping"].map((algorithm) => [{ algorithm }, 2e6]),
  [{ algorithm: "sarsa", lambda: 0.9 }, 1e6],
  [{ algorithm: "passive-adp" }, 1e5],
  [{ algorithm: "active-adp" }, 1e5],
];

const N_STEP_STUDY = {
  world: { name: "random-walk", states: 19, left_reward: -1 },
  algorithm: "n-step-td",
  episodes: 10,
  runs: 100,
  sweep: { alpha: [0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1] },
  compare: [1, 2, 4, 8, 16, 32].map((n) => ({ n })),
};

async function againstPeer(page) {
  const rows = [];
  for (const [world, grid] of Object.entries(GRIDS)) {
    for (const algorithm of ["q-learning", "sarsa"]) {
      for (const [Job, length] of [["100 runs × 500 episodes", { runs: 100, episodes: 500 }], ["1 run × 10⁷ steps", { steps: 1e7 }]]) {
        const settings = { alpha: 0.1, epsilon: 0.1, ...length };
        const peer = await typical(() => page.evaluate(tdLoop, { ...grid, ...settings, isSarsa: algorithm === "sarsa" }));
        const own = await timeRun(page, { world, algorithm, ...settings });
        rows.push({ World: world, Method: algorithm, Job, "Qboard.run": ms(own), "JavaScript loop": ms(peer), Ratio: times(peer / own) });
      }
    }
  }
  printTable("Learning: against a JavaScript loop", rows);
}

/** Takes the difference from a run of one step, which leaves out building and solving the world. */
async function stepRate(time, scenario, steps) {
  const spent = (await time({ ...scenario, steps })) - (await time({ ...scenario, steps: 1 }));
  return `${(steps / spent / 1000).toPrecision(2)} M/s`;
}

async function everyMethod(page) {
  const [inPage, large] = [(scenario) => timeRun(page, scenario, 3), { world: openGrid(300), gamma: 0.99, exploring_starts: true }];
  const rows = [];
  for (const [method, steps] of METHODS) {
    const small = { world: "aima-4x3", ...method };
    rows.push({
      Method: Object.values(method).join(", "),
      "11 states": await stepRate(inPage, small, steps),
      "90,000 states": await stepRate(inPage, { ...large, ...method }, steps),
      "Crate, 11 states": await stepRate(timeCrate, small, steps),
    });
  }
  printTable("Learning: steps a second", rows);
}

async function otherJobs(page) {
  const row = (index) => `s${(index * 7919) % 5003},a${index % 4},${(index % 21) - 10},s${(index * 104729) % 5101}`;
  const log = { text: ["State,Action,Reward,NextState", ...Array.from({ length: 500_000 }, (_, index) => row(index))].join("\n") };
  const cliff = { world: "cliff", runs: 100, compare: [{ algorithm: "q-learning" }, { algorithm: "sarsa" }] };
  const rows = [];
  for (const [Job, scenario] of [
    ["Cliff, 2 methods × 100 runs × 500 episodes", cliff],
    ["The same with the greedy policy's loss", { ...cliff, policy_loss: true }],
    ["Figure 7.2, 6 values of n × 10 of α × 100 runs", N_STEP_STUDY],
    ["Figure 8.5, 2 methods × 10 runs × 6,000 moves", { world: "shortcut-maze", runs: 10, compare: [{}, { algorithm: "dyna-q" }] }],
    ["Reading and learning a log of 500,000 rows", { log }],
  ]) {
    rows.push({ Job, "Qboard.run": ms(await timeRun(page, scenario, 3)), Crate: ms(await timeCrate(scenario)) });
  }
  printTable("Learning: whole jobs", rows);
}

export default async function learning(page) {
  for (const table of [againstPeer, everyMethod, otherJobs]) await table(page);
}
