// What `cargo xtask bundle` puts before `offline.js`.

declare const FILES: string[];
declare const VERSION: string;
