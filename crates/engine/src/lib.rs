//! Tabular reinforcement learning that can explain each of its updates.
//!
//! The crate knows no DOM, clock or entropy: the same inputs give the same bits on every platform.
//!
//! ```
//! use qboard_engine::{Mdp, Pace, planning};
//!
//! let mdp = Mdp::from_transitions([("home", "walk", "work", 1.0, -1.0), ("work", "finish", "done", 1.0, 10.0)])?;
//! let solution = Pace::finish(|pace| planning::solve(&mdp, 0.9, 1e-9, pace))?;
//! assert_eq!(solution.values, [8.0, 10.0, 0.0]);
//! # Ok::<(), qboard_engine::Error>(())
//! ```

pub mod action_values;
pub mod bandits;
pub mod bulk;
pub mod catalogue;
pub mod curves;
pub mod environment;
mod error;
pub mod exploration;
pub mod expr;
pub mod learning;
pub mod mdp;
mod names;
pub mod numeral;
mod pace;
pub mod parameter;
pub mod planning;
pub mod random;
pub mod rules;
pub mod schedule;
pub mod statistics;
pub mod tables;
pub mod update;
pub mod value_function;
pub mod worlds;

pub use error::{Error, ErrorKind, Place, Result, likeness, quoted};
pub use mdp::Mdp;
pub use names::Names;
pub use pace::{Job, Pace};
