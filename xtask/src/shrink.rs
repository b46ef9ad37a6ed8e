//! Makes a module, and the scripts and styles around it, as small as they go.

use std::fs;
use std::path::Path;

use anyhow::Result;
use walrus::ir::Value;
use walrus::{ConstExpr, Data, DataKind, FunctionKind, Module, ModuleConfig};
use xshell::{Shell, cmd};

use crate::tools::project_root;

const FEATURES: [&str; 3] = ["--enable-simd", "--enable-bulk-memory", "--enable-nontrapping-float-to-int"];
const PASSES: [&str; 8] = [
    "--one-caller-inline-max-function-size=10",
    "-Oz",
    "--gufa",
    "--zero-filled-memory",
    "-Oz",
    "--low-memory-unused",
    "--reorder-functions-by-name",
    // Alignments are only hints, and ones that are all alike compress to nothing.
    "--dealign",
];

/// Parts of the names of the functions with which the standard library panics.
const PANICS: [&str; 9] = [
    "::panicking::",
    "::unwrap_failed",
    "::expect_failed",
    "::slice_index_fail",
    "::slice_error_fail",
    "::len_mismatch_fail",
    "::panic_already_",
    "::capacity_overflow",
    "::raw_vec::handle_error",
];

pub fn is_release() -> bool {
    std::env::var("TRUNK_PROFILE").is_ok_and(|profile| profile == "release")
}

/// Rewrites the module at `path`, and gives it with the `glue` to match.
pub fn module(path: &Path, mut glue: String) -> Result<(Vec<u8>, String)> {
    // A debug build keeps its panics' messages.
    if is_release() {
        let mut module = ModuleConfig::new().generate_producers_section(false).parse_file(path)?;
        trap_on_panic(&mut module);
        forget_source_locations(&mut module);
        shorten_names(&mut module, &mut glue);
        module.emit_wasm_file(path)?;
        let shell = Shell::new()?;
        cmd!(shell, "wasm-opt {FEATURES...} {PASSES...} {path} -o {path}").quiet().run()?;
    }
    Ok((fs::read(path)?, glue))
}

/// The checks stay, and the code that words their messages goes.
fn trap_on_panic(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let name = format!("{:#}", rustc_demangle::demangle(function.name.as_deref().unwrap_or_default()));
        let is_panic =
            (name.starts_with("core") || name.starts_with("alloc")) && PANICS.iter().any(|part| name.contains(part));
        if let (true, FunctionKind::Local(code)) = (is_panic, &mut function.kind) {
            let mut body = code.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
}

/// Blanks what only panics read, and with it the paths of the machine that built the module. A location is four words:
/// the address and the length of a path that ends in ".rs" and a zero, a line, and a column.
fn forget_source_locations(module: &mut Module) {
    let Some(id) = module.data.iter().find(|data| data.name.as_deref() == Some(".rodata")).map(Data::id) else {
        return;
    };
    let Data { kind: DataKind::Active { offset: ConstExpr::Value(Value::I32(base)), .. }, value: bytes, .. } =
        module.data.get_mut(id)
    else {
        return;
    };
    let original = bytes.clone();
    let words: Vec<usize> = original.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word) as usize).collect();
    for (index, record) in words.windows(4).enumerate() {
        let &[address, length, line, column] = record else { continue };
        let start = address.wrapping_sub(*base as usize);
        let is_path =
            start < original.len() && original.get(start..=start + length).is_some_and(|path| path.ends_with(b".rs\0"));
        if is_path && (1..100_000).contains(&line) && (1..1000).contains(&column) {
            bytes[start..start + length].fill(0);
            bytes[4 * index..][..16].fill(0);
        }
    }
}

/// wasm-bindgen's names end in hashes, which do not compress.
fn shorten_names(module: &mut Module, glue: &mut String) {
    let imports = module.imports.iter_mut().map(|import| &mut import.name);
    let names = imports.chain(module.exports.iter_mut().map(|export| &mut export.name));
    let is_hashed =
        |name: &&mut String| name.len() > 20 && name.bytes().rev().take(16).all(|byte| byte.is_ascii_hexdigit());
    for (index, name) in names.filter(is_hashed).enumerate() {
        let short = format!("w{index}");
        (*glue, *name) = (glue.replace(&*name, &short), short);
    }
}

/// Minifies "js" or "css" with esbuild. A bare `trunk serve` may be without that, and then gets the text as it is.
pub fn text(source: &str, language: &str) -> Result<String> {
    let root = project_root();
    let Ok(esbuild) = which::which_in("esbuild", Some(root.join("node_modules/.bin")), &root) else {
        return Ok(source.into());
    };
    let shell = Shell::new()?;
    Ok(cmd!(shell, "{esbuild} --minify --loader={language} --log-level=warning").stdin(source).quiet().read()?)
}
