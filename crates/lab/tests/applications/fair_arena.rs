use qboard_applications::fair_arena::arena::{Arena, Cell, Walker};
use qboard_applications::fair_arena::fairness::{Shortfall, fair_equilibria, is_envy_free, rank};
use qboard_engine::expr::Part;
use qboard_engine::random::{RunSeed, Stream};
use qboard_lab::experiment::Outcome;
use serde_json::{Value, json};

use crate::support::{after_pressing, frames, interval, refusal, run};

const UP: usize = 0;
const DOWN: usize = 1;
const LEFT: usize = 2;
const RIGHT: usize = 3;

/// From its rows, with the ring of mountains added.
fn arena(rows: [&str; 3]) -> Arena {
    let map = format!("^^^^^^{}^^^^^^", rows.join("^^"));
    let cell = |letter| match letter {
        '^' => Cell::Mountain,
        'o' => Cell::Coin,
        '+' => Cell::Repair,
        _ => Cell::Plain,
    };
    let walkers = ['A', 'B'].map(|letter| Walker::new(map.find(letter).unwrap()));
    Arena { width: 5, cells: map.chars().map(cell).collect(), walkers }
}

fn health_and_coins(arena: &Arena) -> [(i32, i64); 2] {
    arena.walkers.map(|walker| (walker.health, walker.coins))
}

#[test]
fn of_uu_ud_du_and_dd_the_fair_one_is_ud() {
    let table = [[1, 4], [2, 2], [3, 1], [4, 3]];
    assert_eq!(table.map(|ranks| is_envy_free(ranks, &table)), [false, true, false, false]);
    assert_eq!(fair_equilibria(&table), [false, true, false, false]);
    assert_eq!([0, 1, 2, 3].map(|joint| Shortfall::of(&table, joint).unwrap().reward()), [-2.0, 0.0, -1.0, -2.0]);
}

#[test]
fn there_may_be_several_equilibria_or_none() {
    let table = [[1, 2], [2, 1]];
    assert_eq!((fair_equilibria(&table), Shortfall::of(&table, 0)), ([false; 2], None));
    let table = [[1, 4], [2, 2], [2, 2], [3, 3]];
    assert_eq!(fair_equilibria(&table), [true, true, true, false]);
    assert_eq!(Shortfall::of(&table, 3).unwrap().fair, [2, 2]);
    assert_eq!([7, 7, 2].map(|score| rank(score, &[7, 7, 2])), [1, 1, 3]);
}

#[test]
fn prizes_pay_one_agent_and_cost_the_other() {
    let mut world = arena(["Ao+", "..B", "..."]);
    world.walkers[1].health = 95;
    let effects = world.play([RIGHT, UP], [4, 2], None);
    assert_eq!(health_and_coins(&world), [(97, 10), (100, -4)]);
    assert_eq!(effects.map(|effect| effect.selfish_reward()), [7.0, 1.0]);
    world.play([UP, UP], [4, 2], None);
    assert_eq!(health_and_coins(&world), [(96, 10), (99, -4)], "standing on a prize earns nothing");
}

#[test]
fn meeting_swapping_and_walking_into_the_other_are_collisions() {
    for (top, moves) in [("AoB", [RIGHT, LEFT]), ("AB.", [RIGHT, LEFT]), ("AB^", [RIGHT, RIGHT])] {
        let mut world = arena([top, "...", "..."]);
        let before = world.walkers.map(|walker| walker.cell);
        world.play(moves, [1, 1], None);
        assert_eq!((health_and_coins(&world), world.walkers.map(|walker| walker.cell)), ([(89, 0); 2], before));
    }
}

#[test]
fn death_takes_all_savings_and_deepens_debts() {
    for (coins, left) in [(500, 0), (5, -15), (-30, -50)] {
        let mut world = arena(["A..", "...", "..B"]);
        (world.walkers[0].health, world.walkers[0].coins) = (1, coins);
        assert_eq!(world.play([DOWN, UP], [1, 1], None)[0].selfish_reward(), -21.0);
        assert_eq!((health_and_coins(&world)[0], world.walkers[0].deaths), ((100, left), 1));
    }
}

