//! Four Q wedges and the greedy arrows in each cell, and the agent with its next move.

use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral;
use qboard_engine::worlds::Cell;
use qboard_lab::frame::{NextMove, Picture};

use super::Grid;
use crate::draw::picture::ValueScale;
use crate::draw::scene::{between, text_width};
use crate::draw::{Ink, Point, Rect, Scene, Shape};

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

    pub(super) fn draw_wedges(&self, scene: &mut Scene, exact: &[f64], next_move: &NextMove, time: f64) {
        let (tables, space, scale) = (&self.view.frame.tables, self.view.space(), ValueScale::of(exact));
        for state in space.live_states() {
            if self.size < 14.0 {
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
        if let Some(last_move) = last_move {
            scene.fill(self.wedge(last_move.choice), Ink::of_role(Role::Subject).1.faded(1.0 - time));
        }
        self.draw_attention(scene);
        self.draw_fixtures(scene, scale);
        self.draw_terms(scene);
        if self.size >= 14.0 {
            self.draw_numbers_and_arrows(scene);
        }
        self.draw_agent(scene, next_move, last_move, time);
    }

    /// The decimals and the size at which a typical Q fits a side wedge.
    fn q_style(&self) -> Option<(usize, f64)> {
        let frame = &self.view.frame;
        let widest = frame.tables.q.iter().fold(-1.0, |widest: f64, q| widest.min(-q.abs()));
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
        for state in space.live_states() {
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
        for state in (0..self.layout.state_cells.len()).filter(|_| self.size >= 3.0 * self.stage.em) {
            let Some(caption) = self.caption(state) else { continue };
            let small = self.stage.small();
            let (width, (x, y)) = (text_width(caption, small) + 0.6 * small, self.tile(state).at(0.0, 0.0));
            let plate = Rect { x: x + 0.03 * self.size, y: y + 0.03 * self.size, width, height: 1.3 * small };
            scene.fill(Shape::Box(plate, 0.3 * small), Ink::CARD);
            scene.text(caption, plate.centre(), small).bold();
        }
    }

    fn draw_terms(&self, scene: &mut Scene) {
        if let Some(picked) = self.view.picked {
            scene.dash(self.rounded(self.tile(picked)), Ink::TEXT, 0.6 * self.line());
        }
        for link in self.view.links().filter(|link| matches!(link.role, Role::Subject | Role::Evidence)) {
            for source in &link.sources {
                let shape = match source.part {
                    Part::State(state) => self.rounded(self.tile(state)),
                    Part::Choice(choice) => self.wedge(choice),
                };
                scene.stroke(shape, Ink::of_role(link.role).0, 0.75 * self.line());
            }
        }
    }

    /// Where a move takes the agent before any fall or restart.
    fn landing(&self, step: &NextMove) -> Point {
        let (from, direction) = (self.cell_of(step.state), self.direction(step.choice));
        let beside = [0, 1, 3].map(|turn| self.layout.destination(from, direction.turned(turn)));
        let fall = beside.into_iter().find(|&cell| self.layout.cells[cell] == Cell::Cliff(step.reward));
        self.square(fall.unwrap_or(self.cell_of(step.next))).centre()
    }

    fn draw_agent(&self, scene: &mut Scene, next_move: &NextMove, last_move: Option<&NextMove>, time: f64) {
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
