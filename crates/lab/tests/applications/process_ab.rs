use qboard_engine::numeral::read;
use qboard_lab::frame::Frame;
use serde_json::{Value, json};

use crate::support::{annotations, frames, interval, refusal, run};

/// Worked by hand from the defaults. Clerk 24 + 3 × 4 + 0.02 × 200 = 40, software 28, visit 42 and photos 76;
/// only the cases that pass the check are assessed.
const COSTS: [f64; 4] = [40.0 + 0.98 * 42.0, 40.0 + 0.98 * 76.0, 28.0 + 0.9 * 42.0, 28.0 + 0.9 * 76.0];

fn scenario(method: &str, more: Value) -> Value {
    let mut scenario = json!({"world": "process-ab", "algorithm": method});
    scenario.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    scenario
}

fn measured(method: &str, more: Value, curve: &str) -> (f64, f64) {
    interval(&run(scenario(method, more)), curve)
}

/// The ended and the open cases of each version.
fn cases(frame: &Frame) -> Vec<[f64; 2]> {
    let facts = &annotations(frame).facts;
    facts.iter().map(|(_, cells)| [0, 1].map(|cell| read(cells[cell].split(' ').next().unwrap()))).collect()
}

#[test]
fn simulated_costs_and_regret_match_the_sums_by_hand() {
    let outcome = run(scenario("even-split", json!({"steps": 400_000, "runs": 1})));
    for (mean, cost) in outcome.tables.q.iter().zip(COSTS) {
        assert!((mean + cost).abs() < 1.0, "{mean} {cost}");
    }
    let total = 100_000.0 * COSTS.iter().sum::<f64>();
    assert!((interval(&outcome, "regret").0 - (total - 400_000.0 * COSTS[2])).abs() < 0.01);
    assert!((interval(&outcome, "cost").0 / total - 1.0).abs() < 0.005);
    assert_eq!([interval(&outcome, "traffic").0, interval(&outcome, "winner").0], [0.25, 1.0]);
}

#[test]
fn a_failed_check_pays_the_penalty_and_skips_the_assessment() {
    let world = json!({"name": "process-ab", "clerk_failure": 1, "clerk_days": 0});
    let frame = &frames(&json!({"world": world, "runs": 1}), &[0])[0];
    let lines: Vec<_> = frame.explanation.workings.iter().map(|working| working.numbers.plain()).collect();
    assert_eq!(lines, ["−224 = −24 − 4 × 0 − 200 × 1", "−224 = 0 + (−224 − 0)/(0 + 1)"]);
    assert_eq!(frame.explanation.heading, "Case 1 goes to A; case 1 fails");
}

#[test]
fn rewards_come_late_and_out_of_order() {
    let seen = frames(&scenario("even-split", json!({"runs": 1})), &Vec::from_iter(100..900));
    let ending = |frame: &Frame| frame.explanation.heading.split("; case ").nth(1)?.split(' ').next().map(read);
    let ended: Vec<f64> = seen.iter().filter_map(|frame| ending(frame)).collect();
    assert!(ended.windows(2).filter(|pair| pair[1] < pair[0]).count() > ended.len() / 4);

    // Little's law: open cases are arrivals a day times mean days, less half a case for looking just before one comes.
    let days = (3.0 + 0.98 * 3.0 + 1.0 + 0.9 * 3.0) / 2.0;
    let open = seen.iter().flat_map(|frame| cases(frame)).map(|[_, open]| open).sum::<f64>() / seen.len() as f64;
    assert!((open - (4.0 * days - 0.5)).abs() < 1.0, "{open}");
}

#[test]
fn an_estimate_moves_only_when_a_case_of_its_version_ends() {
    let seen = frames(&scenario("thompson", json!({"runs": 1})), &Vec::from_iter(0..200));
    for pair in seen.windows(2) {
        for version in (0..4).filter(|&version| cases(&pair[0])[version][0] == cases(&pair[1])[version][0]) {
            assert_eq!(pair[0].tables.q[version], pair[1].tables.q[version]);
        }
    }
}

#[test]
fn the_test_waits_for_its_slowest_version_and_then_never_changes_its_mind() {
    let seen = frames(&scenario("ab-test", json!({"runs": 1, "explore_pulls": 10})), &Vec::from_iter(0..300));
    let is_testing = |frame: &Frame| frame.cues().contains(&"split");
    for frame in &seen {
        assert_eq!(is_testing(frame), cases(frame).iter().any(|[ended, _]| *ended < 10.0));
    }
    let after: Vec<_> = seen.iter().filter(|frame| !is_testing(frame)).collect();
    assert!(after.len() > 200 && after.iter().skip(1).all(|frame| frame.tables.best == after[0].tables.best));
}

#[test]
fn every_method_meets_the_same_luck() {
    let alike = json!({"world": {"name": "process-ab", "software_cost": 24, "software_days": 3, "software_failure": 0.02,
        "photos_cost": 22, "photos_days": 4, "photos_failure": 0.02}, "runs": 3});
    assert_eq!(measured("thompson", alike.clone(), "cost"), measured("ab-test", alike.clone(), "cost"));
    // All three runs are right, and Wilson's interval for three of three begins at 3 / (3 + 1.96²).
    let (low, high) = measured("thompson", alike, "winner");
    assert!((low - 0.4385).abs() < 1e-4 && high == 1.0, "{low} {high}");
}

#[test]
fn it_costs_less_than_an_even_split_but_only_if_it_learns() {
    let baseline = measured("even-split", json!({}), "cost");
    let saves = |method, more| measured(method, more, "cost").1 < baseline.0;
    for method in ["thompson", "ab-test", "epsilon-greedy", "ucb1"] {
        assert!(saves(method, json!({})), "{method}");
        assert!(!saves(method, json!({"feedback": false})), "{method}");
    }
    assert!(!saves("epsilon-greedy", json!({"epsilon": 1})));
}

#[test]
fn the_bandit_costs_less_than_short_and_long_tests_and_is_right_more_often_than_a_short_one() {
    let bandit = run(scenario("thompson", json!({"runs": 400})));
    for size in [10, 25, 50, 100, 200] {
        let test = run(scenario("ab-test", json!({"runs": 400, "explore_pulls": size})));
        assert!(interval(&bandit, "cost").1 < interval(&test, "cost").0, "{size}");
        assert!(size > 50 || interval(&bandit, "winner").0 > interval(&test, "winner").1, "{size}");
    }
}

#[test]
fn later_rewards_cost_more() {
    let rush = json!({"world": {"name": "process-ab", "arrivals": 40}});
    assert!(measured("thompson", rush, "regret").0 > measured("thompson", json!({}), "regret").1);
}

#[test]
fn a_failure_rate_is_a_probability() {
    assert!(refusal(json!({"world": {"name": "process-ab", "visit_failure": 2}})).contains("visit_failure"));
}
