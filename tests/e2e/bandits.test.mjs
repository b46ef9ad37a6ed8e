import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertNear, button, read, settled, useBrowser } from "./support.mjs";

describe("bandits", () => {
  const { visit } = useBrowser();

  test("a student plays blind, and then sees the truth", async (t) => {
    const page = await visit(t, "#world=slot-machines");
    await button(page, "Let me play").click();
    await settled(page);
    assert.equal(await button(page, "Edit").count(), 0);
    const { x, y, width, height } = await page.locator(".picture canvas").boundingBox();
    await page.mouse.click(x + width / 2, y + 0.1 * height);
    await settled(page);
    await page.keyboard.press("3");
    assert.deepEqual((await read(page, "scenario")).moves, ["A", "C"]);
    await button(page, "Reveal").click();
    assertNear((await read(page, "result")).curves.regret.mean[1], 0.45, 1e-12);
    await page.getByRole("combobox", { name: "Plot" }).selectOption({ label: "Ranking" });
    await page.locator(".ranking").getByText("UCB1-Tuned").waitFor();
  });

  test("arms are edited, from two to a thousand", async (t) => {
    const page = await visit(t, "#world=slot-machines&runs=2&steps=50");
    await button(page, "Edit").click();
    await page.getByRole("spinbutton", { name: "B: mean" }).fill("0.95");
    const count = page.getByRole("spinbutton", { name: "Arms", exact: true });
    await settled(page);
    await count.fill("2.5");
    await count.press("Enter");
    assert.match(await count.evaluate((field) => field.validationMessage), /whole number/);
    assert.equal((await read(page, "scenario")).world.arms.length, 4);
    for (const [typed, arms, alerts] of [["1001", 4, 1], ["1000", 1000, 0], ["2", 2, 0]]) {
      await settled(page);
      await count.fill(typed);
      await count.press("Tab");
      const { world } = await read(page, "scenario");
      assert.deepEqual([world.arms.length, world.arms[1], await page.getByRole("alert").count()], [arms, { bernoulli: 0.95 }, alerts]);
    }
  });
});
