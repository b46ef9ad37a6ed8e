import { median, ms, printTable } from "./measure.mjs";

const CLIFF_COMPARISON = { world: "cliff", runs: 100, compare: [{ algorithm: "q-learning" }, { algorithm: "sarsa" }] };
const ACTIONS = [
  ["Step, value iteration", { world: "aima-4x3", step: 0 }, "step"],
  ["Step, Q-learning", { world: "aima-4x3", algorithm: "q-learning" }, "step"],
  ["Scrub, 10⁶ moves on the cliff", { world: "cliff", steps: 1e6 }, "scrub"],
  ["Scrub, 10⁶ Thompson pulls", { world: "slot-machines", steps: 1e6, runs: 1 }, "scrub"],
  ["Drag γ, value iteration", { world: "aima-4x3", step: 1e9 }, "drag"],
  ["Drag ε, cliff comparison of 2 × 100 runs", CLIFF_COMPARISON, "drag"],
];

/** Times an action from the call until the board has been redrawn, curves included. */
async function timeAction({ scenario, action }) {
  const board = Object.assign(document.createElement("q-board"), { scenario });
  document.body.replaceChildren(board);
  await board.ready;
  const perform = {
    step: () => board.next(),
    scrub: (index) => board.seek((index * 618_034) % 1e6),
    drag(index) {
      const slider = board.shadowRoot.querySelector(".dial input");
      slider.value = (slider.value > 0.5 ? 0.8 : 0.05) + (index % 15) / 100;
      slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
      return board.ready;
    },
  }[action];
  const times = [];
  for (let index = 1; index <= 40; index++) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 20)));
    const started = performance.now();
    await perform(index);
    times.push(performance.now() - started);
  }
  return times;
}

export default async function boards(page) {
  const rows = [];
  for (const [name, scenario, action] of ACTIONS) {
    const times = await page.evaluate(timeAction, { scenario, action });
    rows.push({ Action: name, Median: ms(median(times)), "Worst of 40": ms(Math.max(...times)) });
  }
  await page.evaluate(() => document.body.replaceChildren());
  printTable("Boards: from the action to the redrawn board", rows);
}
