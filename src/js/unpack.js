/* global UNPACKER */
/* exported compileAside, compileModule, fromBase64 */

/** @param {string} text */
function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/**
 * Decompresses a program's WebAssembly, with `crates/unpack`, and compiles it.
 * @param {{ wasm: string, length: number }} program
 * @param {string} unpacker
 */
async function compileModule({ wasm, length }, unpacker) {
  const decoder = new Response(new Response(fromBase64(unpacker)).body?.pipeThrough(new DecompressionStream("gzip")));
  const packed = fromBase64(wasm);
  const { instance } = await WebAssembly.instantiate(await decoder.arrayBuffer());
  const { memory, reserve, unpack } = /** @type {Unpacker} */ (instance.exports);
  // Each call may grow the memory, and so comes before its buffer is taken.
  const inlet = reserve(packed.length);
  new Uint8Array(memory.buffer).set(packed, inlet);
  const outlet = unpack(length);
  return WebAssembly.compile(new Uint8Array(memory.buffer, outlet, length));
}

/**
 * The same in a worker, where there can be one, so that boards which are already running do not stutter.
 * @param {Program} program
 * @returns {Promise<WebAssembly.Module>}
 */
async function compileAside({ wasm, length }) {
  const source = `${fromBase64};onmessage=({data})=>(${compileModule})(...data).then((module)=>postMessage(module)).catch(reportError)`;
  /** @type {Worker | undefined} */
  let worker;
  try {
    return await new Promise((resolve, reject) => {
      worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { name: "unpacker" });
      Object.assign(worker, { onmessage: (/** @type {MessageEvent} */ { data }) => resolve(data), onerror: reject, onmessageerror: reject });
      worker.postMessage([{ wasm, length }, UNPACKER]);
    });
  } catch {
    return compileModule({ wasm, length }, UNPACKER);
  } finally {
    worker?.terminate();
  }
}
