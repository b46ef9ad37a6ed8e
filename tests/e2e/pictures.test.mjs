// The Show menu, and graphs whose nodes can be moved.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { PHONE, assertNear, press, read, saved, settled, useBrowser } from "./support.mjs";

const canvasOf = (page) => page.locator(".picture canvas");
const caption = (page) => page.locator(".picture figcaption > span").innerText();
const withNodes = (nodes) => `#world=student&view=${encodeURIComponent(JSON.stringify({ nodes }))}`;

/** The point of the page at these fractions of the picture. */
async function pointAt(page, across, down) {
  const { x, y, width, height } = await canvasOf(page).boundingBox();
  return [x + across * width, y + down * height];
}

async function show(page, label) {
  await page.getByRole("combobox", { name: "Show" }).selectOption({ label });
  await settled(page);
}

describe("pictures", () => {
  const { visit } = useBrowser();

  test("a dragged node stays through a step and a reload, and Undo and Reset layout put it back", async (t) => {
    const page = await visit(t, withNodes([["Class 2", 0.5, 0.5]]));
    await page.mouse.move(...(await pointAt(page, 0.5, 0.5)));
    await page.mouse.down();
    await page.mouse.move(...(await pointAt(page, 0.55, 0.2)), { steps: 4 });
    await page.mouse.up();
    const { view } = await read(page, "scenario");
    const [[name, x, y]] = view.nodes;
    assert.deepEqual([name, view.cell], ["Class 2", undefined]);
    assertNear(x, 0.55, 0.01);
    assertNear(y, 0.2, 0.01);

    await press(page, "Back", "Reset layout");
    assert.equal((await read(page, "scenario")).view?.nodes, undefined);
    await canvasOf(page).press("Control+z");
    await page.waitForFunction(() => location.hash.includes("nodes"));
    await page.reload();
    await settled(page);
    await page.mouse.click(...(await pointAt(page, 0.55, 0.2)));
    assert.equal((await read(page, "scenario")).view.cell, "Class 2");

    await canvasOf(page).press("Shift+ArrowLeft");
    await canvasOf(page).press("Shift+ArrowLeft");
    assertNear((await read(page, "scenario")).view.nodes[0][1], 0.49, 0.01);
  });

  test("a finger drags a node", async (t) => {
    const page = await visit(t, withNodes([["Class 2", 0.5, 0.5]]), { viewport: PHONE, hasTouch: true });
    const touch = await page.context().newCDPSession(page);
    for (const [type, down] of [["touchStart", 0.5], ["touchMove", 0.4], ["touchMove", 0.3], ["touchMove", 0.2], ["touchEnd"]]) {
      const [x, y] = await pointAt(page, 0.5, down);
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: down ? [{ x, y }] : [] });
    }
    await page.waitForFunction(() => document.querySelector("q-board").scenario.view.nodes[0][2] < 0.22);
  });

  test("Show offers a planner its Q, its sweeps and its backup diagram, and figures follow it", async (t) => {
    const page = await visit(t, "#world=aima-4x3&step=1000");
    await show(page, "Q values");
    await page.mouse.click(...(await pointAt(page, 0.2, 0.2)));
    await settled(page);
    assert.match(await caption(page), /^\(1,3\): Q\(up\)\s0\.777, Q\(right\)\s0\.812/);
    await show(page, "Backup diagram");
    assert.equal((await read(page, "scenario")).view.picture, "backup");
    await press(page, "Share");
    assert.match((await saved(page, "SVG")).toString(), /Q = 0\.812/);
    await press(page, "Close");
    await show(page, "Values");
    assert.equal((await read(page, "scenario")).view.picture, undefined);
  });

  test("a comparison on the cliff opens with its routes, and keeps another choice through a reload", async (t) => {
    const compare = encodeURIComponent(JSON.stringify([{ algorithm: "sarsa" }, { algorithm: "q-learning" }]));
    const page = await visit(t, `#world=cliff&compare=${compare}&runs=2&step=1000000`);
    const shown = () => page.getByRole("combobox", { name: "Show" }).evaluate((menu) => menu.selectedOptions[0].text);
    assert.equal(await shown(), "Routes");
    await show(page, "Q values");
    await page.reload();
    await settled(page);
    assert.equal(await shown(), "Q values");
  });
});
