/* global PROGRAM, compileModule */

// The first board goes first.
const firstBoard = /** @type {QBoard | null} */ (document.querySelector("q-board"));
Promise.race([firstBoard?.ready, new Promise((resolve) => setTimeout(resolve, 400))])
  .then(() => compileModule(PROGRAM))
  .then((module) => PROGRAM.glue()({ module_or_path: module }));
