use std::rc::Rc;

use super::{ActionSpace, Convention, Mdp, Outcome, Successor};
use crate::numeral::count;
use crate::parameter::MAX_REWARD;
use crate::{Error, ErrorKind, Names, Place, Result, fail};

/// How far a choice's probabilities may sum from 1. Thirds typed as 0.3333 pass, and a slip such as 0.999 does not.
pub const SUM_TOLERANCE: f64 = 1.001e-4;

/// Checks and compiles an [`Mdp`]. Add choices in the order of their states.
pub struct MdpBuilder {
    space: ActionSpace,
    mdp: Mdp,
    /// For each state, the latest outcome that leads there.
    latest_outcome: Vec<u32>,
    faults: Vec<Error>,
}

impl MdpBuilder {
    pub const FAULTS_LISTED: usize = 1000;

    pub fn new(states: Names, actions: Names, convention: Convention) -> Self {
        let state_count = states.len();
        Self {
            space: ActionSpace { states, actions, ..ActionSpace::default() },
            mdp: Mdp {
                space: Rc::default(),
                convention,
                first_outcome: vec![0],
                expected_reward: Vec::new(),
                successors: Vec::new(),
                reward: Vec::new(),
                terminal_value: vec![0.0; state_count],
                starts: Vec::new(),
                start_probabilities: Vec::new(),
                outcome_table: Default::default(),
                change: None,
            },
            latest_outcome: vec![u32::MAX; state_count],
            faults: Vec::new(),
        }
    }

    /// Allocates all the room at once, because growing by doubling can waste hundreds of megabytes.
    pub fn reserve(&mut self, choices: usize, outcomes: usize) {
        self.space.choice_action.reserve_exact(choices);
        self.mdp.first_outcome.reserve_exact(choices);
        self.mdp.expected_reward.reserve_exact(choices);
        self.mdp.successors.reserve_exact(outcomes);
        self.mdp.reward.reserve_exact(outcomes);
    }

    pub fn set_terminal_value(&mut self, state: usize, value: f64) {
        self.mdp.terminal_value[state] = value;
    }

    pub fn add_start(&mut self, state: usize) {
        self.add_weighted_start(state, 1.0);
    }

    /// Episodes start in each state in proportion to its `weight`, which is positive.
    pub fn add_weighted_start(&mut self, state: usize, weight: f64) {
        self.mdp.starts.push(state);
        self.mdp.start_probabilities.push(weight);
    }

    /// Makes `action` available in `state`. Outcomes listed twice add up.
    ///
    /// # Panics
    /// If a later state already has a choice.
    pub fn add_choice(&mut self, state: usize, action: usize, outcomes: &mut dyn Iterator<Item = Outcome>) {
        assert!(state + 1 >= self.space.first_choice.len(), "choices must come in the order of their states");
        self.space.first_choice.resize(state + 1, self.space.choice_count() as u32);
        self.space.choice_action.push(action as u32);

        let first = self.mdp.successors.len();
        let mut sum = 0.0;
        for outcome in outcomes {
            sum += outcome.probability;
            if let Some(fault) = self.check(outcome) {
                self.fault(state, action, &fault);
            } else if outcome.probability > 0.0 {
                self.add_outcome(first, outcome);
            }
        }
        if (sum - 1.0).abs() > SUM_TOLERANCE {
            let rounded = (sum * 1e9).round() / 1e9;
            self.fault(state, action, &format!("the probabilities sum to {rounded}, not 1"));
        }
        let (successors, rewards) = (&mut self.mdp.successors[first..], &self.mdp.reward[first..]);
        if (sum - 1.0).abs() > 1e-15 {
            successors.iter_mut().for_each(|successor| successor.probability /= sum);
        }
        self.mdp.expected_reward.push(mean_reward(successors, rewards));
        self.mdp.first_outcome.push(self.mdp.successors.len() as u32);
    }

