//! The table of values that every planner works on.

use std::rc::Rc;

use super::rounding::rounding_error;
use super::{Solution, TOLERANCE, action_value, action_values, solve};
use crate::numeral::short;
use crate::parameter::{GAMMA, INITIAL, Kind, Parameter, Settings};
use crate::{Mdp, Pace, Result, fail};

pub const IN_PLACE: Parameter = Parameter {
    key: "in_place",
    label: "Use new values within the same sweep",
    symbol: None,
    kind: Kind::Switch { default: false },
};

/// In Berkeley's CS188 an exit pays when the agent leaves it, so its reward takes one sweep to appear.
pub const BERKELEY_SWEEPS: Parameter = Parameter {
    key: "berkeley_sweeps",
    label: "Exits start at 0, as in Berkeley’s CS188",
    symbol: None,
    kind: Kind::Switch { default: false },
};

/// The values that a planner works on, and the exact ones that it should reach.
#[derive(Clone)]
pub struct Table {
    pub mdp: Rc<Mdp>,
    pub gamma: f64,
    /// The newest value of each state.
    pub values: Vec<f64>,
    /// The values as the sweep began.
    pub before: Vec<f64>,
    /// Q of `before` for every choice, if the model is factored and so gives them all at once. Otherwise it is empty.
    q_before: Vec<f64>,
    pub exact: Rc<Solution>,
    pub in_place: bool,
    /// Anything unusual about this run that a reader should be told.
    pub remark: Option<&'static str>,
    /// What to call the values in `exact`.
    pub target_name: &'static str,
    pub tolerance: f64,
}

impl Table {
    /// Makes a table of initial values, in which terminal states already hold their reward, unless [`BERKELEY_SWEEPS`] is on.
    pub fn new(mdp: Rc<Mdp>, settings: &Settings, exact: Solution) -> Result<Self> {
        let mut values = mdp.terminal_values().to_vec();
        if settings.is(BERKELEY_SWEEPS, true) {
            values.fill(0.0);
        }
        mdp.space().live_states().for_each(|state| values[state] = settings.number(INITIAL));
        // Past 13 significant digits, sweeps in 64-bit numbers only move rounding errors about.
        let resolution = 1e-13 * exact.values.iter().fold(0.0, |largest, value| value.abs().max(largest));
        let tolerance = settings.number(TOLERANCE).max(resolution);
        if exact.error > tolerance {
            fail!(
                "64-bit numbers can prove these values only to within {}. Raise tolerance or lower gamma",
                short(exact.error)
            );
        }
        Ok(Self {
            mdp,
            gamma: settings.number(GAMMA),
            before: values.clone(),
            q_before: Vec::new(),
            values,
            exact: Rc::new(exact),
            in_place: settings.is(IN_PLACE, true),
            remark: None,
            target_name: "exact",
            tolerance,
        })
    }

    pub async fn aiming_at_optimum(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<Self> {
        let exact = solve(&mdp, settings.number(GAMMA), settings.number(TOLERANCE) / 100.0, pace.clone()).await?;
        Self::new(mdp, settings, exact)
    }

    /// The values that a backup reads.
    #[inline]
    pub fn inputs(&self) -> &[f64] {
        if self.in_place { &self.values } else { &self.before }
    }

    /// [`action_value`] from the values that a backup reads.
    #[inline(always)]
    pub fn action_value(&self, choice: usize) -> f64 {
        match self.q_before.get(choice) {
            Some(&q) => q,
            None => action_value(&self.mdp, self.gamma, self.inputs(), choice),
        }
    }

    /// Makes the present values those that the next sweep starts from.
    pub(super) fn begin_sweep(&mut self) {
        self.before.clone_from(&self.values);
        if self.mdp.as_factored().is_some() && !self.in_place {
            self.q_before = action_values(&self.mdp, self.gamma, &self.before);
        }
    }

    /// Gives the terminal states their reward. With [`BERKELEY_SWEEPS`] they lack it until the first sweep ends.
    pub(super) fn pay_exits(&mut self) {
        for state in (0..self.values.len()).filter(|&state| self.mdp.space().is_terminal(state)) {
            self.values[state] = self.mdp.terminal_values()[state];
        }
    }

    /// The most that any value may be off.
    pub fn error(&self) -> f64 {
        let gaps = self.values.iter().zip(&self.exact.values).map(|(value, exact)| (value - exact).abs());
        self.exact.error + gaps.fold(0.0, |largest, gap| if gap > largest { gap } else { largest })
    }

    /// Whether sweeping may stop. With γ very near 1, each sweep's gain can be rounded away before the values are
    /// within tolerance, and no number of sweeps would help; the last digits then come from the exact answer.
    pub fn has_converged(&mut self) -> bool {
        let (error, rounding) = (self.error(), rounding_error(&self.values));
        let has_stalled = || self.values.iter().zip(&self.before).all(|(new, old)| (new - old).abs() <= rounding);
        if error > self.tolerance && error < 1e8 * rounding && has_stalled() {
            self.values.clone_from(&self.exact.values);
            self.remark = Some("Rounding stalled the sweeps, so the last digits come from an exact solve.");
            return true;
        }
        error <= self.tolerance
    }

    /// Whether every value is within tolerance. It looks at the true error, since a small change between sweeps proves nothing.
    pub fn is_close_enough(&self) -> bool {
        self.error() <= self.tolerance
    }
}
