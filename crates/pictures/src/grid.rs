//! A grid world: its geometry here, and what is drawn on it in the submodules.

mod agent;
mod floor;
mod lake;
mod raster;
mod route;
mod values;
mod wedges;

use std::ops::Range;

use qboard_engine::expr::Part;
use qboard_engine::worlds::{Direction, Layout, Map};
use qboard_lab::frame::{Depicted, Picture};
use qboard_scene::{Ink, Point, Rect, Scene, Shape, Stage, text_width};

use crate::PictureView;
use crate::picture::ValueScale;

/// The side of the smallest cell that is drawn as a tile. Smaller cells are drawn as pixels.
const SMALLEST_TILE: f64 = 9.0;

/// The part of a map that is on show. Each level halves its width and height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Zoom {
    pub level: u32,
    /// The (column, row) to keep in the middle.
    pub centre: (usize, usize),
}

/// A cell, and its side that is nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub cell: usize,
    pub side: Direction,
    /// How far the point is from the middle of the cell, from 0 to 0.5 at the edge.
    pub off_centre: f64,
}

impl Zoom {
    /// The columns and rows on show.
    pub fn window(self, map: &Map) -> [Range<usize>; 2] {
        let side = map.width.max(map.height()).div_ceil(1 << self.level).max(5);
        [(map.width, self.centre.0), (map.height(), self.centre.1)].map(|(count, centre)| {
            let first = centre.saturating_sub(side / 2).min(count.saturating_sub(side));
            first..count.min(first + side)
        })
    }

    /// Moves the window to `cell` if that is outside it or at its edge.
    pub fn follow(&mut self, map: &Map, cell: usize) {
        let ((column, row), [columns, rows]) = (map.position(cell), self.window(map));
        let is_inside = |shown: Range<usize>, at| (shown.start + 1..shown.end - 1).contains(&at);
        if self.level == 0 || !is_inside(columns, column) || !is_inside(rows, row) {
            self.centre = (column, row);
        }
    }

    pub fn can_go_closer(self, map: &Map) -> bool {
        self.window(map).iter().any(|shown| shown.len() > if self.level == 0 { 12 } else { 6 })
    }
}

pub struct Grid<'a> {
    view: &'a PictureView,
    map: &'a Map,
    stage: Stage,
    window: [Range<usize>; 2],
    origin: Point,
    /// The side of a cell, its gap included.
    size: f64,
    is_lake: bool,
}

impl<'a> Grid<'a> {
    /// Lays the map out on `stage`, or gives `None` if the world has no map.
    pub fn new(view: &'a PictureView, stage: Stage) -> Option<Self> {
        let (map, em) = (view.map()?, stage.em);
        let window = view.zoom.window(map);
        let [columns, rows] = window.clone().map(|shown| shown.len() as f64);
        let mut grid = Self { view, map, stage, window, origin: (0.0, 0.0), size: 0.0, is_lake: lake::is_lake(map) };
        let numbers = text_width(&map.height().max(map.width).to_string(), stage.small());
        let (left, right, bottom) = if !grid.has_axes() {
            (0.0, 0.0, 0.0)
        } else {
            (numbers + 0.5 * em, (numbers / 2.0 - em / 2.0).max(0.0), 1.4 * em)
        };
        let top = if map.wind.iter().any(|&strength| strength != 0) {
            1.4 * em
        } else if rows > 25.0 {
            0.4 * em
        } else {
            0.0
        };
        grid.size =
            ((stage.width - left - right - 4.0) / columns).min((stage.height - top - bottom - 4.0) / rows).max(1e-6);
        grid.origin = (
            (stage.width + left - right - grid.size * columns) / 2.0,
            (stage.height + top - bottom - grid.size * rows) / 2.0,
        );
        Some(grid)
    }

