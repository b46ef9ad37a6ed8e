//! The map itself: tiles, walls, exits, wind and coordinates.

use qboard_engine::numeral;
use qboard_engine::worlds::{Cell, Direction};
use qboard_scene::{Align, Ink, Rect, Scene, Shape, text_width};

use super::Grid;
use crate::picture::ValueScale;

impl Grid<'_> {
    pub(super) fn draw_floor(&self, scene: &mut Scene, scale: ValueScale) {
        for cell in self.cells() {
            let (rect, kind) = (self.square(cell).inset(self.gap()), self.map.cells[cell]);
            if self.is_unseen(cell) {
                scene.fill(self.rounded(rect), Ink::RULE);
                if let Some(size) = self.fitting_size("?", 0.5, 1.4 * self.stage.em) {
                    scene.text("?", rect.centre(), size).ink(Ink::MUTED);
                }
                continue;
            }
            scene.fill(self.rounded(rect), if kind == Cell::Wall { Ink::WALL } else { Ink::CARD });
            if kind != Cell::Wall && self.size >= 20.0 {
                scene.stroke(self.rounded(rect), Ink::RULE, 1.0);
            }
            if self.is_lake {
                self.draw_ice(scene, rect);
            }
            match kind {
                Cell::Exit(Some(0.0)) if self.is_lake => self.draw_hole(scene, rect),
                Cell::Exit(Some(reward)) if self.view.frame.overlay().is_none() && !self.is_unpaid(cell) => {
                    scene.fill(self.rounded(rect), scale.paint(reward))
                }
                Cell::Cliff(_) => {
                    scene.fill(self.rounded(rect), Ink::WALL.faded(0.16));
                    let teeth =
                        (0..=8).map(|tooth| rect.at(0.06 + 0.11 * f64::from(tooth), [0.1, 0.24][tooth as usize % 2]));
                    scene.stroke(Shape::Line(teeth.collect()), Ink::MUTED, (0.04 * self.size).min(1.5));
                }
                _ => {}
            }
        }
    }

    /// Draws what lies over the colours: exits, rewards, jumps, thin walls and names.
    pub(super) fn draw_fixtures(&self, scene: &mut Scene, marks_start: bool) {
        let em = self.stage.em;
        let shows_walls = !self.view.frame.hides_model() || self.view.is_editing;
        for cell in self.cells().into_iter().filter(|&cell| !self.is_unseen(cell)) {
            let tile = self.square(cell).inset(self.gap());
            match self.map.cells[cell] {
                Cell::Exit(Some(0.0)) if self.is_lake => {}
                Cell::Exit(reward) => {
                    scene.stroke(self.rounded(tile.inset(0.06 * self.size)), Ink::TEXT, (0.06 * self.size).min(1.3));
                    let label = if self.is_unpaid(cell) {
                        "0".to_owned()
                    } else {
                        reward.map_or("Goal".to_owned(), numeral::signed)
                    };
                    let ideal = (0.2 * self.size).clamp(em, 2.4 * em);
                    let fit = |text| Some((text, self.fitting_size(text, 0.66, ideal)?));
                    let fitted = [&label[..], &label[..label.ceil_char_boundary(1)]].into_iter().find_map(fit);
                    if let Some((text, size)) = fitted {
                        scene.text(text, tile.centre(), size).bold();
                    }
                }
                Cell::Cliff(reward) => {
                    let label = numeral::signed(reward);
                    if let Some(size) = self.fitting_size(&label, 0.8, em) {
                        scene.text(label, tile.at(0.5, 0.6), size);
                    }
                }
                Cell::Reward(reward) => self.draw_cell_reward(scene, tile, reward),
                Cell::Jump { to, reward } => {
                    self.draw_jump(scene, tile, to as usize);
                    self.draw_cell_reward(scene, tile, reward);
                }
                Cell::Open | Cell::Wall => {}
            }
            for side in [Direction::Right, Direction::Down]
                .into_iter()
                .filter(|&side| shows_walls && self.map.has_thin_wall(cell, side))
            {
                scene.fill(self.edge(cell, side), Ink::TEXT);
            }
            let state = self.solved_layout().filter(|layout| layout.named).and_then(|layout| layout.state_in(cell));
            let start = (marks_start && cell == self.map.start).then_some("S");
            if let Some(name) = state.map(|state| &self.view.space().states[state]).or(start) {
                self.draw_name(scene, tile, name);
            }
        }
    }

    /// Whether an exit is still worth 0, as it is before the first sweep when sweeps are counted as at Berkeley.
    fn is_unpaid(&self, cell: usize) -> bool {
        let (frame, state) = (&self.view.frame, self.solved_layout().and_then(|layout| layout.state_in(cell)));
        let is_behind = |state: usize| frame.tables.values[state] == 0.0 && frame.truth().0[state] != 0.0;
        frame.agent().is_none() && !self.view.is_editing && state.is_some_and(is_behind)
    }

    fn edge(&self, cell: usize, side: Direction) -> Shape {
        let (centre, long) = (self.towards(self.square(cell).centre(), side, 0.5), self.size - self.gap());
        let thick = (0.05 * self.size).max(2.5);
        let (width, height) = if side.offset().0 == 0 { (long, thick) } else { (thick, long) };
        Shape::Box(Rect::around(centre, width, height), thick / 2.0)
    }

    /// Writes a name in the tile's top left corner. A tile that is too small for that gets a ring.
    fn draw_name(&self, scene: &mut Scene, tile: Rect, name: &str) {
        let small = self.stage.small();
        if self.size < 3.0 * self.stage.em {
            return scene.stroke(Shape::Circle(tile.centre(), 0.42 * tile.width), Ink::TEXT, 1.2);
        }
        let (x, y) = tile.at(0.03, 0.03);
        let plate = Rect { x, y, width: text_width(name, small) + 0.6 * small, height: 1.25 * small };
        scene.fill(Shape::Box(plate, 0.3 * small), Ink::CARD);
        scene.text(name, plate.centre(), small).bold();
    }

    fn draw_cell_reward(&self, scene: &mut Scene, tile: Rect, reward: f64) {
        let (label, small, role) = (numeral::signed(reward), self.stage.small(), qboard_engine::expr::Role::Reward);
        let (x, y) = tile.at(1.0, 0.0);
        if self.size >= 4.2 * self.stage.em {
            scene.pill(&label, (x - text_width(&label, small) / 2.0 - 0.5 * small, y + 0.85 * small), small, role);
        } else {
            scene.fill(Shape::Circle(tile.at(0.78, 0.22), 0.17 * self.size), Ink::of_role(role).1);
            scene.stroke(Shape::Circle(tile.at(0.78, 0.22), 0.17 * self.size), Ink::of_role(role).0, 1.2);
        }
    }

    /// Draws a jump as a dashed line along the right of the cells, clear of their numbers.
    fn draw_jump(&self, scene: &mut Scene, tile: Rect, to: usize) {
        let (ink, target) = (Ink::of_role(qboard_engine::expr::Role::Reward).0, self.square(to));
        if self.shows(to) {
            let path = vec![
                tile.at(0.9, 0.3),
                self.towards(tile.at(1.0, 0.3), Direction::Down, 0.1),
                target.at(0.98, 0.22),
                target.at(0.8, 0.22),
            ];
            scene.fill(Shape::arrowhead(path[2], target.at(0.7, 0.22), 0.13 * self.size), ink);
            scene.dash(Shape::Line(path), ink, 0.6 * self.line());
        }
    }

    pub(super) fn draw_cursor(&self, scene: &mut Scene) {
        let Some((spot, on_edge)) =
            self.view.cursor.filter(|(spot, _)| spot.cell < self.map.cells.len() && self.shows(spot.cell))
        else {
            return;
        };
        let side = self.size.max(7.0);
        scene.dash(
            self.rounded(Rect::around(self.square(spot.cell).centre(), side, side)),
            Ink::TEXT,
            0.7 * self.line(),
        );
        if on_edge {
            scene.fill(self.edge(spot.cell, spot.side), Ink::TEXT.faded(0.4));
        }
    }

    pub(super) fn draw_axes(&self, scene: &mut Scene) {
        let (em, small, [columns, rows]) = (self.stage.em, self.stage.small(), &self.window);
        let cell = |column: usize, row: usize| row * self.map.width + column;
        for column in columns
            .clone()
            .filter(|&column| self.map.wind[column] != 0 && self.size >= 6.0 && !self.view.frame.hides_model())
        {
            let (strength, (x, y)) = (self.map.wind[column], self.square(cell(column, rows.start)).at(0.5, 0.0));
            let (y, has_room, rise) = (y - 0.7 * em, self.size >= 2.2 * em, 0.4 * em * f64::from(strength.signum()));
            let arrow_x = if has_room { x - 0.45 * em } else { x };
            scene.fill(
                Shape::arrowhead((arrow_x, y + rise), (arrow_x, y - rise), (0.8 * em).min(self.size)),
                Ink::SERIES[0],
            );
            if has_room {
                scene.text(strength.abs().to_string(), (x + 0.4 * em, y), small).bold().ink(Ink::SERIES[0]);
            }
        }
        if !self.has_axes() {
            return;
        }
        let room = text_width(&self.map.width.max(self.map.height()).to_string(), small) + 0.6 * small;
        let every =
            [1, 2, 5, 10, 20, 50, 100, 200].into_iter().find(|&every| every as f64 * self.size >= room).unwrap_or(500);
        let every = every.max((room / self.size) as usize);
        for column in columns.clone().filter(|column| (column + 1) % every == 0) {
            let (x, y) = self.square(cell(column, rows.end - 1)).at(0.5, 1.0);
            scene.text((column + 1).to_string(), (x, y + 0.8 * em), small).ink(Ink::MUTED);
        }
        for row in rows.clone().filter(|row| (self.map.height() - row).is_multiple_of(every)) {
            let (x, y) = self.square(cell(columns.start, row)).at(0.0, 0.5);
            scene
                .text((self.map.height() - row).to_string(), (x - 0.4 * em, y), small)
                .ink(Ink::MUTED)
                .align(Align::Right);
        }
    }
}
