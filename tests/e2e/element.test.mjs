import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { button, read, settled, useBrowser } from "./support.mjs";

describe("<q-board>", () => {
  const { embed, visit } = useBrowser();

  test("attributes override the scenario attribute, which overrides the child script", async (t) => {
    const page = await embed(t, `
      <q-board epsilon="0.3" max-steps="50" theme="dark" scenario='{"epsilon": 0.2, "alpha": 0.2}'>
        <script type="application/json">{"world": "cliff", "epsilon": 0.1, "alpha": 0.1, "seed": 7}</script>
      </q-board>`);
    const { epsilon, alpha, seed, max_steps, view, version } = await read(page, "scenario");
    assert.deepEqual([epsilon, alpha, seed, max_steps, view.theme, version], [0.3, 0.2, 7, 50, "dark", 2]);
  });

  test("follows a changed attribute and keeps its step", async (t) => {
    const page = await embed(t, `<q-board world="cliff" epsilon="0.3"></q-board>`);
    const seen = await page.evaluate(async () => {
      const board = document.querySelector("q-board");
      await board.seek(77);
      board.setAttribute("algorithm", "sarsa");
      board.removeAttribute("epsilon");
      await board.ready;
      return board.scenario;
    });
    assert.deepEqual([seen.algorithm, seen.epsilon, seen.step], ["sarsa", 0.1, 77]);
  });

  test("a board that is not yet mounted keeps what it is given, in order", async (t) => {
    const page = await embed(t, "<body>");
    const seen = await page.evaluate(async () => {
      const board = document.createElement("q-board");
      board.setAttribute("initial", "5");
      board.scenario = { world: "forest" };
      board.setAttribute("gamma", "0.4");
      await document.body.appendChild(board).ready;
      return [board.scenario.gamma, board.scenario.initial];
    });
    assert.deepEqual(seen, [0.4, 0]);
  });

  test("a bad scenario shows its cause while other boards carry on", async (t) => {
    const page = await embed(t, `
      <q-board world="aima-4x3"></q-board>
      <q-board world="<img src=x>"></q-board>
      <q-board><script type="application/json">{"world": }</script></q-board>`);
    const alerts = await page.getByRole("alert").allTextContents();
    assert.match(alerts[0], /^world: unknown name "<img src=x>"; did you mean/);
    assert.match(alerts[1], /not valid JSON.*line 1 column 11/);
    await button(page, "Step").click();
    assert.equal((await read(page, "scenario")).step, 37);
  });

  test("a mistyped attribute is refused, and the scenario can be mended in place", async (t) => {
    const page = await embed(t, `<q-board world="forest" gama="0.5" class="wide" style="color: red" data-x="1" id="a" title="b"></q-board>`);
    assert.match(await page.getByRole("alert").textContent(), /"gama"; did you mean "gamma"/);
    const text = page.getByRole("textbox", { name: "The scenario" });
    await text.fill((await text.inputValue()).replace("gama", "gamma"));
    await button(page, "Try again").click();
    assert.equal((await read(page, "scenario")).gamma, 0.5);
  });

  test("boards share a flex row", async (t) => {
    const page = await embed(t, `<body style="display: flex; margin: 0"><q-board world="forest"></q-board><q-board world="cliff"></q-board>`);
    assert.deepEqual(await page.locator("q-board").evaluateAll((boards) => boards.map((board) => board.offsetWidth)), [640, 640]);
  });

  test("plays, pauses, and rests while hidden", async (t) => {
    const init = `window.frames_ = 0; const request = requestAnimationFrame; requestAnimationFrame = (call) => (frames_++, request(call));`;
    const page = await embed(t, `<q-board world="cliff" step="0" view='{"speed": 50}'></q-board>`, { init });
    const framesAtRest = () =>
      page.evaluate(async () => {
        const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
        await wait(500);
        const before = window.frames_;
        await wait(200);
        return window.frames_ - before;
      });
    const isPast = (step) => page.waitForFunction((step) => document.querySelector("q-board").scenario.step > step, step, { polling: 20 });
    await page.evaluate(() => document.querySelector("q-board").play());
    await isPast(5);
    await page.evaluate(() => (document.querySelector("q-board").hidden = true));
    assert.equal(await framesAtRest(), 0);
    const { step } = await read(page, "scenario");
    await page.evaluate(() => (document.querySelector("q-board").hidden = false));
    await isPast(step);
    await page.evaluate(() => document.querySelector("q-board").pause());
    assert.equal(await framesAtRest(), 0);
  });

  test("keeps its state when moved, or removed and put back", async (t) => {
    const page = await embed(t, `<q-board world="maze-2x2"></q-board><div></div>`);
    const steps = await page.evaluate(async () => {
      const board = document.querySelector("q-board");
      await board.seek(12);
      document.querySelector("div").append(board);
      await board.next();
      board.remove();
      await new Promise((resolve) => setTimeout(resolve));
      const emptied = board.shadowRoot.querySelector("canvas") === null;
      document.body.append(board);
      await board.next();
      return [emptied, board.scenario.step];
    });
    assert.deepEqual(steps, [true, 14]);
  });

  test("its link opens the same board on the site", async (t) => {
    const page = await embed(t, `<q-board world="cliff" algorithm="sarsa" seed="7" step="345" view='{"title": "A & B #1"}'></q-board>`);
    const site = await visit(t, await page.evaluate(() => document.querySelector("q-board").link()));
    assert.deepEqual(await read(site, "scenario"), await read(page, "scenario"));
    assert.deepEqual((await read(site, "result")).q, (await read(page, "result")).q);
    await site.getByRole("heading", { name: "A & B #1" }).waitFor();
  });

  test("a long experiment shows progress and can be cancelled", async (t) => {
    const page = await embed(t, `<q-board world="testbed" runs="10"></q-board>`);
    await page.evaluate(() => void (document.querySelector("q-board").scenario = { world: "testbed", runs: 1e6, steps: 1e5 }));
    await page.getByRole("progressbar").waitFor();
    await button(page, "Cancel").click();
    await settled(page);
    await button(page, "Step").click();
    assert.equal((await read(page, "scenario")).step, 61);
    await button(page, "Run again").waitFor();
  });
});
