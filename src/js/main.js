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
  // Safari gets `atan2` of container units wrong, unless a typed property has turned them into pixels. A shadow root's
  // stylesheet cannot declare one.
  CSS.registerProperty({ name: "--qboard-room", syntax: "<length>", inherits: false, initialValue: "0px" });
  Clicker.listen();
  watchForCrashes();
  customElements.define("q-board", QBoard);
  if (script?.hasAttribute("data-runs-site")) startSite();
}
