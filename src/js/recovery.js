/* global forgetCrashed */
/* exported patients, watchForCrashes */

/**
 * @typedef {object} Patient
 * @property {() => void} salvage Lets go of the crashed module, and keeps the scenario.
 * @property {() => Promise<unknown>} revive
 * @property {() => void} giveUp
 */

/** The boards that are in the page. @type {Set<Patient>} */
const patients = new Set();

/**
 * Boards share one instance, which a trap leaves in no known state. They come back on a fresh one, each in turn, so
 * that one which crashes it again is known and left out.
 */
function watchForCrashes() {
  /** @type {Patient | undefined} */
  let suspect;
  let crashes = 0;
  async function recover() {
    if (!forgetCrashed()) return;
    const crash = ++crashes;
    patients.forEach((patient) => patient.salvage());
    suspect?.giveUp();
    for (suspect of [...patients]) {
      await Promise.race([suspect.revive(), new Promise((resolve) => setTimeout(resolve, 1000))]);
      if (crash !== crashes) return;
    }
    suspect = undefined;
  }
  for (const name of ["error", "unhandledrejection"]) addEventListener(name, () => setTimeout(recover));
}
