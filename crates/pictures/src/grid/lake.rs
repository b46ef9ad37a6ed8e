//! A frozen lake: ice, with holes in it.

use qboard_engine::worlds::{Cell, Map};
use qboard_scene::{Ink, Rect, Scene, Shape};

use super::Grid;

/// Whether `map` has what a lake has and nothing else: ice, holes that pay 0, and a goal that pays 1.
pub(super) fn is_lake(map: &Map) -> bool {
    let [hole, goal] = [0.0, 1.0].map(|reward| Cell::Exit(Some(reward)));
    map.cells.iter().all(|cell| [Cell::Open, hole, goal].contains(cell))
        && map.cells.contains(&hole)
        && map.cells.contains(&goal)
}

impl Grid<'_> {
    /// Draws a pale sheet with two glints in a corner.
    pub(super) fn draw_ice(&self, scene: &mut Scene, tile: Rect) {
        scene.fill(self.rounded(tile), Ink::GAIN.faded(0.1));
        if self.size >= 20.0 {
            for glint in [[(0.74, 0.92), (0.92, 0.74)], [(0.85, 0.93), (0.93, 0.85)]] {
                let line = Shape::Line(glint.map(|(across, down)| tile.at(across, down)).into());
                scene.stroke(line, Ink::SERIES[0].faded(0.4), (0.02 * self.size).max(1.0));
            }
        }
    }

    /// Draws dark water inside a broken edge, with cracks that run out from it.
    pub(super) fn draw_hole(&self, scene: &mut Scene, tile: Rect) {
        const EDGE: [(f64, f64); 12] = [
            (0.5, 0.17),
            (0.63, 0.25),
            (0.8, 0.26),
            (0.79, 0.43),
            (0.87, 0.58),
            (0.72, 0.68),
            (0.65, 0.83),
            (0.47, 0.77),
            (0.27, 0.81),
            (0.24, 0.62),
            (0.13, 0.46),
            (0.29, 0.31),
        ];
        let edge = Shape::Polygon(EDGE.map(|(across, down)| tile.at(across, down)).into());
        for (corner, (across, down)) in [(2, (0.92, 0.12)), (6, (0.7, 0.96)), (8, (0.12, 0.92)), (11, (0.14, 0.14))] {
            let crack = vec![tile.at(EDGE[corner].0, EDGE[corner].1), tile.at(across, down)];
            scene.stroke(Shape::Line(crack), Ink::SERIES[0].faded(0.6), (0.015 * self.size).max(1.0));
        }
        scene.fill(edge.clone(), Ink::WATER);
        scene.stroke(edge, Ink::SERIES[0], (0.02 * self.size).max(1.0));
        for (left, down) in [(0.34, 0.45), (0.44, 0.6)] {
            let wave = (0..5).map(|crest| tile.at(left + 0.06 * f64::from(crest), down - 0.035 * f64::from(crest % 2)));
            scene.stroke(Shape::Line(wave.collect()), Ink::GAIN, (0.02 * self.size).max(1.0));
        }
    }
}
