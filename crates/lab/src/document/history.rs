//! The states of a document that Undo and Redo lead to.

use std::collections::VecDeque;

use super::{Landing, Snapshot};
use crate::scenario::Key;

const MOST_UNDOS: usize = 200;
/// Large worlds get a shorter history. The last step is always kept.
const MOST_BYTES: usize = 8 << 20;

#[derive(Clone, Default)]
pub struct History {
    undos: VecDeque<Visit>,
    redos: Vec<Visit>,
    /// The gesture and the field of the last step, which later edits may still join.
    open_step: Option<(u64, Key)>,
}

/// A state that the board has left.
#[derive(Clone)]
pub struct Visit {
    pub snapshot: Snapshot,
    /// Where playback stood.
    pub step: u64,
    /// Whether leaving it moved playback.
    pub has_moved: bool,
}

impl Visit {
    /// Changes places with the `present` state. Playback stays at `step`, unless it belongs with the state that goes.
    fn swap(&mut self, present: &mut Snapshot, step: u64) -> Landing {
        std::mem::swap(&mut self.snapshot, present);
        let left_at = std::mem::replace(&mut self.step, step);
        if self.has_moved || self.snapshot.stop() != present.stop() {
            Landing::Step(left_at)
        } else {
            Landing::Unchanged
        }
    }
}

impl History {
    /// Remembers the state `before` an edit, unless that edit goes on with the last one.
    pub fn record(&mut self, before: Visit, gesture: Option<(u64, Key)>) {
        if let Some(open) = self.undos.back_mut().filter(|_| gesture.is_some() && gesture == self.open_step) {
            open.has_moved |= before.has_moved;
            return;
        }
        self.open_step = gesture;
        self.redos.clear();
        self.undos.push_back(before);
        while self.undos.len() > MOST_UNDOS || self.bytes_before_last() > MOST_BYTES {
            self.undos.pop_front();
        }
    }

    pub fn undo(&mut self, present: &mut Snapshot, step: u64) -> Option<Landing> {
        let mut visit = self.undos.pop_back()?;
        let landing = visit.swap(present, step);
        self.redos.push(visit);
        self.open_step = None;
        Some(landing)
    }

    pub fn redo(&mut self, present: &mut Snapshot, step: u64) -> Option<Landing> {
        let mut visit = self.redos.pop()?;
        let landing = visit.swap(present, step);
        self.undos.push_back(visit);
        self.open_step = None;
        Some(landing)
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    /// Steps that leave the world alone share its text, so only those that replace it count.
    fn bytes_before_last(&self) -> usize {
        let scenarios: Vec<_> =
            self.undos.iter().flat_map(|visit| &visit.snapshot.accepted).map(|accepted| &accepted.0).collect();
        let replaced = scenarios.windows(2).filter(|pair| {
            let [earlier, later] =
                [pair[0], pair[1]].map(|scenario| scenario.shared.world.as_ref().map(|world| &world.source));
            earlier != later
        });
        replaced.map(|pair| pair[0].bulk_size()).sum()
    }
}
