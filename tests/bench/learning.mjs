import { ms, printTable, timeCrate, timeRun, times, typical } from "./measure.mjs";
import { qLearningLoop } from "./peers.mjs";

const STEPS = 1e7;
const GRIDS = {
  cliff: { rows: ["............", "............", "............", "SCCCCCCCCCCG"], slip: 0, stepReward: -1 },
  "aima-4x3": { rows: ["...+", ".#.-", "S..."], slip: 0.1, stepReward: -0.04 },
};

export default async function learning(page) {
  const rate = (time) => `${(STEPS / time / 1000).toFixed(0)} M/s`;
  const rows = [];
  for (const [world, grid] of Object.entries(GRIDS)) {
    const settings = { alpha: 0.1, epsilon: 0.1, steps: STEPS };
    const peer = await typical(() => page.evaluate(qLearningLoop, { ...grid, ...settings }));
    for (const algorithm of ["q-learning", "sarsa"]) {
      const scenario = { world, algorithm, ...settings };
      const own = await timeRun(page, scenario);
      const against = algorithm === "q-learning" ? [rate(peer), times(peer / own)] : ["", ""];
      rows.push({ World: world, Method: algorithm, "Qboard.run": rate(own), Crate: rate(await timeCrate(scenario)), "JavaScript loop": against[0], Ratio: against[1] });
    }
  }
  printTable("Learning: steps a second in one run of 10⁷", rows);

  const comparison = { world: "cliff", runs: 100, compare: [{ algorithm: "q-learning" }, { algorithm: "sarsa" }] };
  const [own, crate] = [await timeRun(page, comparison), await timeCrate(comparison)];
  printTable("Learning: experiments", [{ Experiment: "cliff, 2 methods × 100 runs × 500 episodes", "Qboard.run": ms(own), Crate: ms(crate) }]);
}
