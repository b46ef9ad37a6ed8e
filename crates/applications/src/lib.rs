//! The rules of five small simulations that show what reinforcement learning is used for.
//!
//! Each module has a `WORLD`, the `METHODS` that learn in it and the `CURVES` that it measures, which the lab lists in
//! its catalogue. A [`Run`] steps one of them, and [reports](Report) it as plain data that `qboard-pictures` draws.
//!
//! The [`tiger`] problem is here too, since it is no MDP and reports itself in the same way.

pub mod crawler;
pub mod fair_arena;
pub mod inverse;
pub mod process_ab;
pub mod recommender;
mod report;
mod run;
pub mod tiger;

pub use report::{Annotations, Button, Change, Report, Snapshot, Value};
pub use run::{Budget, Method, Run};
