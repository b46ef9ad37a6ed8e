//! The built-in worlds, and the grids that most of them are drawn on.

pub mod aima_4x3;
pub mod bandit_lab;
pub mod bandit_lab_hard;
pub mod blackjack;
pub mod blocking_maze;
pub mod bridge;
pub mod car_rental;
mod changing_maze;
pub mod cliff;
pub mod corner_2x2;
pub mod discount_grid;
pub mod dyna_maze;
pub mod forest;
pub mod frozen_lake;
pub mod frozen_lake_8x8;
pub mod gambler;
mod grid;
pub mod gridworld_4x4;
pub mod gridworld_5x5;
mod map;
pub mod maximisation_bias;
pub mod maze_2x2;
pub mod noisy_maze_2x2;
pub mod pawn;
pub mod racing_car;
pub mod random;
pub mod random_walk;
pub mod recycling_robot;
pub mod shortcut_maze;
pub mod slot_machines;
pub mod student;
pub mod student_mrp;
pub mod taxi;
pub mod testbed;
pub mod two_state;
pub mod windy;

use std::any::Any;
use std::rc::Rc;

pub use grid::{BUMP_REWARD, CONVENTION, GRID_PARAMETERS, Layout, SLIP, STEP_REWARD};
pub use map::{Cell, Direction, MAX_CELLS, Map};

use crate::bandits::Bandit;
use crate::mdp::ActionSpace;
use crate::parameter::{About, Settings};
use crate::{Mdp, Result};

#[derive(Clone)]
pub enum World {
    Mdp {
        mdp: Rc<Mdp>,
        look: Look,
    },
    Bandit(Bandit),
    /// A world that another crate simulates: its states and actions, and its rules, which only that crate reads.
    Application(Rc<ActionSpace>, Rc<dyn Any>),
}

/// How an MDP is best drawn.
#[derive(Clone)]
pub enum Look {
    Grid(Rc<Layout>),
    /// As a map if its states have coordinates, and otherwise as a graph if it is small enough.
    Graph,
    /// As a graph with each state at a place in the unit square, counted from the top left.
    PlacedGraph(&'static [(f64, f64)]),
    /// As a map with the first coordinate upwards and the second across. The words say what each one is.
    Map(&'static [&'static str]),
    /// As a chart with the states along its x axis. The two words are what to call a state and an action.
    Chart(&'static str, &'static str),
}

/// A world that a scenario can ask for by name.
#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub about: About,
    pub is_bandit: bool,
    /// This world's own defaults, as scenario keys in JSON, which override those of the parameters. The key `plot`
    /// names the curve to show first.
    pub defaults: &'static str,
    pub build: fn(&Settings) -> Result<World>,
}

impl World {
    pub fn graph(mdp: Mdp) -> Self {
        Self::Mdp { mdp: Rc::new(mdp), look: Look::Graph }
    }

    pub fn placed_graph(mdp: Mdp, places: &'static [(f64, f64)]) -> Self {
        Self::Mdp { mdp: Rc::new(mdp), look: Look::PlacedGraph(places) }
    }

    pub fn layout(&self) -> Option<&Rc<Layout>> {
        if let Self::Mdp { look: Look::Grid(layout), .. } = self { Some(layout) } else { None }
    }

    pub fn space(&self) -> &Rc<ActionSpace> {
        match self {
            Self::Mdp { mdp, .. } => mdp.space(),
            Self::Bandit(bandit) => &bandit.space,
            Self::Application(space, _) => space,
        }
    }

    /// The rules of an [application](Self::Application), if they are of type `T`.
    pub fn rules<T: Any>(&self) -> Option<Rc<T>> {
        let Self::Application(_, rules) = self else { return None };
        rules.clone().downcast().ok()
    }

    pub fn mdp(&self) -> Option<&Rc<Mdp>> {
        match self {
            Self::Mdp { mdp, .. } => Some(mdp),
            _ => None,
        }
    }
}
