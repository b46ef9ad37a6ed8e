//! The pages of the site, with their styles and fonts, and the service worker that keeps them offline.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::Result;
use qboard_site_generator::site::Site;

use crate::tools::project_root;
use crate::{bundle, esbuild};

/// The site shares these stylesheets with the boards.
const SHARED_STYLES: [&str; 3] = ["0-colours.css", "2-terms.css", "7-question.css"];
/// These are the site's fonts, each as an npm package and a file in it.
const FONTS: [(&str, &str); 4] = [
    ("@fontsource-variable/inter", "inter-latin-wght-normal.woff2"),
    ("@fontsource-variable/inter", "inter-latin-wght-italic.woff2"),
    ("@fontsource-variable/inter", "inter-greek-wght-normal.woff2"),
    ("@fontsource/stix-two-math", "stix-two-math-latin-400-normal.woff2"),
];

/// Writes the site. This must come after all other files, since the service worker lists what is there.
pub fn write(staging: &Path) -> Result<()> {
    let root = project_root();
    let front = fs::read_to_string(staging.join("index.html"))?;
    let is_for_trunk = |line: &&str| line.contains("data-trunk") || line.contains("<!--") || line.trim().is_empty();
    let front = front.lines().filter(|line| !is_for_trunk(line)).collect::<Vec<_>>().join("\n");
    for (name, page) in Site::read(&root)?.render(&front)?.into_iter().chain([("index.html".into(), front)]) {
        fs::write(staging.join(name), page)?;
    }
    fs::copy(root.join("assets/embed.html"), staging.join("embed.html"))?;
    fs::write(staging.join("page.js"), esbuild::bundle("src/js/page.js", &[])?)?;

    let shared = SHARED_STYLES.map(|name| root.join("assets/board").join(name));
    fs::write(staging.join("site.css"), esbuild::styles(&[&shared[..], &bundle::stylesheets("site")?].concat())?)?;
    fs::create_dir_all(staging.join("fonts"))?;
    for (package, name) in FONTS {
        let source = root.join("node_modules").join(package).join("files").join(name);
        fs::copy(source, staging.join("fonts").join(name))?;
    }

    let (mut files, mut version) = (files_in(staging, "")?, DefaultHasher::new());
    files.sort();
    files.iter().try_for_each(|file| fs::read(staging.join(file)).map(|bytes| bytes.hash(&mut version)))?;
    files.retain(|file| !file.starts_with("python/"));
    let worker = fs::read_to_string(root.join("src/offline/offline.js"))?;
    let worker = format!("const FILES = {files:?};\nconst VERSION = \"{:x}\";\n{worker}", version.finish());
    Ok(fs::write(staging.join("offline.js"), worker)?)
}

/// Lists the files under `folder`, with forward slashes on every system.
fn files_in(folder: &Path, prefix: &str) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().display());
        files.extend(if path.is_dir() { files_in(&path, &format!("{name}/"))? } else { vec![name] });
    }
    Ok(files)
}
