//! What an agent knows of the arena: little enough that a table of it fills in a few thousand moves.

use qboard_engine::mdp::ActionSpace;
use serde::{Deserialize, Serialize};

use super::arena::{Arena, Cell, MOVES};

pub const PRIZES: [Cell; 2] = [Cell::Coin, Cell::Repair];
/// A prize is near if one move reaches it. Any way is risky if the other agent could be on its first cell.
pub const PROSPECTS: [&str; 3] = ["far", "near", "risky"];
const LEADS: usize = MOVES.len() * PROSPECTS.len();
pub const STATES: usize = 2 * LEADS * LEADS;

/// The way to the nearest prize of one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    pub way: usize,
    pub prospect: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub is_weak: bool,
    /// The way to the nearest coin, and the way to the nearest repair.
    pub leads: [Lead; 2],
}

impl Observation {
    pub fn of(arena: &Arena, agent: usize) -> Self {
        let (own, other) = (arena.walkers[agent], arena.walkers[1 - agent]);
        let (steps, threatened) = (arena.destinations(own.cell), arena.destinations(other.cell));
        let mut leads = [None; 2];
        arena.search(own.cell, &mut |cell, way| {
            let Some(kind) = PRIZES.iter().position(|&prize| prize == arena.cells[cell]) else { return false };
            let is_risky = steps[way] == other.cell || threatened.contains(&steps[way]);
            leads[kind]
                .get_or_insert(Lead { way, prospect: if is_risky { 2 } else { usize::from(steps[way] == cell) } });
            leads.iter().all(Option::is_some)
        });
        Self { is_weak: own.is_weak(), leads: leads.map(Option::unwrap_or_default) }
    }

    pub fn state(self) -> usize {
        let [coin, repair] = self.leads.map(|lead| lead.way * PROSPECTS.len() + lead.prospect);
        (usize::from(self.is_weak) * LEADS + coin) * LEADS + repair
    }
}

/// A state's name, such as "strong/coin-up-near/repair-left-far".
pub fn name(state: usize) -> String {
    let lead = |lead: usize| format!("{}-{}", MOVES[lead / PROSPECTS.len()], PROSPECTS[lead % PROSPECTS.len()]);
    let health = ["strong", "weak"][state / (LEADS * LEADS)];
    format!("{health}/coin-{}/repair-{}", lead(state / LEADS % LEADS), lead(state % LEADS))
}

pub fn space() -> ActionSpace {
    ActionSpace {
        states: (0..STATES).map(name).collect(),
        actions: MOVES.into_iter().collect(),
        first_choice: (0..=STATES as u32).map(|state| 4 * state).collect(),
        choice_action: (0..4 * STATES as u32).map(|choice| choice % 4).collect(),
        has_added_end: false,
    }
}
