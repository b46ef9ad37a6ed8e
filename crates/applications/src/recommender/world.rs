//! Simulated listeners. A *context* is a kind of listener at a time of day; a *card* is a playlist with an explanation.

use std::array::from_fn;

use qboard_engine::mdp::ActionSpace;
use qboard_engine::parameter::{Kind, Parameter, Slider};
use serde::{Deserialize, Serialize};

pub const DIVERSITY: Parameter = Parameter {
    key: "diversity",
    label: "How much the listener and the time matter",
    symbol: Some("diversity"),
    kind: Kind::Number { default: 1.0, allowed: (0.0, 2.0), slider: Some(Slider { from: 0.0, to: 2.0, by: 0.1 }) },
};

pub const LISTENERS: [&str; 3] = ["Sociable", "Loyal", "Curious"];
pub const TIMES: [&str; 2] = ["morning", "evening"];
pub const PLAYLISTS: [&str; 4] = ["Pop", "Rock", "Jazz", "Folk"];
pub const EXPLANATIONS: [&str; 3] = ["Friends", "Habit", "New"];
/// Each explanation as the listener reads it.
pub const WORDINGS: [&str; 3] = ["Your friends play this", "Like your favourites", "New this week"];

pub const CONTEXTS: usize = LISTENERS.len() * TIMES.len();
pub const CARDS: usize = PLAYLISTS.len() * EXPLANATIONS.len();

// The log-odds of a play are a sum. Three terms are the same for everyone:
const BASE: f64 = -1.0;
const PLAYLIST_APPEAL: [f64; 4] = [0.2, 0.1, 0.0, 0.0];
const EXPLANATION_APPEAL: [f64; 3] = [0.3, 0.0, -0.1];
// Three depend on the context: listener × playlist, time × playlist and listener × explanation.
const TASTE: [[f64; 4]; 3] = [[0.7, -0.6, -0.7, 0.6], [-0.3, 0.9, -0.4, -0.2], [-0.5, 0.4, 0.5, -0.4]];
const MOOD: [[f64; 4]; 2] = [[0.5, 0.4, -0.5, -0.4], [-0.5, -0.4, 0.5, 0.4]];
const TRUST: [[f64; 3]; 3] = [[0.8, -0.4, -0.4], [-0.4, 0.8, -0.4], [-0.4, -0.4, 0.8]];

/// A number for each card.
pub type ByCard = [f64; CARDS];

#[derive(Clone)]
pub struct Audience {
    /// The true chance of a play, by context. No agent sees it.
    pub chances: [ByCard; CONTEXTS],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    pub context: usize,
    pub card: usize,
    pub is_played: bool,
}

impl Audience {
    pub fn new(diversity: f64) -> Self {
        let chance = |context, card| {
            let (who, when, what, why) = (kind(context), time(context), playlist(card), explanation(card));
            let personal = TASTE[who][what] + MOOD[when][what] + TRUST[who][why];
            logistic(BASE + PLAYLIST_APPEAL[what] + EXPLANATION_APPEAL[why] + diversity * personal)
        };
        Self { chances: from_fn(|context| from_fn(|card| chance(context, card))) }
    }

    /// The share of visits that end in a play if everyone gets their best card.
    pub fn ideal(&self) -> f64 {
        self.chances.iter().map(highest).sum::<f64>() / CONTEXTS as f64
    }
}

impl Visit {
    pub fn reward(self) -> f64 {
        f64::from(u8::from(self.is_played))
    }
}

/// The kind of listener.
pub fn kind(context: usize) -> usize {
    context / TIMES.len()
}

pub fn time(context: usize) -> usize {
    context % TIMES.len()
}

pub fn playlist(card: usize) -> usize {
    card / EXPLANATIONS.len()
}

pub fn explanation(card: usize) -> usize {
    card % EXPLANATIONS.len()
}

pub fn context_name(context: usize) -> String {
    format!("{}, {}", LISTENERS[kind(context)], TIMES[time(context)])
}

pub fn card_name(card: usize) -> String {
    format!("{}+{}", PLAYLISTS[playlist(card)], EXPLANATIONS[explanation(card)])
}

/// Turns log-odds into a chance.
pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

pub fn highest(numbers: &ByCard) -> f64 {
    numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

/// Every context offers every card. A step concerns one context, so its terms name a card by its place in the first.
pub fn space() -> ActionSpace {
    ActionSpace {
        states: (0..CONTEXTS).map(context_name).collect(),
        actions: (0..CARDS).map(card_name).collect(),
        first_choice: (0..=CONTEXTS).map(|context| (context * CARDS) as u32).collect(),
        choice_action: (0..CONTEXTS * CARDS).map(|choice| (choice % CARDS) as u32).collect(),
        has_added_end: false,
    }
}
