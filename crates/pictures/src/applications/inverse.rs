//! The park twice: as it truly is, with the walks, and as the learner sees it.

mod table;

use qboard_applications::inverse::park::{Ground, HEIGHT, WIDTH};
use qboard_applications::inverse::report::{Snapshot, Tile};
use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral::fixed;
use qboard_engine::worlds::Direction;
use qboard_scene::{Align, Ink, Paint, Point, Rect, Scene, Shape, Stage, text_width};

use crate::applications::DrawOptions;

/// Where the parts of the picture stand.
struct Layout {
    maps: [Rect; 2],
    table: Rect,
}

impl Layout {
    fn new(Stage { width, height, em }: Stage) -> Self {
        let (title, gap) = (1.5 * em, 0.9 * em);
        let across = (width - gap) / 2.0;
        // Cells stretch a little, so that a tall stage is filled too.
        let down = (height - title - (0.33 * height).max(8.2 * em)).clamp(0.0, 1.15 * across);
        let top = title + down + 0.5 * em;
        Self {
            maps: [0.0, across + gap].map(|x| Rect { x, y: title, width: across, height: down }),
            table: Rect { x: 0.0, y: top, width, height: (height - top).min(15.0 * em) },
        }
    }
}

fn square(map: Rect, cell: usize) -> Rect {
    let (width, height) = (map.width / WIDTH as f64, map.height / HEIGHT as f64);
    Rect { x: map.x + (cell % WIDTH) as f64 * width, y: map.y + (cell / WIDTH) as f64 * height, width, height }
}

fn side(rect: Rect) -> f64 {
    rect.width.min(rect.height)
}

fn rounded(square: Rect) -> Shape {
    Shape::Box(square.inset(0.03 * side(square)), 0.1 * side(square))
}

pub fn part_at(snapshot: &Snapshot, stage: Stage, point: Point) -> Option<Part> {
    let layout = Layout::new(stage);
    let is_under = |tile: &Tile| layout.maps.iter().any(|&map| square(map, tile.cell).contains(point));
    let column = if snapshot.has_reward && !snapshot.is_by_cell { table::ground_at(layout.table, point) } else { None };
    snapshot.tiles.iter().position(|tile| is_under(tile) || Some(tile.ground) == column).map(Part::State)
}

pub fn draw(snapshot: &Snapshot, previous: Option<&Snapshot>, options: DrawOptions) -> Scene {
    let (mut scene, stage) = (Scene::default(), options.stage);
    let layout = Layout::new(stage);
    let [truth, learned] = layout.maps;
    let titles = [
        ("The truth", if snapshot.reader.is_some() { "and your walks" } else { "and the walks" }),
        if snapshot.has_reward { ("Recovered", "from the walks") } else { ("Copied", "from the walks") },
    ];
    for (map, (title, note)) in layout.maps.into_iter().zip(titles) {
        let (x, y) = (map.x + 2.0, 0.65 * stage.em);
        let size = if stage.width < 30.0 * stage.em { 0.9 * stage.em } else { stage.em };
        scene.text(title, (x, y), size).bold().align(Align::Left);
        let x = x + text_width(title, size) + 0.4 * size;
        if x + text_width(note, stage.small()) < map.x + map.width {
            scene.text(note, (x, y), stage.small()).ink(Ink::MUTED).align(Align::Left);
        }
        for wall in (0..WIDTH * HEIGHT).filter(|&cell| snapshot.tiles.iter().all(|tile| tile.cell != cell)) {
            scene.fill(rounded(square(map, wall)), Ink::WALL);
        }
    }

    for (state, tile) in snapshot.tiles.iter().enumerate() {
        let (left, right) = (square(truth, tile.cell), square(learned, tile.cell));
        let before = previous.map_or(tile.reward, |previous| previous.tiles[state].reward);
        draw_floor(&mut scene, left, tile.ground, tile.true_reward);
        draw_floor(&mut scene, right, tile.ground, before + options.time * (tile.reward - before));
        draw_moves(&mut scene, left.centre(), side(left), &tile.true_moves);
        draw_learned(&mut scene, right, tile, snapshot.is_by_cell, stage);

        let line = 0.05 * side(right);
        if tile.is_subject {
            scene.stroke(rounded(right), Ink::of_role(Role::Subject).0, 0.7 * line.max(2.0));
        }
        // What was seen comes from the walks, and all else from the learner's side.
        if let Some(lit) = options.lit.filter(|lit| lit.sources.iter().any(|source| source.part == Part::State(state)))
        {
            let square = if lit.role == Role::Reward { left } else { right };
            scene.stroke(rounded(square), Ink::of_role(lit.role).0, 1.5 * line.max(2.0));
        }
    }
    draw_walks(&mut scene, truth, snapshot);
    table::draw(&mut scene, layout.table, snapshot, options);
    scene
}

/// The colour of a reward on both maps. The scale flattens out, so that a shaped goal does not wash out the rest.
fn shade(reward: f64) -> Paint {
    (if reward < 0.0 { Ink::LOSS } else { Ink::GAIN }).faded(0.95 * (reward.abs() / 7.0).tanh())
}

fn draw_floor(scene: &mut Scene, square: Rect, ground: Ground, reward: f64) {
    scene.fill(rounded(square), Ink::CARD);
    scene.stroke(rounded(square), Ink::RULE, 1.0);
    scene.fill(rounded(square), shade(reward));
    if ground == Ground::Goal {
        scene.stroke(rounded(square.inset(0.06 * side(square))), Ink::TEXT, 1.2);
        draw_sign(scene, square.at(0.5, 0.44), 0.4 * side(square), ground, Ink::TEXT.into());
    } else if ground != Ground::Path {
        draw_sign(scene, square.at(0.78, 0.21), 0.25 * side(square), ground, Ink::TEXT.faded(0.7));
    }
}

