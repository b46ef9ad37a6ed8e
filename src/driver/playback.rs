//! The position in the watched run: stepping, scrubbing, playing, and how the frame there is looked at.

use std::cell::Cell;
use std::rc::Rc;

use futures_channel::oneshot;
use futures_util::future::{AbortHandle, Abortable};
use gloo::timers::future::TimeoutFuture;
use qboard_engine::Result;
use qboard_lab::catalogue::{MAX_EXACT, Position};
use qboard_lab::document::{Edit, Landing};
use qboard_lab::frame::Frame;
use qboard_lab::plots::PlotKind;
use qboard_lab::scenario::{Depiction, Lens, Quiz, ViewSettings};

use super::queue::Request;
use super::{Background, Driver, Inner, Loaded, Work};
use crate::pool::now;

/// Steps a second, and their names.
pub const SPEEDS: [(f64, &str); 7] = [
    (1.0, "1/s"),
    (3.0, "3/s"),
    (10.0, "10/s"),
    (50.0, "50/s"),
    (300.0, "300/s"),
    (3000.0, "3,000/s"),
    (ViewSettings::MAX_SPEED, "Flat out"),
];

/// A frame that takes up to this many slices is shown even if it is already out of date, so that dragging stays live.
const GRACE_SLICES: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    To(Position),
    Steps(i64),
    /// To the start of the next sweep or episode.
    NextRound,
}

/// A change to how the run is looked at, which is no step of the history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sight {
    /// Picks the state with this number, or none.
    State(Option<usize>),
    /// Shows the plot with this number.
    Plot(usize),
    Table(bool),
    /// Shows these numbers, on the picture of the world.
    Lens(Lens),
    Picture(Depiction),
    Speed(f64),
    Quiz(Quiz),
    Zoom(u32),
}

pub struct Playback(pub(super) Driver);

#[derive(Default)]
pub(super) struct PlaybackState {
    /// Where the reader last asked to be. A shorter run may not get there, and a longer one does again.
    wanted: Position,
    /// Whether `wanted` is new, and is to be replaced by where the run then stands.
    is_arriving: bool,
    /// Whether the frame on show is out of date.
    pub needs_frame: bool,
    pub is_newly_opened: bool,
    is_hidden: bool,
    player: Option<Background>,
}

impl Playback {
    /// Makes a move by hand, which also pauses.
    pub fn go(&self, next: Move) {
        self.pause();
        // A single step is about the state whose turn it is; longer moves keep watching the picked one.
        if matches!(next, Move::Steps(_)) {
            self.look(Sight::State(None));
        }
        self.0.request(Request::Move(next));
    }

    pub fn look(&self, sight: Sight) {
        self.0.request(Request::Look(sight));
    }

    pub fn go_to_stop(&self, stop: usize) {
        if stop != self.stop() {
            self.pause();
            self.0.request(Request::Stop(stop));
        }
    }

    /// The stop that the board is at or on its way to, where 0 is their start.
    pub fn stop(&self) -> usize {
        let inner = self.0.0.borrow();
        let asked = inner.queue.pending().rev().find_map(|request| match request {
            Request::Stop(stop) => Some(*stop),
            Request::Edit(edits, _) if matches!(edits[..], [Edit::Open(_)]) => Some(0),
            _ => None,
        });
        asked.or(inner.document.scenario().map(|scenario| scenario.stop())).unwrap_or(0)
    }

    /// From the end, playing starts over.
    pub fn play(&self) {
        if self.is_at_end() && self.0.0.borrow().queue.is_idle() {
            self.go(Move::To(Position::step(0)));
        }
        self.look(Sight::State(None));
        self.0.change(|inner| inner.set_playing(true, &self.0));
    }

    pub fn pause(&self) {
        self.0.change(|inner| inner.set_playing(false, &self.0));
    }

    /// A board that is out of sight does not play, and goes on when it is back.
    pub fn set_hidden(&self, is_hidden: bool) {
        let mut inner = self.0.0.borrow_mut();
        if std::mem::replace(&mut inner.playback.is_hidden, is_hidden) != is_hidden {
            let is_playing = inner.state.playing;
            inner.set_playing(is_playing, &self.0);
        }
    }

    /// The step on show; or the wanted one, if the document's run is not on show.
    pub fn step(&self) -> u64 {
        let inner = self.0.0.borrow();
        match &inner.state.shown {
            Some((_, frame)) if !inner.playback.needs_frame && inner.shown_revision.is_some() => frame.position.step,
            _ => self.wanted_step(),
        }
    }

