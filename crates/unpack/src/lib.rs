//! Browsers all decompress gzip, but sorted streams in LZMA are over a quarter smaller even with this decoder beside
//! them. The caller, `src/js/unpack.js`, throws the whole instance away afterwards.

mod dictionary;
pub mod streams;

pub use dictionary::powers_of_five;

/// LZMA's `lc`, `lp` and `pb`. Instructions have no fixed width, so their position says nothing.
pub const CONTEXT_BITS: [u32; 3] = [2, 0, 0];
pub const WINDOW_BYTES: u32 = 2 << 20;

#[cfg(target_arch = "wasm32")]
mod exports {
    use std::cell::Cell;

    use lzma_rust2::{LzmaReader, Read};

    use crate::{CONTEXT_BITS, WINDOW_BYTES, powers_of_five, streams};

    #[global_allocator]
    static NEVER_FREED: lol_alloc::LeakingPageAllocator = lol_alloc::LeakingPageAllocator;

    thread_local!(static PACKED: Cell<&'static mut [u8]> = const { Cell::new(&mut []) });

    /// Where to put `length` bytes of raw LZMA.
    #[unsafe(no_mangle)]
    extern "C" fn reserve(length: usize) -> *mut u8 {
        let packed = vec![0; length].leak();
        let place = packed.as_mut_ptr();
        PACKED.set(packed);
        place
    }

    /// Where the `length` bytes that they stand for are, or null if they are damaged.
    #[unsafe(no_mangle)]
    extern "C" fn unpack(length: usize) -> *const u8 {
        let (split, module) = (vec![0; streams::HEADER_BYTES + length].leak(), vec![0; length].leak());
        let ([lc, lp, pb], known) = (CONTEXT_BITS, powers_of_five());
        let reader =
            LzmaReader::new(&*PACKED.take(), split.len() as u64, lc, lp, pb, WINDOW_BYTES, Some(known.as_flattened()));
        let read = reader.and_then(|mut reader| reader.read_exact(split));
        if read.is_ok() && streams::join(split, module).is_some() { module.as_ptr() } else { std::ptr::null() }
    }
}
