/* global FONTS, PROGRAM, UNPACKER, compileModule, fromBase64 */
/* exported forgetCrashed, runtime, startProgram, fontsLoaded */

/**
 * All that a worker runs. Its first message is the compiled module, and each later one a request.
 * @param {Program["glue"]} makeBindings
 */
function workerMain(makeBindings) {
  onmessage = ({ data: module }) => {
    const wasm = makeBindings();
    wasm.initSync({ module });
    postMessage(new Uint8Array());
    onmessage = ({ data: request }) => {
      const reply = wasm.serve(request);
      postMessage(reply, { transfer: [reply.buffer] });
    };
  };
}

/** Each program's one instance on the page, by its length. @type {Map<number, Promise<Bindings>>} */
const started = new Map();
/** For each, whether it has crashed. @type {Map<number, () => boolean>} */
const crashTests = new Map();

/**
 * Starts it on first use.
 * @param {Program} program
 * @param {(program: Program) => Promise<WebAssembly.Module>} compile
 */
function startProgram(program, compile) {
  if (!started.has(program.length)) started.set(program.length, compile(program).then((module) => instantiate(program, module)));
  return /** @type {Promise<Bindings>} */ (started.get(program.length));
}

/** Tells whether any instance had crashed. The next use then starts a fresh one. */
function forgetCrashed() {
  return [...crashTests].filter(([key, hasCrashed]) => hasCrashed() && started.delete(key) && crashTests.delete(key)).length > 0;
}

/**
 * @param {Program} program
 * @param {WebAssembly.Module} module
 */
async function instantiate(program, module) {
  const wasm = program.glue();
  await wasm({ module_or_path: module });
  // Pages opened from disk may start a worker only from a blob.
  const source = new Blob([`(${workerMain})(${program.glue})`], { type: "text/javascript" });
  wasm.useWorkers(URL.createObjectURL(source), module);
  const depth = wasm.stackDepth();
  crashTests.set(program.length, () => wasm.stackDepth() !== depth);
  return wasm;
}

function runtime() {
  return startProgram(PROGRAM, (program) => compileModule(program, UNPACKER));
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
