//! The names of the tables that can stand in a board's plot area.

/// A learner's latest moves, or a reader's latest pulls.
pub const LOG: &str = "log";
/// The model that a learner has estimated.
pub const MODEL: &str = "model";
/// The estimates of several passive learners after the same moves.
pub const SIDE_BY_SIDE: &str = "side_by_side";
/// Each round of the reader's code against the reference strategy.
pub const ROUNDS: &str = "rounds";
/// The reader's result among the built-in strategies.
pub const RANKING: &str = "ranking";
