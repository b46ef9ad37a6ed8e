//! One value and the greedy arrows in each cell, with the backup under way.

use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral;

use super::Grid;
use crate::draw::picture::ValueScale;
use crate::draw::scene::{between, text_width};
use crate::draw::{Align, Ink, Scene};

impl Grid<'_> {
    pub(super) fn draw_values(&self, scene: &mut Scene, exact: &[f64], replaced: &[(usize, f64)], time: f64) {
        let (frame, space, scale) = (&self.view.frame, self.view.space(), ValueScale::of(exact));
        let values = &frame.tables.values;
        for state in space.live_states() {
            scene.fill(self.rounded(self.tile(state)), scale.paint(values[state]));
        }
        for state in space.live_states().filter(|_| time < 1.0) {
            if self.view.previous.as_ref().is_some_and(|before| before.tables.values[state] != values[state]) {
                scene.fill(self.rounded(self.tile(state)), Ink::of_role(Role::Subject).1.faded(1.0 - time));
            }
        }
        self.draw_attention(scene);
        self.draw_fixtures(scene, scale);

        let style = self.value_style(exact);
        for state in space.live_states().filter(|_| self.size >= 9.0) {
            let centre = self.tile(state).centre();
            if let Some((decimals, size)) = style {
                scene.text(numeral::fixed(values[state], decimals), centre, size).bold();
            }
            let best = space.choices(state).filter(|&choice| frame.tables.best[choice]);
            let ink = Ink::TEXT.faded(if best.clone().count() == 4 { 0.3 } else { 1.0 });
            let (reach, length) = if style.is_some() { (0.455, 0.085) } else { (0.36, 0.24) };
            best.for_each(|choice| scene.fill(self.arrowhead(centre, self.direction(choice), reach, length), ink));
        }
        if self.size >= 5.0 * self.stage.em {
            self.draw_notes(scene, replaced);
        }
        self.draw_backup(scene);
    }

    /// The decimals and the size at which every value fits, if any do.
    fn value_style(&self, exact: &[f64]) -> Option<(usize, f64)> {
        let (frame, em) = (&self.view.frame, self.stage.em);
        let extremes = exact
            .iter()
            .chain(&frame.tables.values)
            .fold((0.0, 0.0), |(low, high), &value| (value.min(low), value.max(high)));
        let fit = |decimals: usize| {
            let ideal = (0.2 * self.size).clamp(1.45 * em, 2.6 * em);
            let [low, high] =
                [extremes.0, extremes.1].map(|value| self.fitting_size(&numeral::fixed(value, decimals), 0.7, ideal));
            Some((decimals, low?.min(high?)))
        };
        let mut options = (0..=frame.decimals).rev().take(3).filter_map(fit);
        // Large type matters more than the last digit, which the explanation has anyway; on a phone it is the reverse.
        options.clone().find(|&(_, size)| size >= 1.41 * em || em < 15.0).or(options.next())
    }

    fn draw_notes(&self, scene: &mut Scene, replaced: &[(usize, f64)]) {
        let small = self.stage.small();
        for state in 0..self.layout.state_cells.len() {
            let (x, y) = self.tile(state).at(0.0, 0.0);
            if let Some(name) = self.caption(state).filter(|_| self.layout.named) {
                scene.text(name, (x + 0.09 * self.size, y + 0.09 * self.size + small / 2.0), small).align(Align::Left);
            }
        }
        for &(state, old) in replaced.iter().filter(|&&(state, old)| old != self.view.frame.tables.values[state]) {
            let note = format!("was {}", numeral::fixed(old, self.view.frame.decimals));
            if text_width(&note, small) < 0.9 * self.size {
                scene.text(note, self.tile(state).at(0.5, 0.29), small);
            }
        }
    }

    /// Frames the cell being backed up, and pins each probability to the cell it weighs.
    fn draw_backup(&self, scene: &mut Scene) {
        let small = self.stage.small();
        for link in self.view.links().filter(|link| link.role == Role::Subject) {
            for source in &link.sources {
                let Part::State(state) = source.part else { continue };
                self.outline(scene, self.rounded(self.tile(state)), Role::Subject);
            }
        }
        for source in self.view.links().flat_map(|link| &link.sources) {
            let (Part::State(state), Some(weight)) = (source.part, source.weight) else { continue };
            let tile = self.tile(state);
            if self.size >= 5.0 * self.stage.em {
                let label = numeral::short((weight * 1000.0).round() / 1000.0);
                let room = (text_width(&label, small) / 2.0 + 0.45 * small + 0.07 * self.size) / tile.width;
                scene.pill(&label, between(tile.at(0.0, 0.8), tile.at(1.0, 0.8), room), small, Role::Evidence);
            } else {
                self.outline(scene, self.rounded(tile.inset(self.line())), Role::Evidence);
            }
        }
    }
}
