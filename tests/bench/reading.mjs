import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, startServer } from "../e2e/support.mjs";
import { ms, printTable, timeCrate, times, typical } from "./measure.mjs";

/** For each file: what it holds, and its peer. */
const FILES = {
  "numbers.csv": ["CSV, states as numbers", "pandas.read_csv"],
  "names.csv": ["CSV, states as words", "pandas.read_csv"],
  "rows.json": ["JSON, lists", "json.loads"],
  "records.json": ["JSON, objects", "json.loads"],
  "columns.bin": ["Five typed arrays"],
};

/** Runs in the page. It gives the time from the call to the checked model, which leaves out only solving. */
async function timeReading(name) {
  const response = await fetch(name);
  let scenario;
  if (name.endsWith(".bin")) {
    const numbers = new Float64Array(await response.arrayBuffer());
    const column = (key, index) => [key, numbers.subarray((index * numbers.length) / 5, ((index + 1) * numbers.length) / 5)];
    scenario = { world: { transitions: Object.fromEntries(["state", "action", "next_state", "probability", "reward"].map(column)) } };
  } else {
    const text = await response.text();
    scenario = name.endsWith(".csv") ? { world: { text } } : `{"world": {"transitions": ${text}}}`;
  }
  const started = performance.now();
  const { timing } = await Qboard.run(scenario);
  return performance.now() - started - timing.run_ms;
}

export default async function reading(page) {
  const folder = mkdtempSync(join(tmpdir(), "qboard-"));
  const peers = JSON.parse(execFileSync(process.env.QBOARD_PYTHON ?? "python3", [`${ROOT}tests/bench/reading_peers.py`, folder]));
  const [server, rows] = [await startServer(folder), []];
  await page.route(/\.(csv|json|bin)$/, (route) => route.continue({ url: server.site + route.request().url().split("/").pop() }));
  for (const [name, [Form, peerName]] of Object.entries(FILES)) {
    const own = await typical(() => page.evaluate(timeReading, name), 3);
    const text = peerName && readFileSync(join(folder, name), "utf8");
    const crate = text && ms(await timeCrate({ world: name.endsWith(".csv") ? { text } : { transitions: JSON.parse(text) } }));
    rows.push({ Form, "Qboard.run": ms(own), Peer: peerName, "Its time": peerName && ms(peers[name]), Ratio: peerName && times(peers[name] / own), "Crate, with solving": crate });
  }
  server.close();
  rmSync(folder, { recursive: true });
  printTable("Reading a million transitions", rows);
}
