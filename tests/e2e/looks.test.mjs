import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { PHONE, PLAYGROUND, SLIDE, accessibilityFaults, assertNear, button, read, settled, useBrowser } from "./support.mjs";

const BOARDS = [
  { world: "aima-4x3" },
  { world: "cliff", algorithm: "value-iteration" },
  { world: "aima-4x3", algorithm: "q-learning" },
  { world: "cliff", runs: 5, compare: [{}, { algorithm: "sarsa" }] },
  { world: "aima-4x3", moves: "up up right", view: { hide_model: true } },
  { world: "aima-4x3", algorithm: "active-adp" },
  { world: "cliff", algorithm: "sarsa", lambda: 0.9 },
  { world: "noisy-maze-2x2", step: 2 },
  { world: "gridworld-4x4", evaluation: "exact" },
  { world: "forest", view: { plot: "gamma" } },
  { world: "gambler", view: { table: true } },
  { world: "slot-machines" },
  ...["recommender", "process-ab", "fair-arena", "crawler", "inverse"].map((world) => ({ world, runs: 2 })),
  { world: "testbed", algorithm: "ucb1", runs: 5 },
];
const BOXES = [SLIDE, PHONE, { width: 360, height: 560 }, { width: 740, height: 360 }, { width: 800, height: 600 }, { width: 768, height: 1024 }];

/** The parts of the board that overflow, overlap or have been squeezed to nothing. */
function layoutFaults() {
  const root = document.querySelector("q-board").shadowRoot;
  const parts = [...root.querySelectorAll("header, .picture, .explanation, .plot, .transport, .dials, .alert")].filter((part) => part.checkVisibility());
  const faults = [root.querySelector(".board"), ...parts].filter((part) => part.scrollWidth > part.clientWidth + 1).map((part) => `${part.className} overflows`);
  const boxes = parts.map((part) => ({ name: part.className || part.tagName, ...part.getBoundingClientRect().toJSON() }));
  for (const [index, a] of boxes.entries()) {
    if (a.bottom > innerHeight + 1) faults.push(`${a.name} is cut off`);
    if (/picture|plot/.test(a.name) && a.height < 85) faults.push(`${a.name} is squeezed`);
    const overlaps = (b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    faults.push(...boxes.slice(0, index).filter(overlaps).map((b) => `${a.name} overlaps ${b.name}`));
  }
  return faults;
}

/** Subscripts aside, the smallest visible text outside the canvases. */
function smallestText() {
  const all = [...document.querySelector("q-board").shadowRoot.querySelectorAll("*:not(msub *)")];
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  return Math.min(...all.filter((element) => hasText(element) && element.checkVisibility()).map((element) => parseFloat(getComputedStyle(element).fontSize)));
}

describe("looks", () => {
  const { board, embed, visit } = useBrowser();

  for (const scenario of BOARDS) {
    test(`${JSON.stringify(scenario)} fills any box`, async (t) => {
      const page = await board(t, scenario);
      assert.ok((await page.evaluate(smallestText)) >= 14);
      for (const box of BOXES) {
        await page.setViewportSize(box);
        await settled(page);
        assert.deepEqual(await page.evaluate(layoutFaults), [], JSON.stringify(box));
      }
    });
  }

  for (const colorScheme of ["light", "dark"]) {
    test(`the ${colorScheme} site passes WCAG 2.2 AA checks`, async (t) => {
      const page = await visit(t, PLAYGROUND, { colorScheme });
      for (const section of ["Planning", "Learning", "Bandits"]) {
        await page.getByRole("link", { name: section }).click();
        await settled(page);
        assert.deepEqual(await accessibilityFaults(page), []);
        await button(page, "Settings").first().click();
        assert.deepEqual(await accessibilityFaults(page), []);
        await button(page, "Close").click();
      }
      for (const [link, name] of [["world=aima-4x3&view={\"plot\":\"step_reward\"}", "Share"], ["world=aima-4x3&trials=(1,1) (3,3)", "Settings"], ["world=forest&algorithm=active-adp&moves=wait", "Table"], ["world=cliff&sweep={\"alpha\":[1]}", "Settings"], ["world=forest", "Edit"], ["world=cliff", "Edit"]]) {
        await page.evaluate((link) => document.querySelector("q-board").open(link), link);
        assert.deepEqual(await accessibilityFaults(page), []);
        if (!(await page.getByRole("dialog", { name }).count())) await button(page, name).first().click();
        await settled(page);
        assert.deepEqual(await accessibilityFaults(page), []);
      }
    });
  }

  test("canvases follow the theme of the page", async (t) => {
    const page = await visit(t, PLAYGROUND, { colorScheme: "light" });
    const isWallDark = (dark) => {
      const canvas = document.querySelector("q-board").shadowRoot.querySelector("canvas");
      return canvas.getContext("2d").getImageData(0.4 * canvas.width, 0.48 * canvas.height, 1, 1).data[0] < 80 === dark;
    };
    await page.waitForFunction(isWallDark, true);
    await page.emulateMedia({ colorScheme: "dark" });
    await page.waitForFunction(isWallDark, false);
  });

  test("canvases are sharp and clicks land true at any pixel ratio and scale", async (t) => {
    const style = "width: 800px; transform: scale(1.5); transform-origin: 0 0";
    const page = await embed(t, `<q-board world="aima-4x3" style="${style}"></q-board>`, { deviceScaleFactor: 2.5, viewport: { width: 1280, height: 900 } });
    for (const canvas of await page.locator("canvas").all()) {
      assertNear(await canvas.evaluate((canvas) => canvas.width), 2.5 * (await canvas.boundingBox()).width, 1);
    }
    const { x, y, width, height } = await page.locator(".picture canvas").boundingBox();
    await page.mouse.click(x + 0.63 * width, y + 0.48 * height);
    assert.equal((await read(page, "scenario")).view.cell, "(3,2)");
  });

  test("nothing moves for a reader who asks for less motion", async (t) => {
    const framesAfterStep = async (reducedMotion) =>
      (await board(t, { world: "maze-2x2" }, { reducedMotion })).evaluate(async () => {
        let frames = 0;
        window.requestAnimationFrame = () => ++frames;
        await document.querySelector("q-board").next();
        return frames;
      });
    assert.deepEqual([await framesAfterStep("reduce"), await framesAfterStep("no-preference")], [0, 1]);
  });
});
