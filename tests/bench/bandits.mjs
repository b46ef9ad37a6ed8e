import { execFileSync } from "node:child_process";
import { ENTRIES } from "../e2e/entries.mjs";
import { ROOT } from "../e2e/support.mjs";
import { ms, printTable, timeCrate, timeRun, times } from "./measure.mjs";

export const STRATEGIES = ["epsilon-greedy", "softmax", "pursuit", "reinforcement-comparison", "gradient", "ucb1", "ucb1-tuned", "thompson", "elimination", "explore-then-commit", "kl-ucb"];

async function race(page, algorithm, { count, runs, steps, coins }) {
  const command = [`${ROOT}tests/bench/bandit_peers.py`, algorithm, count, runs, steps, ...(coins ?? [])];
  const peer = JSON.parse(execFileSync(process.env.QBOARD_PYTHON ?? "python3", command));
  const world = coins ? { arms: coins.map((bernoulli) => ({ bernoulli })) } : { random_arms: { count } };
  const scenario = { world, algorithm, runs, steps, opening_round: false, temperature: 1, explore_pulls: 2 };
  const own = await timeRun(page, scenario, 9);
  // Both sides must have done the same job.
  const regret = await page.evaluate(async (scenario) => (await Qboard.run(scenario)).curves.regret.mean.at(-1), scenario);
  const regrets = `${Math.round(regret)}, ${Math.round(peer.regret)}`;
  return { Strategy: algorithm, "Qboard.run": ms(own), Crate: ms(await timeCrate(scenario)), NumPy: ms(peer.ms), Ratio: times(peer.ms / own), Regrets: regrets };
}

export default async function bandits(page) {
  for (const size of [{ count: 10, runs: 2000, steps: 1000 }, { count: 1000, runs: 100, steps: 3000 }]) {
    const rows = [];
    for (const algorithm of STRATEGIES) rows.push(await race(page, algorithm, size));
    printTable(`Bandits: ${size.count} arms, ${size.runs} runs of ${size.steps} pulls`, rows);
  }
  // Only on coins does KL-UCB have an equation to solve.
  const rare = { count: 10, runs: 200, steps: 5000, coins: [0.1, 0.05, 0.05, 0.05, 0.02, 0.02, 0.02, 0.01, 0.01, 0.01] };
  printTable("Bandits: 10 coins, 200 runs of 5000 pulls", [await race(page, "kl-ucb", rare), await race(page, "ucb1", rare)]);
  const gradings = [];
  for (const [language, { passing }] of Object.entries(ENTRIES)) {
    gradings.push({ Language: language, "Qboard.run": ms(await timeRun(page, { world: "bandit-lab-hard", algorithm: "code", language, code: passing }, 3)) });
  }
  printTable("Grading Thompson sampling", gradings);
}
