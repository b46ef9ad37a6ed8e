// All that Rust imports with `js_namespace = shell`, except `reportPanic`, which each instance has its own of.

export { CodeEditor, readHandIns } from "./editor.js";
export { keepDraft, latestLanguage } from "./drafts.js";
export { fontFaces } from "./fonts.js";
export { keptWorlds } from "./kept-worlds.js";
export { Sandbox } from "./sandbox.js";
export { canFetch, ownScript, siteZip, standalonePage } from "./standalone.js";
export { store } from "./store.js";
