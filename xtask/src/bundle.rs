//! Turns Trunk's output into classic scripts with the WebAssembly inside, which also load from disk.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use qboard_unpack::streams;
use xshell::{Shell, cmd};

use crate::tools::project_root;
use crate::{say, shrink};

const BUDGET_BYTES: usize = 500_000;

/// In the order in which they need each other.
const EMBED_SCRIPTS: &[&str] = &[
    "unpack",
    "runtime",
    "result",
    "run",
    "addons",
    "sandbox-worker",
    "sandbox",
    "drafts",
    "editor",
    "element",
    "embed",
];
const SITE_SCRIPTS: &[&str] = &["unpack", "site"];
const FONTS: &[(&str, u32, &str)] =
    &[("Qboard Text", 400, "text-regular"), ("Qboard Text", 600, "text-semibold"), ("Qboard Maths", 400, "maths")];

pub fn bundle() -> Result<()> {
    let staging = PathBuf::from(std::env::var_os("TRUNK_STAGING_DIR").context("only Trunk runs this command")?);
    let assets = project_root().join("assets");

    let mut stylesheets =
        fs::read_dir(assets.join("board"))?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    stylesheets.sort();
    let styles = stylesheets.iter().map(fs::read_to_string).collect::<Result<String, _>>()?;
    ensure!(!styles.contains(['`', '\\']) && !styles.contains("${"), "the styles must fit in a template literal");
    let mut fonts = String::new();
    for (family, weight, file) in FONTS {
        let data = BASE64_STANDARD.encode(fs::read(assets.join(format!("fonts/{file}.woff2")))?);
        fonts += &format!("{{ family: \"{family}\", weight: \"{weight}\", data: \"{data}\" }},");
    }
    let unpacker = format!("const UNPACKER = \"{}\";", BASE64_STANDARD.encode(gzip(&build_unpacker(&staging)?)?));
    let constants =
        format!("{unpacker}\nconst STYLES = `{}`;\nconst FONTS = [{fonts}];", shrink::text(&styles, "css")?);
    let embed = script(&staging, "embed", &constants, EMBED_SCRIPTS)?;
    let site = script(&staging, "site", &unpacker, SITE_SCRIPTS)?;
    fs::write(staging.join("qboard.js"), embed)?;
    fs::write(staging.join("site.js"), site)?;
    let page = fs::read_to_string(staging.join("index.html"))?;
    let is_for_trunk = |line: &&str| line.contains("data-trunk") || line.contains("<!--") || line.trim().is_empty();
    fs::write(
        staging.join("index.html"),
        page.lines().filter(|line| !is_for_trunk(line)).collect::<Vec<_>>().join("\n"),
    )?;
    fs::copy(assets.join("fonts/LICENSE"), staging.join("FONT-LICENSE.txt"))?;
    crate::addons::write(&staging)
}

/// Consumes the two files that wasm-bindgen made of `binary`.
fn script(staging: &Path, binary: &str, constants: &str, shell: &[&str]) -> Result<String> {
    let (glue_path, wasm_path) = (staging.join(format!("{binary}.js")), staging.join(format!("{binary}_bg.wasm")));
    let (wasm, glue) = shrink::module(&wasm_path, fs::read_to_string(&glue_path)?)?;
    let (length, wasm) = (wasm.len(), BASE64_STANDARD.encode(compress(&wasm)?));
    fs::remove_file(glue_path)?;
    fs::remove_file(wasm_path)?;
    let read = |name| fs::read_to_string(project_root().join(format!("src/js/{name}.js")));
    let shell = shell.iter().map(read).collect::<Result<String, _>>()?;
    let version = env!("CARGO_PKG_VERSION");
    let script = format!(
        "/*! Qboard {version}, MIT licence. Fonts: Inter and STIX Two, SIL Open Font License 1.1. */\n\
         (() => {{\n\"use strict\";\nconst WASM = \"{wasm}\";\nconst WASM_LENGTH = {length};\n{constants}\n\
         function glue() {{\n{glue}\nreturn wasm_bindgen;\n}}\n{shell}}})();\n"
    );
    let script = shrink::text(&script, "js")?;
    // A host page may be in any encoding.
    ensure!(script.is_ascii(), "the scripts and styles must be ASCII");
    Ok(script)
}

fn build_unpacker(staging: &Path) -> Result<Vec<u8>> {
    let shell = Shell::new()?;
    let (target, small) = (project_root().join("target/unpack"), staging.join("unpack.wasm"));
    let build = cmd!(
        shell,
        "cargo rustc --quiet --package qboard-unpack --crate-type cdylib --profile unpack --target wasm32-unknown-unknown"
    );
    build.arg("--target-dir").arg(&target).quiet().run()?;
    let built = target.join("wasm32-unknown-unknown/unpack/qboard_unpack.wasm");
    fs::copy(built, &small)?;
    let (module, _) = shrink::module(&small, String::new())?;
    fs::remove_file(small)?;
    Ok(module)
}

/// Base64 of a binary compresses badly, so the binary is compressed first.
fn compress(module: &[u8]) -> Result<Vec<u8>> {
    // Instructions have no fixed width, so their position says nothing.
    let options = LzmaOptions { lc: 2, pb: 0, nice_len: 273, dict_size: 2 << 20, ..LzmaOptions::with_preset(9) };
    let (split, mut joined) = (streams::split(module), vec![0; module.len()]);
    ensure!(streams::join(&split, &mut joined).is_some() && joined == module, "the module's streams do not join up");
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(split.len() as u64))?;
    writer.write_all(&split)?;
    Ok(writer.finish()?)
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Measures with ordinary gzip, as a web server would send it.
pub fn check_budget(script: &Path) -> Result<()> {
    let size = gzip(&fs::read(script)?)?.len();
    say(&format!("qboard.js is {} KB gzipped, of the {} KB allowed", size / 1000, BUDGET_BYTES / 1000));
    // Without Node.js nothing is minified, and the site should build all the same.
    ensure!(size <= BUDGET_BYTES || !project_root().join("node_modules").exists(), "qboard.js is over its budget");
    Ok(())
}
