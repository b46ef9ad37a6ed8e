//! A grid world: its floor plan here, and what is known about it in the two submodules.

mod values;
mod wedges;

use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral;
use qboard_engine::worlds::{Cell, Direction, Layout};
use qboard_lab::frame::Picture;

use super::picture::ValueScale;
use super::scene::text_width;
use super::{Align, Ink, PictureView, Point, Rect, Scene, Shape, Stage};

pub struct Grid<'a> {
    view: &'a PictureView,
    layout: &'a Layout,
    stage: Stage,
    origin: Point,
    /// The side of a cell, its gap included.
    size: f64,
}

impl<'a> Grid<'a> {
    pub fn new(view: &'a PictureView, layout: &'a Layout, stage: Stage) -> Self {
        let (columns, rows) = (layout.width as f64, layout.height() as f64);
        let left = if layout.named { 0.0 } else { text_width(&rows.to_string(), stage.small()) + 0.5 * stage.em };
        let (bottom, edge) = (if layout.named { 0.0 } else { 1.4 * stage.em }, 2.0);
        let size =
            ((stage.width - left - 2.0 * edge) / columns).min((stage.height - bottom - 2.0 * edge) / rows).max(1e-3);
        let origin = ((stage.width + left - size * columns) / 2.0, (stage.height - bottom - size * rows) / 2.0);
        Self { view, layout, stage, origin, size }
    }

    pub fn draw(&self, time: f64) -> Scene {
        let mut scene = Scene::default();
        self.draw_floor(&mut scene);
        match &self.view.frame.picture {
            Picture::Values { exact, replaced } => self.draw_values(&mut scene, exact, replaced, time),
            Picture::Wedges { exact, next_move, .. } => self.draw_wedges(&mut scene, exact, next_move, time),
            Picture::Arms { .. } => {}
        }
        self.draw_axes(&mut scene);
        scene
    }

    pub fn part_at(&self, point: Point) -> Option<Part> {
        let state =
            (0..self.layout.state_cells.len()).find(|&state| self.square(self.cell_of(state)).contains(point))?;
        let centre = self.tile(state).centre();
        let (across, down) = (point.0 - centre.0, point.1 - centre.1);
        let heading = |choice: &usize| {
            let (x, y) = self.direction(*choice).offset();
            across * x as f64 + down * y as f64 >= across.abs().max(down.abs())
        };
        let has_wedges = matches!(self.view.frame.picture, Picture::Wedges { .. });
        let wedge = self.view.space().choices(state).find(heading).filter(|_| has_wedges);
        Some(wedge.map_or(Part::State(state), Part::Choice))
    }

    fn cell_of(&self, state: usize) -> usize {
        self.layout.state_cells[state] as usize
    }

    fn direction(&self, choice: usize) -> Direction {
        self.layout.directions[self.view.space().choice_action[choice] as usize]
    }

    fn square(&self, cell: usize) -> Rect {
        let (column, row) = self.layout.position(cell);
        let (x, y) = (self.origin.0 + column as f64 * self.size, self.origin.1 + row as f64 * self.size);
        Rect { x, y, width: self.size, height: self.size }
    }

    fn gap(&self) -> f64 {
        if self.size < 8.0 { 0.0 } else { (0.022 * self.size).clamp(0.5, 0.2 * self.stage.em) }
    }

    fn tile(&self, state: usize) -> Rect {
        self.square(self.cell_of(state)).inset(self.gap())
    }

    fn rounded(&self, rect: Rect) -> Shape {
        Shape::Box(rect, if self.size < 12.0 { 0.0 } else { (0.07 * self.size).min(0.55 * self.stage.em) })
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
        Some((share * self.size / text_width(text, 1.0)).min(ideal)).filter(|&size| size >= 0.98 * self.stage.small())
    }

    fn draw_floor(&self, scene: &mut Scene) {
        for (index, cell) in self.layout.cells.iter().enumerate() {
            let rect = self.square(index).inset(self.gap());
            scene.fill(self.rounded(rect), if *cell == Cell::Wall { Ink::WALL } else { Ink::CARD });
            if *cell != Cell::Wall && self.size >= 12.0 {
                scene.stroke(self.rounded(rect), Ink::RULE, 1.0);
            }
            if let Cell::Cliff(reward) = *cell {
                self.draw_cliff(scene, rect, reward);
            }
        }
    }

