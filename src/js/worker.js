// The script of the pool's workers. `src/pool/channel.rs` is at the other end.

import { makeBindings } from "qboard-generated";

/**
 * This function is all that a worker runs. Its source is copied there, so it can use nothing outside itself.
 *
 * The first message to a worker is the compiled module, which it answers with `{ started }`. Each later one is the
 * bytes of a request, which it answers with the bytes of a reply. After a crash it sends `{ panic }` with the panic's
 * message, or else `{ trap }` with the browser's, and answers nothing more.
 * @param {typeof makeBindings} bind
 */
function workerMain(bind) {
  /** @type {string | undefined} */
  let panic;
  const wasm = bind({ reportPanic: (message) => void (panic ??= message) });

  /** @param {MessageEvent<Uint8Array>} request */
  function serve({ data }) {
    try {
      const reply = wasm.serve(data);
      postMessage(reply, { transfer: [reply.buffer] });
    } catch (error) {
      onmessage = null;
      console.error(`A worker of Qboard crashed: ${panic ?? error}`);
      postMessage(panic ? { panic } : { trap: String(error) });
    }
  }

  onmessage = ({ data: module }) => {
    wasm.initSync({ module });
    onmessage = serve;
    postMessage({ started: true });
  };
}

/** @type {string | undefined} */
let address;

/** Starts a worker from a blob, which is the only way on a page opened from disk or from another origin. */
function newWorker() {
  address ??= URL.createObjectURL(new Blob([`(${workerMain})(${makeBindings})`], { type: "text/javascript" }));
  return new Worker(address);
}

/** This worker was started early, and has not been given the module yet. @type {Worker | undefined} */
let spare;

/** Starts the first worker while the module compiles. If the page refuses it, the pool finds that out for itself. */
export function prepareWorker() {
  try {
    spare = newWorker();
    spare.onerror = () => void (spare = undefined);
  } catch {
    spare = undefined;
  }
}

/**
 * Starts a worker that runs `module`.
 * @param {WebAssembly.Module} module
 */
export function startWorker(module) {
  const worker = spare ?? newWorker();
  spare = undefined;
  worker.postMessage(module);
  return worker;
}
