//! The ready-made figures of Sutton and Barto's chapters 4 to 8, and the worlds and curves that they need.

use qboard_lab::catalogue::Position;
use qboard_lab::experiment::Outcome;
use serde_json::json;

use crate::learning::{at, example};
use crate::support::*;

fn action<'a>(outcome: &'a Outcome, state: &str) -> &'a str {
    let mut choices = outcome.space.choices(outcome.space.states.position(state).unwrap());
    outcome.space.action_name(choices.find(|&choice| outcome.tables.best[choice]).unwrap())
}

#[test]
fn figure_4_2_ends_on_the_optimal_policy() {
    let outcome = &example("Car rental: each policy in turn")[0];
    assert_near(value(outcome, "(0,0)"), 421.414063, 1e-5);
    assert_near(value(outcome, "(20,20)"), 636.989607, 1e-5);
    assert_eq!(["(20,0)", "(10,10)", "(0,20)"].map(|state| action(outcome, state).replace('−', "-")), ["5", "0", "-4"]);
}

#[test]
fn figure_5_1_rises_steeply_at_20() {
    let outcome = &example("Blackjack: sticking on 20")[0];
    assert!(last(outcome, "error") < 0.03);
    for dealer in 2..=10 {
        let [below, above] = [19, 20].map(|sum| value(outcome, &format!("({sum},{dealer})")));
        assert!(below < -0.6 && above > 0.4, "{dealer}: {below}, {above}");
    }
    assert!(value(outcome, "(20,1)") < 0.2 && value(outcome, "(13,2,ace)") > value(outcome, "(13,2)"));
}

#[test]
fn figure_5_2_finds_the_optimal_policy_but_for_close_calls() {
    let (learned, exact) =
        (&example("Blackjack: exploring starts")[0], run(json!({"world": "blackjack", "algorithm": "solve"})));
    let wrong = exact.space.live_states().filter(|&state| {
        let name = &exact.space.states[state];
        action(learned, name) != action(&exact, name)
    });
    let gap = |state| exact.tables.q[exact.space.choices(state)].iter().copied().reduce(|a, b| (a - b).abs()).unwrap();
    let gaps = Vec::from_iter(wrong.map(gap));
    assert!(gaps.len() <= 6 && gaps.iter().all(|&gap| gap < 0.04), "{gaps:?}");
}

#[test]
fn figure_5_3_has_weighted_sampling_ahead() {
    let [ordinary, weighted] = &example("Blackjack: importance sampling")[..] else { panic!() };
    assert!([1, 3, 10].iter().all(|&x| at(ordinary, "start_error", x) > 1.5 * at(weighted, "start_error", x)));
    // The estimate starts at 0, which is 0.277 from the truth, and so has a squared error of 0.077.
    assert!(last(ordinary, "start_error") < 0.015 && last(weighted, "start_error") < 0.015);
    assert_near(last(weighted, "return"), last(ordinary, "return"), 0.0);
}

#[test]
fn figure_7_2_is_lowest_at_a_middling_n() {
    let all = example("n-step TD");
    let errors = Vec::from_iter(all.iter().map(|outcome| outcome.summary("error").unwrap().mean[0]));
    // With α = 0 nothing is learned, and the exact values are −0.9, −0.8, …, 0.9.
    assert_near(errors[0], 0.3_f64.sqrt(), 1e-9);
    let best = Vec::from_iter(errors.chunks(10).map(|row| row.iter().copied().fold(f64::MAX, f64::min)));
    assert!(best[..3].is_sorted_by(|a, b| a > b) && best[2..].is_sorted(), "{best:?}");
    assert_near(best[0], 0.35, 0.015);
    assert_near(best[2], 0.265, 0.015);
}

/// The reward that was earned from one move to another.
fn earned(outcome: &Outcome, from: f64, to: f64) -> f64 {
    let curve = outcome.curve("total_reward").unwrap();
    let until = |moves| curve.mean[curve.x.partition_point(|&x| x < moves)];
    until(to) - until(from)
}

#[test]
fn figure_8_4_goes_flat_and_recovers() {
    let [plus, plain] = &example("Blocking maze")[..] else { panic!() };
    for outcome in [plus, plain] {
        assert!(earned(outcome, 800.0, 1000.0) > 10.0 && earned(outcome, 1020.0, 1200.0) < 2.0);
    }
    assert!(earned(plus, 2000.0, 3000.0) > 40.0 && last(plus, "total_reward") > last(plain, "total_reward") + 25.0);
}

