//! Turns Trunk's output into `qboard.js`: a classic script with the WebAssembly inside, which also loads from disk.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::tools::project_root;
use crate::{esbuild, say};

/// Replaces wasm-bindgen's two files with the script.
pub fn write(staging: &Path) -> Result<()> {
    let (script_path, wasm_path) = (staging.join("qboard.js"), staging.join("qboard_bg.wasm"));
    let generated_path = staging.join("generated.js");
    fs::write(&generated_path, generated_module(&fs::read_to_string(&script_path)?, &fs::read(&wasm_path)?)?)?;
    let alias = format!("--alias:qboard-generated={}", generated_path.display());
    let code = esbuild::bundle("src/js/main.js", &["--format=esm", "--loader:.woff2=base64", &alias])?;
    // A host page may be in any encoding, and may have the script inside it.
    ensure!(code.is_ascii(), "the scripts and styles must be ASCII");
    ensure!(!code.contains("</script") && !code.contains("<!--"), "a script must not end a script element");

    let version = env!("CARGO_PKG_VERSION");
    let licence =
        format!("/*! Qboard {version}, MIT licence. Fonts: Inter and STIX Two, SIL Open Font License 1.1. */");
    // The script is one named function, so that `src/js/standalone.js` can copy its source into an exported page.
    fs::write(script_path, format!("{licence}\n(function qboardScript(){{\"use strict\";{code}}})();\n"))?;
    fs::remove_file(generated_path)?;
    fs::remove_file(wasm_path)?;
    fs::copy(project_root().join("assets/fonts/LICENSE"), staging.join("FONT-LICENSE.txt"))?;
    Ok(())
}

/// Writes the module that `src/js/types.d.ts` declares as `qboard-generated`.
fn generated_module(glue: &str, wasm: &[u8]) -> Result<String> {
    // Base64 compresses badly, so the binary is compressed first.
    let wasm = BASE64_STANDARD.encode(gzip(wasm, Compression::best())?);
    let styles = serde_json::to_string(&esbuild::styles(&stylesheets("board")?)?)?;
    Ok(format!(
        "export const GZIPPED_WASM = \"{wasm}\";\n\
         export const STYLES = {styles};\n\
         export function makeBindings(shell) {{\n{glue}\nreturn wasm_bindgen;\n}}\n"
    ))
}

/// Lists the stylesheets in a folder of `assets`, in the order of their names.
pub fn stylesheets(folder: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(project_root().join("assets").join(folder))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn gzip(bytes: &[u8], level: Compression) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Prints the script's size on disk, and as a web server would send it.
pub fn print_size(script: &Path) -> Result<()> {
    let script = fs::read(script)?;
    let sent = gzip(&script, Compression::default())?;
    say(&format!("qboard.js is {} KB, or {} KB gzipped", script.len() / 1000, sent.len() / 1000));
    Ok(())
}
