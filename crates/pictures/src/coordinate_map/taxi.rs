//! The taxi's town: its walls and its four stops, the passenger, the destination and the taxi.

use qboard_engine::worlds::taxi::{self, SIZE, STOPS, WALLS};
use qboard_scene::{Ink, Point, Rect, Scene, Shape, between};

use super::{CoordinateMap, Panel};

/// In the order of the stops.
const STOP_INKS: [Ink; 4] = [Ink::RED, Ink::SERIES[3], Ink::YELLOW, Ink::SERIES[0]];

impl CoordinateMap<'_> {
    fn block(&self, panel: &Panel, (row, column): (usize, usize)) -> Rect {
        self.square(panel, (SIZE - 1 - row) * SIZE + column)
    }

    pub(super) fn draw_town(&self, scene: &mut Scene, panel: &Panel) {
        let (size, small) = (self.size, self.stage.small());
        let [passenger, destination] = [0, 1].map(|axis| usize::from(panel.further[axis]));
        for (stop, &place) in STOPS.iter().enumerate() {
            let block = self.block(panel, place);
            scene.stroke(Shape::Box(block.inset(0.05 * size), 0.06 * size), STOP_INKS[stop], 0.06 * size);
            if size >= 3.6 * self.stage.em {
                scene.text(taxi::STOP_NAMES[stop][..1].to_uppercase(), block.at(0.2, 0.21), small).bold();
            }
            if stop == destination {
                draw_flag(scene, Rect::around(block.at(0.8, 0.23), 0.2 * size, 0.27 * size));
            } else if stop == passenger {
                draw_passenger(scene, Rect::around(block.at(0.8, 0.23), 0.2 * size, 0.3 * size));
            }
        }
        for block in WALLS.map(|place| self.block(panel, place)) {
            scene.stroke(Shape::Line(vec![block.at(1.0, 0.0), block.at(1.0, 1.0)]), Ink::TEXT, (0.08 * size).max(2.0));
        }
        scene.stroke(Shape::Box(panel.rect, 2.0), Ink::TEXT, (0.04 * size).max(1.5));
    }

    /// Draws the taxi above the number of its cell. It glides there from the cell before.
    pub(super) fn draw_taxi(&self, scene: &mut Scene, time: f64) {
        let frame = &self.view.frame;
        let (state, place) = (frame.truth().1, |state| Some(self.squares_of(state).next()?.at(0.5, 0.35)));
        let Some(here) = place(state) else { return };
        let last = self.view.previous_at(time).and(frame.agent()).and_then(|picture| picture.last_move);
        let from = last.filter(|step| step.next == state).and_then(|step| place(step.state)).unwrap_or(here);
        let at = between(from, here, time * time * (3.0 - 2.0 * time));
        let has_passenger = usize::from(self.panels[0].further[0]) == STOPS.len();
        draw_car(scene, Rect::around(at, 0.74 * self.size, 0.44 * self.size), has_passenger);
    }
}

fn outline(rect: Rect, corners: &[Point]) -> Shape {
    Shape::Polygon(corners.iter().map(|&(across, down)| rect.at(across, down)).collect())
}

fn draw_car(scene: &mut Scene, rect: Rect, has_passenger: bool) {
    let body = outline(
        rect,
        &[(0.0, 0.82), (0.0, 0.48), (0.16, 0.42), (0.28, 0.08), (0.68, 0.08), (0.8, 0.42), (1.0, 0.52), (1.0, 0.82)],
    );
    scene.fill(outline(rect, &[(0.4, 0.1), (0.42, -0.06), (0.56, -0.06), (0.58, 0.1)]), Ink::TEXT);
    scene.fill(body.clone(), Ink::YELLOW);
    scene.stroke(body, Ink::WATER, (0.025 * rect.width).max(1.0));
    scene.fill(outline(rect, &[(0.25, 0.44), (0.33, 0.18), (0.64, 0.18), (0.72, 0.44)]), Ink::CARD);
    if has_passenger {
        scene.fill(Shape::Circle(rect.at(0.45, 0.32), 0.15 * rect.height), Ink::TEXT);
    }
    for across in [0.24, 0.77] {
        scene.fill(Shape::Circle(rect.at(across, 0.82), 0.19 * rect.height), Ink::TEXT);
        scene.fill(Shape::Circle(rect.at(across, 0.82), 0.07 * rect.height), Ink::CARD);
    }
}

fn draw_passenger(scene: &mut Scene, rect: Rect) {
    scene.fill(Shape::Circle(rect.at(0.5, 0.2), 0.2 * rect.height), Ink::TEXT);
    scene.fill(
        outline(rect, &[(0.0, 1.0), (0.08, 0.58), (0.3, 0.45), (0.7, 0.45), (0.92, 0.58), (1.0, 1.0)]),
        Ink::TEXT,
    );
}

fn draw_flag(scene: &mut Scene, rect: Rect) {
    scene.fill(outline(rect, &[(0.1, 0.0), (1.0, 0.28), (0.1, 0.56)]), Ink::TEXT);
    scene.stroke(Shape::Line(vec![rect.at(0.1, 0.0), rect.at(0.1, 1.0)]), Ink::TEXT, (0.12 * rect.width).max(1.0));
}
