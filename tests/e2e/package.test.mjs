import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import { DIST, ROOT, assertNear, button, read, useBrowser } from "./support.mjs";

const VERSION = readFileSync(join(ROOT, "Cargo.toml"), "utf8").match(/^\[workspace.package]\s+version = "(.*)"/m)[1];
const TARBALL = `qboard-${VERSION}.tgz`;

const TYPED_USE = `
import "qboard";
import type { Result, Scenario } from "qboard";

const scenario: Scenario = { world: { name: "aima-4x3", slip: 0.2 }, view: { panels: ["picture"], stops: [3, { world: { step_reward: -2 } }] } };
const one: Result = await Qboard.run({ world: "cliff", epsilon: { start: 1, decay: 0.99 } }, { onProgress: (share) => share.toFixed() });
const many: Result[] = await Qboard.run({ world: "cliff", compare: [{ algorithm: "sarsa", label: "On policy" }, {}] });
const board = document.createElement("q-board");
board.scenario = scenario;
board.stop = 1;
export const used: [number, string[], Blob] = [one.curves.return.mean[0], many[0].policy[0], await board.export("gif", { from: 0, to: 9 })];

// @ts-expect-error
await Qboard.run({ world: "cliff", gama: 0.9 });
// @ts-expect-error
await board.export("bmp");
`;

describe("the downloads, outside the checkout", () => {
  const { visit } = useBrowser();
  const project = mkdtempSync(join(tmpdir(), "qboard-package-"));
  const address = (path) => pathToFileURL(join(project, path)).href;
  after(() => rmSync(project, { recursive: true }));

  function write(path, contents) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), contents);
  }

  function run(program, ...options) {
    const { status, stdout, stderr, error } = spawnSync(program, options, { cwd: project, encoding: "utf8" });
    assert.equal(status, 0, error ?? stdout + stderr);
  }

  describe("the npm tarball", () => {
    before(() => {
      write("package.json", '{ "private": true, "type": "module" }');
      run("npm", "install", "--offline", "--no-audit", "--no-fund", "--cache", "cache", join(DIST, TARBALL));
    });

    test("holds the element, the editor, types and licences", () => {
      const folder = join(project, "node_modules/qboard");
      assert.deepEqual(readdirSync(folder).sort(), [
        ...["ADD-ON-LICENSES.txt", "FONT-LICENSE.txt", "LICENSE", "README.md", "embed.html", "package.json"],
        ...["qboard-editor.js", "qboard.d.ts", "qboard.js"],
      ]);
      assert.equal(JSON.parse(readFileSync(join(folder, "package.json"))).version, VERSION);
    });

    test("runs a board, and exports it", async (t) => {
      write("page.html", '<!doctype html><script src="node_modules/qboard/qboard.js"></script><q-board world="aima-4x3" step="2"></q-board>');
      const page = await visit(t, address("page.html"));
      await button(page, "Step").click();
      assertNear((await read(page, "result")).values[2], 0.76, 1e-12);
      assert.match(await page.evaluate(async () => (await document.querySelector("q-board").export("svg")).text()), /<svg/);
    });

    test("has the page for iframes", async (t) => {
      const page = await visit(t, `${address("node_modules/qboard/embed.html")}#world=cliff&step=20`);
      assert.equal((await read(page, "scenario")).step, 20);
    });

    test("has declarations that take good code and refuse bad", () => {
      write("use.ts", TYPED_USE);
      run(join(ROOT, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--target", "es2022", "--module", "nodenext", "use.ts");
    });

    test("declares the members that the element has", async (t) => {
      const declared = readFileSync(join(project, "node_modules/qboard/qboard.d.ts"), "utf8").match(/interface QBoardElement[^]*?\n}/)[0];
      const names = new Set(Array.from(declared.matchAll(/^ {2}(?:readonly |get |set )?(\w+)[(:]/gm), (match) => match[1]));
      const page = await visit(t, `${address("node_modules/qboard/embed.html")}#world=cliff`);
      const members = await page.evaluate(() => Object.getOwnPropertyNames(customElements.get("q-board").prototype));
      assert.deepEqual(members.filter((name) => !/^constructor$|Callback$/.test(name)).sort(), [...names].sort());
    });
  });

  test("the zip holds the whole site, which works where it is unpacked", async (t) => {
    const files = unzipSync(readFileSync(join(DIST, "qboard-site.zip")));
    const isOfSite = (name) => statSync(join(DIST, name)).isFile() && !["qboard-site.zip", TARBALL, `qboard-${VERSION}-py3-none-any.whl`].includes(name);
    const site = readdirSync(DIST, { recursive: true }).filter(isOfSite).map((name) => name.replaceAll(sep, "/"));
    assert.deepEqual(Object.keys(files).sort(), [...site, "LICENSE.txt"].sort());
    for (const name of site) {
      assert.ok(readFileSync(join(DIST, name)).equals(files[name]), name);
      write(join("site", name), files[name]);
    }
    for (const name of ["index.html", "deck/index.html"]) {
      assert.ok((await read(await visit(t, address(`site/${name}`)), "result")).values.length > 0);
    }
  });
});
