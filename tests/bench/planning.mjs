import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { ROOT, openGrid } from "../e2e/support.mjs";
import { median, ms, printTable, timeCrate, times } from "./measure.mjs";

/** The lines of JSON that a script of peers prints. */
async function askPeers(script) {
  const python = spawn(process.env.QBOARD_PYTHON ?? "python3", [`${ROOT}tests/bench/${script}`], { stdio: ["ignore", "pipe", "inherit"] });
  const lines = [];
  for await (const line of createInterface(python.stdout)) if (line.startsWith("{")) lines.push(line);
  assert.ok(lines.length > 0, "The peers did not run; `cargo xtask bench` installs them.");
  return lines.map((line) => JSON.parse(line));
}

/** An open, slippery grid on which only `exits` pay. */
function freeGrid(side, exits) {
  const grid = Array(side).fill(".".repeat(side));
  grid[Math.round(0.3 * side)] = (".".repeat(Math.round(0.7 * side)) + exits).padEnd(side, ".");
  return { grid, slip: 0.1, step_reward: 0 };
}

/** Medians after a warm-up, and the values. */
async function timeSolve(page, scenario, repeats = 5) {
  const { timings, values } = await page.evaluate(
    async ([json, repeats]) => {
      const results = [];
      for (let repeat = 0; repeat <= repeats; repeat++) results.push(await Qboard.run(json));
      return { timings: results.slice(1).map((result) => result.timing), values: JSON.stringify(results[0].values) };
    },
    [JSON.stringify(scenario), repeats],
  );
  const [load, run] = ["load_ms", "run_ms"].map((key) => median(timings.map((timing) => timing[key])));
  return { load, run, values: JSON.parse(values) };
}

/** QuantEcon's model is built before its clock starts, so Qboard's building is shown apart as well as included. */
export async function rental(page) {
  const rows = [];
  for (const { gamma, exact, ms: quantEcon } of await askPeers("car_rental_peer.py")) {
    const scenario = { world: "car-rental", algorithm: "solve", gamma, tolerance: 1e-6 };
    const { load, run, values } = await timeSolve(page, scenario, 15);
    assert.ok(exact.every((value, state) => Math.abs(value - values[state]) <= 1e-6), "the car rental is not within 1e-6");
    const crate = await timeCrate(scenario);
    rows.push({
      γ: gamma,
      QuantEcon: ms(quantEcon),
      "Qboard.run": ms(run),
      Ratio: times(quantEcon / run),
      Building: ms(load),
      "Ratio, with building": times(quantEcon / (load + run)),
      "Crate, with building": ms(crate),
      "Its ratio": times(quantEcon / crate),
    });
  }
  printTable("Planning: solving Jack’s car rental to 10⁻⁶", rows);
}

export default async function planning(page) {
  const rows = [];
  for (const { name, world, exact, peers } of await askPeers("planning_peers.py")) {
    const scenario = { world, algorithm: "solve", gamma: 0.99, tolerance: 1e-6 };
    const { load, run, values } = await timeSolve(page, scenario);
    assert.ok(exact.every((value, state) => Math.abs(value - values[state]) <= 1e-6), `${name} is not within 1e-6`);
    const [quantEcon, mdpsolver] = [peers.QuantEcon[0], peers.mdpsolver[0]];
    rows.push({
      Model: name,
      "Qboard.run": ms(run),
      QuantEcon: ms(quantEcon),
      mdpsolver: ms(mdpsolver),
      Ratio: times(Math.min(quantEcon, mdpsolver) / run),
      Reading: ms(load),
      "Crate, with reading": ms(await timeCrate(scenario)),
    });
  }
  printTable("Planning: solving to 10⁻⁶ at γ = 0.99", rows);

  const large = [];
  for (const [Model, side, algorithms] of [
    ["grid, 10⁶", 1000, ["solve"]],
    ["grid, 10⁴", 100, ["value-iteration", "policy-iteration", "modified-policy-iteration", "policy-evaluation", "finite-horizon"]],
  ]) {
    const world = openGrid(side);
    for (const algorithm of algorithms) {
      const { load, run } = await timeSolve(page, { world, algorithm, gamma: 0.99 }, 1);
      large.push({ Model, Algorithm: algorithm, Reading: ms(load), "Qboard.run": ms(run) });
    }
  }
  printTable("Planning: the largest grid, and the teaching algorithms", large);

  const free = [];
  for (const [name, exits] of [["goal", "+"], ["goal and pit", "+-"]]) {
    for (const side of [100, 316, 1000]) {
      const { load, run, values } = await timeSolve(page, { world: freeGrid(side, exits), algorithm: "solve", gamma: 1 }, 1);
      assert.ok(Math.abs(values[0] - 1) <= 1e-6, `the goal is not reached on ${side} × ${side}`);
      free.push({ Model: `${name}, ${side} × ${side}`, Reading: ms(load), "Qboard.run": ms(run) });
    }
  }
  printTable("Planning: solving grids with free moves at γ = 1", free);
}
