//! Fair equilibria and the reward that comes from them, after Kampik and Spieker.

use serde::{Deserialize, Serialize};

/// The rank that each of the two agents gives one joint action. 1 is best.
pub type Ranks = [u8; 2];

/// A score's rank is one more than the number of higher scores, so ties share a place as in a race: 1, 1, 3.
pub fn rank(score: i32, among: &[i32]) -> u8 {
    1 + among.iter().filter(|&&other| other > score).count() as u8
}

/// A joint action is envy-free if its ranks are equal, or if the worse-off agent could not gain by a change that
/// leaves the other ranked no better than the worse-off one is now.
pub fn is_envy_free(ranks: Ranks, table: &[Ranks]) -> bool {
    let worse_off = usize::from(ranks[1] > ranks[0]);
    let now = ranks[worse_off];
    ranks[0] == ranks[1] || !table.iter().any(|change| change[worse_off] < now && change[1 - worse_off] >= now)
}

/// Whether `one` is better than `other` for one agent, and no worse for the second.
fn dominates(one: Ranks, other: Ranks) -> bool {
    one != other && one[0] <= other[0] && one[1] <= other[1]
}

/// Whether each joint action is Pareto-optimal among the envy-free ones. It may be that none is envy-free.
pub fn fair_equilibria<const N: usize>(table: &[Ranks; N]) -> [bool; N] {
    let envy_free = table.map(|ranks| is_envy_free(ranks, table));
    let is_beaten = |joint: usize| (0..N).any(|rival| envy_free[rival] && dominates(table[rival], table[joint]));
    std::array::from_fn(|joint| envy_free[joint] && !is_beaten(joint))
}

/// How a joint action differs from the nearest fair equilibrium.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shortfall {
    pub actual: Ranks,
    pub fair: Ranks,
}

impl Shortfall {
    /// Compares `joint` with the nearest fair equilibrium, if there is one. The nearest has the least |Δ₀| + |Δ₁|,
    /// and among those the least penalty, so that neither agent is favoured.
    pub fn of<const N: usize>(table: &[Ranks; N], joint: usize) -> Option<Self> {
        let (mut nearest, is_fair) = (None::<Self>, fair_equilibria(table));
        let distance = |shortfall: Self| {
            let [first, second] = shortfall.deltas().map(i32::abs);
            (first + second, first * second)
        };
        for fair in (0..N).filter(|&other| is_fair[other]) {
            let candidate = Self { actual: table[joint], fair: table[fair] };
            nearest = nearest.filter(|&known| distance(known) <= distance(candidate)).or(Some(candidate));
        }
        nearest
    }

    /// Δ: each agent's actual rank less its fair one.
    pub fn deltas(self) -> [i32; 2] {
        [0, 1].map(|agent| i32::from(self.actual[agent]) - i32::from(self.fair[agent]))
    }

    /// −|Δ₀ × Δ₁|, which both agents are paid.
    pub fn reward(self) -> f64 {
        let [first, second] = self.deltas();
        f64::from(-(first * second).abs())
    }
}
