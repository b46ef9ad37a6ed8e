//! Places the states of a small model so that its graph reads well.

use std::collections::HashMap;

use qboard_engine::Mdp;
use qboard_engine::mdp::Outcome;
use serde::{Deserialize, Serialize};

const MOST_STATES: usize = 24;
const MOST_EDGES: usize = 1500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagram {
    /// Within the unit square, with the longer extent running across.
    pub positions: Vec<(f64, f64)>,
    pub edges: Vec<Edge>,
}

/// One action's way to one next state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub from: usize,
    pub choice: usize,
    pub to: usize,
    pub probability: f64,
    /// The mean and the variance of what it pays.
    pub reward: f64,
    pub variance: f64,
}

impl Edge {
    /// The edges of `choice`. Outcomes that differ only in their reward share an edge, which has the mean.
    pub fn all_of(mdp: &Mdp, choice: usize) -> Vec<Self> {
        let (from, mut edges, mut places) = (mdp.space().state_of(choice), Vec::new(), HashMap::new());
        for Outcome { next, probability, reward } in mdp.outcomes(choice) {
            let place = *places.entry(next).or_insert(edges.len());
            if place == edges.len() {
                edges.push(Self { from, choice, to: next, probability: 0.0, reward, variance: 0.0 });
            }
            let edge = &mut edges[place];
            edge.probability += probability;
            let (gap, share) = (reward - edge.reward, probability / edge.probability);
            edge.reward += gap * share;
            edge.variance = (1.0 - share) * (edge.variance + share * gap * gap);
        }
        edges
    }
}

impl Diagram {
    /// Puts the states at the given `positions`.
    pub fn placed(mdp: &Mdp, positions: Vec<(f64, f64)>) -> Self {
        let edges = (0..mdp.space().choice_count()).flat_map(|choice| Edge::all_of(mdp, choice)).collect();
        Self { positions, edges }
    }

    /// `None` if the graph would be a tangle.
    pub fn new(mdp: &Mdp) -> Option<Self> {
        if mdp.state_count() > MOST_STATES || mdp.outcome_count() > MOST_EDGES {
            return None;
        }
        let Self { edges, .. } = Self::placed(mdp, Vec::new());
        let distances = distances(mdp.state_count(), &edges);
        let mut positions = first_guess(&distances);
        (0..200).for_each(|_| relax(&mut positions, &distances));
        Some(Self { positions: fitted(positions), edges })
    }
}

/// Steps between each pair of states, ignoring direction; those not connected count as a little further than any.
fn distances(count: usize, edges: &[Edge]) -> Vec<Vec<f64>> {
    let mut distances = vec![vec![f64::INFINITY; count]; count];
    edges.iter().for_each(|edge| (distances[edge.from][edge.to], distances[edge.to][edge.from]) = (1.0, 1.0));
    for via in 0..count {
        distances[via][via] = 0.0;
        for (from, to) in (0..count * count).map(|pair| (pair / count, pair % count)) {
            distances[from][to] = distances[from][to].min(distances[from][via] + distances[via][to]);
        }
    }
    let beyond = 1.0
        + distances
            .iter()
            .flatten()
            .filter(|distance| distance.is_finite())
            .fold(0.0, |longest, &distance| distance.max(longest));
    distances.iter_mut().flatten().for_each(|distance| *distance = distance.min(beyond));
    distances
}

/// Between −1 and 1, and different for each state and axis.
fn jitter(state: usize, axis: usize) -> f64 {
    2.0 * ((state + 1) as f64 * [0.754_877_666, 0.569_840_291][axis]).fract() - 1.0
}

/// The two leading axes of classical scaling, by power iteration. A little jitter keeps twins apart.
fn first_guess(distances: &[Vec<f64>]) -> Vec<(f64, f64)> {
    let count = distances.len();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut axes = vec![vec![1.0 / (count as f64).sqrt(); count]];
    for turn in [0, 1] {
        let mut axis: Vec<f64> = (0..count).map(|state| jitter(state, turn) + state as f64).collect();
        for _ in 0..60 {
            // The added multiple of the axis itself keeps negative eigenvalues from winning.
            let pull = |(row, own): (&Vec<f64>, &f64)| {
                count as f64 * own - row.iter().zip(&axis).map(|(distance, x)| distance * distance * x).sum::<f64>()
            };
            axis = distances.iter().zip(&axis).map(pull).collect();
            for known in &axes {
                let overlap = dot(&axis, known);
                axis.iter_mut().zip(known).for_each(|(x, known)| *x -= overlap * known);
            }
            let length = dot(&axis, &axis).sqrt().max(1e-9);
            axis.iter_mut().for_each(|x| *x /= length);
        }
        axes.push(axis);
    }
    (0..count)
        .map(|state| (3.0 * axes[1][state] + 0.01 * jitter(state, 0), axes[2][state] + 0.01 * jitter(state, 1)))
        .collect()
}

/// One round of stress majorisation: each state moves to where the others would have it.
fn relax(positions: &mut [(f64, f64)], distances: &[Vec<f64>]) {
    if distances.len() < 2 {
        return;
    }
    for (state, row) in distances.iter().enumerate() {
        let ((x, y), mut sum, mut total) = (positions[state], (0.0, 0.0), 0.0);
        for (&(other_x, other_y), &wanted) in positions.iter().zip(row).filter(|&(_, &wanted)| wanted > 0.0) {
            let (stretch, weight) = (wanted / (x - other_x).hypot(y - other_y).max(1e-9), 1.0 / (wanted * wanted));
            sum = (
                sum.0 + weight * (other_x + stretch * (x - other_x)),
                sum.1 + weight * (other_y + stretch * (y - other_y)),
            );
            total += weight;
        }
        positions[state] = (sum.0 / total, sum.1 / total);
    }
}

/// Turned to take up the least room, with the first state towards the left, and scaled into the unit square.
fn fitted(positions: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
    let turned = |(cos, sin): (f64, f64)| {
        let turned: Vec<[f64; 2]> = positions.iter().map(|(x, y)| [x * cos - y * sin, x * sin + y * cos]).collect();
        let bounds = [0, 1].map(|axis| {
            turned.iter().fold((f64::MAX, f64::MIN), |(low, high), at| (at[axis].min(low), at[axis].max(high)))
        });
        let [width, height] = bounds.map(|(low, high)| high - low);
        // A chain keeps a slight bend, which must not be stretched to fill the square.
        let share = |at: f64, (low, high): (f64, f64)| {
            if high - low < 0.3 + 0.1 * width { 0.5 } else { (at - low) / (high - low) }
        };
        let shares: Vec<_> = turned.iter().map(|at| (share(at[0], bounds[0]), share(at[1], bounds[1]))).collect();
        ((width + 0.1) * (height + 0.1) + 0.05 * height + 0.01 * shares[0].0 + 0.002 * shares[0].1, shares)
    };
    let one_degree = (0.999_847_695_156_391_3, 0.017_452_406_437_283_51);
    let angles = std::iter::successors(Some((1.0, 0.0)), |(cos, sin)| {
        Some((cos * one_degree.0 - sin * one_degree.1, sin * one_degree.0 + cos * one_degree.1))
    });
    angles.take(360).map(turned).reduce(|best, other| if other.0 < best.0 { other } else { best }).unwrap_or_default().1
}
