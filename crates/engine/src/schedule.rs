//! Step sizes and exploration rates that shrink as a run goes on.

use serde::{Deserialize, Serialize};

/// `start × decay ⁿ`, but never under `floor`, where n counts the events named by `per`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    pub start: f64,
    pub decay: f64,
    pub floor: f64,
    pub per: Per,
}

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
        Self { start: value, decay: 1.0, floor: 0.0, per: Per::Episode }
    }
}

/// A [`Schedule`] in progress.
#[derive(Clone, Debug)]
pub struct Rate {
    schedule: Schedule,
    current: f64,
    by_place: Vec<f64>,
}

impl Rate {
    /// `places` is the number of things whose visits are counted apart.
    pub fn new(schedule: Schedule, places: usize) -> Self {
        let by_place = vec![schedule.start; if schedule.per == Per::Visit { places } else { 0 }];
        Self { schedule, current: schedule.start, by_place }
    }

    /// The value that the next use at `place` will get.
    pub fn peek(&self, place: usize) -> f64 {
        self.by_place.get(place).copied().unwrap_or(self.current)
    }

    /// Uses the rate once at `place`.
    #[inline(always)]
    pub fn take(&mut self, place: usize) -> f64 {
        match self.schedule.per {
            Per::Episode => self.current,
            Per::Step => shrink(&mut self.current, &self.schedule),
            Per::Visit => shrink(&mut self.by_place[place], &self.schedule),
        }
    }

    pub fn end_episode(&mut self) {
        if self.schedule.per == Per::Episode {
            shrink(&mut self.current, &self.schedule);
        }
    }
}

/// Decays `rate` and returns what it was.
#[inline(always)]
fn shrink(rate: &mut f64, schedule: &Schedule) -> f64 {
    // Subnormal numbers are very slow on some processors.
    const NEGLIGIBLE: f64 = 1e-100;
    let next = *rate * schedule.decay;
    std::mem::replace(rate, if next < schedule.floor + NEGLIGIBLE { schedule.floor } else { next })
}
