//! Modified policy iteration for models that soon forget where they started.
//!
//! There the error quickly becomes the same in every state, and MacQueen's bounds remove that constant in one go.
//! Most actions are never looked at twice: one that trails by more than the values have since shifted cannot lead.

use std::ops::Range;

use super::{Solution, noise};
use crate::planning::bellman::action_value;
use crate::{Mdp, Pace};

/// Gives up, cheaply, as soon as the model turns out not to mix.
pub async fn solve(mdp: &Mdp, gamma: f64, tolerance: f64, pace: &Pace) -> Option<Solution> {
    let count = mdp.state_count();
    if mdp.space().live_states().count() < count {
        return None;
    }
    let reach = gamma / (1.0 - gamma);
    let mut search = Search { mdp, gamma, policy: vec![0; count], trails_by: vec![0.0; mdp.space().choice_count()] };
    let (mut values, mut fresh, mut judged) = (vec![0.0; count], vec![0.0; count], vec![0.0; count]);
    let mut first_spread = None;
    for round in 0..60 {
        let (low, high) = range_of_change(&judged, &values);
        let mut switches = 0;
        for states in slices(mdp) {
            switches += search.improve(states, (round > 0).then_some(&values), gamma * (high - low), &mut fresh);
            pace.spend(Pace::CHUNK).await;
        }
        judged.copy_from_slice(&values);

        let (low, high) = range_of_change(&values, &fresh);
        let enough = (2.0 * tolerance / reach).max(2.0 * noise(&fresh));
        if high - low <= enough {
            fresh.iter_mut().for_each(|value| *value += reach * (low + high) / 2.0);
            return Some(Solution { values: fresh, error: reach * (high - low) / 2.0 });
        }
        let first = *first_spread.get_or_insert(high - low);
        pace.report(libm::log(first / (high - low)) / libm::log(first / enough));

        // While the policy still changes much, evaluating it closely is wasted.
        let goal = ((high - low) * (0.2 * switches as f64 / count as f64)).max(enough / 2.0);
        let (mut spread, mut allowed) = (high - low, 1.5 * (high - low));
        while spread > goal {
            std::mem::swap(&mut values, &mut fresh);
            search.follow(&values, &mut fresh);
            pace.spend(count * mdp.outcome_count().div_ceil(search.trails_by.len())).await;
            let (low, high) = range_of_change(&values, &fresh);
            (spread, allowed) = (high - low, 0.9 * allowed);
            if spread > allowed {
                return None;
            }
        }
        std::mem::swap(&mut values, &mut fresh);
    }
    None
}

struct Search<'a> {
    mdp: &'a Mdp,
    gamma: f64,
    policy: Vec<u32>,
    /// Each choice is at least this far behind the best of its state.
    trails_by: Vec<f64>,
}

impl Search<'_> {
    /// A Bellman backup of `states`, from all zeros if there are no `values` yet. Since the last one no choice has
    /// gained more than `drift` on another. Tells how many states changed their choice.
    fn improve(&mut self, states: Range<usize>, values: Option<&Vec<f64>>, drift: f64, fresh: &mut [f64]) -> usize {
        let (mut switches, mut contenders) = (0, Vec::new());
        for state in states {
            let (choices, mut best) = (self.mdp.choices(state), (0, f64::NEG_INFINITY));
            contenders.clear();
            for (choice, gap) in choices.clone().zip(&mut self.trails_by[choices]) {
                *gap -= drift;
                if *gap <= 0.0 {
                    let q = values.map_or(self.mdp.expected_reward(choice), |values| {
                        action_value(self.mdp, self.gamma, values, choice)
                    });
                    best = if q > best.1 { (choice as u32, q) } else { best };
                    contenders.push((choice, q));
                }
            }
            contenders.iter().for_each(|&(choice, q)| self.trails_by[choice] = best.1 - q);
            switches += usize::from(self.policy[state] != best.0);
            (self.policy[state], fresh[state]) = best;
        }
        switches
    }

    fn follow(&self, values: &[f64], fresh: &mut [f64]) {
        for (fresh, &choice) in fresh.iter_mut().zip(&self.policy) {
            *fresh = action_value(self.mdp, self.gamma, values, choice as usize);
        }
    }
}

/// The states, in stretches short enough to pause between.
fn slices(mdp: &Mdp) -> impl Iterator<Item = Range<usize>> {
    let (count, length) = (mdp.state_count(), mdp.states_per_chunk());
    (0..count).step_by(length).map(move |first| first..count.min(first + length))
}

fn range_of_change(from: &[f64], to: &[f64]) -> (f64, f64) {
    let changes = from.iter().zip(to).map(|(from, to)| to - from);
    changes.fold((f64::MAX, f64::MIN), |(low, high), change| {
        (if change < low { change } else { low }, if change > high { change } else { high })
    })
}
