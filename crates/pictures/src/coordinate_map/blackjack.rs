//! The hand of blackjack that is being played, as cards.
//!
//! A state holds only the sum, so the first cards are some that add up to it. Each later card follows from a move.

use qboard_engine::expr::Role;
use qboard_scene::{Align, Ink, Rect, Scene, Shape, text_width};

use super::CoordinateMap;

const MOST_CARDS: usize = 6;

#[derive(Clone, Copy)]
struct Hand {
    sum: u16,
    dealer: u16,
    has_usable_ace: bool,
}

impl Hand {
    fn at(place: &[u16]) -> Option<Self> {
        let &[dealer, sum, ace] = place else { return None };
        Some(Self { sum: 12 + sum, dealer: 1 + dealer, has_usable_ace: ace == 1 })
    }

    /// Some cards with this sum, where 1 is an ace.
    fn cards(self) -> Vec<u16> {
        match self.sum {
            sum if self.has_usable_ace => vec![1, sum - 11],
            21 => vec![10, 9, 2],
            sum => vec![10, sum - 10],
        }
    }

    /// The card that turns this hand into the `next`. An ace that is no longer usable counts 10 less.
    fn card_towards(self, next: Self) -> Option<u16> {
        (next.sum + if self.has_usable_ace && !next.has_usable_ace { 10 } else { 0 })
            .checked_sub(self.sum)
            .filter(|rank| (1..=10).contains(rank))
    }
}

impl CoordinateMap<'_> {
    pub(super) fn draw_hand(&self, scene: &mut Scene) {
        let (frame, space, em) = (&self.view.frame, self.view.space(), self.stage.em);
        let hand = |state: usize| Hand::at(&self.coordinates.places[state]);
        let step = frame.agent().and_then(|picture| picture.next_move.or(picture.last_move));
        let Some(now) = hand(frame.truth().1).or(step.and_then(|step| hand(step.state))) else { return };
        let episode = &frame.extras.episode;
        let mut cards = episode.first().and_then(|first| hand(first.state)).unwrap_or(now).cards();
        cards.extend(episode.iter().filter_map(|hit| hand(hit.state)?.card_towards(hand(hit.next)?)));

        let height = self.header.height - 1.7 * em;
        let (width, top) = ((0.72 * height).max(1.5 * em), self.header.y + 1.25 * em);
        let card = |left: f64, index: usize| Rect { x: left + 1.12 * width * index as f64, y: top, width, height };
        let left = self.panels[0].rect.x.min(0.12 * self.stage.width);
        let player = left + (2.9 * width).max(4.2 * em);
        let heading = |scene: &mut Scene, words: String, x: f64| {
            scene
                .text(words, (x, self.header.y + 0.55 * em), self.stage.small())
                .bold()
                .ink(Ink::MUTED)
                .align(Align::Left);
        };
        heading(scene, "Dealer".into(), left);
        self.draw_card(scene, card(left, 0), Some(now.dealer));
        self.draw_card(scene, card(left, 1), None);
        heading(
            scene,
            format!("Player: {}{}", now.sum, if now.has_usable_ace { " with a usable ace" } else { "" }),
            player,
        );
        let shown = &cards[cards.len().saturating_sub(MOST_CARDS)..];
        for (index, &rank) in shown.iter().enumerate() {
            self.draw_card(scene, card(player, index), Some(rank));
        }

        let Some(step) = step else { return };
        let (action, is_coming) =
            (space.action_name(step.choice), frame.agent().is_some_and(|picture| picture.next_move.is_some()));
        let words = match hand(step.next).map(|next| now.card_towards(next)) {
            Some(Some(1)) if is_coming => format!("{action}: gets an ace"),
            Some(Some(rank)) if is_coming => format!("{action}: gets {rank}"),
            Some(_) => return,
            None if is_coming || space.is_terminal(frame.truth().1) => {
                format!("{action}: {}", &space.states[step.next])
            }
            // The reader is playing, and the next hand has already been dealt.
            None => format!("last hand: {}", &space.states[step.next]),
        };
        let (x, y) = card(player, shown.len()).at(0.0, 0.5);
        let half = text_width(&words, em) / 2.0 + 0.6 * em;
        if x + 2.0 * half <= self.stage.width {
            scene.pill(&words, (x + half, y), em, if step.reward == 0.0 { Role::Evidence } else { Role::Reward });
        }
    }

    /// Draws a card with its `rank`, or face down.
    fn draw_card(&self, scene: &mut Scene, rect: Rect, rank: Option<u16>) {
        let shape = |rect: Rect| Shape::Box(rect, 0.12 * rect.width);
        scene.fill(shape(rect), Ink::CARD);
        scene.stroke(shape(rect), Ink::MUTED, 1.0);
        let Some(rank) = rank else {
            return scene.fill(shape(rect.inset(0.1 * rect.width)), Ink::SERIES[0].faded(0.6));
        };
        let (size, is_tall) = ((0.5 * rect.width).max(self.stage.small()), rect.height > 2.4 * self.stage.em);
        let name = if rank == 1 { "A".to_owned() } else { rank.to_string() };
        scene.text(name, rect.at(0.5, if is_tall { 0.3 } else { 0.5 }), size).bold().ink(Ink::RED);
        if is_tall {
            let diamond = [(0.5, 0.55), (0.67, 0.72), (0.5, 0.89), (0.33, 0.72)];
            scene.fill(Shape::Polygon(diamond.map(|(across, down)| rect.at(across, down)).into()), Ink::RED);
        }
    }
}