#[test]
fn figure_8_5_has_only_the_bonus_find_the_shortcut() {
    let [plus, plain] = &example("Shortcut maze")[..] else { panic!() };
    // The long way takes 16 moves, so it pays at most 63 times in 1,000.
    assert!(earned(plus, 5000.0, 6000.0) > 70.0 && (50.0..63.0).contains(&earned(plain, 5000.0, 6000.0)));
}

#[test]
fn the_walls_and_the_exact_values_are_those_in_force() {
    for (world, after, routes) in [("blocking-maze", 1000, [10, 16]), ("shortcut-maze", 3000, [16, 10])] {
        let mut board = Board::new(&json!({"world": world}));
        let state = |name| board.outline().watched().space.states.position(name).unwrap();
        let [start, gap] = ["(4,1)", "(9,3)"].map(state);
        for (step, moves) in [(after, routes[1]), (after - 1, routes[0]), (0, routes[0]), (after + 500, routes[1])] {
            let frame = board.look(Position::step(step));
            let picture = frame.agent().unwrap();
            let layout = picture.layout.as_ref().unwrap();
            assert_near(picture.exact[start], 0.95_f64.powi(moves - 1), 1e-9);
            assert_eq!(layout.state_in(layout.cell_of(gap)).is_some(), moves == 10);
        }
    }
}

#[test]
fn the_wall_moves_after_exactly_that_many_moves() {
    let cell_after_seven_moves = |change_after: u64| {
        let world = json!({"name": "blocking-maze", "change_after": change_after});
        let mut board = Board::new(&json!({"world": world, "moves": "right right right right right up up"}));
        let state = board.look(Position::END).agent().unwrap().state;
        board.outline().watched().space.states[state].to_owned()
    };
    assert_eq!([0, 6, 7].map(cell_after_seven_moves), ["(9,2)", "(9,2)", "(9,3)"]);
    let planned = run(json!({"world": {"name": "blocking-maze", "change_after": 0}, "algorithm": "solve"}));
    assert_near(value(&planned, "(4,1)"), 0.95_f64.powi(15), 1e-6);
}

#[test]
fn a_learner_is_measured_against_the_maze_in_force() {
    let outcome = run(json!({"algorithm": "dyna-q", "epsilon": 1, "exploring_starts": true,
        "max_steps": 10, "world": {"name": "blocking-maze", "change_after": 10_000}, "steps": 20_000, "policy_loss": true}));
    // A point stands for 20 moves.
    assert!(at(&outcome, "error", 499) < 1e-6 && at(&outcome, "error", 500) > 0.03 && last(&outcome, "error") < 1e-6);
    assert!(at(&outcome, "loss", 499) == 0.0 && at(&outcome, "loss", 500) > 0.4 && last(&outcome, "loss") == 0.0);
}

#[test]
fn a_policy_turns_off_policy_control_into_prediction() {
    let scenario =
        json!({"world": "aima-4x3", "algorithm": "off-policy-monte-carlo", "gamma": 0.5, "episodes": 60_000});
    assert!(Board::new(&scenario).outline().learner.as_ref().unwrap().has_q);
    let mut valuing = scenario;
    valuing["policy"] = "optimal".into();
    assert!(!Board::new(&valuing).outline().learner.as_ref().unwrap().has_q);
    let (learned, exact) = (run(valuing), run(json!({"world": "aima-4x3", "gamma": 0.5})));
    assert_near(value(&learned, "(3,3)"), value(&exact, "(3,3)"), 0.03);
    assert_eq!(policy(&learned), policy(&exact));
}

#[test]
fn the_new_rules_read_as_in_the_book() {
    let lines = |scenario: serde_json::Value, step| {
        let frame = Board::new(&scenario).look(Position::step(step));
        let both = frame.explanation.workings.iter().flat_map(|working| [&working.rule, &working.numbers]);
        Vec::from_iter(both.map(|line| line.plain()))
    };
    let on_maze =
        |algorithm| json!({"world": "maze-2x2", "algorithm": algorithm, "gamma": 0.9, "trials": "s0 s1 s2 s3"});
    assert_eq!(
        lines(on_maze("n-step-td"), 2)[..2],
        ["G ← r_1 + γ [r_2 + γ [r_3 + γ V(s_3)]]", "6.20 = −1 + 0.9 × [−1 + 0.9 × [10 + 0.9 × 0]]"]
    );
    let mut sampled = on_maze("off-policy-monte-carlo");
    sampled["policy"] = "optimal".into();
    assert_eq!(lines(sampled, 2)[3], "6.20 = 0 + (64)/(0 + 64) × [6.20 − 0]");
    assert_eq!(lines(on_maze("dyna-q-plus"), 0)[2], "r_plan ← r + κ √(τ)");
}
