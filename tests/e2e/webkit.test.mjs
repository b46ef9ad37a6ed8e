// What a reader with Safari sees, on every kind of page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { ENTRIES, withRun } from "./entries.mjs";
import { PHONE, ROOT, SITE_ON_DISK, SLIDE, assertNear } from "./support.mjs";
import { NO_WEBKIT, useWebKit } from "./webkit.mjs";

const LAB = { world: "bandit-lab-hard", algorithm: "code" };

function assertVisible({ width, height, share, isDrawn }, least = 150) {
  assert.ok(isDrawn && share > 0.95 && width > least && height > least / 2, JSON.stringify({ width, height, share, isDrawn }));
}

describe("WebKit", { skip: NO_WEBKIT }, () => {
  const { visit, inPage } = useWebKit();
  const grade = (scenario) => inPage((_, scenario) => Qboard.run(scenario).then(({ grade }) => grade, (error) => ({ error: error.message })), { ...LAB, ...scenario });

  const PAGES = {
    "the front page": "index.html",
    "the playground": "index.html#world=aima-4x3",
    "the playground from disk": `${SITE_ON_DISK}#world=slot-machines`,
    "the lab": "index.html#world=bandit-lab-hard&algorithm=code",
    "an application": "index.html#world=crawler",
    "a lesson": "q-learning.html",
    "a frame's page": "embed.html#world=cliff",
  };
  for (const [name, address] of Object.entries(PAGES)) {
    test(`${name} shows its board, at both sizes`, async () => {
      for (const size of [SLIDE, PHONE]) {
        await visit(address, size);
        assertVisible(await inPage(({ look, board }) => look(board())));
      }
    });
  }

  test("the deck shows its first board", async () => {
    await visit("deck/index.html");
    await inPage(({ until }) => until(() => window.Reveal.isReady()));
    assertVisible(await inPage(({ look, board }) => look(board())));
  });

  test("a thumbnail fills its card", async () => {
    await visit("gallery.html");
    const [seen, own, card] = await inPage(async ({ look, board, until }) => [await look(await until(board)), board().getBoundingClientRect().width, board().parentElement.clientWidth]);
    assertVisible(seen, 100);
    assertNear(own, card, 2);
  });

  test("Share previews a whole slide, makes a figure, and its link opens the same board", async () => {
    await visit("index.html#world=cliff&algorithm=sarsa&step=77");
    const { seen, filled, link, png } = await inPage(async ({ press, until, look, board }) => {
      await press("Share");
      const preview = await until(() => board().shadowRoot.querySelector(".preview q-board"));
      const [own, room] = [preview, preview.parentElement].map((element) => element.getBoundingClientRect());
      const link = board().shadowRoot.querySelector("input[aria-label=Link]").value;
      const png = (await createImageBitmap(await board().export("png"))).width;
      return { seen: await look(preview), filled: Math.max(own.width / room.width, own.height / room.height), link, png };
    });
    assertVisible(seen);
    assertNear(filled, 1, 0.02);
    assert.equal(png, 3840);
    await visit(link, PHONE);
    assertVisible(await inPage(({ look, board }) => look(board())));
    assert.deepEqual(await inPage(({ board }) => [board().scenario.algorithm, board().scenario.step]), ["sarsa", 77]);
  });

  test("homework shows a question to the lecturer and to a student", async () => {
    await visit("homework.html#world=aima-4x3&step=20");
    await visit(await inPage(({ until }) => until(() => document.querySelector(".link input")?.value)), PHONE);
    const { share } = await inPage(async ({ until, onScreen }) => {
      const field = await until(() => document.querySelector("#assignment-desk input"));
      field.focus();
      document.execCommand("insertText", false, "s1");
      field.form.requestSubmit();
      const prompt = await until(() => document.querySelector(".prompt"));
      prompt.scrollIntoView({ block: "center", behavior: "instant" });
      return onScreen(prompt);
    });
    assert.ok(share > 0.95);
  });

  for (const [language, entries] of Object.entries(ENTRIES)) {
    test(`${language}: the starter runs, an entry passes, and a fault names its line`, async () => {
      await visit(`index.html#world=bandit-lab-hard&algorithm=code&language=${language}`);
      const verdict = await inPage(async ({ press, until, find }) => (await press("Run"), (await until(() => find(".verdict, [role=alert]", /./))).textContent));
      assert.match(verdict, /^Not passed/);
      assert.equal((await grade({ language, code: entries.passing })).passed, true);
      assert.match((await grade({ language, code: entries.crashing })).error, /^code: line 8: (IndexError|TypeError)/);
      assert.match((await grade({ language, code: "\n\nx = = 1" })).error, /^code: line 3: SyntaxError/);
      assert.match((await grade({ language, code: withRun[language]("return 0") })).error, /^code: run\(\) returned 0/);
      assert.match((await grade({ language, code: entries.endless, time_limit: 1 })).error, /time limit of 1 s/);
    });
  }

  test("NumPy loads", async () => {
    await visit("embed.html");
    const code = withRun.python("return self.arms[np.random.randint(6)]", "import numpy as np\n");
    assert.equal((await grade({ code, steps: 20 })).passed, false);
  });

  test("the golden runs have the same bits", async () => {
    await visit("embed.html");
    for (const { scenario, expected } of JSON.parse(readFileSync(`${ROOT}tests/golden.json`))) {
      const found = await inPage(async (_, scenario) => JSON.stringify((await Qboard.run(scenario)).values), scenario);
      assert.equal(found, JSON.stringify(expected.values));
    }
  });
});
