import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { PHONE, PLAYGROUND, assertNear, button, read, settled, useBrowser } from "./support.mjs";

const valueOf = ({ states, values }, state) => values[states.indexOf(state)];
const choose = async (page, name, label) => (await page.getByRole("combobox", { name, exact: true }).selectOption({ label }), settled(page));

async function save(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).first().click()]);
  return readFileSync(await download.path());
}

describe("learning", () => {
  const { visit, board } = useBrowser();

  test("a student plays by keys, goes back, and reloads", async (t) => {
    const page = await visit(t, "#world=maze-2x2&alpha=1");
    await button(page, "Be the agent").click();
    await settled(page);
    for (const key of ["ArrowUp", "ArrowDown", "ArrowRight", "1"]) await page.keyboard.press(key);
    assert.deepEqual((await read(page, "scenario")).moves, ["up", "down", "right", "up"]);
    assert.equal(valueOf(await read(page, "result"), "s2"), 10);
    assert.match(await page.locator(".listing tr").last().innerText(), /s3\s+\(end\)\s+0\s+7\.00/);

    await button(page, "Back").click();
    await button(page, "left").click();
    await page.waitForURL(/left/);
    await page.reload();
    assert.deepEqual((await read(page, "scenario")).moves, ["up", "down", "right", "left"]);
  });

  test("a tap on a phone moves that way", async (t) => {
    const page = await board(t, { world: "maze-2x2", moves: [] }, { viewport: PHONE, hasTouch: true });
    const { x, y, width, height } = await page.locator(".picture canvas").boundingBox();
    await page.touchscreen.tap(x + 0.4 * width, y + 0.8 * height);
    assert.deepEqual((await read(page, "scenario")).moves, ["down"]);
  });

  test("typed trials are learned from as they are typed, and an impossible step is flagged", async (t) => {
    const page = await visit(t, "#world=aima-4x3&algorithm=direct-utility");
    await button(page, "Settings").first().click();
    await choose(page, "Learns from", "Typed trials");
    await page.getByRole("textbox", { name: "Trials" }).pressSequentially("(1,1) (1,2) (1,3) (2,3) (3,3) (4,3)\n(1,1) (2,1) (3,1) (3,2) (4,2)");
    assertNear(valueOf(await read(page, "result"), "(1,1)"), -0.18, 1e-12);
    assert.match(await page.locator(".warning").innerText(), /Trial 2.*\(2,1\) to \(3,1\)/);
  });

  test("a run's files are saved and opened again", async (t) => {
    const page = await visit(t, "#world=cliff&step=3000");
    const before = await read(page, "result");
    await button(page, "Share").click();
    const [log, table, curves] = [await save(page, "Experience so far (CSV)"), await save(page, "Q table (CSV)"), await save(page, "Curves (CSV)")];
    assert.ok(curves.includes(`Q-learning,return,episode,500,${before.curves.return.mean.at(-1)},`));

    await button(page, "Settings").first().click();
    await page.getByLabel("Load a Q table").setInputFiles({ name: "q.csv", mimeType: "text/csv", buffer: table });
    await button(page, "Forget the loaded Q table").waitFor();
    assert.deepEqual([(await read(page, "scenario")).step, (await read(page, "result")).q], [0, before.q]);

    await page.getByLabel("Open a log").setInputFiles({ name: "log.csv", mimeType: "text/csv", buffer: log });
    await page.locator("header").locator(".titles").getByText("a log of 3,000 moves").waitFor();
    assert.equal((await read(page, "result")).steps, 3000);
  });

  test("the loss is measured once it is chosen, and a study is started from Settings", async (t) => {
    const page = await visit(t, "#world=maze-2x2&episodes=100");
    assert.equal((await read(page, "result")).curves.loss, undefined);
    await choose(page, "Plot", "Loss");
    assert.equal((await read(page, "result")).curves.loss.mean.at(-1), 0);

    await button(page, "Settings").first().click();
    await choose(page, "Parameter study of", "ε");
    await page.getByRole("textbox", { name: "Its values" }).fill("0,1 0.9 ");
    const [calm, wild] = await read(page, "result");
    assert.deepEqual([calm.sweep.value, wild.label, wild.runs], [0.1, "ε = 0.9", 20]);
    assert.ok(calm.sweep.summary.return.low > wild.sweep.summary.return.high);
  });

  test("half a million rows are learned from", async (t) => {
    const page = await visit(t, PLAYGROUND);
    const { values, states, steps } = await page.evaluate(async () => {
      const rows = Array.from({ length: 500_000 }, (_, index) => `s${index % 50},go,-1,s${(index % 50) + 1}`);
      return { ...(await Qboard.run({ log: { text: `State,Action,Reward,NextState\n${rows.join("\n")}` }, gamma: 1 })) };
    });
    assertNear(valueOf({ states, values }, "s0"), -50, 1e-9);
    assert.equal(steps, 500_000);
  });
});
