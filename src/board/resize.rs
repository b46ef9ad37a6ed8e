use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};

/// Calls back whenever an element changes size, until it is dropped.
pub struct SizeWatcher {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl SizeWatcher {
    pub fn new(element: &Element, on_resize: impl Fn() + 'static) -> Self {
        let callback = Closure::<dyn Fn()>::new(on_resize);
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).expect_throw("a resize observer");
        observer.observe(element);
        Self { observer, _callback: callback }
    }
}

impl Drop for SizeWatcher {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
