//! Solving models that are too large for elimination alone, and those with free moves at γ = 1.

use std::rc::Rc;

use qboard_engine::mdp::{Convention, MdpBuilder, Outcome};
use qboard_engine::parameter::{GAMMA, PolicyRule, Settings, WrittenPolicy};
use qboard_engine::planning::*;
use qboard_engine::random::Random;
use qboard_engine::worlds::{Cell, Layout, Map, SLIP, STEP_REWARD};
use qboard_engine::{Mdp, Names, Pace};

use crate::planning::{by_every_planner, solved};
use crate::support::*;

/// Plain synchronous sweeps until nothing moves, written without the planners.
fn swept_to_rest(mdp: &Mdp, gamma: f64) -> Vec<f64> {
    let mut values = mdp.terminal_values().to_vec();
    loop {
        let q =
            |choice| mdp.outcomes(choice).map(|to| to.probability * (to.reward + gamma * values[to.next])).sum::<f64>();
        let best = |state| mdp.choices(state).map(q).reduce(f64::max).unwrap_or(values[state]);
        let fresh: Vec<f64> = (0..values.len()).map(best).collect();
        if fresh.iter().zip(&values).all(|(new, old)| (new - old).abs() < 1e-12) {
            return fresh;
        }
        values = fresh;
    }
}

fn random_grid(random: &mut Random, gamma: f64) -> Rc<Mdp> {
    let (width, walls) = (12 + random.below(10), if gamma < 1.0 { random.below(30) } else { 0 });
    let cell = |_| match random.below(100) {
        luck if luck < walls => Cell::Wall,
        99 => Cell::Exit(Some(random.normal(0.0, 5.0))),
        98 if gamma < 1.0 => Cell::Reward(random.normal(0.0, 1.0)),
        _ => Cell::Open,
    };
    let mut cells: Vec<Cell> = (0..width * 18).map(cell).collect();
    cells[100] = Cell::Exit(Some(1.0));
    let settings = Settings::default().with(SLIP, [0.0, 0.1, 1.0 / 3.0, 0.45][random.below(4)]);
    let settings = settings.with(STEP_REWARD, [-1.0, -0.04, 0.0][random.below(3)]);
    Layout::new(Map::new(width, cells, None)).compile(&settings).unwrap().mdp().unwrap().clone()
}

/// `reach` keeps successors near their state, which makes for slow mixing.
fn random_sparse(random: &mut Random, states: usize, terminals: usize, reach: usize) -> Rc<Mdp> {
    let mut builder = MdpBuilder::new(Names::numbered(states), Names::numbered(3), Convention::Arrival);
    let branching = 2 + random.below(3);
    for (state, action) in (terminals * 3..states * 3).map(|choice| (choice / 3, choice % 3)) {
        let outcome = |_| Outcome {
            next: (state + random.below(reach)) % states,
            probability: 1.0 / branching as f64,
            reward: random.normal(0.0, 1.0),
        };
        builder.add_choice(state, action, &mut (0..branching).map(outcome));
    }
    builder.finish().unwrap().into()
}

#[track_caller]
fn check_large(mdp: &Mdp, gamma: f64) {
    let expected = swept_to_rest(mdp, gamma);
    for tolerance in [1e-2, 1e-7] {
        let solution = Pace::finish(|pace| solve(mdp, gamma, tolerance, pace)).unwrap();
        assert!(solution.error <= tolerance);
        assert_all_near(&solution.values, &expected, solution.error + 2e-9);
    }
}

#[test]
fn large_models_are_within_the_error_that_solve_claims() {
    let mut random = random(9);
    for round in 0..24 {
        let gamma = [0.5, 0.95, 0.99, 1.0][round % 4];
        check_large(&random_grid(&mut random, gamma), gamma);
        let (terminals, reach) = ([0, 0, 3][round % 3], [200, 5][round / 4 % 2]);
        check_large(&random_sparse(&mut random, 200, terminals, reach), gamma.min(0.98));
    }
}

