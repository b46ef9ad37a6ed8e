//! Descriptions of the quantities that are measured over a run.

use serde::{Deserialize, Serialize};

/// A measured quantity, and how its plot is labelled and scaled.
pub struct CurveKind {
    /// Its name in results and in a scenario's `view`.
    pub name: &'static str,
    pub tab: &'static str,
    pub caption: &'static str,
    pub measure: Measure,
}

/// What sort of numbers a curve has, which decides how they are averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measure {
    pub scale: Scale,
    /// Whether each step or episode has its own outcome, such as a reward. A point of the curve is then the mean of its
    /// stretch. Any other curve is a level, such as the error of the estimates, which is read at each point.
    pub is_per_step: bool,
}

/// The kind of y axis that suits a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    /// Linear, and starting at 0.
    FromZero,
    /// Linear from 0, for a running total.
    Total,
    /// Linear, for noisy values whose lowest outliers may be cut off.
    Noisy,
    /// Linear from 0, for noisy values whose highest outliers may be cut off.
    Spiky,
    /// Linear, over all of its values.
    Linear,
    Logarithmic,
    /// A percentage.
    Share,
}

impl CurveKind {
    pub const fn new(name: &'static str, tab: &'static str, caption: &'static str, scale: Scale) -> Self {
        Self { name, tab, caption, measure: Measure { scale, is_per_step: false } }
    }

    pub const fn per_step(mut self) -> Self {
        self.measure.is_per_step = true;
        self
    }
}
