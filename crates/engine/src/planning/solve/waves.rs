//! In-place sweeps for models with long routes, such as grids and mazes.
//!
//! A state's value depends on those nearer the goal, and only faintly on those a few steps further out. So a narrow
//! window of states is swept again and again while it moves outwards: it takes new states in at the front, and
//! lets settled ones go at the back. Each state then needs about twenty backups, however long the routes are.

use super::horizon::Horizon;
use crate::planning::graph::{Graph, UNREACHED};
use crate::planning::greedy::best_choice;
use crate::planning::rounding::rounding_error;
use crate::planning::value_iteration::action_value;
use crate::{Mdp, Pace};

/// The layers that the window takes in before each greedy sweep. A layer is the states at one distance from the goal.
const ADVANCE: usize = 4;
/// The sweeps after each greedy one that keep its choices.
const CHEAP_SWEEPS: usize = 2;
/// The layers that stay in the window behind its front, and behind any state that is still changing.
const LEAST_WINDOW: usize = 12;
const MARGIN: usize = 3;

pub struct Waves<'a> {
    mdp: &'a Mdp,
    gamma: f64,
    pub values: Vec<f64>,
    /// The live states, the most promising first.
    order: Vec<Entry>,
    /// Where in `order` each distance from the goal ends.
    layer_ends: Vec<usize>,
    backups: u64,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    state: u32,
    choice: u32,
    /// 1 / (1 − γ P(s | s, a)): what a change adds up to, for a choice that may stay put.
    self_loop_gain: f64,
}

impl<'a> Waves<'a> {
    pub fn new(mdp: &'a Mdp, gamma: f64, graph: &Graph) -> Self {
        let space = mdp.space();
        let best_reward = |state| mdp.choices(state).map(|choice| mdp.expected_reward(choice)).fold(f64::MIN, larger);
        let poorest = space.live_states().map(best_reward).fold(f64::MAX, f64::min);
        // Starting low makes states that a goal's value has reached look better than those that it has not.
        let floor = poorest * (1.0 / (1.0 - gamma)).min(mdp.state_count() as f64);
        let mut values = mdp.terminal_values().to_vec();
        space.live_states().for_each(|state| values[state] = floor);

        let promise = |state| {
            if space.is_terminal(state) { f64::MIN } else { best_choice(mdp, gamma, &values, state).1 }
        };
        let promise: Vec<f64> = (0..mdp.state_count()).map(promise).collect();
        let best = promise.iter().copied().fold(f64::MIN, larger);
        let distances = graph.distances(&|state| promise[state] >= best - 0.1 * (best - floor).abs(), &|_| true);

        let furthest =
            distances.iter().filter(|&&distance| distance != UNREACHED).max().map_or(0, |&distance| distance + 1);
        let layer = |state: usize| distances[state].min(furthest) as usize;
        let mut layer_ends = vec![0; furthest as usize + 1];
        space.live_states().for_each(|state| layer_ends[layer(state)] += 1);
        let mut total = 0;
        layer_ends.iter_mut().for_each(|place| total += std::mem::replace(place, total));
        let mut order = vec![Entry::default(); total];
        for state in space.live_states() {
            order[layer_ends[layer(state)]].state = state as u32;
            layer_ends[layer(state)] += 1;
        }
        Self { mdp, gamma, values, order, layer_ends, backups: 0 }
    }

    /// Sweeps until the proven error is within `tolerance` or down to rounding, and returns it. If `most_sweeps` are not
    /// enough, the error reached is the `Err`.
    pub async fn converge(
        &mut self,
        horizon: &Horizon,
        tolerance: f64,
        most_sweeps: u64,
        pace: &Pace,
    ) -> Result<f64, f64> {
        let most_backups = most_sweeps * self.order.len() as u64;
        let mut wave = 0_u32;
        loop {
            let threshold =
                (0.5 * tolerance / horizon.steps(&self.values, 0.0)).max(0.25 * rounding_error(&self.values));
            self.wave(threshold, most_backups, wave == 0, pace).await;
            let residual = self.residual(pace).await;
            let error = residual * horizon.steps(&self.values, residual);
            if error <= tolerance || residual <= rounding_error(&self.values) {
                return Ok(error);
            } else if self.backups >= most_backups {
                return Err(error);
            } else if residual > 100.0 * threshold && (wave + 1).is_power_of_two() {
                self.sort_by_value();
            }
            wave += 1;
        }
    }

