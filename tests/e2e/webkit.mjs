// Drives WebKitGTK, which stands in for Safari. Playwright drives only its own build of WebKit, so this uses WebDriver.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync } from "node:fs";
import { after, before } from "node:test";
import { Builder } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { SLIDE, startServer } from "./support.mjs";

export const NO_WEBKIT = process.platform !== "linux" && "WebKitGTK runs only on Linux";

export async function launchWebKit() {
  const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x1000x24"], { stdio: ["ignore", "pipe", "ignore"] });
  const [[display], port] = await Promise.all([once(screen.stdout, "data"), findFreePort()]);
  const env = { ...process.env, DISPLAY: `:${Number(display)}`, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const service = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" });
  const address = `http://127.0.0.1:${port}`;
  await waitForServer(address, 30_000);
  const [binary] = globSync(["/usr/lib*/webkit2gtk-4.1/MiniBrowser", "/usr/lib/*/webkit2gtk-4.1/MiniBrowser"]);
  const capabilities = { browserName: "MiniBrowser", "webkitgtk:browserOptions": { binary, args: ["--automation"] } };
  const driver = await new Builder().usingServer(address).withCapabilities(capabilities).build();
  await driver.manage().setTimeouts({ script: 120_000 });
  return { driver, display: env.DISPLAY, close: () => driver.quit().finally(() => [service, screen].forEach((program) => program.kill())) };
}

/** Gives the tests of a suite one window. */
export function useWebKit() {
  let webkit, server;
  before(async () => ([webkit, server] = await Promise.all([launchWebKit(), startServer()])));
  after(() => Promise.all([webkit?.close(), server?.close()]));

  /** Runs a function in the page. It gets `screen` and then the arguments. */
  const inPage = (action, ...values) => webkit.driver.executeScript(`return (${action})((${screenTools})(), ...arguments)`, ...values);
  async function visit(address, size = SLIDE) {
    await webkit.driver.manage().window().setRect(size);
    await webkit.driver.get("about:blank");
    await webkit.driver.get(address.includes("://") ? address : server.site + address);
    await inPage(({ until }) => until(() => "ready" in document.documentElement.dataset || !document.querySelector("script[data-runs-site]")));
  }
  return { visit, inPage };
}

/** This runs in the page, and gives ways to find what a reader can really see. */
function screenTools() {
  async function until(condition) {
    for (const deadline = Date.now() + 100_000; Date.now() < deadline; await new Promise((resolve) => setTimeout(resolve, 50))) {
      const found = condition();
      if (found) return found;
    }
    throw new Error(`never true: ${condition}`);
  }

  /** The part of an element that none of its ancestors cuts off. */
  const onScreen = (element) =>
    new Promise((resolve) => {
      const observer = new IntersectionObserver(([{ intersectionRect, intersectionRatio }]) => {
        observer.disconnect();
        resolve({ width: intersectionRect.width, height: intersectionRect.height, share: intersectionRatio });
      });
      observer.observe(element);
    });

  /** Scrolls to a board, and describes its largest canvas or its code. */
  async function look(board) {
    board.scrollIntoView({ block: "center", behavior: "instant" });
    await board.ready;
    const parts = [...board.shadowRoot.querySelectorAll("canvas, .code")].sort((one, other) => other.clientWidth * other.clientHeight - one.clientWidth * one.clientHeight);
    const pixels = parts[0].getContext?.("2d").getImageData(0, 0, parts[0].width, parts[0].height).data.buffer;
    const isDrawn = pixels ? new Set(new Uint32Array(pixels)).size > 20 : parts[0].textContent.includes("Bandit") || !!parts[0].querySelector("textarea")?.value;
    return { ...(await onScreen(parts[0])), isDrawn };
  }

  const board = () => document.querySelector("q-board");
  const find = (selector, text) => [...board().shadowRoot.querySelectorAll(selector)].find((element) => text.test(element.textContent));
  const press = async (label) => (await until(() => find("button", new RegExp(`^${label}$`)))).click();
  return { until, onScreen, look, board, find, press };
}
