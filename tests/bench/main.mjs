// Prints the benchmark tables: all of them, or those named on the command line.
// `QBOARD_DIST=FOLDER` times the build in that folder instead of dist/.

import { cpus } from "node:os";
import { SLIDE, launch, startServer } from "../e2e/support.mjs";
import applications from "./applications.mjs";
import bandits from "./bandits.mjs";
import boards from "./boards.mjs";
import comparisons from "./comparisons.mjs";
import deck from "./deck.mjs";
import learning from "./learning.mjs";
import memory from "./memory.mjs";
import planning, { rental } from "./planning.mjs";
import reading from "./reading.mjs";

const BENCHMARKS = { planning, rental, reading, learning, bandits, applications, boards, comparisons, deck, memory };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (!names.every((name) => name in BENCHMARKS)) throw new Error(`The benchmarks are ${Object.keys(BENCHMARKS).join(", ")}.`);

const [browser, server] = await Promise.all([launch.chromium(), startServer()]);
try {
  const page = await browser.newPage({ viewport: SLIDE });
  await page.goto(server.host("<style>body { margin: 0 }</style><body>"));
  console.log(`Chromium ${browser.version()} on ${cpus().length} cores of ${cpus()[0].model}`);
  for (const name of names) await BENCHMARKS[name](page);
} finally {
  await browser.close();
  server.close();
}
