/* global Clicker, QBoard, run, watchForCrashes */

// A page may load the script twice.
if (!customElements.get("q-board")) {
  Object.assign(globalThis, { Qboard: { run } });
  Clicker.listen();
  watchForCrashes();
  customElements.define("q-board", QBoard);
}
