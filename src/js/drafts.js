/** @typedef {{ key: string, origin: string, code: string, time: number }} Draft `origin` is the code it was begun from. */

/** Drafts keep what has been typed into one board in one language. A draft is only ever overwritten by its own next edit. */
export class Drafts {
  #prefix;
  /** This is the draft that was last saved, which further typing continues. @type {Draft | undefined} */
  #latest;

  /** @param {string} place */
  constructor(place) {
    this.#prefix = `qboard-draft:${place}:`;
  }

  /** @returns {Draft[]} The latest first. */
  all() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
      return keys.map((key) => ({ ...JSON.parse(localStorage[key]), key })).sort((a, b) => b.time - a.time);
    } catch {
      return [];
    }
  }

  /**
   * Tells whether the last draft saved reads `code`, and no other tab has gone on with it.
   * @param {string} code
   */
  #isUntouched(code) {
    try {
      return this.#latest?.code === code && JSON.parse(localStorage[this.#latest.key]).code === code;
    } catch {
      return false;
    }
  }

  /**
   * Continues the draft that reads `before`, or begins a new one. It tells whether the browser has stored it.
   * @param {string} before
   * @param {string} code
   */
  save(before, code) {
    const time = Date.now();
    const { key = this.#prefix + time, origin = before } = (this.#isUntouched(before) ? this.#latest : this.all().find((draft) => draft.code === before)) ?? {};
    this.#latest = { key, origin, code, time };
    try {
      localStorage.setItem(key, JSON.stringify({ origin, code, time }));
      return true;
    } catch {
      return false;
    }
  }
}
