//! Every step counts in curves and studies, and a 95% band holds the truth.

use qboard_engine::statistics::Curve;
use qboard_lab::examples::SECTIONS;
use qboard_lab::link;
use serde_json::{Value, json};

use crate::support::*;

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

#[test]
fn a_study_counts_every_episode() {
    let long_runs = [
        json!({"world": "dyna-maze", "episodes": 1001, "runs": 5, "sweep": {"planning_steps": [0, 5]}}),
        json!({"world": "random-walk", "algorithm": "td", "episodes": 200_001, "sweep": {"alpha": [0.1]}}),
    ];
    for scenario in long_runs {
        for outcome in run_all(scenario.clone()) {
            let episodes = outcome.runs as f64 * scenario["episodes"].as_f64().unwrap();
            assert_near(outcome.summary("length").unwrap().mean[0], outcome.steps as f64 / episodes, 1e-9);
            assert!(outcome.curve("length").unwrap().x.len() <= 1000);
        }
    }
}

#[test]
fn a_study_in_steps_averages_over_episodes() {
    let in_steps = run(json!({"world": "cliff", "steps": 5000, "sweep": {"alpha": [0.5]}}));
    let each = run(json!({"world": "cliff", "episodes": last(&in_steps, "episodes")}));
    for curve in ["return", "length", "wrong_start"] {
        assert_near(in_steps.summary(curve).unwrap().mean[0], mean(&each.curve(curve).unwrap().mean), 1e-9);
    }
}

#[test]
fn a_study_reads_the_error_after_every_episode() {
    let td = |episodes: u64| json!({"world": "random-walk", "algorithm": "td", "episodes": episodes, "sweep": {"alpha": [0.1]}});
    let first_thousand: f64 = run(td(1000)).curve("error").unwrap().mean.iter().sum();
    let longer = run(td(1001));
    assert_near(longer.summary("error").unwrap().mean[0], (first_thousand + last(&longer, "error")) / 1001.0, 1e-12);
}

#[test]
fn a_point_of_a_long_curve_is_the_mean_of_its_stretch() {
    let exploring =
        json!({"world": "slot-machines", "algorithm": "explore-then-commit", "explore_pulls": 100, "steps": 4000});
    assert_eq!(run(exploring).curve("best_arm").unwrap().mean[..100], [0.25; 100]);
    for (world, length, curve) in [("cliff", "episodes", "return"), ("testbed", "steps", "reward")] {
        let [short, long] = [1000, 4000].map(|count| run(json!({"world": world, length: count, "runs": 2})));
        for (stretch, &point) in short.curve(curve).unwrap().mean.chunks(4).zip(&long.curve(curve).unwrap().mean) {
            assert_near(point, mean(stretch), 1e-9);
        }
    }
}

#[test]
fn smoothing_averages_each_run_and_narrows_the_band() {
    let [raw, smooth] = [1, 10].map(|window| run(json!({"world": "cliff", "runs": 30, "smoothing": window})));
    let (each, averaged) = (raw.curve("return").unwrap(), smooth.curve("return").unwrap());
    for (point, &found) in averaged.mean.iter().enumerate() {
        assert_near(found, mean(&each.mean[point.saturating_sub(9)..=point]), 1e-9);
    }
    assert!(averaged.high[499] - averaged.low[499] < 0.5 * (each.high[499] - each.low[499]));
    assert_eq!((raw.curve("error"), &raw.tables), (smooth.curve("error"), &smooth.tables));
}

/// For each curve of each result, the share of seeds whose last band holds the mean over all the seeds.
fn coverage(mut scenario: Value, seeds: u64) -> Vec<(String, f64)> {
    let ends = |seed: u64| {
        scenario["seed"] = seed.into();
        let mut ends = Vec::new();
        for outcome in run_all(scenario.clone()).iter().filter(|outcome| outcome.runs > 1) {
            for (name, curve) in outcome.curves.iter().chain(&outcome.summaries) {
                let end = [&curve.low, &curve.mean, &curve.high].map(|list| *list.last().unwrap());
                ends.push((format!("{}: {name}", outcome.label), end));
            }
        }
        ends
    };
    let all: Vec<_> = (1..=seeds).map(ends).collect();
    let covered = |curve: usize| {
        let truth = mean(&all.iter().map(|ends| ends[curve].1[1]).collect::<Vec<_>>());
        let holds = all.iter().filter(|ends| (ends[curve].1[0] - 1e-9..=ends[curve].1[2] + 1e-9).contains(&truth));
        (all[0][curve].0.clone(), holds.count() as f64 / seeds as f64)
    };
    (0..all[0].len()).map(covered).collect()
}

#[test]
fn bands_hold_the_truth_where_rare_events_make_that_hard() {
    let hard = [
        json!({"world": "cliff", "algorithm": "sarsa", "runs": 20, "episodes": 200}),
        json!({"world": "slot-machines", "runs": 20}),
        json!({"world": "slot-machines", "algorithm": "elimination", "runs": 20, "steps": 3000}),
    ];
    for scenario in hard {
        for (curve, share) in coverage(scenario.clone(), 400) {
            assert!(share >= 0.9, "{scenario}: {curve}: {share}");
        }
    }
}

#[test]
fn the_band_of_a_share_is_never_empty_and_stays_within_0_and_1() {
    let outcome = run(json!({"world": "slot-machines", "runs": 20}));
    let Curve { mean, low, high, .. } = outcome.curve("best_arm").unwrap();
    assert!(
        mean.contains(&1.0) && low.iter().zip(high).all(|(&low, &high)| 0.0 <= low && low + 0.1 < high && high <= 1.0)
    );
}

/// `COVERAGE=100` runs the scenarios at their full size, with that many seeds.
#[test]
fn the_bands_of_the_ready_made_scenarios_hold_the_truth() {
    let full_size = std::env::var("COVERAGE").ok().map(|seeds| seeds.parse().unwrap());
    let mut shares = Vec::new();
    for section in SECTIONS.iter().filter(|section| ["learning", "bandits"].contains(&section.family)) {
        for example in section.examples {
            let mut scenario: Value = serde_json::from_str(&link::open(example.link).unwrap().to_json()).unwrap();
            if section.family == "learning" && scenario["runs"].is_null() || !scenario["moves"].is_null() {
                continue;
            } else if full_size.is_none() {
                let (length, count) = if section.family == "bandits" { ("steps", 200) } else { ("episodes", 12) };
                (scenario["runs"], scenario[length]) = (20.into(), count.into());
            }
            let found = coverage(scenario, full_size.unwrap_or(30));
            let worst = found.iter().min_by(|one, other| one.1.total_cmp(&other.1)).unwrap();
            let own: Vec<f64> = found.iter().map(|(_, share)| *share).collect();
            println!("{}: {:.3} on average; the least is {worst:.2?}", example.title, mean(&own));
            assert!(mean(&own) >= 0.85, "{}: {found:?}", example.title);
            shares.extend(own);
        }
    }
    assert!(shares.len() > 300 && (0.94..0.985).contains(&mean(&shares)), "{} of {}", mean(&shares), shares.len());
}

#[test]
fn a_comparison_that_would_not_fit_in_memory_is_refused() {
    let gammas: Vec<f64> = (1..=64).map(|step| f64::from(step) / 65.0).collect();
    let world = json!({"name": "random", "states": 200_000, "actions": 4, "branching": 1});
    let refusal = refusal(json!({"world": world, "algorithm": "solve", "sweep": {"gamma": gammas}}));
    assert!(refusal.contains("64,000,000 table entries, and 10,000,000 are allowed"), "{refusal}");
}
