//! What the board says and shows of a run, and the buttons by which the reader walks.

use qboard_engine::expr::Part;
use qboard_engine::numeral::{fixed, short};
use qboard_engine::update::Update;
use qboard_lab::applications::{Button, Furniture};
use qboard_lab::study::MAX_EXACT;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::max_entropy::Features;
use super::park::{GAMMA, Ground};
use super::walks::Walker;
use super::{Inverse, Learner};
use crate::{Model, Story};

/// More walks than this would hide the map.
const MOST_DRAWN: usize = 10;

#[derive(Serialize, Deserialize)]
pub struct Picture {
    /// By state.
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

#[derive(Serialize, Deserialize)]
pub struct Tile {
    pub cell: usize,
    pub ground: Ground,
    pub true_reward: f64,
    pub reward: f64,
    pub seen: f64,
    pub expected: f64,
    /// Clockwise from up: the truly best moves, and the learner's.
    pub true_moves: Vec<bool>,
    pub moves: Vec<bool>,
    /// Whether the explanation is about it.
    pub is_subject: bool,
}

impl Tile {
    pub fn errs(&self) -> bool {
        self.moves.iter().zip(&self.true_moves).any(|(&taken, &best)| taken && !best)
    }
}

impl Picture {
    /// Of one kind of ground: its mean true and recovered rewards, and all its visits, seen and expected.
    pub fn account(&self, ground: Ground) -> [f64; 4] {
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

pub fn tell(run: &Inverse, after: &Inverse, update: &Update) -> Story<Picture> {
    let (park, truth, tables) = (&run.setup.park, &run.setup.truth, run.tables());
    let subjects = update.equations.first().map_or(&[][..], |equation| &equation.result.sources);
    let learner = if let Learner::Reward(learner) = &run.learner { Some(learner) } else { None };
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
    let drawn = run.walks[run.walks.len().saturating_sub(MOST_DRAWN)..].iter();
    let picture = Picture {
        tiles: (0..park.ground.len()).map(tile).collect(),
        walks: drawn
            .map(|walk| [walk.start].into_iter().chain(walk.choices.iter().map(|&choice| park.next[choice])).collect())
            .collect(),
        reader: if let Walker::Reader(route) = &run.setup.walker { Some(route.under_way().end) } else { None },
        has_reward: learner.is_some(),
        is_by_cell: learner.is_some_and(|learner| learner.features == Features::Cell),
        value_lost: truth.value_lost(tables.best.clone()),
        fit: run.fit(),
    };

    let (topic, aside) = match picture.tiles.iter().position(|tile| tile.is_subject) {
        None => ("waiting for a walk".into(), String::new()),
        Some(state) => {
            let (name, tile) = (&park.mdp.space().states[state], &picture.tiles[state]);
            let truth = format!("truly {}", short(tile.true_reward));
            match learner.map(|learner| learner.features) {
                Some(Features::Ground) => (format!("the reward for the {}", tile.ground.name()), truth),
                Some(Features::Cell) => (format!("the reward for cell {name}"), truth),
                None => (format!("the move from cell {name}"), String::new()),
            }
        }
    };
    Story {
        heading: format!("Step {}: {topic}", after.steps),
        aside,
        decimals: 3,
        ideal: None,
        listings: Vec::new(),
        furniture: Furniture { caption: caption(run), facts: facts(run, &picture), buttons: buttons(run) },
        picture,
    }
}

fn caption(run: &Inverse) -> String {
    let count = run.walks.len();
    match &run.setup.walker {
        Walker::Reader(route) if route.is_full() => "The route is full. Start again to walk some more.".into(),
        Walker::Reader(_) => "Walk with the arrow keys. Value lost is still by the expert’s reward.".into(),
        _ if count > MOST_DRAWN => format!("The last {MOST_DRAWN} of {count} walks. Rewards on arrival, γ = {GAMMA}."),
        _ => format!("Rewards on arrival, γ = {GAMMA}. A ring marks a move that is not best."),
    }
}

/// The table, and then each cell.
fn facts(run: &Inverse, picture: &Picture) -> Vec<(String, Vec<String>)> {
    let space = run.setup.park.mdp.space();
    let mut facts = vec![
        ("Value lost".into(), vec![fixed(picture.value_lost, 2)]),
        ("Fit".into(), vec![format!("{}%", fixed(100.0 * picture.fit, 0))]),
    ];
    for ground in Ground::ALL {
        let names = ["true reward", "recovered", "visits seen", "expected"];
        let known = names.iter().zip(picture.account(ground)).take(if picture.has_reward { 4 } else { 1 });
        facts
            .push((ground.name().into(), known.map(|(name, number)| format!("{name} {}", fixed(number, 2))).collect()));
    }
    for state in space.live_states() {
        let tile = &picture.tiles[state];
        let named = |moves: &[bool]| {
            Vec::from_iter(space.actions.iter().zip(moves).filter(|(_, taken)| **taken).map(|(name, _)| name))
                .join(" or ")
        };
        let mut row = vec![tile.ground.name().into()];
        row.extend(picture.has_reward.then(|| format!("recovered {}", fixed(tile.reward, 2))));
        row.extend([format!("goes {}", named(&tile.moves)), format!("best {}", named(&tile.true_moves))]);
        if picture.reader == Some(state) {
            facts.insert(0, ("You are at".into(), vec![space.states[state].into()]));
        }
        facts.push((space.states[state].into(), row));
    }
    facts
}

fn buttons(run: &Inverse) -> Vec<Button> {
    let button =
        |label: &str, changes: Value| Button { label: label.into(), changes: changes.to_string(), ..Button::default() };
    let Walker::Reader(route) = &run.setup.walker else {
        let is_shaped = run.setup.shaping != 0.0;
        let shape = button("Shape the reward", json!({"shaping": if is_shaped { 0 } else { 4 }}));
        let mut buttons = vec![
            button("Let me walk", json!({"world": {"walker": "you"}})),
            button("Other walks", json!({"seed": (run.seed + 1) % MAX_EXACT})),
        ];
        buttons.extend(
            matches!(run.learner, Learner::Reward(_)).then_some(Button { is_pressed: Some(is_shaped), ..shape }),
        );
        return buttons;
    };
    let arrow = |(label, action): (&str, usize)| Button {
        key: format!("Arrow{label}"),
        ..button(label, if route.is_full() { json!({}) } else { json!({"world": {"route": route.extended(action)}}) })
    };
    let mut buttons = Vec::from([("Left", 3), ("Up", 0), ("Down", 2), ("Right", 1)].map(arrow));
    buttons.push(button("Start again", json!({"world": {"route": ""}})));
    buttons.push(button("Expert", json!({"world": {"walker": "expert"}})));
    buttons
}
