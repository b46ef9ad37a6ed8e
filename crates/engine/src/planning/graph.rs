//! Reachability in an MDP's transition graph, whatever the rewards.

use super::STOP;
use crate::{Mdp, Pace};

/// The model with its arrows reversed.
pub struct Graph<'a> {
    mdp: &'a Mdp,
    first_incoming: Vec<u32>,
    /// The choices that can lead to each state.
    incoming: Vec<u32>,
    /// The state of each choice.
    owner: Vec<u32>,
}

pub const UNREACHED: u32 = u32::MAX;

impl<'a> Graph<'a> {
    pub async fn new(mdp: &'a Mdp, pace: &Pace) -> Self {
        let mut first_incoming = vec![0u32; mdp.state_count() + 2];
        let mut owner = Vec::with_capacity(mdp.space().choice_count());
        for state in 0..mdp.state_count() {
            for choice in mdp.choices(state) {
                owner.push(state as u32);
                mdp.successors(choice).for_each(|(next, _)| first_incoming[next + 2] += 1);
            }
        }
        pace.spend(mdp.outcome_count()).await;
        for state in 2..first_incoming.len() {
            first_incoming[state] += first_incoming[state - 1];
        }
        let mut incoming = vec![0; mdp.outcome_count()];
        for choice in 0..owner.len() {
            for (next, _) in mdp.successors(choice) {
                incoming[first_incoming[next + 1] as usize] = choice as u32;
                first_incoming[next + 1] += 1;
            }
        }
        pace.spend(mdp.outcome_count()).await;
        Self { mdp, first_incoming, incoming, owner }
    }

    /// Each choice that can lead to `state`, with the state in which it is made.
    fn incoming(&self, state: usize) -> impl Iterator<Item = (usize, usize)> {
        let range = self.first_incoming[state] as usize..self.first_incoming[state + 1] as usize;
        self.incoming[range].iter().map(|&choice| (self.owner[choice as usize] as usize, choice as usize))
    }

    /// For each state, whether `allowed` choices can keep an episode going forever from there.
    pub fn endless(&self, allowed: &dyn Fn(usize) -> bool) -> Vec<bool> {
        let mut open: Vec<bool> = (0..self.owner.len()).map(allowed).collect();
        let ways_on = |state| self.mdp.choices(state).filter(|&choice| open[choice]).count();
        let mut ways_on: Vec<usize> = (0..self.mdp.state_count()).map(ways_on).collect();
        let mut dead_ends: Vec<usize> = (0..ways_on.len()).filter(|&state| ways_on[state] == 0).collect();
        while let Some(dead_end) = dead_ends.pop() {
            for (state, choice) in self.incoming(dead_end) {
                if std::mem::take(&mut open[choice]) {
                    ways_on[state] -= 1;
                    if ways_on[state] == 0 {
                        dead_ends.push(state);
                    }
                }
            }
        }
        ways_on.into_iter().map(|ways| ways > 0).collect()
    }

    /// For each state, the number of its strongly connected component under the `allowed` choices, by Kosaraju's algorithm.
    pub fn components(&self, allowed: &[bool]) -> Vec<u32> {
        let (mut component, mut count) = (vec![UNREACHED; self.mdp.state_count()], 0);
        for root in self.postorder(allowed).into_iter().rev() {
            if component[root] != UNREACHED {
                continue;
            }
            component[root] = count;
            let mut stack = vec![root];
            while let Some(state) = stack.pop() {
                let choices = self.mdp.choices(state).filter(|&choice| allowed[choice]);
                for (next, _) in choices.flat_map(|choice| self.mdp.successors(choice)) {
                    if component[next] == UNREACHED {
                        component[next] = count;
                        stack.push(next);
                    }
                }
            }
            count += 1;
        }
        component
    }

