// What a lecturer takes away from Share is what she saw, and it works where she pastes it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { unzipSync } from "fflate";
import { assertNear, button, onDisk, openGrid, press, read, saved, settled, useBrowser } from "./support.mjs";

const field = (page, name) => page.getByRole("textbox", { name, exact: true }).inputValue();

describe("presenting", () => {
  const { visit, board } = useBrowser();

  test("each snippet, pasted into an empty folder, leads to a working board", async (t) => {
    const page = await visit(t, "#world=cliff&step=77");
    await press(page, "Share");
    const pasted = onDisk({ "page.html": await field(page, "Element snippet") });
    const alone = await visit(t, pasted, { expectedErrors: /ERR_FILE_NOT_FOUND/ });
    assert.match(await alone.locator("body").innerText(), /needs the file qboard.js.*press Share.*Save qboard.js/);
    writeFileSync(new URL("qboard.js", pasted), await saved(page, "Save qboard.js"));
    await alone.reload();
    await press(alone, "Step");
    assert.deepEqual([(await read(alone, "scenario")).step, await alone.locator("body").innerText()], [78, ""]);

    // Canvas drops the style.
    const framed = await visit(t, onDisk({ "page.html": (await field(page, "Iframe snippet")).replace(/style="[^"]*"/, "") }));
    await framed.frameLocator("iframe").getByText("Move 78").waitFor();
    assert.equal(await framed.locator("iframe").evaluate((frame) => frame.clientHeight), 600);
    const site = Object.keys(unzipSync(await saved(page, "Save the site (zip)")));
    assert.ok(["index.html", "embed.html", "qboard.js", "python/harness.py"].every((name) => site.includes(name)));
  });

  test("the values and the policy are saved as they stand", async (t) => {
    const page = await board(t, { world: "aima-4x3", step: 1e9 });
    await press(page, "Share");
    assertNear(Number(/"\(1,1\)",(.*)/.exec(await saved(page, "Values (CSV)"))[1]), 0.705308, 1e-5);
    assert.match(String(await saved(page, "Policy (CSV)")), /^\ufeffState,Action\r?\n"\(1,3\)",right[^]*"\(4,1\)",left\r?\n$/);
  });

  test("a quiz is shared as a quiz", async (t) => {
    const page = await visit(t, "#world=aima-4x3&step=20");
    await press(page, "Quiz me", "Greedy action");
    await page.getByRole("group", { name: "Your answer" }).waitFor();
    await settled(page);
    const prompt = await page.locator(".prompt").innerText();
    await press(page, "Share");
    for (const address of [await field(page, "Link"), onDisk({ "page.html": await saved(page, "One HTML file") })]) {
      const student = await visit(t, address);
      assert.deepEqual([await student.locator(".prompt").innerText(), await student.locator(".explanation").isVisible()], [prompt, false]);
    }
    await page.getByRole("checkbox", { name: "As a quiz" }).uncheck();
    await settled(page);
    assert.equal(await (await visit(t, await field(page, "Link"))).locator(".explanation").isVisible(), true);
  });

  test("a GIF of a finished run shows the whole run, and opening Share pauses", async (t) => {
    const page = await board(t, { world: "corner-2x2", step: 1e9 });
    const { step } = await read(page, "scenario");
    await press(page, "Share");
    const countFrames = async (bytes) => {
      const decoder = new ImageDecoder({ data: Uint8Array.fromBase64(bytes), type: "image/gif" });
      await Promise.all([decoder.tracks.ready, decoder.completed]);
      return decoder.tracks.selectedTrack.frameCount;
    };
    assert.equal(await page.evaluate(countFrames, (await saved(page, "Animated GIF")).toString("base64")), step + 1);
    await press(page, "Close", "Play", "Share", "Close");
    await button(page, "Play").waitFor();
  });

  test("links and figures keep the zoom, the borders, a remark and the stop on preview", async (t) => {
    const svg = (page) => page.evaluate(async () => (await document.querySelector("q-board").export("svg")).text());
    const large = await board(t, { world: openGrid(40), algorithm: "solve", step: 1 });
    const numbers = async () => (await svg(large)).match(/>−\d/g).length;
    const before = await numbers();
    await press(large, "Zoom in", "Zoom in", "Zoom in");
    assert.ok((await numbers()) > before + 20 && (await read(large, "scenario")).view.zoom === 3);
    assert.match(await svg(await board(t, { world: "aima-4x3", view: { plot: "step_reward" } })), /The policy changes at R = −1.6497/);
    assert.match(await svg(await board(t, { world: "gridworld-4x4", algorithm: "policy-iteration" })), /never/);

    const page = await visit(t, `#world=aima-4x3&view={"stops":[5,{"gamma":0.5}]}`);
    await press(page, "Share", "Next stop", "Next stop");
    assert.equal((await read(await visit(t, await field(page, "Link")), "scenario")).gamma, 0.5);
  });
});
