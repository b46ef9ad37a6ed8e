//! Modified policy iteration with action elimination, for models whose Markov chains mix quickly.
//!
//! There the error quickly becomes the same in every state, and MacQueen's bounds remove that constant in one go.
//! Most actions are never looked at twice: one that trails by more than the values have since shifted cannot lead.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::Solution;
use super::bounds::{TooWide, centre, extrapolate, range_of_change};
use crate::mdp::{Successor, sum_over};
use crate::planning::action_value;
use crate::rules::look_ahead;
use crate::{Mdp, Pace};

/// Solves the model, or gives `None` as soon as it turns out not to mix.
pub async fn solve(mdp: &Mdp, gamma: f64, tolerance: f64, pace: &Pace) -> Option<Solution> {
    let count = mdp.state_count();
    if mdp.space().live_states().count() < count {
        return None;
    }
    let mut search = Search::new(mdp, gamma);
    let (mut values, mut backed_up, mut at_last_improvement) = (vec![0.0; count], vec![0.0; count], vec![0.0; count]);
    let mut first_spread = None;
    for round in 0..60 {
        let (low, high) = range_of_change(&at_last_improvement, &values);
        search.drift += gamma * (high - low);
        if round > 0 {
            search.follow(&values, &mut backed_up);
        }
        let mut switches = 0;
        for states in slices(mdp) {
            switches += search.improve(states, (round > 0).then_some(&values), &mut backed_up);
            pace.spend(Pace::CHUNK).await;
        }
        at_last_improvement.copy_from_slice(&values);

        let TooWide { mut spread, enough } = match extrapolate(&values, &backed_up, gamma, tolerance) {
            Ok(solution) => return Some(solution),
            Err(too_wide) => too_wide,
        };
        let first = *first_spread.get_or_insert(spread);
        pace.report(libm::log(first / spread) / libm::log(first / enough));

        // While the policy still changes much, evaluating it closely is wasted.
        let goal = (spread * (0.2 * switches as f64 / count as f64)).max(enough / 2.0);
        let mut allowed = 1.5 * spread;
        while spread > goal {
            centre(&backed_up, &mut values);
            search.follow(&values, &mut backed_up);
            pace.spend(search.followed.len()).await;
            let (low, high) = range_of_change(&values, &backed_up);
            (spread, allowed) = (high - low, 0.9 * allowed);
            if spread > allowed {
                return None;
            }
        }
        centre(&backed_up, &mut values);
    }
    None
}

/// The current policy, and the bounds by which other actions are eliminated.
struct Search<'a> {
    mdp: &'a Mdp,
    gamma: f64,
    policy: Vec<Step>,
    /// The successors of the policy's choices, copied together so that following it reads memory in order.
    followed: Vec<Successor>,
    /// A bound on how much any action value has gained on another since the start.
    drift: f64,
    /// For each choice, the drift up to which it is known not to be the best.
    beaten_until: Vec<f64>,
}

/// A state whose best choice is in doubt, and where its candidates are in the list of all candidates.
type OpenState = (usize, Range<usize>);

/// What the policy does in one state.
struct Step {
    choice: usize,
    reward: f64,
    /// The drift up to which the choice is known to be the best.
    leads_until: f64,
    /// Where its successors are in `followed`, which has room there for any choice of the state.
    place: Range<usize>,
}

impl<'a> Search<'a> {
    fn new(mdp: &'a Mdp, gamma: f64) -> Self {
        let mut total = 0;
        let step = |state| {
            let room = mdp.choices(state).map(|choice| mdp.packed(choice).len()).fold(0, usize::max);
            total += room;
            Step { choice: usize::MAX, reward: 0.0, leads_until: -1.0, place: total - room..total }
        };
        let policy = (0..mdp.state_count()).map(step).collect();
        Self {
            mdp,
            gamma,
            policy,
            followed: vec![Successor::default(); total],
            drift: 0.0,
            beaten_until: vec![0.0; mdp.space().choice_count()],
        }
    }

