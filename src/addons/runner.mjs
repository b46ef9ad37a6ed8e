// Starts Python inside a sandbox's worker, which has no network: every file is handed in.

const MOST_MEMORY_BYTES = 2 ** 30;
const PAGE_BYTES = 2 ** 16;

/**
 * Without a `snapshot` among the files, it makes one, from which later sandboxes start in a fraction of the time.
 * @param {PythonFiles} files
 * @param {(name: string) => Promise<any>} load It imports one of the files.
 * @param {(text: string) => void} print
 * @returns {Promise<{ runner: Runner, snapshot?: Uint8Array }>}
 */
export async function start(files, load, print) {
  /** @param {RequestInfo | URL} address */
  globalThis.fetch = async (address) => {
    const file = files[String(address).split("/").at(-1) ?? ""];
    if (!file) throw new TypeError("there is no network here");
    return new Response(file, { headers: { "content-type": "application/wasm" } });
  };
  // Behind os.urandom, and so behind any generator that the code leaves unseeded.
  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    bytes.forEach((_, index) => (bytes[index] = 256 * Math.random()));
    return array;
  };
  // Python then raises MemoryError, long before the browser would end the tab.
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > MOST_MEMORY_BYTES) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([load("pyodide.mjs"), load("pyodide.asm.mjs")]);
  const pyodide = await loadPyodide({
    createPyodideModule,
    indexURL: "https://python.invalid/",
    lockFileContents: new TextDecoder().decode(files["pyodide-lock.json"]),
    env: { PYTHONHASHSEED: "0" },
    ...(files.snapshot ? { _loadSnapshot: files.snapshot } : { _makeSnapshot: true }),
  });
  let snapshot;
  if (!files.snapshot) {
    pyodide.runPython(new TextDecoder().decode(files["harness.py"]));
    snapshot = pyodide.makeMemorySnapshot();
  }
  if (files["numpy.whl"]) {
    pyodide.unpackArchive(new Uint8Array(files["numpy.whl"]), "zip", { extractDir: pyodide.runPython("site.getsitepackages()[0]") });
    pyodide.runPython("importlib.invalidate_caches(); import numpy.random");
  }
  const harness = pyodide.globals.get("Harness")(print);
  /** @param {string} json */
  function read(json) {
    const answer = JSON.parse(json);
    if (!Array.isArray(answer)) throw Object.assign(new Error(answer.fault), { codeLine: answer.line });
    return answer;
  }
  return {
    snapshot,
    runner: {
      start: (code, arms, rounds) => read(harness.start(code, JSON.stringify(arms), rounds)),
      pay: (rewards, isLast) => read(harness.pay(rewards.join(" "), isLast)),
    },
  };
}
