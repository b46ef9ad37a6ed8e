//! The panels of a graph as one table, with a row for each state.

use qboard_engine::numeral::fixed;
use qboard_scene::{Align, Ink, Rect, Scene, Shape, Stage, clipped, text_width};

use super::{Panels, TITLE_HEIGHT};
use crate::picture::ValueScale;
use crate::{PictureView, words};

/// The least width of a column, in font sizes.
pub const LEAST_WIDTH: f64 = 4.6;
const ROW_HEIGHTS: (f64, f64) = (1.4, 4.4);

/// The rooms of `count` columns, to the right of the states' names.
pub fn columns(view: &PictureView, count: usize, stage: Stage) -> Vec<Rect> {
    let (em, space) = (stage.em, view.space());
    let names = space.live_states().map(|state| text_width(&space.states[state], em)).fold(0.0, f64::max);
    let names = names.min(0.22 * stage.width) + 0.6 * em;
    let width = ((stage.width - names) / count as f64).min(10.0 * em);
    let height = (stage.height - TITLE_HEIGHT * em).min(ROW_HEIGHTS.1 * em * space.live_states().count() as f64);
    let (x, y) =
        ((stage.width + names - width * count as f64) / 2.0, (stage.height + TITLE_HEIGHT * em - height) / 2.0);
    (0..count).map(|index| Rect { x: x + width * index as f64, y, width, height }).collect()
}

impl Panels {
    /// Each state on show, with its cell in the first column. Of too many states, those around the picked one show.
    pub(super) fn rows(&self) -> impl Iterator<Item = (usize, Rect)> {
        let (view, room) = (&self.panels[0].view, self.panels[0].room);
        let live: Vec<usize> = view.space().live_states().collect();
        let count = live.len().min((room.height / (ROW_HEIGHTS.0 * self.stage.em)) as usize);
        let picked = live.iter().position(|&state| Some(state) == view.picked).unwrap_or(0);
        let (first, height) = (picked.saturating_sub(count / 2).min(live.len() - count), room.height / count as f64);
        let row =
            move |(state, index): (usize, usize)| (state, Rect { y: room.y + height * index as f64, height, ..room });
        live.into_iter().skip(first).zip(0..count).map(row)
    }

    /// Each cell has the state's value and, if there is room, the action that is chosen there.
    pub(super) fn draw_table(&self, scene: &mut Scene) {
        let (em, small, space) = (self.stage.em, self.stage.small(), self.panels[0].view.space());
        for (state, row) in self.rows() {
            let name = clipped(&space.states[state], em, row.x - 0.5 * em);
            scene.text(name, (row.x - 0.4 * em, row.centre().1), em).align(Align::Right).bold =
                self.panels[0].view.picked == Some(state);
            for panel in &self.panels {
                let (view, cell) = (&panel.view, Rect { x: panel.room.x, ..row }.inset(1.5));
                let (shape, value) = (Shape::Box(cell, 0.3 * em), view.frame.shown_values()[state]);
                scene.fill(shape.clone(), Ink::CARD);
                scene.stroke(shape.clone(), Ink::RULE, 1.0);
                if view.frame.hides(state) {
                    continue;
                }
                scene.fill(shape, ValueScale::of(&view.frame).paint(value));
                let chosen: Vec<usize> = space.choices(state).filter(|&choice| view.marks(choice)).collect();
                let names_action = cell.height >= 2.4 * em && chosen.len() == 1 && space.choices(state).len() > 1;
                let number = fixed(value, view.frame.shown_decimals());
                let size = (0.9 * cell.width / text_width(&number, 1.0)).min(0.42 * cell.height).clamp(small, 1.4 * em);
                scene
                    .text(clipped(&number, size, cell.width), cell.at(0.5, if names_action { 0.36 } else { 0.5 }), size)
                    .bold();
                if names_action {
                    let action = words::action(space.action_name(chosen[0]));
                    scene.text(clipped(&action, small, cell.width), cell.at(0.5, 0.74), small);
                }
            }
        }
    }
}
