//! The picture: the arena as it stands, and the joint action that is about to be played.

mod icons;
mod layout;

use qboard_applications::fair_arena::arena::{Cell, FULL_HEALTH, WEAK};
use qboard_applications::fair_arena::fairness::fair_equilibria;
use qboard_applications::fair_arena::observation::{PRIZES, PROSPECTS};
use qboard_applications::fair_arena::report::Snapshot;
use qboard_applications::fair_arena::{AGENTS, Objective};
use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral::{count, fixed, signed};
use qboard_scene::{Align, Ink, Point, Rect, Scene, Shape, Stage, between, text_width};

use icons::{ink, towards};
use layout::{Layout, tile};

use crate::applications::DrawOptions;

pub fn draw(snapshot: &Snapshot, previous: Option<&Snapshot>, options: DrawOptions) -> Scene {
    let (mut scene, layout) = (Scene::default(), Layout::new(options.stage));
    draw_arena(&mut scene, &layout, snapshot, previous, options.time);
    draw_table(&mut scene, &layout, snapshot);
    for index in 0..2 {
        draw_card(&mut scene, &layout, snapshot, index);
        draw_row(&mut scene, &layout, snapshot, index);
    }
    for (part, rect) in layout.parts(snapshot) {
        if let Some(lit) = options.lit.filter(|lit| lit.sources.iter().any(|source| source.part == part)) {
            let (shape, strong) = (Shape::Box(rect, 0.3 * layout.em), Ink::of_role(lit.role).0);
            scene.fill(shape.clone(), strong.faded(0.12));
            scene.stroke(shape, strong, 0.22 * layout.em);
        }
    }
    scene
}

pub fn part_at(snapshot: &Snapshot, stage: Stage, point: Point) -> Option<Part> {
    let parts = Layout::new(stage).parts(snapshot);
    parts.into_iter().find(|(_, rect)| rect.contains(point)).map(|(part, _)| part)
}

fn panel(scene: &mut Scene, rect: Rect, radius: f64, (edge, fill): (Ink, Ink)) {
    scene.fill(Shape::Box(rect, radius), fill);
    scene.stroke(Shape::Box(rect, radius), edge, 1.0);
}

const PLAIN: (Ink, Ink) = (Ink::RULE, Ink::CARD);

fn draw_card(scene: &mut Scene, layout: &Layout, snapshot: &Snapshot, agent: usize) {
    let (&Layout { em, small, is_roomy, .. }, card) = (layout, layout.cards[agent]);
    let (walker, effect) = (snapshot.arena.walkers[agent], snapshot.turn.effects[agent]);
    panel(scene, card, 0.5 * em, PLAIN);
    let (badge, large) = if is_roomy { (2.2 * em, 1.4 * em) } else { (1.45 * em, em) };
    icons::walker(scene, agent, (card.x + 0.35 * em + 0.55 * badge, card.centre().1), badge, small);
    let (left, right) = (card.x + 0.7 * em + 1.1 * badge, card.x + card.width - 0.55 * em);
    let (upper, lower) = (card.at(0.0, 0.29).1, card.at(0.0, 0.72).1);

    let lines = [(Cell::Repair, upper, walker.health.into()), (Cell::Coin, lower, walker.coins)];
    let mut ends = [left; 2];
    for ((prize, y, amount), end) in lines.into_iter().zip(&mut ends) {
        let number = format!("{}{}", if amount < 0 { "−" } else { "" }, count(amount.unsigned_abs()));
        icons::cell(scene, prize, (left + 0.4 * large, y), 1.1 * large);
        let bounds = scene.text(number, (left + large, y), large).bold().align(Align::Left).bounds();
        *end = bounds.x + bounds.width + 0.3 * em;
    }
    let mut start = left + 3.2 * large;
    if is_roomy {
        start +=
            scene.text("health", (ends[0], upper), small).ink(Ink::MUTED).align(Align::Left).bounds().width + 0.3 * em;
    }
    let bar = Rect { x: start, y: upper - 0.25 * em, width: right - start, height: 0.5 * em };
    let share = |health: i32| f64::from(health) / f64::from(FULL_HEALTH);
    scene.fill(Shape::Box(bar, 0.12 * em), Ink::RULE);
    let filled = Rect { width: bar.width * share(walker.health), ..bar };
    scene.fill(Shape::Box(filled, 0.12 * em), if walker.is_weak() { Ink::LOSS } else { Ink::series(3) });
    scene.stroke(Shape::Line(vec![bar.at(share(WEAK), -0.4), bar.at(share(WEAK), 1.4)]), Ink::TEXT, 1.0);

    let deaths = match (effect.dies, walker.deaths) {
        (true, _) => "dies now".into(),
        (_, 1) => "1 death".into(),
        (_, deaths) => format!("{} deaths", count(deaths)),
    };
    let free = right - ends[1] - text_width(&deaths, small);
    if is_roomy && free > 3.0 * em {
        scene.text("coins", (ends[1], lower), small).ink(Ink::MUTED).align(Align::Left);
    }
    if free > -0.3 * em {
        scene.text(deaths, (right, lower), small).ink(Ink::MUTED).align(Align::Right);
    }
}

