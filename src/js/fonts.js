// The board's fonts, which the bundler puts into the script as base64.

import maths from "../../assets/fonts/maths.woff2";
import regular from "../../assets/fonts/text-regular.woff2";
import semibold from "../../assets/fonts/text-semibold.woff2";
import { fromBase64 } from "./base64.js";

const FONTS = [
  { family: "Qboard Text", weight: "400", data: regular },
  { family: "Qboard Text", weight: "600", data: semibold },
  { family: "Qboard Maths", weight: "400", data: maths },
];

/** @type {Promise<unknown> | undefined} */
let loading;

/**
 * Adds the fonts to the document, since a shadow root cannot declare any. If the browser refuses them, the system's
 * fonts are used.
 */
export function loadFonts() {
  return (loading ??= Promise.all(
    FONTS.map(async ({ family, weight, data }) => document.fonts.add(await new FontFace(family, fromBase64(data), { weight }).load())),
  ).catch((error) => console.warn(`Qboard's fonts did not load: ${error}`)));
}

/** Gives the CSS that declares the fonts, for an exported SVG. */
export function fontFaces() {
  return FONTS.map(({ family, weight, data }) => `@font-face{font-family:"${family}";font-weight:${weight};src:url(data:font/woff2;base64,${data})}`).join("");
}
