// What a page survives.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { SLOW_RENDERING, button, settled, useBrowser } from "./support.mjs";

/** `WALK=2000` goes further, on another seed. */
const ACTIONS = Number(process.env.WALK ?? 45);
const BOARDS = [
  { world: "aima-4x3" },
  { world: "noisy-maze-2x2" },
  { world: "forest", algorithm: "finite-horizon" },
  { world: "gambler" },
  { world: "cliff", episodes: 50, compare: [{}, { algorithm: "sarsa", lambda: 0.5 }] },
  { world: "maze-2x2", moves: [], episodes: 50 },
  { world: "aima-4x3", algorithm: "passive-adp", episodes: 50 },
  { world: "slot-machines", runs: 5 },
  { world: "bandit-lab", algorithm: "code", language: "javascript", runs: 2, steps: 50 },
  ...["recommender", "process-ab", "fair-arena", "crawler", "inverse"].map((world) => ({ world, runs: 1 })),
];

/** Does one thing that a reader could, chosen by three numbers from 0 to 1, and names it. */
function act([which, how, where]) {
  const root = document.querySelector("q-board").shadowRoot;
  const pick = (list, luck) => list[Math.floor(luck * list.length)];
  const saves = ".panel:has(.stand-in) fieldset *, .preview *, [type=file]";
  const isOpen = (control) => control.checkVisibility({ visibilityProperty: true }) && !control.closest("[inert]") && !control.matches(saves);
  const control = pick([...root.querySelectorAll("button, select, input, textarea, .picture canvas")].filter(isOpen), which);
  const send = (event) => control.dispatchEvent(event);
  const enter = (value) => ((control.value = value), ["input", "change"].forEach((name) => send(new InputEvent(name, { bubbles: true }))));
  control.focus();
  if (control.matches("select")) enter(pick([...control.options], how)?.value);
  else if (control.type === "range") enter(Number(control.min) + how * (control.max - control.min));
  else if (control.role === "spinbutton") enter(pick(["0", "1", "2", "0.5", "-1", "7", "1e308", "-1e13", ""], how));
  else if (control.matches("textarea, input:not([type])")) enter(pick(["", "A ", "NaN ", "0.5", "(1,1) (1,2)", "<b>é "], how));
  else if (!control.matches("canvas")) control.textContent === "Cancel" || control.click();
  else if (how < 0.4) send(new KeyboardEvent("keydown", { key: pick(["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft", " ", "Enter", "Escape", "1"], where), bubbles: true }));
  else {
    const { x, y, width, height } = control.getBoundingClientRect();
    const place = { clientX: x + ((how - 0.4) / 0.6) * width, clientY: y + where * height, bubbles: true, pointerId: 1 };
    ["pointermove", "pointerdown", "lostpointercapture", "click"].forEach((name) => send(new PointerEvent(name, place)));
  }
  return `${control.ariaLabel ?? control.textContent}: ${control.value ?? ""}`;
}

/** What the board shows, and what a fresh one with its scenario does. A lab board runs its code first. */
async function replay() {
  const board = document.querySelector("q-board");
  await board.pause();
  await board.ready;
  const fresh = Object.assign(document.createElement("q-board"), { scenario: board.scenario, hidden: true });
  document.body.append(fresh);
  await fresh.ready;
  const alertOf = ({ shadowRoot }) => shadowRoot.querySelector("div.alert > [role=alert]")?.textContent ?? "";
  const state = async (one) => {
    const press = (label) => [...one.shadowRoot.querySelectorAll("button")].find((button) => button.textContent === label)?.click();
    if (one.family === "lab") {
      press("Code");
      await one.ready;
      press("Run");
      await one.ready;
      await one.seek(Infinity);
    }
    // Only the board has drafts. If the run itself fails, both say so, and the board keeps its last good numbers.
    if (alertOf(fresh)) return JSON.stringify([one.scenario, alertOf(one).includes(alertOf(fresh))]);
    return JSON.stringify([one.scenario, [one.result].flat().map((result) => [result?.values, result?.q, result?.curves, result?.grade])]);
  };
  const states = [await state(board), await state(fresh)];
  fresh.remove();
  return states;
}

