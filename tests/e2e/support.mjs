import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import assert from "node:assert/strict";
import axe from "axe-core";
import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** This is the build under test. `QBOARD_DIST` names another, to compare two builds. */
export const DIST = resolve(process.env.QBOARD_DIST ?? join(ROOT, "dist"));
export const SITE_ON_DISK = pathToFileURL(join(DIST, "index.html")).href;
export const PLAYGROUND = "#world=aima-4x3";
export const SLIDE = { width: 1280, height: 720 };
/** Yew lets the browser run whenever it has rendered for 16 ms. With this script it does so at every chance. */
export const SLOW_RENDERING = "{ let now = Date.now(); Date.now = () => (now += 20); }";
export const PHONE = { width: 360, height: 740 };

function findProgram(names) {
  const candidates = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  return candidates.find(existsSync) ?? assert.fail(`${names[0]} is not on PATH; see cargo xtask env`);
}

export const launch = {
  chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROME ?? findProgram(["chromium", "chromium-browser", "google-chrome", "chrome"]),
    }),
  // playwright-core is pinned: 1.66 sends a BiDi command that stock Firefox 157 lacks.
  firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: findProgram(["firefox"]) }),
};

/** Serves dist/ under a sub-path, and any page that a test hands it. */
export async function startServer(folder = DIST) {
  const pages = [];
  let unanswered;
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const server = createServer((request, response) => {
    const name = request.url.replace("/course/rl/", "") || "index.html";
    if (unanswered) return unanswered.push(name);
    const page = pages[name.match(/^page-(\d+)$/)?.[1]];
    const file = join(folder, name);
    if (page) response.writeHead(200, { "content-type": "text/html; charset=utf-8", ...page.headers }).end(page.html);
    else if (extname(name) && existsSync(file)) response.writeHead(200, { "content-type": types[extname(name)] ?? "application/octet-stream" }).end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const site = `http://127.0.0.1:${server.address().port}/course/rl/`;
  return {
    site,
    close: () => server.close().closeAllConnections(),
    /** From now on it takes requests and never answers. This gives the list of them. */
    fallSilent: () => (unanswered = []),
    host(body, headers) {
      const head = `<!doctype html><html lang="en"><title>Test</title><link rel="icon" href="data:,">`;
      return `${site}page-${pages.push({ html: `${head}<script src="qboard.js"></script>${body}`, headers }) - 1}`;
    },
  };
}

/** Gives the tests of a suite `visit` and `embed`, which fail the test on any error or outside request. */
export function useBrowser(name = "chromium") {
  let browser, server;
  before(async () => ([browser, server] = await Promise.all([launch[name](), startServer()])));
  after(() => Promise.all([browser?.close(), server?.close()]));

  async function visit(t, address, { init, expectedErrors, ...options } = {}) {
    const context = await browser.newContext({ viewport: SLIDE, serviceWorkers: "block", ...options });
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => /^(blob|data|file):|^http:\/\/127\.0\.0\.1/.test(request.url()) || faults.push(request.url()));
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults.filter((fault) => !expectedErrors?.test(fault)), []);
    });
    if (init) await page.addInitScript(init);
    await page.goto(address.includes("://") ? address : server.site + address);
    await settled(page);
    return page;
  }

  const fill = "<style>html, body, q-board { height: 100%; margin: 0 }</style>";
  return {
    visit,
    embed: (t, body, { headers, ...options } = {}) => visit(t, server.host(body, headers), options),
    board: (t, scenario, options) =>
      visit(t, server.host(`${fill}<q-board><script type="application/json">${JSON.stringify(scenario).replaceAll("<", "\\u003c")}</script></q-board>`), options),
  };
}

/** Waits until every board is drawn and at rest. */
export async function settled(page) {
  await page.waitForFunction(() => "ready" in document.documentElement.dataset || !document.querySelector("script[data-runs-site]"));
  await page.evaluate(async () => {
    await Promise.all([...document.querySelectorAll("q-board")].map((board) => board.ready));
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  });
}

export async function read(page, property) {
  await settled(page);
  return page.evaluate((key) => JSON.parse(JSON.stringify(document.querySelector("q-board")[key])), property);
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export async function press(page, ...names) {
  for (const name of names) {
    await button(page, name).first().click();
    await settled(page);
  }
}

/** Presses a button, and gives the bytes of the file that it saves. */
export async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path());
}

export const asFile = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

export function assertNear(found, expected, tolerance) {
  assert.ok(Math.abs(found - expected) <= tolerance, `${found} is not within ${tolerance} of ${expected}`);
}

/** A slippery square with its goal off centre. */
export function openGrid(side) {
  const grid = Array(side).fill(".".repeat(side));
  grid[0.3 * side] = `${".".repeat(0.7 * side)}G`.padEnd(side, ".");
  return { grid, slip: 0.1, step_reward: -1 };
}

export async function accessibilityFaults(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"] }));
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** Writes the files to a new folder, and gives the address of its `page.html`. */
export function onDisk(files) {
  const folder = mkdtempSync(join(tmpdir(), "qboard-"));
  Object.entries(files).forEach(([name, content]) => writeFileSync(join(folder, name), content));
  return pathToFileURL(join(folder, "page.html")).href;
}
