/* global FONTS, PROGRAM, compileModule, fromBase64 */
/* exported runtime, startProgram, fontsLoaded */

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

/** @type {Promise<Bindings> | undefined} */
let started;

/** @param {Program} program */
async function startProgram(program) {
  const module = await compileModule(program);
  const wasm = program.glue();
  await wasm({ module_or_path: module });
  // Pages opened from disk may start a worker only from a blob.
  const source = new Blob([`(${workerMain})(${program.glue})`], { type: "text/javascript" });
  wasm.useWorkers(URL.createObjectURL(source), module);
  return wasm;
}

/** The page's one instance of the module, started on first use. */
function runtime() {
  return (started ??= startProgram(PROGRAM));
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
