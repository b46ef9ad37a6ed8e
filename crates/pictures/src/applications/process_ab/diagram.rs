//! The upper half of the picture: the process, with a token for each case in flight.

use crate::applications::DrawOptions;
use qboard_applications::process_ab::process::{CONFIGURATIONS, TASKS, VERSIONS, way};
use qboard_applications::process_ab::report::{Snapshot, Token};
use qboard_engine::expr::Role;
use qboard_engine::numeral::{count, fixed, short};
use qboard_scene::{Align, Ink, Point, Rect, Scene, Shape, Stage, between, clipped, text_width};

/// The diagram's share of the stage's height.
pub const HEIGHT: f64 = 0.56;

pub fn ink(version: usize) -> Ink {
    Ink::series([1, 4, 0, 5][version])
}

/// Draws the token of a case. Each version has a shape as well as a colour.
pub fn draw_token(scene: &mut Scene, version: usize, (x, y): Point, radius: f64) {
    let shape = match version {
        0 => Shape::Box(Rect::around((x, y), 1.75 * radius, 1.75 * radius), 0.2 * radius),
        1 => Shape::Polygon(
            [(0.0, -1.1), (1.15, 0.9), (-1.15, 0.9)].map(|(a, b)| (x + a * radius, y + b * radius)).into(),
        ),
        2 => Shape::Circle((x, y), radius),
        _ => diamond((x, y), 1.2 * radius),
    };
    scene.stroke(shape.clone(), Ink::CARD, 0.35 * radius);
    scene.fill(shape, ink(version));
}

fn diamond((x, y): Point, radius: f64) -> Shape {
    Shape::Polygon(vec![(x, y - radius), (x + radius, y), (x, y + radius), (x - radius, y)])
}

struct Layout {
    stage: Stage,
    /// The unit of horizontal distances, which is a 27th of the width.
    unit: f64,
    card_height: f64,
    /// The height of the strip at the foot of a card, along which tokens move.
    track: f64,
    /// The y of the line to the end for failed cases.
    floor: f64,
    /// The radius of the circles in which cases start and end.
    radius: f64,
}

impl Layout {
    fn new(stage: Stage) -> Self {
        let (em, unit) = (stage.em, stage.width / 27.0);
        let floor = HEIGHT * stage.height - 1.15 * em;
        let card_height = (floor - 2.6 * em) / 2.0;
        let track = (card_height - (0.5 * card_height).clamp(2.4 * em, 3.4 * em)).max(1.0);
        Self { stage, unit, card_height, track, floor, radius: (0.72 * unit).min(0.9 * em) }
    }

    fn card(&self, task: usize, way: usize) -> Rect {
        let (em, height) = (self.stage.em, self.card_height);
        let (x, y) = ((3.5 + 10.7 * task as f64) * self.unit, 1.5 * em + way as f64 * (height + 0.4 * em));
        Rect { x, y, width: 8.5 * self.unit, height }
    }

    fn lane(&self, way: usize) -> f64 {
        self.card(0, way).y + self.card_height - self.track / 2.0
    }

    /// The point on the process's centre line, so many units from the left.
    fn centre(&self, units: f64) -> Point {
        (units * self.unit, (self.lane(0) + self.lane(1)) / 2.0)
    }

    fn start(&self) -> Point {
        self.centre(0.85)
    }

    /// Where the flow forks before `task`, and joins after the one before.
    fn gateway(&self, task: usize) -> Point {
        self.centre(2.4 + 10.7 * task as f64)
    }

    fn end(&self, has_failed: bool) -> Point {
        let (x, y) = self.centre(25.75);
        (x, if has_failed { self.floor } else { y })
    }

    /// The corners of the path from the gateway before a card, along its track, to the gateway after it.
    fn through(&self, task: usize, way: usize) -> [Point; 6] {
        let (from, to, y) = (self.gateway(task), self.gateway(task + 1), self.lane(way));
        let card = self.card(task, way).inset(0.7 * self.stage.em);
        [from, (from.0, y), (card.x, y), (card.x + card.width, y), (to.0, y), to]
    }

    /// Where a token is, `along` the corners of its way from the start to its end.
    fn place(&self, token: &Token, along: f64) -> Point {
        let last = token.failed_at.unwrap_or(1);
        let mut path = vec![self.start()];
        for task in 0..=last {
            let mut corners = self.through(task, way(token.version, task));
            // Cases keep to five files, so that one can be seen to overtake another.
            let file =
                ((2 * token.number % 5) as f64 / 2.0 - 1.0) * (self.track / 2.0 - 1.5 * self.token_radius()).max(0.0);
            corners[2..4].iter_mut().for_each(|corner| corner.1 += file);
            path.extend(corners);
        }
        path.extend(token.failed_at.map(|_| (self.gateway(last + 1).0, self.floor)));
        path.push(self.end(token.failed_at.is_some()));
        let leg = (along as usize).min(path.len() - 2);
        between(path[leg], path[leg + 1], (along - leg as f64).min(1.0))
    }

