//! The bytes of opened files, turned into text that the other readers take.

mod archive;
mod cells;
mod npy;
mod numpy;
mod sheet;
mod text;
mod unread;
mod workbook;

use qboard_engine::{Result, fail};

use self::archive::Archive;

/// The most bytes in the files that are opened together, after unpacking.
pub const MAX_BYTES: usize = 250_000_000;

/// Takes the name and the contents of each file; a name may be empty.
///
/// A workbook becomes CSV, NumPy's arrays become a world in JSON or else CSV, and text is decoded.
pub fn to_text(files: &[(&str, &[u8])]) -> Result<String> {
    check_size(files.iter().map(|(_, bytes)| bytes.len() as u64).sum())?;
    match *files {
        [] => fail!("no file was chosen"),
        _ if files.iter().all(|(_, bytes)| npy::fits(bytes)) => numpy::from_files(files),
        [(name, bytes)] if Archive::fits(bytes) => from_archive(name, bytes),
        [(name, bytes)] => match unread::refusal(name, bytes) {
            Some(refusal) => Err(refusal),
            None => text::decode(bytes),
        },
        _ => fail!("open one file at a time. Only .npy files, such as P.npy and R.npy, can be opened together"),
    }
}

fn from_archive(name: &str, bytes: &[u8]) -> Result<String> {
    let mut archive = Archive::open(bytes)?;
    let members = archive.members()?;
    if members.iter().any(|(_, name)| name.eq_ignore_ascii_case("xl/workbook.xml")) {
        // The workbook's reader has no limit of its own, so everything is unpacked once to measure it.
        archive.check_unpacked_size()?;
        workbook::to_csv(bytes)
    } else if members.iter().any(|(_, name)| name.ends_with(".npy")) {
        numpy::from_archive(&mut archive, &members)
    } else {
        Err(unread::binary(name, bytes))
    }
}

fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_BYTES as u64 {
        fail!("the contents are larger than the {} MB allowed", MAX_BYTES / 1_000_000);
    }
    Ok(())
}
