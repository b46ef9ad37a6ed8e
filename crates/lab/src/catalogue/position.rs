//! A point in a run.

use serde::{Deserialize, Serialize};

/// How far a run has come: its steps (backups, moves or pulls), and its whole rounds (sweeps or episodes).
///
/// As a limit, it means whichever of the two is reached first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub step: u64,
    pub round: u64,
}

impl Position {
    pub const END: Self = Self { step: u64::MAX, round: u64::MAX };

    pub const fn step(step: u64) -> Self {
        Self { step, ..Self::END }
    }

    pub const fn round(round: u64) -> Self {
        Self { round, ..Self::END }
    }

    pub fn is_before(self, limit: Self) -> bool {
        self.step < limit.step && self.round < limit.round
    }
}
