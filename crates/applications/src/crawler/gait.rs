//! A gait is a loop of poses. It is written as its first pose and its moves: "B2: out, down 2, in, up 2".

use qboard_engine::{Result, fail, quoted};

use super::body::{Body, sweep};
use super::poses::{self, ACTIONS};

const MOST_MOVES: usize = 100;

#[derive(PartialEq)]
pub struct Gait {
    /// The poses in order. The first follows the last.
    pub poses: Vec<usize>,
}

impl Gait {
    pub fn read(text: &str) -> Result<Self> {
        let mut words = text.split([' ', ',', ':', ';', '\n', '\t']).filter(|word| !word.is_empty()).peekable();
        let first = words.next().unwrap_or_default();
        let Some(start) = (0..poses::COUNT).find(|&pose| poses::name(pose).eq_ignore_ascii_case(first)) else {
            fail!("gait must begin with a pose from A1 to D5, as in \"B2: out, down 2, in, up 2\"")
        };
        let (mut pose, mut poses) = (start, Vec::new());
        while let Some(word) = words.next() {
            let Some(action) = ACTIONS.iter().position(|action| action.eq_ignore_ascii_case(word)) else {
                fail!("gait has {} where up, down, in or out should be", quoted(word))
            };
            let times = words.peek().and_then(|word| word.parse::<u32>().ok());
            words.next_if(|_| times.is_some());
            for _ in 0..times.unwrap_or(1) {
                let Some(next) = poses::after(pose, action) else {
                    fail!("gait cannot go {} from {}: the joint is at its limit", ACTIONS[action], poses::name(pose))
                };
                poses.push(std::mem::replace(&mut pose, next));
            }
        }
        if !(1..=MOST_MOVES).contains(&poses.len()) {
            fail!("gait must have 2 to {MOST_MOVES} moves after its first pose");
        }
        if pose != start {
            fail!("gait ends in {}, but must come back to {} to repeat", poses::name(pose), poses::name(start));
        }
        Ok(Self { poses })
    }

    /// The loop that a policy falls into from `pose`, starting at its lowest-numbered pose.
    pub fn settled(mut pose: usize, policy: &dyn Fn(usize) -> usize) -> Self {
        let mut poses = Vec::new();
        while !poses.contains(&pose) {
            poses.push(pose);
            pose = policy(pose);
        }
        poses.drain(..poses.iter().position(|&seen| seen == pose).unwrap_or(0));
        let lowest = (0..poses.len()).min_by_key(|&index| poses[index]).unwrap_or(0);
        poses.rotate_left(lowest);
        Self { poses }
    }

    /// The pose after this many moves.
    pub fn pose(&self, moves: u64) -> usize {
        self.poses[(moves % self.poses.len() as u64) as usize]
    }

    /// The gait's speed with this body, in centimetres a move.
    pub fn speed(&self, body: Body) -> f64 {
        self.moves().map(|(from, to)| body.travel(&sweep(from, to, 1.0))).sum::<f64>() / self.poses.len() as f64
    }

    /// The gait as text that [`Self::read`] accepts.
    pub fn written(&self) -> String {
        let action = |(from, to)| (0..ACTIONS.len()).find(|&action| poses::after(from, action) == Some(to));
        let actions: Vec<_> = self.moves().filter_map(action).collect();
        let word = |same: &[usize]| match same.len() {
            1 => ACTIONS[same[0]].to_owned(),
            times => format!("{} {times}", ACTIONS[same[0]]),
        };
        let words: Vec<_> = actions.chunk_by(usize::eq).map(word).collect();
        format!("{}: {}", poses::name(self.poses[0]), words.join(", "))
    }

    fn moves(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.poses.len() as u64).map(|moves| (self.pose(moves), self.pose(moves + 1)))
    }
}

/// The speed of the best of all gaits, by Karp's algorithm for the cycle of highest mean.
pub fn fastest(body: Body) -> f64 {
    const N: usize = poses::COUNT;
    let moves: Vec<_> = poses::choices().map(|(from, _, to)| (from, to, body.travel(&sweep(from, to, 1.0)))).collect();
    // The furthest that so many moves can go, ending in each pose.
    let mut furthest = [[f64::NEG_INFINITY; N]; N + 1];
    furthest[0] = [0.0; N];
    for length in 0..N {
        for &(from, to, gain) in &moves {
            furthest[length + 1][to] = furthest[length + 1][to].max(furthest[length][from] + gain);
        }
    }
    let mean = |pose: usize, length: usize| (furthest[N][pose] - furthest[length][pose]) / (N - length) as f64;
    (0..N).map(|pose| (0..N).map(|length| mean(pose, length)).fold(f64::INFINITY, f64::min)).fold(0.0, f64::max)
}
