import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target"] },
  js.configs.recommended,
  { files: ["src/offline/*.js"], languageOptions: { sourceType: "script", globals: globals.serviceworker } },
  { files: ["src/{js,addons}/*.{js,mjs}"], languageOptions: { globals: globals.browser } },
  { files: ["python/qboard/*.js"], languageOptions: { globals: { ...globals.browser, Qboard: "readonly" } } },
  { files: ["crates/lab/src/code/starter.js"], rules: { "no-unused-vars": "off" } },
  { files: ["tests/**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser, Qboard: "readonly" } } },
];
