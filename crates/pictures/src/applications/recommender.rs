//! The card that the next listener sees, the scores that it was picked by, and what has been learned of everyone.

mod icons;
mod layout;

use qboard_applications::recommender::report::{Snapshot, percent};
use qboard_applications::recommender::world::{
    ByCard, CARDS, CONTEXTS, EXPLANATIONS, LISTENERS, PLAYLISTS, TIMES, Visit, WORDINGS, explanation, highest, kind,
    playlist, time,
};
use qboard_engine::expr::{Part, Role};
use qboard_scene::{Align, Ink, Paint, Point, Rect, Scene, Shape, Stage, between, text_width};

use icons::{Pen, playlist_ink};
use layout::{COLUMNS, Layout};

use crate::applications::DrawOptions;

struct Drawer<'a> {
    scene: Scene,
    layout: Layout,
    snapshot: &'a Snapshot,
    options: DrawOptions<'a>,
}

pub fn draw(snapshot: &Snapshot, previous: Option<&Snapshot>, options: DrawOptions) -> Scene {
    let mut drawer = Drawer { scene: Scene::default(), layout: Layout::new(options.stage), snapshot, options };
    let before = previous.unwrap_or(snapshot).visit;
    drawer.card();
    drawer.scores(before);
    drawer.contexts(before);
    drawer.table(0, "Learned", snapshot.learned.as_ref());
    drawer.table(1, "True", Some(&snapshot.truth));
    drawer.scene
}

pub fn part_at(snapshot: &Snapshot, stage: Stage, point: Point) -> Option<Part> {
    Layout::new(stage).part_at(snapshot.visit, point)
}

/// The colour of a chance: orange under even odds, and blue over them.
fn shade(chance: f64) -> Paint {
    if chance < 0.5 { Ink::LOSS } else { Ink::GAIN }.faded((1.8 * (chance - 0.5).abs()).min(0.8))
}

/// The highest chance among the cards with a column's playlist or explanation.
fn best_with(chances: &ByCard, column: usize) -> f64 {
    let cards = (0..CARDS).filter(|&card| playlist(card) == column || PLAYLISTS.len() + explanation(card) == column);
    cards.map(|card| chances[card]).fold(f64::NEG_INFINITY, f64::max)
}

