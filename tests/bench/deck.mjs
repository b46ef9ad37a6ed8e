import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { FORTY_BOARDS, inDist, writeDeck } from "../e2e/decks.mjs";
import { SLIDE } from "../e2e/support.mjs";
import { ms, printTable, typical } from "./measure.mjs";

/** Runs before the page's scripts, so that the time does not include a message from outside. */
function watchFirstBoard() {
  window.usable = new Promise((resolve) =>
    addEventListener("DOMContentLoaded", async () => {
      await document.querySelector("q-board").ready;
      requestAnimationFrame(() => resolve(performance.now()));
    }),
  );
}

/** Each visit has a profile of its own, so nothing is cached. */
export async function timeFirstBoard(browser, address) {
  const page = await browser.newPage({ viewport: SLIDE });
  await page.addInitScript(watchFirstBoard);
  await page.goto(address);
  const time = await page.evaluate(() => window.usable);
  await page.close();
  return time;
}

export default async function deck(page) {
  const rows = [];
  for (const [name, slides, budget] of [["First of forty boards", FORTY_BOARDS, "300 ms"], ["That board alone", FORTY_BOARDS.slice(0, 1), ""]]) {
    const { address, remove } = writeDeck(slides);
    const time = await typical(() => timeFirstBoard(page.context().browser(), address), 9).finally(remove);
    rows.push({ What: name, Measured: ms(time), Budget: budget });
  }
  const bytes = gzipSync(readFileSync(new URL(inDist("qboard.js")))).length;
  rows.push({ What: "`qboard.js`, gzipped", Measured: `${(bytes / 1000).toFixed(1)} KB`, Budget: "" });
  printTable("A reveal.js deck on disk: from navigation to a drawn board with all its curves", rows);
}