#[test]
fn a_large_well_connected_model_is_solved_at_gamma_one() {
    check_large(&random_sparse(&mut random(10), 3000, 300, 3000), 0.99);
    let mut builder = MdpBuilder::new(Names::numbered(3000), Names::numbered(2), Convention::Arrival);
    let mut random = random(11);
    for choice in 2..6000 {
        let mut outcome = |next, probability| Outcome { next, probability, reward: random.normal(0.0, 1.0) };
        let outcomes = [outcome(0, 0.1), outcome(choice * 7 % 3000, 0.5), outcome(choice * choice % 3000, 0.4)];
        builder.add_choice(choice / 2, choice % 2, &mut outcomes.into_iter());
    }
    check_large(&builder.finish().unwrap(), 1.0);
}

#[test]
fn every_planner_agrees_on_large_grids() {
    let mut random = random(12);
    for gamma in [0.95, 1.0, 0.95, 1.0] {
        let mdp = random_grid(&mut random, gamma);
        let expected = swept_to_rest(&mdp, gamma);
        for values in by_every_planner(&mdp, &Settings::default().with(GAMMA, gamma)) {
            assert_all_near(&values.unwrap(), &expected, 1.01e-6);
        }
    }
}

/// A slippery grid with free moves and a goal that pays 1. `cell` gives the other cells, by column and row.
fn free_grid(side: usize, mut cell: impl FnMut(usize, usize) -> Cell) -> Rc<Mdp> {
    let mut cells: Vec<Cell> = (0..side * side).map(|place| cell(place % side, place / side)).collect();
    (cells[0], cells[side * side - 1]) = (Cell::Open, Cell::Exit(Some(1.0)));
    let settings = Settings::default().with(SLIP, 0.1).with(STEP_REWARD, 0.0);
    Layout::new(Map::new(side, cells, None)).compile(&settings).unwrap().mdp().unwrap().clone()
}

/// The values that the optimal policy really earns. One that wandered for ever would earn 0.
fn earned(mdp: &Mdp) -> Vec<f64> {
    let optimal = WrittenPolicy { listed: Vec::new(), otherwise: Some(PolicyRule::Optimal) };
    let policy = Pace::finish(async |pace| Policy::read(&optimal, mdp, 1.0, &pace).await).unwrap();
    swept_to_rest(&policy.chain(mdp).unwrap(), 1.0)
}

#[test]
fn free_moves_among_walls_and_pits_get_the_values_that_a_policy_earns() {
    let mut random = random(13);
    for round in 0..16 {
        let (walls, pits) = ([0, 10, 25, 35][round % 4], [0, 1, 3, 15][round / 4]);
        let mdp = free_grid(16, |_, _| match random.below(100) {
            luck if luck < walls => Cell::Wall,
            luck if luck < walls + pits => Cell::Exit(Some(-1.0)),
            _ => Cell::Open,
        });
        let values = solved(&mdp, 1.0).unwrap();
        assert_all_near(&values, &swept_to_rest(&mdp, 1.0), 1e-6);
        assert_all_near(&values, &earned(&mdp), 1e-6);
    }
}

