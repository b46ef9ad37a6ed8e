use std::rc::Rc;

use qboard_engine::parameter::{GAMMA, INITIAL, PolicyRule, Settings, Value, WrittenPolicy};
use qboard_engine::planning::*;
use qboard_engine::{Mdp, Pace, Result};

use crate::support::*;

pub fn solved(mdp: &Mdp, gamma: f64) -> Result<Vec<f64>> {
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
pub fn by_every_planner(mdp: &Rc<Mdp>, settings: &Settings) -> Vec<Result<Vec<f64>>> {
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
