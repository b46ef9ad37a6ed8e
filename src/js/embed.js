/* global QBoard, run */

// A page may load the script twice.
if (!customElements.get("q-board")) {
  Object.assign(globalThis, { Qboard: { run } });
  customElements.define("q-board", QBoard);
}
