import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { unzipSync } from "fflate";
import { DIST, ROOT, launch } from "./support.mjs";

const VERSION = readFileSync(join(ROOT, "Cargo.toml"), "utf8").match(/^\[workspace.package]\s+version = "(.*)"/m)[1];
const WHEEL = `qboard-${VERSION}-py3-none-any.whl`;
/** `cargo xtask test` installs uv here. */
const TOOLS = process.env.QBOARD_TOOLS ?? join(homedir(), ".cache/qboard");
const PATIENCE_MS = 60_000;

/** These solve a model without Qboard. */
const REFERENCE = `
import gymnasium as gym, numpy as np, pandas as pd, qboard, scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

def optimal_q(P, R, gamma):
    q = np.zeros(R.shape)
    for _ in range(3000):
        q = R + gamma * (P @ q.max(axis=1)).T
    return q

def arrays_of(env):
    states, actions = env.observation_space.n, env.action_space.n
    P, R = np.zeros((actions, states, states)), np.zeros((states, actions))
    for s, a in np.ndindex(states, actions):
        for chance, successor, reward, ended in env.unwrapped.P[s][a]:
            P[a, s, successor] += chance * (not ended)
            R[s, a] += chance * reward
    return P, R

def close(found, expected):
    assert_allclose(found, expected, atol=1e-5)

def error_of(board):
    try:
        board.result
    except qboard.BoardError as error:
        return str(error)
`;

test("the wheel's record has the hash of every file, and the site's zip has no wheel", () => {
  const files = unzipSync(readFileSync(join(DIST, WHEEL)));
  const record = `qboard-${VERSION}.dist-info/RECORD`;
  const line = ([name, bytes]) => (name === record ? `${name},,` : `${name},sha256=${createHash("sha256").update(bytes).digest("base64url")},${bytes.length}`);
  assert.deepEqual(Buffer.from(files[record]).toString().trim().split("\n"), Object.entries(files).map(line));
  assert.ok(readFileSync(join(DIST, "qboard.js")).equals(files["qboard/qboard.js"]));
  assert.deepEqual(Object.keys(unzipSync(readFileSync(join(DIST, "qboard-site.zip")), { filter: ({ name }) => name === WHEEL })), []);
});

