use qboard_lab::experiment::Outcome;
use qboard_lab::frame::Frame;
use serde_json::{Value, json};

use crate::support::{annotations, frames, interval, refusal, run};

fn scenario(mut keys: Value) -> Value {
    if keys["world"].is_null() {
        keys["world"] = "recommender".into();
    }
    keys
}

fn outcome(keys: Value) -> Outcome {
    run(scenario(keys))
}

/// The context, card and reward of the next visit, as a screen reader is told them.
fn next_visit(frame: &Frame, names: &Outcome) -> (usize, usize, f64) {
    let told = &annotations(frame).facts[0].1;
    let reward = f64::from(u8::from(told[3] == "played"));
    (names.space.states.position(&told[0]).unwrap(), names.space.actions.position(&told[1]).unwrap(), reward)
}

/// The first `steps` visits of a run, and its predictions after them.
fn history(mut keys: Value, steps: u64) -> (Vec<(usize, usize, f64)>, Vec<f64>) {
    (keys["steps"], keys["runs"]) = (steps.into(), 1.into());
    let (end, seen) = (outcome(keys.clone()), frames(&scenario(keys), &Vec::from_iter(0..steps)));
    (seen.iter().map(|frame| next_visit(frame, &end)).collect(), end.tables.q.clone())
}

fn beats(ours: &Outcome, theirs: &Outcome) -> bool {
    interval(ours, "engagement").0 > interval(theirs, "engagement").1
}

#[test]
fn it_beats_both_baselines_only_while_it_learns() {
    let baselines = ["random-card", "context-blind"].map(|name| outcome(json!({"algorithm": name, "runs": 40})));
    let (learning, frozen) = (outcome(json!({"runs": 40})), outcome(json!({"runs": 40, "alpha": 0})));
    for baseline in &baselines {
        assert!(beats(&learning, baseline) && !beats(&frozen, baseline), "{}", baseline.label);
    }
    assert!(beats(&outcome(json!({"algorithm": "linucb"})), &baselines[1]) && beats(&baselines[1], &baselines[0]));
}

#[test]
fn without_interactions_everyone_gets_the_same_explanation() {
    assert_eq!(interval(&outcome(json!({"interactions": false})), "explanations"), (1.0, 1.0));
    // Each kind of listener trusts the explanation in its own place.
    let best = &outcome(json!({"runs": 1})).tables.best;
    let explanations = Vec::from_iter(best.chunks(12).map(|row| row.iter().position(|&is_best| is_best).unwrap() % 3));
    assert_eq!(explanations, [0, 0, 1, 1, 2, 2]);
}

#[test]
fn with_enough_random_cards_the_machine_finds_the_true_chances() {
    let fitted = outcome(json!({"epsilon": 1, "alpha": 0.005, "steps": 40_000, "runs": 4}));
    assert!(interval(&fitted, "error").1 < 0.04);
}

#[test]
fn weighting_helps_a_model_that_is_too_simple_to_predict_all_cards() {
    let error = |is_weighted| {
        let keys = json!({"interactions": false, "propensity_weighting": is_weighted, "alpha": 0.005, "steps": 8000});
        interval(&outcome(keys), "error")
    };
    assert!(error(true).1 < error(false).0);
}

#[test]
fn without_vectors_or_replay_it_is_weighted_logistic_regression() {
    let (visits, q) = history(json!({"interactions": false, "replays": 0, "alpha": 0.1, "epsilon": 0.3}), 80);
    let on = |context: usize, card: usize| [0, 1 + context / 2, 4 + context % 2, 6 + card / 3, 10 + card % 3];
    let predict = |weights: &[f64; 13], context, card| {
        1.0 / (1.0 + (-on(context, card).iter().map(|&feature| weights[feature]).sum::<f64>()).exp())
    };
    let mut weights = [0.0; 13];
    for (context, card, reward) in visits {
        let row = Vec::from_iter((0..12).map(|card| predict(&weights, context, card)));
        let is_best = |own: f64| row.iter().all(|&other| other <= own + 1e-13);
        let tied = row.iter().filter(|&&own| is_best(own)).count() as f64;
        let propensity = 0.3 / 12.0 + if is_best(row[card]) { 0.7 / tied } else { 0.0 };
        on(context, card)
            .iter()
            .for_each(|&feature| weights[feature] += 0.1 * (reward - row[card]) / (12.0 * propensity));
    }
    assert!((0..72).all(|pair| (q[pair] - predict(&weights, pair / 12, pair % 12)).abs() < 1e-12));
}

#[test]
fn linucb_agrees_with_ridge_regression() {
    let (visits, q) = history(json!({"algorithm": "linucb"}), 150);
    let on = |context: usize| [context / 2, 3 + context % 2];
    for card in 0..12 {
        // Gradient descent on ∑ (r − θ·x)² + |θ|².
        let mut theta = [0.0; 5];
        for _ in 0..5000 {
            let mut slope = theta;
            for &(context, _, reward) in visits.iter().filter(|visit| visit.1 == card) {
                let error = on(context).map(|feature| theta[feature]).iter().sum::<f64>() - reward;
                on(context).iter().for_each(|&feature| slope[feature] += error);
            }
            (0..5).for_each(|feature| theta[feature] -= 0.01 * slope[feature]);
        }
        for context in 0..6 {
            assert!((q[12 * context + card] - theta[on(context)[0]] - theta[on(context)[1]]).abs() < 1e-9);
        }
    }
}

#[test]
fn every_method_meets_the_same_listeners() {
    let contexts = |name| Vec::from_iter(history(json!({"algorithm": name}), 30).0.iter().map(|visit| visit.0));
    assert_eq!(contexts("factorisation-machine"), contexts("random-card"));
}

#[test]
fn without_diversity_a_random_card_earns_the_mean_of_twelve_chances() {
    let chances = [0.2, 0.1, 0.0, 0.0].map(|what| [0.3, 0.0, -0.1].map(|why| 1.0 / (1.0 + f64::exp(1.0 - what - why))));
    let random = outcome(json!({"world": {"name": "recommender", "diversity": 0}, "algorithm": "random-card"}));
    assert!((interval(&random, "engagement").0 - chances.as_flattened().iter().sum::<f64>() / 12.0).abs() < 1e-6);
    assert!(refusal(json!({"world": {"name": "recommender", "diversity": 3}})).contains("diversity"));
}
