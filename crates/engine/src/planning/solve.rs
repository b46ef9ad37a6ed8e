//! The fastest way to the exact answer, which every board measures itself against.
//!
//! No one method suits all models, so this picks among four, each of which proves its own error.

mod bounds;
mod by_elimination;
mod factored;
mod horizon;
mod mixing;
mod quotient;
mod waves;

use std::rc::Rc;

use horizon::Horizon;
use quotient::Quotient;
use waves::Waves;

use super::graph::Graph;
use super::undiscounted::Endings;
use super::value_iteration::best_backup;
use super::{MAX_SWEEPS, Planner, TOLERANCE, Table};
use crate::numeral::{count, short};
use crate::parameter::{About, GAMMA, Settings};
use crate::update::Listener;
use crate::{Job, Mdp, Pace, Result, fail};

/// Up to this many states, elimination is instant and gives every digit.
const FEW_STATES: usize = 128;
/// After this many sweeps, elimination takes over if it can. Long cycles slow sweeps down, but not elimination.
const PATIENCE_SWEEPS: u64 = 250;

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub values: Vec<f64>,
    /// No value is further than this from the truth, rounding aside.
    pub error: f64,
}

/// The optimal values, each within `tolerance`, or as near as 64-bit numbers can prove.
#[inline(never)]
pub fn solve(mdp: &Mdp, gamma: f64, tolerance: f64, pace: Pace) -> Job<'_, Result<Solution>> {
    Box::pin(by_best_method(mdp, gamma, tolerance, pace))
}

async fn by_best_method(mdp: &Mdp, gamma: f64, tolerance: f64, pace: Pace) -> Result<Solution> {
    if gamma < 1.0
        && let Some(solution) = factored::solve(mdp, gamma, tolerance, &pace).await
    {
        return Ok(solution);
    }
    let is_small = mdp.state_count() <= FEW_STATES;
    if gamma < 1.0
        && !is_small
        && let Some(solution) = mixing::solve(mdp, gamma, tolerance, &pace).await
    {
        return Ok(solution);
    }
    let graph = Graph::new(mdp, &pace).await;
    let endings = (gamma == 1.0).then(|| Endings::new(mdp, &graph));
    if let Some(endings) = &endings {
        endings.proper_policy()?;
    }
    if is_small {
        return by_elimination::solve(mdp, gamma, endings.as_ref(), None, &pace).await;
    }
    if endings.as_ref().is_some_and(|endings| endings.can_idle.contains(&true)) {
        return by_quotient(mdp, &graph, tolerance, &pace).await;
    }
    by_waves_or_elimination(mdp, gamma, &graph, endings.as_ref(), tolerance, &pace).await
}

/// Solves at γ = 1 with the free loops merged away. They leave episodes without a bound on their length, and policy
/// iteration would need a round for each step across them.
async fn by_quotient(original: &Mdp, original_graph: &Graph<'_>, tolerance: f64, pace: &Pace) -> Result<Solution> {
    let quotient = Quotient::new(original, original_graph, pace).await?;
    let (mdp, graph) = (&quotient.mdp, Graph::new(&quotient.mdp, pace).await);
    let endings = Endings::new(mdp, &graph);
    // Merged states have many neighbours, so the quotient can look wider than the original without being harder.
    let solution =
        if by_elimination::is_affordable(mdp, &graph) || by_elimination::is_affordable(original, original_graph) {
            by_elimination::solve(mdp, 1.0, Some(&endings), None, pace).await?
        } else {
            by_waves_or_elimination(mdp, 1.0, &graph, Some(&endings), tolerance, pace).await?
        };
    Ok(Solution { values: quotient.expand(&solution.values), ..solution })
}

async fn by_waves_or_elimination(
    mdp: &Mdp,
    gamma: f64,
    graph: &Graph<'_>,
    endings: Option<&Endings<'_>>,
    tolerance: f64,
    pace: &Pace,
) -> Result<Solution> {
    let can_eliminate = || by_elimination::is_affordable(mdp, graph);
    let eliminate = async |guess: Option<&[f64]>| by_elimination::solve(mdp, gamma, endings, guess, pace).await;
    let horizon = match Horizon::evident(mdp, gamma) {
        Some(horizon) => horizon,
        None if can_eliminate() => return eliminate(None).await,
        None => Horizon::search(mdp, graph, pace).await?,
    };
    let mut waves = Waves::new(mdp, gamma, graph);
    let mut error = f64::INFINITY;
    for most_sweeps in [PATIENCE_SWEEPS, MAX_SWEEPS] {
        match waves.converge(&horizon, tolerance, most_sweeps, pace).await {
            Ok(error) => return Ok(Solution { values: waves.values, error }),
            Err(_) if can_eliminate() => return eliminate(Some(&waves.values)).await,
            Err(reached) => error = reached,
        }
    }
    fail!("the work limit of {} sweeps was reached with values off by up to {}", count(MAX_SWEEPS), short(error))
}

/// [`solve`] as a planner, which gets there in a single step.
#[derive(Clone)]
pub struct Solve {
    is_done: bool,
}

impl Planner for Solve {
    const ABOUT: About = About { name: "solve", title: "Optimal solution", parameters: &[GAMMA, TOLERANCE] };

    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)> {
        let exact = solve(&mdp, settings.number(GAMMA), settings.number(TOLERANCE), pace.clone()).await?;
        Ok((Self { is_done: false }, Table::new(mdp, settings, exact)?))
    }

    fn updates_all_at_once(&self) -> bool {
        !self.is_done
    }

    fn back_up(&mut self, table: &Table, state: usize, listener: &mut impl Listener) -> f64 {
        if !self.is_done {
            listener.note(|update| update.because("solve", "one step gives every optimal value"));
            return table.exact.values[state];
        }
        best_backup(table, state, listener).1
    }

    async fn end_sweep(&mut self, table: &mut Table, _: &Pace) -> Result<bool> {
        table.values.clone_from(&table.exact.values);
        self.is_done = true;
        Ok(true)
    }
}