/// Small models side by side make one that is large, and whose values are still known from trying every policy.
#[test]
fn free_loops_in_large_models_agree_with_trying_every_policy() {
    let mut random = random(14);
    for _ in 0..8 {
        let (mut rows, mut expected) = (Vec::new(), Vec::new());
        while expected.len() < 200 {
            let part = random_mdp(&mut random, |random| [0.0, 0.0, 0.0, 0.0, -1.0][random.below(5)]);
            let (first, prize) = (expected.len(), random.normal(0.0, 2.0));
            let mut builder = MdpBuilder::new(part.space().states.clone(), Names::numbered(1), Convention::Arrival);
            let mut own_rows = Vec::new();
            for choice in 0..part.space().choice_count() {
                let state = part.space().state_of(choice);
                let with_prize = |to: Outcome| match part.space().is_terminal(to.next) {
                    true => Outcome { reward: prize, ..to },
                    false => to,
                };
                let outcomes = part.outcomes(choice).map(with_prize);
                builder.add_choice(state, 0, &mut outcomes.clone());
                own_rows
                    .push((first + state, Vec::from_iter(outcomes.map(|to| Outcome { next: first + to.next, ..to }))));
            }
            let values = brute_force(&builder.finish().unwrap(), 1.0);
            // A part that is trapped in a costly loop has no values.
            if values.iter().all(|&value| value > -1e4) {
                rows.extend(own_rows);
                expected.extend(values);
            }
        }
        let mut builder = MdpBuilder::new(Names::numbered(expected.len()), Names::numbered(1), Convention::Arrival);
        rows.into_iter().for_each(|(state, outcomes)| builder.add_choice(state, 0, &mut outcomes.into_iter()));
        assert_all_near(&solved(&builder.finish().unwrap(), 1.0).unwrap(), &expected, 1e-8);
    }
}

#[test]
fn costly_steps_that_end_in_a_free_loop_are_within_the_error_that_solve_claims() {
    // The model is too well connected for elimination, so sweeps have to solve it.
    let mut builder = MdpBuilder::new(Names::numbered(6000), Names::numbered(1), Convention::Arrival);
    let mut random = random(15);
    for state in 0..6000 {
        let (nexts, reward) = if state < 2 { ([0, 1], 0.0) } else { ([state / 3, random.below(6000)], -1.0) };
        let outcomes = nexts.into_iter().zip([0.8, 0.2]);
        builder.add_choice(state, 0, &mut outcomes.map(|(next, probability)| Outcome { next, probability, reward }));
    }
    check_large(&builder.finish().unwrap(), 1.0);
}

#[test]
fn a_paying_cell_among_free_moves_is_unbounded() {
    let mdp = free_grid(16, |x, y| if (x, y) == (5, 5) { Cell::Reward(0.1) } else { Cell::Open });
    assert!(solved(&mdp, 1.0).unwrap_err().to_string().contains("a loop earns reward forever"));
}

#[test]
fn free_moves_take_as_many_passes_on_a_large_grid_as_on_a_small_one() {
    let open: fn(usize, usize) -> Cell = |_, _| Cell::Open;
    let pit = |x, y| if (x, y) == (20, 20) { Cell::Exit(Some(-1.0)) } else { Cell::Open };
    let corridors = |x, y| if y % 4 == 1 && x != 10 + y % 8 { Cell::Wall } else { Cell::Open };
    for cell in [open, pit, corridors] {
        // A pace looks at the clock once after each pass over a model of this size.
        let passes = |side| {
            let (mdp, looks) = (free_grid(side, cell), Rc::new(std::cell::Cell::new(0)));
            let counter = looks.clone();
            let pace = Pace::new(move || {
                counter.update(|looks| looks + 1);
                false
            });
            let solution = Pace::finish(|_| solve(&mdp, 1.0, 1e-9, pace)).unwrap();
            mdp.space().live_states().for_each(|state| assert_near(solution.values[state], 1.0, 1e-9));
            looks.get()
        };
        assert_eq!(passes(48), passes(400));
    }
}

#[test]
fn a_large_grid_with_scattered_pits_is_solved() {
    // The cells between two pits are in no free loop, so thousands of states remain around the merged one.
    let is_pit = |x: usize, y: usize| y % 6 == 2 && [2, 4].contains(&(x % 6));
    let mdp = free_grid(402, |x, y| if is_pit(x, y) { Cell::Exit(Some(-1.0)) } else { Cell::Open });
    let values = solved(&mdp, 1.0).unwrap();
    // From between two pits, heading for one is worse than leaving, which slips into them one time in five.
    let count_of = |value: f64| values.iter().filter(|&found| (found - value).abs() < 1e-9).count();
    assert_eq!((count_of(0.8 - 0.2), count_of(1.0)), (67 * 67, mdp.space().live_states().count() - 67 * 67));
}
