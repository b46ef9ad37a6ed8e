import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { strToU8, zipSync } from "fflate";
import { ENTRIES, HAND_IN, withRun } from "./entries.mjs";
import { SITE_ON_DISK, asFile, button, read, settled, useBrowser } from "./support.mjs";

const LAB = { world: "bandit-lab-hard", algorithm: "code" };
const SLOW = { timeout: 90_000 };

const grade = (page, scenario) =>
  page.evaluate(
    (scenario) => Qboard.run(scenario).then(({ grade, output }) => ({ ...grade, output }), (error) => ({ error: error.message })),
    { ...LAB, ...scenario },
  );

for (const browser of ["chromium", "firefox"]) {
  describe(`grading in ${browser}`, () => {
    const { embed } = useBrowser(browser);

    for (const [language, entries] of Object.entries(ENTRIES)) {
      test(`${language}: passing, failing, crashing and endless entries`, async (t) => {
        const page = await embed(t, "<body>");
        const passing = await grade(page, { language, code: entries.passing });
        assert.deepEqual([passing.error, passing.passed, passing.needed, passing.rewards.length], [undefined, true, 18, 20]);
        assert.equal(passing.wins, passing.rewards.filter((own, round) => own > 1.05 * passing.reference[round]).length);

        const failing = await grade(page, { language, code: entries.failing });
        assert.deepEqual([failing.passed, failing.wins, failing.reference], [false, 0, passing.reference]);
        assert.ok(failing.rank > passing.rank);
        assert.match((await grade(page, { language, code: entries.crashing })).error, /line 8: (IndexError|TypeError)/);
        assert.match((await grade(page, { language, code: entries.endless, time_limit: 1 })).error, /time limit of 1 s/);
        assert.deepEqual(await grade(page, { language, code: entries.passing }), passing, "a grade can be repeated");
      });
    }

    test("code reaches neither the page, nor its storage, nor the network", async (t) => {
      const page = await embed(t, "<body>", { expectedErrors: /Content.Security.Policy/ });
      const asked = [];
      page.context().on("response", (response) => asked.push(response.url()));
      const code = `
        const tried = (action) => { try { return action() ? "open" : "shut"; } catch { return "shut"; } };
        const request = new XMLHttpRequest();
        print(origin, tried(() => document), tried(() => localStorage), tried(() => indexedDB.open("x")),
          tried(() => (request.open("GET", "${page.url()}", false), request.send(), true)));
        ${ENTRIES.javascript.failing}`;
      const { output } = await grade(page, { language: "javascript", code, runs: 1, steps: 10 });
      assert.deepEqual([output, asked.filter((address) => address.startsWith("http"))], ["null shut shut shut shut\n", []]);
    });
  });
}

