//! Bundled with the shell in `src/js`, this is `qboard.js`.

mod bindings;

fn main() {}
