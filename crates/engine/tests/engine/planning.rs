use std::rc::Rc;

use qboard_engine::mdp::{Convention, MdpBuilder, Outcome};
use qboard_engine::parameter::{GAMMA, INITIAL, PolicyRule, Settings, Value, WrittenPolicy};
use qboard_engine::planning::*;
use qboard_engine::random::Random;
use qboard_engine::worlds::{Cell, Layout, Map, SLIP, STEP_REWARD};
use qboard_engine::{Mdp, Names, Pace, Result};

use crate::support::*;

fn solved(mdp: &Mdp, gamma: f64) -> Result<Vec<f64>> {
    Pace::finish(|pace| solve(mdp, gamma, 1e-9, pace)).map(|solution| solution.values)
}

fn finished<P: Planner>(mdp: &Rc<Mdp>, settings: &Settings) -> Result<Sweeps> {
    Pace::finish(async |pace| Sweeps::new::<P>(mdp.clone(), settings, pace.clone()).await?.finish(pace).await)
}

fn planned<P: Planner>(mdp: &Rc<Mdp>, settings: &Settings) -> Result<Vec<f64>> {
    Ok(finished::<P>(mdp, settings)?.table().values.clone())
}

fn iterated(mdp: &Rc<Mdp>, settings: &Settings) -> Result<Vec<f64>> {
    planned::<ValueIteration>(mdp, settings)
}

/// Every way there is of finding the optimal values.
fn by_every_planner(mdp: &Rc<Mdp>, settings: &Settings) -> Vec<Result<Vec<f64>>> {
    let with = |parameter, value: Value| settings.clone().with(parameter, value);
    let optimal = with(POLICY, PolicyRule::Optimal.into());
    vec![
        planned::<Solve>(mdp, settings),
        iterated(mdp, settings),
        iterated(mdp, &with(IN_PLACE, true.into())),
        planned::<PolicyIteration>(mdp, settings),
        planned::<PolicyIteration>(mdp, &with(POLICY, PolicyRule::Random.into())),
        planned::<ModifiedPolicyIteration>(mdp, settings),
        planned::<PolicyEvaluation>(mdp, &optimal),
        planned::<PolicyEvaluation>(mdp, &optimal.with(EVALUATION, "exact")),
    ]
}

#[track_caller]
fn check(rows: &[Row], gamma: f64, expected: &[f64]) {
    for initial in [0.0, 7.0, -7.0] {
        for values in by_every_planner(&mdp(rows), &Settings::default().with(GAMMA, gamma).with(INITIAL, initial)) {
            assert_all_near(&values.unwrap(), expected, 1.01e-6);
        }
    }
}

#[test]
fn gamma_zero_and_one_stop_with_right_values() {
    let rows = [("A", "go", "B", 1.0, 1.0), ("B", "go", "end", 0.5, 4.0), ("B", "go", "B", 0.5, 0.0)];
    check(&rows, 0.0, &[1.0, 2.0, 0.0]);
    check(&rows, 1.0, &[5.0, 4.0, 0.0]);
}

#[test]
fn a_free_loop_does_not_keep_a_value_that_no_policy_earns() {
    check(
        &[("A", "stay", "A", 1.0, 0.0), ("A", "go", "B", 1.0, 1.0), ("B", "go", "end", 1.0, -2.0)],
        1.0,
        &[0.0, -2.0, 0.0],
    );
}

#[test]
fn a_loop_whose_rewards_cancel_is_not_unbounded() {
    let rows = [
        ("A", "on", "B", 1.0, 0.1),
        ("B", "on", "C", 1.0, 0.2),
        ("C", "on", "A", 1.0, -0.3),
        ("C", "off", "end", 1.0, -1.0),
    ];
    check(&rows, 1.0, &[-0.7, -0.8, -1.0, 0.0]);
}

#[test]
fn all_rewards_zero() {
    for gamma in [0.9, 1.0] {
        check(&[("A", "go", "B", 1.0, 0.0), ("B", "go", "A", 1.0, 0.0)], gamma, &[0.0, 0.0]);
    }
}

#[test]
fn values_are_right_long_after_the_policy_has_settled() {
    let rows = [
        ("0", "a", "0", 0.5, 5.0),
        ("0", "a", "1", 0.5, 5.0),
        ("0", "b", "1", 1.0, 10.0),
        ("1", "a", "0", 0.8, -1.0),
        ("1", "a", "1", 0.2, -1.0),
        ("1", "b", "0", 0.1, 2.0),
        ("1", "b", "1", 0.9, 2.0),
    ];
    check(&rows, 0.99, &[392.299107143, 386.160714286]);
}

#[test]
fn rounding_does_not_keep_sweeps_from_the_tolerance() {
    let rows = [("A", "a", "A", 0.3, 1000.0), ("A", "a", "B", 0.7, 1000.0), ("B", "a", "A", 1.0, 1000.0 / 3.0)];
    // V(A) = 1000 + γ (0.3 V(A) + 0.7 (1000/3 + γ V(A))), with the divisor factored so that nothing cancels.
    let gamma = 0.9999;
    let exact = (1000.0 + gamma * 700.0 / 3.0) / ((1.0 - gamma) * (1.0 + 0.7 * gamma));
    assert_near(iterated(&mdp(&rows), &Settings::default().with(GAMMA, gamma)).unwrap()[0], exact, 1e-6);
}

