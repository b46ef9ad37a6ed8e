//! Policy iteration: evaluate the policy exactly, make it greedy, and stop when that changes nothing
//! (Sutton and Barto, section 4.3).

use std::rc::Rc;

use super::bellman::{action_value, best_backup, explain_system};
use super::graph::Graph;
use super::policy::Policy;
use super::solve::noise;
use super::undiscounted::Endings;
use super::{Insight, POLICY, Planner, TOLERANCE, Table};
use crate::expr::{Quantity, Symbol};
use crate::numeral::short;
use crate::parameter::{About, GAMMA, Kind, Parameter, PolicyRule, Settings};
use crate::update::Listener;
use crate::{Mdp, Pace, Result, fail};

const FIRST_POLICY: Parameter =
    Parameter { label: "Starting policy", kind: Kind::Policy { default: PolicyRule::First }, ..POLICY };

#[derive(Clone)]
pub struct PolicyIteration {
    policy: Policy,
    round: u64,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Evaluate,
    /// Gains of up to twice `doubt` count as ties.
    Improve {
        doubt: f64,
        has_changed: bool,
    },
}

impl Planner for PolicyIteration {
    const ABOUT: About =
        About { name: "policy-iteration", title: "Policy iteration", parameters: &[FIRST_POLICY, GAMMA, TOLERANCE] };

    async fn prepare(mdp: Rc<Mdp>, settings: &Settings, pace: &Pace) -> Result<(Self, Table)> {
        let mut table = Table::aiming_at_optimum(mdp.clone(), settings, pace).await?;
        let mut policy = Policy::read(&settings.policy(FIRST_POLICY), &mdp, table.gamma, pace).await?;
        let stranded = Policy::stranded(&policy.chain(&mdp)?, table.gamma, pace).await;
        if !stranded.is_empty() {
            let safe = Endings::new(&mdp, &Graph::new(&mdp, pace).await).safe_choices()?;
            stranded
                .into_iter()
                .filter_map(|state| Some((state, safe[state]?)))
                .for_each(|(state, choice)| policy.set(&mdp, state, choice));
            table.remark = Some("Where the starting policy never ended, it was turned towards an exit.");
        }
        Ok((Self { policy, round: 1, phase: Phase::Evaluate }, table))
    }

    fn leaps(&self) -> bool {
        self.phase == Phase::Evaluate
    }

    /// Improving changes the policy and leaves the values as they are.
    #[inline]
    fn back_up(&mut self, table: &Table, state: usize, listener: &mut impl Listener) -> f64 {
        let (mdp, gamma, values) = (&*table.mdp, table.gamma, &table.values[..]);
        let Phase::Improve { doubt, has_changed } = &mut self.phase else {
            listener.note(|update| {
                self.policy.chain(mdp).iter().for_each(|chain| explain_system(chain, gamma, state, update))
            });
            return values[state];
        };
        let (best, best_value) = best_backup(mdp, gamma, values, state, listener);
        // Keeping an action that ties with the best is what makes the loop stop.
        let margin = 2.0 * *doubt + noise(&[mdp.expected_reward(best)]);
        let is_as_good = |choice| action_value(mdp, gamma, values, choice) >= best_value - margin;
        let keeps = self.policy.choices(mdp, state).all(is_as_good);
        listener.note(|update| {
            let [old, new] = [self.policy.choices(mdp, state).next().unwrap_or(best), best]
                .map(|choice| mdp.space().action_name(choice));
            update
                .equations
                .iter_mut()
                .for_each(|equation| equation.result.symbol = Symbol::new(Quantity::ActionValue, "Q(s,π(s))"));
            update.because(
                "improve",
                if keeps { format!("nothing beats {old}, so keep it") } else { format!("switch to {new}") },
            );
        });
        if !keeps {
            self.policy.set(mdp, state, best);
            *has_changed = true;
        }
        values[state]
    }

    async fn end_sweep(&mut self, table: &mut Table, pace: &Pace) -> Result<bool> {
        match self.phase {
            Phase::Evaluate => {
                let tolerance = table.tolerance * (1.0 - table.gamma).max(1e-5) / 10.0;
                let evaluated = self.policy.evaluate(&table.mdp, table.gamma, tolerance, pace).await?;
                table.values = evaluated.values;
                // Within tolerance of the optimum, further gains are too small to be worth a round each.
                let doubt = if table.is_close_enough() { table.tolerance } else { evaluated.error };
                self.phase = Phase::Improve { doubt: doubt + noise(&table.values), has_changed: false };
                return Ok(false);
            }
            Phase::Improve { has_changed: false, .. } if table.is_close_enough() => return Ok(true),
            Phase::Improve { has_changed: false, .. } => self.idle_where_that_is_better(table, pace).await?,
            Phase::Improve { .. } => {}
        }
        (self.round, self.phase) = (self.round + 1, Phase::Evaluate);
        Ok(false)
    }

    fn insight(&self) -> Insight<'_> {
        let phase = if self.leaps() { "evaluate" } else { "improve" };
        Insight {
            status: Some(format!("round {}, {phase}", self.round)),
            policy: Some(&self.policy.0),
            ..Insight::default()
        }
    }
}

impl PolicyIteration {
    /// At γ = 1, one step round a free loop only ties with a losing policy, though staying in it forever is better.
    async fn idle_where_that_is_better(&mut self, table: &Table, pace: &Pace) -> Result<()> {
        let (mdp, before) = (&*table.mdp, self.policy.clone());
        let graph = Graph::new(mdp, pace).await;
        let endings = Endings::new(mdp, &graph);
        for state in mdp.space().live_states().filter(|&state| table.gamma == 1.0 && table.values[state] < 0.0) {
            endings.idle_choice(state).into_iter().for_each(|choice| self.policy.set(mdp, state, choice));
        }
        if self.policy == before {
            fail!(
                "rounding hides any better policy, with values still off by {}. Raise tolerance",
                short(table.error())
            );
        }
        Ok(())
    }
}
