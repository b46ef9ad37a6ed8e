//! The n-step methods, importance sampling, and planning with a learned model.

use qboard_engine::environment::{Ending, MAX_STEPS, Transition};
use qboard_engine::exploration::EPSILON;
use qboard_engine::learning::*;
use qboard_engine::parameter::{GAMMA, INITIAL, Settings};
use qboard_engine::random::RunSeed;
use qboard_engine::schedule::{Per, Schedule, Shape};
use qboard_engine::worlds::{aima_4x3, dyna_maze};

use crate::learning::{BAD, END, FORK, GO, GOOD, halves, learned, taught};
use crate::support::*;

/// A → B → C → end, paying 1, 2 and 4.
const CHAIN: &[Row] = &[("A", "go", "B", 1.0, 1.0), ("B", "go", "C", 1.0, 2.0), ("C", "go", "end", 1.0, 4.0)];
const WALK: [Transition; 3] = [
    Transition { state: 0, choice: 0, reward: 1.0, next: 1, ending: None },
    Transition { state: 1, choice: 1, reward: 2.0, next: 2, ending: None },
    Transition { state: 2, choice: 2, reward: 4.0, next: 3, ending: END },
];

fn trained<A: TabularAgent>(setup: &Setup, seed: u64, steps: u64) -> Training {
    let mut training = Training::new::<A>(setup, RunSeed { seed, run: 0 });
    training.run_until(steps, u64::MAX);
    training
}

#[test]
fn n_step_returns_by_hand() {
    fn after<A: TabularAgent>(n: f64, script: &[Transition]) -> Vec<f64> {
        let settings = halves().with(GAMMA, 0.5).with(INITIAL, 8.0).with(N, n);
        taught::<A>(CHAIN, settings, script, 0).estimates().all()[..3].to_vec()
    }
    // The returns are 1 + 0.5 × 2 + 0.25 × 8 = 4, then 2 + 0.5 × 4 = 4, and 4. Each estimate goes halfway from 8.
    assert_eq!([after::<NStepTd>(2.0, &WALK), after::<NStepSarsa>(2.0, &WALK)], [[6.0; 3]; 2]);
    // With all three rewards, A's return is 1 + 0.5 × 2 + 0.25 × 4 = 3.
    assert_eq!([after::<NStepTd>(3.0, &WALK), after::<NStepSarsa>(50.0, &WALK)], [[5.5, 6.0, 6.0]; 2]);
    // After two moves only A has had its two rewards.
    assert_eq!(after::<NStepTd>(2.0, &WALK[..2]), [6.0, 8.0, 8.0]);
    // Cut off in C, both returns end with C's estimate: 4 as above, and 2 + 0.5 × 8 = 6.
    let cut_off = [WALK[0], Transition { ending: Some(Ending::Truncated), ..WALK[1] }];
    assert_eq!([after::<NStepTd>(5.0, &cut_off), after::<NStepSarsa>(5.0, &cut_off)], [[6.0, 7.0, 8.0]; 2]);
    // The return follows the action that is taken, and not the best one: 0.5 × (2 − 0.9 × 10).
    assert_eq!(learned::<NStepSarsa>(halves().with(N, 2.0), &[GOOD, GO, BAD]), [-3.5, 5.0, -5.0]);
}

#[test]
fn one_step_is_td_and_sarsa_to_the_last_bit() {
    let by_state = Settings::default().with(qboard_engine::worlds::CONVENTION, "state");
    let lecture = (aima_4x3::WORLD.build)(&by_state.with(qboard_engine::worlds::STEP_REWARD, -0.04)).unwrap();
    for (seed, per) in (0..12).zip(Per::ALL.into_iter().cycle()) {
        let random_model = random_mdp(&mut random(seed), |random| random.normal(0.0, 1.0));
        let model = if seed < 3 { lecture.mdp().unwrap().clone() } else { random_model };
        let schedule = Schedule { start: 0.8, shape: Shape::Harmonic, decay: 20.0, floor: 0.0, per };
        let settings = Settings::default().with(N, 1.0).with(ALPHA, schedule).with(EPSILON, schedule);
        let setup = Setup::new(model, settings.with(MAX_STEPS, 9.0));
        let [td, n_step_td, sarsa, n_step_sarsa] =
            [trained::<Td>, trained::<NStepTd>, trained::<Sarsa>, trained::<NStepSarsa>]
                .map(|train| train(&setup, seed, 500).estimates().all().to_vec());
        assert!(td.iter().any(|&value| value != 0.0));
        assert_eq!((td, sarsa), (n_step_td, n_step_sarsa));
    }
}

