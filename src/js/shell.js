// All that Rust imports with `js_namespace = shell`, except `reportPanic`, which each instance has its own of.

export { CodeEditor, readCodeFiles } from "./editor.js";
export { fontFaces } from "./fonts.js";
export { Sandbox } from "./sandbox.js";
export { standalonePage } from "./standalone.js";
