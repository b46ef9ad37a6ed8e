// A lecturer puts her own example on a board.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { PHONE, PLAYGROUND, assertNear, button, openGrid, read, settled, useBrowser } from "./support.mjs";

const CSV = "State;Action;Next state;Probability;Reward\r\nKöln;go;end;0,75;4\r\nKöln;go;Ko\u0308ln;25%;0\r\n";

async function valueOf(page, state) {
  const { states, values } = await read(page, "result");
  return values[states.indexOf(state)];
}

async function openEditor(page) {
  await button(page, "Edit").click();
  await settled(page);
}

/** A point in cell (x,y) of a 4×3 map, which is as wide as the canvas allows. */
async function cell(page, x, y, across = 0.5) {
  const box = await page.locator(".picture canvas").boundingBox();
  const size = Math.min((box.width - 24) / 4, (box.height - 26) / 3);
  return [box.x + box.width / 2 + 9 + (x - 3 + across) * size, box.y + box.height / 2 - 11 + (2 - y) * size];
}

async function save(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path());
}

describe("editing", () => {
  const { visit, board } = useBrowser();
  const rows = async (page) => (await read(page, "scenario")).world.grid;

  test("a dragged stroke paints, is solved at once, and is undone and redone whole", async (t) => {
    const page = await visit(t, "#world=aima-4x3");
    await openEditor(page);
    await button(page, "Exit").click();
    await page.mouse.move(...(await cell(page, 1, 3)));
    await page.mouse.down();
    await page.mouse.move(...(await cell(page, 3, 3)));
    await page.mouse.up();
    assert.deepEqual(await rows(page), ["++++", ".#.-", "S..."]);
    // Up from (1,2) leaves with 0.8 and otherwise stays: 1 − 0.04 / 0.8.
    assertNear(await valueOf(page, "(1,2)"), 0.95, 1e-6);
    await button(page, "Undo").click();
    assertNear(await valueOf(page, "(1,1)"), 0.705308, 2e-6);
    await page.keyboard.press("Control+Shift+Z");
    assert.deepEqual(await rows(page), ["++++", ".#.-", "S..."]);
  });

  test("the keyboard paints cells and thin walls, and resizes", async (t) => {
    const page = await visit(t, "#world=aima-4x3");
    await openEditor(page);
    const canvas = page.locator(".picture canvas");
    await button(page, "Cliff").press("Enter");
    for (const key of ["ArrowRight", "ArrowRight", "Space"]) await canvas.press(key);
    await button(page, "Thin wall").press("Enter");
    for (const key of ["ArrowRight", "ArrowUp", "Enter"]) await canvas.press(key);
    await page.getByRole("spinbutton", { name: "Columns" }).fill("5");
    await page.keyboard.press("Enter");
    const { grid, thin_walls } = (await read(page, "scenario")).world;
    assert.deepEqual([grid, thin_walls], [["...+.", ".#.-.", "SC..."], [[3, 2, "down"]]]);
  });

  test("a finger paints, and a map with no values stays on show to be mended", async (t) => {
    const page = await board(t, { world: "aima-4x3" }, { viewport: PHONE, hasTouch: true });
    await openEditor(page);
    for (const y of [1, 3]) await page.touchscreen.tap(...(await cell(page, 2, y)));
    assert.match(await page.getByRole("alert").textContent(), /\(1,3\), \(1,2\) and \(1,1\) are unbounded/);
    await page.touchscreen.tap(...(await cell(page, 2, 2)));
    assert.deepEqual(await rows(page), [".#.+", "...-", "S#.."]);
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  test("a table keeps what was typed, lists its faults, and survives a reload", async (t) => {
    const page = await visit(t, "#world=forest");
    await openEditor(page);
    const field = (name) => page.getByRole("textbox", { name, exact: true });
    await field("Row 1, probability").fill("");
    await field("Row 1, probability").pressSequentially("1/2");
    await field("Row 3, reward").fill("lots");
    await settled(page);
    assert.deepEqual((await page.getByRole("alert").textContent()).split("\n"), [
      `world: row 3 (state 0, action cut): reward: "lots" is not a number`,
      "state 0, action wait: the probabilities sum to 0.6, not 1",
    ]);
    assert.equal(await field("Row 1, probability").inputValue(), "1/2");
    await field("Row 2, probability").fill("50%");
    await field("Row 3, reward").fill("10");
    assertNear(await valueOf(page, "0"), 100, 1e-6);
    await page.waitForFunction(() => location.hash.includes("%2C10%5D"));
    await page.reload();
    await openEditor(page);
    assert.equal(await field("Row 2, probability").inputValue(), "50%");
  });

  test("spreadsheet cells fill the table, and a faulty table can be corrected after a reload", async (t) => {
    const page = await visit(t, "#world=two-state");
    await openEditor(page);
    await page.getByLabel("Row 1, probability").evaluate((input) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", "0,9\t7\r\n");
      input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    });
    await page.getByText("sum to 0.9").waitFor();
    await page.waitForFunction(() => location.hash.includes("0%2C9"));
    await page.reload();
    assert.equal(await page.getByLabel("Row 1, reward").inputValue(), "7");
    await page.getByLabel("Row 1, probability").fill("1");
    await page.getByRole("dialog", { name: "Edit" }).waitFor();
    assertNear(await valueOf(page, "0"), 68.110236, 2e-6);
  });

  test("opening a bandit can be undone", async (t) => {
    const page = await visit(t, "#world=forest");
    await openEditor(page);
    await page.getByPlaceholder("Paste a table").fill(`{"world": "slot-machines"}`);
    await button(page, "Open").click();
    assert.equal(await read(page, "family"), "bandits");
    await button(page, "Undo").click();
    assertNear(await valueOf(page, "0"), 26.244, 2e-6);
  });

  test("files are opened, dropped and pasted", async (t) => {
    const page = await visit(t, "#world=aima-4x3");
    await openEditor(page);
    const utf16 = Buffer.from(`\ufeff${CSV}`, "utf16le");
    const drop = (text) =>
      page.locator(".board").evaluate((board, text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "model.csv"));
        board.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      }, text);
    for (const open of [
      () => page.getByLabel("Open a file").setInputFiles({ name: "model.txt", mimeType: "text/plain", buffer: utf16 }),
      () => drop(CSV),
      () => page.getByPlaceholder("Paste a table").fill(CSV).then(() => button(page, "Open").click()),
    ]) {
      await open();
      await page.locator(".titles").getByText("a model of 2 states").waitFor();
      // The board's γ is 1, and stays.
      assertNear(await valueOf(page, "Köln"), 3 / (1 - 0.25), 1e-6);
      await button(page, "Undo").click();
      assert.equal((await read(page, "scenario")).world.name, "aima-4x3");
    }
  });

  test("what is saved opens again", async (t) => {
    const page = await visit(t, "#world=aima-4x3&gamma=0.9&step=1e9");
    const [scenario, value] = [await read(page, "scenario"), await valueOf(page, "(1,1)")];
    await button(page, "Share").click();
    await page.locator(".preview q-board").waitFor();
    const files = [await save(page, "Transitions (CSV)"), await save(page, "Scenario (JSON)")];
    assert.match(`${await save(page, "Python")}`, /^import numpy/m);
    await button(page, "Share").first().click();
    await page.locator(".preview").waitFor({ state: "detached" });
    await openEditor(page);
    for (const buffer of files) {
      await page.getByLabel("Open a file").setInputFiles({ name: "saved", mimeType: "text/plain", buffer });
      await page.locator(".titles").getByText(buffer === files[0] ? "a model of 12 states" : "the 4×3 world").waitFor();
      assertNear(await valueOf(page, "(1,1)"), value, 2e-6);
    }
    assert.deepEqual(await read(page, "scenario"), scenario);
  });

  test("a world too large for an address survives a reload, and Share packs it if it can", async (t) => {
    const page = await visit(t, PLAYGROUND);
    await page.evaluate((world) => (document.querySelector("q-board").scenario = { world }), openGrid(300));
    await page.waitForFunction(() => location.hash === "#kept-in-this-tab");
    await page.reload();
    await page.locator(".titles").getByText("a 300×300 grid").waitFor();
    await button(page, "Zoom in").click();
    await button(page, "Share").click();
    await page.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
    await page.reload();
    await page.locator(".titles").getByText("a 300×300 grid").waitFor();

    await page.evaluate((world) => (document.querySelector("q-board").scenario = { world }), openGrid(500));
    await page.locator(".titles").getByText("a 500×500 grid").waitFor();
    await button(page, "Share").click();
    await page.locator(".phones").getByText("too large for a link").waitFor();
  });

  test("clicking arrows sets the policy that is evaluated", async (t) => {
    const page = await visit(t, "#world=aima-4x3&algorithm=policy-evaluation&policy=optimal&step=1e9");
    await page.mouse.click(...(await cell(page, 3, 2, 0.9)));
    assert.deepEqual((await read(page, "scenario")).policy, { "(3,2)": "right", "*": "optimal" });
    assert.ok((await valueOf(page, "(3,2)")) < -0.6);
    await button(page, "up").click();
    assertNear(await valueOf(page, "(3,2)"), 0.660274, 2e-6);
  });

  test("the sweep view leads across each change of policy", async (t) => {
    const page = await visit(t, "#world=aima-4x3&step=1e9");
    await button(page, "By R").click();
    await button(page, "−0.452624").click();
    assert.equal((await read(page, "scenario")).world.step_reward, -0.4);
    await page.getByText("(4,1): up → left").waitFor();
  });
});
