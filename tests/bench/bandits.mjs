import { ms, printTable, timeCrate, timeRun, times, typical } from "./measure.mjs";
import { testbedLoop } from "./peers.mjs";

export default async function bandits(page) {
  const peer = await typical(() => page.evaluate(testbedLoop, { runs: 2000, pulls: 1000, epsilon: 0.1 }));
  const rows = [];
  for (const [world, algorithm] of [["testbed", "epsilon-greedy"], ["testbed", "ucb1"], ["testbed", "thompson"], ["slot-machines", "thompson"]]) {
    const scenario = { world, algorithm, runs: 2000, steps: 1000 };
    const own = await timeRun(page, scenario);
    const against = algorithm === "epsilon-greedy" ? [ms(peer), times(peer / own)] : ["", ""];
    rows.push({ World: world, Strategy: algorithm, "Qboard.run": ms(own), Crate: ms(await timeCrate(scenario)), "JavaScript loop": against[0], Ratio: against[1] });
  }
  printTable("Bandits: 2,000 runs of 1,000 pulls", rows);
}