    /// Finds the best choice in each of `states`, and puts its value in `backed_up`, which holds that of the old choice.
    /// Without `values`, all are 0. Tells how many states changed their choice.
    fn improve(&mut self, states: Range<usize>, values: Option<&[f64]>, backed_up: &mut [f64]) -> usize {
        // Candidates are listed first and valued after, so that no branch holds up their reads from memory.
        let (open_states, mut candidates) = self.list_candidates(states);
        self.value_candidates(&mut candidates, values);
        self.settle(open_states, &candidates, backed_up)
    }

    /// Lists the states whose best choice is in doubt, and the candidates: the choices there that are not eliminated.
    fn list_candidates(&self, states: Range<usize>) -> (Vec<OpenState>, Vec<(usize, f64)>) {
        let (mdp, drift) = (self.mdp, self.drift);
        let mut candidates = vec![(0, 0.0); mdp.choices(states.end - 1).end - mdp.choices(states.start).start];
        let (mut open_states, mut count) = (Vec::with_capacity(states.len()), 0);
        for state in states.filter(|&state| self.policy[state].leads_until <= drift) {
            let first = count;
            for (choice, &beaten_until) in mdp.choices(state).zip(&self.beaten_until[mdp.choices(state)]) {
                candidates[count].0 = choice;
                count += usize::from(beaten_until <= drift);
            }
            open_states.push((state, first..count));
        }
        candidates.truncate(count);
        (open_states, candidates)
    }

    fn value_candidates(&self, candidates: &mut [(usize, f64)], values: Option<&[f64]>) {
        match values {
            Some(values) => {
                candidates.iter_mut().for_each(|(choice, q)| *q = action_value(self.mdp, self.gamma, values, *choice))
            }
            None => candidates.iter_mut().for_each(|(choice, q)| *q = self.mdp.expected_reward(*choice)),
        }
    }

    /// Gives each open state its best candidate, and notes up to which drift that is sure to stay the best.
    fn settle(&mut self, open_states: Vec<OpenState>, candidates: &[(usize, f64)], backed_up: &mut [f64]) -> usize {
        let (mdp, drift) = (self.mdp, self.drift);
        let mut switches = 0;
        for (state, own) in open_states {
            let (step, own) = (&mut self.policy[state], &candidates[own]);
            let held = (step.choice, if step.choice == usize::MAX { f64::MIN } else { backed_up[state] });
            let (choice, best) =
                own.iter().fold(held, |best, &other| select_unpredictable(other.1 > best.1, other, best));
            own.iter().for_each(|&(other, q)| self.beaten_until[other] = drift + (best - q));
            if choice != step.choice {
                if let Some(until) = self.beaten_until.get_mut(step.choice) {
                    *until = drift + (best - held.1);
                }
                let (start, successors) = (step.place.start, mdp.packed(choice));
                (step.choice, step.reward, step.place) =
                    (choice, mdp.expected_reward(choice), start..start + successors.len());
                self.followed[step.place.clone()].copy_from_slice(successors);
                switches += 1;
            }
            // The choice that is followed needs no second look.
            self.beaten_until[choice] = f64::MAX;
            let soonest = |soonest: f64, &until: &f64| select_unpredictable(until < soonest, until, soonest);
            (step.leads_until, backed_up[state]) =
                (self.beaten_until[mdp.choices(state)].iter().fold(f64::MAX, soonest), best);
        }
        switches
    }

    /// Backs every state up through the policy, into `backed_up`.
    fn follow(&self, values: &[f64], backed_up: &mut [f64]) {
        for (backed_up, step) in backed_up.iter_mut().zip(&self.policy) {
            let expected_next_value = sum_over(&self.followed[step.place.clone()], |next, p| p * values[next]);
            *backed_up = look_ahead(step.reward, self.gamma, expected_next_value);
        }
    }
}

/// The states, in stretches short enough to pause between.
fn slices(mdp: &Mdp) -> impl Iterator<Item = Range<usize>> {
    let (count, length) = (mdp.state_count(), mdp.states_per_chunk());
    (0..count).step_by(length).map(move |first| first..count.min(first + length))
}
