/* global qboardScript */

/**
 * Makes a page with the board and this script inside. A page on disk cannot fetch a script, so the script's text is
 * taken from the function that `xtask/src/bundle.rs` wraps around it.
 * @param {string} json The scenario.
 * @param {string} site The page that the board's links open.
 */
export function standalonePage(json, site) {
  const escape = (/** @type {string} */ text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const page = [
    `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">`,
    `<title>${escape(String(JSON.parse(json).view?.title ?? "Qboard"))}</title><link rel="icon" href="data:,">`,
    `<style>html,body,q-board{height:100%;margin:0;color-scheme:light dark}</style>`,
    `<q-board scenario="${escape(json)}"></q-board>`,
    `<script data-site="${escape(site)}">/* Qboard, MIT licence. Fonts: SIL Open Font License 1.1. */(${qboardScript})()</script>`,
  ];
  return new Blob([page.join("\n")], { type: "text/html" });
}