#[test]
fn a_long_return_is_the_same_when_it_is_explained() {
    let model = mdp(&[("A", "go", "A", 0.95, 0.3), ("A", "go", "end", 0.05, -1.7)]);
    for n in [3.0, 4.0, 40.0] {
        let setup = Setup::new(model.clone(), Settings::default().with(N, n));
        let mut heard = trained::<NStepTd>(&setup, 1, 0);
        for _ in 0..300 {
            let (_, update) = heard.step(None);
            assert!(update.equations.last().is_none_or(|last| last.expr.value() == heard.estimates().max(0)));
        }
        assert_ne!(heard.estimates().max(0), 0.0);
        assert_eq!(heard.estimates().all(), trained::<NStepTd>(&setup, 1, 300).estimates().all());
    }
}

/// The fork, with a target policy that takes "good" in B.
fn valuing_good(sampling: &'static str) -> Setup {
    let settings = Settings::default().with(TARGET, "policy").with(SAMPLING, sampling);
    Setup { policy: Some([true, true, false].into()), ..Setup::new(mdp(FORK), settings) }
}

#[test]
fn importance_sampling_by_hand() {
    let values = |sampling| {
        let setup = Setup { script: Some([GO, GOOD, GO, BAD, GO, GOOD].into()), ..valuing_good(sampling) };
        trained::<OffPolicyMonteCarlo>(&setup, 0, 6).estimates().all().to_vec()
    };
    // The returns from A are 11, −7 and 11, with weights 2, 0 and 2. From B they are 10, −10 and 10.
    assert_all_near(&values("ordinary"), &[44.0 / 3.0, 40.0 / 3.0, 0.0], 1e-12);
    assert_eq!(values("weighted"), [11.0, 10.0, 0.0]);

    // At first both actions are greedy, so the weight is 1. Then only "good" is, and the weights are 0 and 2.
    let q = |sampling| {
        learned::<OffPolicyMonteCarlo>(Settings::default().with(SAMPLING, sampling), &[GO, GOOD, GO, BAD, GO, GOOD])
    };
    assert_eq!(q("weighted"), [11.0, 10.0, -10.0]);
    assert_all_near(&q("ordinary"), &[(11.0 + 0.0 + 22.0) / 3.0, 10.0, -10.0], 1e-12);
    let unlucky = learned::<OffPolicyMonteCarlo>(Settings::default(), &[GO, BAD, GO, GOOD]);
    assert_all_near(&unlucky, &[(-7.0 + 2.0 * 11.0) / 3.0, 10.0, -10.0], 1e-12);
}

#[test]
fn after_one_episode_only_ordinary_sampling_is_unbiased() {
    let mean = |sampling| {
        let setup = valuing_good(sampling);
        (0..4000).map(|seed| trained::<OffPolicyMonteCarlo>(&setup, seed, 2).estimates().max(0)).sum::<f64>() / 4000.0
    };
    assert_near(mean("ordinary"), 11.0, 0.5);
    // Half of the runs have no episode with any weight.
    assert_near(mean("weighted"), 5.5, 0.25);
}

#[test]
fn importance_sampling_values_the_target_policy_and_not_the_behaviour() {
    for sampling in ["weighted", "ordinary"] {
        // Random behaviour earns 2, and ε-greedy behaviour 6.5.
        assert_near(trained::<OffPolicyMonteCarlo>(&valuing_good(sampling), 0, 200_000).estimates().max(0), 11.0, 0.1);
        let control = Setup::new(mdp(FORK), Settings::default().with(EPSILON, 0.5).with(SAMPLING, sampling));
        assert_all_near(&trained::<OffPolicyMonteCarlo>(&control, 0, 200_000).q(), &[11.0, 10.0, -10.0], 0.1);
    }
}

