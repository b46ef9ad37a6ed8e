//! Lays out the states of a model whose names are coordinates, such as `(3,4)` or `(13,2,ace)`.

use std::collections::{HashMap, HashSet};

use qboard_engine::Mdp;
use qboard_engine::worlds::{Direction, taxi};
use serde::{Deserialize, Serialize};

const MOST_STATES: usize = 100_000;
/// The most values of one coordinate.
const MOST_VALUES: usize = 400;
const MOST_COORDINATES: usize = 5;
/// A map on which fewer cells than one in this many have a state would be mostly empty.
const MOST_CELLS_A_STATE: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coordinates {
    /// The first runs across from the left, and the second up from the bottom. Any others choose a panel.
    pub axes: Vec<Axis>,
    /// For each state, an index into the labels of each axis. It is empty for a terminal state that is off the map.
    pub places: Vec<Vec<u16>>,
    /// For each action, the direction that it is named after.
    pub directions: Vec<Option<Direction>>,
    pub scenery: Scenery,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub name: String,
    pub labels: Vec<String>,
}

/// What is drawn on a map besides its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scenery {
    Plain,
    Blackjack,
    Taxi,
}

impl Coordinates {
    /// The map of a model, if its names make one. Actions such as `up` and `left` decide which way it lies.
    pub fn of_model(mdp: &Mdp) -> Option<Self> {
        let Some(mut map) = Self::read(mdp) else { return Self::taxi(mdp) };
        if map.has_blackjack_states() {
            return Some(map.into_blackjack());
        }
        let trend = |map: &Self, direction, axis| map.mean_move(mdp, direction, axis);
        if trend(&map, Direction::Right, 1).abs() > trend(&map, Direction::Right, 0).abs() {
            map.transpose();
        }
        for (axis, direction) in [Direction::Right, Direction::Up].into_iter().enumerate() {
            if trend(&map, direction, axis) < 0.0 {
                map.reverse(axis);
            }
        }
        Some(map)
    }

    /// A map as Sutton and Barto draw it, with the first coordinate upwards. `names` says what each coordinate is.
    pub fn upright(mdp: &Mdp, names: &[&str]) -> Option<Self> {
        Some(Self::read(mdp)?.into_upright(names))
    }

    fn into_upright(mut self, names: &[&str]) -> Self {
        self.axes.iter_mut().zip(names).for_each(|(axis, name)| axis.name = (*name).to_owned());
        self.transpose();
        self
    }

    /// Whether the coordinates are a sum from 12 to 21, a card from 1 to 10, and whether there is a usable ace.
    fn has_blackjack_states(&self) -> bool {
        let [sums, cards, aces] = &self.axes[..] else { return false };
        let counts =
            |axis: &Axis, first: u8| axis.labels.iter().cloned().eq((first..first + 10).map(|at| at.to_string()));
        counts(sums, 12)
            && counts(cards, 1)
            && [["", "ace"], ["False", "True"], ["0", "1"]].iter().any(|pair| aces.labels == pair)
    }

    fn into_blackjack(self) -> Self {
        let mut map = self.into_upright(&["Player’s sum", "Dealer’s card", ""]);
        map.axes[0].labels[0] = "A".into();
        map.axes[2].labels = vec!["No usable ace".into(), "Usable ace".into()];
        Self { scenery: Scenery::Blackjack, ..map }
    }

    /// The taxi's town, if the model is Gymnasium's Taxi from any source. Its axes are the column, the row, the
    /// passenger and the destination.
    fn taxi(mdp: &Mdp) -> Option<Self> {
        let numbers = taxi_numbers(mdp)?;
        let numbered =
            |name: &str| Axis { name: name.into(), labels: (0..taxi::SIZE).map(|at| at.to_string()).collect() };
        let at_stops = |name: &str, more: Option<&str>| Axis {
            name: name.into(),
            labels: taxi::STOP_NAMES.into_iter().chain(more).map(str::to_owned).collect(),
        };
        let axes = vec![
            numbered("Column"),
            numbered("Row"),
            at_stops("Passenger", Some("in the taxi")),
            at_stops("Destination", None),
        ];
        let place = |number| {
            let taxi::Situation { taxi: (row, column), passenger, destination } = taxi::decode(number);
            [column, row, passenger.unwrap_or(taxi::STOPS.len()), destination].map(|index| index as u16).to_vec()
        };
        let places = numbers.into_iter().map(|number| number.map(place).unwrap_or_default()).collect();
        let mut map = Self { axes, places, directions: taxi::ACTIONS.map(direction).into(), scenery: Scenery::Taxi };
        map.reverse(1);
        Some(map)
    }

