import { readFileSync } from "node:fs";
import { printTable } from "./measure.mjs";

const MINUTES = 10;
const BOARDS = [
  { world: "cliff", steps: 1e8, view: { speed: 3000 } },
  { world: "slot-machines", steps: 1e6, runs: 1, view: { speed: 300 } },
];

/** Boards play for ten minutes. The process's size takes in the workers and their modules, and needs Linux. */
export default async function memory(page) {
  const [session, browser] = await Promise.all([page.context().newCDPSession(page), page.context().browser().newBrowserCDPSession()]);
  await page.evaluate(async (scenarios) => {
    const boards = scenarios.map((scenario) => Object.assign(document.createElement("q-board"), { scenario, style: "height: 350px" }));
    document.body.replaceChildren(...boards);
    for (const board of boards) await board.ready.then(() => board.play());
  }, BOARDS);
  const rows = [];
  for (let minute = 1; minute <= MINUTES; minute++) {
    await page.waitForTimeout(60_000);
    if (minute % 3 !== 1) continue;
    await session.send("HeapProfiler.collectGarbage");
    const renderers = (await browser.send("SystemInfo.getProcessInfo")).processInfo.filter(({ type }) => type === "renderer");
    const kilobytes = ({ id }) => Number(readFileSync(`/proc/${id}/status`, "utf8").match(/RssAnon:\s*(\d+)/)[1]);
    rows.push({
      Minute: minute,
      "Cliff’s step": await page.evaluate(() => document.querySelector("q-board").scenario.step),
      "JavaScript heap": `${((await session.send("Runtime.getHeapUsage")).usedSize / 1e6).toFixed(1)} MB`,
      Process: `${Math.round(Math.max(...renderers.map(kilobytes)) / 1000)} MB`,
    });
  }
  await page.evaluate(() => document.body.replaceChildren());
  printTable("Memory while two boards play", rows);
}
