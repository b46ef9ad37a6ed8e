//! The two doors, what was heard or found behind them, and the belief as a bar.

use qboard_applications::tiger::report::Doors;
use qboard_applications::tiger::{Action, Side, Turn, nearest_listed};
use qboard_engine::expr::{Part, Role};
use qboard_engine::numeral::{count, fixed, short, signed};
use qboard_scene::{Align, Ink, Point, Rect, Scene, Shape, Stage};

use super::{art, ink_of, is_lit};
use crate::applications::DrawOptions;

/// Where the parts of the picture stand.
struct Layout {
    doors: [Rect; 2],
    /// The room between the doors.
    middle: Rect,
    bar: Rect,
}

impl Layout {
    fn new(Stage { width, height, em }: Stage) -> Self {
        let (above, below) = (1.9 * em, 5.2 * em);
        let tall = (height - above - below).min(0.5 * width).max(em);
        let (wide, y) = ((0.68 * tall).min(0.3 * width), above + (height - above - below - tall).max(0.0) / 2.0);
        let middle = Rect::around((width / 2.0, y + tall / 2.0), (width - 2.0 * wide - em).min(13.0 * em), tall);
        let doors = [middle.x - wide, middle.x + middle.width].map(|x| Rect { x, y, width: wide, height: tall });
        let bar = Rect { x: doors[0].x, y: y + tall + 2.2 * em, width: middle.width + 2.0 * wide, height: 1.1 * em };
        Self { doors, middle, bar }
    }
}

/// The action that a click makes: a door opens, and the ear between the doors listens.
pub fn action_at(stage: Stage, point: Point) -> Option<Action> {
    let layout = Layout::new(stage);
    let door = Side::BOTH.into_iter().find(|&side| layout.doors[side as usize].contains(point));
    door.map(Action::Open).or_else(|| layout.middle.contains(point).then_some(Action::Listen))
}

pub fn part_at(doors: &Doors, stage: Stage, point: Point) -> Option<Part> {
    let bar = Layout::new(stage).bar;
    let distance = |belief: &f64| (bar.at(*belief, 0.0).0 - point.0).abs();
    let beliefs = [doors.belief, doors.last?.belief_before];
    let nearest = beliefs.into_iter().min_by(|one, other| distance(one).total_cmp(&distance(other)))?;
    bar.inset(-stage.em).contains(point).then(|| Part::State(nearest_listed(nearest)))
}

pub fn draw(doors: &Doors, is_moving: bool, options: DrawOptions) -> Scene {
    let (mut scene, stage, layout) = (Scene::default(), options.stage, Layout::new(options.stage));
    let time = if is_moving { options.time } else { 1.0 };
    // A quiz asks for the new belief, so the picture keeps the old one.
    let belief = match doors.last {
        Some(turn) if options.conceals => turn.belief_before,
        Some(turn) => turn.belief_before + time * (doors.belief - turn.belief_before),
        None => doors.belief,
    };
    for (side, probability) in Side::BOTH.into_iter().zip([belief, 1.0 - belief]) {
        let frame = layout.doors[side as usize];
        let above = (frame.centre().0, frame.y - stage.em);
        match doors.last {
            Some(Turn { action: Action::Open(door), side: tiger, reward, .. }) if door == side => {
                art::open_door(&mut scene, frame, side, time);
                let (centre, size) = (frame.at(if side == Side::Left { 0.57 } else { 0.43 }, 0.55), 0.74 * frame.width);
                if tiger == side {
                    art::tiger(&mut scene, centre, size)
                } else {
                    art::treasure(&mut scene, centre, size)
                }
                scene.pill(&signed(reward), above, stage.em, Role::Reward);
            }
            Some(Turn { action: Action::Open(_), side: tiger, .. }) => {
                art::closed_door(&mut scene, frame, side, f64::from(u8::from(tiger == side)))
            }
            _ => {
                art::closed_door(&mut scene, frame, side, probability);
                let growls = doors.heard[side as usize];
                let label = format!("{} growl{}", count(growls), if growls == 1 { "" } else { "s" });
                scene.text(label, above, stage.em).ink(if growls == 0 { Ink::MUTED } else { Ink::TEXT });
            }
        }
    }
    draw_middle(&mut scene, layout.middle, doors, time, options);
    draw_belief(&mut scene, layout.bar, doors, belief, options);
    scene
}

/// Draws the listener, with the score above and the advice below.
fn draw_middle(scene: &mut Scene, room: Rect, doors: &Doors, time: f64, options: DrawOptions) {
    let (em, small, (x, y)) = (options.stage.em, options.stage.small(), room.centre());
    scene.text("Total reward", (x, room.y - em), small).ink(Ink::MUTED);
    scene.text(short(doors.total_reward), (x, room.y + 0.5 * em), 1.4 * em).bold();
    let size = (0.3 * room.width).min(0.3 * room.height);
    art::ear(scene, (x, y), size);
    if let Some(Turn { action: Action::Listen, side, .. }) = doors.last {
        let door = room.at(f64::from(side as u8), 0.5);
        art::growl(scene, door, time * (x - door.0).signum() * (room.width - size) / 2.0, size);
    }
    if let Some(action) = doors.advice.filter(|_| !options.conceals) {
        let bottom = room.y + room.height;
        scene.text("Best next move", (x, bottom - 1.8 * em), small).ink(Ink::MUTED);
        scene.text(action.title(), (x, bottom - 0.6 * em), em).bold().ink(ink_of(action));
    }
}

/// Draws a bar that is split at the `shown` belief, with a mark where the last move found it.
fn draw_belief(scene: &mut Scene, bar: Rect, doors: &Doors, shown: f64, options: DrawOptions) {
    let (em, (strong, wash)) = (options.stage.em, Ink::of_role(Role::Subject));
    scene.fill(Shape::Box(bar, 0.0), wash);
    scene.fill(Shape::Box(Rect { width: shown * bar.width, ..bar }, 0.0), strong);
    let is_subject = is_lit(options, Role::Subject, doors.belief);
    scene.stroke(Shape::Box(bar, 0.0), strong, if is_subject { 0.25 * em } else { 1.0 });
    let (belief, y) = (if options.conceals { shown } else { doors.belief }, bar.y - 0.9 * em);
    scene.text(format!("Left {}", fixed(belief, 4)), (bar.x, y), 1.1 * em).bold().ink(strong).align(Align::Left);
    scene.text(format!("Right {}", fixed(1.0 - belief, 4)), (bar.x + bar.width, y), 1.1 * em).align(Align::Right);

    let Some(Turn { belief_before, .. }) = doors.last else { return };
    let (x, y) = bar.at(belief_before, 1.0);
    let size = if is_lit(options, Role::Evidence, belief_before) { 0.9 * em } else { 0.55 * em };
    let ink = Ink::of_role(Role::Evidence).0;
    scene.fill(Shape::arrowhead((x, y + em), (x, y + 1.0), size), ink);
    let x = x.max(bar.x + 3.3 * em).min(bar.x + bar.width - 3.3 * em);
    scene.text(format!("before: {}", fixed(belief_before, 4)), (x, y + 1.3 * em), options.stage.small()).ink(ink);
}
