//! The files of the Python wheel. They are gathered here so that a build needs neither Python nor the network.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::package::{Entry, VERSION, read};
use crate::tools::project_root;

pub const TAG: &str = "py3-none-any";
/// Every build has Node.js, which saves a crate for this one use.
const SHA_256: &str = "crypto.hash('sha256', fs.readFileSync(0), 'base64url')";

pub fn entries(shell: &Shell, dist: &Path) -> Result<Vec<Entry>> {
    let (root, info) = (project_root(), format!("qboard-{VERSION}.dist-info"));
    let mut entries = vec![("qboard/qboard.js".to_owned(), read(&dist.join("qboard.js"))?)];
    for item in fs::read_dir(root.join("python/qboard"))? {
        let path = item?.path();
        if path.extension().is_some_and(|ending| ending == "py" || ending == "js" || ending == "typed") {
            entries.push((format!("qboard/{}", path.file_name().unwrap_or_default().display()), read(&path)?));
        }
    }
    entries.sort();
    let about = format!("Wheel-Version: 1.0\nGenerator: xtask\nRoot-Is-Purelib: true\nTag: {TAG}\n");
    entries.extend([
        (format!("{info}/licenses/LICENSE"), read(&root.join("LICENSE"))?),
        (format!("{info}/licenses/FONT-LICENSE.txt"), read(&dist.join("FONT-LICENSE.txt"))?),
        (format!("{info}/METADATA"), metadata(&root.join("python"))?.into()),
        (format!("{info}/WHEEL"), about.into()),
    ]);

    let mut record = String::new();
    for (name, contents) in &entries {
        let hash = cmd!(shell, "node --print {SHA_256}").quiet().stdin(contents).read()?;
        record += &format!("{name},sha256={hash},{}\n", contents.len());
    }
    entries.push((format!("{info}/RECORD"), format!("{record}{info}/RECORD,,\n").into()));
    Ok(entries)
}

fn metadata(folder: &Path) -> Result<String> {
    let project = fs::read_to_string(folder.join("pyproject.toml"))?;
    // A string or a list of strings on one line of TOML is also JSON.
    let field = |key: &str| -> Result<Vec<String>> {
        let text = project.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "));
        let value: Value = serde_json::from_str(text.unwrap_or_default())
            .with_context(|| format!("python/pyproject.toml must have {key} on one line"))?;
        Ok(serde_json::from_value(if value.is_array() { value } else { [value].into() })?)
    };
    ensure!(field("version")? == [VERSION], "python/pyproject.toml must have the version {VERSION}, like Cargo.toml");

    let mut text = "Metadata-Version: 2.4\n".to_owned();
    for (heading, key) in [
        ("Name", "name"),
        ("Version", "version"),
        ("Summary", "description"),
        ("License-Expression", "license"),
        ("Requires-Python", "requires-python"),
        ("Requires-Dist", "dependencies"),
    ] {
        text.extend(field(key)?.iter().map(|value| format!("{heading}: {value}\n")));
    }
    text += "License-File: LICENSE\nLicense-File: FONT-LICENSE.txt\nDescription-Content-Type: text/markdown\n\n";
    Ok(text + &fs::read_to_string(folder.join("README.md"))?)
}
