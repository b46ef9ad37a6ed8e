//! Telling components and scripts that a board has changed, and letting them wait for it.

use std::cell::Cell;

use futures_channel::oneshot;
use yew::Callback;

use super::{Driver, Inner};

#[derive(Default)]
pub(super) struct Observers {
    watchers: Vec<Callback<()>>,
    waiters: Vec<oneshot::Sender<()>>,
    /// How many changes have been announced.
    announced: u64,
    /// How many of those have reached the page. It is `None` for a board that is not rendered.
    rendered: Option<u64>,
    holds: usize,
}

/// While this lives, the board is not settled. It is for a panel whose own work may yet move the board.
pub struct Hold(Driver);

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.0.borrow_mut().observers.holds -= 1;
        self.0.wake_waiters();
    }
}

impl Driver {
    /// Calls `watcher` after every change.
    pub fn watch(&self, watcher: Callback<()>) {
        self.0.borrow_mut().observers.watchers.push(watcher);
    }

    /// Calls `watcher` whenever the document or the step has changed, once the picture has followed.
    pub fn watch_scenario(&self, watcher: Callback<()>) {
        let (driver, seen) = (self.clone(), Cell::new((0, None)));
        self.watch(Callback::from(move |()| {
            let inner = driver.0.borrow();
            let now = (inner.editor.changes, inner.state.shown.as_ref().map(|(_, frame)| frame.position));
            let is_news = !inner.playback.needs_frame && seen.replace(now) != now;
            drop(inner);
            if is_news {
                watcher.emit(());
            }
        }));
    }

    /// The number to pass to [`Self::rendered`] for the present state.
    pub fn announced(&self) -> u64 {
        self.0.borrow().observers.announced
    }

    /// The board's component says that this many changes are on the page. Yew may render some time after a change.
    pub fn rendered(&self, announced: u64) {
        self.0.borrow_mut().observers.rendered = Some(announced);
        self.wake_waiters();
    }

    /// Waits until every edit and move that has been asked for is done.
    pub async fn caught_up(&self) {
        self.wait_until(|inner| inner.queue.is_idle()).await;
    }

    /// Waits until their outcome is on the page too.
    pub async fn shown(&self) {
        self.wait_and_render(|inner| inner.queue.is_idle()).await;
    }

    pub fn hold(&self) -> Hold {
        self.0.borrow_mut().observers.holds += 1;
        Hold(self.clone())
    }

    /// Waits for the curves, for any code that is running, and for every [`Hold`], too.
    pub async fn settled(&self) {
        let is_idle = |inner: &Inner| inner.queue.is_idle() && inner.experiment.is_idle() && inner.grader.is_idle();
        self.wait_and_render(|inner| is_idle(inner) && inner.observers.holds == 0).await;
    }

    async fn wait_and_render(&self, is_done: impl Fn(&Inner) -> bool) {
        loop {
            self.wait_until(&is_done).await;
            let announced = self.announced();
            self.wait_until(|inner| inner.observers.rendered.is_none_or(|rendered| rendered >= announced)).await;
            // Rendering may have asked for more, as a quiz does. A board that plays always has.
            if is_done(&self.0.borrow()) || self.state().playing {
                return;
            }
        }
    }

    pub(super) fn announce(&self) {
        self.0.borrow_mut().observers.announced += 1;
        let watchers = self.0.borrow().observers.watchers.clone();
        watchers.iter().for_each(|watcher| watcher.emit(()));
        self.wake_waiters();
    }

    fn wake_waiters(&self) {
        // Dropping a sender wakes its receiver.
        self.0.borrow_mut().observers.waiters.clear();
    }

    async fn wait_until(&self, is_done: impl Fn(&Inner) -> bool) {
        while !is_done(&self.0.borrow()) {
            let (sender, woken) = oneshot::channel();
            self.0.borrow_mut().observers.waiters.push(sender);
            let (Ok(()) | Err(oneshot::Canceled)) = woken.await;
        }
    }
}
