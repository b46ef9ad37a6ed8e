// One document behind every panel: what is typed, refused, undone and reloaded, from the screen.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { SLOW_RENDERING, assertNear, button, press, read, settled, useBrowser } from "./support.mjs";

const number = (page, name) => page.getByRole("spinbutton", { name, exact: true });
const text = (page, name) => page.getByRole("textbox", { name, exact: true });
const menu = (page, name) => page.getByRole("combobox", { name, exact: true });
const alerts = async (page) => (await settled(page), (await page.getByRole("alert").allTextContents()).join("\n"));

/** Reloads once the address has caught up with the board. */
async function reload(page) {
  await settled(page);
  await page.waitForFunction(() => document.querySelector("q-board").link().endsWith(location.hash));
  await page.reload();
  await settled(page);
}

describe("the document", () => {
  const { visit, board } = useBrowser();

  test("an untouched α is no choice, also after a reload", async (t) => {
    const page = await visit(t, "#world=aima-4x3&algorithm=q-learning");
    await reload(page);
    await press(page, "Settings");
    await menu(page, "Learns from").selectOption("Typed trials");
    await text(page, "Trials").fill("(1,1) (1,2) (1,3) (2,3) (3,3) (4,3)\n(1,1) (2,1) (3,1) (3,2) (4,2)");
    await menu(page, "Method").selectOption("direct-utility");
    const { states, values } = await read(page, "result");
    assertNear(values[states.indexOf("(1,1)")], -0.18, 1e-12);
  });

  test("a setting is one step of the history, however many keys were pressed", async (t) => {
    const page = await visit(t, "#world=aima-4x3");
    await press(page, "Edit");
    await page.locator(".picture canvas").press("ArrowRight");
    await page.locator(".picture canvas").press("Space");
    const painted = await read(page, "scenario");
    const slip = page.getByRole("spinbutton", { name: /side|slip/i });
    await slip.fill("");
    await slip.pressSequentially("0.25");
    assert.equal((await read(page, "scenario")).world.slip, 0.25);
    await press(page, "Undo");
    assert.deepEqual([await read(page, "scenario"), await slip.inputValue()], [painted, "0.1"]);
  });

  test("Undo brings back the step with the world, and works by keyboard on a slider", async (t) => {
    const page = await visit(t, "#world=cliff&step=500");
    const opened = await read(page, "scenario");
    await press(page, "Settings");
    await menu(page, "World").selectOption("windy");
    await press(page, "Undo");
    assert.deepEqual(await read(page, "scenario"), opened);
    await page.locator(".dial input").first().press("ArrowLeft");
    assert.notDeepEqual(await read(page, "scenario"), opened);
    await page.keyboard.press("Control+Z");
    assert.deepEqual(await read(page, "scenario"), opened);
  });

  test("a comparison comes back after Let me play and a reload", async (t) => {
    const page = await visit(t, `#world=slot-machines&runs=3&compare=[{"algorithm":"ucb1"},{"algorithm":"epsilon-greedy"}]`);
    const { compare } = await read(page, "scenario");
    await press(page, "Let me play");
    await reload(page);
    assert.equal((await read(page, "scenario")).after_play, undefined);
    await press(page, "Let me play");
    assert.deepEqual((await read(page, "scenario")).compare, compare);
  });

  test("typing over ε keeps its floor", async (t) => {
    const page = await board(t, { world: "cliff", epsilon: { start: 1, decay: 0.9, floor: 0.05 } });
    await press(page, "Settings");
    await number(page, "Exploration rate").selectText();
    await number(page, "Exploration rate").pressSequentially("0.3", { delay: 50 });
    assert.deepEqual([(await read(page, "scenario")).epsilon, await alerts(page)], [{ start: 0.3, decay: 0.9, floor: 0.05, per: "episode" }, ""]);
  });

  test("refused trials and a refused file leave the board alone, and the trials stay to be corrected", async (t) => {
    const page = await visit(t, "#world=aima-4x3&algorithm=q-learning&trials");
    await press(page, "Settings");
    await page.getByLabel("Load a Q table").setInputFiles({ name: "q.csv", mimeType: "text/csv", buffer: Buffer.from("state,action,q\nnowhere,up,1\n") });
    assert.match(await alerts(page), /nowhere/);
    await text(page, "Trials").fill("(1,1) (1,9)");
    await press(page, "Settings", "Settings");
    assert.deepEqual([await text(page, "Trials").inputValue(), (await read(page, "scenario")).trials], ["(1,1) (1,9)", ""]);
    assert.match(await alerts(page), /^trials: [^\n]*\(1,9\)[^\n]*$/);
    await press(page, "Discard");
    assert.deepEqual([await text(page, "Trials").inputValue(), await alerts(page)], ["", ""]);
  });

  test("a refused mean stays with its error until it can be used", async (t) => {
    const page = await board(t, { world: "slot-machines", runs: 2 });
    await press(page, "Edit");
    await number(page, "A: mean").fill("5");
    await number(page, "B: mean").fill("0.5");
    assert.match(await alerts(page), /from 0 to 1, found 5/);
    await menu(page, "A: kind").selectOption("Normal");
    assert.deepEqual([(await read(page, "scenario")).world.arms.slice(0, 2), await alerts(page)], [[{ normal: [5, 1] }, { bernoulli: 0.5 }], ""]);
  });

  test("an unbounded world has its whole board after a reload, and γ can be lowered", async (t) => {
    const page = await visit(t, "#world=aima-4x3");
    await press(page, "Edit");
    await page.getByRole("spinbutton", { name: /step/i }).fill("0.1");
    await page.locator(".picture canvas").press("ArrowRight");
    await page.locator(".picture canvas").press("Space");
    await reload(page);
    assert.match(await alerts(page), /unbounded/);
    assert.deepEqual([(await read(page, "scenario")).gamma, await read(page, "result")], [1, null]);
    await page.getByRole("slider", { name: "Discount" }).fill("0.5");
    assert.deepEqual([await alerts(page), (await read(page, "result")).states.length], ["", 10]);
  });

  test("a policy that loops is shown, and can be clicked back", async (t) => {
    const page = await visit(t, "#world=aima-4x3&algorithm=policy-evaluation&policy=optimal&step=1e9&view={\"table\":true}");
    const row = (action) => page.getByRole("row").filter({ has: button(page, action) }).first();
    await button(row("left"), "left").click();
    assert.match(await alerts(page), /\(1,3\)/);
    assert.match(await row("left").getAttribute("class"), /best/);
    await button(row("right"), "right").click();
    const { states, values } = await read(page, "result");
    assertNear(values[states.indexOf("(1,1)")], 0.705308, 2e-6);
  });

  test("what Share sets is part of the board, and does not follow to the next one", async (t) => {
    const page = await visit(t, "#world=aima-4x3");
    await press(page, "Share");
    await text(page, "Heading").pressSequentially("Week 2");
    await number(page, "Start at step").fill("7");
    await text(page, "Stops").fill("gama=0.5");
    await text(page, "Site").fill("");
    assert.match(await alerts(page), /did you mean "gamma"[^]*expected the address/);
    assert.equal(await button(page, "Copy link").count(), 0);
    await text(page, "Stops").fill("R=-2\ngamma=0,5");
    await text(page, "Site").fill("example.org/rl/");
    await button(page.getByRole("group", { name: "What shows" }), "Share").click();
    await reload(page);
    await press(page, "Show all panels", "Share");
    const fields = [text(page, "Heading"), number(page, "Start at step"), text(page, "Stops"), text(page, "Site")];
    assert.deepEqual(await Promise.all(fields.map((field) => field.inputValue())), ["Week 2", "7", "step_reward=-2\ngamma=0.5", "https://example.org/rl/"]);
    await page.getByRole("link", { name: "Bandits", exact: true }).click();
    await page.waitForFunction(() => document.querySelector("q-board").family === "bandits");
    await settled(page);
    assert.deepEqual([await text(page, "Heading").inputValue(), await text(page, "Stops").inputValue()], ["", ""]);
  });

  test("stops stay as planned after a change by hand and a reload", async (t) => {
    const page = await visit(t, `#world=aima-4x3&view={"stops":[{"world":{"slip":0}},{"gamma":0.5}]}`);
    const gammaAfter = async (key) => (await page.keyboard.press(key), (await read(page, "scenario")).gamma);
    await page.getByRole("slider", { name: "Discount" }).fill("0.7");
    const seen = [await gammaAfter("PageDown"), await gammaAfter("PageDown")];
    await reload(page);
    assert.deepEqual([...seen, await read(page, "stop"), await gammaAfter("PageUp"), await gammaAfter("PageUp")], [1, 0.5, 2, 1, 1]);
  });

  test("a late table does not replace the world that was opened after it", async (t) => {
    const page = await board(t, { world: "aima-4x3" });
    await press(page, "Edit");
    await button(page, "This map as a table").evaluate((button) => {
      button.click();
      document.querySelector("q-board").scenario = { world: "forest" };
    });
    assert.equal((await read(page, "scenario")).world.name, "forest");
  });

  test("ready waits for an edit's error to be on the page, however slow rendering is", async (t) => {
    const page = await board(t, { world: "forest" }, { init: SLOW_RENDERING });
    await press(page, "Edit");
    const shown = await text(page, "Row 1, probability").evaluate(async (input) => {
      const [board, seen] = [input.getRootNode().host, []];
      for (const typed of ["7", "0.9", "lots"]) {
        input.value = typed;
        input.dispatchEvent(new InputEvent("input", { bubbles: true }));
        await board.ready;
        seen.push(board.shadowRoot.querySelector("[role=alert]") !== null);
      }
      return seen;
    });
    assert.deepEqual(shown, [true, false, true]);
  });

  test("quick keys all count", async (t) => {
    const page = await board(t, { world: { name: "inverse", walker: "you" }, runs: 1 });
    await page.locator(".picture canvas").evaluate((canvas) => {
      for (const move of "RURURURUR") canvas.dispatchEvent(new KeyboardEvent("keydown", { key: move === "R" ? "ArrowRight" : "ArrowUp", bubbles: true }));
    });
    assert.equal((await read(page, "scenario")).world.route, "RURURURUR");
  });
});