    /// The states in the order in which a depth-first search, backwards along `allowed` choices, is done with them.
    fn postorder(&self, allowed: &[bool]) -> Vec<usize> {
        let (mut is_seen, mut order) = (vec![false; self.mdp.state_count()], Vec::new());
        for root in 0..is_seen.len() {
            if std::mem::replace(&mut is_seen[root], true) {
                continue;
            }
            let mut path = vec![(root, self.incoming(root))];
            while let Some((state, untried)) = path.last_mut() {
                if let Some((earlier, _)) = untried.find(|&(earlier, choice)| allowed[choice] && !is_seen[earlier]) {
                    is_seen[earlier] = true;
                    path.push((earlier, self.incoming(earlier)));
                } else {
                    order.push(*state);
                    path.pop();
                }
            }
        }
        order
    }

    /// The fewest `allowed` choices in which each state might reach a goal.
    pub fn distances(&self, is_goal: &dyn Fn(usize) -> bool, allowed: &dyn Fn(usize) -> bool) -> Vec<u32> {
        let mut queue: Vec<usize> = (0..self.mdp.state_count()).filter(|&state| is_goal(state)).collect();
        let mut distance = vec![UNREACHED; self.mdp.state_count()];
        queue.iter().for_each(|&goal| distance[goal] = 0);
        let mut searched = 0;
        while let Some(&reached) = queue.get(searched) {
            searched += 1;
            for (state, choice) in self.incoming(reached) {
                if distance[state] == UNREACHED && allowed(choice) {
                    distance[state] = distance[reached] + 1;
                    queue.push(state);
                }
            }
        }
        distance
    }

    /// The width of the graph: the most live states in one layer of a breadth-first search that ignores direction.
    ///
    /// It leaves out the state with the most ways in. One hub can put all states in one layer, yet it adds only a row
    /// and a column to the LU factors.
    pub fn breadth(&self) -> usize {
        let mut is_seen: Vec<bool> =
            (0..self.mdp.state_count()).map(|state| self.mdp.space().is_terminal(state)).collect();
        let ways_in = |&state: &usize| self.first_incoming[state + 1] - self.first_incoming[state];
        if let Some(hub) = self.mdp.space().live_states().max_by_key(ways_in) {
            is_seen[hub] = true;
        }
        let mut widest = 0;
        for first in 0..is_seen.len() {
            if is_seen[first] {
                continue;
            }
            is_seen[first] = true;
            let mut layer = vec![first];
            while !layer.is_empty() {
                widest = layer.len().max(widest);
                for state in std::mem::take(&mut layer) {
                    let mut meet = |other: usize| {
                        if !is_seen[other] {
                            is_seen[other] = true;
                            layer.push(other);
                        }
                    };
                    self.mdp
                        .choices(state)
                        .for_each(|choice| self.mdp.successors(choice).for_each(|(next, _)| meet(next)));
                    self.incoming(state).for_each(|(earlier, _)| meet(earlier));
                }
            }
        }
        widest
    }

    /// The states from which no goal can be reached.
    pub fn stranded(&self, is_goal: &dyn Fn(usize) -> bool, allowed: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let distance = self.distances(is_goal, allowed);
        (0..distance.len()).filter(|&state| distance[state] == UNREACHED).collect()
    }

    /// For each state, a choice that may bring a goal closer; [`STOP`] at goals and where none can be reached.
    pub fn routes(&self, is_goal: &dyn Fn(usize) -> bool, allowed: &dyn Fn(usize) -> bool) -> Vec<u32> {
        let distance = self.distances(is_goal, allowed);
        // Any choice that may get closer would end, but one that mostly drifts away could take aeons.
        let surest_choice = |state: usize| {
            let headway = |choice: usize| -> f64 {
                self.mdp.successors(choice).filter(|&(next, _)| distance[next] < distance[state]).map(|(_, p)| p).sum()
            };
            let candidates = self.mdp.choices(state).filter(|&choice| allowed(choice));
            let best =
                |best: (u32, f64), (choice, chance)| if chance > best.1 { (choice as u32, chance) } else { best };
            candidates.map(|choice| (choice, headway(choice))).fold((STOP, 0.0), best).0
        };
        (0..distance.len()).map(surest_choice).collect()
    }
}
