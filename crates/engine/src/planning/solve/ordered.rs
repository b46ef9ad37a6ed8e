//! In-place sweeps for models with long routes, such as grids and mazes.
//!
//! Sweeping from the goal outwards leaves only the slips that lead backwards reading stale values. Those neighbours
//! are about to change by nearly as much as this state does, so each change is scaled up to allow for them. The
//! number of sweeps then no longer grows with the length of the routes.

use super::horizon::Horizon;
use super::noise;
use super::ordering::Ordering;
use crate::planning::STOP;
use crate::planning::bellman::best_backup;
use crate::planning::graph::Graph;
use crate::{Mdp, Pace};

/// Allowing for more stale probability than this can overshoot without end.
const BOLDEST: f64 = 0.34;

pub struct OrderedSweeps<'a> {
    mdp: &'a Mdp,
    gamma: f64,
    pub values: Vec<f64>,
    policy: Vec<u32>,
    ordering: Ordering,
    /// The most stale probability that is allowed for. At 0 these are Gauss–Seidel sweeps, which always converge.
    boldness: f64,
}

impl<'a> OrderedSweeps<'a> {
    pub fn new(mdp: &'a Mdp, gamma: f64, graph: &Graph) -> Self {
        let space = mdp.space();
        let best_reward = |state| mdp.choices(state).map(|choice| mdp.expected_reward(choice)).fold(f64::MIN, f64::max);
        let poorest = space.live_states().map(best_reward).fold(f64::MAX, f64::min);
        // Starting low makes states that have heard from a goal look better than those that have not.
        let floor = poorest * (1.0 / (1.0 - gamma)).min(mdp.state_count() as f64);
        let mut values = mdp.terminal_values().to_vec();
        space.live_states().for_each(|state| values[state] = floor);

        let promise = |state| {
            if space.is_terminal(state) { f64::MIN } else { best_backup(mdp, gamma, &values, state, &mut ()).1 }
        };
        let promise: Vec<f64> = (0..mdp.state_count()).map(promise).collect();
        let best = promise.iter().copied().fold(f64::MIN, f64::max);
        let layers = graph.distances(&|state| promise[state] >= best - 0.1 * (best - floor).abs(), &|_| true);
        let ordering = Ordering::by_layer(mdp, &layers);
        Self { mdp, gamma, values, policy: vec![STOP; layers.len()], ordering, boldness: BOLDEST }
    }

    pub fn widest_layer(&self) -> usize {
        self.ordering.widest_layer
    }

    /// The proven error once that is within `tolerance` or down to rounding; failing that, how far it got.
    pub async fn converge(
        &mut self,
        horizon: &Horizon,
        tolerance: f64,
        most_sweeps: u64,
        pace: &Pace,
    ) -> Result<f64, f64> {
        let (mut record, mut setbacks, mut error, mut first) = (f64::MAX, 0, f64::INFINITY, None);
        let mut trend = Trend::default();
        for sweep in 1..=most_sweeps {
            let before = (self.boldness == 0.0).then(|| self.values.clone());
            let mut largest: f64 = 0.0;
            let length = self.mdp.states_per_chunk();
            for start in (0..self.ordering.states.len()).step_by(length) {
                largest = largest.max(self.sweep(start, length));
                pace.spend(Pace::CHUNK).await;
            }

            let steps = horizon.steps(&self.values, 0.0);
            let enough = (tolerance / steps).max(noise(&self.values));
            // What is left after a sweep is smaller than what the sweep saw.
            if largest <= 2.0 * enough {
                let residual = self.residual(pace).await;
                error = residual * horizon.steps(&self.values, residual);
                if error <= tolerance || residual <= noise(&self.values) {
                    return Ok(error);
                }
            }
            let first = *first.get_or_insert(largest);
            pace.report(libm::log(first / record.min(largest)) / libm::log(first / enough));

            (record, setbacks) = if largest < 0.9 * record { (largest, 0) } else { (record, setbacks + 1) };
            if self.boldness > 0.0 && (setbacks >= 8 || largest > 100.0 * record) {
                self.boldness = if self.boldness > 0.2 { 0.12 } else { 0.0 };
                (record, setbacks) = (largest, 0);
            }
            if sweep.is_power_of_two() && sweep >= 2 {
                self.ordering = Ordering::along(self.mdp, &self.policy);
            } else if let Some(before) = before {
                trend.extrapolate(&before, &mut self.values);
            }
        }
        Err(error.min(record * horizon.steps(&self.values, record)))
    }

    /// Backs up `length` states of the ordering from `start`, and tells the largest gap that it met.
    fn sweep(&mut self, start: usize, length: usize) -> f64 {
        let Self { mdp, gamma, values, policy, ordering, boldness } = self;
        let (values, rank, mut largest) = (&mut values[..], &ordering.rank[..], 0.0);
        for &state in ordering.states[start..].iter().take(length) {
            let state = state as usize;
            let (choice, best) = best_backup(mdp, *gamma, values, state, &mut ());
            let (gap, own_rank) = (best - values[state], rank[state]);
            let (mut staying, mut stale) = (0.0, 0.0);
            for (next, probability) in mdp.successors(choice) {
                staying += if next == state { probability } else { 0.0 };
                stale += if rank[next] > own_rank { probability } else { 0.0 };
            }
            // A value may rise by what staying put would add, sweep after sweep. A fall would soon be cut short by
            // another action, which this does not see.
            let trusted = if gap > 0.0 || (*boldness > 0.0 && staying < 0.5) || mdp.choices(state).len() == 1 {
                staying
            } else {
                0.0
            };
            let allowance =
                trusted + if stale < *boldness * (1.0 - staying) { stale } else { *boldness * (1.0 - staying) };
            values[state] += gap / (1.0 - *gamma * allowance).max(1e-9);
            policy[state] = choice as u32;
            largest = if gap.abs() > largest { gap.abs() } else { largest };
        }
        largest
    }

    /// The most that a backup would change any value.
    async fn residual(&self, pace: &Pace) -> f64 {
        let mut largest = 0.0;
        for states in self.ordering.states.chunks(self.mdp.states_per_chunk()) {
            let gap = |&state: &u32| {
                best_backup(self.mdp, self.gamma, &self.values, state as usize, &mut ()).1 - self.values[state as usize]
            };
            largest = states
                .iter()
                .map(gap)
                .fold(largest, |largest, gap| if gap.abs() > largest { gap.abs() } else { largest });
            pace.spend(Pace::CHUNK).await;
        }
        largest
    }
}

/// Aitken's extrapolation: when each sweep's change is a steady fraction of the last, add up the rest at once.
#[derive(Default)]
struct Trend {
    change: Vec<f64>,
}

impl Trend {
    fn extrapolate(&mut self, before: &[f64], values: &mut [f64]) {
        let last = std::mem::replace(&mut self.change, values.iter().zip(before).map(|(new, old)| new - old).collect());
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let (overlap, size) = (dot(&last, &self.change), dot(&self.change, &self.change));
        let ratio = overlap / dot(&last, &last);
        let misfit: f64 = last.iter().zip(&self.change).map(|(last, change)| (change - ratio * last).powi(2)).sum();
        if ratio > 0.5 && ratio < 1.0 && misfit < 0.01 * (1.0 - ratio) * (1.0 - ratio) * size {
            values
                .iter_mut()
                .zip(self.change.drain(..))
                .for_each(|(value, change)| *value += change * ratio / (1.0 - ratio));
        }
    }
}
