//! Turns Trunk's output into classic scripts with the WebAssembly inside, which also load from disk.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use qboard_unpack::{CONTEXT_BITS, WINDOW_BYTES, powers_of_five, streams};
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
    "links",
    "sight",
    "clicker",
    "extras",
    "recovery",
    "markup",
    "element",
    "embed",
];
const SITE_SCRIPTS: &[&str] = &["unpack", "site"];
/// What the add-on's module calls in the shell; see `src/js/extras.js`.
const SHELL_FOR_EXTRAS: &str = "CodeEditor, Sandbox, mountSidecar, readCodeFiles";
const FONTS: &[(&str, u32, &str)] =
    &[("Qboard Text", 400, "text-regular"), ("Qboard Text", 600, "text-semibold"), ("Qboard Maths", 400, "maths")];

pub fn write(staging: &Path) -> Result<()> {
    let assets = project_root().join("assets");

    let mut fonts = String::new();
    for (family, weight, file) in FONTS {
        let data = BASE64_STANDARD.encode(fs::read(assets.join(format!("fonts/{file}.woff2")))?);
        fonts += &format!("{{ family: \"{family}\", weight: \"{weight}\", data: \"{data}\" }},");
    }
    let unpacker = format!("const UNPACKER = \"{}\";", BASE64_STANDARD.encode(gzip(&build_unpacker(staging)?)?));
    let constants = format!("{unpacker}\nconst STYLES = `{}`;\nconst FONTS = [{fonts}];", styles("board")?);
    let [embed, extras, site] = std::thread::scope(|scope| {
        ["embed", "extras", "site"]
            .map(|binary| scope.spawn(move || program(staging, binary)))
            .map(|packing| packing.join().expect("packing does not panic"))
    });
    // A function's source is its text, so a board can put these two into a page without fetching them.
    let embed =
        format!("(function qboard() {{\n\"use strict\";\n{}{constants}\n{}}})();", embed?, shell(EMBED_SCRIPTS)?);
    let extras = format!(
        "globalThis.QboardExtras = ({{ {SHELL_FOR_EXTRAS} }}) => {{\n{}return {{ ...PROGRAM, styles: `{}` }};\n}};",
        extras?,
        styles("extras")?
    );
    let site = format!("(() => {{\n\"use strict\";\n{}{unpacker}\n{}}})();", site?, shell(SITE_SCRIPTS)?);
    for (name, script) in [("qboard.js", embed), ("qboard-extras.js", extras), ("site.js", site)] {
        fs::write(staging.join(name), finish(&script)?)?;
    }

    fs::copy(assets.join("fonts/LICENSE"), staging.join("FONT-LICENSE.txt"))?;
    crate::addons::write(staging)
}

/// All the stylesheets in a folder of `assets`, in the order of their names.
pub fn styles(folder: &str) -> Result<String> {
    let entries = fs::read_dir(project_root().join("assets").join(folder))?;
    let mut stylesheets = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    stylesheets.sort();
    let styles = stylesheets.iter().map(fs::read_to_string).collect::<Result<String, _>>()?;
    ensure!(!styles.contains(['`', '\\']) && !styles.contains("${"), "the styles must fit in a template literal");
    shrink::text(&styles, "css")
}

fn shell(names: &[&str]) -> Result<String> {
    Ok(names
        .iter()
        .map(|name| fs::read_to_string(project_root().join(format!("src/js/{name}.js"))))
        .collect::<Result<_, _>>()?)
}

/// Consumes the two files that wasm-bindgen made of `binary`, and declares them as `PROGRAM`.
fn program(staging: &Path, binary: &str) -> Result<String> {
    let (glue_path, wasm_path) = (staging.join(format!("{binary}.js")), staging.join(format!("{binary}_bg.wasm")));
    // Yew marks elements with numbers of its own, and one module's boards can lie inside another's.
    let glue = fs::read_to_string(&glue_path)?.replace(".__yew_", &format!(".__{binary}_"));
    let (wasm, glue) = shrink::module(&wasm_path, glue)?;
    let (length, wasm) = (wasm.len(), BASE64_STANDARD.encode(compress(&wasm)?));
    fs::remove_file(glue_path)?;
    fs::remove_file(wasm_path)?;
    Ok(format!(
        "const PROGRAM = {{ wasm: \"{wasm}\", length: {length}, glue: function () {{\n{glue}\nreturn wasm_bindgen;\n}} }};\n"
    ))
}

fn finish(script: &str) -> Result<String> {
    let version = env!("CARGO_PKG_VERSION");
    let script = shrink::text(script, "js")?;
    // A host page may be in any encoding, and may have the script inside it.
    ensure!(script.is_ascii(), "the scripts and styles must be ASCII");
    ensure!(!script.contains("</script") && !script.contains("<!--"), "a script must not end a script element");
    Ok(format!(
        "/*! Qboard {version}, MIT licence. Fonts: Inter and STIX Two, SIL Open Font License 1.1. */\n{script}\n"
    ))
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
    let ([lc, lp, pb], preset_dict) = (CONTEXT_BITS, Some(powers_of_five().as_flattened().to_vec()));
    let effort = if shrink::is_release() {
        LzmaOptions { nice_len: 273, ..LzmaOptions::with_preset(9) }
    } else {
        LzmaOptions::with_preset(0)
    };
    let options = LzmaOptions { lc, lp, pb, dict_size: WINDOW_BYTES, preset_dict, ..effort };
    let (split, mut joined) = (streams::split(module), vec![0; module.len()]);
    ensure!(streams::join(&split, &mut joined).is_some() && joined == module, "the module's streams do not join up");
    let mut writer = LzmaWriter::new_no_header(Vec::new(), &options, false)?;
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
