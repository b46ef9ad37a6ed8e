//! Draws the Q table: a cell for each pose, with a wedge for each move towards a neighbour.

use crate::applications::DrawOptions;
use qboard_applications::crawler::poses::{self, COLUMNS, ROWS, SHIFTS};
use qboard_applications::crawler::report::Snapshot;
use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral::fixed;
use qboard_scene::{Align, Ink, Point, Rect, Scene, Shape, Stage, between, clipped, text_width};

pub struct Table {
    room: Rect,
    grid: Rect,
    stage: Stage,
}

impl Table {
    pub fn new(room: Rect, stage: Stage) -> Self {
        let (left, top, bottom) = (1.0 * stage.small(), 2.7 * stage.small(), 3.9 * stage.small());
        let grid =
            Rect { x: room.x + left, y: room.y + top, width: room.width - left, height: room.height - top - bottom };
        Self { room, grid, stage }
    }

    /// Finds what is under `point`: the middle of a cell stands for its pose, and the rest for its moves.
    pub fn part_at(&self, point: Point) -> Option<Part> {
        let pose = (0..poses::COUNT).find(|&pose| self.cell(pose).contains(point))?;
        let cell = self.cell(pose);
        let (across, down) = ((point.0 - cell.centre().0) / cell.width, (point.1 - cell.centre().1) / cell.height);
        let is_towards =
            |(x, y): (isize, isize)| across * x as f64 + down * y as f64 >= across.abs().max(down.abs()).max(0.2);
        let choice = poses::choices().position(|(from, action, _)| from == pose && is_towards(SHIFTS[action]));
        Some(choice.map_or(Part::State(pose), Part::Choice))
    }

    pub fn draw(&self, scene: &mut Scene, snapshot: &Snapshot, last_pose: usize, options: DrawOptions) {
        let (em, small) = (self.stage.em, self.stage.small());
        let largest = snapshot.q.iter().fold(1.0, |largest, value| value.abs().max(largest));
        let entries = || poses::choices().zip(snapshot.q.iter().copied()).enumerate();
        let mut best = [f64::NEG_INFINITY; poses::COUNT];
        for (pose, action) in (0..poses::COUNT).flat_map(|pose| (0..SHIFTS.len()).map(move |action| (pose, action))) {
            let is_at_limit = poses::after(pose, action).is_none();
            scene.fill(self.wedge(pose, action), if is_at_limit { Ink::RULE.faded(0.5) } else { Ink::CARD.into() });
        }
        for (_, ((pose, action, _), value)) in entries() {
            let ink = if value < 0.0 { Ink::LOSS } else { Ink::GAIN };
            scene.fill(self.wedge(pose, action), ink.faded(0.8 * (value / largest) * (value / largest)));
            best[pose] = best[pose].max(value);
        }
        (0..poses::COUNT).for_each(|pose| scene.stroke(Shape::Box(self.cell(pose), 0.0), Ink::RULE, 1.0));

        let lit = |part| options.lit.filter(|lit| lit.sources.iter().any(|source| source.part == part));
        for (choice, ((pose, action, _), _)) in entries() {
            let role = lit(Part::Choice(choice)).map(|lit| lit.role);
            if let Some((strong, wash)) =
                role.or((choice == snapshot.training_move.choice).then_some(Role::Subject)).map(Ink::of_role)
            {
                scene.fill(self.wedge(pose, action), wash);
                if role.is_some() {
                    scene.stroke(self.wedge(pose, action), strong, 0.1 * em);
                }
            }
        }
        for (pose, lit) in (0..poses::COUNT).filter_map(|pose| Some((pose, lit(Part::State(pose))?))) {
            scene.fill(Shape::Box(self.cell(pose), 0.0), Ink::of_role(lit.role).1);
            scene.stroke(Shape::Box(self.cell(pose), 0.0), Ink::of_role(lit.role).0, 0.12 * em);
        }
        let cell = self.cell(0);
        let here = between(self.cell(last_pose).centre(), self.cell(snapshot.racers[0].pose).centre(), options.time);
        let ring = Shape::Box(Rect::around(here, cell.width, cell.height), 0.15 * em);
        scene.stroke(ring, Ink::of_role(Role::Subject).0, 0.17 * em);

        // Where all moves are equal there is nothing to point at.
        let has_worse = |pose| entries().any(|(_, ((from, ..), value))| from == pose && value < best[pose]);
        let head = 0.17 * cell.width.min(cell.height);
        for (_, ((pose, action, _), q)) in entries() {
            if options.conceals || q != best[pose] || !has_worse(pose) {
                continue;
            }
            let (centre, edge) = (self.cell(pose).centre(), self.edge(pose, action));
            // Rocking between two poses goes nowhere, and its two arrows would hide each other.
            if snapshot.gait.len() > 2 && snapshot.gait.contains(&pose) {
                let (x, y) = (SHIFTS[action].0 as f64 * head, SHIFTS[action].1 as f64 * head);
                let arrow = Shape::arrowhead(centre, (edge.0 + 0.9 * x, edge.1 + 0.9 * y), 1.35 * head);
                scene.stroke(arrow.clone(), Ink::CARD, 2.0);
                scene.fill(arrow, Ink::TEXT);
            } else {
                scene.fill(Shape::arrowhead(centre, between(centre, edge, 0.94), 0.8 * head), Ink::TEXT.faded(0.55));
            }
        }

        let size = (0.27 * cell.width).clamp(small, 1.15 * em);
        let decimals = usize::from(text_width(&fixed(largest, 1), size) < 0.7 * cell.width);
        for (pose, &value) in best.iter().enumerate() {
            let number = clipped(&fixed(value, decimals), size, cell.width);
            scene.text(number, self.cell(pose).centre(), size).bold = snapshot.gait.contains(&pose);
        }
        self.draw_labels(scene, !options.conceals);
    }

