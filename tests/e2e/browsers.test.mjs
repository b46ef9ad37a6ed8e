// What must hold in both browsers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { PLAYGROUND, ROOT, SITE_ON_DISK, button, read, useBrowser } from "./support.mjs";

const GOLDEN = JSON.parse(readFileSync(`${ROOT}tests/golden.json`));

/** A later version may add curves to those that are pinned. */
function summary({ values, steps, curves }, expected) {
  const ends = Object.entries(curves).filter(([name]) => name in expected.curve_ends).map(([name, { x, mean, low }]) => [name, [x.at(-1), mean.at(-1), low.at(-1)]]);
  return { values, steps, curve_ends: Object.fromEntries(ends) };
}

const countWorkers = (cores) => `
  Object.defineProperty(navigator, "hardwareConcurrency", { value: ${cores} });
  window.workers = [];
  window.Worker = class extends Worker { constructor(...all) { super(...all); workers.push(this); } terminate() { super.terminate(); workers.splice(workers.indexOf(this), 1); } };`;

for (const name of ["chromium", "firefox"]) {
  describe(name, () => {
    const { visit, embed } = useBrowser(name);

    for (const [where, address] of [["a sub-path", PLAYGROUND], ["disk", SITE_ON_DISK + PLAYGROUND]]) {
      test(`the site's three boards work from ${where}`, async (t) => {
        const page = await visit(t, address, { init: countWorkers(2) });
        for (const [section, family] of [["Learning", "learning"], ["Bandits", "bandits"], ["Planning", "planning"]]) {
          await page.getByRole("link", { name: section }).click();
          await page.waitForFunction((family) => document.querySelector("q-board").family === family, family);
          const { step } = await read(page, "scenario");
          await button(page, "Step").click();
          assert.equal((await read(page, "scenario")).step, step + 1);
        }
        assert.equal(await page.evaluate(() => window.workers.length), 2);
      });
    }

    for (const cores of [1, 3]) {
      test(`golden runs keep every bit with ${cores} worker(s)`, async (t) => {
        const page = await embed(t, "", { init: countWorkers(cores) });
        for (const { scenario, expected } of GOLDEN) {
          const result = await page.evaluate(async (scenario) => JSON.stringify(await Qboard.run(scenario)), scenario);
          assert.deepEqual(summary(JSON.parse(result), expected), expected);
        }
        assert.equal(await page.evaluate(() => window.workers.length), cores);
      });
    }

    test("golden runs keep every bit when stepped", async (t) => {
      const page = await embed(t, "<q-board world=cliff></q-board>");
      for (const { scenario, expected } of GOLDEN) {
        await page.evaluate(async (scenario) => {
          const board = document.querySelector("q-board");
          board.scenario = { ...scenario, step: 0 };
          for (let step = 0; step < 12; step++) await board.next();
          await board.seek(Infinity);
          await board.seek(board.scenario.step - 3);
          await board.back();
          await Promise.all([board.next(), board.next(), board.next(), board.next()]);
        }, scenario);
        assert.deepEqual(summary(await read(page, "result"), expected), expected);
      }
    });
  });
}
