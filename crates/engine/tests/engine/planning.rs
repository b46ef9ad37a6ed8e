use std::rc::Rc;

use qboard_engine::parameter::{GAMMA, INITIAL, Settings};
use qboard_engine::planning::{IN_PLACE, Sweeps, TOLERANCE, ValueIteration, solve};
use qboard_engine::{Mdp, Pace, Result};

use crate::support::*;

fn solved(mdp: &Mdp, gamma: f64) -> Result<Vec<f64>> {
    Pace::finish(|pace| solve(mdp, gamma, 1e-9, pace)).map(|solution| solution.values)
}

fn iterated(mdp: &Rc<Mdp>, settings: &Settings) -> Result<Vec<f64>> {
    let sweeps = Pace::finish(async |pace| {
        Sweeps::new::<ValueIteration>(mdp.clone(), settings, pace.clone()).await?.finish(pace).await
    });
    Ok(sweeps?.table().values.clone())
}

#[track_caller]
fn check(rows: &[Row], gamma: f64, expected: &[f64]) {
    let mdp = mdp(rows);
    assert_all_near(&solved(&mdp, gamma).unwrap(), expected, 1e-8);
    for (in_place, initial) in [(false, 0.0), (true, 0.0), (false, 7.0), (false, -7.0)] {
        let settings = Settings::default().with(GAMMA, gamma).with(IN_PLACE, in_place).with(INITIAL, initial);
        assert_all_near(&iterated(&mdp, &settings).unwrap(), expected, 1.01e-6);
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
fn unbounded_values_are_refused_with_their_states() {
    let paying = mdp(&[("A", "quit", "end", 1.0, 5.0), ("A", "loop", "A", 1.0, 0.001)]);
    assert!(solved(&paying, 1.0).unwrap_err().0.contains("unbounded at γ = 1: from A a loop"));
    let trapped = mdp(&[("A", "quit", "end", 1.0, 0.0), ("B", "bump", "B", 1.0, -1.0)]);
    assert!(solved(&trapped, 1.0).unwrap_err().0.contains("values of B are unbounded"));
}

#[test]
fn a_one_in_a_million_ending_is_solved_exactly_or_refused() {
    let mdp = mdp(&[("A", "go", "A", 1.0 - 1e-6, -1.0), ("A", "go", "end", 1e-6, -1.0)]);
    assert_near(solved(&mdp, 1.0).unwrap()[0], -1e6, 1e-8);
    assert!(iterated(&mdp, &Settings::default().with(GAMMA, 1.0)).unwrap_err().0.contains("work limit"));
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
            assert!(solved(&mdp, gamma).unwrap_err().0.contains("unbounded"));
            continue;
        }
        assert_all_near(&solved(&mdp, gamma).unwrap(), &expected, 1e-9);
        let settings = Settings::default().with(GAMMA, gamma).with(TOLERANCE, 1e-3).with(IN_PLACE, round % 3 == 0);
        assert_all_near(&iterated(&mdp, &settings).unwrap(), &expected, 1e-3);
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