#[test]
fn unbounded_values_are_refused_with_their_states() {
    let paying = mdp(&[("A", "quit", "end", 1.0, 5.0), ("A", "loop", "A", 1.0, 0.001)]);
    assert!(solved(&paying, 1.0).unwrap_err().to_string().contains("unbounded at γ = 1: from A a loop"));
    let trapped = mdp(&[("A", "quit", "end", 1.0, 0.0), ("B", "bump", "B", 1.0, -1.0)]);
    assert!(solved(&trapped, 1.0).unwrap_err().to_string().contains("values of B are unbounded"));
}

#[test]
fn a_one_in_a_million_ending_is_solved_exactly_or_refused() {
    let mdp = mdp(&[("A", "go", "A", 1.0 - 1e-6, -1.0), ("A", "go", "end", 1e-6, -1.0)]);
    assert_near(solved(&mdp, 1.0).unwrap()[0], -1e6, 1e-8);
    assert!(iterated(&mdp, &Settings::default().with(GAMMA, 1.0)).unwrap_err().to_string().contains("work limit"));
}

#[test]
fn random_models_agree_with_trying_every_policy() {
    let mut random = random(7);
    for round in 0..300 {
        let gamma = [0.0, 0.5, 0.95, 1.0][round % 4];
        // At γ = 1, costs and free moves: values are finite unless a state is trapped in a costly loop.
        let mdp =
            random_mdp(
                &mut random,
                |random| if gamma < 1.0 { random.normal(0.0, 3.0) } else { -(random.below(2) as f64) },
            );
        let expected = brute_force(&mdp, gamma);
        if expected.iter().any(|&value| value < -1e4) {
            assert!(solved(&mdp, gamma).unwrap_err().to_string().contains("unbounded"));
            continue;
        }
        assert_all_near(&solved(&mdp, gamma).unwrap(), &expected, 1e-9);
        for values in by_every_planner(&mdp, &Settings::default().with(GAMMA, gamma).with(TOLERANCE, 1e-3)) {
            assert_all_near(&values.unwrap(), &expected, 1e-3);
        }
    }
}

#[test]
fn each_backup_stores_the_number_its_equation_shows() {
    let mut random = random(8);
    for _ in 0..30 {
        let mdp = random_mdp(&mut random, |random| random.normal(0.0, 1.0));
        Pace::finish(async |pace| {
            let mut sweeps = Sweeps::new::<ValueIteration>(mdp, &Settings::default(), pace.clone()).await.unwrap();
            for _ in 0..12 {
                let state = sweeps.next_state();
                let update = sweeps.explain(state);
                assert_equations_hold(&update);
                sweeps.advance(1, pace.clone()).await.unwrap();
                assert_eq!(sweeps.table().values[state], update.equations[0].result.value);
            }
        });
    }
}

#[test]
fn policy_iteration_keeps_an_action_that_ties_and_stops() {
    let mdp = mdp(&[("A", "x", "A", 1.0, 1.0), ("A", "y", "A", 1.0, 1.0)]);
    let second = WrittenPolicy { listed: vec![("A".into(), vec!["y".into()])], otherwise: None };
    let done =
        finished::<PolicyIteration>(&mdp, &Settings::default().with(POLICY, Value::Policy(second.into()))).unwrap();
    assert_eq!((done.sweeps(), done.insight().policy), (2, Some(&[false, true][..])));
}

#[test]
fn policy_iteration_reaches_the_optimum_from_a_policy_that_never_ends() {
    check(
        &[
            ("A", "bump", "A", 1.0, -1.0),
            ("A", "go", "B", 1.0, -1.0),
            ("B", "back", "A", 1.0, -1.0),
            ("B", "go", "end", 1.0, -1.0),
        ],
        1.0,
        &[-2.0, -1.0, 0.0],
    );
    check(&[("A", "leave", "end", 1.0, -1.0), ("A", "stay", "A", 1.0, 0.0)], 1.0, &[0.0, 0.0]);
}

#[test]
fn evaluating_a_policy_that_bumps_forever_names_its_states() {
    let mdp = mdp(&[("A", "bump", "A", 1.0, -1.0), ("A", "go", "end", 1.0, -1.0), ("B", "go", "end", 1.0, -1.0)]);
    let settings = Settings::default().with(GAMMA, 1.0).with(POLICY, PolicyRule::First);
    assert!(planned::<PolicyEvaluation>(&mdp, &settings).unwrap_err().to_string().contains("from A it never ends"));
}

#[test]
fn the_best_first_move_depends_on_the_steps_left() {
    let mdp = mdp(&[("A", "cash", "A", 1.0, 1.0), ("A", "invest", "B", 1.0, 0.0), ("B", "cash", "B", 1.0, 1.75)]);
    let done = finished::<FiniteHorizon>(&mdp, &Settings::default().with(GAMMA, 1.0).with(HORIZON, 3.0)).unwrap();
    // From A: 1, then 2 against 1.75, then 3 against 3.5.
    assert_eq!(done.table().values, [3.5, 5.25]);
    let invests: Vec<bool> = done.insight().policies.unwrap().iter().map(|best| best[1]).collect();
    assert_eq!(invests, [false, false, true]);
}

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
