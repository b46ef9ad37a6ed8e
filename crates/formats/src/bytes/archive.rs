//! A zip archive, which is what `.xlsx` and `.npz` files are, unpacked within the limit on size.

use std::io::{self, Cursor, Read, Write};

use qboard_engine::{Error, Result};
use zip::ZipArchive;
use zip::result::ZipError;

use super::{MAX_BYTES, check_size};

pub struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// How many bytes have come out so far. The sizes that an archive declares may be false.
    unpacked: u64,
}

impl<'a> Archive<'a> {
    pub fn fits(bytes: &[u8]) -> bool {
        infer::archive::is_zip(bytes)
    }

    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self { zip: ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?, unpacked: 0 })
    }

    /// The index and the name of each file, without folders and the notes that macOS adds.
    pub fn members(&self) -> Result<Vec<(usize, String)>> {
        let mut members = Vec::new();
        for (index, name) in self.zip.file_names().enumerate() {
            let name = name.map_err(unreadable)?.replace('\\', "/");
            if !name.ends_with('/') && !name.starts_with("__MACOSX/") {
                members.push((index, name));
            }
        }
        Ok(members)
    }

    pub fn check_unpacked_size(&mut self) -> Result<()> {
        (0..self.zip.len()).try_for_each(|index| self.unpack(index, &mut io::sink()))
    }

    pub fn unpack(&mut self, index: usize, into: &mut dyn Write) -> Result<()> {
        let member = self.zip.by_index(index).map_err(unreadable)?;
        check_size(self.unpacked.saturating_add(member.size()))?;
        let mut limited = member.take(MAX_BYTES as u64 + 1 - self.unpacked);
        self.unpacked += io::copy(&mut limited, into).map_err(|error| unreadable(error.into()))?;
        check_size(self.unpacked)
    }
}

fn unreadable(error: ZipError) -> Error {
    Error::new(match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            "the file has a password, or is compressed in an unusual way. Save it again without a password"
        }
        _ => "the file is damaged or incomplete, so it cannot be unpacked. Save or download it again",
    })
}
