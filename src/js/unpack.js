/* global UNPACKER */
/* exported compileModule, fromBase64 */

/** @param {string} text */
function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/**
 * Decompresses a program's WebAssembly, with `crates/unpack`, and compiles it.
 * @param {Program} program
 */
async function compileModule({ wasm, length }) {
  const decoder = new Response(new Response(fromBase64(UNPACKER)).body?.pipeThrough(new DecompressionStream("gzip")));
  const packed = fromBase64(wasm);
  const { instance } = await WebAssembly.instantiate(await decoder.arrayBuffer());
  const { memory, reserve, unpack } = /** @type {Unpacker} */ (instance.exports);
  // Each call may grow the memory, and so comes before its buffer is taken.
  const inlet = reserve(packed.length);
  new Uint8Array(memory.buffer).set(packed, inlet);
  const outlet = unpack(length);
  return WebAssembly.compile(new Uint8Array(memory.buffer, outlet, length));
}
