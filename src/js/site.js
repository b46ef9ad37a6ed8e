// Runs `src/site.rs` on the site's own pages.

import { alertBox } from "./dom.js";
import { recoverables } from "./recovery.js";
import { runtime, startFailure } from "./runtime.js";

/** Starts the page's interactive parts, and again after a crash. The page must have been parsed. */
export function startSite() {
  /** @param {string} message */
  const complain = (message) => document.querySelector("main")?.prepend(alertBox(message));
  const start = () =>
    runtime().then(
      ({ wasm, crashed }) => wasm.startSite(crashed),
      (error) => complain(startFailure(error)),
    );
  recoverables.add({
    salvage() {},
    restart: start,
    giveUp: (cause) => complain(`This page crashed twice, and only its boards still work. What you have saved is kept. ${cause}`),
  });
  start();
}