    /// For a board at the end of its run, this is beyond the end of any run.
    pub(super) fn wanted_step(&self) -> u64 {
        self.0.0.borrow().playback.wanted.step.min(MAX_EXACT)
    }

    pub(super) fn aim(&self, next: Move) {
        let mut inner = self.0.0.borrow_mut();
        let Some(here) = inner.state.shown.as_ref().map(|(_, frame)| frame.position) else { return };
        inner.playback.head_for(match next {
            Move::To(position) => position,
            Move::Steps(steps) => Position::step(here.step.saturating_add_signed(steps)),
            Move::NextRound => Position::round(here.round + 1),
        });
    }

    pub(super) async fn change_sight(&self, sight: Sight) -> Result<()> {
        let Some(loaded) = self.0.0.borrow().loaded.clone() else { return Ok(()) };
        let (outline, states) = (&loaded.outline, &loaded.outline.watched().space.states);
        if let Sight::Plot(index) = sight
            && let Some(plot) = outline.plots.get(index)
            && matches!(plot.kind, PlotKind::Curve(_))
            && !outline.watched().curves.contains(&plot.name)
        {
            return self.0.editor().apply(vec![Edit::Plot(plot.name.clone())], None).await;
        }
        let inner = &mut *self.0.0.borrow_mut();
        let (view, before) = (&mut inner.state.view, inner.document.scenario().map(|scenario| scenario.view.clone()));
        let options = view.options();
        inner.document.look(|chosen| match sight {
            Sight::State(state) => {
                view.cell = state.filter(|&state| state < states.len());
                chosen.cell = view.cell.map(|state| states[state].to_owned());
            }
            Sight::Plot(index) => {
                view.plot = index.min(outline.plots.len() - 1);
                chosen.plot = Some(outline.plots[view.plot].name.clone());
            }
            Sight::Table(table) => (view.table, chosen.table) = (table, table),
            Sight::Lens(lens) => {
                (view.show, chosen.show) = (lens, Some(lens));
                (view.picture, chosen.picture) = (Depiction::World, None);
            }
            Sight::Picture(picture) => (view.picture, chosen.picture) = (picture, Some(picture)),
            Sight::Quiz(quiz) => (view.quiz, chosen.quiz) = (quiz, quiz),
            Sight::Zoom(level) => (view.zoom, chosen.zoom) = (level, level),
            Sight::Speed(speed) => (view.speed, chosen.speed) = (Some(speed), Some(speed)),
        });
        inner.playback.needs_frame |= view.options() != options;
        inner.editor.changes += u64::from(before.as_ref() != inner.document.scenario().map(|scenario| &scenario.view));
        match sight {
            Sight::Plot(_) => inner.start_sensitivity(&self.0, &loaded),
            Sight::Speed(_) => inner.set_playing(inner.state.playing, &self.0),
            _ => {}
        }
        Ok(())
    }

    /// Brings the frame on show up to date, unless that is slow and the next request will replace it.
    pub(super) async fn show_frame(&self) {
        let (Ok(loaded), true) = (self.0.loaded(), self.0.0.borrow().playback.needs_frame) else {
            return self.0.announce();
        };
        match self.fetch_frame(&loaded).await {
            Ok(None) => {}
            Ok(Some(frame)) => self.0.change(|inner| inner.show(&self.0, &loaded, frame)),
            Err(error) => {
                let last = self.0.state().shown.clone().filter(|(old, _)| old.can_lend_frame_to(&loaded.outline));
                let stand_in = match last {
                    Some((_, frame)) => Ok(frame),
                    None => loaded.session.frame_without_values().await,
                };
                self.0.change(|inner| {
                    // Where even that fails, the error is all there is to show.
                    inner.state.shown = stand_in.ok().map(|frame| (loaded.outline.clone(), frame));
                    inner.state.is_behind = inner.state.shown.as_ref().is_some_and(|(_, frame)| frame.has_values());
                    (inner.shown_revision, inner.playback.needs_frame) = (None, false);
                    inner.state.run_error = Some(error);
                    inner.experiment.cancel();
                    if !inner.state.is_behind {
                        inner.drop_results_unless_of(&loaded.outline);
                        (inner.state.end, inner.state.sensitivity) = (None, None);
                    }
                    inner.set_playing(false, &self.0);
                });
            }
        }
    }

