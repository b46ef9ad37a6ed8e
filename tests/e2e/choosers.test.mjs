import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { PHONE, PLAYGROUND, SLIDE, accessibilityFaults, assertNear, button, press, read, settled, useBrowser } from "./support.mjs";

const menu = (page, name) => page.getByRole("combobox", { name, exact: true });

async function choose(page, name, value) {
  await menu(page, name).selectOption(value);
  const { world, algorithm } = await read(page, "scenario");
  return [world.name ?? world, algorithm];
}

describe("choosing a world and a method", () => {
  const { visit, board } = useBrowser();

  for (const viewport of [SLIDE, PHONE]) {
    test(`they are the playground's first two controls at ${viewport.width} px`, async (t) => {
      const page = await visit(t, PLAYGROUND, { viewport });
      const first = await page.locator("q-board").locator("select, button, input").evaluateAll((all) => all.slice(0, 2).map((control) => control.ariaLabel));
      assert.deepEqual(first, ["World", "Method"]);
      for (const name of first) {
        const { x, width } = await menu(page, name).boundingBox();
        assert.ok(x >= 0 && width >= 150 && x + width <= viewport.width, name);
      }
      assert.equal(await menu(page, "World").locator("optgroup[label=Gymnasium] [value=taxi]").count(), 1);

      await menu(page, "World").focus();
      await page.keyboard.press("Tab");
      for (const algorithm of ["policy-evaluation", "policy-iteration"]) {
        await page.keyboard.press("ArrowDown");
        assert.equal((await read(page, "scenario")).algorithm, algorithm);
      }
      assert.deepEqual(await accessibilityFaults(page), []);
      await press(page, "Settings");
      assert.equal(await page.getByRole("dialog").getByRole("combobox", { name: /^(World|Method|Algorithm)$/ }).count(), 0);
    });
  }

  test("a world of the same kind keeps the method, and any other opens with its own", async (t) => {
    const page = await visit(t, `${PLAYGROUND}&theme=dark`);
    assert.deepEqual(await choose(page, "Method", "sarsa"), ["aima-4x3", "sarsa"]);
    assert.deepEqual(await choose(page, "World", "student"), ["student", "sarsa"]);
    assert.deepEqual(await choose(page, "World", "slot-machines"), ["slot-machines", "thompson"]);
    assert.equal((await choose(page, "World", "crawler"))[0], "crawler");
    assert.equal(await menu(page, "World").inputValue(), "crawler");
    assert.deepEqual(await choose(page, "World", "cliff"), ["cliff", "q-learning"]);
    assert.equal((await read(page, "scenario")).view.theme, "dark");
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  test("a board on a slide, or one without Settings, keeps its title", async (t) => {
    for (const page of [await board(t, { world: "bridge" }), await visit(t, `#world=bridge&view={"panels":["title","picture"]}`)]) {
      assert.equal(await menu(page, "World").count(), 0);
      assert.ok((await page.getByRole("heading", { name: "Value iteration" }).boundingBox()).width > 100);
    }
  });

  test("where γ = 1 has no finite answer, a button gives one", async (t) => {
    for (const [name, algorithm, gamma] of [["Use a finite horizon", "finite-horizon", 1], ["Lower γ to 0.9", "value-iteration", 0.9]]) {
      const page = await board(t, { world: "racing-car", algorithm: "value-iteration" });
      await button(page, name).click();
      await settled(page);
      await page.locator("q-board").evaluate((board) => board.seek(1e9));
      const scenario = await read(page, "scenario");
      assert.deepEqual([scenario.algorithm, scenario.gamma], [algorithm, gamma]);
      assertNear((await read(page, "result")).values[0], 15.5, 1e-6);
      assert.equal(await page.getByRole("alert").count(), 0);
    }
  });
});
