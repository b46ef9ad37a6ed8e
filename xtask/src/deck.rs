//! The example lecture, with its own copy of reveal.js so that it runs from disk.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::tools::project_root;

/// These are each file's place in the npm package, and its name beside the deck.
const REVEAL_FILES: [(&str, &str); 4] = [
    ("dist/reveal.js", "reveal.js"),
    ("dist/reveal.css", "reveal.css"),
    ("dist/plugin/notes.js", "notes.js"),
    ("LICENSE", "LICENSE.txt"),
];

pub fn write(staging: &Path) -> Result<()> {
    let (reveal, deck) = (project_root().join("node_modules/reveal.js"), staging.join("deck"));
    fs::create_dir_all(deck.join("reveal"))?;
    for (source, name) in REVEAL_FILES {
        copy(&reveal.join(source), &deck.join("reveal").join(name))?;
    }
    for entry in fs::read_dir(project_root().join("assets/deck"))? {
        let entry = entry?;
        copy(&entry.path(), &deck.join(entry.file_name()))?;
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::copy(from, to).map(drop).with_context(|| format!("copying {}", from.display()))
}
