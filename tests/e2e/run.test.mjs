import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertNear, openGrid, useBrowser } from "./support.mjs";

const run = (page, scenario) => page.evaluate((scenario) => Qboard.run(scenario), scenario);

describe("Qboard.run", () => {
  const { embed } = useBrowser();

  test("gives tables by position, and can be called at once", async (t) => {
    const page = await embed(t, `<script>early = Qboard.run({ world: "maze-2x2", algorithm: "value-iteration" })</script>`);
    const { states, actions, values, q, policy, timing } = await page.evaluate(() => window.early);
    assert.deepEqual(states, ["s0", "s1", "s2", "s3"]);
    assert.deepEqual(actions, ["up", "left", "down", "right"]);
    assert.deepEqual(values, [8, 9, 10, 0]);
    assert.deepEqual(q, [[7, 7, 8, 7], [7, 8, 8, 9], [10, 8, 9, 9], [null, null, null, null]]);
    assert.deepEqual(policy, [["down"], ["right"], ["up"], []]);
    assert.ok(timing.load_ms > 0 && timing.run_ms > 0);
  });

  test("gives a list for a comparison", async (t) => {
    const world = { arms: [{ bernoulli: 0.5 }, { bernoulli: 0.9 }] };
    const results = await run(await embed(t, ""), { world, steps: 500, runs: 40, compare: [{ epsilon: 1 }, { algorithm: "thompson" }] });
    assert.deepEqual(results.map(({ label, steps }) => [label, steps]), [["ε-greedy", 20000], ["Thompson sampling", 20000]]);
    assertNear(results[0].curves.regret.mean.at(-1), 100, 3);
    assert.ok(results[1].curves.regret.high.at(-1) < 10);
  });

  test("rejects bad input with its cause", async (t) => {
    const page = await embed(t, "");
    await assert.rejects(run(page, { world: "cliff", epsilom: 1 }), /Error: unknown key "epsilom"; did you mean "epsilon"/);
    await assert.rejects(run(page, { world: "cliff", gamma: NaN }), /gamma: expected a number from 0 to 1, found "NaN"/);
    await assert.rejects(run(page, undefined), /expected a scenario/);
  });

  test("reports progress, cancels, and carries on", async (t) => {
    const { shares, reason, after } = await (await embed(t, "")).evaluate(async () => {
      const [controller, shares] = [new AbortController(), []];
      const onProgress = (share) => shares.push(share) === 5 && controller.abort();
      const reason = await Qboard.run({ world: "cliff", steps: 1e10 }, { signal: controller.signal, onProgress }).catch((error) => error.name);
      const after = [];
      await Qboard.run({ world: "testbed" }, { onProgress: (share) => after.push(share) });
      return { shares, reason, after };
    });
    assert.deepEqual([reason, shares.length, after.at(-1)], ["AbortError", 5, 1]);
    assert.deepEqual(after, after.toSorted((a, b) => a - b));
  });

  test("gives the policy for each number of steps left, and no state that the user did not name", async (t) => {
    const page = await embed(t, "");
    const { policies, policy } = await run(page, { world: "forest", algorithm: "finite-horizon", horizon: 3 });
    assert.deepEqual(policies, [[["wait", "cut"], ["cut"], ["wait"]], [["wait"], ["wait"], ["wait"]], policy]);
    const { states, values } = await run(page, { world: { gymnasium: { 0: { 0: [[1, 0, 5, true]] } } }, algorithm: "solve" });
    assert.deepEqual([states, values], [["0"], [5]]);
  });

  test("solves a million states within 1 GB, with progress", async (t) => {
    const spy = `
      const channel = new BroadcastChannel("memory");
      let memory;
      WebAssembly.Instance = class extends WebAssembly.Instance { constructor(...all) { super(...all); memory = this.exports.memory; } };
      const post = postMessage;
      postMessage = (...all) => (channel.postMessage(memory.buffer.byteLength), post(...all));`;
    const init = `
      window.Blob = class extends Blob { constructor(parts, options) { super([${JSON.stringify(spy)}, ...parts], options); } };
      (window.channel = new BroadcastChannel("memory")).onmessage = ({ data }) => (window.bytes = Math.max(data, window.bytes ?? 0));`;
    const { beside, reports, bytes } = await (await embed(t, "", { init })).evaluate(async (world) => {
      let reports = 0;
      const { values } = await Qboard.run({ world, algorithm: "solve", gamma: 0.99 }, { onProgress: () => reports++ });
      return { beside: values[300_699], reports, bytes: window.bytes };
    }, openGrid(1000));
    const small = await run(await embed(t, ""), { world: openGrid(40), algorithm: "value-iteration", gamma: 0.99 });
    assertNear(beside, small.values[12 * 40 + 27], 3e-6);
    assert.ok(reports > 10 && bytes > 2e8 && bytes < 7e8, `${reports} reports, ${bytes} bytes`);
  });

  test("gives the same where workers are refused, or die", async (t) => {
    const scenario = { world: "testbed", runs: 300 };
    const { curves } = await run(await embed(t, ""), scenario);
    const policy = "default-src 'none'; img-src data:; script-src 'self' 'wasm-unsafe-eval'";
    const refused = await embed(t, "", { headers: { "content-security-policy": policy }, expectedErrors: /worker/ });
    assert.deepEqual((await run(refused, scenario)).curves, curves);
    const init = `
      let replies = 0;
      window.Worker = class extends Worker {
        constructor(...all) {
          super(...all);
          this.addEventListener("message", () => ++replies === 5 && this.dispatchEvent(new Event("error")));
        }
      };`;
    assert.deepEqual((await run(await embed(t, "", { init }), scenario)).curves, curves);
  });
});