    /// Adds a choice from a row of a transition matrix, which has a probability for each state, and one reward.
    pub fn add_row(&mut self, state: usize, action: usize, probabilities: &[f64], reward: f64) {
        let outcome = |(next, &probability)| Outcome { next, probability, reward };
        self.add_choice(state, action, &mut probabilities.iter().enumerate().map(outcome));
    }

    /// Marks the last state as one that the reader of a model added.
    pub fn mark_added_end(&mut self) {
        self.space.has_added_end = true;
    }

    fn check(&self, Outcome { next, probability, reward }: Outcome) -> Option<String> {
        if !(0.0..=1.0 + SUM_TOLERANCE).contains(&probability) {
            Some(format!("the probability of reaching {} is {probability}, outside 0 to 1", &self.space.states[next]))
        } else if !(-MAX_REWARD..=MAX_REWARD).contains(&reward) {
            Some(format!("the reward for reaching {} is {reward:e}, beyond ±{MAX_REWARD:e}", &self.space.states[next]))
        } else {
            None
        }
    }

    fn add_outcome(&mut self, first_of_choice: usize, outcome: Outcome) {
        let mdp = &mut self.mdp;
        let twin = self.latest_outcome[outcome.next] as usize;
        if (first_of_choice..mdp.successors.len()).contains(&twin) && mdp.reward[twin] == outcome.reward {
            mdp.successors[twin].probability += outcome.probability;
        } else {
            self.latest_outcome[outcome.next] = mdp.successors.len() as u32;
            mdp.successors.push(Successor { probability: outcome.probability, next: outcome.next as u32 });
            mdp.reward.push(outcome.reward);
        }
    }

    fn fault(&mut self, state: usize, action: usize, cause: &str) {
        let (state, action) = (self.space.states[state].to_owned(), self.space.actions[action].to_owned());
        self.add_fault(Error::new(cause).at_place(Place::Choice { state, action }));
    }

    /// Records a fault, which makes [`Self::finish`] fail.
    pub fn add_fault(&mut self, fault: Error) {
        if self.faults.len() <= Self::FAULTS_LISTED {
            self.faults.push(fault);
        }
    }

    /// Gives the model, or its faults, one a line. Without a given start, episodes start in the first live state.
    pub fn finish(self) -> Result<Mdp> {
        let Self { mut space, mut mdp, mut faults, .. } = self;
        if let Some(last) = faults.get_mut(Self::FAULTS_LISTED) {
            *last =
                Error::new(format!("and more: only the first {} faults are listed", count(Self::FAULTS_LISTED as u64)));
        }
        if !faults.is_empty() {
            return Err(ErrorKind::Several(faults).into());
        }
        space.first_choice.resize(mdp.state_count() + 1, space.choice_count() as u32);
        let Some(first_live) = space.live_states().next() else { fail!("no state has an action to take") };
        if let Some(&start) = mdp.starts.iter().find(|&&start| space.is_terminal(start)) {
            fail!("the start state {} is terminal", &space.states[start]);
        }
        if mdp.starts.is_empty() {
            mdp.starts.push(first_live);
        }
        let weights = &mut mdp.start_probabilities;
        if weights.windows(2).all(|pair| pair[0] == pair[1]) {
            weights.clear();
        }
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        mdp.space = Rc::new(space);
        Ok(mdp)
    }
}

/// The mean reward. A constant reward and a fair bet come out exact, which matters at γ = 1.
fn mean_reward(successors: &[Successor], rewards: &[f64]) -> f64 {
    if rewards.windows(2).all(|pair| pair[0] == pair[1]) {
        return rewards.first().copied().unwrap_or(0.0);
    }
    let terms = successors.iter().zip(rewards).map(|(successor, reward)| successor.probability * reward);
    let (mean, size) = terms.fold((0.0, 0.0), |(mean, size), term| (mean + term, size + term.abs()));
    if mean.abs() <= 4.0 * f64::EPSILON * size { 0.0 } else { mean }
}
