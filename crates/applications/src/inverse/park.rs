//! The park, and the reward that the learners never see.
//!
//! - Actions: up, right, down, left. None slips; a move into a wall or the edge enters the same cell again.
//! - Rewards: on arrival, by the kind of ground.
//! - End: at the goal.

use std::rc::Rc;

use qboard_engine::parameter::{Parameter, Settings};
use qboard_engine::planning::{Policy, action_values, best_choices, solve};
use qboard_engine::worlds::{Cell, Layout, Map};
use qboard_engine::{Mdp, Pace, Result};
use serde::{Deserialize, Serialize};

/// `.` is path, `"` grass, `~` mud, `#` a wall and `G` the goal.
const PLAN: [&str; HEIGHT] = [
    r#"..."~G"#, //
    r#".#.~~."#,
    r#"."...."#,
    r#""~~#"."#,
    r#".."..."#,
];
pub const WIDTH: usize = 6;
pub const HEIGHT: usize = 5;
pub const GAMMA: f64 = 0.95;

const PATH_REWARD: f64 = -2.0;
const GOAL_REWARD: f64 = 20.0;
pub const GRASS: Parameter = Parameter::number("grass_reward", "True reward for grass", -4.0, (-20.0, 0.0));
pub const MUD: Parameter = Parameter::number("mud_reward", "True reward for mud", -8.0, (-20.0, 0.0));

/// Values closer than this are tied.
const TIE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ground {
    Path,
    Grass,
    Mud,
    Goal,
}

impl Ground {
    pub const ALL: [Self; 4] = [Self::Path, Self::Grass, Self::Mud, Self::Goal];

    pub fn name(self) -> &'static str {
        ["path", "grass", "mud", "goal"][self as usize]
    }
}

/// All that a learner knows beforehand.
pub struct Park {
    pub layout: Layout,
    /// The kind of ground in each state.
    pub ground: Vec<Ground>,
    /// The moves, without rewards.
    pub mdp: Rc<Mdp>,
    /// Where each choice leads.
    pub next: Vec<usize>,
}

impl Park {
    pub fn new() -> Result<Self> {
        let (mut cells, mut ground) = (Vec::new(), Vec::new());
        for mark in PLAN.concat().chars() {
            let kind = ".\"~G".find(mark).map(|index| Ground::ALL[index]);
            cells
                .push(kind.map_or(Cell::Wall, |kind| if kind == Ground::Goal { Cell::Exit(None) } else { Cell::Open }));
            ground.extend(kind);
        }
        let layout = Layout::new(Map::new(WIDTH, cells, None));
        let mdp = paying(&layout, &vec![0.0; ground.len()])?;
        let next = (0..mdp.space().choice_count()).flat_map(|choice| mdp.successors(choice)).map(|(next, _)| next);
        Ok(Self { next: next.collect(), layout, ground, mdp })
    }

    pub fn is_goal(&self, state: usize) -> bool {
        self.ground[state] == Ground::Goal
    }

    /// For each choice, whether it is optimal if entering each state pays these `rewards`.
    pub fn best_moves(&self, rewards: &[f64]) -> Vec<bool> {
        let solved = paying(&self.layout, rewards).and_then(|mdp| optimum(&mdp));
        solved.expect("a small discounted grid with bounded rewards has a solution").1
    }
}

/// The engine's grid world in which entering each state pays these `rewards`.
fn paying(layout: &Layout, rewards: &[f64]) -> Result<Rc<Mdp>> {
    let mut map = (*layout.map).clone();
    for (state, &reward) in rewards.iter().enumerate() {
        let cell = &mut map.cells[layout.cell_of(state)];
        *cell = if cell.is_live() { Cell::Reward(reward) } else { Cell::Exit(Some(reward)) };
    }
    Ok(Layout::new(map).compile(&Settings::default())?.mdp().expect("a grid is an MDP").clone())
}

/// The optimal values, and the choices that attain them.
fn optimum(mdp: &Mdp) -> Result<(Vec<f64>, Vec<bool>)> {
    let values = Pace::finish(|pace| solve(mdp, GAMMA, 1e-9, pace))?.values;
    let best = best_choices(mdp, &action_values(mdp, GAMMA, &values), TIE);
    Ok((values, best))
}

/// What the expert wants, and the best that can be done about it.
pub struct Truth {
    /// The reward for entering each state.
    pub rewards: Vec<f64>,
    pub best: Vec<bool>,
    mdp: Rc<Mdp>,
    values: Vec<f64>,
}

impl Truth {
    pub fn new(park: &Park, world: &Settings) -> Result<Self> {
        let by_ground = [PATH_REWARD, world.number(GRASS), world.number(MUD), GOAL_REWARD];
        let rewards: Vec<f64> = park.ground.iter().map(|&ground| by_ground[ground as usize]).collect();
        let mdp = paying(&park.layout, &rewards)?;
        let (values, best) = optimum(&mdp)?;
        Ok(Self { rewards, best, mdp, values })
    }

    /// V* − V of the policy that takes these choices, under the true reward, averaged over all starting cells.
    pub fn value_lost(&self, taken: Vec<bool>) -> f64 {
        let earned = Pace::finish(async |pace| Policy(taken).evaluate(&self.mdp, GAMMA, 1e-9, &pace).await);
        let earned = earned.expect("a discounted policy has values").values;
        let starts = self.mdp.space().live_states();
        let lost: f64 = starts.clone().map(|state| self.values[state] - earned[state]).sum();
        if lost > TIE { lost / starts.count() as f64 } else { 0.0 }
    }
}
