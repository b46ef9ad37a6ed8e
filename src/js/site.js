/* global WASM, glue, unpack */

unpack(WASM)
  .then((bytes) => WebAssembly.compile(bytes))
  .then((module) => glue()({ module_or_path: module }));
