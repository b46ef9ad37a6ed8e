//! A map with too many cells for tiles: a pixel for each, or for a sample of them.

use qboard_engine::expr::Role;
use qboard_engine::worlds::Cell;
use qboard_scene::{Ink, Mark, Rect, Scene, Shape};

use super::Grid;
use crate::picture::ValueScale;

impl Grid<'_> {
    pub(super) fn draw_raster(&self, scene: &mut Scene, scale: ValueScale) {
        // An odd stride, so that a maze shows as a mix and not as all wall or all floor.
        let stride = (1.0 / self.size).ceil() as usize | 1;
        let [columns, rows] = self.window.clone().map(|shown| shown.step_by(stride));
        let (width, height) = (self.window[0].len() as f64 * self.size, self.window[1].len() as f64 * self.size);
        let rect = Rect { x: self.origin.0, y: self.origin.1, width, height };
        let inks = [Ink::GAIN, Ink::LOSS, Ink::WALL];
        let mut masks = inks.map(|_| vec![0; columns.len() * rows.len()]);
        let cells = rows.flat_map(|row| columns.clone().map(move |column| row * self.map.width + column));
        for (pixel, cell) in cells.enumerate() {
            let paint = match self.map.cells[cell] {
                _ if self.is_unseen(cell) => Ink::WALL.faded(0.15),
                Cell::Wall => Ink::WALL.faded(1.0),
                Cell::Cliff(_) => Ink::WALL.faded(0.35),
                Cell::Exit(Some(reward)) => scale.paint(reward),
                _ => {
                    let state = self.solved_layout().and_then(|layout| layout.state_in(cell));
                    scale.paint(state.map_or(0.0, |state| self.view.frame.shown_values()[state]))
                }
            };
            masks[inks.iter().position(|&ink| ink == paint.ink).unwrap_or(0)][pixel] = (255.0 * paint.opacity) as u8;
        }
        scene.fill(Shape::Box(rect, 0.0), Ink::CARD);
        for (ink, opacities) in inks.into_iter().zip(masks).filter(|(_, mask)| mask.iter().any(|&opacity| opacity > 0))
        {
            scene.marks.push(Mark::Mask { rect, columns: columns.len(), opacities, paint: ink.into() });
        }
        scene.stroke(Shape::Box(rect, 0.0), Ink::RULE, 1.0);

        let marker = |cell: usize, side: f64| Shape::Box(Rect::around(self.square(cell).centre(), side, side), 1.0);
        let exits = (0..self.map.cells.len())
            .filter(|&cell| matches!(self.map.cells[cell], Cell::Exit(_)) && self.shows(cell) && !self.is_unseen(cell));
        exits.take(200).for_each(|cell| scene.stroke(marker(cell, self.size.max(5.0)), Ink::TEXT, 1.2));
        let focus = self.solved_layout().map(|layout| layout.cell_of(self.view.frame.truth().1));
        if let Some(cell) = focus.filter(|&cell| self.shows(cell)) {
            scene.stroke(marker(cell, self.size.max(7.0) + 2.0), Ink::of_role(Role::Subject).0, 2.0);
        }
    }
}
