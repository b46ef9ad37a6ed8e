use qboard_grading::Grade;
use serde_json::json;

use crate::task;

/// Each round's reward, for the reference, greed, UCB1 and Thompson sampling.
fn rewards(world: &str, runs: u64) -> Vec<Vec<f64>> {
    let compare = json!([{"epsilon": 0.1}, {"epsilon": 0}, {"algorithm": "ucb1"}, {"algorithm": "thompson"}]);
    qboard_lab::run(&json!({"world": world, "runs": runs, "compare": compare}).to_string())
        .unwrap()
        .into_iter()
        .map(|outcome| outcome.earned)
        .collect()
}

#[test]
fn the_classic_labs_averages() {
    for (earned, expected) in rewards("bandit-lab", 2000).iter().zip([1307.0, 1575.0, 1576.0, 1608.0]) {
        let mean = earned.iter().sum::<f64>() / 2000.0;
        assert!((mean - expected).abs() <= 10.0, "{mean}, not {expected}");
    }
}

#[test]
fn greed_passes_the_classic_lab_but_only_exploring_passes_the_hard_one() {
    let pass_rates = |world| {
        let (task, all) = (task(world), rewards(world, 4000));
        [1, 3].map(|strategy| {
            let gradings = all[strategy].chunks(20).zip(all[0].chunks(20));
            gradings.filter(|(own, reference)| Grade::new(&task, own, reference).passed()).count() as f64 / 200.0
        })
    };
    let [greed, _] = pass_rates("bandit-lab");
    assert!((greed - 0.88).abs() <= 0.06, "{greed}");
    let [greed, thompson] = pass_rates("bandit-lab-hard");
    assert!(greed < 0.1 && thompson > 0.9, "{greed} and {thompson}");
}

#[test]
fn a_win_needs_more_than_the_margin_even_below_zero() {
    let task = task("bandit-lab");
    assert_eq!(Grade::new(&task, &[105.0, 105.1, -96.0, -94.0], &[100.0, 100.0, -100.0, -100.0]).wins(), 2);
    let passes = |wins| Grade::new(&task, &[vec![2.0; wins], vec![1.0; 20 - wins]].concat(), &[1.0; 20]).passed();
    assert_eq!([passes(17), passes(18)], [false, true]);
}
