//! The mechanics, seen from the side, in centimetres. Moves are slow, so nothing has momentum.
//!
//! The robot is a box with an arm at its top front corner. Points are measured from its tail, the bottom rear
//! corner, forwards and upwards along the box. A hand that reaches below the box tips it up on its tail.

use qboard_engine::random::Random;

use super::poses::COLUMNS;

pub const LENGTH: f64 = 24.0;
pub const HEIGHT: f64 = 12.0;
const UPPER_ARM: f64 = 16.0;
const FOREARM: f64 = 22.0;
const TAIL_FRICTION: f64 = 0.2;
/// A move is followed in this many straight pieces.
const PIECES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub struct Body {
    /// The length of the arm, as a multiple of the usual one.
    pub arm: f64,
    /// The coefficient of friction between the hand and the floor.
    pub friction: f64,
}

/// A position in centimetres, forwards and upwards.
pub type Point = (f64, f64);

/// The path of the hand of a usual arm, from its shoulder.
pub type Sweep = [Point; PIECES + 1];

/// The elbow and the hand of a usual arm, from its shoulder, a `share` of the way between two poses.
pub fn joints(from: usize, to: usize, share: f64) -> [Point; 2] {
    let notches = |pose: usize| ((pose % COLUMNS) as f64, (pose / COLUMNS) as f64);
    let (column, row) = interpolate(notches(from), notches(to), share);
    let (raised, bent) = ((50.0 - 12.0 * row).to_radians(), (130.0 - 25.0 * column).to_radians());
    let elbow = (UPPER_ARM * libm::cos(raised), UPPER_ARM * libm::sin(raised));
    [elbow, (elbow.0 + FOREARM * libm::cos(raised - bent), elbow.1 + FOREARM * libm::sin(raised - bent))]
}

/// The path of the hand over the first `share` of a move.
pub fn sweep(from: usize, to: usize, share: f64) -> Sweep {
    std::array::from_fn(|piece| joints(from, to, share * piece as f64 / PIECES as f64)[1])
}

fn interpolate(from: Point, to: Point, share: f64) -> Point {
    let along = |from: f64, to: f64| from + share * (to - from);
    (along(from.0, to.0), along(from.1, to.1))
}

impl Body {
    /// Draws a body whose arm and friction are each off by a share of up to `variety`.
    pub fn varied(self, variety: f64, random: &mut Random) -> Self {
        let mut factor = || 1.0 + variety * (2.0 * random.unit() - 1.0);
        Self { arm: self.arm * factor(), friction: self.friction * factor() }
    }

    /// Where a point of the usual arm is on this body, from its tail.
    pub fn place(self, (forwards, upwards): Point) -> Point {
        (LENGTH + self.arm * forwards, HEIGHT + self.arm * upwards)
    }

    /// How far from the tail the hand still grips. At a span x it bears a share w = (LENGTH / 2) / x of the weight,
    /// and the tail slides first while friction × w > TAIL_FRICTION × (1 − w). Further out, the hand slides instead.
    pub fn grip(self) -> f64 {
        LENGTH / 2.0 * (1.0 + self.friction / TAIL_FRICTION)
    }

    /// How far the tail moves forwards. While the hand grips, that is as much as the span between them shrinks.
    pub fn travel(self, sweep: &Sweep) -> f64 {
        let grip = self.grip();
        let span = |(x, y): Point| (x * x + y * y).sqrt().min(grip);
        let piece = |ends: &[Point]| {
            let (from, to) = (self.place(ends[0]), self.place(ends[1]));
            let touch = || interpolate(from, to, from.1 / (from.1 - to.1));
            match (from.1 < 0.0, to.1 < 0.0) {
                (false, false) => 0.0,
                (false, true) => span(touch()) - span(to),
                (true, false) => span(from) - span(touch()),
                (true, true) => span(from) - span(to),
            }
        };
        sweep.windows(2).map(piece).sum()
    }
}
