// Writes small reveal.js decks to disk, for the tests and the benchmark.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SITE_ON_DISK } from "./support.mjs";

export const inDist = (name) => new URL(name, SITE_ON_DISK).href;

const SIZE = "width: 1200px; height: 640px; max-width: 100%; max-height: none; border: 0";
export const element = (scenario) => `<q-board style="${SIZE}" scenario='${JSON.stringify(scenario)}'></q-board>`;

export function iframe(scenario) {
  const keys = Object.entries(scenario).map(([key, value]) => `${key}=${encodeURIComponent(typeof value === "string" ? value : JSON.stringify(value))}`);
  return `<iframe style="${SIZE}" allowfullscreen src="${inDist("embed.html")}#${keys.join("&amp;")}"></iframe>`;
}

const KINDS = [{ world: "aima-4x3" }, { world: "cliff" }, { world: "slot-machines" }, { world: "pawn", algorithm: "policy-iteration" }];
export const FORTY_BOARDS = Array.from({ length: 40 }, (_, index) => element(KINDS[index % KINDS.length]));

/** Gives the deck's address, and a function that deletes it. */
export function writeDeck(slides, script = inDist("qboard.js")) {
  const folder = mkdtempSync(join(tmpdir(), "qboard-deck-"));
  writeFileSync(
    join(folder, "index.html"),
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>Deck</title>
    <link rel="stylesheet" href="${inDist("deck/reveal/reveal.css")}">
    <script src="${script}"></script>
    <div class="reveal"><div class="slides">${slides.map((slide) => `<section>${slide}</section>`).join("\n")}</div></div>
    <script src="${inDist("deck/reveal/reveal.js")}"></script>
    <script>Reveal.initialize({ width: 1280, height: 720, transition: "none", pdfSeparateFragments: false })</script>`,
  );
  return { address: pathToFileURL(join(folder, "index.html")).href, remove: () => rmSync(folder, { recursive: true }) };
}
