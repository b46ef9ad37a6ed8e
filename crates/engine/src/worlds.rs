//! The built-in worlds, and the grids that most of them are drawn on.

pub mod aima_4x3;
pub mod cliff;
pub mod corner_2x2;
mod grid;
mod layout;
pub mod maze_2x2;
pub mod slot_machines;
pub mod testbed;

use std::rc::Rc;

pub use grid::{CONVENTION, Grid, SLIP, STEP_REWARD};
pub use layout::{Cell, Direction, Layout};

use crate::bandits::Bandit;
use crate::mdp::ActionSpace;
use crate::parameter::{About, Settings};
use crate::{Mdp, Result};

#[derive(Clone)]
pub enum World {
    Mdp { mdp: Rc<Mdp>, layout: Option<Rc<Layout>> },
    Bandit(Bandit),
}

pub struct BuiltIn {
    pub about: About,
    pub is_bandit: bool,
    /// What this world prefers to the parameters' own defaults, as scenario keys in JSON.
    pub defaults: &'static str,
    pub build: fn(&Settings) -> Result<World>,
}

impl World {
    pub fn space(&self) -> &Rc<ActionSpace> {
        match self {
            Self::Mdp { mdp, .. } => mdp.space(),
            Self::Bandit(bandit) => &bandit.space,
        }
    }

    pub fn mdp(&self) -> Option<&Rc<Mdp>> {
        match self {
            Self::Mdp { mdp, .. } => Some(mdp),
            Self::Bandit(_) => None,
        }
    }
}
