//! Random access to one run, by checkpoint and replay.

use std::cell::RefCell;

use qboard_engine::{Pace, Result};
use serde::{Deserialize, Serialize};

use crate::catalogue::Position;
use crate::experiment::Block;
use crate::frame::Frame;
use crate::scenario::Lens;
use crate::simulation::Simulation;
use crate::study::ViewOptions;
use crate::variant::Averaging;
use qboard_engine::statistics::Trace;

const CHECKPOINT_BUDGET_BYTES: usize = 32 << 20;
/// The number of past moves in a board's log.
const MOVES_ON_SHOW: usize = 30;

/// The length and the curves of a run, found by running it to its end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survey {
    pub end: Position,
    pub block: Block,
}

/// Shows any position of one run. Its jobs may be interleaved or dropped at any pause, since each works on a copy.
pub struct Player {
    /// Copies of the run in order of position. The first is at the start.
    checkpoints: RefCell<Vec<Box<dyn Simulation>>>,
    /// Roughly the size of the first checkpoint.
    bytes: usize,
    /// The run as the last look left it, so that stepping on replays nothing.
    current: RefCell<Option<Box<dyn Simulation>>>,
}

impl Player {
    pub fn new(mut start: Box<dyn Simulation>, bytes: usize) -> Self {
        start.watch(MOVES_ON_SHOW);
        Self { checkpoints: vec![start].into(), bytes, current: None.into() }
    }

    fn most_checkpoints(&self, simulation: &dyn Simulation) -> usize {
        (CHECKPOINT_BUDGET_BYTES / (self.bytes + simulation.growing_bytes()).max(1)).clamp(2, 256)
    }

    pub async fn look(&self, limit: Position, options: ViewOptions, pace: &Pace) -> Result<Frame> {
        let mut simulation = self.nearest_before(limit);
        simulation.advance(limit, &mut Trace::default(), pace).await?;
        let mut frame = simulation.frame(options);
        frame.extras.shows_q = options.lens == Lens::Q;
        if let Some(history) = simulation.history() {
            let moves = history.entries.iter().map(|entry| entry.transition);
            frame.extras.episode = moves.rev().take_while(|transition| transition.ending.is_none()).collect();
            frame.extras.episode.reverse();
        }
        self.current.replace(Some(simulation));
        Ok(frame)
    }

    fn nearest_before(&self, limit: Position) -> Box<dyn Simulation> {
        // Within the round asked for, a simulation may already be past that round's start.
        let usable = |simulation: &dyn Simulation| {
            simulation.position().step <= limit.step && simulation.position().round < limit.round
        };
        let checkpoints = self.checkpoints.borrow();
        let nearest = &checkpoints[checkpoints.partition_point(|checkpoint| usable(&**checkpoint)).max(1) - 1];
        match self.current.take() {
            Some(current) if usable(&*current) && current.position().step >= nearest.position().step => current,
            _ => nearest.checkpoint(),
        }
    }

    /// Runs to the end, leaving evenly spread checkpoints. When there are too many, every other one goes.
    pub async fn survey(&self, averaging: &Averaging, pace: &Pace) -> Result<Survey> {
        self.checkpoints.borrow_mut().truncate(1);
        let mut simulation = self.checkpoints.borrow()[0].checkpoint();
        // Copying costs about as much as a step for each few bytes, so large worlds start with longer gaps.
        let mut interval = (CHECKPOINT_BUDGET_BYTES / self.most_checkpoints(&*simulation) / 128) as u64;
        let mut trace = Trace::default();
        while !simulation.is_finished() {
            let next_stop = (simulation.position().step / interval + 1) * interval;
            simulation.advance(Position::step(next_stop), &mut trace, pace).await?;
            let mut checkpoints = self.checkpoints.borrow_mut();
            if checkpoints.len() >= self.most_checkpoints(&*simulation) {
                interval *= 2;
                checkpoints.retain(|checkpoint| checkpoint.position().step.is_multiple_of(interval));
            }
            checkpoints.push(simulation.checkpoint());
        }
        let mut block = Block::default();
        block.add(0, &*simulation, &mut trace, averaging);
        Ok(Survey { end: simulation.position(), block })
    }
}
