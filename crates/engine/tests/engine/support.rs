use std::rc::Rc;

use qboard_engine::Mdp;
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_engine::update::Update;

pub type Row = (&'static str, &'static str, &'static str, f64, f64);

pub fn mdp(rows: &[Row]) -> Rc<Mdp> {
    Rc::new(Mdp::from_transitions(rows.iter().copied()).unwrap())
}

pub fn random(seed: u64) -> Random {
    RunSeed { seed, run: 0 }.stream(Stream::World)
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_all_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "{found:?} is not within {tolerance} of {expected:?}");
}

/// The equation on show must give exactly the number that the algorithm stored.
#[track_caller]
pub fn assert_equations_hold(update: &Update) {
    assert!(!update.equations.is_empty());
    for equation in &update.equations {
        assert_eq!(equation.expr.value(), equation.result.value, "{equation:?}");
    }
}

/// A small model with uneven actions, repeated successors and one terminal state. `reward` draws each reward.
pub fn random_mdp(random: &mut Random, reward: impl Fn(&mut Random) -> f64) -> Rc<Mdp> {
    const STATES: [&str; 6] = ["end", "a", "b", "c", "d", "e"];
    let count = 2 + random.below(5);
    let mut rows = Vec::new();
    for &state in &STATES[1..count] {
        for &action in &["x", "y", "z"][..1 + random.below(3)] {
            let weights: Vec<f64> = (0..1 + random.below(3)).map(|_| 1.0 + random.below(4) as f64).collect();
            for weight in &weights {
                rows.push((
                    state,
                    action,
                    STATES[random.below(count)],
                    weight / weights.iter().sum::<f64>(),
                    reward(random),
                ));
            }
        }
    }
    mdp(&rows)
}

/// The best of all deterministic policies, each valued by summing 2²⁴ steps of it through repeated squaring.
/// It shares nothing with the solvers.
pub fn brute_force(mdp: &Mdp, gamma: f64) -> Vec<f64> {
    let states = 0..mdp.state_count();
    let policies: usize = states.clone().map(|state| mdp.choices(state).len().max(1)).product();
    let mut best = vec![f64::NEG_INFINITY; mdp.state_count()];
    for mut code in 0..policies {
        let mut step = vec![vec![0.0; mdp.state_count()]; mdp.state_count()];
        let mut total = vec![0.0; mdp.state_count()];
        for state in mdp.space().live_states() {
            let choices = mdp.choices(state);
            for outcome in mdp.outcomes(choices.start + code % choices.len()) {
                step[state][outcome.next] += gamma * outcome.probability;
                total[state] += outcome.probability * outcome.reward;
            }
            code /= choices.len();
        }
        for _ in 0..24 {
            let through = |from: usize, then: &dyn Fn(usize) -> f64| {
                states.clone().map(|via| step[from][via] * then(via)).sum::<f64>()
            };
            total = states.clone().map(|from| total[from] + through(from, &|via| total[via])).collect();
            step = states
                .clone()
                .map(|from| states.clone().map(|to| through(from, &|via| step[via][to])).collect())
                .collect();
        }
        best.iter_mut().zip(total).for_each(|(best, value)| *best = best.max(value));
    }
    best
}