fn draw_arena(scene: &mut Scene, layout: &Layout, snapshot: &Snapshot, previous: Option<&Snapshot>, time: f64) {
    // Prizes stay where they were until the agents have reached them.
    let (arena, ground) = (&snapshot.arena, &previous.unwrap_or(snapshot).arena);
    let size = arena.width - 2;
    // The margin holds the arrow of a move into the edge.
    let pitch = layout.arena.width / (size as f64 + 0.5);
    let grid = layout.arena.inset(0.25 * pitch);
    let square = |cell: usize| tile(grid, (size, size), (cell / arena.width - 1) * size + cell % arena.width - 1);
    scene.fill(Shape::Box(layout.arena, 0.5 * layout.em.min(pitch)), Ink::RULE);
    scene.fill(Shape::Box(grid, 0.1 * pitch), Ink::CARD);
    for share in (1..size).map(|line| line as f64 / size as f64) {
        scene.stroke(Shape::Line(vec![grid.at(share, 0.0), grid.at(share, 1.0)]), Ink::RULE, 0.8);
        scene.stroke(Shape::Line(vec![grid.at(0.0, share), grid.at(1.0, share)]), Ink::RULE, 0.8);
    }
    for cell in (0..size * size).map(|index| (index / size + 1) * arena.width + index % size + 1) {
        icons::cell(scene, ground.cells[cell], square(cell).centre(), pitch);
    }

    let (eased, places) = (time * time * (3.0 - 2.0 * time), arena.walkers.map(|walker| square(walker.cell).centre()));
    for (agent, here) in places.into_iter().enumerate() {
        let at = match previous {
            Some(before) if before.arena.walkers[agent].cell == arena.walkers[agent].cell => {
                towards(here, before.turn.moves[agent], 0.7 * pitch * eased.min(1.0 - eased))
            }
            Some(before) => between(square(before.arena.walkers[agent].cell).centre(), here, eased),
            None => here,
        };
        icons::walker(scene, agent, at, 0.82 * pitch, layout.small);
    }
    if previous.is_none() {
        let Snapshot { turn, .. } = snapshot;
        for (agent, here) in places.into_iter().enumerate() {
            let tip = towards(here, turn.moves[agent], 0.74 * pitch);
            scene.fill(Shape::arrowhead(here, tip, 0.32 * pitch), ink(agent));
        }
        if turn.effects[0].collides {
            let [a, b] = [0, 1].map(|agent| arena.destinations(arena.walkers[agent].cell)[turn.moves[agent]]);
            icons::cross(scene, between(square(a).centre(), square(b).centre(), 0.5), 0.3 * pitch);
        }
    }
}

