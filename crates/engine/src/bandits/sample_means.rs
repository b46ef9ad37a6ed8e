//! The running average of each arm's rewards (Sutton and Barto, section 2.4).

use crate::action_values::ActionValues;
use crate::expr::{Part, Role, given};
use crate::mdp::ActionSpace;
use crate::random::Random;
use crate::rules::running_mean;
use crate::update::Listener;

#[derive(Clone)]
pub struct SampleMeans {
    pub q: ActionValues,
    /// N(a). Counts stay exact in floating point, and every rule divides by them.
    pub pulls: Vec<f64>,
    pub total_pulls: f64,
}

impl SampleMeans {
    pub fn new(space: &ActionSpace, initial: f64) -> Self {
        Self { q: ActionValues::new(space, initial), pulls: vec![0.0; space.choice_count()], total_pulls: 0.0 }
    }

    #[inline(always)]
    pub fn mean(&self, arm: usize) -> f64 {
        self.q.all()[arm]
    }

    #[inline(always)]
    pub fn observe(&mut self, arm: usize, reward: f64, listener: &mut impl Listener) {
        let (old, pulls) = (self.mean(arm), self.pulls[arm]);
        let new = running_mean(old, reward, pulls, 1.0);
        self.pulls[arm] += 1.0;
        self.total_pulls += 1.0;
        listener.note(|update| {
            let estimate = |value| Role::Subject.term("Q(a)", value).of(Part::Choice(arm));
            let reward = Role::Reward.term("r", reward).of(Part::Choice(arm));
            update.assign(
                estimate(new),
                running_mean(estimate(old).into(), reward.into(), given("N(a)", pulls), given("1", 1.0)),
            );
        });
        self.q.set(0, arm, new);
    }

    /// The arm whose turn it is, while each is being pulled once.
    #[inline(always)]
    pub fn opening_arm(&self, listener: &mut impl Listener) -> Option<usize> {
        (self.total_pulls < self.pulls.len() as f64).then(|| {
            listener.note(|update| update.because("opening", "every arm is pulled once first"));
            self.total_pulls as usize
        })
    }
}

/// The arm with the highest score; tied ones are equally likely.
#[inline(always)]
pub fn highest(scores: &[f64], random: &mut Random, listener: &mut impl Listener) -> usize {
    let winner = random.highest(scores);
    listener.note(|update| update.compare(scores, Role::Evidence, (0, winner), true));
    winner
}
