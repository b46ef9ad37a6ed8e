//! Keeps the board's scenario in the page's address, so that reload and Back lose nothing.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::element::QBoard;
use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use js_sys::Date;
use qboard_lab::link::MOST_BYTES;
use qboard_lab::scenario::Panel;
use wasm_bindgen::{JsCast, JsValue};

use crate::site::page;

/// Browsers ignore a page that keeps rewriting its address more than about ten times a second.
const PAUSE_MS: f64 = 150.0;
/// The writes may run this far ahead of that rate, so that a few quick steps are still written at once.
const BURST_MS: f64 = 10.0 * PAUSE_MS;
/// This fragment stands for a scenario that is too long for an address, and is kept in the history entry instead.
const KEPT: &str = "#kept-in-this-tab";

pub struct Address {
    writer: Rc<Writer>,
}

/// This is what the page is told after each write of the address.
pub struct News {
    pub theme: Option<String>,
    pub warning: Option<String>,
    /// Whether the board leaves out its Share button, so that its panels cannot be changed there.
    pub hides_share: bool,
}

struct Writer {
    board: QBoard,
    is_behind: Cell<bool>,
    /// This is set if the address stood for a scenario that this tab does not have.
    was_lost: Cell<bool>,
    /// This is the time at which the writes so far would have ended, had they been a pause apart.
    busy_until: Cell<f64>,
    timer: RefCell<Option<Timeout>>,
    /// These are the world and the theme that were last written. The world is `None` just after the address has been read.
    world: RefCell<Option<String>>,
    theme: RefCell<Option<String>>,
    on_news: Box<dyn Fn(News)>,
}

impl Address {
    /// Keeps the address and the board in step; `js/page.js` has opened the first. An empty address stands for `home`.
    pub fn bind(board: QBoard, home: &'static str, on_news: impl Fn(News) + 'static) -> Self {
        let (is_behind, was_lost, busy_until, timer, world, theme) = Default::default();
        let writer =
            Rc::new(Writer { board, is_behind, was_lost, busy_until, timer, world, theme, on_news: Box::new(on_news) });
        let (reader, changes) = (writer.clone(), writer.clone());
        if page::fragment() == KEPT && history().state().is_ok_and(|state| state.is_null()) {
            reader.read(home);
        } else if writer.board.family().is_some() {
            writer.write_soon();
        }
        page::listen(&writer.board, "change", move |_| changes.write_soon());
        page::listen(&window(), "popstate", move |_| reader.read(home));
        Self { writer }
    }

    pub fn flush(&self) {
        self.writer.write();
    }
}

impl Writer {
    fn read(&self, home: &str) {
        self.is_behind.set(false);
        self.world.take();
        let fragment = page::fragment();
        let kept = history().state().ok().and_then(|state| state.as_string());
        self.was_lost.set(fragment == KEPT && kept.is_none());
        let link =
            kept.or(Some(fragment).filter(|fragment| fragment.len() > 1 && fragment != KEPT)).unwrap_or(home.into());
        // The reader's theme lasts from board to board.
        let theme = self.theme.borrow().clone();
        match theme {
            Some(theme) if !link.contains("theme") => self.board.open(&format!("{link}&theme={theme}")),
            _ => self.board.open(&link),
        }
    }

    fn write_soon(self: &Rc<Self>) {
        let (writer, wait) = (self.clone(), self.busy_until.get() - BURST_MS - Date::now());
        if wait <= 0.0 {
            self.is_behind.set(true);
            self.write();
        } else if !self.is_behind.replace(true) {
            self.timer.replace(Some(Timeout::new(wait as u32, move || writer.write())));
        }
    }

    fn write(&self) {
        if !self.is_behind.take() {
            return;
        }
        let started = Date::now();
        let link = self.board.link();
        let fragment = link.as_ref().and_then(|link| link.find('#').map(|start| &link[start..]));
        let scenario = fragment.map_or(JsValue::NULL, |_| self.board.scenario());
        let value_at = |keys: &[&str]| {
            keys.iter().try_fold(scenario.clone(), |object, &key| js_sys::Reflect::get(&object, &key.into()).ok())
        };
        let text_at = |keys: &[&str]| value_at(keys)?.as_string();

        let kept = fragment.map(str::to_owned).or_else(|| crate::kept::link_of(&self.board));
        let (state, address) = match fragment {
            // The front page keeps its empty address, and holds its board in the history entry.
            _ if page::fragment().is_empty() => (kept.into(), ""),
            Some(fragment) if fragment.len() <= MOST_BYTES => (JsValue::NULL, fragment),
            _ => (kept.into(), KEPT),
        };
        // Another world is another page, which Back returns from.
        let world = text_at(&["world", "name"]).or_else(|| text_at(&["world"])).unwrap_or_default();
        let is_new_page = !address.is_empty() & self.world.replace(Some(world.clone())).is_some_and(|old| old != world);
        let write =
            if is_new_page { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
        let written = write(&history(), &state, "", Some(address)).map_err(crate::shell::error);

        self.theme.replace(text_at(&["view", "theme"]));
        let was_lost = self.was_lost.take();
        let warning = match written {
            Err(why) => {
                Some(format!("This board will not survive a reload. Share saves it as a file. The browser says: {why}"))
            }
            Ok(()) if was_lost => {
                Some("That address stood for a world too large to fit in it. Open the world’s file instead.".into())
            }
            Ok(()) => None,
        };
        let panels = value_at(&["view", "panels"]).and_then(|panels| panels.dyn_into::<js_sys::Array>().ok());
        let hides_share = panels.is_some_and(|panels| !panels.includes(&Panel::Share.name().into(), 0));
        (self.on_news)(News { theme: self.theme.borrow().clone(), warning, hides_share });
        // A large scenario is slow to write, and must not take more than a small share of the time.
        self.busy_until.set(self.busy_until.get().max(started) + PAUSE_MS.max(20.0 * (Date::now() - started)));
    }
}