#[test]
fn a_random_first_action_lets_a_greedy_agent_try_everything() {
    let model = mdp(&[("A", "small", "end", 1.0, 1.0), ("A", "large", "end", 1.0, 2.0)]);
    let q = |is_random: bool| {
        let settings = Settings::default().with(EPSILON, 0.0).with(RANDOM_FIRST_ACTION, is_random);
        trained::<MonteCarlo>(&Setup::new(model.clone(), settings), 0, 30).q().to_vec()
    };
    assert!(q(false).contains(&0.0));
    assert_eq!(q(true), [1.0, 2.0]);
}

#[test]
fn dyna_q_plus_by_hand() {
    // With α = 1 and γ = 0, each planned move sets Q to r + κ √τ. After four moves, "go" was tried three moves ago,
    // "good" just now, and "bad" never.
    let settings = Settings::default().with(ALPHA, 1.0).with(GAMMA, 0.0).with(KAPPA, 0.5).with(PLANNING_STEPS, 100.0);
    let q = learned::<DynaQPlus>(settings, &[GO, GOOD, GOOD, GOOD]);
    assert_eq!(q, [2.0 + 0.5 * 3.0_f64.sqrt(), 10.0, 0.5 * 2.0]);
}

#[test]
fn a_model_of_the_latest_outcomes_forgets_the_earlier_ones() {
    let blocked = Transition { reward: -1.0, next: 0, ..GO };
    let q = |outcomes| {
        let settings = Settings::default().with(GAMMA, 0.0).with(OUTCOMES, outcomes).with(ALPHA, 1.0);
        let script = [GO, GO, GO, blocked];
        [learned::<PrioritisedSweeping>, learned::<DynaQ>].map(|learn| learn(settings.clone(), &script)[0])
    };
    assert_eq!((q("all")[0], q("latest")), ((3.0 * 2.0 - 1.0) / 4.0, [-1.0; 2]));
}

#[test]
fn prioritised_sweeping_by_hand() {
    let q = |steps: f64, theta: f64| {
        let settings = Settings::default().with(GAMMA, 0.5).with(PLANNING_STEPS, steps).with(THETA, theta);
        taught::<PrioritisedSweeping>(CHAIN, settings, &WALK, 0).q().to_vec()
    };
    // With one update a move, the last move sets C to 4, and B waits in the queue.
    assert_eq!(q(1.0, 0.0), [1.0, 2.0, 4.0]);
    // With two, B becomes 2 + 0.5 × 4. A has been 1 + 0.5 × 2 since the second move.
    assert_eq!(q(2.0, 0.0), [2.0, 4.0, 4.0]);
    assert_eq!(q(3.0, 0.0), [3.0, 4.0, 4.0]);
    // A's error is 1 at the first move, which is under θ. It is 2 once B has changed, and later 1 again.
    assert_eq!(q(3.0, 1.5), [2.0, 4.0, 4.0]);

    // Updating B leaves "go" with an error of 9. That comes before "bad", whose error is only 3 in size.
    let mild = Transition { reward: -3.0, ..BAD };
    let settings = Settings::default().with(PLANNING_STEPS, 1.0);
    assert_eq!(learned::<PrioritisedSweeping>(settings, &[GO, GOOD, mild]), [11.0, 10.0, 0.0]);
}

#[test]
fn prioritised_sweeping_finds_the_mazes_route_in_fewer_moves_than_dyna_q() {
    fn moves_after_the_first_episode<A: TabularAgent>() -> u64 {
        let maze = (dyna_maze::WORLD.build)(&Settings::default()).unwrap().mdp().unwrap().clone();
        let setup = Setup::new(maze, Settings::default().with(GAMMA, 0.95).with(ALPHA, 1.0).with(MAX_STEPS, 1e6));
        let moves = |seed| {
            let mut training = trained::<A>(&setup, seed, 0);
            training.run_until(u64::MAX, 1);
            let first = training.steps();
            training.run_until(u64::MAX, 4);
            training.steps() - first
        };
        (0..30).map(moves).sum()
    }
    let (swept, dyna) =
        (moves_after_the_first_episode::<PrioritisedSweeping>(), moves_after_the_first_episode::<DynaQ>());
    assert!(swept < 30 * 3 * 30 && 2 * swept < dyna, "{swept}, {dyna}");
}
