//! Orders in which each state comes after the ones it leads to, so that one sweep carries news all the way.

use crate::Mdp;
use crate::planning::STOP;
use crate::planning::graph::UNREACHED;

pub struct Ordering {
    /// The live states, layer by layer.
    pub states: Vec<u32>,
    /// Each state's place in the sweep, counting from 1; terminal states have 0.
    pub rank: Vec<u32>,
    pub widest_layer: usize,
}

impl Ordering {
    /// A counting sort by `layers`. States that are [`UNREACHED`] come last, as one layer.
    pub fn by_layer(mdp: &Mdp, layers: &[u32]) -> Self {
        let last = layers.iter().filter(|&&layer| layer != UNREACHED).max().map_or(0, |&deepest| deepest + 1);
        let layer = |state: usize| layers[state].min(last) as usize;
        let mut next_place = vec![0; last as usize + 1];
        mdp.space().live_states().for_each(|state| next_place[layer(state)] += 1);
        let widest_layer = next_place.iter().copied().max().unwrap_or(0);
        let mut total = 0;
        for place in &mut next_place {
            total += std::mem::replace(place, total);
        }
        let (mut states, mut rank) = (vec![0; total], vec![0; layers.len()]);
        for state in mdp.space().live_states() {
            let place = &mut next_place[layer(state)];
            states[*place] = state as u32;
            *place += 1;
            rank[state] = *place as u32;
        }
        Self { states, rank, widest_layer }
    }

    /// By the number of steps that `policy` takes to end or to loop, if each goes the likeliest way.
    pub fn along(mdp: &Mdp, policy: &[u32]) -> Self {
        let onward = |state: usize| {
            let elsewhere = mdp.successors(policy[state] as usize).filter(|&(next, _)| next != state);
            elsewhere.fold((state, 0.0), |best, other| if other.1 > best.1 { other } else { best }).0
        };
        let mut layers: Vec<u32> = policy.iter().map(|&choice| if choice == STOP { 0 } else { UNREACHED }).collect();
        let mut trail = Vec::new();
        for mut state in 0..policy.len() {
            while layers[state] == UNREACHED {
                // A loop is cut where the trail meets itself.
                layers[state] = 0;
                trail.push(state);
                state = onward(state);
            }
            for (layer, passed) in (layers[state] + 1..).zip(trail.drain(..).rev()) {
                layers[passed] = layer;
            }
        }
        Self::by_layer(mdp, &layers)
    }
}
