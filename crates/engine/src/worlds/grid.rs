//! Compiles a map into an [`Mdp`](crate::Mdp).

use std::rc::Rc;

use super::{Cell, Direction, Layout, World};
use crate::mdp::{Convention, MdpBuilder, Outcome};
use crate::parameter::{ANY_REWARD, Kind, Parameter, Settings, Slider};
use crate::{Names, Result};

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

pub const CONVENTION: Parameter = Parameter {
    key: "convention",
    label: "Rewards are paid by",
    symbol: None,
    kind: Kind::Choice { options: &["arrival", "state"] },
};

pub struct Grid {
    width: usize,
    cells: Vec<Cell>,
    start: usize,
    pub thin_walls: Vec<[bool; 2]>,
    pub directions: [Direction; 4],
    /// Names for all states, each with its cell. Otherwise they are called (x,y), from (1,1) at the bottom left.
    pub names: Vec<(&'static str, usize)>,
}

impl Grid {
    /// A map in which `S` is the start, `#` a wall, and `legend` explains any character that is not open floor.
    pub fn drawn(rows: &[&str], legend: &[(char, Cell)]) -> Self {
        let characters = || rows.iter().flat_map(|row| row.chars());
        let cell = |character| match legend.iter().find(|(known, _)| *known == character) {
            Some(&(_, cell)) => cell,
            None if character == '#' => Cell::Wall,
            None => Cell::Open,
        };
        Self {
            width: rows[0].chars().count(),
            cells: characters().map(cell).collect(),
            start: characters().position(|character| character == 'S').unwrap_or(0),
            thin_walls: vec![[false; 2]; characters().count()],
            directions: Direction::CLOCKWISE,
            names: Vec::new(),
        }
    }

    /// Reads [`SLIP`], [`STEP_REWARD`] and [`CONVENTION`].
    pub fn build(self, settings: &Settings) -> Result<World> {
        let (layout, names) = self.lay_out();
        let (slip, step_reward) = (settings.number(SLIP), settings.number(STEP_REWARD));
        let convention = if settings.is(CONVENTION, "state") { Convention::State } else { Convention::Arrival };
        let mut cell_states = vec![0; layout.cells.len()];
        for (state, &cell) in layout.state_cells.iter().enumerate() {
            cell_states[cell as usize] = state;
        }
        let outcome = |cell: usize, probability: f64| match layout.cells[cell] {
            Cell::Cliff(reward) => Outcome { next: cell_states[layout.start], probability, reward },
            Cell::Exit(Some(reward)) if convention == Convention::Arrival => {
                Outcome { next: cell_states[cell], probability, reward }
            }
            _ => Outcome { next: cell_states[cell], probability, reward: step_reward },
        };

        let actions = layout.directions.iter().map(|direction| direction.name()).collect();
        let mut builder = MdpBuilder::new(names, actions, convention);
        let choices = 4 * layout.state_cells.len();
        builder.reserve(choices, if slip > 0.0 { 3 * choices } else { choices });
        builder.add_start(cell_states[layout.start]);
        for (state, &cell) in layout.state_cells.iter().enumerate() {
            if let Cell::Exit(reward) = layout.cells[cell as usize] {
                builder.set_terminal_value(state, reward.filter(|_| convention == Convention::State).unwrap_or(0.0));
                continue;
            }
            let ends = Direction::CLOCKWISE.map(|direction| layout.destination(cell as usize, direction));
            for (action, direction) in layout.directions.into_iter().enumerate() {
                let turns = [(0, 1.0 - 2.0 * slip), (3, slip), (1, slip)];
                let outcomes = turns.map(|(turn, chance)| outcome(ends[direction.turned(turn) as usize], chance));
                builder.add_choice(state, action, outcomes);
            }
        }
        Ok(World::Mdp { mdp: Rc::new(builder.finish()?), layout: Some(Rc::new(layout)) })
    }

    fn lay_out(self) -> (Layout, Names) {
        let Self { width, cells, start, thin_walls, directions, names } = self;
        let height = cells.len() / width;
        let named = !names.is_empty();
        let (mut states, mut state_cells) = (Names::default(), Vec::new());
        for (name, cell) in names {
            states.push(name);
            state_cells.push(cell as u32);
        }
        for cell in (0..cells.len()).filter(|&cell| !named && cells[cell].is_state()) {
            states.push(format_args!("({},{})", cell % width + 1, height - cell / width));
            state_cells.push(cell as u32);
        }
        (Layout { width, cells, thin_walls, start, directions, state_cells, named }, states)
    }
}