    fn draw_labels(&self, scene: &mut Scene, has_arrows: bool) {
        let (small, room, grid) = (self.stage.small(), self.room, self.grid);
        let mut label = |text: String, at, align| _ = scene.text(text, at, small).ink(Ink::MUTED).align(align);
        for column in 0..COLUMNS {
            let x = self.cell(column).centre().0;
            label(poses::column_name(column).into(), (x, grid.y - 0.65 * small), Align::Centre);
        }
        for row in 0..ROWS {
            label((row + 1).to_string(), (room.x, self.cell(row * COLUMNS).centre().1), Align::Left);
        }
        let line = |number: f64| grid.y + grid.height + (0.85 + 1.25 * number) * small;
        label("A–D: elbow in to out".into(), (room.x, line(0.0)), Align::Left);
        let rows = if room.width > 15.0 * small { "1–5: shoulder up to down" } else { "1–5: arm up to down" };
        label(rows.into(), (room.x, line(1.0)), Align::Left);
        if has_arrows {
            label("the learned gait".into(), (room.x + 1.3 * small, line(2.0)), Align::Left);
            scene.fill(
                Shape::arrowhead((room.x, line(2.0)), (room.x + 0.9 * small, line(2.0)), 0.85 * small),
                Ink::TEXT,
            );
        }
        scene.text("Best Q of each pose", (grid.centre().0, room.y + 0.7 * small), small).bold();
    }

    fn cell(&self, pose: usize) -> Rect {
        let (width, height) = (self.grid.width / COLUMNS as f64, self.grid.height / ROWS as f64);
        let (x, y) = (self.grid.x + (pose % COLUMNS) as f64 * width, self.grid.y + (pose / COLUMNS) as f64 * height);
        Rect { x, y, width, height }.inset(0.08 * self.stage.em)
    }

    /// The middle of the side that an action leaves by.
    fn edge(&self, pose: usize, action: usize) -> Point {
        self.cell(pose).at(0.5 + SHIFTS[action].0 as f64 / 2.0, 0.5 + SHIFTS[action].1 as f64 / 2.0)
    }

    fn wedge(&self, pose: usize, action: usize) -> Shape {
        let (cell, x, y) = (self.cell(pose), SHIFTS[action].0 as f64, SHIFTS[action].1 as f64);
        let corner = |side: f64| cell.at(0.5 + (x + side * y) / 2.0, 0.5 + (y + side * x) / 2.0);
        Shape::Polygon(vec![cell.centre(), corner(-1.0), corner(1.0)])
    }
}
