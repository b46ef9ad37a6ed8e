//! Work that runs beside the page, for as long as somebody holds on to it.

use futures_util::FutureExt;
use futures_util::future::{AbortHandle, abortable};

/// A future running in the background, which stops when this is dropped.
pub struct Background(AbortHandle);

impl Background {
    pub fn spawn(future: impl Future<Output = ()> + 'static) -> Self {
        let (future, handle) = abortable(future.boxed_local());
        wasm_bindgen_futures::spawn_local(future.map(drop));
        Self(handle)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.abort();
    }
}
