//! The race on the left, and the Q table on the right.

use qboard_engine::numeral::{fixed, short};
use qboard_lab::applications::Glance;
use qboard_scene::{Rect, Scene, Stage};
use serde::{Deserialize, Serialize};

use super::lanes;
use super::table::Table;

#[derive(Serialize, Deserialize)]
pub struct Picture {
    /// The learner in simulation and in reality, and the rival.
    pub racers: [Racer; 3],
    pub q: Vec<f64>,
    /// The poses of the learned loop.
    pub gait: Vec<usize>,
    /// The entry that the explanation updates.
    pub tried: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Racer {
    pub name: String,
    pub arm: f64,
    pub friction: f64,
    pub variety: f64,
    pub pose: usize,
    pub distance: f64,
    pub speed: f64,
}

impl Racer {
    pub fn build(&self) -> String {
        let build = format!("arm ×{}, μ {}", short(self.arm), short(self.friction));
        if self.variety > 0.0 { format!("{build} ±{}%", fixed(100.0 * self.variety, 0)) } else { build }
    }

    pub fn gone(&self) -> String {
        match self.distance.abs() < 999.5 {
            true => format!("{} cm", fixed(self.distance, 0)),
            false => format!("{} m", fixed(self.distance / 100.0, 0)),
        }
    }

    pub fn pace(&self) -> String {
        format!("{} cm a move", fixed(self.speed, 2))
    }
}

/// The room for the lanes and for the table.
pub fn halves(stage: Stage) -> (Rect, Rect) {
    let (all, gap) = (stage.rect().inset(2.0), 0.55 * stage.em);
    let width = 0.41 * all.width;
    (Rect { width: all.width - width - gap, ..all }, Rect { x: all.x + all.width - width, width, ..all })
}

pub fn draw(picture: &Picture, previous: Option<&Picture>, glance: Glance) -> Scene {
    let (mut scene, (left, right)) = (Scene::default(), halves(glance.stage));
    let before = previous.unwrap_or(picture);
    lanes::draw(&mut scene, left, &before.racers, &picture.racers, glance);
    Table::new(right, glance.stage).draw(&mut scene, picture, before.racers[0].pose, glance);
    scene
}
