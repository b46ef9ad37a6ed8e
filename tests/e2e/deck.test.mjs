import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { FORTY_BOARDS, element, iframe, inDist, writeDeck } from "./decks.mjs";
import { assertNear, button, useBrowser } from "./support.mjs";

const LECTURE = inDist("deck/index.html");
const PROJECTOR = { width: 2560, height: 1440 };
const WITH_STOPS = { world: "aima-4x3", step: 2, view: { stops: [5, { gamma: 0.5 }, { world: { step_reward: -2 }, step: 9 }] } };

const frames = (page) => page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
const slide = (page) => page.evaluate(() => window.Reveal.getIndices().h);
const reaches = (page, index) => page.waitForFunction((index) => window.Reveal.getIndices().h === index, index);

/** The frame that holds the current slide's board, and that board. */
async function current(page) {
  const [inner] = await page.locator("section.present iframe").elementHandles();
  const frame = inner ? await inner.contentFrame() : page.mainFrame();
  const board = frame.locator(inner ? "q-board" : "section.present q-board");
  await board.evaluate((board) => board.ready);
  return { frame, board };
}

const scenarioOf = (board) => board.evaluate((board) => board.ready.then(() => board.scenario));

/** Keys reach an iframe, and its answers the deck, by messages; this waits for the effect. */
async function standsAt(frame, board, stop) {
  await frame.waitForFunction(([board, stop]) => board.stop === stop, [await board.elementHandle(), stop]);
  const { step, gamma, world } = await scenarioOf(board);
  return [step, gamma, world.step_reward];
}

/** Runs in the page: whether each board has a canvas of this kind with a picture on it. */
function arePainted(selector) {
  return [...document.querySelectorAll("q-board")].map((board) => {
    const canvas = board.shadowRoot.querySelector(selector);
    if (!canvas?.width || !canvas.height) return false;
    return new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size > 20;
  });
}