    async fn fetch_frame(&self, loaded: &Loaded) -> Result<Option<Rc<Frame>>> {
        let ((abort, registration), slices) = (AbortHandle::new_pair(), Cell::new(0));
        let on_progress = |progress| {
            slices.set(slices.get() + 1);
            if slices.get() > GRACE_SLICES && self.0.0.borrow().queue.outdates_frame() {
                abort.abort();
            } else if slices.get().is_multiple_of(2 * GRACE_SLICES) && !self.0.state().playing {
                self.0.change(|inner| {
                    inner.state.work = Work::Busy(progress);
                    inner.state.is_behind = inner.shown_revision != Some(loaded.revision);
                });
            }
        };
        let (limit, options) = (self.0.0.borrow().playback.wanted, self.0.state().view.options());
        match Abortable::new(loaded.session.look(limit, options, &on_progress), registration).await {
            Ok(frame) => frame.map(Some),
            Err(_aborted) => Ok(None),
        }
    }

    fn is_at_end(&self) -> bool {
        self.0.state().shown.as_ref().is_some_and(|(_, frame)| frame.finished)
    }

    async fn keep_playing(self, speed: f64) {
        let (mut owed, mut last) = (1.0, now());
        loop {
            self.0.caught_up().await;
            if self.is_at_end() || self.0.0.borrow().shown_revision.is_none() {
                return self.pause();
            }
            if owed < 1.0 {
                TimeoutFuture::new(((1.0 - owed) / speed * 1000.0) as u32).await;
            }
            next_animation_frame().await;
            // Time lost to a stall or a hidden tab is not made up.
            owed = (owed + (now() - last) / 1000.0 * speed).min(1.0 + speed / 20.0);
            last = now();
            if owed >= 1.0 {
                self.0.request(Request::Move(Move::Steps(owed as i64)));
                owed = owed.fract();
            }
        }
    }
}

impl PlaybackState {
    fn head_for(&mut self, position: Position) {
        (self.wanted, self.is_arriving, self.needs_frame) = (position, true, true);
    }
}

impl Inner {
    /// Heads for the position at which an edit leaves the run. Steps of another family mean nothing here.
    pub(super) fn land(&mut self, landing: Landing) {
        let Some(outline) = self.loaded.as_ref().map(|loaded| &loaded.outline) else { return };
        let is_same_family = self.state.shown.as_ref().is_some_and(|(old, _)| old.family == outline.family);
        let position = match landing {
            Landing::Step(step) => Position::step(step),
            Landing::Unchanged if is_same_family => return,
            Landing::Unchanged if self.state.editing && outline.plans => Position::END,
            Landing::Unchanged | Landing::Opening => outline.opening,
        };
        self.playback.head_for(position);
    }

    fn show(&mut self, driver: &Driver, loaded: &Rc<Loaded>, frame: Rc<Frame>) {
        if std::mem::take(&mut self.playback.is_arriving) {
            // A reader who is at the end stays there when a setting makes the run longer.
            self.playback.wanted = if frame.finished { Position::END } else { Position::step(frame.position.step) };
        }
        (self.state.shown, self.playback.needs_frame) = (Some((loaded.outline.clone(), frame)), false);
        self.state.is_behind = false;
        if self.shown_revision.replace(loaded.revision) != Some(loaded.revision) {
            self.state.run_error = None;
            self.start_experiment(driver, loaded);
            self.start_sensitivity(driver, loaded);
        }
        let (is_new, view) = (std::mem::take(&mut self.playback.is_newly_opened), &loaded.outline.view);
        self.state.openings += u32::from(is_new);
        if is_new && view.autoplay && view.quiz == Quiz::Closed {
            self.set_playing(true, driver);
        }
    }

    fn set_playing(&mut self, is_playing: bool, driver: &Driver) {
        self.state.playing = is_playing;
        let should_run = is_playing && !self.playback.is_hidden;
        self.playback.player =
            should_run.then(|| Background::spawn(driver.playback().keep_playing(self.state.speed())));
    }
}

async fn next_animation_frame() {
    let (sender, painted) = oneshot::channel::<()>();
    // Dropping the sender wakes the receiver.
    let _request = gloo::render::request_animation_frame(|_| drop(sender));
    let (Ok(()) | Err(oneshot::Canceled)) = painted.await;
}
