//! One value and the policy's arrows in each cell, with the backup under way.

use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral;
use qboard_lab::frame::ValuesPicture;

use super::Grid;
use crate::draw::picture::ValueScale;
use crate::draw::scene::text_width;
use crate::draw::{Ink, Scene};

impl Grid<'_> {
    pub(super) fn draw_values(&self, scene: &mut Scene, picture: &ValuesPicture, scale: ValueScale, time: f64) {
        let (frame, states) = (&self.view.frame, self.live_states());
        let values = &frame.tables.values;
        for &state in &states {
            scene.fill(self.rounded(self.tile(state)), scale.paint(values[state]));
            if time < 1.0
                && self.view.previous.as_ref().is_some_and(|before| before.tables.values[state] != values[state])
            {
                scene.fill(self.rounded(self.tile(state)), Ink::of_role(Role::Subject).1.faded(1.0 - time));
            }
        }
        self.draw_attention(scene);
        self.draw_fixtures(scene, self.view.is_editing);

        let style = self.value_style(&states, &picture.exact);
        for &state in &states {
            if let Some((decimals, size)) = style {
                scene.text(numeral::fixed(values[state], decimals), self.tile(state).centre(), size).bold();
            }
            self.draw_arrows(scene, state, style.is_some(), !picture.policy.is_empty());
            self.draw_note(scene, state, picture);
        }
        self.draw_backup(scene, picture.focus);
    }

    /// The decimals and the size at which every value fits, if any do.
    fn value_style(&self, states: &[usize], exact: &[f64]) -> Option<(usize, f64)> {
        let (frame, em) = (&self.view.frame, self.stage.em);
        let all = states.iter().flat_map(|&state| [exact[state], frame.tables.values[state]]);
        let extremes = all.fold((0.0, 0.0), |(low, high), value| (value.min(low), value.max(high)));
        let fit = |decimals: usize| {
            let ideal = (0.2 * self.size).clamp(1.45 * em, 2.6 * em);
            let [low, high] =
                [extremes.0, extremes.1].map(|value| self.fitting_size(&numeral::fixed(value, decimals), 0.7, ideal));
            Some((decimals, low?.min(high?)))
        };
        let mut options = (frame.decimals.saturating_sub(if frame.decimals > 2 { 1 } else { 2 })..=frame.decimals)
            .rev()
            .filter_map(fit);
        // Large type matters more than the last digit, which the explanation has anyway; on a phone it is the reverse.
        options
            .clone()
            .take(2)
            .find(|&(_, size)| size >= 1.41 * em || em < 15.0)
            .or(options.next())
            .filter(|_| self.size >= 2.4 * em)
    }

    /// Where the reader may set the policy, the other actions show as outlines to click.
    fn draw_arrows(&self, scene: &mut Scene, state: usize, has_number: bool, is_own_policy: bool) {
        let (arrows, choices) = (self.view.frame.arrows(), self.view.space().choices(state));
        let is_undecided = !is_own_policy && choices.len() == 4 && choices.clone().all(|choice| arrows[choice]);
        let (reach, length) = if has_number { (0.455, 0.085) } else { (0.36, 0.24) };
        for choice in choices {
            let shape = self.arrowhead(self.tile(state).centre(), self.direction(choice), reach, length);
            if arrows[choice] {
                scene.fill(shape, Ink::TEXT.faded(if is_undecided { 0.3 } else { 1.0 }));
            } else if has_number && self.view.outline.takes_policy() {
                scene.stroke(shape, Ink::TEXT.faded(0.3), 1.0);
            }
        }
    }

    /// The old value that the rest of this sweep reads, or else the optimum that a policy falls short of.
    fn draw_note(&self, scene: &mut Scene, state: usize, picture: &ValuesPicture) {
        let (frame, small) = (&self.view.frame, self.stage.small());
        let old = picture.before.get(state).filter(|&&old| old != frame.tables.values[state]).map(|old| ("was", old));
        let Some((word, &value)) = old.or(picture.optimum.get(state).map(|best| ("best", best))) else { return };
        let note = format!("{word} {}", numeral::fixed(value, frame.decimals));
        if self.size >= 5.4 * self.stage.em && text_width(&note, small) < 0.9 * self.size {
            scene.text(note, self.tile(state).at(0.5, 0.285), small);
        }
    }

    /// Frames the cell being backed up, and pins each probability to the cell it weighs.
    fn draw_backup(&self, scene: &mut Scene, focus: usize) {
        let small = self.stage.small();
        if self.view.is_editing {
            return;
        }
        self.shape_of(Part::State(focus))
            .into_iter()
            .for_each(|shape| scene.stroke(shape, Ink::of_role(Role::Subject).0, self.line()));
        for source in
            self.view.links().flat_map(|link| &link.sources).filter(|source| self.shape_of(source.part).is_some())
        {
            let (Part::State(state), Some(weight)) = (source.part, source.weight) else { continue };
            let tile = self.tile(state);
            if self.size >= 5.0 * self.stage.em {
                let label = numeral::short((weight * 100.0).round() / 100.0);
                let (x, y) = tile.at(0.06, 0.8);
                scene.pill(&label, (x + text_width(&label, small) / 2.0 + 0.45 * small, y), small, Role::Evidence);
            } else {
                scene.stroke(self.rounded(tile.inset(self.line())), Ink::of_role(Role::Evidence).0, self.line());
            }
        }
    }
}