/// Draws the sign for a kind of ground: a bare slab, a tuft, ripples or a flag.
pub fn draw_sign(scene: &mut Scene, (x, y): Point, size: f64, ground: Ground, paint: Paint) {
    let at = |(across, down): Point| (x + across * size, y + down * size);
    let width = (0.09 * size).max(1.0);
    match ground {
        Ground::Path => {
            scene.stroke(Shape::Box(Rect::around((x, y), 0.8 * size, 0.8 * size), 0.15 * size), paint, width)
        }
        Ground::Grass => {
            for (lean, top) in [(-1.0, -0.2), (0.0, -0.42), (1.0, -0.2)] {
                let blade = [(0.16 * lean, 0.4), (0.24 * lean, 0.08), (0.45 * lean, top)];
                scene.stroke(Shape::Line(blade.map(at).into()), paint, width);
            }
        }
        Ground::Mud => {
            for level in [-0.18, 0.2] {
                let ripple =
                    (0..=12).map(|k| at((f64::from(k) / 12.0 - 0.5, level + 0.1 * (0.79 * f64::from(k)).sin())));
                scene.stroke(Shape::Line(ripple.collect()), paint, width);
            }
        }
        Ground::Goal => {
            scene.stroke(Shape::Line(vec![at((-0.3, 0.5)), at((-0.3, -0.5))]), paint, width);
            scene.fill(Shape::Polygon([(-0.3, -0.5), (0.48, -0.2), (-0.3, 0.1)].map(at).into()), paint);
        }
    }
}

/// Draws one arrowhead in the middle of a cell, or smaller ones around it for tied moves.
fn draw_moves(scene: &mut Scene, (x, y): Point, size: f64, moves: &[bool]) {
    let count = moves.iter().filter(|&&taken| taken).count();
    let (reach, length) = if count == 1 { (0.11, 0.2) } else { (0.2, 0.13) };
    for (direction, _) in Direction::CLOCKWISE.into_iter().zip(moves).filter(|(_, taken)| **taken) {
        let (across, down) = direction.offset();
        let tip = (x + reach * size * across as f64, y + reach * size * down as f64);
        scene.fill(Shape::arrowhead((x, y), tip, length * size), Ink::TEXT.faded(if count == 4 { 0.4 } else { 1.0 }));
    }
}

fn draw_learned(scene: &mut Scene, square: Rect, tile: &Tile, is_by_cell: bool, stage: Stage) {
    let label = fixed(tile.reward, usize::from(tile.reward.abs() < 9.95));
    let has_number = is_by_cell && side(square) > 2.9 * stage.em && text_width(&label, stage.small()) < square.width;
    let centre = square.at(0.5, if has_number { 0.42 } else { 0.5 });
    if tile.has_wrong_move() && tile.moves.contains(&false) {
        scene.fill(Shape::Circle(centre, 0.23 * side(square)), Ink::CARD);
        scene.stroke(Shape::Circle(centre, 0.23 * side(square)), Ink::TEXT, 1.2);
    }
    draw_moves(scene, centre, side(square), &tile.moves);
    if has_number {
        scene.text(label, square.at(0.5, 0.78), stage.small());
    }
}

/// Draws each walk in a lane of its own, clear of the arrows and the signs. A small ring is a bump into a wall.
fn draw_walks(scene: &mut Scene, map: Rect, snapshot: &Snapshot) {
    const LANES: [f64; 5] = [0.17, 0.29, 0.41, 0.23, 0.35];
    let (ink, size) = (Ink::of_role(Role::Reward).0, side(square(map, 0)));
    let width = (0.028 * size).max(1.1);
    let place = |state: usize, lane: f64| square(map, snapshot.tiles[state].cell).at(0.5 - lane, 0.5 + lane);
    for (walk, &lane) in snapshot.walks.iter().zip(LANES.iter().cycle()) {
        let mut points: Vec<Point> = walk.iter().map(|&state| place(state, lane)).collect();
        for bump in points.windows(2).filter(|pair| pair[0] == pair[1]) {
            scene.stroke(Shape::Circle(bump[0], 0.06 * size), ink, 0.8 * width);
        }
        scene.fill(Shape::Circle(points[0], 0.075 * size), ink);
        points.dedup();
        if let [.., from, ref mut tip] = points[..] {
            // It stops at the edge of the goal, to leave the flag alone.
            let goal = &snapshot.tiles[walk[walk.len() - 1]];
            if goal.ground == Ground::Goal {
                let (left, bottom) = square(map, goal.cell).at(0.1, 0.9);
                *tip = if from.0 == tip.0 { (tip.0, bottom) } else { (left, tip.1) };
            }
            scene.fill(Shape::arrowhead(from, *tip, 0.11 * size), ink);
            scene.stroke(Shape::Line(points), ink.faded(0.85), width);
        }
    }
    if let Some(state) = snapshot.reader {
        let centre = square(map, snapshot.tiles[state].cell).centre();
        scene.fill(Shape::Circle(centre, 0.29 * size), Ink::CARD);
        scene.fill(Shape::Circle(centre, 0.24 * size), ink);
        scene.fill(Shape::Circle((centre.0, centre.1 - 0.07 * size), 0.065 * size), Ink::CARD);
        scene.fill(
            Shape::Box(Rect::around((centre.0, centre.1 + 0.08 * size), 0.24 * size, 0.12 * size), 0.06 * size),
            Ink::CARD,
        );
    }
}
