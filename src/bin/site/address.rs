//! Keeps the board's scenario in the page's address, so that reload and Back lose nothing.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

use crate::QBoard;

/// Browsers ignore a page that rewrites its address more than about ten times a second.
const QUIET_MS: u32 = 150;

pub struct Address {
    writer: Rc<Writer>,
    _listeners: [EventListener; 2],
}

struct Writer {
    board: QBoard,
    is_behind: Cell<bool>,
    quiet_time: RefCell<Option<Timeout>>,
    on_write: Box<dyn Fn()>,
}

impl Address {
    /// Opens the address on the board, or `home` if it holds no scenario, and keeps the two in step.
    pub fn bind(board: QBoard, home: &'static str, on_write: impl Fn() + 'static) -> Self {
        let writer =
            Rc::new(Writer { board, is_behind: false.into(), quiet_time: None.into(), on_write: Box::new(on_write) });
        let (reader, changes) = (writer.clone(), writer.clone());
        let read = move || {
            reader.is_behind.set(false);
            let fragment = window().location().hash().unwrap_or_default();
            reader.board.open(if fragment.len() > 1 { &fragment } else { home });
        };
        read();
        let on_change = EventListener::new(&writer.board, "change", move |_| {
            changes.is_behind.set(true);
            if changes.quiet_time.borrow().is_none() {
                changes.catch_up();
            }
        });
        Self { _listeners: [EventListener::new(&window(), "popstate", move |_| read()), on_change], writer }
    }

    pub fn flush(&self) {
        self.writer.catch_up();
    }
}

impl Writer {
    fn catch_up(self: &Rc<Self>) {
        let link = self.is_behind.take().then(|| self.board.link()).flatten();
        let writer = self.clone();
        self.quiet_time.replace(link.is_some().then(|| Timeout::new(QUIET_MS, move || writer.catch_up())));
        if let Some((_, fragment)) = link.as_ref().and_then(|link| link.split_once('#')) {
            history().replace_state_with_url(&JsValue::NULL, "", Some(&format!("#{fragment}"))).ok();
            (self.on_write)();
        }
    }
}
