//! The downloads: the site as a zip, and the element as an npm tarball and as a Python wheel. None records a time or an
//! owner, so the same files give the same bytes.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use xshell::Shell;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::tools::project_root;
use crate::{say, wheel};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
const SITE_ZIP: &str = "qboard-site.zip";
const ALREADY_COMPRESSED: [&str; 5] = [".zip", ".whl", ".png", ".gif", ".woff2"];
/// The tarball takes these files from the site.
const ELEMENT_FILES: [&str; 5] =
    ["qboard.js", "qboard-editor.js", "embed.html", "FONT-LICENSE.txt", "ADD-ON-LICENSES.txt"];
/// This is the date in 1985 that npm gives every file it packs; some tools refuse a time of zero.
const NPM_TIME: u64 = 499_162_500;

/// An entry is a path with forward slashes, and the file's contents.
pub type Entry = (String, Vec<u8>);

pub fn write(shell: &Shell, dist: &Path) -> Result<()> {
    let tarball_name = format!("qboard-{VERSION}.tgz");
    let wheel_name = format!("qboard-{VERSION}-{}.whl", wheel::TAG);
    let licence = read(&project_root().join("LICENSE"))?;

    let mut site = read_folder(dist, "")?;
    site.retain(|(name, _)| name != SITE_ZIP && *name != tarball_name && *name != wheel_name);
    site.push(("LICENSE.txt".into(), licence.clone()));
    fs::write(dist.join(SITE_ZIP), zip(&site)?)?;

    let mut package = read_folder(&project_root().join("assets/package"), "")?;
    for (_, template) in &mut package {
        *template = str::from_utf8(template)?.replace("0.0.0-VERSION", VERSION).into();
    }
    package.push(("LICENSE".into(), licence));
    package.extend(site.into_iter().filter(|(name, _)| ELEMENT_FILES.contains(&name.as_str())));
    fs::write(dist.join(&tarball_name), tarball(&package)?)?;

    fs::write(dist.join(&wheel_name), zip(&wheel::entries(shell, dist)?)?)?;
    say(&format!("Wrote dist/{SITE_ZIP}, dist/{tarball_name} and dist/{wheel_name}"));
    Ok(())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("reading {}", path.display()))
}

/// Reads all the files under `folder`, sorted so that every system gives the same order.
/// Hidden files are Trunk's or the system's.
fn read_folder(folder: &Path, prefix: &str) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for item in fs::read_dir(folder)? {
        let item = item?;
        let name = item.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        if item.path().is_dir() {
            entries.extend(read_folder(&item.path(), &format!("{prefix}{name}/"))?);
        } else {
            entries.push((format!("{prefix}{name}"), read(&item.path())?));
        }
    }
    entries.sort();
    Ok(entries)
}

/// Makes a zip with no folder at the top, since course platforms look for `index.html` there.
fn zip(entries: &[Entry]) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in entries {
        let is_compressed = ALREADY_COMPRESSED.iter().any(|ending| name.ends_with(ending));
        let method = if is_compressed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        archive.start_file(name, SimpleFileOptions::DEFAULT.compression_method(method).unix_permissions(0o644))?;
        archive.write_all(contents)?;
    }
    Ok(archive.finish()?.into_inner())
}

fn tarball(entries: &[Entry]) -> Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (name, contents) in entries {
        let mut header = tar::Header::new_ustar();
        header.set_size(contents.len() as u64);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(NPM_TIME);
        archive.append_data(&mut header, format!("package/{name}"), contents.as_slice())?;
    }
    Ok(archive.into_inner()?.finish()?)
}
