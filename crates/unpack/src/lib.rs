//! Browsers all decompress gzip, but sorted streams in LZMA are over a quarter smaller even with this decoder beside
//! them. The caller, `src/js/unpack.js`, throws the whole instance away afterwards.

pub mod streams;

#[cfg(target_arch = "wasm32")]
mod exports {
    use std::cell::Cell;

    use lzma_rust2::{LzmaReader, Read};

    use crate::streams;

    #[global_allocator]
    static NEVER_FREED: lol_alloc::LeakingPageAllocator = lol_alloc::LeakingPageAllocator;

    thread_local!(static PACKED: Cell<&'static mut [u8]> = const { Cell::new(&mut []) });

    /// Where to put `length` bytes in the `.lzma` format.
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
        let read =
            LzmaReader::new_mem_limit(&*PACKED.take(), u32::MAX, None).and_then(|mut reader| reader.read_exact(split));
        if read.is_ok() && streams::join(split, module).is_some() { module.as_ptr() } else { std::ptr::null() }
    }
}
