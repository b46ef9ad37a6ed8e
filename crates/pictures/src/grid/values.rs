//! One value and the policy's arrows in each cell, with the backup under way.

use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral;
use qboard_lab::frame::ValuesPicture;
use qboard_scene::{Ink, Scene, text_width};

use super::Grid;
use crate::picture::ValueScale;

impl Grid<'_> {
    pub(super) fn draw_values(&self, scene: &mut Scene, picture: &ValuesPicture, scale: ValueScale, time: f64) {
        let has_wedges = self.paint_estimates(scene, scale, time);
        self.draw_highlight(scene);
        self.draw_fixtures(scene, self.view.is_editing);
        if has_wedges {
            self.label_wedges(scene);
            return self.draw_backup(scene, picture.focus, false);
        }
        self.label_cells(scene);
        for state in self.live_states() {
            let old = picture.before.get(state).filter(|&&old| old != self.view.frame.tables.values[state]);
            let note = old.map(|&old| ("was", old)).or(picture.optimum.get(state).map(|&best| ("best", best)));
            if let Some((word, value)) = note {
                self.draw_note(scene, state, word, value);
            }
        }
        self.draw_backup(scene, picture.focus, true);
    }

    /// Draws the values and the policy alone, for one of several small pictures.
    pub(super) fn draw_thumbnail(&self, scene: &mut Scene, scale: ValueScale) {
        self.paint_cells(scene, scale, 1.0);
        self.draw_route(scene);
        self.draw_fixtures(scene, false);
        self.label_cells(scene);
    }

    /// Colours the cells or their wedges, and lays the route over them. Tells whether it has drawn wedges.
    pub(super) fn paint_estimates(&self, scene: &mut Scene, scale: ValueScale, time: f64) -> bool {
        let has_wedges = self.view.shows_q() && self.size >= 20.0;
        if has_wedges {
            self.paint_wedges(scene, scale, time);
        } else {
            self.paint_cells(scene, scale, time);
        }
        self.draw_route(scene);
        has_wedges
    }

    /// Colours each estimate by its value. Those that have just changed pulse.
    fn paint_cells(&self, scene: &mut Scene, scale: ValueScale, time: f64) {
        let (frame, previous) = (&self.view.frame, self.view.previous_at(time));
        for state in self.live_states() {
            scene.fill(self.rounded(self.tile(state)), scale.paint(frame.shown_values()[state]));
            if previous.is_some_and(|before| before.tables.values[state] != frame.tables.values[state]) {
                scene.fill(self.rounded(self.tile(state)), Ink::of_role(Role::Subject).1.faded(1.0 - time));
            }
        }
    }

    /// Writes the estimates and draws the policy's arrows. Tells whether there was room for the numbers.
    pub(super) fn label_cells(&self, scene: &mut Scene) -> bool {
        let (states, is_own_policy) = (self.live_states(), self.view.frame.has_own_policy());
        let style = self.value_style(&states);
        for state in states {
            let value = self.view.frame.shown_values()[state];
            if let Some((decimals, size)) = style
                && self.view.is_worth_printing(value)
            {
                scene.text(numeral::fixed(value, decimals), self.tile(state).centre(), size).bold();
            }
            self.draw_arrows(scene, state, style.is_some(), is_own_policy);
        }
        style.is_some()
    }

    /// The decimals and the size at which every value fits, if any do.
    fn value_style(&self, states: &[usize]) -> Option<(usize, f64)> {
        let (frame, em) = (&self.view.frame, self.stage.em);
        if self.size < if self.view.is_thumbnail { 1.9 } else { 2.4 } * em {
            return None;
        }
        let (values, most) = (frame.shown_values(), frame.shown_decimals());
        let coming = if frame.overlay().is_some() { values } else { frame.truth().0 };
        let all = states.iter().flat_map(|&state| [coming[state], values[state]]);
        let extremes = all.fold((0.0, 0.0), |(low, high), value| (value.min(low), value.max(high)));
        let fit = |decimals: usize| {
            let ideal = (0.2 * self.size).clamp(1.45 * em, 2.6 * em);
            // In a small picture the number matters more than room for the arrows.
            let (share, ideal) = if self.view.is_thumbnail { (0.92, 1.05 * em) } else { (0.67, ideal) };
            let [low, high] =
                [extremes.0, extremes.1].map(|value| self.fitting_size(&numeral::fixed(value, decimals), share, ideal));
            Some((decimals, low?.min(high?)))
        };
        let mut options = (most.saturating_sub(if most > 2 { 1 } else { 2 })..=most).rev().filter_map(fit);
        // Large type matters more than the last digit, which the explanation has anyway; on a phone it is the reverse.
        options.clone().take(2).find(|&(_, size)| size >= 1.41 * em || em < 15.0).or(options.next())
    }

    /// Draws a state's policy. Where the reader may set it, the other actions show as outlines to click. So
    /// does the right action where the greedy one is wrong.
    fn draw_arrows(&self, scene: &mut Scene, state: usize, has_number: bool, is_own_policy: bool) {
        // A given policy would tell the reader who plays blind which way to go.
        if self.view.conceals || is_own_policy && self.view.frame.hides_model() && self.view.outline.is_played() {
            return;
        }
        let (arrows, choices) = (self.view.frame.arrows(), self.view.space().choices(state));
        let is_undecided = !is_own_policy && choices.len() == 4 && choices.clone().all(|choice| arrows[choice]);
        if self.view.is_thumbnail && choices.clone().all(|choice| arrows[choice]) {
            return;
        }
        let (reach, length) =
            if has_number { (0.455, if self.view.is_thumbnail { 0.13 } else { 0.085 }) } else { (0.36, 0.24) };
        for choice in choices {
            let mut centre = self.tile(state).centre();
            // A small picture's number fills the width of its cell, so the arrows to the sides go under it.
            if self.view.is_thumbnail && has_number && self.direction(choice).offset().1 == 0 {
                centre.1 += 0.3 * self.size;
            }
            let shape = self.arrowhead(centre, self.direction(choice), reach, length);
            if self.view.frame.overlay().is_some_and(|layer| layer.right.get(choice) == Some(&true)) {
                scene.fill(shape.clone(), Ink::CARD);
                scene.stroke(shape, Ink::of_role(Role::Evidence).0, 0.6 * self.line());
            } else if arrows[choice] {
                scene.fill(shape, Ink::TEXT.faded(if is_undecided { 0.3 } else { 1.0 }));
            } else if has_number && self.view.outline.takes_policy() && !self.view.is_thumbnail {
                scene.stroke(shape, Ink::TEXT.faded(0.3), 1.0);
            }
        }
    }

    /// Writes a value to compare with, above the cell's own.
    pub(super) fn draw_note(&self, scene: &mut Scene, state: usize, word: &str, value: f64) {
        let (frame, small) = (&self.view.frame, self.stage.small());
        let note = format!("{word} {}", numeral::fixed(value, frame.decimals));
        if self.size >= 5.4 * self.stage.em && text_width(&note, small) < 0.9 * self.size {
            scene.text(note, self.tile(state).at(0.5, 0.285), small);
        }
    }

    /// Frames the cell being backed up, and pins each probability to the cell it weighs.
    fn draw_backup(&self, scene: &mut Scene, focus: usize, has_room: bool) {
        let small = self.stage.small();
        if self.view.is_editing {
            return;
        }
        if let Some(shape) = self.shape_of(Part::State(focus)) {
            scene.stroke(shape, Ink::of_role(Role::Subject).0, self.line());
        }
        for source in
            self.view.links().flat_map(|link| &link.sources).filter(|source| self.shape_of(source.part).is_some())
        {
            let (Part::State(state), Some(weight)) = (source.part, source.weight) else { continue };
            let tile = self.tile(state);
            if has_room && self.size >= 5.0 * self.stage.em {
                let label = numeral::short((weight * 100.0).round() / 100.0);
                let (x, y) = tile.at(0.06, 0.8);
                scene.pill(&label, (x + text_width(&label, small) / 2.0 + 0.45 * small, y), small, Role::Evidence);
            } else {
                scene.stroke(self.rounded(tile.inset(self.line())), Ink::of_role(Role::Evidence).0, self.line());
            }
        }
    }
}
