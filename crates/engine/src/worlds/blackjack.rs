//! Blackjack with an infinite deck (Sutton and Barto, example 5.1). A state is the player's sum, from 12 to 21, the
//! dealer's card, and whether the player has a usable ace. A natural counts as any other 21, on both sides.
//!
//! - Actions: hit, to take a card; or stick, after which the dealer takes cards until he has 17 or more.
//! - Start: the deal, in which the player takes cards until the sum is 12 or more; or always (13,2,ace).
//! - Rewards: 1 for a win, 0 for a draw and −1 for a loss.
//! - End: after sticking, or when the player's sum is over 21.

use std::cmp::Ordering;
use std::fmt;

use super::{BuiltIn, World};
use crate::Names;
use crate::mdp::{Convention, MdpBuilder, Outcome};
use crate::parameter::{About, Kind, Parameter};

const START: Parameter = Parameter {
    key: "start",
    label: "First hand",
    symbol: None,
    kind: Kind::Choice { options: &["deal", "(13,2,ace)"], unlocks: &[] },
};

pub const HIT: usize = 0;
pub const STICK: usize = 1;

/// The terminal states, which follow the 200 in which the player decides.
pub const WIN: usize = 200;
pub const DRAW: usize = 201;
pub const LOSE: usize = 202;

/// Below this sum no card can do harm, so there is nothing to decide.
const LOWEST_SUM: usize = 12;
const DEALER_STICKS_FROM: usize = 17;
/// A hand that stops taking cards has a sum below this.
const SUMS: usize = 27;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "blackjack", title: "blackjack", parameters: &[START] },
    is_bandit: false,
    defaults: r#"{"algorithm": "monte-carlo", "gamma": 1, "episodes": 500000}"#,
    build: |settings| {
        let mut states: Names = (0..WIN).filter_map(decode).collect();
        ["win", "draw", "lose"].into_iter().for_each(|name| states.push(name));
        let mut builder = MdpBuilder::new(states, Names::from_iter(["hit", "stick"]), Convention::Arrival);
        let deals = Hand::EMPTY.hitting_until(LOWEST_SUM);
        let dealers: Vec<_> =
            cards().map(|(card, _)| Hand::EMPTY.with(card).hitting_until(DEALER_STICKS_FROM)).collect();
        for (state, Situation { hand, dealer }) in (0..WIN).filter_map(decode).enumerate() {
            let after_hit = |(card, probability)| match hand.with(card) {
                hand if hand.is_bust() => outcome(LOSE, probability),
                hand => outcome(encode(Situation { hand, dealer }), probability),
            };
            builder.add_choice(state, HIT, &mut cards().map(after_hit));
            let after_stick = |&(theirs, probability): &(Hand, f64)| outcome(hand.against(theirs), probability);
            builder.add_choice(state, STICK, &mut dealers[dealer - 1].iter().map(after_stick));
        }
        if settings.is(START, "deal") {
            for &(hand, of_hand) in &deals {
                for (dealer, of_card) in cards() {
                    builder.add_weighted_start(encode(Situation { hand, dealer }), of_hand * of_card);
                }
            }
        } else {
            builder.add_start(encode(Situation { hand: Hand { sum: 13, usable_ace: true }, dealer: 2 }));
        }
        builder.finish().map(World::graph)
    },
};

/// What the player sees when he decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Situation {
    pub hand: Hand,
    /// The dealer's card, from 1 for an ace to 10.
    pub dealer: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hand {
    pub sum: usize,
    /// Whether an ace counts as 11 in the sum.
    pub usable_ace: bool,
}

/// The number of a state. The hundred without a usable ace come first, by sum and then by the dealer's card.
pub fn encode(Situation { hand, dealer }: Situation) -> usize {
    100 * usize::from(hand.usable_ace) + 10 * (hand.sum - LOWEST_SUM) + dealer - 1
}

/// The situation that a state stands for, unless the game is over.
pub fn decode(state: usize) -> Option<Situation> {
    let hand = Hand { sum: LOWEST_SUM + state / 10 % 10, usable_ace: state >= 100 };
    (state < WIN).then_some(Situation { hand, dealer: state % 10 + 1 })
}

/// Each card's value with its probability. The jack, the queen and the king count as 10.
fn cards() -> impl Iterator<Item = (usize, f64)> {
    (1..=10).map(|card| (card, if card == 10 { 4.0 / 13.0 } else { 1.0 / 13.0 }))
}

fn outcome(next: usize, probability: f64) -> Outcome {
    let reward = match next {
        WIN => 1.0,
        LOSE => -1.0,
        _ => 0.0,
    };
    Outcome { next, probability, reward }
}

impl Hand {
    const EMPTY: Self = Self { sum: 0, usable_ace: false };

    /// The hand after one more card. One ace counts as 11 if that does not take the sum over 21.
    fn with(self, card: usize) -> Self {
        let lowest = self.lowest_sum() + card;
        let usable_ace = (self.usable_ace || card == 1) && lowest + 10 <= 21;
        Self { sum: if usable_ace { lowest + 10 } else { lowest }, usable_ace }
    }

    /// The sum with every ace as 1.
    fn lowest_sum(self) -> usize {
        if self.usable_ace { self.sum - 10 } else { self.sum }
    }

    fn is_bust(self) -> bool {
        self.sum > 21
    }

    /// The terminal state in which this hand ends against the dealer's.
    fn against(self, dealer: Self) -> usize {
        match self.sum.cmp(&dealer.sum) {
            Ordering::Less if !dealer.is_bust() => LOSE,
            Ordering::Equal => DRAW,
            _ => WIN,
        }
    }

    /// Each hand that taking cards until the sum is `enough` can end with, and its probability.
    fn hitting_until(self, enough: usize) -> Vec<(Self, f64)> {
        let mut chances = [[0.0; 2]; SUMS];
        chances[self.lowest_sum()][usize::from(self.usable_ace)] = 1.0;
        let mut endings = Vec::new();
        // Every card raises the lowest sum, so a hand's chance is complete by the time that its turn comes.
        for lowest in 0..SUMS {
            for usable_ace in [false, true] {
                let hand = Self { sum: if usable_ace { lowest + 10 } else { lowest }, usable_ace };
                let chance = chances[lowest][usize::from(usable_ace)];
                if hand.sum < enough {
                    for (next, probability) in cards().map(|(card, probability)| (hand.with(card), probability)) {
                        chances[next.lowest_sum()][usize::from(next.usable_ace)] += chance * probability;
                    }
                } else if chance > 0.0 {
                    endings.push((hand, chance));
                }
            }
        }
        endings
    }
}

impl fmt::Display for Situation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "({},{}{})", self.hand.sum, self.dealer, if self.hand.usable_ace { ",ace" } else { "" })
    }
}
