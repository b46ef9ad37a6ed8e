//! Writes the lab's add-ons: the code editor, Python and NumPy. `qboard.js` loads them when the lab first needs them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools::project_root;
use crate::{esbuild, say};

const PYODIDE_FILES: [&str; 5] =
    ["pyodide-lock.json", "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"];
/// This is NumPy's own build, for the Python and the platform of the Pyodide in `package.json`.
const NUMPY: &str = "numpy==2.6.0";
const NUMPY_TARGET: [&str; 4] = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"];
const NUMPY_WHEEL: &str = "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl";

const LICENCES: &str = "\
qboard-editor.js holds CodeMirror and Lezer (Marijn Haverbeke and others) and fflate (Arjun Barrett), under the MIT licence.
python/ holds Pyodide, unchanged, under the Mozilla Public License 2.0; its source is at https://github.com/pyodide/pyodide.
In it is CPython, under the Python Software Foundation License. NumPy's licences are inside its wheel.
";

fn numpy_wheel() -> PathBuf {
    project_root().join("target/numpy").join(NUMPY_WHEEL)
}

/// The lab works without NumPy, so a machine without pip only gets a note.
pub fn fetch_numpy(shell: &Shell) {
    let folder = project_root().join("target/numpy");
    let download = cmd!(
        shell,
        "python3 -m pip download --quiet --no-deps --only-binary=:all: {NUMPY_TARGET...} --dest {folder} {NUMPY}"
    );
    if !numpy_wheel().exists() && download.quiet().ignore_stderr().run().is_err() {
        say("pip could not fetch NumPy, so the lab's Python will be without it");
    }
}

pub fn write(staging: &Path) -> Result<()> {
    let (root, python) = (project_root(), staging.join("python"));
    let (packages, sources) = (root.join("node_modules"), root.join("src/addons"));
    fs::write(staging.join("qboard-editor.js"), esbuild::bundle("src/addons/editor.js", &[])?)?;

    fs::create_dir_all(&python)?;
    for (folder, names) in [(packages.join("pyodide"), &PYODIDE_FILES[..]), (sources, &["runner.mjs", "harness.py"])] {
        names.iter().try_for_each(|name| fs::copy(folder.join(name), python.join(name)).map(drop))?;
    }
    if numpy_wheel().exists() {
        fs::copy(numpy_wheel(), python.join("numpy.whl"))?;
    }
    Ok(fs::write(staging.join("ADD-ON-LICENSES.txt"), LICENCES)?)
}
