//! The picture of the claims process: its diagram above, and a scoreboard of its versions below.

mod diagram;
mod scoreboard;

use qboard_applications::process_ab::Snapshot;
use qboard_engine::expr::Part;
use qboard_scene::{Point, Scene, Stage};

use crate::applications::DrawOptions;

pub fn draw(snapshot: &Snapshot, previous: Option<&Snapshot>, options: DrawOptions) -> Scene {
    let mut scene = Scene::default();
    diagram::draw(&mut scene, snapshot, previous, options);
    scoreboard::draw(&mut scene, snapshot, options);
    scene
}

pub fn part_at(snapshot: &Snapshot, stage: Stage, point: Point) -> Option<Part> {
    scoreboard::version_at(stage, point).or_else(|| diagram::version_at(snapshot, stage, point)).map(Part::Choice)
}
