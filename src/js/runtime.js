// Compiles the WebAssembly module once, and keeps the one instance that everything on the page shares.

import { GZIPPED_WASM, makeBindings } from "qboard-generated";
import { fromBase64 } from "./base64.js";
import * as shell from "./shell.js";
import { prepareWorker, startWorker } from "./worker.js";

/**
 * @typedef {object} Instance
 * @property {Bindings} wasm
 * @property {AbortSignal} crashed It is aborted when the instance has crashed, with an error that gives the cause.
 */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {Promise<Instance> | undefined} */
let started;
/** This does the work of `inspectError` for the running instance. @type {typeof inspectError | undefined} */
let inspect;

/** Gives the page's instance, which is started on first use and after a crash. */
export function runtime() {
  return (started ??= instantiate());
}

/** The browser compiles the module while it is still being decompressed. */
function compile() {
  prepareWorker();
  const bytes = new Response(fromBase64(GZIPPED_WASM)).body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "content-type": "application/wasm" } }));
}

/** @returns {Promise<Instance>} */
async function instantiate() {
  const module = await (compiled ??= compile());
  /** @type {string | undefined} */
  let panic;
  const wasm = makeBindings({ ...shell, reportPanic: (message) => void (panic ??= message) });
  await wasm({ module_or_path: module });

  /** @type {Set<WeakRef<Worker>>} */
  const workers = new Set();
  wasm.useWorkers(() => {
    const worker = startWorker(module);
    workers.add(new WeakRef(worker));
    return worker;
  });

  const [crash, depthAtRest] = [new AbortController(), wasm.stackDepth()];
  const isBroken = () => panic !== undefined || wasm.stackDepth() !== depthAtRest;
  inspect = async (error) => {
    if (!isBroken()) return undefined;
    // A broken instance may go on to panic for other reasons, so the cause is taken at once.
    const cause = panic ? `It is a bug in Qboard: ${panic}` : String(error);
    // The stack is also deeper while a call into the module is under way, which cannot be so in a task of its own.
    await new Promise((resolve) => setTimeout(resolve));
    if (crash.signal.aborted || !isBroken()) return undefined;
    started = inspect = undefined;
    workers.forEach((worker) => worker.deref()?.terminate());
    console.error(`Qboard crashed. ${cause}`);
    crash.abort(new Error(`Qboard crashed. ${cause}`));
    return cause;
  };
  return { wasm, crashed: crash.signal };
}

/**
 * Checks whether an uncaught error on the page was a crash of the instance. If so, it stops the instance's workers and
 * gives the cause, and the next call of `runtime` starts a fresh instance.
 * @param {unknown} error
 * @returns {Promise<string | undefined>}
 */
export async function inspectError(error) {
  return inspect?.(error);
}

/**
 * Waits for work in the module. Work in a crashed instance never ends, so the crash is given as its error.
 * @template T
 * @param {Instance} instance
 * @param {Promise<T>} work
 * @returns {Promise<T>}
 */
export function unlessCrashed({ crashed }, work) {
  return new Promise((resolve, reject) => {
    const fail = () => reject(crashed.reason);
    crashed.addEventListener("abort", fail);
    work.then(resolve, reject).finally(() => crashed.removeEventListener("abort", fail));
  });
}

/**
 * Words the error with which `runtime` has failed.
 * @param {unknown} error
 */
export function startFailure(error) {
  return `Qboard could not start; it needs WebAssembly, and 'wasm-unsafe-eval' under a content security policy. ${error}`;
}