#[test]
fn coins_come_first_only_above_health_30() {
    let mut world = arena(["Ao.", "+..", "..B"]);
    for (health, expected) in [(31, [1, 5, 9]), (30, [5, 1, 9])] {
        world.walkers[0].health = health;
        assert_eq!([RIGHT, DOWN, UP].map(|way| world.ranks()[4 * way][0]), expected);
    }
}

#[test]
fn it_is_fair_to_take_a_coin_unless_both_could() {
    let ranks = arena(["Ao.", "...", "..B"]).ranks();
    assert_eq!(Shortfall::of(&ranks, 4 * DOWN), Some(Shortfall { actual: [5, 1], fair: [1, 13] }));
    let ranks = arena(["AoB", "...", "..."]).ranks();
    assert_eq!(Shortfall::of(&ranks, 4 * RIGHT), Some(Shortfall { actual: [1, 14], fair: [4, 4] }));
}

#[test]
fn an_arena_keeps_its_shares_and_is_all_in_one_piece() {
    for run in 0..20 {
        let mut random = RunSeed { seed: 1, run }.stream(Stream::World);
        let mut world = Arena::random(20, [0.1, 0.05, 0.05], &mut random);
        for _ in 0..300 {
            world.play([random.below(4), random.below(4)], [1, 1], Some(&mut random));
        }
        let counts = [Cell::Mountain, Cell::Coin, Cell::Repair]
            .map(|kind| world.cells.iter().filter(|&&cell| cell == kind).count());
        assert_eq!(counts, [84 + 40, 20, 20]);
        let mut reached = 1;
        world.search(world.walkers[1].cell, &mut |_, _| {
            reached += 1;
            false
        });
        assert_eq!(reached, 360);
    }
}

#[test]
fn the_most_crowded_arena_runs_and_a_larger_one_is_refused() {
    let world = json!({"name": "fair-arena", "size": 5, "mountains": 0.3, "coin_cells": 0.25, "repair_cells": 0.25});
    run(json!({"world": world, "steps": 200, "runs": 100}));
    assert!(refusal(json!({"world": {"name": "fair-arena", "size": 21}})).contains("size"));
}

#[test]
fn the_equations_on_show_are_the_update_that_is_made() {
    for (algorithm, explained) in [("fairness-reward", "A"), ("selfish-reward", "B")] {
        let scenario = json!({"world": "fair-arena", "algorithm": algorithm, "explained": explained, "runs": 1});
        for pair in frames(&scenario, &Vec::from_iter(0..300)).windows(2) {
            let equations = &pair[0].explanation.update.0.equations;
            assert!(equations.iter().all(|equation| equation.result.value == equation.expr.value()));
            let result = &equations.last().unwrap().result;
            let Part::Choice(choice) = result.sources[0].part else { panic!("not a Q") };
            assert_eq!(pair[1].tables.q[choice], result.value);
        }
    }
}

fn outcome(mut scenario: Value) -> Outcome {
    (scenario["world"], scenario["runs"]) = ("fair-arena".into(), 24.into());
    run(scenario)
}

fn learns(algorithm: &str, measure: &str) {
    let baseline = interval(&outcome(json!({"algorithm": "random-moves"})), measure);
    let beats_random = |scenario| interval(&outcome(scenario), measure).0 > baseline.1;
    assert!(beats_random(json!({"algorithm": algorithm})));
    assert!(!beats_random(json!({"algorithm": algorithm, "alpha": 0})));
}

#[test]
fn the_fairness_reward_is_learned() {
    learns("fairness-reward", "fairness");
}

#[test]
fn the_selfish_reward_is_learned() {
    learns("selfish-reward", "selfish");
}

#[test]
fn the_buttons_switch_between_the_rewards() {
    let buttons = |scenario: &Value| {
        let frame = frames(scenario, &[5]).remove(0);
        frame.buttons().to_vec()
    };
    for (index, button) in buttons(&json!({"world": "fair-arena", "runs": 1})).iter().enumerate() {
        let scenario = after_pressing(&json!({"world": "fair-arena", "runs": 1}), button);
        let pressed: Vec<_> = buttons(&scenario).iter().map(|button| button.is_pressed).collect();
        assert_eq!(pressed, [Some(index == 0), Some(index == 1)]);
    }
}