    fn read(mdp: &Mdp) -> Option<Self> {
        let space = mdp.space();
        if mdp.state_count() > MOST_STATES {
            return None;
        }
        let mut named = Vec::new();
        for (state, name) in space.states.iter().enumerate() {
            match split(name) {
                None if !space.is_terminal(state) => return None,
                parts => named.push(parts.unwrap_or_default()),
            }
        }
        let axis = |index: usize| {
            let on_map = named.iter().filter(|parts| !parts.is_empty());
            let distinct: HashSet<&str> = on_map.map(|parts| parts.get(index).copied().unwrap_or_default()).collect();
            let mut labels = Vec::from_iter(distinct);
            labels.sort_unstable_by(|one, other| in_order(one, other));
            Axis { name: format!("Coordinate {}", index + 1), labels: labels.into_iter().map(str::to_owned).collect() }
        };
        let axes: Vec<Axis> = (0..named.iter().map(Vec::len).max()?).map(axis).collect();
        let cells = axes.iter().fold(1, |cells: usize, axis| cells.saturating_mul(axis.labels.len()));
        if cells > MOST_CELLS_A_STATE * named.len()
            || axes.iter().any(|axis| axis.labels.len() > MOST_VALUES)
            || axes[..2].iter().any(|axis| axis.labels.len() < 2)
        {
            return None;
        }
        let indices: Vec<HashMap<&str, u16>> =
            axes.iter().map(|axis| axis.labels.iter().map(String::as_str).zip(0..).collect()).collect();
        let place = |parts: &Vec<&str>| {
            let padded = parts.iter().chain(std::iter::repeat(&""));
            if parts.is_empty() {
                Vec::new()
            } else {
                indices.iter().zip(padded).map(|(index, part)| index[part]).collect()
            }
        };
        let places: Vec<Vec<u16>> = named.iter().map(place).collect();
        // Names such as (1,2) and (1, 2) would hide each other.
        let mut taken = HashSet::new();
        let is_distinct = places.iter().all(|place| place.is_empty() || taken.insert(place));
        is_distinct.then(|| Self {
            axes,
            places,
            directions: space.actions.iter().map(direction).collect(),
            scenery: Scenery::Plain,
        })
    }

    /// How far along `axis` the actions that go in `direction` move, less those that go the opposite way.
    fn mean_move(&self, mdp: &Mdp, direction: Direction, axis: usize) -> f64 {
        let (space, mut sum) = (mdp.space(), 0.0);
        for state in space.live_states() {
            for choice in mdp.choices(state) {
                let sign = match self.directions[space.choice_action[choice] as usize] {
                    Some(own) if own == direction => 1.0,
                    Some(own) if own == direction.turned(2) => -1.0,
                    _ => continue,
                };
                let step =
                    |next: usize| self.places[next].get(axis).map_or(0, |to| to.cmp(&self.places[state][axis]) as i8);
                sum += sign * mdp.sum_over_successors(choice, |next, probability| probability * f64::from(step(next)));
            }
        }
        sum
    }

    fn transpose(&mut self) {
        self.axes.swap(0, 1);
        self.places.iter_mut().filter(|place| !place.is_empty()).for_each(|place| place.swap(0, 1));
    }

    fn reverse(&mut self, axis: usize) {
        self.axes[axis].labels.reverse();
        let last = self.axes[axis].labels.len() as u16 - 1;
        self.places.iter_mut().filter_map(|place| place.get_mut(axis)).for_each(|index| *index = last - *index);
    }

