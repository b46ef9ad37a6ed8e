// What users have stored opens whole, in both browsers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { ROOT, read, useBrowser } from "./support.mjs";

const fixture = (name) => JSON.parse(readFileSync(`${ROOT}tests/fixtures/version-1/${name}.json`));

/** The one table among the fixtures gets explicit columns. */
function migrated(file) {
  const columns = { state: "state", action: "action", next_state: "next state", probability: "probability", reward: "reward", done: null };
  return { ...file, version: 2, ...(file.world?.text && { world: { ...file.world, columns } }) };
}

for (const browser of ["chromium", "firefox"]) {
  describe(`version 1 in ${browser}`, () => {
    const { visit } = useBrowser(browser);

    test("every link opens its scenario, with the same bits", async (t) => {
      const page = await visit(t, "embed.html");
      for (const { links, file, values } of fixture("boards")) {
        for (const link of links) {
          await page.evaluate((link) => document.querySelector("q-board").open(link), link);
          const opened = await read(page, "scenario");
          assert.deepEqual(Object.fromEntries(Object.keys(file).map((key) => [key, opened[key]])), migrated(file));
        }
        assert.deepEqual(await page.evaluate(async (file) => [await Qboard.run(file)].flat().map(({ values }) => values), file), values);
      }
    });

    test("stored progress, boards and homework are all there", async (t) => {
      const { stored } = fixture("progress");
      const init = `if (origin !== "null") for (const [key, text] of Object.entries(${JSON.stringify(stored)})) localStorage["qboard-1:" + key] = text`;
      await (await visit(t, "learn.html", { init })).getByText(/^1 of \d done/).waitFor();
      await (await visit(t, "gallery.html", { init })).getByRole("link", { name: "My cliff" }).waitFor();
      const desk = await visit(t, "homework.html", { init });
      const student = await visit(t, await desk.getByRole("textbox", { name: "The assignment’s link" }).inputValue(), { init });
      await student.getByText("5 of 5 answered").waitFor();
    });
  });
}