    fn token_radius(&self) -> f64 {
        (0.2 * self.track).clamp(0.28 * self.stage.em, 0.42 * self.stage.em)
    }

    /// The label of the reward that is about to come in, and its place.
    fn reward(&self, reward: f64) -> (String, Rect) {
        let (size, text) = (self.stage.small(), fixed(reward, usize::from(reward > -1000.0)));
        let text = if self.unit > 1.2 * self.stage.em { format!("r = {text}") } else { text };
        let width = text_width(&text, size) + 0.9 * size;
        (text, Rect { x: self.stage.width - width - 1.0, y: 1.0, width, height: 1.55 * size })
    }
}

/// How many corners of its way a token has passed; see [`Layout::place`].
fn along(token: &Token) -> f64 {
    3.0 + 6.0 * token.task as f64 + token.progress
}

pub fn version_at(snapshot: &Snapshot, stage: Stage, point: Point) -> Option<usize> {
    let layout = Layout::new(stage);
    let on_reward = snapshot.ending.filter(|ending| layout.reward(ending.reward).1.contains(point));
    let is_under = |token: &&Token| Rect::around(layout.place(token, along(token)), stage.em, stage.em).contains(point);
    on_reward.map(|ending| ending.version).or_else(|| snapshot.tokens.iter().find(is_under).map(|token| token.version))
}

pub fn draw(scene: &mut Scene, snapshot: &Snapshot, previous: Option<&Snapshot>, options: DrawOptions) {
    let layout = Layout::new(options.stage);
    for (task, title) in TASKS.into_iter().enumerate() {
        let at = (layout.card(task, 0).x + 0.5 * layout.stage.em, 0.7 * layout.stage.em);
        scene.text(title, at, layout.stage.small()).bold().ink(Ink::MUTED).align(Align::Left);
        (0..2).for_each(|way| draw_card(scene, &layout, snapshot, task, way));
    }
    draw_flow(scene, &layout, snapshot);
    draw_events(scene, &layout, snapshot);
    draw_tokens(scene, &layout, snapshot, previous, options);
}

fn draw_card(scene: &mut Scene, layout: &Layout, snapshot: &Snapshot, task: usize, own_way: usize) {
    let (em, small, card) = (layout.stage.em, layout.stage.small(), layout.card(task, own_way));
    let (shape, own) = (Shape::Box(card, 0.5 * em), snapshot.process.configurations[task][own_way]);
    scene.fill(shape.clone(), Ink::CARD);
    match way(snapshot.chosen, task) == own_way {
        true => scene.stroke(shape, Ink::of_role(Role::Subject).0, 0.11 * em),
        false => scene.stroke(shape, Ink::FAINT, 1.0),
    }
    let (left, room, head) = (card.x + 0.5 * em, card.width - 0.9 * em, card.height - layout.track);
    let size = if head > 2.5 * em { 1.05 * em } else { small };
    let (name, top) = (CONFIGURATIONS[task][own_way], card.y + 0.36 * head);
    scene.text(name, (left, top), size).bold().align(Align::Left);
    let terms = format!("€{} · {} day{}", short(own.fee), short(own.days), if own.days == 1.0 { "" } else { "s" });
    let failure = format!("{}% fail", short(100.0 * own.failure));
    let mut line = format!("{terms} · {failure}");
    if text_width(&line, small) > room {
        let beside = clipped(&failure, small, room - text_width(name, size));
        scene.text(beside, (left + room, top), small).ink(Ink::MUTED).align(Align::Right);
        line = terms;
    }
    scene.text(clipped(&line, small, room), (left, card.y + 0.82 * head), small).ink(Ink::MUTED).align(Align::Left);
}

