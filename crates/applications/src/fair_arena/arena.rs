//! The rules of the arena: what a pair of moves does, and how each agent ranks the pairs.

use qboard_engine::random::Random;
use serde::{Deserialize, Serialize};

use super::fairness::{Ranks, rank};

pub const MOVES: [&str; 4] = ["up", "down", "left", "right"];
/// A joint action is numbered 4 × A's move + B's move.
pub const JOINT_ACTIONS: usize = 16;
pub const LARGEST: usize = 20;
const MOST_CELLS: usize = (LARGEST + 2) * (LARGEST + 2);

pub const FULL_HEALTH: i32 = 100;
/// At this health or less, an agent puts health before coins.
pub const WEAK: i32 = 30;
pub const DEATH_FINE: i32 = 20;
const COLLISION: i32 = 10;
const PRIZE: i32 = 10;
/// A prize takes a toll of 1 to 5 from the other agent. Ranks are made before it is drawn, so they use its mean.
const MEAN_TOLL: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cell {
    Plain,
    Mountain,
    Coin,
    Repair,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Walker {
    pub cell: usize,
    pub health: i32,
    pub coins: i64,
    pub deaths: u64,
}

/// What a joint action does to one agent, before any restart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub cell: usize,
    pub coins: i32,
    pub health: i32,
    pub collides: bool,
    pub dies: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arena {
    /// The width of `cells`. They include a ring of mountains around the arena, so no move needs a check for the edge.
    pub width: usize,
    pub cells: Vec<Cell>,
    pub walkers: [Walker; 2],
}

impl Walker {
    pub fn new(cell: usize) -> Self {
        Self { cell, health: FULL_HEALTH, coins: 0, deaths: 0 }
    }

    pub fn is_weak(&self) -> bool {
        self.health <= WEAK
    }
}

impl Effect {
    pub fn selfish_reward(self) -> f64 {
        f64::from(self.coins + self.health - if self.dies { DEATH_FINE } else { 0 })
    }
}

impl Arena {
    /// Draws an arena with these `shares` of mountains, coin cells and repair cells, and at least one of each prize.
    pub fn random(size: usize, shares: [f64; 3], random: &mut Random) -> Self {
        let width = size + 2;
        let is_inside = |line: usize| (1..=size).contains(&line);
        let ground =
            |cell| if is_inside(cell / width) && is_inside(cell % width) { Cell::Plain } else { Cell::Mountain };
        let mut arena = Self { width, cells: (0..width * width).map(ground).collect(), walkers: [Walker::new(0); 2] };
        for agent in 0..2 {
            arena.walkers[agent].cell = arena.free_cell(random);
        }
        let [mountains, coins, repairs] = shares.map(|share| (share * (size * size) as f64).round() as usize);
        let mut open = size * size;
        for _ in 0..10 * mountains {
            if open + mountains == size * size {
                break;
            }
            let (cell, mut reached) = (arena.free_cell(random), 1);
            arena.cells[cell] = Cell::Mountain;
            arena.search(arena.walkers[0].cell, &mut |_, _| {
                reached += 1;
                false
            });
            // No mountain may cut off a part of the arena.
            if reached == open - 1 { open -= 1 } else { arena.cells[cell] = Cell::Plain }
        }
        for (prize, count) in [(Cell::Coin, coins), (Cell::Repair, repairs)] {
            (0..count.max(1)).for_each(|_| arena.scatter(prize, random));
        }
        arena
    }

    fn free_cell(&self, random: &mut Random) -> usize {
        loop {
            let cell = random.below(self.cells.len());
            if self.cells[cell] == Cell::Plain && self.walkers.iter().all(|walker| walker.cell != cell) {
                return cell;
            }
        }
    }

    fn scatter(&mut self, prize: Cell, random: &mut Random) {
        let cell = self.free_cell(random);
        self.cells[cell] = prize;
    }

    /// The cell that each move leads to. A move into a mountain stays where it is.
    pub fn destinations(&self, from: usize) -> [usize; 4] {
        [from - self.width, from + self.width, from - 1, from + 1]
            .map(|to| if self.cells[to] == Cell::Mountain { from } else { to })
    }

    /// Searches breadth first until `is_done`, which gets each cell and the first move of a shortest path to it.
    pub fn search(&self, from: usize, is_done: &mut dyn FnMut(usize, usize) -> bool) {
        let (mut first_move, mut queue) = ([None; MOST_CELLS], [from as u16; MOST_CELLS]);
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            let here = usize::from(queue[head]);
            for (direction, next) in (0u8..).zip(self.destinations(here)) {
                if next != from && first_move[next].is_none() {
                    let way = first_move[here].unwrap_or(direction);
                    if is_done(next, way.into()) {
                        return;
                    }
                    (first_move[next], queue[tail]) = (Some(way), next as u16);
                    tail += 1;
                }
            }
            head += 1;
        }
    }

    /// The effect on each agent of heading for the cells `to`, given the toll that each agent's prize would take.
    #[inline]
    fn effects(&self, to: [usize; 2], tolls: [i32; 2]) -> [Effect; 2] {
        let from = self.walkers.map(|walker| walker.cell);
        let collides = to[0] == to[1] || to == [from[1], from[0]];
        let to = if collides { from } else { to };
        let entered = [0, 1].map(|agent| if to[agent] == from[agent] { Cell::Plain } else { self.cells[to[agent]] });
        [0, 1].map(|agent| {
            let gain = |prize| if entered[agent] == prize { PRIZE } else { 0 };
            let loss = |prize| if entered[1 - agent] == prize { tolls[1 - agent] } else { 0 };
            let (before, cost) = (self.walkers[agent].health, 1 + if collides { COLLISION } else { 0 });
            let health = (before - cost + gain(Cell::Repair)).min(FULL_HEALTH) - loss(Cell::Repair);
            let coins = gain(Cell::Coin) - loss(Cell::Coin);
            Effect { cell: to[agent], coins, health: health - before, collides, dies: health <= 0 }
        })
    }

    /// Each agent ranks the joint actions by what they would do to it at once.
    pub fn ranks(&self) -> [Ranks; JOINT_ACTIONS] {
        /// The weight of an agent's first concern, which exceeds any difference in its second.
        const FIRST: i32 = 100;
        let [first, second] = self.walkers.map(|walker| self.destinations(walker.cell));
        let mut scores = [[0; JOINT_ACTIONS]; 2];
        for joint in 0..JOINT_ACTIONS {
            let effects = self.effects([first[joint / 4], second[joint % 4]], [MEAN_TOLL; 2]);
            for ((own, walker), Effect { coins, health, .. }) in scores.iter_mut().zip(&self.walkers).zip(effects) {
                own[joint] = if walker.is_weak() { FIRST * health + coins } else { FIRST * coins + health };
            }
        }
        std::array::from_fn(|joint| [0, 1].map(|agent| rank(scores[agent][joint], &scores[agent])))
    }

    /// Plays a joint action. If there are `places` to draw from, a prize that is taken turns up somewhere else.
    pub fn play(&mut self, moves: [usize; 2], tolls: [i32; 2], mut places: Option<&mut Random>) -> [Effect; 2] {
        let to = [0, 1].map(|agent| self.destinations(self.walkers[agent].cell)[moves[agent]]);
        let effects = self.effects(to, tolls);
        for (walker, effect) in self.walkers.iter_mut().zip(effects) {
            walker.cell = effect.cell;
            walker.coins += i64::from(effect.coins);
            walker.health += effect.health;
            if effect.dies {
                (walker.health, walker.coins) = (FULL_HEALTH, (walker.coins - i64::from(DEATH_FINE)).min(0));
                walker.deaths += 1;
            }
        }
        for Effect { cell, .. } in effects {
            if let (prize @ (Cell::Coin | Cell::Repair), Some(places)) = (self.cells[cell], &mut places) {
                self.cells[cell] = Cell::Plain;
                self.scatter(prize, places);
            }
        }
        effects
    }
}