describe("the wheel in JupyterLab", () => {
  const folder = mkdtempSync(join(tmpdir(), "qboard-notebook-"));
  const token = randomUUID();
  let browser, server, origin;

  function uv(...options) {
    const { status, stderr, error } = spawnSync(join(TOOLS, "python/bin/python"), ["-m", "uv", "--cache-dir", join(TOOLS, "uv"), ...options], { cwd: folder, encoding: "utf8" });
    assert.equal(status, 0, error ? `${error}; cargo xtask test installs uv` : stderr);
  }

  before(async () => {
    uv("venv", "--python", join(TOOLS, "python/bin/python"), "env");
    uv("pip", "install", "--python", "env", join(DIST, WHEEL), "--group", `${join(ROOT, "python/pyproject.toml")}:notebook`);
    copyFileSync(join(ROOT, "python/example.ipynb"), join(folder, "example.ipynb"));
    const options = [
      ...["--no-browser", "--ip=127.0.0.1", "--port=0", `--IdentityProvider.token=${token}`, "--expose-app-in-browser"],
      // JupyterLab itself would ask the internet for news, updates and extensions.
      ...["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly"],
      ...(process.getuid?.() === 0 ? ["--allow-root"] : []),
    ];
    const env = { PATH: `${join(folder, "env/bin")}:${process.env.PATH}`, HOME: folder };
    server = spawn(join(folder, "env/bin/jupyter-lab"), options, { cwd: folder, env, stdio: ["ignore", "ignore", "pipe"] });
    let log = "";
    const started = new Promise((resolve, reject) => {
      server.stderr.on("data", (text) => (origin ??= (log += text).match(/(http:\/\/127\.0\.0\.1:[1-9]\d*)\//)?.[1]) && resolve());
      server.on("error", reject).on("exit", () => reject(new Error(log)));
    });
    [browser] = await Promise.all([launch.chromium(), started]);
  });

  after(async () => {
    await browser?.close();
    if (server?.kill()) await once(server, "exit");
    rmSync(folder, { recursive: true });
  });

  /** Opens a notebook, by default a new one. The test fails on any request that leaves the server. */
  async function open(t, name) {
    if (!name) {
      const example = JSON.parse(readFileSync(join(folder, "example.ipynb")));
      writeFileSync(join(folder, (name = `${randomUUID()}.ipynb`)), JSON.stringify({ ...example, cells: example.cells.slice(0, 1) }));
    }
    const context = await browser.newContext({ viewport: { width: 1400, height: 900 } });
    const [page, faults] = [await context.newPage(), []];
    page.setDefaultTimeout(PATIENCE_MS);
    context.on("request", (request) => /^(blob|data):/.test(request.url()) || request.url().startsWith(`${origin}/`) || faults.push(request.url()));
    // The widget and qboard.js run from blobs. Other errors are JupyterLab's own.
    page.on("pageerror", (error) => /blob:|anywidget/.test(error.stack) && faults.push(error.stack));
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });

    const connected = () =>
      page.waitForFunction(() => {
        const panel = (window.panel = window.jupyterapp?.shell.currentWidget);
        return panel?.context?.isReady && panel.sessionContext.session?.kernel?.connectionStatus === "connected" && panel.sessionContext.session.kernel.status === "idle";
      });
    const command = (id, options) => page.evaluate(([id, options]) => window.jupyterapp.commands.execute(id, options).then(() => {}), [id, options]);

    /** Runs code beside the notebook, and gives what it prints. */
    async function python(code) {
      const { printed, reply } = await page.evaluate(async (code) => {
        const future = window.panel.sessionContext.session.kernel.requestExecute({ code, store_history: false });
        let printed = "";
        future.onIOPub = ({ content }) => (printed += content.name === "stdout" ? content.text : "");
        const reply = (await future.done).content;
        return { printed, reply };
      }, code);
      assert.equal(reply.status, "ok", stripVTControlCharacters(reply.traceback?.join("\n") ?? ""));
      return printed.trim();
    }

    async function until(condition) {
      for (const end = Date.now() + PATIENCE_MS; (await python(`print(bool(${condition}))`)) !== "True"; await sleep(100)) {
        assert.ok(Date.now() < end, `still waiting for ${condition}`);
      }
    }

    /** Runs code in a new last cell, and gives the cell's outputs. */
    async function cell(source) {
      const id = randomUUID();
      await page.evaluate(([id, source]) => {
        const { content } = window.panel;
        content.model.sharedModel.addCell({ id, cell_type: "code", source, metadata: { trusted: true } });
        content.activeCellIndex = content.widgets.length - 1;
      }, [id, source]);
      await command("notebook:run-cell");
      return reveal(id);
    }

    async function reveal(id) {
      await page.evaluate(async (id) => {
        const { content } = window.panel;
        const index = content.widgets.findIndex((cell) => cell.model.id === id);
        content.widgets[index].node.dataset.cell = id;
        await content.scrollToItem(index, "end");
      }, id);
      return page.locator(`[data-cell="${id}"] .jp-Cell-outputArea`);
    }

    await page.goto(`${origin}/lab/workspaces/${randomUUID()}/tree/${name}?token=${token}`);
    await connected();
    await python(REFERENCE);
    return { page, command, connected, python, until, cell, reveal };
  }

  const scenarioOf = (output) => output.locator("q-board").evaluate((board) => board.ready.then(() => board.scenario));

  async function shows(output, isRight) {
    const board = await output.locator("q-board").elementHandle();
    await output.page().waitForFunction(isRight, board);
  }

  test("the example notebook under Run All", async (t) => {
    const { page, command, connected, python, until, cell, reveal } = await open(t, "example.ipynb");
    await command("notebook:run-all-cells");
    await until("all(board.ready for board in [grid, lake, mine, always_down, forest, commute, blackjack, cliff])");

    await t.test("gives the results that NumPy gives, also for boards that are out of sight", async () => {
      await python(`
exact = optimal_q(*arrays_of(env), 0.99)
live = lake.result.policy >= 0
assert list(np.flatnonzero(~live)) == [5, 7, 11, 12, 15]
assert lake.result.actions == ["left", "down", "right", "up"]
close(lake.result.values, exact.max(axis=1))
close(lake.result.q[live], exact[live])
close(exact[np.arange(16), lake.result.policy][live], exact.max(axis=1)[live])
close(forest.result.q, optimal_q(P, R, 0.96))
close(commute.result.values, [-13.75, 0])
assert_allclose(grid.result.values[grid.result.states.index("(1,1)")], 0.705, atol=5e-4)
q_learning, sarsa = (result.curves["return"].mean[-100:].mean() for result in cliff.result)
assert q_learning < sarsa < -13`);
    });

    await t.test("compares a Q table and a policy with the optimal ones", async () => {
      await python(`
assert_array_equal(mine.result.q[live], q[live])
close(mine.result.comparison.error[live], (q - exact)[live])
is_optimal = exact > exact.max(axis=1, keepdims=True) - 1e-9
assert list(mine.result.comparison.wrong) == [s for s in range(16) if live[s] and not is_optimal[s, q[s].argmax()]]
lake_P, lake_R = arrays_of(env)
values = np.linalg.solve(np.eye(16) - 0.99 * lake_P[1], lake_R[:, 1])
close(always_down.result.values, values)
close(always_down.result.comparison.error, values - exact.max(axis=1))
assert list(always_down.result.comparison.wrong) == list(np.flatnonzero(~is_optimal[:, 1]))`);
      const output = await reveal("cell-8");
      await output.getByText(/^The greedy policy of your Q table takes an optimal action in \d+ of the 11 states/).waitFor();
      assert.equal((await scenarioOf(output)).view.show, "error");
    });

    await t.test("says that Blackjack was sampled", async () => {
      await python(`
result = blackjack.result
assert result.actions[result.policy[result.states.index("(20, 10, 0)")]] == "stick"
assert_allclose(result.values[result.states.index("(20, 10, 0)")], 0.435, atol=0.15)
assert any("sampled from 20,000 random steps" in warning for warning in result.warnings)`);
      await (await reveal("cell-18")).getByText(/sampled from 20,000 random steps/).first().waitFor();
    });

    await t.test("explains a result that is read too early, and prints a callback's output under its cell", async () => {
      await (await reveal("cell-22")).getByText(/has not sent this board's result yet/).waitFor();
      await (await reveal("cell-20")).getByText(/SARSA: the last returns average -\d+/).waitFor();
      await (await reveal("cell-6")).getByText("[[0.542 0.499 0.471 0.457]").waitFor();
    });

    await t.test("keeps its boards through a reload, and qboard.js out of its file", async () => {
      await python("import ipywidgets; first, channel = lake.result, ipywidgets.Widget._control_comm");
      await command("docmanager:save");
      assert.ok(readFileSync(join(folder, "example.ipynb")).length < 50_000);
      await page.reload();
      await connected();
      // JupyterLab gives up on a saved output if its widget comes back just as a wait of two seconds ends. So this
      // waits until the page has asked for the widgets, and shows the board in a new cell.
      await until("ipywidgets.Widget._control_comm is not channel");
      const output = await cell("forest");
      assert.equal((await scenarioOf(output)).gamma, 0.96);
      await python("forest.update(gamma=0.3)");
      await shows(output, (board) => board.scenario.gamma === 0.3);
      await until("forest.ready");
      await python("close(forest.result.q, optimal_q(P, R, 0.3)); assert lake.result is first");
    });
  });

  test("a notebook in use", async (t) => {
    const { page, command, python, until, cell } = await open(t);

    await t.test("a cell draws its board once, also when it is run again", async () => {
      const output = await cell('qboard.show("cliff", episodes=20)');
      await scenarioOf(output);
      await command("notebook:run-cell");
      assert.equal((await scenarioOf(output)).episodes, 20);
      assert.equal(await page.locator("q-board").count(), 1);
      assert.equal(await output.locator(".jp-OutputArea-child").count(), 1);
    });

    await t.test("the board's error reaches Python, and an update mends it", async () => {
      const output = await cell('board = qboard.show("aima-4x3", gamma=2)\nboard.on_result(lambda result: print("mended"))');
      await until("board.ready");
      assert.equal(await python("print(error_of(board))"), await output.locator("q-board").getByRole("alert").textContent());
      await output.getByText(/BoardError.*gamma/).last().waitFor();
      await python("board.update(gamma=0.5)");
      await output.getByText("mended").waitFor();
      await python("board.update(gama=0.9)");
      await until("board.ready");
      assert.match(await python("print(error_of(board))"), /gama.*gamma/);
      await python("board.update(gamma=0.9)");
      await until("board.ready and not error_of(board)");
      await shows(output, (board) => board.scenario.gamma === 0.9);
    });

    await t.test("a table of the wrong shape is explained, and names stay text", async () => {
      const output = await cell('board = qboard.show("aima-4x3", q=np.zeros((4, 11)))');
      await output.getByRole("alert").getByText(/q has 4 rows and 11 columns, but this world has 11 states and 4 actions/).waitFor();
      await python('board.update(q={"<img src=x>": [0, 0, 0, 0]})');
      await output.getByRole("alert").getByText(/q has the state <img src=x>, but this world has no such state/).waitFor();
      await python('board.update(q={((1, 1), "up"): 0.5})');
      await until("board.ready");
      await python('assert board.result.q[board.result.states.index("(1,1)"), 0] == 0.5');
    });

    await t.test("a change by hand reaches Python, and typing sets off no shortcut", async () => {
      const output = await cell('env = gym.make("FrozenLake-v1")\nboard = qboard.show(env, policy=[1] * 16, gamma=0.9)');
      await scenarioOf(output);
      const cells = await page.evaluate(() => window.panel.content.widgets.length);
      const slider = output.getByRole("slider", { name: "Discount" });
      await slider.press("ArrowLeft");
      await page.keyboard.type("ddaa");
      const { gamma } = await scenarioOf(output);
      assert.ok(gamma < 0.9);
      await until(`board.scenario["gamma"] == ${gamma} and board.ready`);
      await python(`close(board.result.comparison.exact.values, optimal_q(*arrays_of(env), ${gamma}).max(axis=1))`);
      assert.equal(await page.evaluate(() => window.panel.content.widgets.length), cells);
    });

    await t.test("every kind of world gives what NumPy gives", async () => {
      await python(`
rng = np.random.default_rng(1)
P, R = rng.dirichlet(np.ones(6), (3, 6)), rng.normal(size=(6, 3))
R[0, 1] = -np.inf
taxi, cliff = gym.make("Taxi-v4"), gym.make("CliffWalking-v1")
log = pd.DataFrame({"state": ["a, b", "c"], "action": "go", "reward": [1.5, 2], "next_state": ["c", "end"]})
np.savez("model.npz", P=P, R=R)
worlds = ["model.npz", (P, R), (P.transpose(1, 0, 2), R), ([scipy.sparse.csr_array(each) for each in P], R), taxi, cliff, log]
boards = [qboard.Board(world, algorithm="solve", gamma=0.9) for world in worlds]
boards += [qboard.Board(log, q={"c": {"go": 5}}), qboard.Board(P, R, algorithm="finite-horizon", horizon=4), qboard.Board("testbed", runs=5, sweep={"epsilon": np.array([0.1, 0.2])})]`);
      await until("all(board.ready for board in boards)");
      await python(`
*arrays, taxi_result, cliff_result, log_result, own, finite, bandits = (board.result for board in boards)
for result in arrays:
    close(result.q, np.where(np.isinf(R), np.nan, optimal_q(P, R, 0.9)))
close(taxi_result.values, optimal_q(*arrays_of(taxi), 0.9).max(axis=1))
close(cliff_result.values, optimal_q(*arrays_of(cliff), 0.9).max(axis=1))
close(log_result.values[log_result.states.index("a, b")], 1.5 + 0.9 * 2)
close(own.comparison.error[own.states.index("c")], [5 - 2])
assert finite.policies.shape == (4, 6) and list(finite.policies[0]) == list(R.argmax(axis=1))
assert [(each.sweep["value"], each.regrets.shape) for each in bandits] == [(0.1, (5,)), (0.2, (5,))]`);
    });

    await t.test("boards go side by side, and follow JupyterLab's theme", async () => {
      const output = await cell('import ipywidgets\nipywidgets.HBox([qboard.Board(name).widget for name in ["aima-4x3", "forest"]])');
      const boards = output.locator("q-board");
      await boards.nth(1).getByRole("button", { name: "Settings" }).waitFor();
      const [left, right, whole] = await Promise.all([boards.first(), boards.last(), output].map((part) => part.boundingBox()));
      assert.ok(left.x + left.width <= right.x && right.x + right.width <= whole.x + whole.width + 1);
      await command("apputils:change-theme", { theme: "JupyterLab Dark" });
      await page.waitForFunction((board) => board.scenario.view.theme === "dark", await boards.first().elementHandle());
    });

    await t.test("a result of over 10 MB arrives", async () => {
      await python(`
count = 300_000
step = scipy.sparse.eye_array(count, k=1, format="csr")
R = np.tile([1.0, 2.0], (count, 1))
board = qboard.Board([step, step], R, gamma=0.5, algorithm="solve")`);
      await until("board.ready");
      await python("close(board.result.values, 4 * (1 - 0.5 ** np.arange(count)[::-1])); assert board.result.q.shape == (count, 2)");
    });
  });
});
