//! Four Q wedges and the greedy arrows in each cell.

use qboard_engine::expr::Role;
use qboard_engine::numeral;
use qboard_scene::{Ink, Scene, Shape};

use super::Grid;
use crate::picture::ValueScale;

impl Grid<'_> {
    pub(super) fn wedge(&self, choice: usize) -> Shape {
        let (tile, direction) = (self.tile(self.view.space().state_of(choice)), self.direction(choice));
        let (centre, half) = (tile.centre(), tile.width / self.size / 2.0);
        let Shape::Box(_, radius) = self.rounded(tile) else { unreachable!() };
        let bevel = radius / self.size;
        // Each corner follows the tile's rounding as far as the diagonal.
        let corner = |turn: usize, along: f64, out: f64| {
            self.towards(
                self.towards(centre, direction, half - bevel * out),
                direction.turned(turn),
                half - bevel * along,
            )
        };
        let curve = [(0.293, 0.293), (0.617, 0.076), (1.0, 0.0)];
        let sides = curve
            .map(|(along, out)| corner(3, along, out))
            .into_iter()
            .chain(curve.map(|(along, out)| corner(1, along, out)).into_iter().rev());
        Shape::Polygon(sides.chain([centre]).collect())
    }

    /// Colours each estimate by its value. Those that have just changed pulse.
    pub(super) fn paint_wedges(&self, scene: &mut Scene, scale: ValueScale, time: f64) {
        let (frame, previous) = (&self.view.frame, self.view.previous_at(time));
        for state in self.live_states() {
            for choice in self.view.space().choices(state) {
                scene.fill(self.wedge(choice), scale.paint(frame.shown_q()[choice]));
                if previous.is_some_and(|before| before.tables.q.get(choice) != frame.tables.q.get(choice)) {
                    scene.fill(self.wedge(choice), Ink::of_role(Role::Subject).1.faded(1.0 - time));
                }
            }
            let tile = self.tile(state).inset(0.02 * self.size);
            for left in [0.0, 1.0] {
                scene.stroke(
                    Shape::Line(vec![tile.at(0.0, left), tile.at(1.0, 1.0 - left)]),
                    Ink::TEXT.faded(0.12),
                    1.0,
                );
            }
        }
    }

    /// The decimals and the size at which a typical Q fits a side wedge.
    fn q_style(&self) -> Option<(usize, f64)> {
        let (frame, most) = (&self.view.frame, self.view.frame.shown_decimals());
        let choices = self.live_states().into_iter().flat_map(|state| self.view.space().choices(state));
        let widest = choices.fold(-1.0, |widest: f64, choice| widest.min(-frame.shown_q()[choice].abs()));
        let fit = |decimals| {
            Some((decimals, self.fitting_size(&numeral::fixed(widest, decimals), 0.32, 1.5 * self.stage.em)?))
        };
        (most.saturating_sub(1)..=most.min(2).max(most.saturating_sub(1))).rev().find_map(fit)
    }

    /// Writes the estimates and draws the policy's arrows. Tells whether there was room for the numbers.
    pub(super) fn label_wedges(&self, scene: &mut Scene) -> bool {
        let (arrows, space, style) = (self.view.frame.arrows(), self.view.space(), self.q_style());
        let (reach, length) = if style.is_some() { (0.14, 0.065) } else { (0.39, 0.17) };
        for state in self.live_states() {
            let centre = self.tile(state).centre();
            let undecided = space.choices(state).all(|choice| arrows[choice]);
            for choice in space.choices(state) {
                let (direction, is_best) = (self.direction(choice), self.view.marks(choice));
                if is_best {
                    let ink = Ink::TEXT.faded(if undecided { 0.22 } else { 1.0 });
                    scene.fill(self.arrowhead(centre, direction, reach, length), ink);
                }
                let value = self.view.frame.shown_q()[choice];
                if let Some((decimals, size)) = style
                    && self.view.is_worth_printing(value)
                {
                    let at = self.towards(centre, direction, if direction.offset().0 == 0 { 0.33 } else { 0.31 });
                    scene.text(numeral::fixed(value, decimals), at, size).bold = is_best && !undecided;
                }
            }
        }
        style.is_some()
    }
}
