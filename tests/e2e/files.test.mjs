// People open the files that they have.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { PHONE, PLAYGROUND, ROOT, accessibilityFaults, asFile, assertNear, button, press, read, settled, useBrowser } from "./support.mjs";

const fixture = (name) => asFile(name, readFileSync(`${ROOT}tests/fixtures/formats/${name}`));
const GERMAN = "Zustand;Aktion;Ziel;Anteil;Lohn\r\nKüche;gehen;Büro;0,9;10\r\nKüche;gehen;Straße;0,1;0\r\n";
const DOUBTFUL = "state,action,prob,next_state,reward,is_done\n0,0,1,1,-1,True\n1,0,1,1,-1,False";

async function valueOf(page, state) {
  const { states, values } = await read(page, "result");
  return values[states.indexOf(state)];
}

async function drop(page, ...files) {
  await page.locator(".board").evaluate(
    (board, files) => {
      const dataTransfer = new DataTransfer();
      files.forEach(([name, bytes]) => dataTransfer.items.add(new File([Uint8Array.from(bytes)], name)));
      board.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    files.map(({ name, buffer }) => [name, [...buffer]]),
  );
  await settled(page);
}

const roles = (page) => page.locator(".opened-table select").evaluateAll((menus) => menus.map((menu) => menu.selectedOptions[0].text));

describe("opening files", () => {
  const { visit, board, embed } = useBrowser();

  test("a clean table opens at once, shows how it was read, and can be read otherwise", async (t) => {
    const page = await visit(t, "#world=forest&gamma=0.9");
    await drop(page, asFile("bet.csv", "s,a,next,p,r,cost\nA,go,B,0.9,10,-20\nA,go,C,0.1,0,-30"));
    assertNear(await valueOf(page, "A"), 9, 1e-6);
    assert.deepEqual(await roles(page), ["State", "Action", "Next state", "Probability", "Reward", "Not used"]);
    assert.deepEqual(await accessibilityFaults(page), []);
    await page.getByLabel("Column cost").selectOption("Reward");
    assertNear(await valueOf(page, "A"), -21, 1e-6);
    await press(page, "A log");
    await page.locator(".titles").getByText("a log of 2 moves").waitFor();
    await press(page, "A model");
    await page.getByRole("alert").getByText('"p" might be the probability').waitFor();
    await press(page, "Open it like this", "Close", "Edit", "Choose the columns");
    assert.deepEqual(await roles(page), ["State", "Action", "Next state", "Probability", "Not used", "Reward"]);
  });

  test("a table from Excel in another language asks first, and the answer survives a reload", async (t) => {
    const page = await visit(t, "#world=forest&gamma=0.5", { viewport: PHONE });
    await drop(page, asFile("Küche.csv", Buffer.from(GERMAN, "latin1")));
    assert.equal((await read(page, "scenario")).world.name, "forest");
    assert.deepEqual(await roles(page), ["State", "Action", "Next state", "Probability", "Reward"]);
    assert.deepEqual(await accessibilityFaults(page), []);
    await press(page, "Open it like this");
    await page.waitForFunction(() => location.hash.includes("Anteil"));
    await page.reload();
    assertNear(await valueOf(page, "Küche"), 9, 1e-6);
    assert.equal((await read(page, "scenario")).gamma, 0.5);
  });

  test("a version 1 link asks about the column that it ignored, and keeps its settings", async (t) => {
    const link = `#${new URLSearchParams({ version: 1, world: JSON.stringify({ text: DOUBTFUL }), gamma: 0.5, algorithm: "solve" })}`;
    const page = await visit(t, link);
    await page.reload();
    await page.getByText('"is_done" might be the end of the episode').waitFor();
    await page.getByLabel("Column is_done").selectOption("Not used");
    assertNear(await valueOf(page, "0"), -2, 1e-6);
    await page.evaluate((link) => (location.hash = link), link);
    await button(page, "Open it like this").click();
    assertNear(await valueOf(page, "0"), -1, 1e-6);
  });

  test("numbers that may be a maze are asked about", async (t) => {
    const page = await board(t, { world: "forest" });
    await drop(page, asFile("maze.txt", "0 0 0 1 0\n0 1 0 1 0\n1 1 0 1 0\n"));
    await press(page, "A maze");
    await page.locator(".titles").getByText("a 5×3 grid").waitFor();
    await page.getByRole("status").getByText("Nothing in this world pays").waitFor();
  });

  test("arrays, workbooks and planners' files open, each with its own γ", async (t) => {
    const page = await board(t, { world: "forest", gamma: 0.3 });
    await drop(page, fixture("quantecon.npz"));
    assertNear(await valueOf(page, "0"), 74.6496, 1e-4);
    await drop(page, asFile("tiny.mdp", "discount: 0.9\nvalues: reward\nstates: a\nactions: go\nT: go : a : a 1.0\nR: go : a : a : * 1"));
    assertNear(await valueOf(page, "a"), 10, 1e-5);
    await drop(page, fixture("P.npy"), fixture("R.npy"));
    assertNear(await valueOf(page, "0"), 26.244, 1e-5);
    await drop(page, fixture("model.xlsx"));
    assert.deepEqual((await roles(page)).slice(-2), ["Reward", "Done"]);
    await drop(page, asFile("notes.pdf", "%PDF-1.7\n"));
    assert.match(await page.getByRole("alert").innerText(), /^notes\.pdf: .*PDF/);
    assertNear(await valueOf(page, "0"), 26.244, 1e-5);
  });

  test("the checker's question is answered with a button", async (t) => {
    const page = await board(t, { world: { P: [[[1, 0], [0, 1]], [[1, 0], [1, 0]]], R: [[0, 0], [1, 1]] }, gamma: 0.9, algorithm: "solve" });
    await press(page, "The state");
    assertNear(await valueOf(page, "1"), 1 / 0.19, 1e-5);
    assert.equal(await page.locator(".remark").count(), 0);
  });

  test("Qboard.run takes typed arrays and a file's bytes", async (t) => {
    const page = await embed(t, "");
    const values = await page.evaluate(async (bytes) => {
      const P = { shape: [1, 2, 2], data: new Float32Array([9, 0.5, 0.5, 0, 1]).subarray(1) };
      const worlds = [{ P, R: new BigInt64Array([1n, 0n]) }, { text: Uint8Array.from(bytes) }];
      return Promise.all(worlds.map(async (world) => (await Qboard.run({ world, algorithm: "solve" })).values[0]));
    }, [...fixture("quantecon.npz").buffer]);
    assertNear(values[0], 1 / 0.55, 1e-5);
    assertNear(values[1], 74.6496, 1e-4);
  });

  test("a world of many megabytes survives a reload, with later changes", async (t) => {
    const page = await visit(t, PLAYGROUND);
    await page.evaluate(() => {
      const rows = Array.from({ length: 150_000 }, (_, state) => `${state},go,${state + 1},1,1`);
      document.querySelector("q-board").scenario = { world: { text: `s,a,next,p,r\n${rows.join("\n")}` }, gamma: 0.9 };
    });
    await page.locator(".titles").getByText("a model of 150,001 states").waitFor();
    await page.evaluate(() => document.querySelector("q-board").setAttribute("gamma", "0.5"));
    await page.waitForFunction(() => history.state?.includes("gamma=0.5"));
    await page.reload();
    await page.locator(".titles").getByText("a model of 150,001 states").waitFor();
    await settled(page);
    assertNear(await page.evaluate(() => document.querySelector("q-board").result.values[0]), 2, 1e-6);
  });
});
