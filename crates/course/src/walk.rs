//! The watched run of a scenario, on this thread.

use qboard_engine::statistics::Trace;
use qboard_engine::{Pace, Result};
use qboard_lab::catalogue::Position;
use qboard_lab::frame::Frame;
use qboard_lab::outline::Outline;
use qboard_lab::scenario::Scenario;
use qboard_lab::simulation::{Simulation, prepare};
use qboard_lab::study::{Study, ViewOptions};
use qboard_lab::variant::Variant;

/// How many of its latest moves a learner remembers.
const DIARY_LENGTH: usize = 8;

pub struct Walk {
    pub study: Study,
    pub outline: Outline,
    pub run: Box<dyn Simulation>,
    pace: Pace,
}

impl Walk {
    /// Starts the run, and takes it to the position at which a board would open.
    pub async fn open(scenario: &Scenario, pace: Pace) -> Result<Self> {
        let study = Study::new(scenario, &[])?;
        let mut run = prepare(&study.variants[study.view.watch], pace.clone()).await?(0);
        run.watch(DIARY_LENGTH);
        let mut walk = Self { outline: Outline::new(&study), study, run, pace };
        walk.go(walk.outline.opening).await?;
        Ok(walk)
    }

    /// Runs on as far as `limit`. It never goes back.
    pub async fn go(&mut self, limit: Position) -> Result<()> {
        self.run.advance(limit, &mut Trace::default(), &self.pace).await
    }

    pub async fn step(&mut self) -> Result<()> {
        self.go(Position::step(self.run.position().step + 1)).await
    }

    pub fn variant(&self) -> &Variant {
        &self.study.variants[self.study.view.watch]
    }

    /// The present frame. It explains the state whose turn it is, and not one that a reader has picked.
    pub fn frame(&self) -> Frame {
        self.run.frame(ViewOptions { notation: self.study.view.notation, ..ViewOptions::default() })
    }
}
