//! The states and actions: each joint stands at one of a few notches, and a move turns one joint by one notch.

use qboard_engine::mdp::ActionSpace;

/// The notches of the shoulder, from raised to lowered, and of the elbow, from folded to stretched.
pub const ROWS: usize = 5;
pub const COLUMNS: usize = 4;
pub const COUNT: usize = ROWS * COLUMNS;

pub const ACTIONS: [&str; 4] = ["up", "in", "down", "out"];
/// What each action adds to the column and to the row.
pub const SHIFTS: [(isize, isize); 4] = [(0, -1), (-1, 0), (0, 1), (1, 0)];

pub fn column_name(column: usize) -> char {
    char::from(b'A' + column as u8)
}

/// A pose's name, from A1 to D5.
pub fn name(pose: usize) -> String {
    format!("{}{}", column_name(pose % COLUMNS), pose / COLUMNS + 1)
}

/// The pose that an action leads to, or `None` if the joint is at its limit.
pub fn after(pose: usize, action: usize) -> Option<usize> {
    let column = (pose % COLUMNS).checked_add_signed(SHIFTS[action].0)?;
    let row = (pose / COLUMNS).checked_add_signed(SHIFTS[action].1)?;
    (column < COLUMNS && row < ROWS).then_some(row * COLUMNS + column)
}

/// The pose, the action and the next pose of each entry of the Q table, in order.
pub fn choices() -> impl Iterator<Item = (usize, usize, usize)> {
    (0..4 * COUNT).filter_map(|index| Some((index / 4, index % 4, after(index / 4, index % 4)?)))
}

pub fn space() -> ActionSpace {
    ActionSpace {
        states: (0..COUNT).map(name).collect(),
        actions: ACTIONS.into_iter().collect(),
        first_choice: (0..=COUNT).map(|pose| choices().filter(|choice| choice.0 < pose).count() as u32).collect(),
        choice_action: choices().map(|(_, action, _)| action as u32).collect(),
        has_added_end: false,
    }
}
