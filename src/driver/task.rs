use futures_util::FutureExt;
use futures_util::future::{AbortHandle, abortable};

/// A future running in the background, which stops when this is dropped.
pub struct Task(AbortHandle);

impl Task {
    pub fn spawn(future: impl Future<Output = ()> + 'static) -> Self {
        let (future, handle) = abortable(future.boxed_local());
        wasm_bindgen_futures::spawn_local(future.map(drop));
        Self(handle)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}
