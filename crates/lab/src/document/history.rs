//! The states of a document that Undo and Redo lead to.

use std::collections::VecDeque;

use super::Snapshot;
use crate::scenario::Key;

const MOST_UNDOS: usize = 200;
/// Large worlds get a shorter history. The last step is always kept.
const MOST_BYTES: usize = 8 << 20;

#[derive(Clone, Default)]
pub struct History {
    undos: VecDeque<Snapshot>,
    redos: Vec<Snapshot>,
    /// The gesture and the field of the last step, which later edits may still join.
    open_step: Option<(u64, Key)>,
}

impl History {
    /// Remembers the state `before` an edit, unless that edit goes on with the last one.
    pub fn record(&mut self, before: Snapshot, gesture: Option<(u64, Key)>) {
        if gesture.is_some() && gesture == self.open_step {
            return;
        }
        self.open_step = gesture;
        self.redos.clear();
        self.undos.push_back(before);
        while self.undos.len() > MOST_UNDOS || self.bytes_before_last() > MOST_BYTES {
            self.undos.pop_front();
        }
    }

    pub fn undo(&mut self, present: &mut Snapshot) -> bool {
        let Some(earlier) = self.undos.pop_back() else { return false };
        self.redos.push(std::mem::replace(present, earlier));
        self.open_step = None;
        true
    }

    pub fn redo(&mut self, present: &mut Snapshot) -> bool {
        let Some(later) = self.redos.pop() else { return false };
        self.undos.push_back(std::mem::replace(present, later));
        self.open_step = None;
        true
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    /// Steps that leave the world alone share its text, so only those that replace it count.
    fn bytes_before_last(&self) -> usize {
        let scenarios: Vec<_> = self.undos.iter().flat_map(|step| &step.accepted).map(|accepted| &accepted.0).collect();
        let replaced = scenarios.windows(2).filter(|pair| {
            let [earlier, later] =
                [pair[0], pair[1]].map(|scenario| scenario.shared.world.as_ref().map(|world| &world.source));
            earlier != later
        });
        replaced.map(|pair| pair[0].bulk_size()).sum()
    }
}
