// A control does what it says, whatever was done before it.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { PHONE, button, press, read, saved, settled, useBrowser } from "./support.mjs";

describe("controls", () => {
  const { visit, board } = useBrowser();

  test("a decimal comma is read, and a number that could mean two things is not", async (t) => {
    const page = await visit(t, "#world=aima-4x3");
    await press(page, "Settings");
    const reward = page.getByRole("spinbutton", { name: "Reward for each step" });
    await reward.selectText();
    await reward.pressSequentially("-0,5\n");
    assert.equal((await read(page, "scenario")).world.step_reward, -0.5);
    await reward.fill("-1,500");
    await reward.press("Enter");
    assert.match(await reward.evaluate((field) => field.validationMessage), /could be a decimal or thousands/);
    assert.deepEqual([(await read(page, "scenario")).world.step_reward, await reward.inputValue()], [-0.5, "-1,500"]);
    await reward.fill("-0.5");
    await reward.press("ArrowUp");
    assert.equal((await read(page, "scenario")).world.step_reward, -0.495);
  });

  test("a count may have separators, and a mistake leaves the old value in force", async (t) => {
    const page = await visit(t, "#world=cliff&episodes=50");
    await press(page, "Settings");
    for (const [name, typed] of [["Episodes", "1,000\t"], ["Discount", "0.5.5"]]) {
      await page.getByRole("spinbutton", { name, exact: true }).selectText();
      await page.keyboard.type(typed, { delay: 30 });
    }
    await press(page, "Close");
    const { episodes, gamma } = await read(page, "scenario");
    assert.deepEqual([episodes, gamma], [1000, 1]);
  });

  test("each border of By R shows the change that it names", async (t) => {
    const page = await visit(t, "#world=aima-4x3");
    await press(page, "By R");
    const borders = await page.locator(".borders span").all();
    assert.equal(borders.length, 8);
    for (const border of borders) {
      const [, state, action] = /^(\S+): \w+ → (\w+)/.exec(await border.getAttribute("title"));
      await border.getByRole("button").click();
      const { states, policy } = await read(page, "result");
      assert.deepEqual(policy[states.indexOf(state)], [action]);
    }
  });

  test("a click turns the arrow that is on show", async (t) => {
    const page = await board(t, { world: "gridworld-4x4", algorithm: "policy-iteration", step: 0, view: { cell: "(3,3)" } });
    const policy = async () => {
      await press(page, "Share");
      const file = String(await saved(page, "Policy (CSV)"));
      await press(page, "Close");
      return file;
    };
    const before = await policy();
    await press(page, "Table");
    await page.getByRole("row", { name: /\(3,3\)/ }).getByRole("button", { name: /right/ }).click();
    assert.equal(await policy(), before.replace(/"\(3,3\)",\w+/, '"(3,3)",right'));
  });

  test("the arrow keys move the agent without a click on the picture", async (t) => {
    const page = await visit(t, "#world=aima-4x3&algorithm=q-learning&moves=[]");
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("ArrowRight");
    await press(page, "Settings", "Close");
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual((await read(page, "scenario")).moves, ["up", "right", "left"]);
  });

  test("hidden arms can be revealed after an algorithm has been chosen", async (t) => {
    const page = await visit(t, "#world=slot-machines");
    await press(page, "Let me play", "Settings");
    await page.getByRole("combobox", { name: "Method" }).selectOption("ucb1");
    await press(page, "Reveal");
    assert.equal((await read(page, "scenario")).view?.hide_model, undefined);
  });

  test("the table editor shows whole names, and a new row takes the focus", async (t) => {
    const page = await board(t, { world: { transitions: [["waiting for the bus", "walk to the station", "end", 1, 1]] } });
    await press(page, "Edit");
    assert.equal(await page.getByLabel("Row 1, Action").evaluate((field) => field.scrollWidth <= field.clientWidth), true);
    await press(page, "Add a row");
    await page.keyboard.type("home");
    assert.equal(await page.getByLabel("Row 2, State").inputValue(), "home");
  });

  test("a board is ready only at its quiz's question, even under Share", async (t) => {
    for (const buttons of [[".quiz"], [".quiz", ".share"]]) {
      const page = await board(t, { world: "aima-4x3", gamma: 0.9, step: 0 });
      const step = await page.locator("q-board").evaluate(async (board, buttons) => {
        for (const name of buttons) board.shadowRoot.querySelector(`header ${name}`).click();
        await board.ready;
        return board.scenario.step;
      }, buttons);
      assert.equal(step, 2);
    }
  });

  test("on a phone, a quiz shows its field and then its verdict", async (t) => {
    const page = await visit(t, "#world=aima-4x3&step=2", { viewport: PHONE, hasTouch: true, isMobile: true });
    const isInPanel = (part) => part.getBoundingClientRect().bottom <= part.closest(".panel").getBoundingClientRect().bottom;
    await press(page, "Quiz me");
    assert.ok(await page.getByRole("textbox").evaluate(isInPanel));
    await page.getByRole("textbox").fill("3");
    await press(page, "Check");
    assert.ok(await page.getByText("Not quite.").evaluate(isInPanel));
  });

  test("a lesson's link closes the quiz, and lands on its own step", async (t) => {
    const [plain, quizzed] = [await visit(t, "value-iteration.html"), await visit(t, "value-iteration.html")];
    await press(quizzed, "Quiz me");
    await quizzed.getByRole("link", { name: "Add to homework" }).waitFor();
    for (const page of [plain, quizzed]) await page.locator("a.try").first().click();
    assert.deepEqual(await read(quizzed, "scenario"), await read(plain, "scenario"));
    assert.equal(await quizzed.getByRole("dialog", { name: "Quiz" }).count(), 0);
  });

  test("a second try is explained, Another is another, and Solved goes with its settings", async (t) => {
    const page = await visit(t, "value-iteration.html");
    const drill = page.locator("[data-practice]").filter({ has: page.getByRole("textbox") }).first();
    const answers = new Set();
    for (let round = 0; round < 4; round++) {
      await drill.getByRole("textbox").fill("99");
      await button(drill, "Check").click();
      const answer = await drill.getByText("Answer:").locator("b").textContent();
      answers.add(answer);
      await drill.getByRole("textbox").fill(answer);
      await button(drill, "Check").click();
      await drill.getByText("Only a first try counts").waitFor();
      await button(drill, "Another").click();
      await drill.getByText("Answer:").waitFor({ state: "detached" });
    }
    assert.equal(answers.size, 4);

    const challenge = page.locator("[data-challenge]").first();
    const reward = challenge.getByRole("spinbutton", { name: "Reward for each step" });
    await button(challenge, "Settings").click();
    await reward.fill("-1");
    await settled(page);
    await button(challenge, "Check my settings").click();
    await challenge.getByText("Solved.").waitFor();
    await reward.fill("-0.1");
    await challenge.getByText("Solved.").waitFor({ state: "detached" });
  });
});
