//! A learner on a grid: its estimates, and the agent with its next move.

use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral;
use qboard_engine::worlds::Cell;
use qboard_lab::frame::{AgentPicture, Step};
use qboard_scene::{Ink, Point, Scene, Shape, between, text_width};

use super::Grid;
use crate::picture::ValueScale;

impl Grid<'_> {
    pub(super) fn draw_learner(&self, scene: &mut Scene, picture: &AgentPicture, scale: ValueScale, time: f64) {
        let (frame, has_wedges) = (&self.view.frame, self.paint_estimates(scene, scale, time));
        self.draw_highlight(scene);
        self.draw_terms(scene, has_wedges);
        self.draw_fixtures(scene, true);
        let has_numbers = match has_wedges {
            true => self.label_wedges(scene),
            false => self.size >= 12.0 && self.label_cells(scene),
        };
        if !has_wedges && frame.overlay().is_none() && picture.shows_truth {
            self.live_states()
                .into_iter()
                .for_each(|state| self.draw_note(scene, state, "exact", picture.exact[state]));
        }
        // A cell's own number is in its middle, so there the agent stands below it.
        let drop = if has_numbers && !has_wedges { 0.25 * self.size } else { 0.0 };
        self.draw_agent(scene, picture, ((if has_numbers { 0.062 } else { 0.15 } * self.size).max(2.5), drop), time);
    }

    fn draw_terms(&self, scene: &mut Scene, has_wedges: bool) {
        if let Some(shape) = self.view.picked.and_then(|picked| self.shape_of(Part::State(picked))) {
            scene.dash(shape, Ink::TEXT, 0.6 * self.line());
        }
        let shown = |part| if has_wedges { part } else { Part::State(self.view.space().state_holding(part)) };
        for role in [Role::Evidence, Role::Subject] {
            let sources = self.view.links().filter(|link| link.role == role).flat_map(|link| &link.sources);
            for shape in sources.filter_map(|source| self.shape_of(shown(source.part))) {
                scene.stroke(shape, Ink::of_role(role).0, 0.75 * self.line());
            }
        }
    }

    /// Where a move takes the agent before any fall or restart.
    fn landing(&self, step: &Step) -> Point {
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

    /// Draws the agent and its next move. It stands `drop` pixels below the middle of its cell.
    fn draw_agent(&self, scene: &mut Scene, picture: &AgentPicture, (radius, drop): (f64, f64), time: f64) {
        if !self.shows(self.layout().cell_of(picture.state)) {
            return;
        }
        let (here, lowered) = (self.tile(picture.state).centre(), |(x, y): Point| (x, y + drop));
        let gliding = self.view.previous_at(time).and(picture.last_move);
        let at = match (gliding, picture.last_move) {
            (Some(last), _) => {
                let (from, to) = (self.tile(last.state).centre(), self.landing(&last));
                let eased = time * time * (3.0 - 2.0 * time);
                let bump = self.towards(from, self.direction(last.choice), 0.5 * eased.min(1.0 - eased));
                if from == to { bump } else { between(from, to, eased) }
            }
            (_, Some(last)) if self.view.space().is_terminal(picture.state) => self.landing(&last),
            _ => here,
        };
        let coming = if gliding.is_some() { None } else { picture.next_move };
        if let Some(landing) = coming.map(|step| self.landing(&step)).filter(|&landing| landing != here) {
            scene.fill(Shape::Circle(lowered(landing), radius), Ink::CARD);
            scene.dash(Shape::Circle(lowered(landing), radius), Ink::TEXT, (0.16 * radius).max(1.0));
        }
        scene.fill(Shape::Circle(lowered(at), 1.18 * radius), Ink::CARD);
        scene.fill(Shape::Circle(lowered(at), radius), Ink::of_role(Role::Subject).0);
        if gliding.is_none()
            && let Some(step) = picture.next_move.or(picture.last_move)
        {
            self.draw_reward(scene, &step);
        }
    }

    /// Pins the reward of the explained move to the cell that pays it.
    fn draw_reward(&self, scene: &mut Scene, step: &Step) -> Option<()> {
        let payer = if step.payer != step.next { self.tile(step.state).centre() } else { self.landing(step) };
        let has_own_label = |cell: usize| matches!(self.map.cells[cell], Cell::Reward(_) | Cell::Jump { .. });
        let payer = self.spot_at(payer).filter(|spot| !has_own_label(spot.cell) && self.size >= 3.0 * self.stage.em)?;
        let ((x, y), small, label) =
            (self.square(payer.cell).at(0.86, 0.06), self.stage.small(), numeral::signed(step.reward));
        let half = text_width(&label, small) / 2.0 + 0.55 * small;
        scene.pill(&label, (x.min(self.stage.width - half), y.max(0.85 * small)), small, Role::Reward);
        Some(())
    }
}
