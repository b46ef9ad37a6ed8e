use qboard_engine::expr::{Part, Quantity};
use qboard_engine::{Mdp, Pace, planning};
use qboard_lab::experiment::Outcome;
use serde_json::{Value, json};

use crate::support::{annotations, frames, interval, refusal, run};

/// The centimetres gained between two (column, row) poses. Unlike the product, it balances the forces of friction at
/// each of many instants, in the floor's frame.
fn gain(from: (f64, f64), to: (f64, f64), arm: f64, friction: f64) -> f64 {
    let span = |instant: i32| {
        let share = f64::from(instant) / 2000.0;
        let shoulder = (50.0 - 12.0 * (from.1 + share * (to.1 - from.1))).to_radians();
        let forearm = shoulder - (130.0 - 25.0 * (from.0 + share * (to.0 - from.0))).to_radians();
        let x = 24.0 + arm * (16.0 * shoulder.cos() + 22.0 * forearm.cos());
        let y = 12.0 + arm * (16.0 * shoulder.sin() + 22.0 * forearm.sin());
        let tilt = (-y / x).atan();
        let span = x * tilt.cos() - y * tilt.sin();
        (tilt > 0.0 && friction * 12.0 / span > 0.2 * (1.0 - 12.0 / span)).then_some(span)
    };
    (0..2000).filter_map(|instant| Some(span(instant)? - span(instant + 1)?)).sum()
}

fn rival_speed(mut world: Value) -> f64 {
    world["name"] = "crawler".into();
    interval(&run(json!({"world": world, "steps": 1, "runs": 2, "practice": 1})), "rival_speed").0
}

#[test]
fn the_hand_written_gait_goes_as_far_as_the_forces_say() {
    let corners = [(0.0, 0.0), (3.0, 0.0), (3.0, 4.0), (0.0, 4.0), (0.0, 0.0)];
    for (arm, friction) in [(1.0, 0.7), (1.2, 0.7), (0.8, 1.5), (1.0, 0.5), (1.0, 0.0), (0.6, 0.7)] {
        let expected = corners.windows(2).map(|side| gain(side[0], side[1], arm, friction)).sum::<f64>() / 14.0;
        let speed = rival_speed(json!({"real_arm": arm, "real_friction": friction}));
        assert!((speed - expected).abs() < 0.005, "{arm} {friction}: {speed} {expected}");
    }
}

#[test]
fn a_gait_can_be_retyped() {
    let speed = |gait| rival_speed(json!({"gait": gait}));
    assert!((speed("a1 DOWN 4 out out out; up 4, in 3") + rival_speed(json!({}))).abs() < 1e-12);
    assert!(speed("C4: in, out").abs() < 1e-12);
    let long = format!("A1: {}", "out, in, ".repeat(51));
    for (gait, cause) in [
        ("out, in", "begin with a pose"),
        ("A1: hop", "\"hop\""),
        ("A1: out 4000000000", "out from D1"),
        ("A1: out, down", "ends in B2"),
        ("A1", "2 to 100 moves"),
        (&long, "2 to 100 moves"),
    ] {
        let error = refusal(json!({"world": {"name": "crawler", "gait": gait}}));
        assert!(error.contains("gait") && error.contains(cause), "{error}");
    }
}

#[test]
fn the_table_converges_to_the_exact_values_of_the_simulation() {
    let name = |(column, row): (i32, i32)| format!("{}{}", char::from(b'A' + column as u8), row + 1);
    let mut moves = Vec::new();
    for from in (0..20).map(|pose| (pose % 4, pose / 4)) {
        for (action, across, down) in [("up", 0, -1), ("in", -1, 0), ("down", 0, 1), ("out", 1, 0)] {
            let to = (from.0 + across, from.1 + down);
            if (0..4).contains(&to.0) && (0..5).contains(&to.1) {
                let reward = gain((from.0.into(), from.1.into()), (to.0.into(), to.1.into()), 1.0, 0.7);
                moves.push((name(from), action, name(to), reward));
            }
        }
    }
    let rows = moves.iter().map(|(from, action, to, reward)| (&from[..], *action, &to[..], 1.0, *reward));
    let mdp = Mdp::from_transitions(rows).unwrap();
    let exact = Pace::finish(|pace| planning::solve(&mdp, 0.9, 1e-9, pace)).unwrap().values;
    // Reality must not leak into training.
    let learned = run(json!({"world": {"name": "crawler", "real_arm": 1.3, "real_friction": 0.1}, "runs": 1}));
    for (pose, name) in learned.space.states.iter().enumerate() {
        let (value, exact) = (learned.tables.values[pose], exact[mdp.space().states.position(name).unwrap()]);
        assert!((value - exact).abs() < 0.1, "{name}: {value} {exact}");
    }
}

#[test]
fn it_learns_to_beat_the_hand_written_gait_within_ten_seconds() {
    let wins = |outcome: &Outcome| {
        interval(outcome, "real_speed").0 > interval(outcome, "rival_speed").1 && interval(outcome, "lead").0 > 0.0
    };
    assert!(wins(&run(json!({"world": "crawler", "steps": 50, "runs": 40}))));
    assert!(!wins(&run(json!({"world": "crawler", "steps": 50, "runs": 40, "alpha": 0}))));
}

