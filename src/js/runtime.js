/* global FONTS, PROGRAM, compileAside, fromBase64, workerScript */
/* exported forgetCrashed, runtime, startProgram, fontsLoaded */

/**
 * All that a worker runs, once it is sent the compiled module. Each later message is a request.
 * @param {Program["glue"]} makeBindings
 * @param {WebAssembly.Module} module
 */
function workerMain(makeBindings, module) {
  const wasm = makeBindings();
  wasm.initSync({ module });
  postMessage(new Uint8Array());
  onmessage = ({ data: request }) => {
    const reply = wasm.serve(request);
    postMessage(reply, { transfer: [reply.buffer] });
  };
}

/** Each program's one instance on the page, by its length. @type {Map<number, Promise<Bindings>>} */
const started = new Map();
/** For each, whether it has crashed. @type {Map<number, () => boolean>} */
const crashTests = new Map();

/**
 * Starts it on first use.
 * @param {Program} program
 */
function startProgram(program) {
  if (!started.has(program.length)) started.set(program.length, instantiate(program));
  return /** @type {Promise<Bindings>} */ (started.get(program.length));
}

/** Tells whether any instance had crashed. The next use then starts a fresh one. */
function forgetCrashed() {
  return [...crashTests].filter(([key, hasCrashed]) => hasCrashed() && started.delete(key) && crashTests.delete(key)).length > 0;
}

/** @param {Program} program */
async function instantiate(program) {
  const script = workerScript(`(module)=>(${workerMain})(${program.glue},module)`);
  const [module, ...spare] = await compileAside(program, script);
  const wasm = program.glue();
  await wasm({ module_or_path: module });
  wasm.useWorkers(() => {
    const worker = spare.pop() ?? new Worker(script);
    worker.postMessage(module);
    return worker;
  });
  const depth = wasm.stackDepth();
  crashTests.set(program.length, () => wasm.stackDepth() !== depth);
  return wasm;
}

function runtime() {
  return startProgram(PROGRAM);
}

/** @type {Promise<unknown> | undefined} */
let fonts;

/** Fonts cannot be declared inside a shadow root, so they join the document under names of our own. */
function fontsLoaded() {
  return (fonts ??= Promise.allSettled(
    FONTS.map(async ({ family, weight, data }) => {
      document.fonts.add(await new FontFace(family, fromBase64(data), { weight }).load());
    }),
  ));
}
