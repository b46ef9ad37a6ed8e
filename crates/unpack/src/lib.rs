//! Browsers all decompress gzip, but LZMA is a fifth smaller even with this decoder beside it.
//! The caller, `src/js/unpack.js`, throws the whole instance away afterwards.

use std::cell::Cell;
use std::io::Read;

thread_local!(static PACKED: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });

/// Where to put `length` bytes in the `.lzma` format.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    let mut packed = vec![0; length];
    let place = packed.as_mut_ptr();
    PACKED.set(packed);
    place
}

/// Where the `length` bytes that they stand for are, or null if they are damaged.
#[unsafe(no_mangle)]
pub extern "C" fn unpack(length: usize) -> *const u8 {
    let (packed, unpacked) = (PACKED.take(), vec![0; length].leak());
    let read = lzma_rust2::LzmaReader::new_mem_limit(&packed[..], u32::MAX, None)
        .and_then(|mut reader| reader.read_exact(unpacked));
    if read.is_ok() { unpacked.as_ptr() } else { std::ptr::null() }
}