describe("reveal.js, from disk", () => {
  const { visit } = useBrowser();

  /** `visit` asks every board if it is ready, which would mount them all; so it starts on a blank page. */
  async function open(t, address, options) {
    const page = await visit(t, inDist("deck/reveal/LICENSE.txt"), options);
    page.setDefaultTimeout(15_000);
    await page.goto(address);
    await page.waitForFunction(() => window.Reveal.isReady());
    return page;
  }

  function present(t, slides, { suffix = "", ...options } = {}) {
    const { address, remove } = writeDeck(slides);
    t.after(remove);
    return open(t, address + suffix, options);
  }

  for (const [form, markup] of Object.entries({ element, iframe })) {
    describe(`as an ${form}`, () => {
      async function between(t, scenario, options) {
        const page = await present(t, ["Before", markup(scenario), "After"], options);
        await page.keyboard.press("PageDown");
        await reaches(page, 1);
        return { page, ...(await current(page)) };
      }

      for (const isFocused of [false, true]) {
        test(`the clicker walks the stops both ways and then turns the slide, with the focus ${isFocused ? "in the board" : "on the deck"}`, async (t) => {
          const { page, frame, board } = await between(t, WITH_STOPS);
          const states = [[2, 1, -0.04], [5, 1, -0.04], [5, 0.5, -0.04], [9, 0.5, -2]];
          const walk = async (key, stops) => {
            if (isFocused) await board.locator("h2, h1").first().click();
            for (const stop of stops) {
              await page.keyboard.press(key);
              assert.deepEqual(await standsAt(frame, board, stop), states[stop]);
              assert.equal(await slide(page), 1);
            }
            await page.keyboard.press(key);
          };
          await walk("PageDown", [1, 2, 3]);
          await reaches(page, 2);
          await page.keyboard.press("PageUp");
          await reaches(page, 1);
          assert.deepEqual(await standsAt(frame, board, 3), states[3]);
          await walk("ArrowLeft", [2, 1, 0]);
          await reaches(page, 0);
        });
      }

      test("typing never turns the slide, and the clicker still does", async (t) => {
        const { page, board } = await between(t, { world: "cliff" });
        await button(board, "Settings").click();
        const field = board.getByLabel(/seed/i).first();
        await field.fill("");
        await page.keyboard.type("12");
        for (const key of ["Home", "ArrowRight", "ArrowLeft", "End", "Enter"]) await page.keyboard.press(key);
        assert.equal((await scenarioOf(board)).seed, 12);
        await field.focus();
        await page.keyboard.type("n l.bfo");
        await frames(page);
        const state = () => [window.Reveal.getIndices().h, window.Reveal.isPaused(), window.Reveal.isOverview(), !!document.fullscreenElement];
        assert.deepEqual(await page.evaluate(state), [1, false, false, false]);
        await page.keyboard.press("PageDown");
        await reaches(page, 2);
      });

      test("no control that was clicked traps the clicker", async (t) => {
        const { page, board } = await between(t, { world: "aima-4x3" });
        for (const control of [button(board, "Step"), board.locator(".picture canvas"), board.getByLabel("Discount")]) {
          for (const key of ["PageDown", "ArrowRight", "Space"]) {
            await control.click();
            const before = await scenarioOf(board);
            await page.keyboard.press(key);
            await reaches(page, 2);
            await page.keyboard.press("PageUp");
            await reaches(page, 1);
            assert.deepEqual(await scenarioOf(board), before, `${key} also worked ${control}`);
          }
        }
      });

      test("a control reached by Tab keeps its arrow keys", async (t) => {
        const { page, board } = await between(t, { world: "aima-4x3" });
        await board.getByLabel("Position in the run").focus();
        await page.keyboard.press("Tab");
        await page.keyboard.press("ArrowLeft");
        assert.equal((await scenarioOf(board)).gamma, 0.99);
        assert.equal(await slide(page), 1);
        await page.keyboard.press("PageUp");
        await reaches(page, 0);
      });

      test("clicks land true and canvases are sharp at any scale", async (t) => {
        // An iframe can only go by the size of the screen, which here follows the window's; a real one does not grow.
        const { page, frame, board } = await between(t, { world: "aima-4x3" }, form === "iframe" ? { viewport: PROJECTOR } : {});
        const canvas = board.locator(".picture canvas");
        for (const [viewport, share, cell] of [[PROJECTOR, 0.48, "(3,2)"], [{ width: 800, height: 600 }, 0.78, "(3,1)"]]) {
          await page.setViewportSize(viewport);
          await page.waitForFunction((scale) => Math.abs(window.Reveal.getScale() - scale) < 0.01, (0.96 * viewport.width) / 1280);
          const { x, y, width, height } = await canvas.boundingBox();
          await page.mouse.click(x + 0.63 * width, y + share * height);
          assert.equal((await scenarioOf(board)).view.cell, cell);
          await frame.waitForFunction(([canvas, width]) => canvas.width >= width - 1, [await canvas.elementHandle(), width]);
        }
      });

      test("it pauses when its slide is left, and keeps its state", async (t) => {
        const { page, frame, board } = await between(t, { world: "cliff", step: 0, view: { speed: 30 } });
        const handle = await board.elementHandle();
        await board.evaluate((board) => board.setAttribute("epsilon", "0.3"));
        await button(board, "Play").click();
        await frame.waitForFunction((board) => board.scenario.step > 3, handle);
        await page.keyboard.press("PageDown");
        await reaches(page, 2);
        // Nothing announces that nothing happens, so this has to wait and see.
        const stepAfterAWhile = () => page.waitForTimeout(500).then(() => handle.evaluate((board) => board.scenario.step));
        const left = await stepAfterAWhile();
        assert.equal(await stepAfterAWhile(), left);
        await page.keyboard.press("PageUp");
        await reaches(page, 1);
        const { step, epsilon } = await scenarioOf(board);
        assert.ok(step >= left);
        assert.equal(epsilon, 0.3);
      });

      test("the deck's own keys work after a slider has been touched", async (t) => {
        const { page, frame } = await between(t, WITH_STOPS);
        await frame.locator(".dial input").first().click();
        for (const [key, state] of [["b", "isPaused"], [".", "isPaused"], ["Escape", "isOverview"]]) {
          for (const isOn of [true, false]) {
            await page.keyboard.press(key);
            await page.waitForFunction(([state, isOn]) => window.Reveal[state]() === isOn, [state, isOn]);
          }
        }
      });

      test("F fills the screen with the board, and not with the deck", async (t) => {
        const { page, frame, board } = await between(t, { world: "aima-4x3" });
        await button(board, "Step").click();
        await page.keyboard.press("f");
        await frame.waitForFunction(() => document.fullscreenElement?.localName === "q-board");
        await page.keyboard.press("f");
        await page.waitForFunction(() => !document.fullscreenElement);
      });
    });
  }

  test("stops take their turn among a slide's own fragments", async (t) => {
    const fragment = (text) => `<p class="fragment">${text}</p>`;
    const page = await present(t, [fragment("First") + element({ world: "aima-4x3", view: { stops: [5] } }) + fragment("Last")]);
    const { board } = await current(page);
    for (const expected of [[1, 0], [1, 1], [2, 1]]) {
      await page.keyboard.press("PageDown");
      await frames(page);
      assert.deepEqual([await page.locator("section > p.visible").count(), await board.evaluate((board) => board.stop)], expected);
    }
  });

  test("a reload, or coming back from the next slide, finds the stop", async (t) => {
    const page = await open(t, `${LECTURE}#/3/0/1`);
    const stop = async () => (await current(page)).board.evaluate((board) => board.stop);
    assert.equal(await stop(), 2);
    await page.goto("about:blank");
    await page.goto(`${LECTURE}#/4`);
    await reaches(page, 4);
    await page.keyboard.press("PageUp");
    await reaches(page, 3);
    assert.equal(await stop(), 3);
  });

  test("forty boards mount lazily, and share one pool of workers", async (t) => {
    const init = `Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });
      window.workers = 0;
      window.Worker = class extends Worker { constructor(...all) { super(...all); workers++; } };`;
    const page = await present(t, FORTY_BOARDS, { init });
    await page.locator("section.present .picture canvas").waitFor();
    await frames(page);
    assert.ok((await page.locator(".picture canvas").count()) <= 4);
    for (let index = 1; index < 40; index++) {
      await page.keyboard.press("PageDown");
      await reaches(page, index);
      await page.locator("section.present .picture canvas").waitFor();
    }
    assert.ok((await page.evaluate(() => window.workers)) <= 2);
  });

  test("printing shows the boards of slides that were never visited", async (t) => {
    const page = await present(t, FORTY_BOARDS.slice(0, 8));
    await current(page);
    // A listener added last sees what the printer will.
    await page.evaluate(`addEventListener("beforeprint", () => (window.painted = (${arePainted})(".poster canvas, .picture canvas")))`);
    await page.pdf();
    assert.deepEqual(await page.evaluate(() => window.painted), Array(8).fill(true));
  });

  test("?print-pdf mounts and draws every board", async (t) => {
    const page = await present(t, FORTY_BOARDS.slice(0, 8), { suffix: "?print-pdf" });
    await page.locator(".pdf-page").nth(7).waitFor();
    await page.waitForFunction(`(${arePainted})(".picture canvas").every(Boolean)`);
  });

  describe("the example lecture", () => {
    test("runs from its first slide to its last on the clicker alone", async (t) => {
      const page = await open(t, LECTURE);
      const slides = await page.locator(".slides > section").all();
      for (const [index, section] of slides.entries()) {
        await reaches(page, index);
        assert.ok(await section.locator("aside.notes").count(), `slide ${index + 1} has no notes`);
        if (await section.locator("q-board, iframe").count()) {
          const { frame, board } = await current(page);
          const stops = (await scenarioOf(board)).view?.stops ?? [];
          for (let stop = 1; stop <= stops.length; stop++) {
            await page.keyboard.press("PageDown");
            await standsAt(frame, board, stop);
            assert.deepEqual(await board.getByRole("alert").allTextContents(), []);
          }
        } else if (await section.locator(".fragment").count()) await page.keyboard.press("PageDown");
        assert.equal(await slide(page), index);
        await page.keyboard.press("PageDown");
      }
    });

    test("says what its boards compute", async (t) => {
      const page = await open(t, LECTURE);
      /** The result of a slide's board at a stop, and `ahead` steps on. */
      const at = (id, stop, ahead = 0) =>
        page.evaluate(async ([id, stop, ahead]) => {
          const board = document.querySelector(`#${id} q-board`);
          await board.ready;
          board.stop = stop;
          await board.ready;
          if (ahead) await board.next();
          return JSON.parse(JSON.stringify(board.result));
        }, [id, stop, ahead]);
      const of = (result, table, cell) => result[table][result.states.indexOf(cell)];

      const updates = { backup: { "0 (3,3)": 0.76, "1 (2,3)": 0.56, "2 (3,3)": 0.832, "3 (3,2)": 0.464 }, td: { "0 (1,1)": -0.06, "1 (3,3)": 0.46, "2 (2,3)": 0.18, "3 (3,3)": 0.71 } };
      for (const [id, values] of Object.entries(updates)) {
        for (const [place, value] of Object.entries(values)) assertNear(of(await at(id, +place[0], 1), "values", place.slice(2)), value, 1e-9);
      }
      const solved = await at("value-iteration", 4);
      assertNear(of(solved, "values", "(1,1)"), 0.705, 5e-4);
      assert.deepEqual([solved.curves.error.x.at(-1), of(solved, "policy", "(3,1)")], [28, ["left"]]);
      for (const [stop, cell, action] of [[1, "(3,1)", "up"], [2, "(3,2)", "right"], [3, "(3,2)", "left"], [3, "(4,1)", "down"]]) {
        assert.deepEqual(of(await at("rewards", stop), "policy", cell), [action]);
      }

      const movesToGoal = (result) => {
        let [x, y, moves] = [1, 1, 0];
        for (; moves < 50 && (x < 12 || y > 1); moves++) {
          const [dx, dy] = { up: [0, 1], right: [1, 0], down: [0, -1], left: [-1, 0] }[of(result, "policy", `(${x},${y})`)[0]];
          [x, y] = [x + dx, y + dy];
        }
        return moves;
      };
      assert.deepEqual([movesToGoal(await at("q-learning", 2)), movesToGoal(await at("sarsa", 1))], [13, 17]);
      const lateReturn = ({ curves }) => Math.round(curves.return.mean.slice(-100).reduce((sum, value) => sum + value) / 100);
      for (const [stop, returns] of [[-50, -26], [-107, -43], [-16, -17]].entries()) {
        assert.deepEqual((await at("comparison", stop)).map(lateReturn), returns);
      }
    });
  });
});
