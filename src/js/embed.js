/* global Clicker, QBoard, run */

// A page may load the script twice.
if (!customElements.get("q-board")) {
  Object.assign(globalThis, { Qboard: { run } });
  Clicker.listen();
  customElements.define("q-board", QBoard);
}
