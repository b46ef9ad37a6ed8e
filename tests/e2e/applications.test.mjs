import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { accessibilityFaults, button, onDisk, read, settled, useBrowser } from "./support.mjs";

const WORLDS = ["recommender", "process-ab", "fair-arena", "crawler", "inverse"];

describe("the applications", () => {
  const { board, embed, visit } = useBrowser();

  for (const world of WORLDS) {
    test(`${world} runs, steps and exports like any board`, async (t) => {
      const page = await embed(t, `<main><h1>Uses</h1><q-board world="${world}" runs="2"></q-board></main>`);
      const { step } = await read(page, "scenario");
      await button(page, "Step").click();
      assert.equal((await read(page, "scenario")).step, step + 1);
      assert.deepEqual(await accessibilityFaults(page), []);
      const [ran, shown, svg] = await page.evaluate(async (world) => {
        const board = document.querySelector("q-board");
        await board.seek(Infinity);
        const numbers = ({ values, curves }) => JSON.stringify([values, curves]);
        return [numbers(await Qboard.run({ world, runs: 2 })), numbers(board.result), await (await board.export("svg", { part: "picture" })).text()];
      }, world);
      assert.equal(ran, shown);
      assert.ok(svg.split("<text").length > 10);
    });
  }

  test("a board becomes one by an attribute, a link or a file, with calls kept in order", async (t) => {
    const page = await embed(t, `<q-board world="forest"></q-board>`.repeat(3));
    const steps = await page.evaluate(async () => {
      const [one, two, three] = document.querySelectorAll("q-board");
      one.setAttribute("world", "crawler");
      one.setAttribute("variety", "0.1");
      two.open("world=inverse");
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([`{"world": "process-ab"}`], "scenario.json"));
      three.shadowRoot.querySelector(".board").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      await Promise.all([one.seek(7), two.seek(9)]);
      return [one.scenario.step, one.scenario.variety, two.scenario.step];
    });
    assert.deepEqual(steps, [7, 0.1, 9]);
    await page.waitForFunction(() => document.querySelectorAll("q-board")[2].family === "applications");
  });

  test("the student walks for inverse RL by keyboard", async (t) => {
    const page = await board(t, { world: { name: "inverse", walker: "you" }, runs: 1 });
    for (const key of ["ArrowRight", "ArrowRight", "ArrowUp"]) await page.locator(".picture canvas").press(key).then(() => settled(page));
    assert.equal((await read(page, "scenario")).world.route, "RRU");
  });

  test("the crawler learns by SARSA, and asks about its updates", async (t) => {
    const page = await embed(t, `<main><h1>Uses</h1><q-board world="crawler" algorithm="sarsa" runs="1"></q-board></main>`);
    await button(page, "Quiz me").click();
    await page.getByText(/The next action will be .* What does Q\([A-D][1-5], \w+\) become\?/).waitFor();
    assert.deepEqual(await accessibilityFaults(page), []);
    assert.equal(await button(await board(t, { world: "inverse", runs: 1 }), "Quiz me").count(), 0);
  });

  test("an exported page runs one", async (t) => {
    const page = await board(t, { world: "crawler", runs: 1 });
    const html = await page.evaluate(async () => (await document.querySelector("q-board").export("html")).text());
    assert.deepEqual((await read(await visit(t, onDisk({ "page.html": html })), "result")).q, (await read(page, "result")).q);
  });
});
