//! The simulated robot as an [`Environment`], which is all that a learner sees of it.
//!
//! - State: the pose of the arm.
//! - Actions: one joint turns by one notch.
//! - Rewards: the centimetres that a move gains.
//! - Start: a random pose, in a body that is drawn anew for each episode.
//! - End: crawling never terminates, so an episode is cut off after ten moves.

use std::ops::Range;
use std::rc::Rc;

use qboard_engine::environment::{Ending, Environment, Transition};
use qboard_engine::random::Random;

use super::body::Body;
use super::{Track, poses};

/// The number of moves in an episode.
const EPISODE: u64 = 10;

#[derive(Clone)]
pub struct SimulatedRobot {
    track: Rc<Track>,
    /// The largest share by which an episode's body differs from the track's simulated one.
    pub variety: f64,
    random: Random,
    body: Body,
    pose: usize,
    /// The moves made so far in this session of training, and how many it has.
    moves: u64,
    session_length: u64,
}

impl SimulatedRobot {
    pub fn new(track: Rc<Track>, variety: f64, session_length: u64, random: Random) -> Self {
        Self { body: track.simulated, track, variety, random, pose: 0, moves: 0, session_length }
    }

    /// Starts a session of training in `pose`. The session's last move cuts its episode off.
    pub fn start_session(&mut self, pose: usize) {
        (self.body, self.pose, self.moves) = (self.draw_body(), pose, 0);
    }

    pub fn session_length(&self) -> u64 {
        self.session_length
    }

    pub fn moves_left(&self) -> u64 {
        self.session_length - self.moves
    }

    fn draw_body(&mut self) -> Body {
        self.track.simulated.varied(self.variety, &mut self.random)
    }
}

impl Environment for SimulatedRobot {
    type State = usize;

    fn state(&self) -> &usize {
        &self.pose
    }

    fn choices(&self) -> Range<usize> {
        self.track.space.choices(self.pose)
    }

    fn step(&mut self, choice: usize) -> Transition {
        let &(next, ref sweep) = &self.track.outcomes[choice];
        let (state, reward) = (self.pose, self.body.travel(sweep));
        (self.pose, self.moves) = (next, self.moves + 1);
        let is_cut_off = self.moves.is_multiple_of(EPISODE) || self.moves == self.session_length;
        if is_cut_off {
            (self.body, self.pose) = (self.draw_body(), self.random.below(poses::COUNT));
        }
        Transition { state, choice, reward, next, ending: is_cut_off.then_some(Ending::Truncated) }
    }
}
