import { store } from "./store.js";

/** @typedef {{ key: string, origin: string, code: string, time: number }} Draft `origin` is the code it was begun from. */

/** Drafts keep what has been typed in one language, on any board. A draft is only ever overwritten by its own next edit. */
export class Drafts {
  #prefix;
  /** This is the draft that was last saved, which further typing continues. @type {Draft | undefined} */
  #latest;

  /** @param {string} language */
  constructor(language) {
    this.#prefix = `draft:${language}:`;
  }

  /** @returns {Draft[]} The latest first. */
  all() {
    return store.items(this.#prefix).map(([key, text]) => read(key, text)).sort((a, b) => b.time - a.time);
  }

  /**
   * Continues the draft that reads `before`, or begins a new one.
   * @param {string} before
   * @param {string} code
   */
  save(before, code) {
    const time = Math.max(Date.now(), (this.#latest?.time ?? 0) + 1);
    // Another tab may have gone on with the last draft.
    const own = this.#latest && read(this.#latest.key, store.get(this.#latest.key) ?? "");
    const { key = this.#prefix + time, origin = before } = (own?.code === before ? own : this.all().find((draft) => draft.code === before)) ?? {};
    this.#latest = { key, origin, code, time };
    store.set(key, JSON.stringify({ origin, code, time }));
    store.announce();
  }
}

/**
 * Keeps code that was opened from a file.
 * @param {string} language
 * @param {string} code
 */
export function keepDraft(language, code) {
  new Drafts(language).save(code, code);
}

/** Gives the language that was last typed in. */
export function latestLanguage() {
  const [latest] = store.items("draft:").map(([key, text]) => read(key, text)).sort((a, b) => b.time - a.time);
  return latest?.key.split(":")[1];
}

/**
 * A draft that has been damaged is offered as it is.
 * @param {string} key
 * @param {string} text
 * @returns {Draft}
 */
function read(key, text) {
  const damaged = { key, origin: "", code: text, time: 0 };
  try {
    return { ...damaged, ...JSON.parse(text), key };
  } catch {
    return damaged;
  }
}
