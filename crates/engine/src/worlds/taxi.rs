//! Dietterich's taxi, as Gymnasium has it: states and actions have the same numbers there.
//!
//! - Actions: south, north, east, west, pickup, dropoff. The passenger may get out at any of the four stops.
//! - Start: any of the 300 states in which the passenger waits at one stop and wants to go to another.
//! - Rewards: −1 a step, but 20 for delivering the passenger, and −10 for a pickup or a dropoff that is not possible.
//! - End: when the passenger is at the destination.

use super::{BuiltIn, World};
use crate::Names;
use crate::mdp::{Convention, MdpBuilder, Outcome};
use crate::parameter::About;

/// The town has this many rows and columns. A place is (row, column), counted from the top left.
pub const SIZE: usize = 5;
pub const STOPS: [(usize, usize); 4] = [(0, 0), (0, 4), (4, 0), (4, 3)];
pub const STOP_NAMES: [&str; 4] = ["red", "green", "yellow", "blue"];
/// The places that have a wall on their east side.
pub const WALLS: [(usize, usize); 6] = [(0, 1), (1, 1), (3, 0), (4, 0), (3, 2), (4, 2)];
pub const ACTIONS: [&str; 6] = ["south", "north", "east", "west", "pickup", "dropoff"];

/// The passenger is at one of the stops or in the taxi.
const PASSENGER_PLACES: usize = STOPS.len() + 1;
pub const STATES: usize = SIZE * SIZE * PASSENGER_PLACES * STOPS.len();

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "taxi", title: "the taxi", parameters: &[] },
    is_bandit: false,
    defaults: r#"{"algorithm": "q-learning", "gamma": 1, "alpha": 0.5, "episodes": 2000, "max_steps": 200}"#,
    build: |_| {
        let mut builder = MdpBuilder::new(Names::numbered(STATES), Names::from_iter(ACTIONS), Convention::Arrival);
        for state in (0..STATES).filter(|&state| !decode(state).is_delivered()) {
            let now = decode(state);
            if now.passenger.is_some() {
                builder.add_start(state);
            }
            for (action, name) in ACTIONS.into_iter().enumerate() {
                let (next, reward) = now.after(name);
                let outcome = Outcome { next: encode(next), probability: 1.0, reward };
                builder.add_choice(state, action, &mut std::iter::once(outcome));
            }
        }
        builder.finish().map(World::graph)
    },
};

/// What a state stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Situation {
    /// The taxi's row and column.
    pub taxi: (usize, usize),
    /// The stop where the passenger is, or `None` in the taxi.
    pub passenger: Option<usize>,
    /// The stop where the passenger wants to go.
    pub destination: usize,
}

pub fn encode(Situation { taxi: (row, column), passenger, destination }: Situation) -> usize {
    ((row * SIZE + column) * PASSENGER_PLACES + passenger.unwrap_or(STOPS.len())) * STOPS.len() + destination
}

pub fn decode(state: usize) -> Situation {
    let (rest, destination) = (state / STOPS.len(), state % STOPS.len());
    let (place, passenger) = (rest / PASSENGER_PLACES, rest % PASSENGER_PLACES);
    Situation {
        taxi: (place / SIZE, place % SIZE),
        passenger: (passenger < STOPS.len()).then_some(passenger),
        destination,
    }
}

impl Situation {
    pub fn is_delivered(self) -> bool {
        self.passenger == Some(self.destination)
    }

    /// Where an action leads, and its reward.
    pub fn after(self, action: &str) -> (Self, f64) {
        let (row, column) = self.taxi;
        let stop = STOPS.iter().position(|&stop| stop == self.taxi);
        let drive_to = |taxi| (Self { taxi, ..self }, -1.0);
        match action {
            "south" if row + 1 < SIZE => drive_to((row + 1, column)),
            "north" if row > 0 => drive_to((row - 1, column)),
            "east" if column + 1 < SIZE && !WALLS.contains(&(row, column)) => drive_to((row, column + 1)),
            "west" if column > 0 && !WALLS.contains(&(row, column - 1)) => drive_to((row, column - 1)),
            "pickup" if stop.is_some() && self.passenger == stop => (Self { passenger: None, ..self }, -1.0),
            "dropoff" if stop.is_some() && self.passenger.is_none() => {
                let next = Self { passenger: stop, ..self };
                (next, if next.is_delivered() { 20.0 } else { -1.0 })
            }
            "pickup" | "dropoff" => (self, -10.0),
            _ => (self, -1.0),
        }
    }
}
