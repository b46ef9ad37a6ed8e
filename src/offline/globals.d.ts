// `xtask/src/site.rs` puts these two constants before `offline.js`.

declare const FILES: string[];
declare const VERSION: string;
