//! Step sizes and exploration rates that shrink as a run goes on.

use serde::{Deserialize, Serialize};

/// A rate that falls from `start`, never under `floor`, as the events named by `per` are counted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    pub start: f64,
    pub shape: Shape,
    /// The parameter of the shape, which says how fast the rate falls.
    pub decay: f64,
    pub floor: f64,
    pub per: Per,
}

/// How the rate depends on the number n of events so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// start × decay ⁿ
    Multiplied,
    /// A straight line that reaches the floor at n = decay.
    Linear,
    /// start × decay / (decay + n), which from 1 with a decay of 1 is 1, 1/2, 1/3, …
    Harmonic,
}

impl Shape {
    pub const NAMES: [&str; 3] = ["decay", "linear", "harmonic"];
    pub const ALL: [Self; 3] = [Self::Multiplied, Self::Linear, Self::Harmonic];
}

/// The events that a schedule counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Per {
    Step,
    Episode,
    /// Each state (for ε) or state and action (for α) keeps its own count.
    Visit,
}

impl Per {
    pub const NAMES: [&str; 3] = ["step", "episode", "visit"];
    pub const ALL: [Self; 3] = [Self::Step, Self::Episode, Self::Visit];
}

impl Schedule {
    pub const fn constant(value: f64) -> Self {
        Self { start: value, shape: Shape::Multiplied, decay: 1.0, floor: 0.0, per: Per::Episode }
    }

    pub fn is_constant(&self) -> bool {
        self.shape == Shape::Multiplied && self.decay == 1.0
    }

    /// Whether each state or entry has a rate of its own.
    pub fn counts_visits(&self) -> bool {
        self.per == Per::Visit && !self.is_constant()
    }
}

/// A [`Schedule`] in progress.
#[derive(Clone, Debug)]
pub struct Rate {
    schedule: Schedule,
    /// The events that lower the rate, or `None` if it is constant.
    ticks_on: Option<Per>,
    shared: Clock,
    /// One clock for each state or entry, if the schedule counts visits. Otherwise it is empty.
    by_place: Vec<Clock>,
}

/// The current rate, and the number of events that have led to it.
#[derive(Clone, Copy, Debug)]
struct Clock {
    rate: f64,
    ticks: f64,
}

impl Rate {
    /// `places` is the number of states or entries whose visits are counted apart. With 0, all share one count.
    pub fn new(schedule: Schedule, places: usize) -> Self {
        let ticks_on = (!schedule.is_constant()).then_some(schedule.per);
        let shared = Clock { rate: schedule.start, ticks: 0.0 };
        Self { schedule, ticks_on, shared, by_place: vec![shared; if schedule.counts_visits() { places } else { 0 }] }
    }

    /// The value that the next use at `place` will get.
    #[inline(always)]
    pub fn peek(&self, place: usize) -> f64 {
        self.by_place.get(place).unwrap_or(&self.shared).rate
    }

    /// Returns the rate at `place`, and counts that as a step and a visit.
    #[inline(always)]
    pub fn take(&mut self, place: usize) -> f64 {
        if matches!(self.ticks_on, None | Some(Per::Episode)) { self.shared.rate } else { self.tick(place) }
    }

    #[inline(always)]
    pub fn end_episode(&mut self) {
        if self.ticks_on == Some(Per::Episode) {
            self.tick(0);
        }
    }

    /// Lowers the rate, and returns what it was.
    #[inline(never)]
    fn tick(&mut self, place: usize) -> f64 {
        // Subnormal numbers are very slow on some processors.
        const NEGLIGIBLE: f64 = 1e-100;
        let Schedule { start, shape, decay, floor, .. } = self.schedule;
        let clock = self.by_place.get_mut(place).unwrap_or(&mut self.shared);
        clock.ticks += 1.0;
        let next = match shape {
            Shape::Multiplied => clock.rate * decay,
            Shape::Linear => floor + (start - floor) * (decay - clock.ticks) / decay,
            Shape::Harmonic => start * decay / (decay + clock.ticks),
        };
        std::mem::replace(&mut clock.rate, if next < floor + NEGLIGIBLE { floor } else { next })
    }
}
