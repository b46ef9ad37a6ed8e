//! The greedy route: where the arrows lead from the start, if every move goes as it is meant.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use qboard_lab::frame::Frame;
use qboard_scene::{Ink, Point, Rect, Scene, Shape, between, clipped, distance, text_width};

use super::Grid;

/// A larger map is drawn without a route, since the search runs for every picture.
const MOST_CELLS: usize = 10_000;

struct Route {
    cells: Vec<usize>,
    /// Whether it ends in an exit. Otherwise the arrows go round in a circle, or have yet to be learned.
    is_complete: bool,
}

impl Grid<'_> {
    /// The shortest way to an exit along the arrows of `frame`, or else the way as far as they lead.
    fn route(&self, frame: &Frame) -> Route {
        let (layout, space, start) = (self.layout(), self.view.space(), self.map.start);
        let (mut came_from, mut queue, mut last) = (HashMap::from([(start, start)]), VecDeque::from([start]), start);
        while let Some(cell) = queue.pop_front() {
            let Some(state) = layout.state_in(cell) else { continue };
            last = cell;
            if space.is_terminal(state) {
                break;
            }
            let marked: Vec<usize> = space.choices(state).filter(|&choice| frame.arrows()[choice]).collect();
            // Where all actions tie, nothing is known yet.
            if marked.len() == 4 {
                continue;
            }
            for choice in marked {
                let next = self.map.destination(cell, self.direction(choice));
                came_from.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    cell
                });
            }
        }
        let back = std::iter::successors(Some(last), |cell| (*cell != start).then(|| came_from[cell]));
        let mut cells: Vec<usize> = back.collect();
        cells.reverse();
        Route { cells, is_complete: !self.map.cells[last].is_live() }
    }

    /// Draws the route as a pale band under the numbers, once it gets to an exit.
    pub(super) fn draw_route(&self, scene: &mut Scene) {
        let view = self.view;
        if view.conceals
            || view.is_editing
            || view.frame.hides_model()
            || view.frame.overlay().is_some()
            || self.map.cells.len() > MOST_CELLS
        {
            return;
        }
        let Route { cells, is_complete } = self.route(&view.frame);
        for shown in cells.split(|&cell| !self.shows(cell)).filter(|shown| is_complete && shown.len() > 1) {
            let mut points: Vec<Point> = shown.iter().map(|&cell| self.square(cell).centre()).collect();
            self.stop_short(&mut points, 0.42);
            let width = if view.shows_q() { 0.16 * self.size } else { (0.3 * self.size).min(1.9 * self.stage.em) };
            scene.stroke(Shape::Line(points.clone()), Ink::TEXT.faded(0.2), width + 2.5);
            scene.stroke(Shape::Line(points), Ink::CARD.faded(0.62), width);
        }
    }

    /// Moves the last point back by `reach` cells, clear of what is written in its cell.
    fn stop_short(&self, points: &mut [Point], reach: f64) {
        if let [.., before, last] = points {
            *last = between(*last, *before, reach * self.size / distance(*last, *before));
        }
    }

    /// Draws the bare map with the route of each method, as Sutton and Barto draw the cliff.
    pub(super) fn draw_routes(&self, scene: &mut Scene, frames: &[Rc<Frame>]) {
        let (em, mut taken) = (self.stage.em, Vec::new());
        self.draw_fixtures(scene, true);
        let width = (0.09 * self.size).clamp(2.0, 0.4 * em);
        let routes: Vec<Route> = frames.iter().map(|frame| self.route(frame)).collect();
        for (index, route) in routes.iter().enumerate() {
            // Each route has its own lane, so that none hides another.
            let lane = (index as f64 - (routes.len() - 1) as f64 / 2.0)
                * (1.7 * width).min(0.6 * self.size / routes.len() as f64);
            let shown = route.cells.iter().filter(|&&cell| self.shows(cell));
            let mut points: Vec<Point> =
                shown.map(|&cell| self.square(cell).centre()).map(|(x, y)| (x + lane, y + lane)).collect();
            self.stop_short(&mut points, if route.is_complete { 0.62 } else { 0.0 });
            let ink = Ink::series(index);
            match points[..] {
                [.., before, last] if route.is_complete => {
                    let tip = between(last, before, -2.6 * width / distance(last, before));
                    scene.fill(Shape::arrowhead(before, tip, 3.2 * width), ink);
                    scene.stroke(Shape::Line(points), ink, width);
                }
                [.., last] => {
                    scene.fill(Shape::Circle(last, 1.2 * width), ink);
                    scene.dash(Shape::Line(points), ink, 0.7 * width);
                }
                [] => {}
            }
        }
        taken.extend(scene.texts().map(|text| text.bounds().inset(-2.0)));
        for (index, route) in routes.iter().enumerate() {
            self.label_route(scene, index, route, &mut taken);
        }
    }

    /// Writes a method's name by its route, as near to the middle as there is room.
    fn label_route(&self, scene: &mut Scene, index: usize, route: &Route, taken: &mut Vec<Rect>) {
        let (size, label) = (
            (0.36 * self.size).clamp(self.stage.small(), 1.3 * self.stage.em),
            &self.view.outline.variants[index].label,
        );
        let words = match route.cells.len() - 1 {
            _ if !route.is_complete => format!("{label}: no route yet"),
            1 => format!("{label}: 1 move"),
            moves => format!("{label}: {moves} moves"),
        };
        let words = clipped(&words, size, 0.9 * self.stage.width);
        let (width, height) = (text_width(&words, size) + 0.6 * size, 1.3 * size);
        let mut cells: Vec<usize> = route.cells.iter().copied().filter(|&cell| self.shows(cell)).collect();
        cells.sort_by_key(|cell| {
            route.cells.iter().position(|other| other == cell).map(|at| at.abs_diff(route.cells.len() / 2))
        });
        let places = cells.into_iter().flat_map(|cell| {
            let (x, y) = self.square(cell).centre();
            let x = x.max(self.origin.0 + 0.7 * self.size + width / 2.0).min(self.stage.width - width / 2.0);
            [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0, -4.0, 4.0]
                .map(|rows| Rect::around((x, y + rows * height), width, height))
        });
        let mut places = places.filter(|rect| rect.y >= 0.0 && rect.y + height <= self.stage.height);
        if let Some(rect) = places.find(|rect| taken.iter().all(|other| !rect.overlaps(*other))) {
            scene.fill(Shape::Box(rect, 0.4 * size), Ink::CARD);
            scene.text(words, rect.centre(), size).bold().ink(Ink::series(index));
            taken.push(rect);
        }
    }
}