    /// Moves the window through all states. One has settled when a backup changes it by no more than `threshold`.
    async fn wave(&mut self, threshold: f64, most_backups: u64, is_first: bool, pace: &Pace) {
        let (count, chunk) = (self.order.len(), self.mdp.states_per_chunk());
        let (mut back, mut layers, mut trend) = (0, 0, Trend::default());
        while back < count && self.backups < most_backups {
            layers = (layers + ADVANCE).min(self.layer_ends.len());
            let front = self.layer_ends[layers - 1];
            let (mut unsettled, before) = (None, (front == count && 2 * back < count).then(|| self.values.clone()));
            for start in (back..front).step_by(chunk) {
                let end = front.min(start + chunk);
                unsettled = unsettled.or(self.improve(start, end, threshold));
                pace.spend(Pace::CHUNK * (end - start) / chunk).await;
            }
            self.backups += (front - back) as u64;
            // A state may only seem settled if those just beyond it have not, or have not even been taken in.
            let first_unsettled_layer = self.layer_ends.partition_point(|&end| end <= unsettled.unwrap_or(front));
            let untried = if front == count || !is_first { layers } else { layers.saturating_sub(LEAST_WINDOW) };
            let settled =
                if unsettled.is_some() { first_unsettled_layer.saturating_sub(MARGIN).min(untried) } else { untried };
            back = back.max(settled.checked_sub(1).map_or(0, |layer| self.layer_ends[layer]));
            for _ in 0..CHEAP_SWEEPS {
                self.follow(back, front);
            }
            if let Some(before) = before {
                trend.extrapolate(&before, &mut self.values);
            }
            if is_first {
                pace.report(back as f64 / count as f64);
            }
        }
    }

    /// Backs up a stretch of the order through the best choices, and tells the first place that has not settled.
    fn improve(&mut self, start: usize, end: usize, threshold: f64) -> Option<usize> {
        let (mdp, gamma, values, mut unsettled) = (self.mdp, self.gamma, &mut self.values[..], None);
        for (place, entry) in (start..).zip(&mut self.order[start..end]) {
            let state = entry.state as usize;
            let (choice, best) = best_choice(mdp, gamma, values, state);
            if entry.choice != choice as u32 || entry.self_loop_gain == 0.0 {
                let staying: f64 =
                    mdp.successors(choice).filter(|&(next, _)| next == state).map(|(_, chance)| chance).sum();
                (entry.choice, entry.self_loop_gain) = (choice as u32, 1.0 / (1.0 - gamma * staying).max(1e-9));
            }
            let gap = best - values[state];
            values[state] += entry.change(gap);
            if unsettled.is_none() && gap.abs() > threshold {
                unsettled = Some(place);
            }
        }
        unsettled
    }

    /// Backs up a stretch of the order through the choices last made, which is several times cheaper than improving.
    fn follow(&mut self, start: usize, end: usize) {
        let values = &mut self.values[..];
        for entry in &self.order[start..end] {
            let gap = action_value(self.mdp, self.gamma, values, entry.choice as usize) - values[entry.state as usize];
            values[entry.state as usize] += entry.change(gap);
        }
    }

    /// The most that a backup would change any value.
    async fn residual(&mut self, pace: &Pace) -> f64 {
        let (mut largest, chunk) = (0.0, self.mdp.states_per_chunk());
        for start in (0..self.values.len()).step_by(chunk) {
            for state in
                (start..self.values.len().min(start + chunk)).filter(|&state| !self.mdp.space().is_terminal(state))
            {
                let (_, best) = best_choice(self.mdp, self.gamma, &self.values, state);
                largest = larger(largest, (best - self.values[state]).abs());
            }
            pace.spend(Pace::CHUNK).await;
        }
        largest
    }

    /// Orders the states by value. That is better than by distance where the best routes are not the shortest.
    fn sort_by_value(&mut self) {
        let rank = |value: f64| if value < 0.0 { (-value).to_bits() as i64 } else { -(value.abs().to_bits() as i64) };
        let mut ranked: Vec<(i64, u32)> =
            self.order.iter().zip(0..).map(|(entry, place)| (rank(self.values[entry.state as usize]), place)).collect();
        ranked.sort_unstable();
        self.order = ranked.into_iter().map(|(_, place)| self.order[place as usize]).collect();
    }
}

impl Entry {
    /// The change to make for a Bellman error of `gap`. A fall is not amplified, since another action might cut it short.
    #[inline(always)]
    fn change(&self, gap: f64) -> f64 {
        larger(gap, gap * self.self_loop_gain)
    }
}

/// `f64::max` without its care for NaN, which is slow in WebAssembly.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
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