fn draw_table(scene: &mut Scene, layout: &Layout, snapshot: &Snapshot) {
    let &Layout { em, small, is_roomy, table, entries, .. } = layout;
    let (ranks, turn) = (snapshot.arena.ranks(), snapshot.turn);
    let is_fair = fair_equilibria(&ranks);
    let title = match (turn.has_stakes, is_roomy) {
        (true, true) => "Ranks of A and B; 1 is best",
        (true, false) => "Ranks of A, B; 1 is best",
        (false, true) => "Nothing at stake: all ranks tie",
        (false, false) => "Nothing at stake: all tie",
    };
    scene.text(title, (entries.centre().0, table.y + 0.55 * em), small).bold().ink(Ink::MUTED);

    let margin = if is_roomy { 0.7 * em } else { 0.55 * em };
    for way in 0..4 {
        let beside = (entries.x - margin, layout.entry(4 * way).centre().1);
        let above = (layout.entry(way).centre().0, entries.y - margin);
        for (agent, at) in [beside, above].into_iter().enumerate() {
            icons::arrow(scene, way, at, 1.3 * margin, ink(agent));
        }
    }
    if is_roomy {
        icons::walker(scene, 0, (table.x + 0.7 * em, entries.centre().1), 1.35 * em, small);
        icons::walker(scene, 1, (entries.centre().0, entries.y - 1.55 * em), 1.35 * em, small);
    }

    for (joint, pair) in ranks.into_iter().enumerate() {
        let entry = layout.entry(joint);
        let stands_out = is_fair[joint] && turn.has_stakes;
        panel(scene, entry, 0.3 * em, if stands_out { (Ink::GAIN, Ink::CARD) } else { PLAIN });
        if stands_out {
            scene.fill(Shape::Box(entry, 0.3 * em), Ink::GAIN.faded(0.18));
        }
        if is_fair[joint] {
            let mark = if is_roomy { 0.8 * em } else { 0.6 * em };
            icons::star(scene, (entry.centre().0, entry.y + 0.85 * mark), mark);
        }
        if joint == turn.joint() {
            scene.stroke(Shape::Box(entry, 0.3 * em), Ink::of_role(Role::Reward).0, 0.17 * em);
        }

        let size = (0.32 * entry.width).min(0.42 * entry.height).clamp(small, 1.4 * em);

        for (agent, across) in [0.27, 0.73].into_iter().enumerate() {
            scene
                .text(pair[agent].to_string(), entry.at(across, if is_roomy { 0.6 } else { 0.66 }), size)
                .bold()
                .ink(ink(agent));
        }
    }

    let (mut x, y) = (table.x + if is_roomy { 0.2 * em } else { 0.0 }, table.y + table.height - 0.5 * em);
    let fair = match (turn.shortfall, is_roomy) {
        (Some(_), true) if table.width > 18.0 * em => "fair equilibrium",
        (Some(_), _) => "fair",
        (None, _) => "none",
    };
    icons::star(scene, (x + 0.5 * em, y), 0.8 * em);
    x += 1.5 * em + scene.text(fair, (x + 1.1 * em, y), small).ink(Ink::MUTED).align(Align::Left).bounds().width;
    let key = Shape::Box(Rect::around((x + 0.4 * em, y), 0.7 * em, 0.7 * em), 0.15 * em);
    scene.stroke(key, Ink::of_role(Role::Reward).0, 0.14 * em);
    let key = scene.text("played", (x + 1.1 * em, y), small).ink(Ink::MUTED).align(Align::Left).bounds();
    let paid = format!("r = {}", signed(turn.reward(snapshot.objective, snapshot.explained)));
    let half = text_width(&paid, small) / 2.0 + 0.45 * small;
    if snapshot.objective == Objective::Fairness && key.x + key.width + 2.0 * half < table.x + table.width {
        scene.pill(&paid, (table.x + table.width - half, y - 0.1 * em), small, Role::Reward);
    }
}

/// Draws what the explained agent sees and its Q for each move: now in row 0, and after the move in row 1.
fn draw_row(scene: &mut Scene, layout: &Layout, snapshot: &Snapshot, row: usize) {
    let (&Layout { em, small, is_roomy, .. }, (observation, q)) = (layout, snapshot.rows[row]);
    let (left, y) = layout.rows[row].at(0.0, 0.5);
    let (agent, when) = (snapshot.explained, ["now", "next"][row]);
    let (label, indent) = if is_roomy { (format!("{} sees {when}", AGENTS[agent]), 5.9) } else { (when.into(), 2.2) };
    scene.text(label, (left, y), small).bold().ink(ink(agent)).align(Align::Left);
    let pitch = (layout.observation_width() - (indent + 0.9) * em) / 2.0;
    for (kind, lead) in observation.leads.into_iter().enumerate() {
        let x = left + indent * em + kind as f64 * pitch;
        let spacing = if is_roomy { 1.15 * em } else { 0.92 * em };
        icons::cell(scene, PRIZES[kind], (x + 0.45 * spacing, y), 1.2 * spacing);
        icons::arrow(scene, lead.way, (x + 1.45 * spacing, y), 0.7 * spacing, Ink::TEXT);
        scene.text(PROSPECTS[lead.prospect], (x + 2.0 * spacing, y), small).ink(Ink::MUTED).align(Align::Left);
    }
    scene.text("Q", (left + layout.observation_width() - 0.55 * em, y), em).bold().is_maths = true;

    let best = q.into_iter().fold(f64::NEG_INFINITY, f64::max);
    for (way, value) in q.into_iter().enumerate() {
        let is_term = snapshot.objective != Objective::Nothing
            && if row == 0 { way == snapshot.turn.moves[agent] } else { value == best };
        let (colours, entry) = (Ink::of_role([Role::Subject, Role::Evidence][row]), layout.q(row, way));
        let text = if is_term { colours.0 } else { Ink::TEXT };
        panel(scene, entry, 0.3 * em, if is_term { colours } else { PLAIN });
        icons::arrow(scene, way, (entry.x + 0.55 * em, y), 0.6 * em, Ink::MUTED);
        let fits = |number: &String| text_width(number, small) <= entry.width - 1.1 * em;
        let number = [2, 1].map(|decimals| fixed(value, decimals)).into_iter().find(fits).unwrap_or(fixed(value, 0));
        scene.text(number, (entry.x + entry.width - 0.25 * em, y), small).ink(text).align(Align::Right).bold = is_term;
    }
}
