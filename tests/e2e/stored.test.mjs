// A student's and a lecturer's work is kept, carried and never lost.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { strToU8, zipSync } from "fflate";
import { asFile, button, press, saved, settled, useBrowser } from "./support.mjs";

const LAB = "index.html#world=bandit-lab-hard&algorithm=code";
const editor = (page) => page.locator(".cm-content").first();
const exported = (stored) => asFile("progress.json", JSON.stringify({ version: 1, stored }));

async function go(page, address) {
  await page.goto(new URL(address, page.url()).href);
  await settled(page);
}

async function typeCode(page, text) {
  await editor(page).click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.type(text);
}

describe("stored work", () => {
  const { visit } = useBrowser();

  test("code follows from a lesson to the lab and to another browser, and the browser is asked to keep it", async (t) => {
    const page = await visit(t, "the-lab.html", { init: `if (navigator.storage) navigator.storage.persist = async () => (window.wasAsked = true)` });
    await typeCode(page, "// # mine\n");
    assert.equal(await page.evaluate(() => window.wasAsked), true);
    await go(page, LAB);
    await editor(page).getByText("# mine").waitFor();
    assert.match(String(await saved(page, "Save code")), /^\/\/ # mine\n/);
    await go(page, "learn.html");
    const elsewhere = await visit(t, "learn.html");
    await elsewhere.getByLabel("Import").setInputFiles(asFile("progress.json", await saved(page, "Export")));
    await elsewhere.getByText("Added 1 new item").waitFor();
    await go(elsewhere, LAB);
    await editor(elsewhere).getByText("# mine").waitFor();
  });

  test("Start again lasts through a reload, and the code is still among the drafts", async (t) => {
    const page = await visit(t, LAB);
    await typeCode(page, "# mine\n");
    await button(page, "Start again").click();
    await go(page, "learn.html");
    await go(page, LAB);
    await editor(page).getByText("class").first().waitFor();
    assert.doesNotMatch(await editor(page).innerText(), /# mine/);
    await page.getByRole("combobox", { name: "Other drafts" }).selectOption({ index: 1 });
    await editor(page).getByText("# mine").waitFor();
  });

  test("Undo goes past typed code, and a file that was opened is a draft", async (t) => {
    const page = await visit(t, LAB);
    await typeCode(page, "# mine\n");
    await page.waitForURL(/mine/);
    await press(page, "Settings", "Undo");
    assert.deepEqual([await editor(page).getByText("# mine").count(), await button(page, "Redo").getAttribute("aria-disabled")], [0, null]);
    await page.getByLabel("Open", { exact: true }).setInputFiles(asFile("bandit.py", "# opened"));
    await editor(page).getByText("# opened").waitFor();
    await go(page, "learn.html");
    await go(page, LAB);
    await editor(page).getByText("# opened").waitFor();
  });

  test("drafts of version 1 are all moved into the store", async (t) => {
    const page = await visit(t, "learn.html");
    await page.evaluate(() => {
      const draft = (code, time) => JSON.stringify({ origin: "", code, time });
      localStorage["qboard-draft:/course/rl/the-lab.html:0:python:1799076936678"] = draft("# older", 1799076936678);
      localStorage["qboard-draft:/course/rl/:my:board:python:1799076937000"] = draft("# newer", 1799076937000);
    });
    assert.match(String(await saved(page, "Export")), /# older.*# newer/);
    await go(page, LAB);
    await editor(page).getByText("# newer").waitFor();
    await page.getByRole("combobox", { name: "Other drafts" }).selectOption({ index: 1 });
    await editor(page).getByText("# older").waitFor();
  });

  test("code that cannot be stored is announced, and is in the file that is offered", async (t) => {
    const page = await visit(t, LAB, { init: `Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); }` });
    await typeCode(page, "# mine");
    assert.match(String(await saved(page, "Save it as a file")), /# mine/);
  });

  test("an import keeps two assignments apart, and asks about a corrected answer", async (t) => {
    const page = await visit(t, "learn.html");
    const week = (number, world) => exported({ "homework-title": `Week ${number}`, [`question:${number}`]: JSON.stringify({ world }), "answer:0:s1:1": `0.${number}` });
    await page.getByLabel("Import").setInputFiles(week(1, "aima-4x3"));
    await page.getByText("Added 3 new").waitFor();
    await page.getByLabel("Import").setInputFiles(week(2, "cliff"));
    await button(page, "Use 0.2 from the file").click();
    assert.equal(await page.evaluate(() => localStorage["qboard-1:answer:0:s1:1"]), "0.2");
    await go(page, "homework.html");
    for (const [other, world] of [[2, "the cliff"], [1, "the 4×3 world"]]) {
      await button(page, `Bring back the assignment “Week ${other}” (1 question)`).click();
      await page.locator(".questions").getByText(world).waitFor();
      assert.equal(await page.locator(".questions > li").count(), 1);
    }
  });

  test("a choice that was made before the script arrived counts", async (t) => {
    const init = `addEventListener("readystatechange", () => (document.querySelector(".right input").checked = true), { capture: true, once: true })`;
    await (await visit(t, "mdps.html", { init })).locator("[data-done]").waitFor();
  });

  test("homework follows the id on screen, and its marks last and can be corrected", async (t) => {
    const desk = await visit(t, "homework.html#world=cliff&step=500&ask=return");
    await desk.getByRole("textbox", { name: /A board’s/ }).fill("https://example.org/#theme=dark");
    await button(desk, "Add").click();
    await desk.getByRole("alert").getByText("This is not a link to a board").waitFor();
    const student = await visit(t, await desk.getByRole("textbox", { name: "The assignment’s link" }).inputValue());
    async function questionOf(id) {
      await student.getByRole("textbox", { name: "Your id" }).fill(id);
      if (id === "s1") await student.keyboard.press("Enter");
      await student.getByText(`answered, as ${id}.`).waitFor();
      return student.locator(".question").innerText();
    }
    const [first, spaced, joined] = [await questionOf("s1"), await questionOf("AB 123"), await questionOf("ab123")];
    assert.ok(first !== spaced && spaced === joined && /Give your answer to \d decimal places/.test(joined), joined);

    const files = { "a_11_901_answers.json": new Uint8Array(await saved(student, "Save my answer file")), "b_12_902_photo.jpg": strToU8("") };
    await desk.getByLabel("Choose files").setInputFiles(asFile("submissions.zip", zipSync(files)));
    await button(desk, "ab123").click();
    await desk.keyboard.type("Student A\n");
    await desk.reload();
    assert.match(String(await saved(desk, "Save CSV")), /\nStudent A,submissions\/a_11_901_answers.json,0,1,answered as ab123.*\r?\nb 12,submissions\/b_12_902_photo.jpg,,1,this is not an answer file/);
  });
});
