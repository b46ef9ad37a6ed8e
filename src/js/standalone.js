/* global qboardScript */

// The files that let a board run somewhere else.

/** A page on disk cannot fetch a script, so its text is taken from the function that `xtask/src/bundle.rs` wraps around it. */
const scriptText = () => `/*! Qboard, MIT licence. Fonts: Inter and STIX Two, SIL Open Font License 1.1. */(${qboardScript})()`;

export const ownScript = () => new Blob([scriptText()], { type: "text/javascript" });

/** @param {string} address */
export const canFetch = (address) => origin.startsWith("http") && address.startsWith(`${origin}/`);

/** @param {string} address */
export async function siteZip(address) {
  const response = await fetch(address).catch(() => undefined);
  if (response?.ok) return response.blob();
  throw new Error(response ? "This copy of the site has no qboard-site.zip." : "The zip could not be downloaded. Connect to the internet, and try again.");
}

/**
 * Makes a page with the board and this script inside.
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
    `<script data-site="${escape(site)}">${scriptText()}</script>`,
  ];
  return new Blob([page.join("\n")], { type: "text/html" });
}
