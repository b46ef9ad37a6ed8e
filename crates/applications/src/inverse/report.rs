//! What the board says and shows of a run, and the buttons by which the reader walks.

use qboard_engine::expr::Part;
use qboard_engine::numeral::{fixed, short};
use qboard_engine::update::Update;
use qboard_engine::worlds::Direction;
use serde::{Deserialize, Serialize};

use super::max_entropy::{Features, SHAPING};
use super::park::{GAMMA, Ground};
use super::walks::{ROUTE, WALKER, Walker};
use super::{Inverse, Learner};
use crate::{Annotations, Button, Change, Report, Value};

/// The most walks that are drawn. More would hide the map.
const MOST_DRAWN: usize = 10;

/// What the park's picture shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// One tile for each state.
    pub tiles: Vec<Tile>,
    /// The states along the latest walks.
    pub walks: Vec<Vec<usize>>,
    /// Where the reader stands, if they are the walker.
    pub reader: Option<usize>,
    /// Whether the learner has a reward, and whether that is one for each cell.
    pub has_reward: bool,
    pub is_by_cell: bool,
    pub value_lost: f64,
    pub fit: f64,
}

/// One state of the park, as it truly is and as the learner sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    pub cell: usize,
    pub ground: Ground,
    pub true_reward: f64,
    pub reward: f64,
    pub seen: f64,
    pub expected: f64,
    /// For each move, clockwise from up, whether it is truly best. `moves` says the same of the learner's policy.
    pub true_moves: Vec<bool>,
    pub moves: Vec<bool>,
    /// Whether the explanation is about this tile.
    pub is_subject: bool,
}

impl Tile {
    pub fn has_wrong_move(&self) -> bool {
        self.moves.iter().zip(&self.true_moves).any(|(&taken, &best)| taken && !best)
    }
}

impl Snapshot {
    /// Sums up one kind of ground: its mean true and recovered rewards, and its total visits, seen and expected.
    pub fn summary(&self, ground: Ground) -> [f64; 4] {
        let tiles = self.tiles.iter().filter(|tile| tile.ground == ground);
        let (count, sum) =
            (tiles.clone().count() as f64, |read: fn(&Tile) -> f64| tiles.clone().map(read).sum::<f64>());
        [
            sum(|tile| tile.true_reward) / count,
            sum(|tile| tile.reward) / count,
            sum(|tile| tile.seen),
            sum(|tile| tile.expected),
        ]
    }
}

impl Inverse {
    /// Describes this run and its next step, which leads to `after`.
    pub(crate) fn report(&self, after: &Self, update: &Update) -> Report {
        let (park, truth, tables) = (&self.world.park, &self.world.truth, self.tables());
        let subjects = update.equations.first().map_or(&[][..], |equation| &equation.result.sources);
        let learner = if let Learner::Reward(learner) = &self.learner { Some(learner) } else { None };
        let tile = |state: usize| Tile {
            cell: park.layout.cell_of(state),
            ground: park.ground[state],
            true_reward: truth.rewards[state],
            reward: tables.values[state],
            seen: learner.map_or(0.0, |learner| learner.seen[state]),
            expected: learner.map_or(0.0, |learner| learner.expected[state]),
            true_moves: truth.best[park.mdp.choices(state)].to_vec(),
            moves: tables.best[park.mdp.choices(state)].to_vec(),
            is_subject: subjects.iter().any(|source| source.part == Part::State(state)),
        };
        let drawn = self.walks[self.walks.len().saturating_sub(MOST_DRAWN)..].iter();
        let snapshot = Snapshot {
            tiles: (0..park.ground.len()).map(tile).collect(),
            walks: drawn
                .map(|walk| {
                    [walk.start].into_iter().chain(walk.choices.iter().map(|&choice| park.next[choice])).collect()
                })
                .collect(),
            reader: if let Walker::Reader(route) = &self.world.walker { Some(route.under_way().end) } else { None },
            has_reward: learner.is_some(),
            is_by_cell: learner.is_some_and(|learner| learner.features == Features::Cell),
            value_lost: truth.value_lost(tables.best.clone()),
            fit: self.fit(),
        };

        let (topic, aside) = match snapshot.tiles.iter().position(|tile| tile.is_subject) {
            None => ("waiting for a walk".into(), String::new()),
            Some(state) => {
                let (name, tile) = (&park.mdp.space().states[state], &snapshot.tiles[state]);
                let truth = format!("truly {}", short(tile.true_reward));
                match learner.map(|learner| learner.features) {
                    Some(Features::Ground) => (format!("the reward for the {}", tile.ground.name()), truth),
                    Some(Features::Cell) => (format!("the reward for cell {name}"), truth),
                    None => (format!("the move from cell {name}"), String::new()),
                }
            }
        };
        Report {
            heading: format!("Step {}: {topic}", after.steps),
            aside,
            decimals: 3,
            ideal: None,
            annotations: Annotations { caption: caption(self), facts: facts(self, &snapshot), buttons: buttons(self) },
            snapshot: crate::Snapshot::Inverse(snapshot.into()),
        }
    }
}

