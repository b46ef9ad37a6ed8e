// A student plays the tiger problem, and a lecturer gives her own model parameters.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { PHONE, accessibilityFaults, assertNear, button, press, read, settled, useBrowser } from "./support.mjs";

const MACHINE = {
  parameters: { p: 0.9, cost: 3 },
  transitions: [
    ["working", "run", "working", "p", 2],
    ["working", "run", "broken", "1 - p", 0],
    ["broken", "repair", "working", 1, "-cost"],
  ],
};

/** The value of a working machine at γ = 0.9. */
const byHand = (p, cost) => (2 * p - 0.9 * (1 - p) * cost) / (1 - 0.9 * p - 0.81 * (1 - p));

describe("hidden state", () => {
  const { board, embed, visit } = useBrowser();

  test("value iteration over beliefs runs, steps, exports and asks", async (t) => {
    const page = await embed(t, `<main><h1>The tiger</h1><q-board world="tiger"></q-board></main>`);
    const values = await page.evaluate(() =>
      Promise.all([0.95, 0.75].map(async (gamma) => (await Qboard.run({ world: "tiger", algorithm: "belief-value-iteration", gamma })).start_value)),
    );
    assert.deepEqual(values.map((value) => value.toFixed(6)), ["19.371368", "1.933439"]);
    await page.getByText("With 2 steps left, V is the upper surface of 5 lines.").waitFor();
    await press(page, "Step");
    await page.getByText("now 2.31").waitFor();
    assert.deepEqual(await accessibilityFaults(page), []);
    assert.match(await page.evaluate(async () => (await document.querySelector("q-board").export("svg")).text()), /Open left/);
    await press(page, "Quiz me");
    await page.getByText("what is its value at horizon 4?").waitFor();
  });

  test("γ = 1 is refused until there is a horizon", async (t) => {
    const page = await board(t, { world: { name: "tiger", accuracy: 1 } });
    await page.getByRole("slider", { name: "Discount" }).fill("1");
    await page.getByRole("alert").getByText("or set a horizon").waitFor();
    await page.locator("q-board").evaluate((board) => board.setAttribute("horizon", "10"));
    assert.equal((await read(page, "result")).start_value, 45);
  });

  test("a game is played by button, key and click, and survives a reload and Undo", async (t) => {
    const page = await visit(t, "#world=tiger");
    const [canvas, moves] = [page.locator(".picture canvas"), async () => (await read(page, "scenario")).moves];
    await press(page, "Let me play", "Listen");
    await canvas.press("ArrowDown");
    await page.getByRole("heading", { name: "Move 2: a growl on the right" }).waitFor();
    assert.match(await page.locator(".workings").textContent(), /0\.0302/);
    const { width, height } = await canvas.boundingBox();
    await canvas.click({ position: { x: 0.22 * width, y: 0.45 * height } });
    await page.getByRole("heading", { name: "Move 3: the treasure" }).waitFor();
    await canvas.press("Control+z");
    assert.deepEqual(await moves(), ["listen", "listen"]);
    await page.waitForFunction(() => /moves/.test(location.hash) && !/open-left/.test(location.hash));
    await page.reload();
    assert.deepEqual(await moves(), ["listen", "listen"]);
    await press(page, "New game");
    assert.deepEqual([await moves(), (await read(page, "scenario")).seed], [[], 2]);
  });

  test("the game's buttons fit on a phone", async (t) => {
    const page = await board(t, { world: "tiger", moves: ["listen"] }, { viewport: PHONE });
    for (const name of ["Open left", "Listen", "Open right", "Show the lines"]) {
      const { x, width } = await button(page, name).boundingBox();
      assert.ok(x >= 0 && x + width <= PHONE.width, name);
    }
  });
});

describe("parameters", () => {
  const { board } = useBrowser();
  const firstValue = async (page) => (await read(page, "result")).values[0];

  test("each has a slider and a plot", async (t) => {
    const page = await board(t, { world: MACHINE, algorithm: "solve", gamma: 0.9 });
    await page.getByRole("slider", { name: "p", exact: true }).fill("0.5");
    await page.getByRole("slider", { name: "cost" }).fill("1");
    assertNear(await firstValue(page), byHand(0.5, 1), 1e-9);
    assert.equal(await page.getByRole("slider", { name: "cost" }).getAttribute("max"), "10");
    await page.locator(".side select").selectOption({ label: "By cost" });
    await page.getByText("Where the best policy changes with cost").first().waitFor();
  });

  test("the table editor adds one, and keeps a faulty expression until it is mended", async (t) => {
    const page = await board(t, { world: MACHINE, algorithm: "solve", gamma: 0.9 });
    await press(page, "Edit");
    await page.getByLabel("Row 3, reward").fill("−0,5 × q");
    await page.getByRole("alert").getByText(/row 3 .* unknown parameter "q"/).waitFor();
    await press(page, "Add a parameter");
    await page.getByLabel("Parameter 3, value").fill("8");
    await settled(page);
    assertNear(await firstValue(page), byHand(0.9, 4), 1e-9);
    assert.equal(await page.getByLabel("Row 2, probability").inputValue(), "1 - p");
    assert.deepEqual((await read(page, "scenario")).world.parameters, { p: 0.9, cost: 3, q: 8 });
  });
});