    /// The state that an arrow key leads to. It jumps over empty cells, and past the side of a panel into the next.
    pub fn neighbour(&self, state: usize, direction: Direction) -> usize {
        let [x, y, ref panel @ ..] = self.places[state][..] else { return 0 };
        let is_across = direction.offset().1 == 0;
        let on_line = self.places.iter().enumerate().filter_map(|(other, place)| match place[..] {
            [along, row, ref own @ ..] if is_across && row == y => Some(((own, along), other)),
            [column, along, ref own @ ..] if !is_across && column == x && own == panel => Some(((own, along), other)),
            _ => None,
        });
        let here = (panel, if is_across { x } else { y });
        let found = match direction {
            Direction::Up | Direction::Right => on_line.filter(|(at, _)| *at > here).min(),
            Direction::Down | Direction::Left => on_line.filter(|(at, _)| *at < here).max(),
        };
        found.map_or(state, |(_, other)| other)
    }

    /// A state in words, such as "column 1, row 3, passenger yellow, destination red", if its name does not say where it is.
    pub fn describe(&self, state: usize) -> Option<String> {
        let part =
            |(axis, &index): (&Axis, &u16)| format!("{} {}", axis.name.to_lowercase(), axis.labels[usize::from(index)]);
        let parts = || self.axes.iter().zip(&self.places[state]).map(part).collect::<Vec<_>>().join(", ");
        (self.scenery == Scenery::Taxi).then(parts)
    }
}

/// The coordinates in a name, if it starts with two numbers.
fn split(name: &str) -> Option<Vec<&str>> {
    let parts: Vec<&str> = name.trim_matches(['(', ')', '[', ']']).split([',', ';']).map(str::trim).collect();
    let is_place =
        (2..=MOST_COORDINATES).contains(&parts.len()) && parts[..2].iter().all(|part| number(part).is_some());
    is_place.then_some(parts)
}

fn number(text: &str) -> Option<f64> {
    let (sign, digits) = text.strip_prefix('−').map_or((1.0, text), |digits| (-1.0, digits));
    digits.parse().ok().filter(|number: &f64| number.is_finite()).map(|number: f64| sign * number)
}

/// Words come first, in the order of the alphabet, and then numbers by their size.
fn in_order(one: &str, other: &str) -> std::cmp::Ordering {
    (number(one), one).partial_cmp(&(number(other), other)).expect("the numbers are finite")
}

/// The direction that an action is named after.
fn direction(action: &str) -> Option<Direction> {
    const WORDS: [[&str; 2]; 4] = [["up", "north"], ["right", "east"], ["down", "south"], ["left", "west"]];
    let index = WORDS.iter().position(|words| words.iter().any(|word| word.eq_ignore_ascii_case(action)))?;
    Some(Direction::CLOCKWISE[index])
}

/// Gymnasium's number for each state, if the states have those numbers as names and the taxi drives as it does there.
fn taxi_numbers(mdp: &Mdp) -> Option<Vec<Option<usize>>> {
    let space = mdp.space();
    // A table of transitions need not mention the hundred states in which the passenger has arrived.
    if space.actions.len() != taxi::ACTIONS.len()
        || !(taxi::STATES - 100..=taxi::STATES + 1).contains(&mdp.state_count())
    {
        return None;
    }
    let numbers: Vec<Option<usize>> =
        space.states.iter().map(|name| name.parse().ok().filter(|&number| number < taxi::STATES)).collect();
    let drives_alike = |choice: usize| {
        let (from, action) = (numbers[space.state_of(choice)], taxi::ACTIONS[space.choice_action[choice] as usize]);
        let meant = from.map(|from| taxi::encode(taxi::decode(from).after(action).0));
        meant.is_some()
            && (direction(action).is_none() || mdp.successors(choice).any(|(next, _)| numbers[next] == meant))
    };
    (0..space.choice_count()).all(drives_alike).then_some(numbers)
}
