// The site, used as a student would.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { PLAYGROUND, assertNear, button, read, settled, useBrowser } from "./support.mjs";

async function addressHas(page, text) {
  await page.waitForFunction((text) => location.hash.includes(text), text);
}

describe("the site", () => {
  const { visit } = useBrowser();

  test("steps by cell and by sweep", async (t) => {
    const page = await visit(t, "#world=corner-2x2");
    await button(page, "Reset").click();
    await button(page, "Sweep").click();
    assert.deepEqual((await read(page, "result")).values, [0, 7.2, -1, 10]);
    await button(page, "Step").click();
    assertNear((await read(page, "result")).values[0], 0.9 * (0.8 * 7.2 - 0.1), 1e-12);
    await button(page, "Back").click();
    assert.deepEqual((await read(page, "result")).values, [0, 7.2, -1, 10]);
  });

  test("a picked cell shows its backup, and lights the terms it supplies", async (t) => {
    const page = await visit(t, PLAYGROUND);
    const canvas = page.locator(".picture canvas");
    const { width, height } = await canvas.boundingBox();
    await canvas.click({ position: { x: 0.63 * width, y: 0.48 * height } });
    await page.getByRole("heading", { name: "Backup of (3,2)" }).waitFor();
    assert.equal(await page.locator(".working .line").last().textContent(), "0.648=−0.04+1×0.688");
    await canvas.hover({ position: { x: 0.63 * width, y: 0.2 * height } });
    assert.deepEqual(await page.locator(".line .lit").allTextContents(), ["∑P(s′|s,a)U(s′)", "0.688"]);
    await canvas.press("ArrowLeft");
    await page.getByRole("heading", { name: "Backup of (1,2)" }).waitFor();

    const pixels = () => canvas.evaluate((canvas) => canvas.toDataURL());
    const before = await pixels();
    await page.locator(".term.evidence").first().hover();
    assert.notEqual(await pixels(), before);
  });

  test("the policy changes under a slider", async (t) => {
    const page = await visit(t, "#world=aima-4x3&step=1e9");
    const policyAt = async (state) => {
      const { policy, states } = await read(page, "result");
      return policy[states.indexOf(state)];
    };
    assert.deepEqual(await policyAt("(3,2)"), ["up"]);
    await page.getByRole("slider", { name: "Reward for each step" }).fill("-2");
    assert.deepEqual(await policyAt("(3,2)"), ["right"]);
    await page.getByRole("slider", { name: "Reward for each step" }).fill("-0.01");
    assert.deepEqual(await policyAt("(3,2)"), ["left"]);
  });

  test("flat out, Q-learning learns the maze", async (t) => {
    const page = await visit(t, "#world=maze-2x2&step=0");
    await page.getByRole("combobox", { name: "Speed" }).selectOption("Flat out");
    await button(page, "Play").click();
    await page.getByText("episode 1,000", { exact: true }).waitFor();
    assert.deepEqual((await read(page, "result")).policy, [["down"], ["right"], ["up"], []]);
  });

  test("a comparison is built in Settings", async (t) => {
    const page = await visit(t, "#world=slot-machines&algorithm=epsilon-greedy");
    await button(page, "Settings").click();
    for (const change of [
      async () => {
        await page.getByRole("combobox", { name: "Exploration rate: schedule" }).selectOption({ label: "multiplied by" });
        await page.getByRole("spinbutton", { name: "Exploration rate: decay" }).fill("0.9");
      },
      () => page.getByRole("combobox", { name: "Method" }).selectOption("UCB1"),
    ]) {
      await button(page, "Compare with another").click();
      await settled(page);
      await change();
      await settled(page);
    }
    assert.deepEqual((await read(page, "result")).map(({ label }) => label), ["ε-greedy 0.1", "ε-greedy decay 0.9", "UCB1"]);
    await page.keyboard.press("Escape");
    assert.equal(await page.getByRole("dialog").count(), 0);
  });

  test("a wrong setting is explained, and the typed text stays", async (t) => {
    const page = await visit(t, PLAYGROUND);
    await button(page, "Settings").click();
    const gamma = page.getByRole("spinbutton", { name: "Discount" });
    await gamma.fill("1.50");
    assert.match(await page.getByRole("alert").textContent(), /gamma: expected a number from 0 to 1, found 1.5/);
    assert.equal(await gamma.inputValue(), "1.50");
    await gamma.fill("0.5");
    assert.equal((await read(page, "scenario")).gamma, 0.5);
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  test("reload and Back lose nothing", async (t) => {
    const page = await visit(t, "#world=cliff");
    await page.getByRole("slider", { name: "Step size" }).fill("0.25");
    await page.getByRole("slider", { name: "Position in the run" }).fill("1234");
    await page.getByRole("combobox", { name: "Plot" }).selectOption({ label: "Error" });
    const scenario = await read(page, "scenario");
    assert.deepEqual([scenario.alpha, scenario.step, scenario.view.plot], [0.25, 1234, "error"]);
    await addressHas(page, "error");
    await page.reload();
    assert.deepEqual(await read(page, "scenario"), scenario);

    await button(page, "Step").click();
    await button(page, "Step").click();
    await settled(page);
    await page.getByRole("link", { name: "Bandits" }).click();
    await addressHas(page, "prior_alpha");
    await page.goBack();
    assert.deepEqual(await read(page, "scenario"), { ...scenario, step: 1236 });
  });

  test("another world keeps the reader's settings, and Back returns from it", async (t) => {
    const page = await visit(t, `#world=aima-4x3&epsilon=0.5&compare=[{"algorithm":"q-learning"},{"algorithm":"sarsa"}]&view={"watch":1}&theme=dark`);
    await page.getByRole("combobox", { name: "World" }).selectOption("the cliff");
    await addressHas(page, "cliff");
    const { epsilon, alpha, compare } = await read(page, "scenario");
    assert.deepEqual([epsilon, alpha, compare], [0.5, 0.5, [{ algorithm: "q-learning" }, { algorithm: "sarsa" }]]);
    await page.goBack();
    assert.equal((await read(page, "scenario")).world.name, "aima-4x3");
    await page.getByRole("link", { name: "Bandits" }).click();
    assert.equal((await read(page, "scenario")).view.theme, "dark");
  });

  test("a damaged link is explained and left in the address", async (t) => {
    const page = await visit(t, "#world=cliff&compare=[{");
    assert.match(await page.getByRole("alert").textContent(), /link is damaged or cut short: compare/);
    assert.match(page.url(), /compare=\[/);
  });

  test("every example opens", async (t) => {
    const page = await visit(t, PLAYGROUND);
    for (const section of await page.getByRole("navigation", { name: "Boards" }).getByRole("link").all()) {
      await section.click();
      await settled(page);
      for (const example of await page.getByRole("navigation", { name: "Examples" }).locator("#more a").all()) {
        await example.dispatchEvent("click");
        assert.ok(await read(page, "result"));
        assert.equal(await page.getByRole("alert").count(), 0);
      }
    }
  });
});