impl Drawer<'_> {
    /// The role of the term that the reader points at, if it comes from this card.
    fn lit(&self, card: usize) -> Option<Role> {
        let lit = self.options.lit?;
        lit.sources.iter().any(|source| source.part == Part::Choice(card)).then_some(lit.role)
    }

    fn rounded(&self, rect: Rect) -> Shape {
        Shape::Box(rect, 0.3 * self.layout.small)
    }

    fn glide(&self, from: Rect, to: Rect) -> Rect {
        Rect::around(between(from.centre(), to.centre(), self.options.time), to.width, to.height)
    }

    fn card(&mut self) {
        let (Layout { small, line, card: frame, .. }, Visit { context, card, is_played }) =
            (&self.layout, self.snapshot.visit);
        let (small, line, frame, lit) = (*small, *line, *frame, self.lit(card));
        let (scene, pad) = (&mut self.scene, (0.08 * frame.height).min(small));
        let large = (frame.width / 15.5).clamp(small, 1.25 * small);

        let who = format!("{} listener, {}", LISTENERS[kind(context)], TIMES[time(context)]);
        scene.text(who, (frame.x, 0.5 * line), large.min(1.1 * small)).bold().align(Align::Left);
        let shape = Shape::Box(frame, 0.7 * small);
        scene.fill(
            shape.clone(),
            lit.filter(|&role| role == Role::Subject).map_or(Ink::CARD, |role| Ink::of_role(role).1),
        );
        scene.stroke(shape, Ink::of_role(Role::Subject).0, 0.16 * small);

        let y = frame.y + pad + 0.6 * large;
        Pen::new(scene, (frame.x + pad + 0.6 * large, y), 0.55 * large).explanation(explanation(card));
        scene.text(WORDINGS[explanation(card)], (frame.x + pad + 1.6 * large, y), large).bold().align(Align::Left);

        let room = frame.height - 2.8 * pad - 1.2 * large;
        let side = room.min(0.36 * frame.width);
        let cover = Rect::around((frame.x + pad + side / 2.0, frame.y + frame.height - pad - room / 2.0), side, side);
        scene.fill(Shape::Box(cover, 0.14 * side), playlist_ink(playlist(card)).faded(0.16));
        Pen::new(scene, cover.centre(), (0.24 + 0.1 * self.options.time) * side).playlist(playlist(card));
        let (x, title) = (cover.x + side + 1.3 * pad, format!("{} mix", PLAYLISTS[playlist(card)]));
        scene.text(title, (x, cover.at(0.0, 0.24).1), 1.35 * large).bold().align(Align::Left);

        let outcome = if is_played { "played: r = 1" } else { "skipped: r = 0" };
        let width = text_width(outcome, small) + 0.9 * small;
        let at = (x + width / 2.0 - 0.2 * small, cover.at(0.0, 0.78).1);
        scene.pill(outcome, at, small, Role::Reward);
        if lit == Some(Role::Reward) {
            let halo = Shape::Box(Rect::around(at, width, 1.55 * small), 0.78 * small);
            scene.stroke(halo, Ink::of_role(Role::Reward).0, 0.22 * small);
        }
        let y = frame.y + frame.height + 0.75 * line;
        scene.text(&self.snapshot.grounds, (frame.x, y), large.min(1.1 * small)).align(Align::Left);
    }

    fn scores(&mut self, before: Visit) {
        let Layout { small, line, scores_left, scores, .. } = self.layout;
        let Snapshot { visit, scores_title, learned, .. } = self.snapshot;
        self.scene.text(scores_title, (scores.x + scores.width, 0.5 * line), small).ink(Ink::MUTED).align(Align::Right);
        for card in 0..CARDS {
            let (cell, score) = (self.layout.score(card), self.snapshot.scores[card]);
            let ((x, y), shape) = (cell.centre(), self.rounded(cell.inset(0.1 * small)));
            if explanation(card) == 0 {
                Pen::new(&mut self.scene, (x, 1.55 * line), 0.4 * line).playlist(playlist(card));
                self.scene.text(PLAYLISTS[playlist(card)], (x, 2.5 * line), small);
            }
            if playlist(card) == 0 {
                Pen::new(&mut self.scene, (scores_left + 0.5 * small, y), 0.55 * small).explanation(explanation(card));
                self.scene
                    .text(EXPLANATIONS[explanation(card)], (scores_left + 1.3 * small, y), small)
                    .align(Align::Left);
            }
            self.scene.fill(shape.clone(), Ink::CARD);
            if let Some((strong, wash)) = self.lit(card).filter(|&role| role != Role::Reward).map(Ink::of_role) {
                self.scene.fill(shape.clone(), wash);
                self.scene.stroke(shape, strong, 0.14 * small);
            } else {
                if learned.is_some() {
                    self.scene.fill(shape.clone(), shade(score));
                }
                self.scene.stroke(shape, Ink::RULE, 1.0);
            }
            let size = (cell.width / 2.4).min(0.62 * cell.height).clamp(small, 1.66 * small);
            self.scene.text(percent(score), (x, y), size).bold = card == visit.card;
        }
        let ring = self.glide(self.layout.score(before.card), self.layout.score(visit.card));
        self.scene.stroke(self.rounded(ring.inset(0.05 * small)), Ink::of_role(Role::Subject).0, 0.2 * small);
    }

    /// Labels the rows of both tables, and marks the visitor's.
    fn contexts(&mut self, before: Visit) {
        let Layout { small, line, tables: [table, _], .. } = self.layout;
        let icon = |context| {
            let cell = self.layout.cell(0, context, 0);
            Rect::around((cell.x - 0.9 * small, cell.centre().1), 1.5 * small, (1.5 * small).min(cell.height))
        };
        let (strong, wash) = Ink::of_role(Role::Subject);
        let marker = self.rounded(self.glide(icon(before.context), icon(self.snapshot.visit.context)));
        self.scene.fill(marker.clone(), wash);
        self.scene.stroke(marker, strong, 0.12 * small);
        for context in 0..CONTEXTS {
            Pen::new(&mut self.scene, icon(context).centre(), 0.55 * small).time(time(context));
            if time(context) == 1 {
                let is_visiting = kind(context) == kind(self.snapshot.visit.context);
                let name = self.scene.text(LISTENERS[kind(context)], (2.0, self.layout.cell(0, context, 0).y), small);
                name.align(Align::Left).ink(if is_visiting { strong } else { Ink::TEXT }).bold = is_visiting;
            }
        }
        let y = table.y - 2.25 * line;
        self.scene.stroke(Shape::Line(vec![(2.0, y), (self.options.stage.width - 2.0, y)]), Ink::RULE, 1.0);
        let key = Rect::around((2.0 + 0.55 * small, table.y - 0.6 * line), small, 0.9 * small);
        self.scene.stroke(self.rounded(key), Ink::TEXT, 0.13 * small);
        self.scene.text("best", (2.0 + 1.5 * small, key.centre().1), small).ink(Ink::MUTED).align(Align::Left);
    }

    fn table(&mut self, index: usize, title: &str, chances: Option<&[ByCard; CONTEXTS]>) {
        let (small, line, table) = (self.layout.small, self.layout.line, self.layout.tables[index]);
        let has_numbers = self.layout.cell(index, 0, 0).width >= text_width("100", small);
        let y = table.y - 1.6 * line;
        self.scene.text(title, (table.x + 0.1 * small, y), small).bold().align(Align::Left);
        let unit = if has_numbers { "chance of a play, %" } else { "play chance" };
        self.scene
            .text(unit, (table.x + text_width(title, small) + 0.6 * small, y), small)
            .ink(Ink::MUTED)
            .align(Align::Left);
        for column in 0..COLUMNS {
            let x = self.layout.cell(index, 0, column).centre().0;
            Pen::new(&mut self.scene, (x, table.y - 0.58 * line), 0.4 * line).column(column);
        }
        let Some(chances) = chances else {
            self.scene.dash(self.rounded(table.inset(1.0)), Ink::FAINT, 1.0);
            self.scene.text("It learns nothing", table.centre(), small).ink(Ink::MUTED);
            return;
        };
        for (context, row) in chances.iter().enumerate() {
            let best = highest(row);
            let has_favourite = row.iter().any(|&chance| chance < best);
            for column in 0..COLUMNS {
                let (cell, chance) =
                    (self.layout.cell(index, context, column).inset(0.08 * small), best_with(row, column));
                let (shape, is_best) = (self.rounded(cell), has_favourite && chance == best);
                // A straight line can predict more than 1, or less than 0.
                let chance = chance.clamp(0.0, 1.0);
                self.scene.fill(shape.clone(), Ink::CARD);
                self.scene.fill(shape.clone(), shade(chance));
                let (ink, width) = if is_best { (Ink::TEXT, 0.13 * small) } else { (Ink::RULE, 0.6) };
                self.scene.stroke(shape, ink, width);
                if has_numbers {
                    self.scene.text(percent(chance), cell.centre(), small).bold = is_best;
                } else {
                    let disc = Shape::Circle(cell.centre(), 0.36 * cell.width.min(cell.height) * chance);
                    self.scene.fill(disc, Ink::TEXT.faded(if is_best { 1.0 } else { 0.55 }));
                }
            }
        }
    }
}
