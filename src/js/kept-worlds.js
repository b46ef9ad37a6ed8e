// Worlds that are too large for an address or for `store.js`, in IndexedDB. `src/kept.rs` names them.

/** Older worlds are dropped, so that the browser's storage does not fill up. */
const MOST_KEPT = 8;
const WORLDS = "worlds";

/** The method of `<q-board>` that only the site calls. It is a symbol, so that it is no part of the public interface. */
export const KEPT_LINK = Symbol("keptLink");

/**
 * Does one transaction, and gives the result of the request that `action` returns.
 * @template T
 * @param {(worlds: IDBObjectStore) => IDBRequest<T>} action
 * @returns {Promise<T>}
 */
function withWorlds(action) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("qboard", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(WORLDS).createIndex("time", "time");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(WORLDS, "readwrite");
      const request = action(transaction.objectStore(WORLDS));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export const keptWorlds = {
  /** @param {import("./element.js").QBoard} board */
  link: (board) => board[KEPT_LINK](),

  /**
   * @param {string} name
   * @param {string} json
   */
  async set(name, json) {
    await withWorlds((worlds) => {
      worlds.put({ json, time: Date.now() }, name);
      const byAge = worlds.index("time").getAllKeys();
      byAge.onsuccess = () => byAge.result.slice(0, -MOST_KEPT).forEach((old) => worlds.delete(old));
      return byAge;
    });
  },

  /**
   * @param {string} name
   * @returns {Promise<string | undefined>}
   */
  get: async (name) => (await withWorlds((worlds) => worlds.get(name)))?.json,
};
