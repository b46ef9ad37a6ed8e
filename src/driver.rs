//! The state of one board and everything that can be done to it. Components only show it and call it.

mod coding;
mod edits;
mod experiment;
mod playback;
mod schooling;
mod stops;
mod task;
mod world;

use std::cell::{Ref, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

pub use coding::Console;
use futures_channel::oneshot;
use futures_util::future::{AbortHandle, Abortable};
pub use playback::{Move, SPEEDS};
use qboard_engine::Result;
use qboard_grading::Class;
use qboard_lab::controls::Control;
use qboard_lab::editing::Draft;
use qboard_lab::exam::Recording;
use qboard_lab::frame::Frame;
use qboard_lab::outline::Outline;
use qboard_lab::scenario::{Key, Scenario};
use qboard_lab::sensitivity::Sensitivity;
use qboard_lab::simulation::{Gaze, Position};
use qboard_lab::study::View;
pub use task::Task;
use yew::Callback;

use crate::pool::{Session, now};
use crate::result::Results;

/// A job that ends within this many slices is shown even if it is already out of date, so dragging stays live.
const GRACE_SLICES: u32 = 10;

/// What the board shows.
#[derive(Clone, Default)]
pub struct State {
    /// The last scenario that worked, and where it stands.
    pub shown: Option<(Rc<Outline>, Rc<Frame>)>,
    /// Its controls and view, with the reader's newest edits.
    pub controls: Rc<Vec<Control>>,
    pub view: View,
    pub end: Option<Position>,
    /// These lag behind `shown` while a new experiment starts, so that the plot never blinks.
    pub results: Option<Rc<Results>>,
    pub work: Work,
    pub error: Option<String>,
    pub playing: bool,
    pub editing: bool,
    /// The world as the editor has it; `None` until it is needed.
    pub draft: Option<Result<Draft>>,
    /// How the policy varies with this setting. It too may lag behind.
    pub sensitivity: Option<(Key, Rc<Sensitivity>)>,
    /// Whether what is shown is known not to be what was last given: that failed, or is slow.
    pub is_behind: bool,
    pub console: Console,
    /// Set while a class is being graded; at first it has no entries.
    pub class: Option<Rc<Class>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Work {
    #[default]
    Idle,
    /// Long enough to be worth showing, and this far along.
    Busy(f64),
    Stopped,
}

#[derive(Clone, Default)]
pub struct Driver(Rc<RefCell<Inner>>);

#[derive(Default)]
struct Inner {
    state: State,
    /// The scenario as the reader gave and edited it.
    given: Scenario,
    /// How often `given` has changed.
    edits: u64,
    needs_loading: bool,
    /// Whether what is shown is what was last given.
    is_current: bool,
    session: Option<Rc<Session>>,
    /// Where the reader last asked to be; a shorter run may not get there. `None` leaves it to the scenario.
    wanted: Option<Position>,
    moves: VecDeque<Move>,
    /// Loads and moves, one at a time.
    pump: Option<Task>,
    experiment: Option<Task>,
    player: Option<Task>,
    varying: Option<Task>,
    /// Runs code, and only ever because somebody pressed a button.
    coach: Option<Task>,
    recordings: Vec<Recording>,
    shelf: schooling::Shelf,
    /// A class whose panel has been closed.
    shelved_class: Option<Rc<Class>>,
    undos: Vec<world::Snapshot>,
    redos: Vec<world::Snapshot>,
    /// The fingerprint of the scenario whose results are all in.
    completed: Option<u64>,
    hidden: bool,
    /// The stop that the clicker is at, and the scenario as it was before the first.
    stop: Option<(usize, Scenario)>,
    /// Whether autoplay has had its chance.
    has_opened: bool,
    watchers: Vec<Callback<()>>,
    waiters: Vec<oneshot::Sender<()>>,
}

impl PartialEq for Driver {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Driver {
    pub fn state(&self) -> Ref<'_, State> {
        Ref::map(self.0.borrow(), |inner| &inner.state)
    }

    /// Calls `watcher` after every change.
    pub fn watch(&self, watcher: Callback<()>) {
        self.0.borrow_mut().watchers.push(watcher);
    }

    /// Calls `watcher` whenever [`Self::scenario`] may have a new answer, once that has loaded or failed to.
    pub fn watch_scenario(&self, watcher: Callback<()>) {
        let (driver, seen) = (self.clone(), std::cell::Cell::new((0, None, Default::default())));
        self.watch(Callback::from(move |()| {
            let key = {
                let Inner { state, edits, is_current, .. } = &*driver.0.borrow();
                if !is_current && state.error.is_none() {
                    return;
                }
                (*edits, state.shown.as_ref().map(|(_, frame)| frame.position), *is_current)
            };
            if seen.replace(key) != key {
                watcher.emit(());
            }
        }));
    }

    /// Stops all work and frees what the workers hold.
    pub fn close(&self) {
        self.0.take();
    }

    fn change(&self, change: impl FnOnce(&mut Inner)) {
        change(&mut self.0.borrow_mut());
        self.announce();
    }

    fn announce(&self) {
        let (watchers, waiters) = {
            let mut inner = self.0.borrow_mut();
            (inner.watchers.clone(), std::mem::take(&mut inner.waiters))
        };
        watchers.iter().for_each(|watcher| watcher.emit(()));
        waiters.into_iter().for_each(|waiter| waiter.send(()).unwrap_or(()));
    }

    async fn wait_until(&self, done: impl Fn(&Inner) -> bool) {
        while !done(&self.0.borrow()) {
            let (sender, changed) = oneshot::channel();
            self.0.borrow_mut().waiters.push(sender);
            changed.await.ok();
        }
    }

    /// Waits for the picture to catch up with all that has been asked.
    pub async fn caught_up(&self) {
        self.wait_until(|inner| inner.pump.is_none()).await;
    }

    /// Waits for the curves too.
    pub async fn settled(&self) {
        self.wait_until(|inner| {
            inner.pump.is_none() && inner.experiment.is_none() && inner.varying.is_none() && inner.coach.is_none()
        })
        .await;
    }

    /// With every default and the current step written out; as it was given if it has not loaded.
    pub fn scenario(&self) -> Scenario {
        let inner = self.0.borrow();
        let loaded = inner.state.shown.as_ref().filter(|_| inner.is_current);
        let mut scenario = loaded
            .and_then(|(outline, _)| inner.given.restore(&outline.complete).ok())
            .unwrap_or_else(|| inner.given.clone());
        scenario.copy_view(&inner.given);
        if let Some((_, frame)) = inner.state.shown.as_ref().filter(|_| inner.wanted.is_some()) {
            scenario.set(&Key::Top("step".into()), frame.position.step.into(), usize::MAX);
        }
        scenario
    }

    /// The results of the whole experiment, with the watched run's tables as they stand.
    pub fn results(&self) -> Option<Results> {
        let state = self.state();
        let (outline, frame) = state.shown.as_ref()?;
        let mut results = Results::clone(
            state.results.as_ref().filter(|results| results.outline.fingerprint == outline.fingerprint)?,
        );
        results.outcomes[outline.view.watch].tables = Rc::new(frame.tables.clone());
        Some(results)
    }

    /// As CSV.
    pub fn curves(&self) -> Option<String> {
        self.results().map(|results| qboard_lab::curves_csv::write(&results.outline, &results.outcomes))
    }

    fn request(&self, ask: impl FnOnce(&mut Inner)) {
        ask(&mut self.0.borrow_mut());
        self.start_pump();
    }

    fn start_pump(&self) {
        self.change(|inner| {
            inner.pump.get_or_insert_with(|| Task::spawn(self.clone().pump()));
        });
    }

    async fn pump(self) {
        loop {
            let needs_loading = std::mem::take(&mut self.0.borrow_mut().needs_loading);
            let done = if needs_loading {
                self.load().await
            } else {
                let next = self.0.borrow_mut().moves.pop_front();
                let needs_draft = self.state().editing
                    && self.state().draft.is_none()
                    && self.state().shown.as_ref().is_none_or(|(outline, _)| outline.bandit().is_none());
                match next {
                    Some(next) => self.make_move(next).await,
                    None if needs_draft => {
                        self.fetch_draft().await;
                        continue;
                    }
                    None => break,
                }
            };
            if let Err(error) = done {
                self.change(|inner| inner.fail(error.0));
            }
        }
        self.change(|inner| {
            inner.pump = None;
            if inner.experiment.is_none() && inner.state.work != Work::Stopped {
                inner.state.work = Work::Idle;
            }
        });
    }

    async fn load(&self) -> Result<()> {
        let started = now();
        let session = {
            let inner = self.0.borrow();
            Rc::new(Session::new(inner.given.to_json().into(), inner.recordings.clone(), inner.session.as_deref()))
        };
        let outline = session.outline().await?;
        let load_ms = now() - started;
        let limit = {
            let inner = self.0.borrow();
            let same_family = inner.state.shown.as_ref().is_some_and(|(old, _)| old.family == outline.family);
            match inner.wanted {
                Some(wanted) if same_family => wanted,
                Some(_) if inner.state.editing && outline.plans => Position::END,
                _ => outline.opening,
            }
        };
        let Some(frame) = self.look(&session, limit, outline.view.gaze(), |inner| inner.needs_loading).await? else {
            return Ok(());
        };
        self.change(|inner| {
            inner.is_current = !inner.needs_loading;
            if inner.is_current {
                inner.state.controls = Rc::new(outline.controls.clone());
                inner.state.view = outline.view.clone();
                if inner.wanted != Some(limit) {
                    inner.arrive(&frame);
                }
            }
            inner.state.shown = Some((outline.clone(), frame));
            (inner.state.error, inner.state.is_behind) = (None, inner.state.is_behind && !inner.is_current);
            inner.session = Some(session.clone());
            inner.start_experiment(self, load_ms);
            inner.start_varying(self);
            if inner.is_current && !std::mem::replace(&mut inner.has_opened, true) && outline.view.autoplay {
                inner.state.playing = true;
                inner.restart_player(self);
            }
        });
        Ok(())
    }

    /// Gives up on a slow look once `is_outdated` holds.
    async fn look(
        &self,
        session: &Session,
        limit: Position,
        gaze: Gaze,
        is_outdated: fn(&Inner) -> bool,
    ) -> Result<Option<Rc<Frame>>> {
        let (abort, registration) = AbortHandle::new_pair();
        let slices = std::cell::Cell::new(0);
        let on_progress = |progress| {
            slices.set(slices.get() + 1);
            if slices.get() > GRACE_SLICES && is_outdated(&self.0.borrow()) {
                abort.abort();
            } else if slices.get().is_multiple_of(2 * GRACE_SLICES) && !self.state().playing {
                self.change(|inner| {
                    (inner.state.work, inner.state.is_behind) = (Work::Busy(progress), !inner.is_current)
                });
            }
        };
        Abortable::new(session.look(limit, gaze, &on_progress), registration).await.ok().transpose()
    }
}

impl Inner {
    fn reload(&mut self) {
        (self.needs_loading, self.is_current) = (true, false);
        self.edits += 1;
    }

    /// A reader who is at the end stays there when a setting makes the run longer.
    fn arrive(&mut self, frame: &Frame) {
        self.wanted = Some(if frame.finished { Position::END } else { Position::step(frame.position.step) });
    }

    fn fail(&mut self, message: String) {
        if !self.needs_loading {
            (self.state.error, self.state.is_behind) = (Some(message), !self.is_current);
            self.state.playing = false;
            self.player = None;
        }
    }
}

fn fresh_seed() -> u32 {
    getrandom::u32().unwrap_or_default() % 1_000_000
}