#[test]
fn its_gait_is_the_fastest_and_can_be_given_to_the_rival() {
    let end = &frames(&json!({"world": "crawler", "runs": 1}), &[u64::MAX])[0];
    let caption = &annotations(end).caption;
    let speed = rival_speed(json!({"gait": caption.split_once(" is ").unwrap().1}));
    assert!((speed - end.ideal.as_ref().unwrap().1).abs() < 1e-9);
}

#[test]
fn varied_bodies_cost_speed_in_simulation_and_gain_it_in_a_different_reality() {
    for (key, value) in [("real_arm", 1.2), ("real_arm", 0.8), ("real_friction", 0.5)] {
        let train = |variety| run(json!({"world": {"name": "crawler", key: value}, "variety": variety, "steps": 40}));
        let (one, varied) = (train(0.0), train(0.25));
        assert!(interval(&one, "real_speed").1 < interval(&one, "simulated_speed").0 / 2.0, "{key}");
        assert!(interval(&varied, "real_speed").0 > interval(&one, "real_speed").1, "{key}");
        assert!(interval(&varied, "simulated_speed").1 < interval(&one, "simulated_speed").0, "{key}");
    }
}

const LEARNERS: [&str; 12] = [
    "active-adp",
    "active-td",
    "monte-carlo",
    "off-policy-monte-carlo",
    "q-learning",
    "sarsa",
    "expected-sarsa",
    "n-step-sarsa",
    "double-q",
    "dyna-q",
    "dyna-q-plus",
    "prioritised-sweeping",
];

#[test]
fn every_active_learner_fits_and_no_passive_one() {
    let error = refusal(json!({"world": "crawler", "algorithm": "td"}));
    assert!(error.contains(&format!("q-in-simulation, {}", LEARNERS.join(", "))), "{error}");
}

#[test]
fn every_learner_beats_an_untrained_one_and_the_rival() {
    // Twenty moves in all are too few to find a gait.
    for algorithm in LEARNERS {
        let train = |practice| {
            run(json!({"world": "crawler", "algorithm": algorithm, "steps": 20, "runs": 10, "practice": practice}))
        };
        let (trained, untrained) = (train(10_000), train(1));
        let (speed, rival) = (interval(&trained, "real_speed"), interval(&trained, "rival_speed").1);
        assert!(speed.0 > rival && interval(&untrained, "real_speed").1 < rival / 2.0, "{algorithm}: {speed:?}");
    }
}

#[test]
fn the_default_method_is_the_engines_q_learning() {
    let q = |algorithm| {
        run(json!({"world": "crawler", "algorithm": algorithm, "epsilon": 0.5, "steps": 5, "runs": 1})).tables.q.clone()
    };
    assert_eq!(q("q-in-simulation"), q("q-learning"));
    assert_ne!(q("q-learning"), q("sarsa"));
}

#[test]
fn a_sarsa_update_is_the_one_worked_by_hand() {
    // With one training move in each step, the next frame's table differs by exactly that move's update.
    let scenario = json!({"world": "crawler", "algorithm": "sarsa", "practice": 1, "alpha": 0.5, "initial": 2, "steps": 300, "runs": 1});
    let place = |pose: usize| ((pose % 4) as f64, (pose / 4) as f64);
    let mut rewarded = 0;
    for pair in frames(&scenario, &Vec::from_iter(0..300)).windows(2) {
        let step = pair[0].application().unwrap().snapshot.next_move().unwrap();
        let terms = pair[0].explanation.update.0.equations[0].expr.terms();
        let next_q = terms.iter().find(|term| term.is(Quantity::NextActionValue)).unwrap();
        let Part::Choice(next_choice) = next_q.sources[0].part else { panic!("a′ is an action") };
        let (mut q, reward) = (pair[0].tables.q.clone(), gain(place(step.state), place(step.next), 1.0, 0.7));
        q[step.choice] += 0.5 * (reward + 0.9 * q[next_choice] - q[step.choice]);
        assert!(q.iter().zip(&pair[1].tables.q).all(|(by_hand, learned)| (by_hand - learned).abs() < 0.02), "{step:?}");
        rewarded += usize::from(reward.abs() > 0.5);
    }
    assert!(rewarded > 10, "{rewarded}");
}

#[test]
fn looking_at_a_step_does_not_change_what_any_learner_learns() {
    for algorithm in LEARNERS {
        let scenario = json!({"world": "crawler", "algorithm": algorithm, "practice": 25, "steps": 6, "runs": 1});
        let seen = frames(&scenario, &[0, 1, 2, 3, 6]);
        assert!(seen.iter().all(|frame| !frame.explanation.workings.is_empty()), "{algorithm}");
        assert_eq!(seen[4].tables.q, run(scenario).tables.q, "{algorithm}");
    }
}

#[test]
fn settings_that_would_hang_or_diverge_are_refused() {
    let error = refusal(json!({"world": "crawler", "algorithm": "dyna-q", "planning_steps": 100_000}));
    assert!(error.contains("planning_steps"), "{error}");
    let wild = json!({"world": "crawler", "algorithm": "expected-sarsa", "epsilon": 1, "alpha": 1, "lambda": 1, "gamma": 0.99, "traces": "accumulating"});
    assert!(refusal(wild).contains("diverged"));
}