    /// The layout that the values belong to, or `None` while another map is on show.
    fn solved_layout(&self) -> Option<&'a Layout> {
        if self.view.unsolved.is_some() { None } else { self.view.layout().map(|layout| &**layout) }
    }

    fn layout(&self) -> &'a Layout {
        self.solved_layout().expect("values are drawn only on their own map")
    }

    fn has_axes(&self) -> bool {
        !self.view.is_thumbnail && !self.solved_layout().is_some_and(|layout| layout.named)
    }

    pub fn draw(&self, time: f64) -> Scene {
        let (mut scene, scale) = (Scene::default(), ValueScale::of(&self.view.frame));
        self.draw_axes(&mut scene);
        if self.size < SMALLEST_TILE {
            self.draw_raster(&mut scene, scale);
        } else {
            self.draw_floor(&mut scene, scale);
            match (self.view.depicted(), &self.view.frame.picture) {
                _ if self.solved_layout().is_none() => self.draw_fixtures(&mut scene, true),
                (Depicted::Routes(frames), _) => self.draw_routes(&mut scene, frames),
                _ if self.view.is_thumbnail => self.draw_thumbnail(&mut scene, scale),
                (_, Picture::Values(picture)) => self.draw_values(&mut scene, picture, scale, time),
                (_, Picture::Agent(picture)) => self.draw_learner(&mut scene, picture, scale, time),
                _ => {}
            }
        }
        self.draw_cursor(&mut scene);
        scene
    }

    pub fn spot_at(&self, (x, y): Point) -> Option<Spot> {
        let places = [(x - self.origin.0) / self.size, (y - self.origin.1) / self.size];
        let [column, row] = [0, 1]
            .map(|axis| if places[axis] < 0.0 { None } else { self.window[axis].clone().nth(places[axis] as usize) });
        let [across, down] = places.map(|place| place.fract() - 0.5);
        Some(Spot {
            cell: row? * self.map.width + column?,
            side: nearest_side(across, down),
            off_centre: across.abs().max(down.abs()),
        })
    }

    /// The state under `point`, or the action if that is on a Q wedge or on an arrow that the reader may set.
    pub fn part_at(&self, point: Point) -> Option<Part> {
        let spot = self.spot_at(point)?;
        let state = self.solved_layout()?.state_in(spot.cell)?;
        let is_on_action = if self.view.outline.takes_policy() { spot.off_centre > 0.28 } else { self.view.shows_q() };
        let choice = self.view.space().choices(state).find(|&choice| self.direction(choice) == spot.side);
        match choice {
            Some(choice) if is_on_action && self.size >= 2.0 * SMALLEST_TILE => Some(Part::Choice(choice)),
            _ => Some(Part::State(state)),
        }
    }

    /// The direction from the agent towards `point`.
    pub fn heading(&self, point: Point) -> Option<Direction> {
        let (x, y) = self.square(self.solved_layout()?.cell_of(self.view.frame.truth().1)).centre();
        Some(nearest_side(point.0 - x, point.1 - y))
    }

    /// Whether the learner, with the model hidden, has yet to find out what is in `cell`.
    fn is_unseen(&self, cell: usize) -> bool {
        let frame = &self.view.frame;
        frame.hides_model()
            && !self.view.is_editing
            && self.solved_layout().is_some_and(|layout| layout.state_in(cell).is_none_or(|state| frame.hides(state)))
    }

    fn cells(&self) -> Vec<usize> {
        let [columns, rows] = &self.window;
        rows.clone().flat_map(|row| columns.clone().map(move |column| row * self.map.width + column)).collect()
    }

    /// The states on show in which there is something to decide.
    fn live_states(&self) -> Vec<usize> {
        let states = self
            .cells()
            .into_iter()
            .filter(|&cell| !self.is_unseen(cell))
            .filter_map(|cell| self.layout().state_in(cell));
        states.filter(|&state| !self.view.space().is_terminal(state)).collect()
    }

    fn shows(&self, cell: usize) -> bool {
        let (column, row) = self.map.position(cell);
        self.window[0].contains(&column) && self.window[1].contains(&row)
    }

    fn direction(&self, choice: usize) -> Direction {
        self.layout().directions[self.view.space().choice_action[choice] as usize]
    }

    fn square(&self, cell: usize) -> Rect {
        let (column, row) = self.map.position(cell);
        let place = |index: usize, axis: usize| (index as f64 - self.window[axis].start as f64) * self.size;
        Rect {
            x: self.origin.0 + place(column, 0),
            y: self.origin.1 + place(row, 1),
            width: self.size,
            height: self.size,
        }
    }

    fn gap(&self) -> f64 {
        (0.022 * self.size).clamp(0.5, (0.2 * self.stage.em).max(0.5))
    }

    fn tile(&self, state: usize) -> Rect {
        self.square(self.layout().cell_of(state)).inset(self.gap())
    }

    fn rounded(&self, rect: Rect) -> Shape {
        Shape::Box(rect, if self.size < 20.0 { 0.0 } else { (0.07 * self.size).min(0.55 * self.stage.em) })
    }

    /// The outline of a part, if it is on show.
    fn shape_of(&self, part: Part) -> Option<Shape> {
        let state = self.view.space().state_holding(part);
        self.shows(self.layout().cell_of(state)).then(|| match part {
            Part::State(_) => self.rounded(self.tile(state)),
            Part::Choice(choice) => self.wedge(choice),
        })
    }

    /// The point `reach` cells from `from`.
    fn towards(&self, from: Point, direction: Direction, reach: f64) -> Point {
        let (x, y) = direction.offset();
        (from.0 + x as f64 * reach * self.size, from.1 + y as f64 * reach * self.size)
    }

    /// A triangle whose tip is `reach` cells from `centre`.
    fn arrowhead(&self, centre: Point, direction: Direction, reach: f64, length: f64) -> Shape {
        let base = self.towards(centre, direction, reach - length);
        let corner = |turn| self.towards(base, direction.turned(turn), 0.68 * length);
        Shape::Polygon(vec![self.towards(centre, direction, reach), corner(1), corner(3)])
    }

    /// The largest size up to `ideal` at which `text` is no wider than `share` of a cell, unless that is too small.
    fn fitting_size(&self, text: &str, share: f64, ideal: f64) -> Option<f64> {
        let size = (share * self.size / text_width(text, 1.0)).min(ideal).min(0.6 * self.size);
        (size >= 0.98 * self.stage.small()).then_some(size)
    }

    fn line(&self) -> f64 {
        (0.03 * self.size).min(0.24 * self.stage.em).max(1.5)
    }

    /// Highlights the sources of the term that the reader points at.
    fn draw_highlight(&self, scene: &mut Scene) {
        let Some(lit) = &self.view.lit else { return };
        let (strong, wash) = Ink::of_role(lit.role);
        for shape in lit.sources.iter().filter_map(|source| self.shape_of(source.part)) {
            scene.fill(shape.clone(), wash.faded(0.85));
            scene.stroke(shape, strong, 1.4 * self.line());
        }
    }
}

fn nearest_side(across: f64, down: f64) -> Direction {
    match across.abs() > down.abs() {
        true => [Direction::Left, Direction::Right][usize::from(across > 0.0)],
        false => [Direction::Up, Direction::Down][usize::from(down > 0.0)],
    }
}
