import { execFileSync } from "node:child_process";
import { ROOT } from "../e2e/support.mjs";

const REPEATS = 5;

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** The median of several timings, after one to warm up. */
export async function typical(time, repeats = REPEATS) {
  const times = [];
  for (let repeat = 0; repeat <= repeats; repeat++) times.push(await time());
  return median(times.slice(1));
}

/** Milliseconds from calling `Qboard.run` to having its result. */
export const timeRun = (page, scenario, repeats) =>
  typical(() =>
    page.evaluate(async (scenario) => {
      const started = performance.now();
      await Qboard.run(scenario);
      return performance.now() - started;
    }, scenario),
    repeats,
  );

/** Milliseconds in `qboard_lab::run`, natively on one thread. */
export function timeCrate(scenario) {
  const command = ["run", "--quiet", "--release", "--package", "qboard-lab", "--example", "run"];
  const options = { cwd: ROOT, input: JSON.stringify(scenario), maxBuffer: Infinity };
  return typical(() => JSON.parse(execFileSync("cargo", command, options)).ms, 3);
}

export const ms = (time) => `${time < 10 ? time.toFixed(1) : Math.round(time)} ms`;
export const times = (ratio) => `${ratio.toFixed(2)}×`;

export function printTable(title, rows) {
  const columns = Object.keys(rows[0]);
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((column) => row[column]))];
  console.log(`\n## ${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}