describe("the lab", () => {
  const { visit, embed, board } = useBrowser();

  test("beginners' slips get plain messages", async (t) => {
    const page = await embed(t, "<body>");
    assert.match((await grade(page, { code: "input()" })).error, /line 1: nobody can answer input/);
    const code = ENTRIES.javascript.failing;
    assert.match((await grade(page, { language: "javascript", code: code.replace("give_f", "giveF") })).error, /needs run\(\) and give_feedback/);
    const { output } = await grade(page, { language: "javascript", code: `console.log(new Map([[1, NaN]]), { a: Infinity });${code}`, steps: 1 });
    assert.equal(output, "[[1, NaN]] {a: Infinity}\n");
  });

  test("a course's hand-in runs unchanged, NumPy loads, and a missing module is named", async (t) => {
    const page = await embed(t, "<body>");
    const handIn = await grade(page, { world: "bandit-lab", code: HAND_IN });
    assert.deepEqual([handIn.error, handIn.passed, handIn.output], [undefined, true, "10 practice pulls\n"]);
    const numpy = { code: withRun.python("return self.arms[np.random.randint(6)]", "import numpy as np\n"), steps: 50 };
    const first = await grade(page, numpy);
    assert.deepEqual([first.error, first], [undefined, await grade(page, numpy)]);
    assert.match((await grade(page, { code: "\nimport torch" })).error, /line 2: the module torch is not available/);
  });

  test("hand-ins are run as the course's own simulator runs them", async (t) => {
    const page = await embed(t, "<body>");
    const oneElement = await grade(page, { code: withRun.python("return np.random.choice(self.arms, 1)", "import numpy as np\n"), steps: 5 });
    assert.deepEqual([oneElement.error, oneElement.passed], [undefined, false]);
    const tuned = `
import simulator
class Bandit:
    def __init__(self, arms, rate=1.0):
        self.arms, self.rate, self.pulls = arms, rate, 0
    def run(self):
        if self.pulls == 0:
            print("rate", self.rate)
        return self.arms[0]
    def give_feedback(self, arm, reward):
        self.pulls += 1
bandit = Bandit(["Configuration " + letter for letter in "abcdef"], rate=0.02)
print(type(simulator.simulate(bandit)).__name__, bandit.pulls)`;
    assert.equal((await grade(page, { code: tuned, steps: 5 })).output, "rate 0.02\nfloat 1000\nrate 0.02\n");
    assert.equal((await grade(page, { world: "slot-machines", runs: 2, code: tuned, steps: 5 })).output, "rate 0.02\nfloat 1000\nrate 1.0\n");
  });

  test("each round has a module of its own, and faults say where", async (t) => {
    const page = await embed(t, "<body>");
    const counting = {
      python: withRun.python("calls.append(1); assert len(calls) <= 5; return self.arms[0]", "calls = []\n"),
      javascript: `let calls = 0;\n${withRun.javascript("if (++calls > 5) throw new Error(); return this.arms[0];")}`,
    };
    for (const [language, code] of Object.entries(counting)) {
      assert.equal((await grade(page, { language, code, steps: 5 })).error, undefined);
      assert.match((await grade(page, { language, code: "\n\nx = = 1" })).error, /line 3: SyntaxError/);
      assert.match((await grade(page, { language, code: "1" })).error, /must define class Bandit/);
      assert.match((await grade(page, { language, code: withRun[language]("return 0") })).error, /returned 0, which is not the name of an arm/);
    }
  });

  test("code waits for Run, stops at Stop, and is replayed without running again", async (t) => {
    const page = await board(t, { ...LAB, language: "javascript", code: ENTRIES.javascript.endless });
    await page.evaluate(() => document.querySelector("q-board").play());
    await settled(page);
    assert.equal(page.frames().length, 1);
    await button(page, "Run").click();
    await page.locator("iframe").waitFor({ state: "attached" });
    await button(page, "Stop").click();
    await page.locator("iframe").waitFor({ state: "detached" });

    await page.locator(".workbench input[type=file]").setInputFiles(asFile("mine.js", ENTRIES.javascript.passing));
    await page.getByText("const normal").waitFor();
    await button(page, "Run").click();
    await page.getByText(/^Passed: \d+ of 20/).waitFor();
    page.on("frameattached", () => assert.fail("the code ran again"));
    await page.evaluate(() => document.querySelector("q-board").seek(3));
    await page.getByText(/^Pull 4: /).waitFor();
    assert.equal((await read(page, "result")).grade.passed, true);
  });

  test("a draft survives a reload, and an error is marked at its line", async (t) => {
    const page = await board(t, { ...LAB, language: "javascript" });
    await page.locator(".cm-content").click();
    await page.keyboard.press("Control+End");
    await page.keyboard.type("missing.thing");
    await page.reload();
    await page.locator(".cm-content").click();
    await page.keyboard.press("Control+End");
    await page.getByText("missing.thing").waitFor();
    await page.keyboard.press("Control+Enter");
    await page.getByRole("alert").getByText(/line \d+: ReferenceError/).waitFor();
    assert.equal(await page.locator(".cm-lintRange-error").first().innerText(), "missing.thing");
  });

  test("a draft that cannot be stored is told", async (t) => {
    const init = `Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); }`;
    const page = await board(t, { ...LAB, language: "javascript" }, { init });
    await page.locator(".cm-content").pressSequentially("x");
    assert.match(await page.locator(".code[data-note]").getAttribute("data-note"), /no draft of this code is kept/);
  });

  test("neither the menu nor somebody else's link costs a draft", async (t) => {
    const page = await visit(t, "#world=bandit-lab-hard&algorithm=code");
    const type = async (text) => {
      await page.locator(".cm-content").click();
      await page.keyboard.press("Control+Home");
      await page.keyboard.type(text);
      await page.waitForURL(new RegExp(text));
    };
    await type("mine");
    await button(page, "Examples").click();
    await page.getByRole("link", { name: /^The classic/ }).click();
    await page.locator(".titles").getByText("the classic lab").waitFor();
    await page.locator(".cm-content").getByText("mineimport").waitFor();

    await page.evaluate(() => (location.hash = "world=bandit-lab&algorithm=code&code=theirs"));
    await page.locator(".cm-content").getByText("theirs").waitFor();
    await type("edited");
    for (const text of ["mineimport", "editedtheirs"]) {
      await page.getByRole("combobox", { name: "Other drafts" }).selectOption({ index: 1 });
      await page.waitForURL(new RegExp(text));
    }
  });

  test("a folder without code, an overlong file and a damaged archive each get a row that says so", async (t) => {
    const page = await board(t, LAB);
    const work = { "ada/bandit.js": "class Bandit {}", "ada/.venv/x.py": "class Bandit: pass", "ben/essay.pdf": "", "cy/bandit.py": "#".repeat(1e6 + 1), "dee.zip": "broken" };
    const zip = zipSync(Object.fromEntries(Object.entries(work).map(([path, code]) => [path, strToU8(code)])));
    await page.locator(".workbench input[type=file]").setInputFiles(asFile("hand-ins.zip", zip));
    await page.locator(".leaderboard").getByText("not run").waitFor();
    const rows = await page.locator(".leaderboard tbody tr").evaluateAll((rows) => rows.map((row) => `${row.cells[1].textContent}: ${row.cells[4].textContent}`));
    assert.deepEqual(rows, ["ada: not run", "cy: the file is over 1 MB", "dee.zip: the archive is damaged", "ben: no .py or .js file with a class Bandit was found"]);
  });

  test("from disk, JavaScript runs and Python says how to serve the folder", async (t) => {
    const page = await visit(t, `${SITE_ON_DISK}#world=bandit-lab-hard&algorithm=code`);
    await button(page, "Run").click();
    await page.getByRole("alert").getByText("python3 -m http.server").waitFor();
    await page.getByRole("combobox", { name: "Language" }).selectOption({ index: 1 });
    await page.locator(".cm-content").getByText("constructor").waitFor();
    await button(page, "Run").click();
    await page.getByText(/^Not passed/).waitFor();
  });

  test("a class in a zip gets a leaderboard and a CSV, whatever its worst entries do", async (t) => {
    const page = await board(t, { ...LAB, time_limit: 3, steps: 300 });
    const work = {
      "ada/bandit.py": ENTRIES.python.passing,
      "ada/helper.py": "x = 1",
      "=ben/bandit.js": ENTRIES.javascript.passing,
      "cy/bandit.js": ENTRIES.javascript.passing,
      "dee/bandit.js": ENTRIES.javascript.failing,
      "eve/bandit.py": ENTRIES.python.crashing,
      "fay/bandit.js": ENTRIES.javascript.endless,
    };
    const zip = zipSync(Object.fromEntries(Object.entries(work).map(([path, code]) => [`class/${path}`, strToU8(code)])));
    await page.locator(".workbench input[type=file]").setInputFiles(asFile("hand-ins.zip", zip));
    await page.getByText("not run").first().waitFor();
    assert.equal(page.frames().length, 1);
    for (const [name, number] of [["Your seed", "77"], ["Rounds", "30"]]) await page.getByLabel(name, { exact: true }).fill(number);
    await page.keyboard.press("Tab");
    await button(page, "Run all").click();
    await page.getByText(/time limit/).waitFor(SLOW);
    await button(page, "Run all").waitFor(SLOW);

    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save CSV").click()]);
    const rows = readFileSync(await download.path(), "utf8").trim().split(/\r?\n/).slice(1).map((row) => row.split(","));
    const row = Object.fromEntries(rows.map((row) => [row[2], row]));
    assert.deepEqual(Object.keys(row).sort(), ["'=ben", "ada", "cy", "dee", "eve", "fay"]);
    assert.deepEqual([row.cy[0], row.cy[1], row.cy[3]], [row["'=ben"][0], "yes", row["'=ben"][3]]);
    assert.deepEqual([row.dee[0], row.dee[1], ...row.dee.slice(6, 10)], ["4", "no", "0", "30", "no", "77"]);
    assert.match(row.eve[10], /line 8: IndexError/);
  });
});
