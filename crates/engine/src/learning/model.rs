//! A model learned by counting: how often each action has led where, and what it paid.

use std::ops::Range;

use super::Memory;
use crate::action_values::ActionValues;
use crate::environment::Transition;
use crate::expr::{Part, Role, Source, given};
use crate::mdp::ActionSpace;
use crate::random::Random;
use crate::rules::running_mean;
use crate::update::Update;

/// The end of a list of edges.
const NONE: usize = usize::MAX;

/// Edges are threaded into lists within one vector, so that a copy is a few allocations however large the world.
#[derive(Clone)]
pub struct Model {
    edges: Vec<Edge>,
    /// For each choice, N(s, a) and its latest edge.
    choices: Vec<(f64, usize)>,
    /// For each state, the latest edge that leads there.
    ways_in: Vec<usize>,
    /// For each state, how many edges leave it.
    ways_out: Vec<usize>,
    /// For each state, whether some path from it has been seen to end.
    has_ended: Vec<bool>,
    tried: Vec<usize>,
}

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
    same_choice: usize,
    same_next: usize,
}

impl Model {
    pub fn new(space: &ActionSpace) -> Self {
        let (choices, ways_in) = (vec![(0.0, NONE); space.choice_count()], vec![NONE; space.state_count()]);
        Self {
            edges: Vec::new(),
            choices,
            ways_in,
            ways_out: vec![0; space.state_count()],
            has_ended: vec![false; space.state_count()],
            tried: Vec::new(),
        }
    }

    /// Counts a transition, and returns N(s, a, s′).
    #[inline(never)]
    pub fn observe(&mut self, transition: &Transition) -> f64 {
        let &Transition { state, choice, reward, next, .. } = transition;
        let (tries, latest) = &mut self.choices[choice];
        self.tried.extend((*tries == 0.0).then_some(choice));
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
            [latest, &mut self.ways_in[next]].map(|head| std::mem::replace(head, self.edges.len()));
        self.ways_out[state] += 1;
        let payout = transition.payout();
        self.edges.push(Edge { state, choice, next, count: 1.0, reward, payout, same_choice, same_next });
        let mut freed =
            Vec::from_iter((!self.has_ended[state] && (payout.is_some() || self.has_ended[next])).then_some(state));
        while let Some(state) = freed.pop() {
            if !std::mem::replace(&mut self.has_ended[state], true) {
                freed.extend(self.ways_into(state).map(|edge| edge.state));
            }
        }
        1.0
    }

    pub fn has_ended_from(&self, state: usize) -> bool {
        self.has_ended[state]
    }

    /// N(s, a)
    #[inline(always)]
    pub fn tries(&self, choice: usize) -> f64 {
        self.choices[choice].0
    }

    pub fn ways_out(&self, state: usize) -> usize {
        self.ways_out[state]
    }

    pub fn pairs_tried(&self) -> usize {
        self.tried.len()
    }

    #[inline(always)]
    pub fn outcomes(&self, choice: usize) -> impl Iterator<Item = &Edge> {
        std::iter::successors(self.edges.get(self.choices[choice].1), |edge| self.edges.get(edge.same_choice))
    }

    #[inline(always)]
    pub fn ways_into(&self, state: usize) -> impl Iterator<Item = &Edge> {
        std::iter::successors(self.edges.get(self.ways_in[state]), |edge| self.edges.get(edge.same_next))
    }

    /// Whether from every state that has been left, some path leads to a state that has not.
    pub fn always_ends(&self) -> bool {
        let mut is_trapped: Vec<bool> = self.ways_out.iter().map(|&ways| ways > 0).collect();
        let mut freed: Vec<usize> = (0..is_trapped.len()).filter(|&state| !is_trapped[state]).collect();
        while let Some(state) = freed.pop() {
            freed.extend(
                self.ways_into(state).map(|edge| edge.state).filter(|&from| std::mem::take(&mut is_trapped[from])),
            );
        }
        !is_trapped.contains(&true)
    }

    /// Any choice that has been tried, and one of its outcomes as often as that has happened.
    #[inline(always)]
    pub fn recall(&self, random: &mut Random) -> &Edge {
        let (tries, latest) = self.choices[self.tried[random.below(self.tried.len())]];
        let mut edge = &self.edges[latest];
        let mut luck = if edge.same_choice == NONE { 0.0 } else { tries * random.unit() };
        while let Some(other) = self.edges.get(edge.same_choice).filter(|_| luck >= edge.count) {
            (luck, edge) = (luck - edge.count, other);
        }
        edge
    }

    /// The mean reward and the mean value of the next state, over all tries of `choices`; `None` without any.
    #[inline(never)]
    pub fn prospect(&self, choices: Range<usize>, values: &ActionValues) -> Option<(f64, f64)> {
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

    /// The new estimate of an outcome that has now been seen `count` times.
    pub fn explain(&self, choice: usize, count: f64, update: &mut Update) {
        let share = given("N(s,a,s′)", count) / given("N(s,a)", self.tries(choice));
        update.assign(Role::Given.term("P(s′|s,a)", share.value()), share);
    }

    pub fn memory(&self) -> Memory<'_> {
        let bytes = size_of_val(&self.edges[..]) + size_of_val(&self.choices[..]);
        Memory { model: Some(self), bytes, ..Memory::default() }
    }
}
