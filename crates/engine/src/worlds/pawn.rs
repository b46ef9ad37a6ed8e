//! A pawn on a ring of eight cells, after Pröllochs and Feuerriegel's lecture. The layout is a reconstruction.
//!
//! - Actions: the two moves along the ring; each succeeds with probability 0.9, and otherwise goes the other way.
//! - Start: s0, at the bottom left.
//! - Rewards: 10 for going from s6 to s7, and −10 for going from s2 to s4.
//! - End: in s7, at the top right.

use super::{BuiltIn, Cell, Direction, Layout, Map};
use crate::mdp::{Convention, Outcome};
use crate::parameter::About;

pub const WORLD: BuiltIn = BuiltIn {
    about: About { name: "pawn", title: "the pawn’s ring", parameters: &[] },
    is_bandit: false,
    defaults: r#"{"gamma": 0.9}"#,
    build: |_| {
        let layout = Layout::numbered(
            Map::drawn(&["..G", ".#.", "S.."], &[(b'G', Cell::Exit(None))]),
            vec![6, 7, 8, 3, 5, 0, 1, 2],
        );
        let mut builder = layout.builder(Convention::Arrival);
        for state in 0..7 {
            let way = |direction| {
                Some((direction as usize, layout.state_in(layout.map.neighbour(layout.cell_of(state), direction)?)?))
            };
            let ways: Vec<_> = Direction::CLOCKWISE.into_iter().filter_map(way).collect();
            for &(action, meant) in &ways {
                let outcome = |&(_, next): &(usize, usize)| {
                    let reward = match (state, next) {
                        (6, 7) => 10.0,
                        (2, 4) => -10.0,
                        _ => 0.0,
                    };
                    Outcome { next, probability: if next == meant { 0.9 } else { 0.1 }, reward }
                };
                builder.add_choice(state, action, &mut ways.iter().map(outcome));
            }
        }
        Ok(layout.showing(builder.finish()?))
    },
};