fn caption(run: &Inverse) -> String {
    let count = run.walks.len();
    match &run.world.walker {
        Walker::Reader(route) if route.is_full() => "The route is full. Start again to walk some more.".into(),
        Walker::Reader(_) => "Walk with the arrow keys. Value lost is still by the expert’s reward.".into(),
        _ if count > MOST_DRAWN => format!("The last {MOST_DRAWN} of {count} walks. Rewards on arrival, γ = {GAMMA}."),
        _ => format!("Rewards on arrival, γ = {GAMMA}. A ring marks a move that is not best."),
    }
}

/// The rows for screen readers: the table under the maps, and then each cell.
fn facts(run: &Inverse, snapshot: &Snapshot) -> Vec<(String, Vec<String>)> {
    let space = run.world.park.mdp.space();
    let mut facts = vec![
        ("Value lost".into(), vec![fixed(snapshot.value_lost, 2)]),
        ("Fit".into(), vec![format!("{}%", fixed(100.0 * snapshot.fit, 0))]),
    ];
    for ground in Ground::ALL {
        let names = ["true reward", "recovered", "visits seen", "expected"];
        let known = names.iter().zip(snapshot.summary(ground)).take(if snapshot.has_reward { 4 } else { 1 });
        facts
            .push((ground.name().into(), known.map(|(name, number)| format!("{name} {}", fixed(number, 2))).collect()));
    }
    for state in space.live_states() {
        let tile = &snapshot.tiles[state];
        let named = |moves: &[bool]| {
            Vec::from_iter(space.actions.iter().zip(moves).filter(|(_, taken)| **taken).map(|(name, _)| name))
                .join(" or ")
        };
        let mut row = vec![tile.ground.name().into()];
        row.extend(snapshot.has_reward.then(|| format!("recovered {}", fixed(tile.reward, 2))));
        row.extend([format!("goes {}", named(&tile.moves)), format!("best {}", named(&tile.true_moves))]);
        if snapshot.reader == Some(state) {
            facts.insert(0, ("You are at".into(), vec![space.states[state].into()]));
        }
        facts.push((space.states[state].into(), row));
    }
    facts
}

fn buttons(run: &Inverse) -> Vec<Button> {
    let set =
        |label, parameter, text: &str| Button::new(label, Change::world_setting(parameter, Value::Text(text.into())));
    let Walker::Reader(route) = &run.world.walker else {
        let mut buttons =
            vec![set("Let me walk", WALKER, "you"), Button::new("Other walks", Change::Seed(run.seed + 1))];
        if matches!(run.learner, Learner::Reward(_)) {
            let is_shaped = run.shaping != 0.0;
            let other_shaping = Value::Number(if is_shaped { 0.0 } else { 4.0 });
            buttons.push(Button::toggle("Shape the reward", is_shaped, Change::setting(SHAPING, other_shaping)));
        }
        return buttons;
    };
    let arrow = |(label, direction): (_, Direction)| {
        let mut button = set(label, ROUTE, &route.extended(direction as usize));
        button.arrow_key = Some(direction);
        if route.is_full() {
            button.changes.clear();
        }
        button
    };
    let arrows =
        [("Left", Direction::Left), ("Up", Direction::Up), ("Down", Direction::Down), ("Right", Direction::Right)];
    let mut buttons = Vec::from(arrows.map(arrow));
    buttons.extend([set("Start again", ROUTE, ""), set("Expert", WALKER, "expert")]);
    buttons
}
