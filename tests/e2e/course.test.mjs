// The course, used as a student and a lecturer would.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { DIST, PHONE, SITE_ON_DISK, accessibilityFaults, asFile, button, read, saved, settled, useBrowser } from "./support.mjs";

const PAGES = readdirSync(DIST).filter((name) => name.endsWith(".html") && name !== "embed.html");

const exercisesDrawn = (page) => page.waitForFunction(() => !document.querySelector(".exercise:empty"));

describe("the course", () => {
  const { board, visit } = useBrowser();

  for (const [index, name] of PAGES.entries()) {
    test(`${name} is accessible, and fits a phone`, async (t) => {
      const page = await visit(t, name, { colorScheme: index % 2 ? "dark" : "light" });
      await exercisesDrawn(page);
      assert.match(await page.title(), /Qboard/);
      assert.equal(await page.getByRole("alert").count(), name === "assignment.html" ? 1 : 0);
      assert.deepEqual(await accessibilityFaults(page), []);
      await page.setViewportSize(PHONE);
      await settled(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
    });
  }

  test("a lesson can be completed by keyboard alone", async (t) => {
    // A wrong first try, in another browser, shows each answer.
    const [crib, page, answers] = [await visit(t, "value-iteration.html"), await visit(t, "value-iteration.html"), []];
    await Promise.all([crib, page].map(exercisesDrawn));
    for (const exercise of await crib.locator("[data-practice]").all()) {
      if (await exercise.getByRole("textbox").count()) await exercise.getByRole("textbox").fill("99");
      await exercise.locator(".reply button").first().click();
      answers.push((await exercise.getByText("Answer:").locator("b").textContent()).split(" or ")[0]);
    }
    const tabTo = async (locator) => {
      for (let presses = 0; !(await locator.evaluate((element) => element.matches(":focus"))); presses++) {
        assert.ok(presses < 250, `${locator} cannot be reached`);
        await page.keyboard.press("Tab");
      }
    };
    const lit = () => page.locator(".pseudocode .lit").allTextContents();
    const atFirst = await lit();
    await page.keyboard.press(".");
    await settled(page);
    assert.notDeepEqual(await lit(), atFirst);
    await tabTo(page.locator("a.try").first());
    await page.keyboard.press("Enter");
    assert.equal(await page.locator("a.try").first().getAttribute("aria-current"), "true");

    for (const exercise of await page.locator(".exercise").all()) {
      if (await exercise.locator(".challenge").count()) {
        const { solution } = JSON.parse(await exercise.getAttribute("data-challenge"));
        await tabTo(button(exercise, "Settings"));
        await page.keyboard.press("Enter");
        for (const [key, value] of solution.split(" ").map((change) => change.split("="))) {
          await tabTo(exercise.getByRole("spinbutton", { name: { gamma: "Discount", step_reward: "Reward for each step", slip: /slip/i }[key] }));
          await page.keyboard.type(value);
          await settled(page);
        }
        await tabTo(button(exercise, "Check my settings"));
        await page.keyboard.press("Enter");
      } else if (await exercise.locator(".option").count()) {
        await tabTo(exercise.getByRole("radio").first());
        await page.keyboard.press("Space");
        while (!(await exercise.locator(".right input:checked").count())) await page.keyboard.press("ArrowDown");
      } else {
        const answer = answers.shift();
        const field = exercise.getByRole("textbox").or(button(exercise, answer));
        await tabTo(field);
        if (await exercise.getByRole("textbox").count()) await page.keyboard.type(answer);
        await page.keyboard.press("Enter");
      }
      await exercise.and(page.locator("[data-done]")).waitFor();
    }
    await tabTo(page.locator("[rel=next]"));
    await page.keyboard.press("n");
    await page.waitForURL(/policy-iteration/);
    await page.goto(new URL("learn.html", page.url()).href);
    await page.getByRole("link", { name: /Value iteration.*(\d) of \1 done/ }).waitFor();
  });

  test("Quiz me hides the result, names a slip, and moves the board on", async (t) => {
    const page = await board(t, { world: "aima-4x3", gamma: 0.9, step: 0 });
    await button(page, "Quiz me").click();
    await page.getByText("Back up U(3,3)").waitFor();
    assert.equal((await read(page, "scenario")).step, 2);
    assert.equal(await page.locator(".explanation").isVisible(), false);
    await page.getByRole("textbox").fill("0,76");
    await page.keyboard.press("Enter");
    await page.getByText("That leaves out the discount γ.").waitFor();
    await page.getByText("0 of 1 right").waitFor();
    await button(page, "Another").click();
    await page.getByText("Back up U(3,3)").waitFor({ state: "detached" });
    assert.ok((await read(page, "scenario")).step > 2);
  });

  test("homework goes from a board to a student and back as marks", async (t) => {
    const quiz = await board(t, { world: "cliff" });
    await button(quiz, "Quiz me").click();
    const desk = await visit(t, await quiz.getByRole("link", { name: "Add to homework" }).getAttribute("href"), { init: "print = () => {}" });
    await desk.getByRole("textbox", { name: "Title" }).fill("<b>Week 1");
    await desk.getByRole("textbox", { name: /A board’s/ }).fill("index.html#world=aima-4x3&step=20");
    await button(desk, "Add").click();
    await desk.reload();
    await desk.getByText("Back up").waitFor();
    assert.equal(await desk.locator(".questions > li").count(), 2);
    await desk.getByRole("textbox", { name: /these ids/ }).fill("s1\ns2");
    await button(desk, "Print the key").click();
    await desk.locator(".key b").first().waitFor({ state: "attached" });
    const key = await desk.locator(".key").first().locator("b").allTextContents();
    await button(desk, "Print worksheets").click();
    await desk.emulateMedia({ media: "print" });
    await desk.getByRole("heading", { name: "<b>Week 1: s2" }).waitFor();
    assert.equal(await desk.getByText("exam-secure").isVisible(), false);
    await desk.emulateMedia({ media: "screen" });

    const student = await visit(t, await desk.getByRole("textbox", { name: "The assignment’s link" }).inputValue());
    await student.getByRole("textbox", { name: "Your id" }).fill(" S1");
    await student.keyboard.press("Enter");
    await student.getByRole("textbox", { name: "Your answer" }).first().fill(key[0]);
    await student.reload();
    await student.getByRole("textbox", { name: "Your answer" }).last().fill("99");
    assert.deepEqual(await accessibilityFaults(student), []);
    const files = [asFile("s1.json", await saved(student, "Save my answer file")), asFile("essay.json", Buffer.from("Dear"))];
    await desk.getByLabel("Choose files").setInputFiles(files);
    assert.match(String(await saved(desk, "Save CSV")), /\n,essay.json,,2,.*not valid JSON.*\r?\nS1,s1.json,1,2,,1,.*,0,99/);
    assert.deepEqual(await accessibilityFaults(desk), []);
  });

  test("two tabs add to the same progress, which a file carries elsewhere", async (t) => {
    const one = await visit(t, "mdps.html");
    const [other, contents] = [await one.context().newPage(), await one.context().newPage()];
    await Promise.all([other.goto(new URL("values.html", one.url()).href), contents.goto(new URL("learn.html", one.url()).href)]);
    for (const page of [one, other]) await settled(page).then(() => page.locator(".right input").first().check());
    await contents.getByText(/^1 of \d done/).nth(1).waitFor();
    const elsewhere = await visit(t, "learn.html");
    await elsewhere.getByLabel("Import").setInputFiles(asFile("progress.json", await saved(contents, "Export")));
    await elsewhere.getByText(/^1 of \d done/).nth(1).waitFor();
  });

  for (const [how, init] of [
    ["blocked", `Object.defineProperty(window, "localStorage", { get() { throw new DOMException("", "SecurityError"); } })`],
    ["full", `Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); }`],
  ]) {
    test(`${how} storage is told, and the work can be saved`, async (t) => {
      const page = await visit(t, "mdps.html", { init });
      await page.locator(".right input").first().check();
      await page.getByRole("alert").getByText("blocked or full").waitFor();
      assert.match(String(await saved(page, "Save it as a file")), /done:mdps/);
    });
  }

  test("a saved board is in the gallery, and its name is never taken twice", async (t) => {
    const page = await visit(t, "#world=cliff&epsilon=0.33");
    await button(page, "Save").click();
    await page.getByRole("textbox", { name: "Name" }).fill("<i>mine");
    await button(page, "Keep").click();
    await page.evaluate(() => document.querySelector("q-board").next());
    await button(page, "Keep").click();
    await page.getByText("“<i>mine (2)” is in the gallery").waitFor();
    await page.goto(new URL("gallery.html", page.url()).href);
    await button(page, "Remove").first().dblclick();
    await page.reload();
    await button(page, "Bring back “<i>mine”").click();
    await page.getByRole("link", { name: "<i>mine (2)" }).waitFor();
    await page.getByRole("link", { name: "<i>mine", exact: true }).click();
    await page.waitForURL(/index/);
    assert.equal((await read(page, "scenario")).epsilon, 0.33);
  });

  test("a saved board or a question that cannot be read is named, and can still be saved or removed", async (t) => {
    const init = `localStorage["qboard-1:saved:torn"] ??= '{"world": "cli'; localStorage["qboard-1:question:1"] ??= "[1,";`;
    const gallery = await visit(t, "gallery.html", { init });
    assert.match(await gallery.getByRole("alert").textContent(), /“torn” cannot be read: .*JSON/);
    assert.equal(String(await saved(gallery, "As a file")), '{"world": "cli');
    const desk = await visit(t, "homework.html", { init });
    assert.match(await desk.getByRole("alert").textContent(), /This question cannot be read: .*JSON/);
    await desk.getByText("First remove question 1").waitFor();
    await button(desk, "Remove").click();
    await desk.getByText("Add a question first.").waitFor();
  });

  test("a broken link in a lesson says why", async (t) => {
    const init = `addEventListener("readystatechange", () => document.querySelector("a.try").setAttribute("data-try", "{"), { capture: true, once: true })`;
    const page = await visit(t, "value-iteration.html", { init });
    assert.match(await page.locator("a.try").first().textContent(), /\(This link is broken: .+\)$/);
  });

  test("the front page stays itself, and Back returns to it", async (t) => {
    const page = await visit(t, "");
    await button(page, "Step").click();
    await settled(page);
    await page.reload();
    assert.deepEqual([(await read(page, "scenario")).step, new URL(page.url()).hash], [37, ""]);
    await page.getByRole("navigation", { name: "Site" }).getByRole("link", { name: "Lab" }).click();
    await page.waitForFunction(() => document.title.startsWith("Playground") && document.querySelector("q-board").family === "lab");
    await page.goBack();
    await settled(page);
    await page.getByRole("link", { name: "Start the course" }).waitFor();
    await page.keyboard.press("t");
    await page.keyboard.press("?");
    await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
    await page.reload();
    assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
  });

  test("lessons work from disk", async (t) => {
    await exercisesDrawn(await visit(t, new URL("q-learning.html", SITE_ON_DISK).href));
  });
});
