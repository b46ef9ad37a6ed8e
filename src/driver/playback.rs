//! Stepping, scrubbing and playing.

use futures_channel::oneshot;
use gloo::timers::future::TimeoutFuture;
use qboard_engine::Result;
use qboard_lab::simulation::Position;
use qboard_lab::study::View;

use super::{Driver, Inner, State, Task};
use crate::pool::now;

/// Steps a second, and their names.
pub const SPEEDS: [(f64, &str); 7] = [
    (1.0, "1/s"),
    (3.0, "3/s"),
    (10.0, "10/s"),
    (50.0, "50/s"),
    (300.0, "300/s"),
    (3000.0, "3,000/s"),
    (View::MAX_SPEED, "Flat out"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    To(Position),
    Steps(i64),
    /// To the start of the next sweep or episode.
    NextRound,
    /// The reader, as the agent, takes the action with this number.
    Act(usize),
}

impl State {
    pub fn speed(&self) -> f64 {
        self.view.speed.unwrap_or(SPEEDS[1].0)
    }

    fn is_at_end(&self) -> bool {
        self.shown.as_ref().is_some_and(|(_, frame)| frame.finished)
    }
}

impl Driver {
    /// A move by hand, which also pauses.
    pub fn go(&self, next: Move) {
        self.request(|inner| {
            (inner.state.playing, inner.player) = (false, None);
            if matches!(next, Move::To(_)) {
                inner.moves.clear();
            }
            // A single step is about the state whose turn it is; longer moves keep watching the picked one.
            if matches!(next, Move::Steps(_) | Move::Act(_)) {
                inner.pick(None);
            }
            inner.moves.push_back(next);
        });
    }

    pub(super) async fn make_move(&self, next: Move) -> Result<()> {
        let (session, state) = (self.0.borrow().session.clone(), self.state().clone());
        let Some((session, (outline, frame))) = session.zip(state.shown) else { return Ok(()) };
        let limit = match next {
            Move::To(position) => position,
            Move::Steps(steps) => Position::step(frame.position.step.saturating_add_signed(steps)),
            Move::NextRound => Position::round(frame.position.round + 1),
            Move::Act(action) => {
                self.act(action);
                return Ok(());
            }
        };
        let is_outdated = |inner: &Inner| inner.wanted.is_none() || matches!(inner.moves.front(), Some(Move::To(_)));
        if let Some(frame) = self.look(&session, limit, state.view.gaze(), is_outdated).await? {
            self.change(|inner| {
                // A scenario that arrived meanwhile has a position of its own.
                if inner.wanted.is_some() {
                    inner.arrive(&frame);
                }
                inner.state.shown = Some((outline, frame));
            });
        }
        Ok(())
    }

    /// From the end, playing starts over.
    pub fn play(&self) {
        if self.state().is_at_end() && self.0.borrow().pump.is_none() {
            self.go(Move::To(Position::step(0)));
        }
        self.change(|inner| {
            inner.pick(None);
            inner.state.playing = true;
            inner.restart_player(self);
        });
    }

    pub fn pause(&self) {
        self.change(|inner| (inner.state.playing, inner.player) = (false, None));
    }

    /// A board that is out of sight does not play, and goes on when it is back.
    pub fn set_hidden(&self, hidden: bool) {
        if std::mem::replace(&mut self.0.borrow_mut().hidden, hidden) != hidden {
            self.0.borrow_mut().restart_player(self);
        }
    }

    async fn keep_playing(self, speed: f64) {
        let (mut owed, mut last) = (1.0, now());
        loop {
            self.caught_up().await;
            if self.state().is_at_end() || self.state().shown.is_none() {
                return self.pause();
            }
            if owed < 1.0 {
                TimeoutFuture::new(((1.0 - owed) / speed * 1000.0) as u32).await;
            }
            next_frame().await;
            // Time lost to a stall or a hidden tab is not made up.
            owed = (owed + (now() - last) / 1000.0 * speed).min(1.0 + speed / 20.0);
            last = now();
            if owed >= 1.0 {
                self.request(|inner| inner.moves.push_back(Move::Steps(owed as i64)));
                owed = owed.fract();
            }
        }
    }
}

impl Inner {
    pub(super) fn restart_player(&mut self, driver: &Driver) {
        let should_run = self.state.playing && !self.hidden;
        self.player = should_run.then(|| Task::spawn(driver.clone().keep_playing(self.state.speed())));
    }
}

async fn next_frame() {
    let (sender, painted) = oneshot::channel();
    let _request = gloo::render::request_animation_frame(|_| sender.send(()).unwrap_or(()));
    painted.await.ok();
}
