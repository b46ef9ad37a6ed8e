// The one place where Qboard keeps anything in the browser. `crates/course/src/stored.rs` says what the keys are.
// Each fact has a key of its own, so that two tabs never overwrite each other.

/** Every key begins with this, which holds the format's version. `page.js` reads the theme from here too. */
const PREFIX = "qboard-1:";
/** Drafts were once kept apart, under the page, the board and the language that they were typed in. */
const OLD_DRAFT = /^qboard-draft:.*:(python|javascript):(\d+)$/s;

/** The browser has refused to store these items, so they last only while the page is open. @type {Map<string, string>} */
const unkept = new Map();
let hasAskedToPersist = false;

/**
 * Gives `undefined` where storage is blocked or full.
 * @template T
 * @param {(storage: Storage) => T} action
 */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}

/** @param {Storage} storage */
function migrateDrafts(storage) {
  for (const oldKey of Object.keys(storage)) {
    const [, language, time] = OLD_DRAFT.exec(oldKey) ?? [];
    if (!language) continue;
    const [key, text] = [`draft:${language}:${time}`, storage[oldKey]];
    // A copy may not fit beside the original, and the original stays until one is stored.
    if (withStorage(() => (storage.setItem(PREFIX + key, text), true))) storage.removeItem(oldKey);
    else if (!unkept.has(key)) unkept.set(key, text);
  }
}

export const store = {
  /**
   * Gives each key that begins with `prefix`, and its text.
   * @param {string} prefix
   * @returns {[string, string][]}
   */
  items(prefix) {
    withStorage(migrateDrafts);
    const kept = withStorage(Object.keys)?.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
    const keys = [...new Set([...(kept ?? []), ...unkept.keys()])].filter((key) => key.startsWith(prefix));
    return keys.map((key) => [key, store.get(key) ?? ""]);
  },

  /** @param {string} key */
  get: (key) => unkept.get(key) ?? withStorage((storage) => storage.getItem(PREFIX + key)) ?? undefined,

  /**
   * Stores an item. If the browser refuses, the page holds on to it.
   * @param {string} key
   * @param {string} text
   */
  set(key, text) {
    if (withStorage((storage) => (storage.setItem(PREFIX + key, text), true))) unkept.delete(key);
    else unkept.set(key, text);
    // Without this, Safari deletes a site's storage after seven days without a visit. A refusal changes nothing.
    if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
    hasAskedToPersist = true;
  },

  /** @param {string} key */
  remove(key) {
    unkept.delete(key);
    withStorage((storage) => storage.removeItem(PREFIX + key));
  },

  /** Tells whether something will be lost when the page closes. */
  hasUnkept: () => unkept.size > 0,

  /** Tells this page that something has changed. Other tabs get the browser's own `storage` event. */
  announce: () => void dispatchEvent(new Event("qboard-stored")),
};
