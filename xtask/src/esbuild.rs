//! Bundles and minifies scripts and styles with esbuild, which comes from npm.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::tools::project_root;

const OPTIONS: [&str; 2] = ["--minify", "--log-level=warning"];

fn program() -> Result<PathBuf> {
    let root = project_root();
    which::which_in("esbuild", Some(root.join("node_modules/.bin")), &root)
        .context("every build needs Node.js and the packages in node_modules/; run npm ci, or cargo xtask dist")
}

/// Gives one script made of the module `entry`, a path within the project, and all that it imports.
pub fn bundle(entry: &str, options: &[&str]) -> Result<String> {
    let (shell, esbuild, entry) = (Shell::new()?, program()?, project_root().join(entry));
    Ok(cmd!(shell, "{esbuild} {entry} --bundle {OPTIONS...} {options...}").quiet().read()?)
}

/// Gives the stylesheets at `paths` as one.
pub fn styles(paths: &[impl AsRef<Path>]) -> Result<String> {
    let (shell, esbuild) = (Shell::new()?, program()?);
    let joined = paths.iter().map(|path| shell.read_file(path)).collect::<Result<String, _>>()?;
    Ok(cmd!(shell, "{esbuild} --loader=css {OPTIONS...}").stdin(joined).quiet().read()?)
}
