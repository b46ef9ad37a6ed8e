//! Experience that is given to a learner: the reader's moves, typed trials or a log.

use std::rc::Rc;

use qboard_engine::environment::{Ending, Environment, MdpEnvironment, Transition};
use qboard_engine::learning::FOLLOWED;
use qboard_engine::mdp::Convention;
use qboard_engine::planning::Policy;
use qboard_engine::random::{RunSeed, Stream};
use qboard_engine::{Mdp, Pace, Result};

use super::GroundTruth;
use crate::catalogue::SEED;
use crate::formats::trials::Trial;
use crate::json::At;
use crate::variant::{Source, Variant};

const MOST_WARNINGS: usize = 20;

pub struct Script {
    pub transitions: Rc<[Transition]>,
    /// Where the agent stands after the last of them.
    pub last_state: usize,
    /// The words that say where a move came from.
    pub origin: &'static str,
    /// Whether the reader plays these moves, and so can add to them.
    pub is_played: bool,
    /// The steps that the model rules out, each with a sentence that says why.
    impossible: Vec<(u64, String)>,
}

impl Script {
    /// Returns `None` if the learner acts for itself.
    pub async fn new(variant: &Variant, truth: &GroundTruth, pace: &Pace) -> Result<Option<Self>> {
        let (mdp, settings) = (&truth.mdp, &variant.settings);
        let script = |transitions: Rc<[Transition]>, origin| {
            let last_state = transitions.last().map_or(mdp.starts()[0], |last| last.next);
            Self { transitions, last_state, origin, is_played: false, impossible: Vec::new() }
        };
        Ok(Some(match variant.source() {
            Source::Own => return Ok(None),
            Source::Log(moves) => script(moves.clone(), "the log says what was done"),
            Source::Moves(moves) => {
                let random = RunSeed { seed: settings.count(SEED), run: 0 }.stream(Stream::World);
                let mut environment = MdpEnvironment::new(mdp.clone(), settings, random);
                let play = |(index, action): (usize, &String)| {
                    let choice = mdp.space().choice_named(*environment.state(), action);
                    Ok(environment.step(choice.at(format_args!("moves: move {}", index + 1))?))
                };
                let played =
                    script(moves.iter().enumerate().map(play).collect::<Result<Vec<_>>>()?.into(), "you chose it");
                Self { last_state: *environment.state(), is_played: true, ..played }
            }
            Source::Trials(_, trials) => {
                let policy = Policy::read(&settings.policy(FOLLOWED), mdp, truth.gamma, pace).await?;
                let (transitions, impossible) = follow(trials, mdp, &policy);
                Self { impossible, ..script(transitions.into(), "the trial says what happened") }
            }
        }))
    }

    /// Why the step with this number, counted from 0, cannot happen.
    pub fn why_impossible(&self, step: u64) -> Option<&str> {
        let index = self.impossible.binary_search_by_key(&step, |(step, _)| *step).ok()?;
        Some(&self.impossible[index].1)
    }

    pub fn warnings(&self) -> Vec<String> {
        let more = self.impossible.len().saturating_sub(MOST_WARNINGS);
        let listed = self.impossible.iter().take(MOST_WARNINGS).map(|(_, why)| why.clone());
        listed.chain((more > 0).then(|| format!("The same goes for {more} more steps."))).collect()
    }
}

/// Turns trials into transitions, and lists the steps that are impossible. Where a trial names no action, the action is
/// one of the policy's, and if possible one that can lead to the next state.
fn follow(trials: &[Trial], mdp: &Mdp, policy: &Policy) -> (Vec<Transition>, Vec<(u64, String)>) {
    let (space, mut transitions, mut impossible) = (mdp.space(), Vec::new(), Vec::new());
    let mut arrival_rewards = Vec::new();
    for (number, trial) in (1..).zip(trials) {
        for (time, pair) in trial.windows(2).enumerate() {
            let ((state, named), next) = (pair[0], pair[1].0);
            let mut taken = policy.choices(mdp, state);
            let explains = |&choice: &usize| reward_of(mdp, choice, next).is_some();
            let choice =
                named.or_else(|| taken.clone().find(explains)).or(taken.next()).unwrap_or(mdp.choices(state).start);
            let reward = reward_of(mdp, choice, next).unwrap_or_else(|| {
                let whose = if named.is_some() { "" } else { "the policy’s " };
                let (action, from, to) = (space.action_name(choice), &space.states[state], &space.states[next]);
                let why =
                    format!("Trial {number}: {whose}{action} cannot lead from {from} to {to}. It is used anyway.");
                impossible.push((transitions.len() as u64, why));
                if mdp.convention() == Convention::Arrival && arrival_rewards.is_empty() {
                    arrival_rewards = rewards_on_arrival(mdp);
                }
                let by_other_action = mdp.choices(state).find_map(|other| reward_of(mdp, other, next));
                let on_arrival = arrival_rewards.get(next).map(|&from_elsewhere| by_other_action.or(from_elsewhere));
                on_arrival.flatten().unwrap_or(mdp.expected_reward(choice))
            });
            let ending = match space.is_terminal(next) {
                true => Some(Ending::Terminated { payout: mdp.terminal_values()[next] }),
                false => (time + 2 == trial.len()).then_some(Ending::Truncated),
            };
            transitions.push(Transition { state, choice, reward, next, ending });
        }
    }
    (transitions, impossible)
}

/// The mean reward when `choice` leads to `next`, if it can.
fn reward_of(mdp: &Mdp, choice: usize, next: usize) -> Option<f64> {
    let outcomes = mdp.outcomes(choice).filter(|outcome| outcome.next == next);
    let (first, chance) =
        (outcomes.clone().next()?.reward, outcomes.clone().map(|outcome| outcome.probability).sum::<f64>());
    Some(first + outcomes.map(|outcome| outcome.probability * (outcome.reward - first)).sum::<f64>() / chance)
}

/// For each state, the best that any move there pays.
fn rewards_on_arrival(mdp: &Mdp) -> Vec<Option<f64>> {
    let mut rewards = vec![None; mdp.state_count()];
    for outcome in (0..mdp.space().choice_count()).flat_map(|choice| mdp.outcomes(choice)) {
        rewards[outcome.next] = Some(outcome.reward.max(rewards[outcome.next].unwrap_or(f64::MIN)));
    }
    rewards
}
