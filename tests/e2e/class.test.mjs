// A lecturer's class: late hand-ins, names, reloads and crashes.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { strToU8, zipSync } from "fflate";
import { ENTRIES, withRun } from "./entries.mjs";
import { accessibilityFaults, asFile, button, saved, settled, useBrowser } from "./support.mjs";

const LAB = "#world=bandit-lab-hard&algorithm=code&steps=300&time_limit=2";
const { passing, failing, endless } = ENTRIES.javascript;

const zip = (name, files) => asFile(name, zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)]))));
const rows = (page) => page.locator(".leaderboard tbody tr").evaluateAll((rows) => rows.map(({ cells }) => `${cells[1].textContent}: ${cells[4].textContent}`).sort());
const row = (page, name) => page.locator(".leaderboard tbody tr").filter({ has: button(page, name) });

async function handIn(page, name, files) {
  await page.getByLabel("Files or a zip").setInputFiles(zip(name, files));
  await page.locator(".leaderboard").getByText(`${name.slice(0, -4)}/${Object.keys(files)[0]}`).waitFor();
}

async function runAll(page) {
  await button(page, "Run all").click();
  await settled(page);
}

describe("a class", () => {
  const { visit } = useBrowser();
  async function open(t, options) {
    const page = await visit(t, LAB, options);
    await button(page, "Grade a class").click();
    return page;
  }

  test("late hand-ins are added, and a corrected one is marked anew and can be taken back", async (t) => {
    const page = await open(t);
    await handIn(page, "class.zip", { "s1/bandit.js": passing, "s2/bandit.js": failing });
    await runAll(page);
    await handIn(page, "s3.zip", { "bandit.js": failing });
    await handIn(page, "late.zip", { "s4/bandit.js": failing });
    await handIn(page, "s2.zip", { "bandit.js": passing });
    await page.getByText("A new hand-in replaces the earlier one of s2.").waitFor();
    assert.deepEqual(await rows(page), ["s1: passed", "s2: not run", "s3: not run", "s4: not run"]);
    assert.match(String(await saved(page, "Save CSV")), /,s3,,,,,100,,\d+,not run,s3\/bandit.js/);
    await runAll(page);
    assert.deepEqual(await rows(page), ["s1: passed", "s2: passed", "s3: not passed", "s4: not passed"]);
    assert.deepEqual(await accessibilityFaults(page), []);
    await button(page, "Bring back the earlier hand-in of s2 (class/s2/bandit.js)").click();
    await row(page, "s2").nth(1).waitFor();
    assert.deepEqual((await rows(page)).slice(1, 3), ["s2: not passed", "s2: passed"]);
  });

  test("a Moodle download is named by its students, a name can be corrected, and Clear can be undone", async (t) => {
    const page = await open(t);
    await handIn(page, "RL-Lab-7.zip", { "Student A_11_assignsubmission_file/bandit.js": passing, "Student B_12_assignsubmission_file/report.pdf": "" });
    await button(page, "Student A 11").click();
    await page.keyboard.type("<b>a11\n");
    await button(page, "Clear").click();
    await page.reload();
    await button(page, "Grade a class").click();
    await button(page, "Bring back a class of 2 entries").click();
    await row(page, "<b>a11").waitFor();
    assert.deepEqual(await rows(page), ["<b>a11: not run", "Student B 12: no .py or .js file with a class Bandit was found"]);
  });

  test("grading goes on after a reload, and marks show only in the world where they were earned", async (t) => {
    const page = await open(t);
    await handIn(page, "class.zip", { "a.js": passing, "b.js": endless, "c.js": failing });
    const seed = await page.getByLabel("Your seed").inputValue();
    await button(page, "Run all").click();
    await page.waitForFunction(() => /b\.js/.test(localStorage[Object.keys(localStorage).find((key) => key.includes("running"))?.replace(/running:(\d+)/, (_, id) => `entry:${id.padStart(16, "0")}`)]));
    await page.reload();
    await button(page, "Grade a class").click();
    await row(page, "a").waitFor();
    assert.deepEqual([await page.getByLabel("Your seed").inputValue(), await rows(page)], [seed, ["a: passed", "b: not run", "c: not run"]]);
    for (const [world, result] of [["bandit-lab", "not run"], ["bandit-lab-hard", "passed"]]) {
      await page.locator("q-board").evaluate((board, world) => board.setAttribute("world", world), world);
      await settled(page);
      assert.equal((await rows(page))[0], `a: ${result}`);
    }
  });

  test("a hand-in that is added during grading harms nobody, and another tab follows", async (t) => {
    const page = await open(t);
    const other = await page.context().newPage();
    await other.goto(page.url());
    await button(other, "Grade a class").click();
    await handIn(page, "class.zip", { "a.js": endless, "b.js": passing });
    await button(page, "Run all").click();
    await page.waitForFunction(() => Object.keys(localStorage).some((key) => key.includes("running")));
    await handIn(page, "c.zip", { "bandit.js": passing });
    await settled(page);
    await row(other, "b").getByText("passed").waitFor();
    assert.deepEqual(await rows(other), ["a: stopped at the time limit of 10 s; is there an endless loop?", "b: passed", "c: not run"]);
  });

  test("Python that allocates without end costs only its own row", async (t) => {
    const page = await open(t);
    await page.locator("q-board").evaluate((board) => board.setAttribute("time-limit", "20"));
    await handIn(page, "class.zip", { "a.py": "hoard = []\nwhile True: hoard.append(bytearray(10**8))", "b.py": ENTRIES.python.failing });
    await runAll(page);
    assert.deepEqual(await rows(page), ["a: line 2: the code used more than 1 GB of memory", "b: not passed"]);
  });

  test("JavaScript that crashes the tab costs only its own row", async (t) => {
    const page = await open(t, { expectedErrors: /crash/i });
    await page.locator("q-board").evaluate((board) => board.setAttribute("time-limit", "60"));
    const hog = withRun.javascript("for (const hoard = []; ; ) hoard.push(new Array(1e7).fill(0.5));");
    await handIn(page, "class.zip", { "a.js": passing, "b.js": hog, "c.js": failing });
    await Promise.all([page.waitForEvent("crash", { timeout: 120_000 }), button(page, "Run all").click()]);
    const again = await page.context().newPage();
    await again.goto(page.url());
    await button(again, "Grade a class").click();
    await runAll(again);
    assert.deepEqual(await rows(again), ["a: passed", "b: the browser’s tab crashed while this entry ran; it has probably used up the memory", "c: not passed"]);
  });

  test("a failed download is nobody's mark, and works at the next try", async (t) => {
    const page = await open(t, { expectedErrors: /Failed to load/ });
    await handIn(page, "class.zip", { "a.py": `import numpy\n${ENTRIES.python.failing}` });
    for (const name of ["pyodide.asm.wasm", "numpy.whl"]) {
      await page.route(`**/${name}`, (route) => route.abort(), { times: 1 });
      await runAll(page);
      assert.match(await page.getByRole("alert").textContent(), /could not load: the download failed. Connect to the internet/);
      assert.deepEqual(await rows(page), ["a: not run"]);
    }
    await runAll(page);
    assert.deepEqual(await rows(page), ["a: not passed"]);
  });
});