fn draw_flow(scene: &mut Scene, layout: &Layout, snapshot: &Snapshot) {
    let em = layout.stage.em;
    let open: u64 = snapshot.versions.iter().map(|version| version.open).sum();
    for (task, own_way) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let users = (0..VERSIONS).filter(|&version| way(version, task) == own_way);
        let share = users.map(|version| snapshot.versions[version].open).sum::<u64>() as f64 / open.max(1) as f64;
        // The more traffic, the wider the line.
        let (width, corners) = (1.0 + 0.2 * em * share, layout.through(task, own_way));
        let (card, y) = (layout.card(task, own_way), layout.lane(own_way));
        let (entry, exit) = ((card.x, y), (card.x + card.width, y));
        scene.stroke(Shape::Line(vec![corners[2], corners[3]]), Ink::RULE, width);
        scene.stroke(Shape::Line(vec![corners[0], corners[1], (entry.0 - 0.4 * em, y)]), Ink::FAINT, width);
        scene.stroke(Shape::Line(vec![exit, corners[4], corners[5]]), Ink::FAINT, width);
        scene.fill(Shape::arrowhead(corners[1], entry, 0.4 * em + width), Ink::FAINT);
    }
    let before = |(x, y): Point| (x - layout.radius, y);
    let (paid, failed) = (before(layout.end(false)), before(layout.end(true)));
    scene.stroke(Shape::Line(vec![layout.start(), layout.gateway(0)]), Ink::FAINT, 1.0 + 0.2 * em);
    scene.stroke(Shape::Line(vec![layout.gateway(2), paid]), Ink::FAINT, 1.0 + 0.2 * em);
    // A failed case leaves from the foot of the gateway after its task.
    let fall = |task: usize| [(layout.gateway(task).0, layout.lane(1)), (layout.gateway(task).0, layout.floor)];
    scene.dash(Shape::Line([&fall(1)[..], &[failed]].concat()), Ink::LOSS, 0.1 * em);
    scene.dash(Shape::Line(fall(2).into()), Ink::LOSS, 0.1 * em);
    scene.fill(Shape::arrowhead(fall(1)[1], failed, 0.45 * em), Ink::LOSS);
    for task in 0..3 {
        let shape = diamond(layout.gateway(task), 0.7 * layout.radius);
        scene.fill(shape.clone(), Ink::CARD);
        scene.stroke(shape, Ink::MUTED, 0.09 * em);
    }
    let status = format!("Day {}: {} open", count(snapshot.day as u64 + 1), count(open));
    let status = clipped(&status, layout.stage.small(), 9.0 * layout.unit);
    let at = (layout.card(0, 0).x + 0.5 * em, layout.floor + 0.1 * em);
    scene.text(status, at, layout.stage.small()).ink(Ink::MUTED).align(Align::Left);
}

fn draw_events(scene: &mut Scene, layout: &Layout, snapshot: &Snapshot) {
    let (em, small, radius) = (layout.stage.em, layout.stage.small(), layout.radius);
    let (start, paid, failed) = (layout.start(), layout.end(false), layout.end(true));
    let subject = Ink::of_role(Role::Subject).0;
    for (at, ink, label) in [(start, subject, "new"), (paid, Ink::MUTED, "paid"), (failed, Ink::LOSS, "failed")] {
        scene.fill(Shape::Circle(at, radius), Ink::CARD);
        scene.stroke(Shape::Circle(at, radius), ink, 0.13 * em);
        let half = text_width(label, small) / 2.0;
        let x = at.0.max(half).min(layout.stage.width - half);
        scene.text(label, (x, at.1 - radius - 0.6 * em), small).ink(Ink::MUTED);
    }
    draw_token(scene, snapshot.chosen, start, layout.token_radius());
    let mut mark = |(x, y): Point, corners: &[Point], ink: Ink| {
        let line = corners.iter().map(|(a, b)| (x + a * radius, y + b * radius)).collect();
        scene.stroke(Shape::Line(line), ink, 0.13 * em);
    };
    mark(paid, &[(-0.42, 0.02), (-0.12, 0.34), (0.42, -0.3)], Ink::MUTED);
    mark(failed, &[(-0.34, -0.34), (0.34, 0.34)], Ink::LOSS);
    mark(failed, &[(-0.34, 0.34), (0.34, -0.34)], Ink::LOSS);
}

fn draw_tokens(
    scene: &mut Scene,
    layout: &Layout,
    snapshot: &Snapshot,
    previous: Option<&Snapshot>,
    options: DrawOptions,
) {
    // They shrink when claims come fast. Going by the setting, not the count, keeps them from flickering.
    let (radius, time) =
        (layout.token_radius() * (6.0 / snapshot.process.arrivals).sqrt().clamp(0.6, 1.0), options.time);
    let earlier = previous.map(|previous| &previous.tokens[..]);
    let find = |tokens: &[Token], token: &Token| tokens.iter().find(|other| other.number == token.number).map(along);
    let glide = |token: &Token, from: f64, to: f64| layout.place(token, from + time * (to - from));
    for token in earlier.unwrap_or_default().iter().filter(|token| find(&snapshot.tokens, token).is_none()) {
        let end = token.failed_at.map_or(13.0, |task| 8.0 + 6.0 * task as f64);
        draw_token(scene, token.version, glide(token, along(token), end), radius);
    }
    // Backwards, so that the next case to end lies on top.
    for token in snapshot.tokens.iter().rev() {
        let from = earlier.map_or(along(token), |earlier| find(earlier, token).unwrap_or(0.0));
        let at = glide(token, from, along(token));
        if snapshot.ending.is_some_and(|ending| ending.number == token.number) {
            let (strong, wash) = Ink::of_role(Role::Reward);
            let is_lit = options.lit.is_some_and(|lit| lit.role == Role::Reward);
            let halo = Shape::Circle(at, if is_lit { 2.6 } else { 1.9 } * radius);
            scene.fill(halo.clone(), wash);
            scene.stroke(halo, strong, if is_lit { 2.0 } else { 1.0 });
        }
        draw_token(scene, token.version, at, radius);
    }
    if let Some(ending) = snapshot.ending {
        let (text, place) = layout.reward(ending.reward);
        scene.pill(&text, place.centre(), layout.stage.small(), Role::Reward);
    }
}
