//! A model learned by counting: how often each action has led where, and what it paid.

use std::ops::Range;

use super::{AgentConfig, Memory};
use crate::action_values::ActionValues;
use crate::environment::{Ending, Transition};
use crate::expr::{Part, Role, Source, given};
use crate::mdp::ActionSpace;
use crate::parameter::{Kind, Parameter};
use crate::random::Random;
use crate::rules::running_mean;
use crate::update::Update;

pub const OUTCOMES: Parameter = Parameter {
    key: "outcomes",
    label: "Outcomes that the model keeps",
    symbol: None,
    kind: Kind::Choice { options: &["all", "latest"], unlocks: &[] },
};

/// The end of a list of edges.
const NONE: usize = usize::MAX;

/// A graph of the transitions seen. Its edges form linked lists within one vector, so that a checkpoint takes a few
/// allocations however large the world is.
#[derive(Clone)]
pub struct LearnedModel {
    edges: Vec<Edge>,
    /// For each choice, N(s, a) and its latest edge.
    choices: Vec<(f64, usize)>,
    /// For each state, the latest edge that leads there.
    latest_edge_into: Vec<usize>,
    /// For each state, how many edges leave it.
    out_degree: Vec<usize>,
    /// For each state, whether some path from it has been seen to end.
    has_ended: Vec<bool>,
    /// The choices that have been tried, in the order of their first tries.
    tried: Vec<usize>,
    /// Whether a choice's new outcome replaces its earlier ones, which suits a world without chance that may change.
    forgets: bool,
}

/// One outcome (s, a, s′) that has been seen.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub state: usize,
    pub choice: usize,
    pub next: usize,
    pub count: f64,
    /// The mean of what it has paid.
    pub reward: f64,
    /// What the next state is worth, if it is terminal.
    pub payout: Option<f64>,
    /// The previous edge of the same choice.
    same_choice: usize,
    /// The previous edge into the same state.
    same_next: usize,
}

impl LearnedModel {
    pub fn new(space: &ActionSpace) -> Self {
        let (choices, latest_edge_into) = (vec![(0.0, NONE); space.choice_count()], vec![NONE; space.state_count()]);
        Self {
            edges: Vec::new(),
            choices,
            latest_edge_into,
            out_degree: vec![0; space.state_count()],
            has_ended: vec![false; space.state_count()],
            tried: Vec::new(),
            forgets: false,
        }
    }

    /// Makes the model of a Dyna agent, which keeps the [`OUTCOMES`] that its settings ask for.
    pub(super) fn for_planning(config: &AgentConfig) -> Self {
        Self { forgets: config.settings.is(OUTCOMES, "latest"), ..Self::new(config.space) }
    }

    /// Counts a transition, and returns N(s, a, s′).
    #[inline(never)]
    pub fn observe(&mut self, transition: &Transition) -> f64 {
        let &Transition { state, choice, reward, next, .. } = transition;
        let (tries, latest) = &mut self.choices[choice];
        if *tries == 0.0 {
            self.tried.push(choice);
        } else if self.forgets {
            let mut index = *latest;
            while let Some(edge) = self.edges.get_mut(index) {
                (edge.count, edge.reward, index) = (0.0, 0.0, edge.same_choice);
            }
            *tries = 0.0;
        }
        *tries += 1.0;
        let mut index = *latest;
        while let Some(edge) = self.edges.get_mut(index) {
            if edge.next == next {
                (edge.reward, edge.count) = (running_mean(edge.reward, reward, edge.count, 1.0), edge.count + 1.0);
                return edge.count;
            }
            index = edge.same_choice;
        }
        let [same_choice, same_next] =
            [latest, &mut self.latest_edge_into[next]].map(|head| std::mem::replace(head, self.edges.len()));
        self.out_degree[state] += 1;
        let payout = transition.payout();
        self.edges.push(Edge { state, choice, next, count: 1.0, reward, payout, same_choice, same_next });
        if !self.has_ended[state] && (payout.is_some() || self.has_ended[next]) {
            self.mark_ended(state);
        }
        1.0
    }

    /// Records that an episode can end from `state`, and so from every state that leads there.
    fn mark_ended(&mut self, state: usize) {
        let mut waiting = vec![state];
        while let Some(state) = waiting.pop() {
            if !std::mem::replace(&mut self.has_ended[state], true) {
                waiting.extend(self.edges_into(state).map(|edge| edge.state));
            }
        }
    }

