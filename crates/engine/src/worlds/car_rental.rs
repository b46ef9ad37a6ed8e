//! Jack's car rental (Sutton and Barto, example 4.2). A state is the number of cars at each of two locations in the
//! evening. Requests and returns are Poisson, and a location keeps at most 20 cars.
//!
//! - Actions: the number of cars moved overnight from the first location to the second, from −5 to 5, if they are there.
//! - Start: (10,10).
//! - Rewards: R(s,a) is 10 for each car that Jack can expect to rent out the next day, less 2 for each car moved.
//! - End: never.

use super::{BuiltIn, Look, World};
use crate::Mdp;
use crate::mdp::ActionSpace;
use crate::parameter::{About, Kind, Parameter, Slider};

pub const MOST_CARS: usize = 20;
pub const MOST_MOVED: isize = 5;
/// A location has from 0 to [`MOST_CARS`] cars.
const COUNTS: usize = MOST_CARS + 1;
const RENT: f64 = 10.0;

const MOVE_COST: Parameter = Parameter {
    key: "move_cost",
    label: "Cost of moving a car",
    symbol: Some("move cost"),
    kind: Kind::Number { default: 2.0, allowed: (0.0, 1e6), slider: Some(Slider { from: 0.0, to: 10.0, by: 0.1 }) },
};

const FIRST_REQUESTS: Parameter = rate("first_requests", "Mean requests at the first location", "requests 1", 3.0);
const SECOND_REQUESTS: Parameter = rate("second_requests", "Mean requests at the second location", "requests 2", 4.0);
const FIRST_RETURNS: Parameter = rate("first_returns", "Mean returns at the first location", "returns 1", 3.0);
const SECOND_RETURNS: Parameter = rate("second_returns", "Mean returns at the second location", "returns 2", 2.0);

const fn rate(key: &'static str, label: &'static str, symbol: &'static str, default: f64) -> Parameter {
    let slider = Some(Slider { from: 0.0, to: 10.0, by: 0.1 });
    Parameter { key, label, symbol: Some(symbol), kind: Kind::Number { default, allowed: (0.0, 100.0), slider } }
}

pub const WORLD: BuiltIn = BuiltIn {
    about: About {
        name: "car-rental",
        title: "Jack’s car rental",
        parameters: &[MOVE_COST, FIRST_REQUESTS, SECOND_REQUESTS, FIRST_RETURNS, SECOND_RETURNS],
    },
    is_bandit: false,
    defaults: r#"{"algorithm": "policy-iteration", "gamma": 0.9, "max_steps": 100}"#,
    build: |settings| {
        let days = |requests, returns| -> [Day; COUNTS] {
            std::array::from_fn(|cars| Day::starting_with(cars, settings.number(requests), settings.number(returns)))
        };
        let (at_first, at_second) = (days(FIRST_REQUESTS, FIRST_RETURNS), days(SECOND_REQUESTS, SECOND_RETURNS));
        let move_cost = settings.number(MOVE_COST);
        let mut space = ActionSpace {
            actions: (-MOST_MOVED..=MOST_MOVED).collect(),
            first_choice: vec![0],
            ..ActionSpace::default()
        };
        let mut choices = Vec::new();
        for evening in (0..COUNTS * COUNTS).map(decode) {
            for (action, moved) in (0..).zip(-MOST_MOVED..=MOST_MOVED) {
                let Some((first, second)) = after_moving(evening, moved) else { continue };
                let rentals = at_first[first].rentals + at_second[second].rentals;
                choices.push((encode(first, second), RENT * rentals - move_cost * moved.abs() as f64));
                space.choice_action.push(action);
            }
            space.states.push(format_args!("({},{})", evening.0, evening.1));
            space.first_choice.push(choices.len() as u32);
        }
        // During the day the two locations do not affect each other.
        let matrices = [at_first, at_second].map(|days| days.iter().map(|day| day.evening.to_vec()).collect());
        let mdp = Mdp::factored(space, &choices, matrices, encode(10, 10))?;
        Ok(World::Mdp { mdp: mdp.into(), look: Look::Map(&["Cars at first location", "Cars at second location"]) })
    },
};

/// The number of the state with this many cars at the two locations.
pub fn encode(first: usize, second: usize) -> usize {
    first * COUNTS + second
}

/// The cars at the two locations.
pub fn decode(state: usize) -> (usize, usize) {
    (state / COUNTS, state % COUNTS)
}

/// The cars at the two locations in the morning, if there are enough of them to move.
fn after_moving((first, second): (usize, usize), moved: isize) -> Option<(usize, usize)> {
    Some((first.checked_sub_signed(moved)?.min(MOST_CARS), second.checked_add_signed(moved)?.min(MOST_CARS)))
}

/// One day at one location.
struct Day {
    /// The expected number of cars rented out.
    rentals: f64,
    /// The probability of each number of cars in the evening.
    evening: [f64; COUNTS],
}

impl Day {
    /// Cars that come back can be rented out only on the next day.
    fn starting_with(cars: usize, mean_requests: f64, mean_returns: f64) -> Self {
        let mut day = Self { rentals: 0.0, evening: [0.0; COUNTS] };
        for (rented, of_rented) in poisson_up_to(cars, mean_requests).into_iter().enumerate() {
            day.rentals += of_rented * rented as f64;
            let left = cars - rented;
            for (returned, of_returned) in poisson_up_to(MOST_CARS - left, mean_returns).into_iter().enumerate() {
                day.evening[left + returned] += of_rented * of_returned;
            }
        }
        day
    }
}

/// The probabilities of 0 to `limit` for a Poisson number, where anything above the limit counts as the limit.
fn poisson_up_to(limit: usize, mean: f64) -> Vec<f64> {
    let mut probabilities = Vec::with_capacity(limit + 1);
    let mut probability = libm::exp(-mean);
    for count in 1..=limit {
        probabilities.push(probability);
        probability *= mean / count as f64;
    }
    probabilities.push((1.0 - probabilities.iter().sum::<f64>()).max(0.0));
    probabilities
}
