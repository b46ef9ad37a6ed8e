//! Compiles a [`Map`] into an [`Mdp`].

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Cell, Direction, Look, Map, World};
use crate::mdp::{Convention, MdpBuilder, Outcome};
use crate::parameter::{ANY_REWARD, Kind, Parameter, Settings, Slider};
use crate::{Mdp, Names, Result, fail};

pub const SLIP: Parameter = Parameter {
    key: "slip",
    label: "Chance of slipping to each side",
    symbol: Some("slip"),
    kind: Kind::Number { default: 0.0, allowed: (0.0, 0.5), slider: Some(Slider { from: 0.0, to: 0.5, by: 0.01 }) },
};

pub const STEP_REWARD: Parameter = Parameter {
    key: "step_reward",
    label: "Reward for each step",
    symbol: Some("R"),
    kind: Kind::Number { default: 0.0, allowed: ANY_REWARD, slider: Some(Slider { from: -2.0, to: 0.0, by: 0.005 }) },
};

pub const BUMP_REWARD: Parameter = Parameter {
    key: "bump_reward",
    label: "Extra reward for a blocked move",
    symbol: None,
    kind: Kind::Number { default: 0.0, allowed: ANY_REWARD, slider: None },
};

pub const CONVENTION: Parameter = Parameter {
    key: "convention",
    label: "Reward convention",
    symbol: None,
    kind: Kind::Choice { options: &["arrival", "state"], unlocks: &[] },
};

pub const GRID_PARAMETERS: &[Parameter] = &[STEP_REWARD, SLIP, CONVENTION, BUMP_REWARD];

/// Where a model's states and actions lie on a map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub map: Rc<Map>,
    /// The direction of each action.
    pub directions: [Direction; 4],
    #[serde(with = "crate::bulk")]
    state_cells: Vec<u32>,
    #[serde(with = "crate::bulk")]
    cell_states: Vec<u32>,
    /// Whether states have names of their own, in place of coordinates.
    pub named: bool,
    /// Whether the model was compiled from the map, and not merely drawn on it.
    pub compiled: bool,
}

impl Layout {
    /// Makes a layout whose states go row by row from the top left, and actions clockwise from up.
    pub fn new(map: Map) -> Self {
        let state_cells = (0..map.cells.len() as u32).filter(|&cell| map.cells[cell as usize].is_state()).collect();
        Self { named: false, ..Self::numbered(map, state_cells) }
    }

    /// Makes a layout whose states are called s0, s1, … and lie in these cells.
    pub fn numbered(map: Map, state_cells: Vec<u32>) -> Self {
        let mut cell_states = vec![u32::MAX; map.cells.len()];
        // A model that is only drawn may have states on a cliff, where the agent never is.
        for (state, &cell) in state_cells.iter().enumerate().filter(|&(_, &cell)| map.cells[cell as usize].is_state()) {
            cell_states[cell as usize] = state as u32;
        }
        Self {
            map: Rc::new(map),
            directions: Direction::CLOCKWISE,
            state_cells,
            cell_states,
            named: true,
            compiled: false,
        }
    }

    pub fn with_actions(self, directions: [Direction; 4]) -> Self {
        Self { directions, ..self }
    }

    pub fn cell_of(&self, state: usize) -> usize {
        self.state_cells[state] as usize
    }

    pub fn state_in(&self, cell: usize) -> Option<usize> {
        Some(self.cell_states[cell]).filter(|&state| state != u32::MAX).map(|state| state as usize)
    }

    /// A builder with this layout's names and start.
    pub fn builder(&self, convention: Convention) -> MdpBuilder {
        let mut states = Names::default();
        for (state, &cell) in self.state_cells.iter().enumerate() {
            let (x, y) = self.map.coordinates(cell as usize);
            if self.named { states.push(format_args!("s{state}")) } else { states.push(format_args!("({x},{y})")) }
        }
        let actions = self.directions.iter().map(|&direction| Direction::NAMES[direction as usize]).collect();
        let mut builder = MdpBuilder::new(states, actions, convention);
        if let Some(start) = self.state_in(self.map.start) {
            builder.add_start(start);
        }
        builder
    }

    pub fn showing(self, mdp: Mdp) -> World {
        World::Mdp { mdp: Rc::new(mdp), look: Look::Grid(Rc::new(self)) }
    }

    /// Compiles the map into a world, with the slips and rewards that [`GRID_PARAMETERS`] set.
    pub fn compile(self, settings: &Settings) -> Result<World> {
        let map = &*self.map;
        if !map.cells[map.start].is_live() {
            fail!("the start must be on a cell where the agent can act");
        }
        let [slip, step_reward, bump_reward] =
            [SLIP, STEP_REWARD, BUMP_REWARD].map(|parameter| settings.number(parameter));
        let by_state = settings.is(CONVENTION, "state");
        let worth = |cell: usize| match map.cells[cell] {
            Cell::Reward(reward) | Cell::Exit(Some(reward)) => reward,
            _ => step_reward,
        };
        let arrive = |to: usize, reward: f64| match map.cells[to] {
            Cell::Cliff(reward) => (self.cell_states[map.start], reward),
            _ => (self.cell_states[to], reward),
        };

        let mut builder = self.builder(if by_state { Convention::State } else { Convention::Arrival });
        let choices = 4 * self.state_cells.len();
        builder.reserve(choices, if slip > 0.0 { 3 * choices } else { choices });
        for (state, from) in self.state_cells.iter().map(|&cell| cell as usize).enumerate() {
            let ends = match map.cells[from] {
                Cell::Exit(reward) => {
                    builder.set_terminal_value(state, if by_state { reward.unwrap_or(0.0) } else { 0.0 });
                    continue;
                }
                Cell::Jump { to, .. } if map.cells[to as usize] == Cell::Wall => {
                    let (x, y) = map.coordinates(from);
                    fail!("the jump from ({x},{y}) lands on a wall");
                }
                Cell::Jump { to, reward } => [arrive(to as usize, reward); 4],
                _ => Direction::CLOCKWISE.map(|direction| {
                    let to = map.destination(from, direction);
                    arrive(to, worth(if by_state { from } else { to }) + if to == from { bump_reward } else { 0.0 })
                }),
            };
            for (action, direction) in self.directions.into_iter().enumerate() {
                let outcome = |(turn, probability)| {
                    let (next, reward) = ends[direction.turned(turn) as usize];
                    Outcome { next: next as usize, probability, reward }
                };
                builder.add_choice(
                    state,
                    action,
                    &mut [(0, 1.0 - 2.0 * slip), (3, slip), (1, slip)].into_iter().map(outcome),
                );
            }
        }
        Ok(Self { compiled: true, ..self }.showing(builder.finish()?))
    }
}
