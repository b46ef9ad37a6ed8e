/* exported Drafts */

/** @typedef {{ key: string, origin: string, code: string, time: number }} Draft `origin` is the code it was begun from. */

/** What has been typed into one board in one language. A draft is only ever overwritten by its own next edit. */
class Drafts {
  #prefix;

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
   * Continues the draft that reads `before`, or begins a new one.
   * @param {string} before
   * @param {string} code
   */
  save(before, code) {
    const time = Date.now();
    const { key = this.#prefix + time, origin = before } = this.all().find((draft) => draft.code === before) ?? {};
    try {
      localStorage.setItem(key, JSON.stringify({ origin, code, time }));
    } catch {
      // Without storage, the site's address still holds the code.
    }
  }
}
