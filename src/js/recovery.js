// Brings the page back after a crash of the WebAssembly instance, which is then in no known state.

import { inspectError } from "./runtime.js";

/**
 * A recoverable is a user of the instance: a board, or the site's own code.
 * @typedef {object} Recoverable
 * @property {() => void} salvage Lets go of the crashed instance, and keeps what the user had.
 * @property {() => Promise<unknown>} restart Starts again on a fresh instance.
 * @property {(cause: string) => void} giveUp Shows why it has been stopped for good.
 */

/** A crash soon after a restart has finished is still blamed on what was restarted. */
const AFTERMATH_MS = 50;
/** A slow restart holds up the others for no longer than this. */
const PATIENCE_MS = 1000;

/** @type {Set<Recoverable>} */
export const recoverables = new Set();

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** After a crash, restarts the recoverables one by one, so that one which crashes again is known and left out. */
export function watchForCrashes() {
  /** @type {Recoverable | undefined} */
  let suspect;
  let crashes = 0;

  /** @param {unknown} error */
  async function recover(error) {
    const cause = await inspectError(error);
    if (cause === undefined) return;
    const crash = ++crashes;
    recoverables.forEach((recoverable) => recoverable.salvage());
    if (suspect) {
      recoverables.delete(suspect);
      suspect.giveUp(cause);
    }
    for (const recoverable of [...recoverables]) {
      // Restarting the site replaces the boards that it has made.
      if (!recoverables.has(recoverable)) continue;
      suspect = recoverable;
      await Promise.race([suspect.restart().then(() => sleep(AFTERMATH_MS)), sleep(PATIENCE_MS)]);
      if (crash !== crashes) return;
    }
    suspect = undefined;
  }

  addEventListener("error", ({ error, message }) => recover(error ?? message));
  addEventListener("unhandledrejection", ({ reason }) => recover(reason));
}
