// Share and export, used as a lecturer would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { deflateSync } from "node:zlib";
import { ROOT, button, onDisk, openGrid, read, settled, useBrowser } from "./support.mjs";

const AWKWARD = "</script><b>50%_&";

async function exported(page, format, options) {
  const bytes = await page.evaluate(
    async ([format, options]) => [...new Uint8Array(await (await document.querySelector("q-board").export(format, options)).arrayBuffer())],
    [format, options],
  );
  return Buffer.from(bytes);
}

async function openShare(page) {
  await button(page, "Share").click();
  await page.getByRole("textbox", { name: "Heading" }).waitFor();
  await settled(page);
}

const copyable = (page, name) => page.getByRole("textbox", { name, exact: true }).inputValue();

for (const browser of ["chromium", "firefox"]) {
  describe(`sharing in ${browser}`, () => {
    const { board, embed, visit } = useBrowser(browser);

    test("the link and both snippets open the board as it was set up", async (t) => {
      const page = await board(t, { world: "aima-4x3", gamma: 0.9 });
      await openShare(page);
      await page.getByRole("textbox", { name: "Heading" }).fill(AWKWARD);
      await page.getByRole("group", { name: "What shows" }).getByRole("button", { name: "Plot" }).click();
      await page.getByRole("spinbutton", { name: "Start at step" }).press("Control+a");
      await page.keyboard.type("9");
      await page.getByRole("textbox", { name: "Stops" }).fill("18\ngamma=0.5\n");
      await page.locator(".preview h2", { hasText: AWKWARD }).waitFor();
      await page.getByRole("img", { name: "QR code of the link" }).waitFor();
      assert.equal((await read(page, "scenario")).view.title, AWKWARD);

      const link = await copyable(page, "Link");
      assert.ok(link.includes("#packed=") && link.length < 450, link);
      const frame = (await embed(t, await copyable(page, "Iframe snippet"))).frames()[1];
      for (const copy of [await visit(t, link), await embed(t, await copyable(page, "Element snippet")), frame]) {
        const { gamma, step, view } = await read(copy, "scenario");
        assert.deepEqual([gamma, step, view.title, view.stops], [0.9, 9, AWKWARD, [18, { gamma: 0.5 }]]);
        assert.deepEqual(await Promise.all([".plot", ".picture"].map((part) => copy.locator(part).isVisible())), [false, true]);
      }
    });

    test("an awkward title stays text in every export", async (t) => {
      const page = await board(t, { world: "aima-4x3", view: { title: AWKWARD } });
      const svg = String(await exported(page, "svg"));
      const texts = await page.evaluate((svg) => [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text")].map((text) => text.textContent), svg);
      assert.ok(texts.includes(AWKWARD) && texts.includes("0.629"));
      assert.ok(String(await exported(page, "tikz")).includes(String.raw`\textless{}/script\textgreater{}\textless{}b\textgreater{}50\%\_\&`));
      assert.equal(JSON.parse(await exported(page, "json")).view.title, AWKWARD);

      const html = await page.evaluate(async () => (await document.querySelector("q-board").export("html")).text());
      const alone = await visit(t, onDisk({ "page.html": html }));
      assert.deepEqual([await alone.title(), await alone.getByRole("heading", { level: 2 }).textContent()], [AWKWARD, AWKWARD]);
      assert.deepEqual(await read(alone, "scenario"), await read(page, "scenario"));
      assert.equal(String(await exported(alone, "svg")), svg);
    });

    test("the keyboard walks the stops both ways, and then is the page's", async (t) => {
      const page = await board(t, { world: "aima-4x3", step: 0, view: { stops: [9, { gamma: 0.5 }] } });
      await page.evaluate(() => addEventListener("keydown", () => (window.turns = (window.turns ?? 0) + 1)));
      const seen = [];
      for (const key of ["PageDown", "ArrowRight", "PageDown", "PageUp", "ArrowLeft", "PageUp"]) {
        await page.keyboard.press(key);
        const { step, gamma } = await read(page, "scenario");
        seen.push([step, gamma, await page.evaluate(() => window.turns ?? 0)]);
      }
      assert.deepEqual(seen, [[9, 1, 0], [9, 0.5, 0], [9, 0.5, 1], [9, 1, 1], [0, 1, 1], [0, 1, 2]]);
    });
  });
}

describe("exports", () => {
  const { board, embed, visit } = useBrowser();

  test("pictures are real images in the board's theme, and leave the board alone", async (t) => {
    const page = await board(t, { world: "cliff", step: 100, view: { theme: "dark" } });
    const found = await page.evaluate(async () => {
      const board = document.querySelector("q-board");
      const [png, gif] = [await board.export("png"), await board.export("gif", { part: "picture", from: 100, to: 104 })];
      const image = await createImageBitmap(png);
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(image, 0, 0);
      const film = new ImageDecoder({ data: await gif.arrayBuffer(), type: gif.type });
      await film.tracks.ready;
      await film.decode({ frameIndex: 4 });
      return [image.width, [...context.getImageData(0, 0, 1, 1).data], film.tracks.selectedTrack.frameCount, board.scenario.step];
    });
    assert.deepEqual(found, [3840, [0x14, 0x18, 0x1f, 255], 5, 100]);
  });

  test("the equation is LaTeX, and the curves are CSV", async (t) => {
    const page = await board(t, { world: "maze-2x2", step: 0 });
    assert.match(String(await exported(page, "latex")), /\\\[ Q\(s,a\)\\leftarrow Q\(s,a\)\+\\alpha /);
    assert.ok(String(await exported(page, "csv")).split("\n").length > 1000);
  });

  test("a wrong request is refused by name", async (t) => {
    const page = await board(t, { world: "forest" });
    await assert.rejects(exported(page, "svgz"), /unknown format "svgz"; did you mean "svg"/);
    await assert.rejects(exported(page, "svg", { part: "plots" }), /part: .*did you mean "plot"/);
    await assert.rejects(exported(page, "gif", { from: 9, to: 2 }), /step 9 comes after step 2/);
    await assert.rejects(exported(await board(t, { world: "forrest" }), "png"), /did you mean "forest"/);
  });

  test("a large world gets a file in place of a code", async (t) => {
    const transitions = Array.from({ length: 1500 }, (_, state) => [`s${state}`, "go", `s${state + 1}`, 1, Math.sin(state)]);
    const page = await board(t, { world: { transitions } });
    await openShare(page);
    await page.getByText("Too long for a QR code").waitFor();
    const grid = await board(t, { world: openGrid(100) });
    await openShare(grid);
    await grid.getByRole("img", { name: "QR code of the link" }).waitFor();
  });

  test("a cut, garbled or enormous packed link gets a clear message", async (t) => {
    const pack = (text) => deflateSync(text).toString("base64url");
    const whole = pack("world=cliff&step=1234");
    assert.equal((await read(await visit(t, `embed.html#packed=${whole}`), "scenario")).step, 1234);
    assert.equal((await read(await visit(t, `embed.html#packed=${whole}&theme=dark`), "scenario")).view.theme, "dark");
    for (const packed of [whole.slice(0, -3), whole.replace(/.(?=.{9}$)/, "!"), "", pack(`world=${"a".repeat(3e7)}`)]) {
      assert.match(await (await visit(t, `embed.html#packed=${packed}`)).getByRole("alert").textContent(), /link is damaged or cut short/);
    }
  });

  test("it autoplays only on show", async (t) => {
    const page = await embed(t, `<div hidden><q-board world="cliff" step="0" view='{"autoplay": true, "speed": 300}'></q-board></div>`);
    assert.equal((await read(page, "scenario")).step, 0);
    await page.evaluate(() => (document.querySelector("div").hidden = false));
    await page.waitForFunction(() => document.querySelector("q-board").scenario.step > 10);
  });

  test("the page's styles stay out, but for its theme and the custom properties", async (t) => {
    const page = await embed(t, `<style>* { font: 40px cursive; letter-spacing: 9px; direction: rtl; color: #eee } button { display: none }</style><q-board world="aima-4x3"></q-board>`);
    const look = () => page.locator(".board").evaluate((board) => ["backgroundColor", "letterSpacing", "direction"].map((key) => getComputedStyle(board)[key]));
    assert.deepEqual(await look(), ["rgb(20, 24, 31)", "normal", "ltr"]);
    await page.evaluate(() => document.body.style.setProperty("--qboard-wall", "rgb(1, 2, 3)"));
    await page.waitForFunction(() => {
      const canvas = document.querySelector("q-board").shadowRoot.querySelector("canvas");
      return canvas.getContext("2d").getImageData(0.4 * canvas.width, 0.48 * canvas.height, 1, 1).data[2] === 3;
    });
  });

  test("F fills the screen, and the script may load twice", async (t) => {
    const page = await embed(t, `<script src="qboard.js"></script><q-board world="forest" style="width: 700px"></q-board>`);
    await page.mouse.move(100, 100);
    await page.keyboard.press("f");
    await page.waitForFunction(() => document.fullscreenElement?.localName === "q-board");
    await page.keyboard.press("f");
    await page.waitForFunction(() => !document.fullscreenElement);
  });

  test("it works under the documented policy", async (t) => {
    const policy = readFileSync(`${ROOT}docs/embedding.md`, "utf8").match(/^Content-Security-Policy: (.*)$/m)[1];
    const page = await embed(t, `<q-board world="cliff"></q-board>`, { headers: { "content-security-policy": `${policy}; img-src data:` } });
    await openShare(page);
    assert.ok((await exported(page, "png", { part: "plot" })).length > 10_000);
  });

  test("it works in a sandboxed frame, and from another origin", async (t) => {
    const page = await embed(t, `<iframe sandbox="allow-scripts" src="embed.html#world=cliff&step=5" width="1000" height="600"></iframe>`);
    const frame = page.frames()[1];
    await button(frame, "Step").click();
    assert.equal((await read(frame, "scenario")).step, 6);
    await openShare(frame);
    const foreign = await visit(t, onDisk({ "page.html": `<script src="${new URL("qboard.js", page.url())}"></script><q-board world="forest"></q-board>` }));
    assert.match(String(await exported(foreign, "svg")), /^<svg/);
  });
});
