import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { FORTY_BOARDS, inDist, writeDeck } from "../e2e/decks.mjs";
import { SLIDE } from "../e2e/support.mjs";
import { ms, printTable, typical } from "./measure.mjs";

/**
 * Notes when the first picture, and then the whole board with its curves, is on the screen. It runs before the page's
 * scripts, so that the times do not include a message from outside.
 */
function watchFirstBoard() {
  // The second animation frame begins once the first has been drawn.
  const onScreen = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now()))));
  const { promise: painted, resolve } = Promise.withResolvers();
  const { clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...all) {
    resolve();
    clearRect.apply(this, all);
  };
  const ready = new Promise((resolve) => addEventListener("DOMContentLoaded", () => resolve(document.querySelector("q-board").ready)));
  window.times = { picture: painted.then(onScreen), curves: Promise.all([painted, ready]).then(onScreen) };
}

/** Each visit has a profile of its own, so nothing is cached. `what` is "picture" or "curves". */
export async function timeFirstBoard(browser, address, what) {
  const page = await browser.newPage({ viewport: SLIDE });
  await page.addInitScript(watchFirstBoard);
  await page.goto(address);
  const time = await page.evaluate((what) => window.times[what], what);
  await page.close();
  return time;
}

export default async function deck(page) {
  const rows = [];
  for (const [name, slides, budget] of [["First of forty boards", FORTY_BOARDS, "300 ms"], ["That board alone", FORTY_BOARDS.slice(0, 1), ""]]) {
    const { address, remove } = writeDeck(slides);
    const time = await typical(() => timeFirstBoard(page.context().browser(), address, "curves"), 9).finally(remove);
    rows.push({ What: name, Measured: ms(time), Budget: budget });
  }
  const bytes = gzipSync(readFileSync(new URL(inDist("qboard.js")))).length;
  rows.push({ What: "`qboard.js`, gzipped", Measured: `${(bytes / 1000).toFixed(1)} KB`, Budget: "" });
  printTable("A reveal.js deck on disk: from navigation to a drawn board with all its curves", rows);
}
