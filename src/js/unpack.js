/* global UNPACKER */
/* exported compileAside, fromBase64, workerScript */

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
 * A worker's script that first does that, and then whatever `afterwards` sets it to.
 * @param {string} afterwards The source of a function that takes a message.
 */
function workerScript(afterwards) {
  const unpack = `(${compileModule})(...data).then((module)=>postMessage(module)).catch(reportError)`;
  // Pages opened from disk may start a worker only from a blob.
  return URL.createObjectURL(new Blob([`${fromBase64};onmessage=({data})=>data.length?${unpack}:(${afterwards})(data)`], { type: "text/javascript" }));
}

/**
 * Compiles in a worker where there can be one, while the page goes on loading, and hands that worker on.
 * @param {Program} program
 * @param {string} script
 * @returns {Promise<[WebAssembly.Module, Worker?]>}
 */
async function compileAside({ wasm, length }, script) {
  /** @type {Worker | undefined} */
  let worker;
  try {
    const module = await new Promise((resolve, reject) => {
      worker = new Worker(script);
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = worker.onmessageerror = reject;
      worker.postMessage([{ wasm, length }, UNPACKER]);
      setTimeout(reject, 5000);
    });
    return [module, worker];
  } catch {
    worker?.terminate();
    return [await compileModule({ wasm, length }, UNPACKER)];
  }
}
