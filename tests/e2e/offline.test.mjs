// The site without a network, and with one that never answers.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { DIST, button, settled, startServer, useBrowser } from "./support.mjs";

describe("offline", () => {
  const { visit } = useBrowser();

  async function afterOneVisit(t) {
    const server = await startServer();
    t.after(server.close);
    const page = await visit(t, server.site, { serviceWorkers: "allow" });
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    return { server, page };
  }

  test("a folder's address and one without .html both reload", async (t) => {
    const { server, page } = await afterOneVisit(t);
    server.close();
    await page.goto(`${server.site}learn`);
    await page.getByRole("heading", { name: "Your progress" }).waitFor();
    await page.goto(`${server.site}deck/`);
    await page.waitForFunction(() => window.Reveal.isReady());
  });

  test("a silent network is waited for once, and not for each file", async (t) => {
    const { server, page } = await afterOneVisit(t);
    const unanswered = server.fallSilent();
    await page.goto(`${server.site}q-learning.html`);
    await settled(page);
    assert.deepEqual(unanswered.filter((name) => name !== "offline.js"), ["q-learning.html"]);
  });

  test("after one visit it works offline, and a new version replaces the old", async (t) => {
    const folder = mkdtempSync(join(tmpdir(), "qboard-"));
    cpSync(DIST, folder, { recursive: true, filter: (path) => !/python|\.zip$/.test(path) });
    const server = await startServer(folder);
    t.after(server.close);
    const page = await visit(t, server.site, { serviceWorkers: "allow" });
    const caches = () => page.evaluate(() => window.caches.keys());
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const [old] = await caches();

    for (const [name, from, to] of [["q-learning.html", "<h1", "<p>Revised</p><h1"], ["offline.js", 'VERSION = "', 'VERSION = "new']]) {
      writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").replace(from, to));
    }
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    while ((await caches()).includes(old)) await page.waitForTimeout(50);
    server.close();
    await page.goto(`${server.site}q-learning.html`);
    await page.getByText("Revised").waitFor();
    await button(page, "Quiz me").first().click();
    await page.getByRole("link", { name: "Add to homework" }).waitFor();
  });
});