    pub fn has_ended_from(&self, state: usize) -> bool {
        self.has_ended[state]
    }

    /// N(s, a)
    #[inline(always)]
    pub fn tries(&self, choice: usize) -> f64 {
        self.choices[choice].0
    }

    /// The state of a choice that has been tried.
    #[inline(always)]
    pub fn state_of(&self, choice: usize) -> usize {
        self.edges[self.choices[choice].1].state
    }

    pub fn out_degree(&self, state: usize) -> usize {
        self.out_degree[state]
    }

    pub fn pairs_tried(&self) -> usize {
        self.tried.len()
    }

    #[inline(always)]
    pub fn outcomes(&self, choice: usize) -> impl Iterator<Item = &Edge> {
        std::iter::successors(self.edges.get(self.choices[choice].1), |edge| self.edges.get(edge.same_choice))
    }

    #[inline(always)]
    pub fn edges_into(&self, state: usize) -> impl Iterator<Item = &Edge> {
        std::iter::successors(self.edges.get(self.latest_edge_into[state]), |edge| self.edges.get(edge.same_next))
    }

    /// Whether from every state that has been left, some path leads to a state that has not.
    pub fn always_ends(&self) -> bool {
        let mut is_trapped: Vec<bool> = self.out_degree.iter().map(|&edges| edges > 0).collect();
        let mut freed: Vec<usize> = (0..is_trapped.len()).filter(|&state| !is_trapped[state]).collect();
        while let Some(state) = freed.pop() {
            freed.extend(
                self.edges_into(state).map(|edge| edge.state).filter(|&from| std::mem::take(&mut is_trapped[from])),
            );
        }
        !is_trapped.contains(&true)
    }

    /// Draws a choice that has been tried, and then one of its outcomes.
    #[inline(always)]
    pub fn sample(&self, random: &mut Random) -> Transition {
        self.sample_outcome(self.tried[random.below(self.tried.len())], random)
    }

    /// Draws an outcome of a choice that has been tried, in proportion to how often it was seen.
    #[inline(always)]
    pub fn sample_outcome(&self, choice: usize, random: &mut Random) -> Transition {
        let (tries, latest) = self.choices[choice];
        let mut edge = &self.edges[latest];
        let mut draw = if edge.same_choice == NONE { 0.0 } else { tries * random.unit() };
        while let Some(other) = self.edges.get(edge.same_choice)
            && draw >= edge.count
        {
            (draw, edge) = (draw - edge.count, other);
        }
        let &Edge { state, choice, reward, next, payout, .. } = edge;
        Transition { state, choice, reward, next, ending: payout.map(|payout| Ending::Terminated { payout }) }
    }

    /// The mean reward and the mean value of the next state, over all tries of `choices`, if there were any.
    #[inline(never)]
    pub fn expectations(&self, choices: Range<usize>, values: &ActionValues) -> Option<(f64, f64)> {
        let (mut tries, mut reward, mut future) = (0.0, 0.0, 0.0);
        for choice in choices {
            for edge in self.outcomes(choice) {
                tries += edge.count;
                reward += edge.count * edge.reward;
                future += edge.count * edge.payout.unwrap_or_else(|| values.max(edge.next));
            }
        }
        (tries > 0.0).then(|| (reward / tries, future / tries))
    }

    /// Where `choices` have led, each state with its share of the tries.
    pub fn sources(&self, choices: Range<usize>) -> Vec<Source> {
        let tries: f64 = choices.clone().map(|choice| self.tries(choice)).sum();
        let mut sources: Vec<Source> = Vec::new();
        for edge in choices.flat_map(|choice| self.outcomes(choice)).take(100) {
            let (part, share) = (Part::State(edge.next), edge.count / tries);
            match sources.iter_mut().find(|source| source.part == part) {
                Some(source) => source.weight = source.weight.map(|weight| weight + share),
                None => sources.push(Source { part, weight: Some(share) }),
            }
        }
        sources
    }

    /// Explains the new probability of an outcome of `choice` that has now been seen `count` times.
    pub fn explain(&self, choice: usize, count: f64, update: &mut Update) {
        let share = given("N(s,a,s′)", count) / given("N(s,a)", self.tries(choice));
        update.assign(Role::Given.term("P(s′|s,a)", share.value()), share);
    }

    pub fn memory(&self) -> Memory<'_> {
        let bytes = size_of_val(&self.edges[..]) + size_of_val(&self.choices[..]);
        Memory { model: Some(self), bytes, ..Memory::default() }
    }
}
