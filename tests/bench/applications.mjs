import { ms, printTable, timeRun } from "./measure.mjs";

const WORLDS = ["recommender", "process-ab", "fair-arena", "crawler", "inverse"];

/** Plays for three seconds, at the board's own speed. */
async function play(world) {
  const board = Object.assign(document.createElement("q-board"), { scenario: { world } });
  document.body.replaceChildren(board);
  await board.ready;
  const { runs, steps, step } = board.scenario;
  let frames = 0;
  const count = () => board.isConnected && (frames++, requestAnimationFrame(count));
  await board.play().then(count);
  await new Promise((resolve) => setTimeout(resolve, 3000));
  const rate = (board.scenario.step - step) / 3;
  board.remove();
  return { runs, steps, rate, frames: frames / 3 };
}

export default async function applications(page) {
  const rows = [];
  for (const world of WORLDS) {
    const { runs, steps, rate, frames } = await page.evaluate(play, world);
    rows.push({
      World: world,
      "Runs × steps": `${runs} × ${steps}`,
      "Qboard.run": ms(await timeRun(page, { world }, 3)),
      "Ten times the runs": ms(await timeRun(page, { world, runs: 10 * runs }, 1)),
      "Playing: steps a second": rate.toFixed(),
      "Frames a second": frames.toFixed(),
    });
  }
  printTable("Applications", rows);
}
