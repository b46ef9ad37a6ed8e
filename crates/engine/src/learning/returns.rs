//! Learning from whole episodes: each estimate averages the returns that followed it (Sutton and Barto, chapter 5).

use super::{ALPHA, Briefing, Memory, Subject, reward_term};
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::expr::{Expr, Part, Role, Symbol, given};
use crate::mdp::Convention;
use crate::numeral::count;
use crate::parameter::{GAMMA, Kind, Parameter};
use crate::rules::{look_ahead, running_mean, step_towards};
use crate::schedule::Rate;
use crate::update::{Listener, Update};

pub const VISITS: Parameter = visits(&["first", "every"]);
pub const EVERY_VISIT: Parameter = visits(&["every", "first"]);

const fn visits(options: &'static [&'static str]) -> Parameter {
    let kind = Kind::Choice { options, unlocks: &[] };
    Parameter { key: "visits", label: "Visits that count in an episode", symbol: None, kind }
}

pub const AVERAGE: Parameter = Parameter {
    key: "average",
    label: "Kind of average",
    symbol: None,
    kind: Kind::Choice { options: &["plain", "recent"], unlocks: &[("recent", ALPHA.key)] },
};

/// An episode this long is learned from as if it had been cut off, which bounds the memory.
const LONGEST_EPISODE: usize = 100_000;

#[derive(Clone)]
pub struct Returns {
    pub table: ActionValues,
    subject: Subject,
    convention: Convention,
    gamma: f64,
    every_visit: bool,
    /// Without one, all returns weigh the same.
    alpha: Option<Rate>,
    /// N: how many returns each entry has averaged.
    counts: Vec<f64>,
    episode: Vec<Step>,
    is_in_episode: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Step {
    transition: Transition,
    entry: usize,
    counts: bool,
}

impl Returns {
    pub(super) fn new(briefing: &Briefing, visits: Parameter, subject: Subject, table: ActionValues) -> Self {
        let (settings, entries) = (briefing.settings, subject.entry_count(briefing.space));
        Self {
            table,
            subject,
            convention: briefing.convention,
            gamma: settings.number(GAMMA),
            every_visit: settings.is(visits, "every"),
            alpha: settings.is(AVERAGE, "recent").then(|| Rate::new(settings.schedule(ALPHA), entries)),
            counts: vec![0.0; entries],
            episode: Vec::new(),
            is_in_episode: vec![false; entries],
        }
    }

    /// Notes a visit to `entry`, and learns if that ends the episode. A cut-off one is completed by `future`.
    #[inline(always)]
    pub fn learn(
        &mut self,
        entry: usize,
        transition: &Transition,
        future: impl FnOnce(&ActionValues) -> f64,
        listener: &mut impl Listener,
    ) {
        let is_first = !std::mem::replace(&mut self.is_in_episode[entry], true);
        self.episode.push(Step { transition: *transition, entry, counts: is_first || self.every_visit });
        if transition.ending.is_none() && self.episode.len() < LONGEST_EPISODE {
            return listener.note(|update| {
                update.remark = Some("The move is only noted. Its return is not known until the episode ends.".into());
            });
        }
        let future = transition.payout().unwrap_or_else(|| future(&self.table));
        self.end_episode(future, listener);
        if transition.ending.is_some() {
            self.alpha.iter_mut().for_each(Rate::end_episode);
        }
    }

    /// Works backwards, since each return is its own reward plus the discounted return after it.
    #[inline(never)]
    fn end_episode(&mut self, mut later: f64, listener: &mut impl Listener) {
        let (mut explained, moves) = (0, self.episode.len());
        listener.note(|update| {
            explained = self.episode.iter().position(|step| Some(step.transition.state) == update.focus).unwrap_or(0);
            let moves = count(moves as u64);
            update.remark = Some(format!("All {moves} moves now get their return G. Pick a state to see its own."));
        });
        // The share of a return that is a guess, because the episode was cut off.
        let mut guessed = f64::from(self.episode[moves - 1].transition.payout().is_none());
        while let Some(Step { transition, entry, counts }) = self.episode.pop() {
            let earned = look_ahead(transition.reward, self.gamma, later);
            guessed = if guessed > 1e-17 { guessed * self.gamma } else { 0.0 };
            self.is_in_episode[entry] = false;
            if counts {
                let (old, alpha) = (self.table.all()[entry], self.alpha.as_mut().map(|alpha| alpha.take(entry)));
                if self.episode.len() == explained {
                    listener.note(|update| self.explain(&transition, entry, later, alpha, update));
                }
                let new = match alpha {
                    Some(alpha) => step_towards(old, alpha, earned),
                    None => running_mean(old, earned, self.counts[entry], 1.0),
                };
                self.table.set(transition.state, entry, new);
                // Counting guesses in full would keep the first, worst ones in the average almost forever.
                self.counts[entry] += (1.0 - guessed).max(0.1);
            }
            later = earned;
        }
    }

    #[cold]
    fn explain(&self, transition: &Transition, entry: usize, later: f64, alpha: Option<f64>, update: &mut Update) {
        let later = Role::Evidence.term(Symbol::NEXT_RETURN, later).of(Part::State(transition.next));
        let sum =
            look_ahead(reward_term(self.convention, transition).into(), given(Symbol::GAMMA, self.gamma), later.into());
        let earned = Role::Estimate.term(Symbol::RETURN, sum.value());
        update.assign(earned.clone(), sum);
        let old = Expr::from(self.subject.term(entry, self.table.all()[entry]));
        let rule = match alpha {
            Some(alpha) => step_towards(old, given(Symbol::ALPHA, alpha), earned.into()),
            None => running_mean(old, earned.into(), given(Symbol::COUNT, self.counts[entry]), given(Symbol::ONE, 1.0)),
        };
        update.assign(self.subject.term(entry, rule.value()), rule);
    }

    pub fn memory(&self) -> Memory<'_> {
        Memory { bytes: size_of_val(&self.episode[..]) + size_of_val(&self.counts[..]), ..Memory::default() }
    }
}
