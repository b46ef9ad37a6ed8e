//! Policies: as people write them, and as planners follow them.

use std::collections::HashMap;

use super::graph::Graph;
use super::undiscounted::Endings;
use super::{STOP, Solution, action_values, best_choices, solve};
use crate::mdp::{MdpBuilder, Outcome};
use crate::parameter::{PolicyRule, WrittenPolicy};
use crate::{Error, Job, Mdp, Names, Pace, Result, fail};

/// A policy says, for each choice, whether it is taken. The choices taken in one state are equally likely.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy(pub Vec<bool>);

impl Policy {
    pub fn taking(mdp: &Mdp, choices: impl Iterator<Item = usize>) -> Self {
        let mut taken = vec![false; mdp.space().choice_count()];
        choices.for_each(|choice| taken[choice] = true);
        Self(taken)
    }

    #[inline(never)]
    pub fn read<'a>(written: &'a WrittenPolicy, mdp: &'a Mdp, gamma: f64, pace: &'a Pace) -> Job<'a, Result<Self>> {
        Box::pin(Self::from_names(written, mdp, gamma, pace))
    }

    async fn from_names(written: &WrittenPolicy, mdp: &Mdp, gamma: f64, pace: &Pace) -> Result<Self> {
        let space = mdp.space();
        let mut policy = match written.otherwise {
            Some(PolicyRule::Random) => Self(vec![true; space.choice_count()]),
            Some(PolicyRule::Optimal) => {
                Self::optimal(mdp, gamma, &solve(mdp, gamma, 1e-10, pace.clone()).await?, pace).await
            }
            _ => Self::taking(mdp, space.live_states().map(|state| mdp.choices(state).start)),
        };
        let numbers: HashMap<&str, usize> =
            if written.listed.is_empty() { HashMap::new() } else { space.states.iter().zip(0..).collect() };
        let mut is_listed = vec![false; mdp.state_count()];
        let mut take = |state: usize, actions: &[String]| -> Result<()> {
            if space.is_terminal(state) {
                return Ok(());
            } else if actions.is_empty() {
                fail!("policy: state {} has no action", &space.states[state]);
            }
            policy.0[mdp.choices(state)].fill(false);
            for action in actions {
                policy.0[space.choice_named(state, action).map_err(|error| error.at("policy"))?] = true;
            }
            Ok(())
        };
        let (for_the_rest, by_name): (Vec<_>, Vec<_>) = written.listed.iter().partition(|(name, _)| name == "*");
        for (name, actions) in by_name {
            let &state = numbers
                .get(name.as_str())
                .ok_or_else(|| Error::unknown("state", name, &mut space.states.iter()).at("policy"))?;
            is_listed[state] = true;
            take(state, actions)?;
        }
        if let Some((_, actions)) = for_the_rest.first() {
            if let Some(unknown) = actions.iter().find(|action| space.actions.position(action).is_none()) {
                let known = &mut PolicyRule::NAMES.into_iter().chain(space.actions.iter());
                return Err(Error::unknown("action or policy", unknown, known).at("*").at("policy"));
            }
            for state in (0..is_listed.len()).filter(|&state| !is_listed[state] && mdp.choices(state).len() > 1) {
                take(state, actions)?;
            }
            return Ok(policy);
        }
        let is_open = |&state: &usize| written.otherwise.is_none() && !is_listed[state] && mdp.choices(state).len() > 1;
        match &space.live_states().filter(is_open).collect::<Vec<_>>()[..] {
            [] => Ok(policy),
            open => fail!(
                "policy: no action is given for {}; \"*\": \"random\" would cover them",
                space.states.mention(open)
            ),
        }
    }

    /// An optimal policy. It breaks ties towards ending the episode: at γ = 1, walking into a wall can look as good as walking to the exit.
    async fn optimal(mdp: &Mdp, gamma: f64, solution: &Solution, pace: &Pace) -> Self {
        let (space, slack) = (mdp.space(), 2.0 * solution.error + 1e-14);
        let is_best = best_choices(mdp, &action_values(mdp, gamma, &solution.values), slack);
        let graph = Graph::new(mdp, pace).await;
        let endings = Endings::new(mdp, &graph);
        let idles = |state: usize| gamma == 1.0 && endings.can_idle[state] && solution.values[state] <= slack;
        let to_end = graph.routes(&|state| space.is_terminal(state), &|choice| is_best[choice]);
        let to_rest = graph
            .routes(&|state| space.is_terminal(state) || idles(state) || to_end[state] != STOP, &|choice| {
                is_best[choice]
            });
        let choose = |state: usize| {
            let route = [to_end[state], to_rest[state]]
                .into_iter()
                .find(|&choice| choice != STOP)
                .map(|choice| choice as usize);
            let idle = || if idles(state) { endings.idle_choice(state) } else { None };
            route.or_else(idle).or_else(|| mdp.choices(state).find(|&choice| is_best[choice]))
        };
        Self::taking(mdp, space.live_states().filter_map(choose))
    }

    pub fn choices(&self, mdp: &Mdp, state: usize) -> impl Iterator<Item = usize> + Clone {
        mdp.choices(state).filter(|&choice| self.0[choice])
    }

    /// Makes `only` the one choice that is taken in `state`.
    pub fn set(&mut self, mdp: &Mdp, state: usize, only: usize) {
        mdp.choices(state).for_each(|choice| self.0[choice] = choice == only);
    }

    /// The model that is left when this policy makes every decision: one choice in each live state.
    pub fn chain(&self, mdp: &Mdp) -> Result<Mdp> {
        Self::weighted_chain(mdp, &|choice| self.0[choice].into())
    }

    /// Like [`Self::chain`], for a policy that takes each choice in proportion to its `weight`.
    pub fn weighted_chain(mdp: &Mdp, weight: &dyn Fn(usize) -> f64) -> Result<Mdp> {
        if mdp.as_factored().is_some() {
            return Self::factored_chain(mdp, weight);
        }
        let mut builder = MdpBuilder::new(mdp.space().states.clone(), Names::from_iter(["π"]), mdp.convention());
        mdp.terminal_values().iter().enumerate().for_each(|(state, &value)| builder.set_terminal_value(state, value));
        for state in mdp.space().live_states() {
            let total: f64 = mdp.choices(state).map(weight).sum();
            let weighed = |choice| {
                let share = move |outcome: Outcome| outcome.probability * weight(choice) / total;
                mdp.outcomes(choice).map(move |outcome| Outcome { probability: share(outcome), ..outcome })
            };
            builder.add_choice(state, 0, &mut mdp.choices(state).flat_map(weighed));
        }
        builder.finish()
    }

    /// A policy with one choice in each state leaves a model factored. Any other needs a row of the full table for each.
    fn factored_chain(mdp: &Mdp, weight: &dyn Fn(usize) -> f64) -> Result<Mdp> {
        let (count, actions) = (mdp.state_count(), Names::from_iter(["π"]));
        let taken = |state| mdp.choices(state).filter(|&choice| weight(choice) > 0.0);
        if (0..count).all(|state| taken(state).count() == 1)
            && let Some(chain) = mdp.keeping(&(0..count).flat_map(taken).collect::<Vec<_>>(), actions.clone())
        {
            return Ok(chain);
        }
        let mut builder = MdpBuilder::new(mdp.space().states.clone(), actions, mdp.convention());
        for state in 0..count {
            let (total, mut row, mut reward) = (taken(state).map(weight).sum::<f64>(), vec![0.0; count], 0.0);
            for (choice, share) in taken(state).map(|choice| (choice, weight(choice) / total)) {
                reward += share * mdp.expected_reward(choice);
                mdp.successors(choice).for_each(|(next, probability)| row[next] += share * probability);
            }
            builder.add_row(state, 0, &row, reward);
        }
        builder.finish()
    }

    /// At γ = 1, the states from which this policy neither ends nor stops earning.
    #[inline(never)]
    pub fn stranded<'a>(chain: &'a Mdp, gamma: f64, pace: &'a Pace) -> Job<'a, Vec<usize>> {
        Box::pin(async move {
            if gamma < 1.0 { Vec::new() } else { Endings::new(chain, &Graph::new(chain, pace).await).stranded() }
        })
    }

    pub async fn evaluate(&self, mdp: &Mdp, gamma: f64, tolerance: f64, pace: &Pace) -> Result<Solution> {
        Self::evaluate_chain(&self.chain(mdp)?, gamma, tolerance, pace).await
    }

    pub async fn evaluate_chain(chain: &Mdp, gamma: f64, tolerance: f64, pace: &Pace) -> Result<Solution> {
        match &Self::stranded(chain, gamma, pace).await[..] {
            [] => solve(chain, gamma, tolerance, pace.clone()).await,
            stranded => Err(Error::unbounded(format!(
                "the policy's values are unbounded at γ = 1: from {} it never ends, and rewards never stop. \
                 Change its actions there, or lower gamma",
                chain.space().states.mention(stranded)
            ))),
        }
    }
}
