// The entry point of `qboard.js`.

import { script } from "./addons.js";
import { Clicker } from "./clicker.js";
import { QBoard } from "./element.js";
import { watchForCrashes } from "./recovery.js";
import { run } from "./run.js";
import { startSite } from "./site.js";

// A page may load the script twice.
if (!customElements.get("q-board")) {
  Object.assign(globalThis, { Qboard: { run } });
  Clicker.listen();
  watchForCrashes();
  customElements.define("q-board", QBoard);
  if (script?.hasAttribute("data-runs-site")) startSite();
}