    fn draw_cliff(&self, scene: &mut Scene, rect: Rect, reward: f64) {
        scene.fill(self.rounded(rect), Ink::WALL.faded(0.16));
        let teeth =
            (0..=8).map(|tooth| rect.at(0.06 + 0.11 * f64::from(tooth), if tooth % 2 == 0 { 0.1 } else { 0.24 }));
        scene.stroke(Shape::Line(teeth.collect()), Ink::MUTED, (0.02 * self.size).min(1.5));
        let label = numeral::signed(reward);
        if let Some(size) = self.fitting_size(&label, 0.8, self.stage.em) {
            scene.text(label, rect.at(0.5, 0.6), size);
        }
    }

    /// Exits, thin walls and names, which go over the colours.
    fn draw_fixtures(&self, scene: &mut Scene, scale: ValueScale) {
        for state in 0..self.layout.state_cells.len() {
            let (cell, tile) = (self.cell_of(state), self.tile(state));
            if let Cell::Exit(reward) = self.layout.cells[cell] {
                scene.fill(self.rounded(tile), scale.paint(reward.unwrap_or(0.0)));
                scene.stroke(self.rounded(tile.inset(0.06 * self.size)), Ink::TEXT, (0.03 * self.size).min(1.3));
                let label = reward.map_or("Goal".to_owned(), numeral::signed);
                let ideal = (0.2 * self.size).clamp(self.stage.em, 2.4 * self.stage.em);
                let fitted = [&label, &label[..label.ceil_char_boundary(1)]]
                    .into_iter()
                    .find_map(|text| Some((text, self.fitting_size(text, 0.66, ideal)?)));
                fitted.map(|(text, size)| scene.text(text, tile.centre(), size).bold());
            }
        }
        let (long, thick) = (self.size - self.gap(), (0.05 * self.size).max(2.5 * self.gap()));
        for (cell, walls) in self.layout.thin_walls.iter().enumerate() {
            let square = self.square(cell);
            let places =
                [Rect::around(square.at(1.0, 0.5), thick, long), Rect::around(square.at(0.5, 1.0), long, thick)];
            for (wall, _) in places.into_iter().zip(walls).filter(|&(_, &stands)| stands) {
                scene.fill(Shape::Box(wall, thick / 2.0), Ink::TEXT);
            }
        }
    }

    /// A cell's own name, or its mark as the start.
    fn caption(&self, state: usize) -> Option<&str> {
        let is_start = self.cell_of(state) == self.layout.start;
        if self.layout.named { Some(&self.view.space().states[state]) } else { is_start.then_some("S") }
    }

    /// A glow under whatever the reader points at, and a frame round the cell they have picked.
    fn draw_attention(&self, scene: &mut Scene) {
        for (role, source) in self.view.lit.iter().flat_map(|lit| lit.sources.iter().map(|source| (lit.role, source))) {
            let shape = match source.part {
                Part::State(state) => self.rounded(self.tile(state).inset(self.line())),
                Part::Choice(choice) => self.wedge(choice),
            };
            let (strong, wash) = Ink::of_role(role);
            scene.fill(shape.clone(), wash.faded(0.85));
            scene.stroke(shape, strong, 1.4 * self.line());
        }
    }

    fn line(&self) -> f64 {
        (0.03 * self.size).clamp(1.5, 0.24 * self.stage.em)
    }

    fn outline(&self, scene: &mut Scene, shape: Shape, role: Role) {
        scene.stroke(shape, Ink::of_role(role).0, self.line());
    }

    fn draw_axes(&self, scene: &mut Scene) {
        if self.layout.named {
            return;
        }
        let (small, columns, rows) = (self.stage.small(), self.layout.width, self.layout.height());
        let room = text_width(&columns.max(rows).to_string(), small) + 0.6 * small;
        let every =
            [1, 2, 5, 10, 20, 50, 100, 200].into_iter().find(|&every| every as f64 * self.size >= room).unwrap_or(500);
        for column in (every..=columns).step_by(every) {
            let (x, y) = self.square((rows - 1) * columns + column - 1).at(0.5, 1.0);
            scene.text(column.to_string(), (x, y + 0.8 * self.stage.em), small).ink(Ink::MUTED);
        }
        for row in (every..=rows).step_by(every) {
            let (x, y) = self.square((rows - row) * columns).at(0.0, 0.5);
            scene.text(row.to_string(), (x - 0.4 * self.stage.em, y), small).ink(Ink::MUTED).align(Align::Right);
        }
    }
}
