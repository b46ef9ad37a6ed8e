//! Draws the race: a lane for each robot, whose floor passes under it.

use crate::applications::DrawOptions;
use qboard_applications::crawler::body::{Body, HEIGHT, LENGTH, joints, sweep};
use qboard_applications::crawler::report::Racer;
use qboard_engine::numeral::fixed;
use qboard_scene::{Align, Ink, Point, Rect, Scene, Shape, clipped, text_width};

/// The distance between marks on the floor, in centimetres.
const MARKS: f64 = 10.0;

pub fn draw(scene: &mut Scene, room: Rect, before: &[Racer; 3], racers: &[Racer; 3], options: DrawOptions) {
    let (em, small, time) = (options.stage.em, options.stage.small(), options.time);
    let robots = [0, 1, 2].map(|lane| Robot::moving(&before[lane], &racers[lane], time));
    let (gap, floor) = (0.35 * em, 1.75 * small);
    let height = (room.height - 2.0 * gap) / 3.0;
    let is_roomy = room.width > 21.0 * em;
    let key_size = if is_roomy { 1.4 * em } else { 1.05 * em };

    // All lanes share one scale, at which the longest arm fits.
    let longest = racers.iter().fold(1.0, |longest, racer| racer.arm.max(longest));
    let (length, tallest) = (LENGTH + 35.0 * longest, HEIGHT + 15.0 * longest);
    let scale = ((height - floor - 1.3 * key_size) / tallest).min(0.62 * room.width / length).max(0.1);
    let slack = (room.width - scale * length - em) / 2.0;
    let middle = robots.iter().map(|robot| robot.distance).sum::<f64>() / 3.0;

    for (lane, (robot, racer)) in robots.iter().zip(racers).enumerate() {
        let card = Rect { y: room.y + lane as f64 * (height + gap), height, ..room };
        let (ink, ground) = (Ink::series(usize::from(lane == 2)), card.y + height - floor);
        let (left, right, outline) = (card.x + 0.55 * em, card.x + card.width - 0.55 * em, Shape::Box(card, 0.45 * em));
        scene.fill(outline.clone(), Ink::CARD);
        scene.fill(Shape::Box(Rect { y: ground, height: floor, ..card }, 0.45 * em), Ink::RULE);
        scene.fill(Shape::Box(Rect { y: ground, height: floor / 2.0, ..card }, 0.0), Ink::RULE);
        match lane {
            0 => scene.dash(outline, Ink::FAINT, 1.5),
            _ => scene.stroke(outline, Ink::RULE, 1.0),
        }

        // A small lead is drawn to scale. A large one is squeezed, so that nobody leaves the picture.
        let tail = card.x + 0.5 * em + slack * (1.0 + libm::tanh(scale * (robot.distance - middle) / slack));
        scene.stroke(Shape::Line(vec![(card.x, ground), (card.x + card.width, ground)]), Ink::MUTED, 1.2);
        let mut x = card.x + (tail - card.x - scale * robot.distance).rem_euclid(scale * MARKS);
        while x < card.x + card.width {
            scene.stroke(Shape::Line(vec![(x, ground), (x, ground + 0.3 * small)]), Ink::MUTED, 1.2);
            x += scale * MARKS;
        }
        robot.draw(scene, (tail, ground), scale, ink, lane == 0);

        let (top, bottom, gone) = (card.y + 0.85 * key_size, ground + 0.59 * floor, racer.distance_text());
        let size = if is_roomy { em } else { small };
        let name = clipped(&racer.name, size, right - left - text_width(&gone, key_size) - 2.0);
        scene.text(name, (left, top), size).bold().ink(ink).align(Align::Left);
        scene.text(gone, (right, top), key_size).bold().align(Align::Right);
        let pace = if is_roomy { racer.speed_text() } else { format!("{}/move", fixed(racer.speed, 2)) };
        let build = clipped(&racer.body_text(), small, right - left - text_width(&pace, small));
        scene.text(build, (left, bottom), small).align(Align::Left);
        scene.text(pace, (right, bottom), small).bold().align(Align::Right);
    }
}

/// A robot at one instant of a move.
struct Robot {
    body: Body,
    elbow: Point,
    hand: Point,
    distance: f64,
}

impl Robot {
    /// The robot at `time` within a move. Only the joints are interpolated, so a hand that grips stays on its spot.
    fn moving(before: &Racer, racer: &Racer, time: f64) -> Self {
        let body = Body { arm: racer.arm, friction: racer.friction };
        let [elbow, hand] = joints(before.pose, racer.pose, time).map(|joint| body.place(joint));
        Self { body, elbow, hand, distance: before.distance + body.travel(&sweep(before.pose, racer.pose, time)) }
    }

    /// Draws the robot. A simulated one is only an outline.
    fn draw(&self, scene: &mut Scene, tail: Point, scale: f64, ink: Ink, is_simulated: bool) {
        let (sin, cos) = libm::sincos(libm::atan2(-self.hand.1, self.hand.0).max(0.0));
        let at = |(x, y): Point| (tail.0 + scale * (x * cos - y * sin), tail.1 - scale * (x * sin + y * cos));
        let hull = [(0.0, 0.0), (LENGTH - 2.0, 0.0), (LENGTH, 2.0), (LENGTH, HEIGHT), (4.0, HEIGHT), (0.0, 8.0)];
        let hull = Shape::Polygon(hull.map(at).into());
        scene.stroke(Shape::Line(vec![at((7.0, HEIGHT)), at((5.5, HEIGHT + 4.0))]), ink, 0.5 * scale);
        scene.fill(Shape::Circle(at((5.5, HEIGHT + 4.0)), scale), ink);
        scene.fill(hull.clone(), ink.faded(if is_simulated { 0.06 } else { 0.35 }));
        scene.stroke(hull, ink, 0.6 * scale);
        scene.fill(Shape::Circle(at((17.5, 7.0)), 2.4 * scale), Ink::CARD);
        scene.stroke(Shape::Circle(at((17.5, 7.0)), 2.4 * scale), ink, 0.4 * scale);
        scene.fill(Shape::Circle(at((18.3, 7.0)), 1.1 * scale), Ink::TEXT);

        // The pad of the hand rests on the floor, not in it.
        let (shoulder, elbow, tip) = (at((LENGTH, HEIGHT)), at(self.elbow), at(self.hand));
        let hand = (tip.0, tip.1 - 1.3 * scale);
        let arm = Shape::Line(vec![shoulder, elbow, hand]);
        scene.stroke(arm.clone(), ink, 2.2 * scale);
        if is_simulated {
            scene.stroke(arm, Ink::CARD, 1.1 * scale);
        }
        for joint in [shoulder, elbow] {
            scene.fill(Shape::Circle(joint, 1.9 * scale), ink);
            scene.fill(Shape::Circle(joint, 0.9 * scale), Ink::CARD);
        }
        let is_down = self.hand.1 < 0.0;
        let grips = is_down && libm::hypot(self.hand.0, self.hand.1) <= self.body.grip();
        scene.fill(Shape::Circle(hand, 1.4 * scale), if grips { Ink::TEXT } else { Ink::CARD });
        scene.stroke(Shape::Circle(hand, 1.4 * scale), Ink::TEXT, 0.4 * scale);
        // A hand that slides leaves skid marks.
        if is_down && !grips {
            for (across, up) in [(3.0, 1.0), (3.8, 2.4)] {
                let point = |further: f64| (tip.0 + (across + further) * scale, tip.1 - up * scale);
                scene.stroke(Shape::Line(vec![point(0.0), point(3.0)]), Ink::MUTED, 0.45 * scale);
            }
        }
    }
}
