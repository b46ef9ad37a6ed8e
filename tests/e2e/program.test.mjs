// One script, one module and one pool of workers run everything, and say why when they crash.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { DIST, button, onDisk, read, settled, useBrowser } from "./support.mjs";

const STRICT = { "content-security-policy": "default-src 'none'; img-src data:; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:" };
const NO_WORKERS = { "content-security-policy": "default-src 'none'; img-src data:; script-src 'self' 'wasm-unsafe-eval'" };
const PANIC = /bug in Qboard: panicked at src.pool\.rs:\d+:\d+:\s+the page sends only requests/;

/** Opens Quiz me and Share on the first board, exports it, and runs an application on the second. */
async function useEverything(page) {
  const [board, application] = await page.locator("q-board").all();
  await button(board, "Quiz me").click();
  await board.getByText(/^Back up/).waitFor();
  await button(board, "Share").first().click();
  await board.getByRole("img", { name: "QR code of the link" }).waitFor();
  assert.match(await board.evaluate(async (board) => (await board.export("svg")).text()), /@font-face[^]*<text/);
  assert.deepEqual(await application.evaluate((board) => board.seek(7).then(() => [board.family, board.scenario.step])), ["applications", 7]);
}

const TWO_BOARDS = `<q-board world="aima-4x3"></q-board><q-board world="crawler" runs="1"></q-board>`;

/** Garbles every request that mentions 4242 on its way to a worker or a port, so that the module really panics. */
const GARBLE = `for (const { prototype } of [Worker, MessagePort]) {
  const post = prototype.postMessage;
  prototype.postMessage = function (message, ...rest) {
    const isFatal = message instanceof Uint8Array && new TextDecoder().decode(message).includes("4242");
    post.call(this, isFatal ? new Uint8Array([255]) : message, ...rest);
  };
}`;

const failureOf = (page, scenario) => page.evaluate((scenario) => Qboard.run(scenario).then(() => "it ran", String), scenario);

for (const browser of ["chromium", "firefox"]) {
  describe(`qboard.js alone in ${browser}`, () => {
    const { visit } = useBrowser(browser);

    test("runs Quiz me, Share, an export and an application from disk", async (t) => {
      const files = { "qboard.js": readFileSync(join(DIST, "qboard.js")), "page.html": `<!doctype html><meta charset="utf-8"><script src="qboard.js"></script>${TWO_BOARDS}` };
      await useEverything(await visit(t, onDisk(files)));
    });
  });
}

describe("one program", () => {
  const { embed, visit } = useBrowser();

  test("does the same under the strict policy", async (t) => {
    await useEverything(await embed(t, TWO_BOARDS, { headers: STRICT }));
  });

  test("works on a page that still asks for the former add-on", async (t) => {
    await useEverything(await embed(t, `<script src="qboard-extras.js"></script>${TWO_BOARDS}`, { expectedErrors: /404/ }));
  });

  test("a lesson with a quiz fetches one engine and starts one pool", async (t) => {
    const init = `Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });
      window.counts = { instances: 0, workers: 0 };
      window.Worker = class extends Worker { constructor(...all) { super(...all); counts.workers++; } };
      WebAssembly.instantiate = ((real) => (...all) => (counts.instances++, real(...all)))(WebAssembly.instantiate);`;
    const page = await visit(t, "q-learning.html", { init });
    await page.locator("[data-practice] .prompt").first().waitFor();
    await button(page, "Quiz me").first().click();
    await page.getByRole("link", { name: "Add to homework" }).waitFor();
    await page.evaluate(() => Promise.all([Qboard.run({ world: "crawler", runs: 20 }), Qboard.run({ world: "cliff", runs: 100 })]));
    const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    assert.deepEqual(fetched.filter((name) => /^http.*\.(js|wasm)$/.test(name)).map((name) => name.split("/").at(-1)).sort(), ["page.js", "qboard.js"]);
    assert.deepEqual(await page.evaluate(() => window.counts), { instances: 1, workers: 2 });
  });
});

describe("a crash", () => {
  const { embed, visit } = useBrowser();

  test("of a worker by a panic is told with its message, and not blamed on memory", async (t) => {
    const page = await embed(t, `<q-board world="cliff"></q-board>`, { init: GARBLE, expectedErrors: /only requests/ });
    const logged = page.waitForEvent("console", (message) => message.type() === "error");
    await page.locator("q-board").evaluate((board) => board.setAttribute("seed", "4242"));
    assert.match((await logged).text(), /panicked at[^]*the page sends only requests/);
    for (const message of [await page.getByRole("alert").textContent(), await failureOf(page, { world: "cliff", seed: 4242 })]) {
      assert.match(message, PANIC);
      assert.doesNotMatch(message, /memory/);
    }
    assert.equal(await failureOf(page, { world: "cliff" }), "it ran");
  });

  test("of a worker without a panic is told in the browser's words", async (t) => {
    const fail = `postMessage = ((post) => (message, ...rest) => {
      if (message instanceof Uint8Array) throw new RangeError("Array buffer allocation failed");
      post(message, ...rest);
    })(postMessage);`;
    const init = `window.Blob = class extends Blob { constructor(parts, options) { super([${JSON.stringify(fail)}, ...parts], options); } };`;
    const page = await embed(t, "", { init, expectedErrors: /allocation failed/ });
    assert.match(await failureOf(page, { world: "cliff" }), /crashed 3 times \(RangeError: Array buffer allocation failed\); it may need more memory/);
  });

  test("on the main thread is told by the run and by the board", async (t) => {
    const page = await embed(t, "<body>", { init: GARBLE, headers: NO_WORKERS, expectedErrors: /worker|unreachable|only requests/ });
    assert.match(await failureOf(page, { world: "cliff", seed: 4242 }), PANIC);
    assert.equal(await failureOf(page, { world: "cliff" }), "it ran");
    await page.evaluate(() => void (document.body.innerHTML = `<q-board world="cliff" seed="4242"></q-board>`));
    assert.match(await page.getByText("This board crashed twice").textContent(), PANIC);
  });

  test("on a page of the site restarts its toolbar and shortcuts, each once", async (t) => {
    const page = await visit(t, "#world=cliff&step=5", { expectedErrors: /doomed|unreachable/ });
    const toolbar = await page.locator("#toolbar").elementHandle();
    await page.evaluate(() => {
      const { prototype } = CanvasRenderingContext2D;
      const { clearRect } = prototype;
      prototype.clearRect = () => {
        prototype.clearRect = clearRect;
        throw new Error("doomed");
      };
      document.querySelector("q-board").next();
    });
    await page.waitForFunction((old) => !old.isConnected && document.querySelector("q-board").family, toolbar);
    const { step } = await read(page, "scenario");
    await page.keyboard.press(".");
    await page.waitForURL(new RegExp(`step=${step + 1}\\b`));
    await settled(page);
    assert.equal((await read(page, "scenario")).step, step + 1);
    await button(page, "Save").click();
    await page.getByRole("textbox", { name: "Name" }).fill("after");
    await button(page, "Keep").click();
    await page.getByText("“after” is in the gallery").waitFor();
  });
});