describe("faults", () => {
  const { board, embed } = useBrowser();

  for (const [index, scenario] of BOARDS.entries()) {
    test(`a random walk over ${scenario.world} ${scenario.algorithm ?? ""} always equals its replay`, async (t) => {
      const [page, done] = [await board(t, scenario), []];
      let seed = 1 + index + 100 * ACTIONS;
      const luck = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
      for (let count = 1; count <= ACTIONS; count++) {
        if (luck() < 0.06) await page.setViewportSize({ width: 200 + Math.floor(1400 * luck()), height: 200 + Math.floor(800 * luck()) });
        done.push(await page.evaluate(act, [luck(), luck(), luck()]));
        if (count % 9 > 0) continue;
        const [shown, fresh] = await page.evaluate(replay);
        assert.ok(shown === fresh, `${done.slice(-9).join("\n")}\n${shown.slice(0, 1500)}\n${fresh.slice(0, 1500)}`);
      }
    });
  }

  test("odd and huge numbers are refused by name", async (t) => {
    const page = await embed(t, "");
    const refusals = await page.evaluate(() => {
      const odd = [{ gamma: NaN }, { alpha: Infinity }, { episodes: 1e300 }, { runs: -1 }, { world: { name: "random", states: 1e9 } }, { world: { transitions: [["a", "b", "c", 1, -Infinity]] } }];
      return Promise.all(odd.map((keys) => Qboard.run({ world: "cliff", ...keys }).then(() => "", (error) => error.message)));
    });
    [/^gamma: .*NaN/, /^alpha: .*Infinity/, /^episodes: /, /^runs: /, /states/, /Infinity/].forEach((pattern, index) => assert.match(refusals[index], pattern));
  });

  test("a board that crashes the module does not take the others down", async (t) => {
    // The browser throws from under the module, as a trap would, whenever that board is painted.
    const init = `CanvasRenderingContext2D.prototype.clearRect = ((clear) => function (...all) {
        if (this.canvas.getRootNode().host?.matches(".doomed")) throw new Error("doomed");
        clear.apply(this, all);
      })(CanvasRenderingContext2D.prototype.clearRect);`;
    const page = await embed(t, `<style>q-board { width: 640px; height: 360px }</style><q-board world="forest"></q-board><q-board world="cliff"></q-board>`, { init, expectedErrors: /doomed|unreachable|wasm/ });
    const [healthy, doomed] = await page.locator("q-board").all();
    await healthy.evaluate((board) => board.seek(5));
    await doomed.evaluate((board) => (board.classList.add("doomed"), void board.next()));
    await doomed.getByText("This board crashed twice").waitFor();
    await button(healthy, "Step").click();
    await page.waitForFunction(() => document.querySelector("q-board").scenario.step === 6);
    assert.equal(await doomed.evaluate((board) => board.scenario.world.name), "cliff");
  });

  test("a job that kills its worker fails alone", async (t) => {
    const init = `Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });
      window.Worker = class extends Worker {
        postMessage(message, ...rest) {
          const isFatal = message instanceof Uint8Array && new TextDecoder().decode(message).includes("4242");
          super.postMessage(isFatal ? new Uint8Array([255]) : message, ...rest);
        }
      };`;
    const page = await embed(t, "", { init, expectedErrors: /request|unreachable|wasm/ });
    const ends = await page.evaluate(() => {
      const runs = [{ world: "cliff", steps: 2e7 }, { world: "cliff", seed: 4242 }, { world: "windy", seed: 4242 }];
      return Promise.all(runs.map((scenario) => Qboard.run(scenario).then(({ steps }) => steps, ({ message }) => message.slice(0, 23))));
    });
    assert.deepEqual(ends, [2e7, "the computation crashed", "the computation crashed"]);
  });

  test("a board that replaces another at once is drawn, however slow rendering is", async (t) => {
    const page = await embed(t, "<body>", { init: SLOW_RENDERING });
    const titles = await page.evaluate(async () => {
      const seen = [];
      for (const world of ["forest", "cliff", "windy", "forest"]) {
        document.body.innerHTML = `<q-board world="${world}"></q-board>`;
        await document.body.firstChild.ready;
        seen.push(document.body.firstChild.shadowRoot.querySelector("h2")?.textContent);
      }
      return seen;
    });
    assert.deepEqual(titles, ["Value iteration", "Q-learning", "SARSA", "Value iteration"]);
  });

  test("a thousand boards come and go, and leave nothing behind", async (t) => {
    const init = `WebAssembly.instantiate = ((real) => async (...all) => {
      const made = await real(...all);
      window.memory = (made.instance ?? made).exports.memory;
      return made;
    })(WebAssembly.instantiate);`;
    const page = await embed(t, "<body>", { init });
    const cycle = (count) =>
      page.evaluate(async (count) => {
        for (let added = 0; added < count; added += 20) {
          document.body.innerHTML = `<q-board world="two-state" style="display: none"></q-board>`.repeat(19) + `<q-board world="corner-2x2"></q-board>`;
          await Promise.all([...document.body.children].map((board) => board.ready));
        }
        document.body.replaceChildren();
      }, count);
    const session = await page.context().newCDPSession(page);
    const usage = async () => {
      await settled(page);
      for (let pass = 0; pass < 3; pass++) await session.send("HeapProfiler.collectGarbage");
      const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
      return { nodes, jsEventListeners, bytes: await page.evaluate(() => window.memory.buffer.byteLength) };
    };
    const before = await cycle(100).then(usage);
    const after = await cycle(900).then(usage);
    assert.ok(after.nodes < before.nodes + 500 && after.jsEventListeners < before.jsEventListeners + 50 && after.bytes < before.bytes + 1e6, JSON.stringify([before, after]));
  });
});
