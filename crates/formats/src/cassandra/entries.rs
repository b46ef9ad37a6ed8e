//! The entries of T or R, in which a later one overrides an earlier one.
//!
//! Wildcards are kept as they are written. Expanding `R: * : * : * -1` would fill memory with rewards of transitions
//! that cannot happen.

use std::collections::BTreeMap;
use std::rc::Rc;

/// The wildcard `*`, in place of an index.
pub const ANY: usize = usize::MAX;

/// The numbers that are not zero, each after its state, in the order of the states.
pub type Sparse = Rc<[(usize, f64)]>;

/// A number for every next state.
pub enum Row {
    Constant(f64),
    Identity,
    Listed(Sparse),
}

/// Each entry is stored with its turn, which is higher for a later entry.
#[derive(Default)]
pub struct Entries {
    /// The key is the action and the state.
    rows: BTreeMap<(usize, usize), (usize, Row)>,
    /// The key is the action, the state and the next state.
    cells: BTreeMap<(usize, usize, usize), (usize, f64)>,
    /// Each combination that occurs of a wildcard for the action and one for the state.
    wildcards: Vec<(bool, bool)>,
    turns: usize,
}

impl Entries {
    pub fn set_row(&mut self, action: usize, state: usize, row: Row) {
        let turn = self.next_turn(action, state);
        self.rows.insert((action, state), (turn, row));
    }

    pub fn set(&mut self, action: usize, state: usize, next: usize, number: f64) {
        if next == ANY {
            return self.set_row(action, state, Row::Constant(number));
        }
        let turn = self.next_turn(action, state);
        self.cells.insert((action, state, next), (turn, number));
    }

    /// How many entries are stored.
    pub fn size(&self) -> usize {
        self.rows.len() + self.cells.len()
    }

    /// The number that was set last, or else 0.
    pub fn get(&self, action: usize, state: usize, next: usize) -> f64 {
        let (turn, row) = self.latest_row(action, state);
        let in_row = match row {
            Row::Constant(number) => *number,
            Row::Identity => f64::from(next == state),
            Row::Listed(row) => row.binary_search_by_key(&next, |entry| entry.0).map_or(0.0, |index| row[index].1),
        };
        let patterns = self.patterns(action, state);
        let cells = patterns.filter_map(|(action, state)| self.cells.get(&(action, state, next)).copied());
        cells.chain([(turn, in_row)]).max_by_key(|entry| entry.0).map_or(0.0, |entry| entry.1)
    }

    /// The next states whose number may be other than 0. One can be listed more than once.
    pub fn candidates(&self, action: usize, state: usize, state_count: usize) -> Vec<usize> {
        let mut candidates = match self.latest_row(action, state).1 {
            Row::Constant(0.0) => Vec::new(),
            Row::Constant(_) => (0..state_count).collect(),
            Row::Identity => vec![state],
            Row::Listed(row) => row.iter().map(|entry| entry.0).collect(),
        };
        for (action, state) in self.patterns(action, state) {
            candidates.extend(self.cells.range((action, state, 0)..(action, state, ANY)).map(|(key, _)| key.2));
        }
        candidates
    }

    fn latest_row(&self, action: usize, state: usize) -> (usize, &Row) {
        let rows = self.patterns(action, state).filter_map(|pattern| self.rows.get(&pattern));
        rows.max_by_key(|entry| entry.0).map_or((0, &Row::Constant(0.0)), |(turn, row)| (*turn, row))
    }

    /// The ways to write an entry that covers this action in this state. Those that the file never uses are left out.
    fn patterns(&self, action: usize, state: usize) -> impl Iterator<Item = (usize, usize)> {
        let pattern = move |&(any_action, any_state): &(bool, bool)| {
            (if any_action { ANY } else { action }, if any_state { ANY } else { state })
        };
        self.wildcards.iter().map(pattern)
    }

    fn next_turn(&mut self, action: usize, state: usize) -> usize {
        let wildcards = (action == ANY, state == ANY);
        if !self.wildcards.contains(&wildcards) {
            self.wildcards.push(wildcards);
        }
        self.turns += 1;
        self.turns
    }
}
