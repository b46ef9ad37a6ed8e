use qboard_engine::environment::{Ending, Transition};
use qboard_engine::exploration::EPSILON;
use qboard_engine::expr::{Expr, Part, Role};
use qboard_engine::learning::{ALPHA, Agent, MAX_STEPS, QLearning, Sarsa, Training};
use qboard_engine::parameter::{GAMMA, Settings};
use qboard_engine::random::RunSeed;

use crate::support::*;

const FORK: &[Row] = &[("A", "go", "B", 1.0, 2.0), ("B", "good", "end", 1.0, 10.0), ("B", "bad", "end", 1.0, -10.0)];

/// With α = 0.5 and γ = 0.9: Q(B, good) becomes 5 and Q(B, bad) −5, and then A leads to B.
fn after_three_updates<A: Agent>(seed: u64) -> A {
    let (mdp, settings) = (mdp(FORK), Settings::default().with(ALPHA, 0.5).with(EPSILON, 1.0));
    let mut agent = A::new(mdp.space(), mdp.convention(), &settings, random(seed));
    let ending = Some(Ending::Terminated { payout: 0.0 });
    agent.learn(&Transition { state: 1, choice: 1, reward: 10.0, next: 2, ending }, &mut ());
    agent.learn(&Transition { state: 1, choice: 2, reward: -10.0, next: 2, ending }, &mut ());
    agent.learn(&Transition { state: 0, choice: 0, reward: 2.0, next: 1, ending: None }, &mut ());
    agent
}

#[test]
fn q_learning_by_hand() {
    // 0 + 0.5 × (2 + 0.9 × 5 − 0), whatever is done next.
    for seed in 0..10 {
        assert_eq!(after_three_updates::<QLearning>(seed).q().all(), [3.25, 5.0, -5.0]);
    }
}

#[test]
fn sarsa_by_hand() {
    // 0.5 × (2 + 0.9 × 5) before "good", and 0.5 × (2 − 0.9 × 5) before "bad".
    let mut seen: Vec<(usize, f64)> = (0..10)
        .map(after_three_updates::<Sarsa>)
        .map(|mut agent| (agent.act(1, &mut ()), agent.q().all()[0]))
        .collect();
    seen.sort_by_key(|&(choice, _)| choice);
    seen.dedup();
    assert_eq!(seen, [(1, 3.25), (2, -1.25)]);
}

fn q_after<A: Agent>(rows: &[Row], settings: &Settings, steps: u64) -> Vec<f64> {
    let mut training = Training::new::<A>(&mdp(rows), settings, RunSeed::default());
    training.run_until(steps, u64::MAX);
    training.q().all().to_vec()
}

#[test]
fn a_cut_off_episode_still_bootstraps() {
    let (rows, settings) = ([("A", "loop", "A", 1.0, 1.0)], Settings::default().with(MAX_STEPS, 1.0));
    assert_near(q_after::<QLearning>(&rows, &settings, 3000)[0], 10.0, 1e-9);
    assert_near(q_after::<Sarsa>(&rows, &settings, 3000)[0], 10.0, 1e-9);
}

#[test]
fn q_learning_values_the_best_policy_and_sarsa_the_one_it_follows() {
    let settings = Settings::default().with(EPSILON, 0.5).with(ALPHA, 0.001).with(GAMMA, 1.0);
    assert_near(q_after::<QLearning>(FORK, &settings, 200_000)[0], 12.0, 1e-6);
    // "bad" is taken a quarter of the time: 2 + 7.5 − 2.5.
    assert_near(q_after::<Sarsa>(FORK, &settings, 200_000)[0], 7.0, 0.6);
}

fn evidence(expr: &Expr) -> Option<Part> {
    match expr {
        Expr::Term(term) if term.role == Role::Evidence => Some(term.sources[0].part),
        Expr::Binary(_, left, right) => evidence(left).or(evidence(right)),
        _ => None,
    }
}

/// Steps with and without a listener, and returns each move with the source of its target.
fn explained_moves<A: Agent>(seed: u64) -> Vec<(Transition, Part)> {
    let mdp = random_mdp(&mut random(seed), |random| random.normal(0.0, 1.0));
    let settings = Settings::default().with(EPSILON, 0.4).with(MAX_STEPS, 7.0);
    let mut heard = Training::new::<A>(&mdp, &settings, RunSeed { seed, run: 0 });
    let mut silent = heard.clone();
    let step = |_| {
        let (transition, update) = heard.step();
        silent.run_until(heard.steps(), u64::MAX);
        assert_eq!(silent.q().all(), heard.q().all());
        assert_equations_hold(&update);
        assert_eq!(silent.q().all()[transition.choice], update.equations[0].result.value);
        (transition, evidence(&update.equations[0].expr).unwrap())
    };
    (0..100).map(step).collect()
}

#[test]
fn explanations_match_the_updates_and_sarsa_takes_the_action_it_used() {
    for seed in 0..20 {
        explained_moves::<QLearning>(seed);
        for pair in explained_moves::<Sarsa>(seed).windows(2).filter(|pair| pair[0].0.ending.is_none()) {
            assert_eq!(pair[0].1, Part::Choice(pair[1].0.choice));
        }
    }
}
