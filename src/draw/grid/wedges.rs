//! Four Q wedges and the greedy arrows in each cell, and the agent with its next move.

use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral;
use qboard_engine::worlds::Cell;
use qboard_lab::frame::{NextMove, Picture};

use super::Grid;
use crate::draw::picture::ValueScale;
use crate::draw::scene::{between, text_width};
use crate::draw::{Ink, Point, Scene, Shape};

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

    pub(super) fn draw_wedges(&self, scene: &mut Scene, next_move: &NextMove, scale: ValueScale, time: f64) {
        let (tables, space) = (&self.view.frame.tables, self.view.space());
        for state in self.live_states() {
            if self.size < 20.0 {
                scene.fill(self.rounded(self.tile(state)), scale.paint(tables.values[state]));
                continue;
            }
            space.choices(state).for_each(|choice| scene.fill(self.wedge(choice), scale.paint(tables.q[choice])));
            let tile = self.tile(state).inset(0.02 * self.size);
            for left in [0.0, 1.0] {
                scene.stroke(
                    Shape::Line(vec![tile.at(0.0, left), tile.at(1.0, 1.0 - left)]),
                    Ink::TEXT.faded(0.12),
                    1.0,
                );
            }
        }
        let last_move = self.view.previous.as_ref().and_then(|before| match &before.picture {
            Picture::Wedges { next_move, .. } if time < 1.0 => Some(next_move),
            _ => None,
        });
        if let Some(wedge) = last_move.and_then(|last| self.shape_of(Part::Choice(last.choice))) {
            scene.fill(wedge, Ink::of_role(Role::Subject).1.faded(1.0 - time));
        }
        self.draw_attention(scene);
        self.draw_terms(scene);
        self.draw_fixtures(scene, true);
        if self.size >= 12.0 {
            self.draw_numbers_and_arrows(scene);
        }
        self.draw_agent(scene, next_move, last_move, time);
    }

    /// The decimals and the size at which a typical Q fits a side wedge.
    fn q_style(&self) -> Option<(usize, f64)> {
        let frame = &self.view.frame;
        let choices = self.live_states().into_iter().flat_map(|state| self.view.space().choices(state));
        let widest = choices.fold(-1.0, |widest: f64, choice| widest.min(-frame.tables.q[choice].abs()));
        let fit = |decimals| {
            Some((decimals, self.fitting_size(&numeral::fixed(widest, decimals), 0.32, 1.5 * self.stage.em)?))
        };
        (frame.decimals.saturating_sub(1)..=frame.decimals.min(2).max(frame.decimals.saturating_sub(1)))
            .rev()
            .find_map(fit)
    }

    fn draw_numbers_and_arrows(&self, scene: &mut Scene) {
        let (tables, space, style) = (&self.view.frame.tables, self.view.space(), self.q_style());
        let (reach, length) = if style.is_some() { (0.14, 0.065) } else { (0.39, 0.17) };
        for state in self.live_states() {
            let centre = self.tile(state).centre();
            let undecided = space.choices(state).all(|choice| tables.best[choice]);
            for choice in space.choices(state) {
                let (direction, is_best) = (self.direction(choice), tables.best[choice]);
                if is_best {
                    let ink = Ink::TEXT.faded(if undecided { 0.22 } else { 1.0 });
                    scene.fill(self.arrowhead(centre, direction, reach, length), ink);
                }
                if let Some((decimals, size)) = style {
                    let at = self.towards(centre, direction, if direction.offset().0 == 0 { 0.33 } else { 0.31 });
                    scene.text(numeral::fixed(tables.q[choice], decimals), at, size).bold = is_best && !undecided;
                }
            }
        }
    }

    fn draw_terms(&self, scene: &mut Scene) {
        if let Some(shape) = self.view.picked.and_then(|picked| self.shape_of(Part::State(picked))) {
            scene.dash(shape, Ink::TEXT, 0.6 * self.line());
        }
        for link in self.view.links().filter(|link| matches!(link.role, Role::Subject | Role::Evidence)) {
            for shape in link.sources.iter().filter_map(|source| self.shape_of(source.part)) {
                scene.stroke(shape, Ink::of_role(link.role).0, 0.75 * self.line());
            }
        }
    }

    /// Where a move takes the agent before any fall or restart.
    fn landing(&self, step: &NextMove) -> Point {
        let (from, direction) = (self.layout().cell_of(step.state), self.direction(step.choice));
        let beside = [0, 1, 3].map(|turn| self.map.destination(from, direction.turned(turn)));
        let fall = beside.into_iter().find(|&cell| self.map.cells[cell] == Cell::Cliff(step.reward));
        let to = fall.unwrap_or(self.layout().cell_of(step.next));
        let (here, there) = (self.square(from).centre(), self.square(to).centre());
        // Exits and cliffs have their number in the middle.
        if self.map.cells[to].is_live() {
            there
        } else {
            between(there, here, 0.31 * self.size / (here.0 - there.0).hypot(here.1 - there.1))
        }
    }

    fn draw_agent(&self, scene: &mut Scene, next_move: &NextMove, last_move: Option<&NextMove>, time: f64) {
        if !self.shows(self.layout().cell_of(next_move.state)) {
            return;
        }
        let radius = (if self.q_style().is_some() { 0.062 } else { 0.15 } * self.size).max(2.5);
        let here = self.tile(next_move.state).centre();
        let at = last_move.map_or(here, |last| {
            let (from, to) = (self.tile(last.state).centre(), self.landing(last));
            let eased = time * time * (3.0 - 2.0 * time);
            let bump = self.towards(from, self.direction(last.choice), 0.5 * eased.min(1.0 - eased));
            if from == to { bump } else { between(from, to, eased) }
        });
        let landing = self.landing(next_move);
        if last_move.is_none() && landing != here {
            scene.fill(Shape::Circle(landing, radius), Ink::CARD);
            scene.dash(Shape::Circle(landing, radius), Ink::TEXT, (0.16 * radius).max(1.0));
        }
        scene.fill(Shape::Circle(at, 1.18 * radius), Ink::CARD);
        scene.fill(Shape::Circle(at, radius), Ink::of_role(Role::Subject).0);

        let is_paid_here = |link: &qboard_lab::explanation::Link| {
            link.role == Role::Reward
                && link.sources[0].part == Part::State(next_move.state)
                && next_move.next != next_move.state
        };
        if last_move.is_none() && self.size >= 3.0 * self.stage.em {
            let payer = if self.view.frame.explanation.links.iter().any(is_paid_here) { here } else { landing };
            let has_own_label = |cell: usize| matches!(self.map.cells[cell], Cell::Reward(_) | Cell::Jump { .. });
            let Some(payer) = self.spot_at(payer).filter(|spot| !has_own_label(spot.cell)) else { return };
            let payer = self.square(payer.cell).centre();
            let corner = (payer.0 + 0.36 * self.size, payer.1 - 0.44 * self.size);
            let small = self.stage.small();
            let label = numeral::signed(next_move.reward);
            let half = text_width(&label, small) / 2.0 + 0.55 * small;
            scene.pill(
                &label,
                (corner.0.min(self.stage.width - half), corner.1.max(0.85 * small)),
                small,
                Role::Reward,
            );
        }
    }
}
