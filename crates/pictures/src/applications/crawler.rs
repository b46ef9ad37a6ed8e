//! The crawler's picture: the race on the left, and the Q table on the right.

mod lanes;
mod table;

use qboard_applications::crawler::Snapshot;
use qboard_engine::expr::Part;
use qboard_scene::{Point, Rect, Scene, Stage};

use table::Table;

use crate::applications::DrawOptions;

/// Divides the stage between the lanes and the table.
fn halves(stage: Stage) -> (Rect, Rect) {
    let (all, gap) = (stage.rect().inset(2.0), 0.55 * stage.em);
    let width = 0.41 * all.width;
    (Rect { width: all.width - width - gap, ..all }, Rect { x: all.x + all.width - width, width, ..all })
}

pub fn draw(snapshot: &Snapshot, previous: Option<&Snapshot>, options: DrawOptions) -> Scene {
    let (mut scene, (left, right)) = (Scene::default(), halves(options.stage));
    let before = previous.unwrap_or(snapshot);
    lanes::draw(&mut scene, left, &before.racers, &snapshot.racers, options);
    Table::new(right, options.stage).draw(&mut scene, snapshot, before.racers[0].pose, options);
    scene
}

pub fn part_at(stage: Stage, point: Point) -> Option<Part> {
    Table::new(halves(stage).1, stage).part_at(point)
}
