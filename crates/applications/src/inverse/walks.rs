//! The walks to learn from: the hidden expert's, or the reader's own.

use std::rc::Rc;

use qboard_engine::parameter::{Kind, Parameter, Settings, Slider};
use qboard_engine::random::Random;
use qboard_engine::{Result, fail, quoted};

use super::park::{GAMMA, Park, WIDTH};
use super::soft::SoftPolicy;

pub const WALKS: Parameter = Parameter {
    key: "walks",
    label: "Walks by the expert",
    symbol: Some("walks"),
    kind: Kind::Number { default: 5.0, allowed: (1.0, 200.0), slider: Some(Slider { from: 1.0, to: 30.0, by: 1.0 }) },
};
pub const WOBBLE: Parameter = Parameter::number("wobble", "The expert's randomness", 1.0, (0.05, 10.0));
pub const WALKER: Parameter = Parameter {
    key: "walker",
    label: "Who walks",
    symbol: None,
    kind: Kind::Choice {
        options: &["expert", "you"],
        unlocks: &[("expert", WALKS.key), ("expert", WOBBLE.key), ("you", ROUTE.key)],
    },
};
pub const ROUTE: Parameter =
    Parameter { key: "route", label: "Your moves: U, R, D, L", symbol: None, kind: Kind::Text { default: "" } };

/// The letter of each move, in the order of the grid's actions.
const LETTERS: &str = "URDL";
/// Where the reader's walks begin, in turn.
const STARTS: [(usize, usize); 5] = [(1, 1), (1, 5), (2, 2), (1, 3), (3, 2)];
const MOST_OWN_MOVES: usize = 500;
/// The expert gives up after this many moves.
const LONGEST_WALK: usize = 40;

#[derive(Clone)]
pub struct Walk {
    pub start: usize,
    pub choices: Vec<usize>,
    pub end: usize,
}

impl Walk {
    fn at(start: usize) -> Self {
        Self { start, choices: Vec::new(), end: start }
    }

    fn take(&mut self, park: &Park, action: usize) {
        let choice = park.mdp.choices(self.end).start + action;
        self.choices.push(choice);
        self.end = park.next[choice];
    }
}

pub enum Walker {
    Expert { count: usize, wobble: f64 },
    Reader(Route),
}

/// The reader's walks. Reaching the goal, or a semicolon, begins the next.
pub struct Route {
    text: Rc<str>,
    /// The walks so far. The last is under way, and may have no move yet.
    walks: Vec<Walk>,
}

impl Walker {
    pub fn read(park: &Park, world: &Settings) -> Result<Self> {
        if world.is(WALKER, "you") {
            return Route::read(park, world.text(ROUTE)).map(Self::Reader);
        }
        let count = world.number(WALKS);
        if count.fract() != 0.0 {
            fail!("walks: {count} is not a whole number");
        }
        Ok(Self::Expert { count: count as usize, wobble: world.number(WOBBLE) })
    }

    /// Draws the expert's walks, or lists the reader's. Each has at least one move.
    pub fn walks(&self, park: &Park, true_rewards: &[f64], mut random: Random) -> Vec<Walk> {
        let (count, wobble) = match *self {
            Self::Expert { count, wobble } => (count, wobble),
            Self::Reader(ref route) => {
                return route.walks.iter().filter(|walk| !walk.choices.is_empty()).cloned().collect();
            }
        };
        let mut expert = SoftPolicy::new(park);
        expert.plan(park, &Vec::from_iter(true_rewards.iter().map(|reward| reward / wobble)));
        let is_far = |&state: &usize| park.layout.cell_of(state) % WIDTH < WIDTH / 2;
        let starts: Vec<usize> = park.mdp.space().live_states().filter(is_far).collect();
        let walk = |_| {
            let mut walk = Walk::at(starts[random.below(starts.len())]);
            while !park.is_goal(walk.end) && walk.choices.len() < LONGEST_WALK {
                walk.take(park, random.weighted(&expert.chances[park.mdp.choices(walk.end)], 1.0));
            }
            walk
        };
        (0..count).map(walk).collect()
    }
}

impl Route {
    fn read(park: &Park, text: Rc<str>) -> Result<Self> {
        let begin = |index: usize| {
            let cell = park.layout.map.cell_at(STARTS[index % STARTS.len()]);
            Walk::at(cell.and_then(|cell| park.layout.state_in(cell)).expect("starts are open cells"))
        };
        let (mut walks, mut walk) = (Vec::new(), begin(0));
        for (index, letter) in text.chars().filter(|letter| !letter.is_whitespace()).enumerate() {
            match LETTERS.find(letter.to_ascii_uppercase()) {
                _ if index >= MOST_OWN_MOVES => fail!("route: there can be up to {MOST_OWN_MOVES} moves"),
                Some(action) => walk.take(park, action),
                // The goal has ended that walk already.
                None if letter == ';' && walk.choices.is_empty() => continue,
                None if letter == ';' => {}
                None => fail!("route: {} is not a move; write U, R, D or L", quoted(&letter.to_string())),
            }
            if letter == ';' || park.is_goal(walk.end) {
                walks.push(walk);
                walk = begin(walks.len());
            }
        }
        walks.push(walk);
        Ok(Self { text, walks })
    }

    pub fn under_way(&self) -> &Walk {
        &self.walks[self.walks.len() - 1]
    }

    pub fn is_full(&self) -> bool {
        self.text.chars().filter(|letter| !letter.is_whitespace()).count() >= MOST_OWN_MOVES
    }

    /// The text with one more move, and a space before it if it begins a walk.
    pub fn extended(&self, action: usize) -> String {
        let gap = if self.under_way().choices.is_empty() && self.walks.len() > 1 { " " } else { "" };
        format!("{}{gap}{}", self.text.trim(), &LETTERS[action..=action])
    }
}

/// The geometric mean of the `chances` of the moves that were made, with move t of a walk weighted by γᵗ.
/// Maximum-entropy IRL climbs its logarithm.
pub fn fit(walks: &[Walk], chances: &[f64]) -> f64 {
    let (mut sum, mut total) = (0.0, 0.0);
    for walk in walks {
        let mut weight = 1.0;
        for &choice in &walk.choices {
            sum += weight * libm::log(chances[choice].max(f64::MIN_POSITIVE));
            total += weight;
            weight *= GAMMA;
        }
    }
    // With nothing to predict, a blind guess is as good as any.
    if total > 0.0 { libm::exp(sum / total) } else { 0.25 }
}
