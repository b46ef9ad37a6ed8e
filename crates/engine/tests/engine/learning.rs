use std::rc::Rc;

use qboard_engine::Mdp;
use qboard_engine::catalogue::LEARNERS;
use qboard_engine::environment::{EXPLORING_STARTS, Ending, MAX_STEPS, Transition};
use qboard_engine::exploration::{BONUS, EPSILON, EXPLORATION, OPTIMISM, TEMPERATURE, softmax};
use qboard_engine::expr::{Expr, Part, Role};
use qboard_engine::learning::*;
use qboard_engine::parameter::{GAMMA, Settings};
use qboard_engine::planning::Policy;
use qboard_engine::random::RunSeed;
use qboard_engine::schedule::{Per, Rate, Schedule, Shape};

use crate::support::*;

pub const FORK: &[Row] =
    &[("A", "go", "B", 1.0, 2.0), ("B", "good", "end", 1.0, 10.0), ("B", "bad", "end", 1.0, -10.0)];
pub const END: Option<Ending> = Some(Ending::Terminated { payout: 0.0 });
pub const GO: Transition = Transition { state: 0, choice: 0, reward: 2.0, next: 1, ending: None };
pub const GOOD: Transition = Transition { state: 1, choice: 1, reward: 10.0, next: 2, ending: END };
pub const BAD: Transition = Transition { state: 1, choice: 2, reward: -10.0, next: 2, ending: END };

/// α = 0.5 and γ = 0.9.
pub fn halves() -> Settings {
    Settings::default().with(ALPHA, 0.5)
}

pub fn taught<A: TabularAgent>(rows: &[Row], settings: Settings, script: &[Transition], seed: u64) -> Training {
    let setup = Setup { script: Some(script.into()), ..Setup::new(mdp(rows), settings) };
    let mut training = Training::new::<A>(&setup, RunSeed { seed, run: 0 });
    training.run_until(script.len() as u64, u64::MAX);
    training
}

pub fn learned<A: TabularAgent>(settings: Settings, script: &[Transition]) -> Vec<f64> {
    taught::<A>(FORK, settings, script, 0).estimates().all().to_vec()
}

#[test]
fn one_step_targets_by_hand() {
    // Q(B, good) becomes 5 and Q(B, bad) −5; then A leads to B, and "bad" follows.
    let script = [GOOD, BAD, GO, BAD];
    // 0.5 × (2 + 0.9 × 5)
    assert_eq!(learned::<QLearning>(halves(), &script), [3.25, 5.0, -7.5]);
    // 0.5 × (2 − 0.9 × 5)
    assert_eq!(learned::<Sarsa>(halves(), &script), [-1.25, 5.0, -7.5]);
    // 0.5 × (2 + 0.9 × (0.75 × 5 − 0.25 × 5))
    assert_eq!(learned::<ExpectedSarsa>(halves().with(EPSILON, 0.5), &script), [2.125, 5.0, -7.5]);
    // At τ = 10 the chances are 0.731059 and 0.268941.
    let soft = halves().with(EXPLORATION, "softmax").with(TEMPERATURE, 10.0);
    assert_near(learned::<ExpectedSarsa>(soft, &script)[0], 0.5 * (2.0 + 0.9 * 5.0 * 0.462117), 1e-6);
    // U(B) goes 5, −2.5, then U(A) = 0.5 × (2 − 0.9 × 2.5), then U(B) −6.25.
    assert_eq!(learned::<Td>(halves(), &script), [-0.125, -6.25, 0.0]);
    assert_eq!(learned::<ActiveTd>(halves(), &script), [-0.125, -6.25, 0.0]);
}

#[test]
fn double_q_by_hand() {
    // One table learns Q(B, good) = 5. If it also learns A, the other values "good" at 0: 0.5 × 2. If the other
    // learns A, its own best is a tie, valued at 5 or 0: 0.5 × (2 + 0.9 × 5) or 0.5 × 2. The mean is half of that.
    let results: Vec<_> =
        (0..400).map(|seed| taught::<DoubleQ>(FORK, halves(), &[GOOD, GO], seed).q().to_vec()).collect();
    assert!(results.iter().all(|q| q[1] == 2.5 && [0.5, 1.625].contains(&q[0])));
    assert_near(results.iter().filter(|q| q[0] == 1.625).count() as f64, 100.0, 25.0);
}

#[test]
fn dyna_q_by_hand() {
    // The one known move is made once and replayed twice: 5, 7.5, 8.75.
    assert_eq!(learned::<DynaQ>(halves().with(PLANNING_STEPS, 2.0), &[GOOD]), [0.0, 8.75, 0.0]);
    assert_all_near(&learned::<DynaQ>(halves().with(PLANNING_STEPS, 200.0), &[GO, GOOD]), &[11.0, 10.0, 0.0], 1e-9);
}

#[test]
fn traces_by_hand() {
    // Q(A) = 1; then δ = 10 reaches it through a trace of 0.9 × 0.5: 1 + 0.5 × 10 × 0.45.
    let settings = || halves().with(LAMBDA, 0.5);
    assert_eq!(learned::<Sarsa>(settings(), &[GO, GOOD]), [3.25, 5.0, 0.0]);
    assert_eq!(learned::<ExpectedSarsa>(settings(), &[GO, GOOD]), [3.25, 5.0, 0.0]);
    assert_eq!(learned::<QLearning>(settings(), &[GO, GOOD]), [3.25, 5.0, 0.0]);
    assert_eq!(learned::<Td>(settings(), &[GO, GOOD]), [3.25, 5.0, 0.0]);
    // "bad" is not greedy, so Watkins cuts A's trace; and no trace outlives its episode.
    assert_eq!(learned::<QLearning>(settings(), &[GOOD, GO, BAD]), [3.25, 5.0, -5.0]);

    // A → A → end at γ = λ = 1. U = 0.5 after the first step; then δ = 0.5, with a trace of 2 or of 1.
    let twice = |kind| looped::<Td>(halves().with(LAMBDA, 1.0).with(TRACES, kind));
    assert_eq!([twice("accumulating"), twice("replacing")], [1.0, 0.75]);
}

fn looped<A: TabularAgent>(settings: Settings) -> f64 {
    let stay = Transition { state: 0, choice: 0, reward: 1.0, next: 0, ending: None };
    let rows = [("A", "go", "A", 0.5, 1.0), ("A", "go", "end", 0.5, 1.0)];
    taught::<A>(&rows, settings.with(GAMMA, 1.0), &[stay, Transition { next: 1, ending: END, ..stay }], 0)
        .estimates()
        .max(0)
}

#[test]
fn returns_by_hand() {
    for (visits, expected) in [("first", 2.0), ("every", 1.5)] {
        assert_eq!(looped::<DirectUtility>(Settings::default().with(VISITS, visits)), expected);
        assert_eq!(looped::<MonteCarlo>(Settings::default().with(VISITS, visits)), expected);
    }
    // The returns from A are 11 and −7.
    assert_eq!(learned::<MonteCarlo>(halves(), &[GO, GOOD, GO, BAD]), [2.0, 10.0, -10.0]);
    assert_eq!(learned::<MonteCarlo>(halves().with(AVERAGE, "recent"), &[GO, GOOD, GO, BAD]), [-0.75, 5.0, -5.0]);
    assert_eq!(learned::<MonteCarlo>(halves(), &[GO]), [0.0; 3]);
}

#[test]
fn learned_models_by_hand() {
    let script = [GO, GOOD, GOOD, GOOD, BAD];
    // U(B) = (30 − 10) / 4
    assert_all_near(&learned::<PassiveAdp>(halves(), &script), &[6.5, 5.0, 0.0], 1e-12);
    assert_all_near(&learned::<ActiveAdp>(halves().with(EXPLORATION, "greedy"), &script), &[11.0, 10.0, -10.0], 1e-12);
    // "bad" has had one try of two, so it is worth the hoped-for 20, and that hope is backed up to A.
    let hopeful = halves().with(OPTIMISM, 20.0).with(TRIES, 2.0);
    assert_all_near(&learned::<ActiveAdp>(hopeful.clone(), &[GO, GOOD, GO, GOOD, BAD]), &[20.0, 10.0, 20.0], 1e-12);
    assert_eq!(*taught::<ActiveTd>(FORK, hopeful, &[GO, GOOD, GO, GOOD], 0).q(), [2.0 + 0.9 * 7.5, 10.0, 20.0]);
}

fn learners() -> impl Iterator<Item = (&'static str, NewLearner, Capabilities)> {
    LEARNERS.iter().map(|learner| (learner.about.name, learner.start.0, learner.start.1))
}

#[test]
fn a_cut_off_episode_still_bootstraps() {
    let setup = Setup::new(mdp(&[("A", "loop", "A", 1.0, 1.0)]), Settings::default().with(MAX_STEPS, 1.0));
    for (name, start, _) in learners() {
        let mut training = Training::of(start, &setup, RunSeed::default());
        training.run_until(100_000, u64::MAX);
        assert!((training.estimates().max(0) - 10.0).abs() < 2e-3, "{name}: {}", training.estimates().max(0));
    }
}

fn q_after<A: TabularAgent>(settings: &Settings, steps: u64) -> Vec<f64> {
    let mut training = Training::new::<A>(&Setup::new(mdp(FORK), settings.clone()), RunSeed::default());
    training.run_until(steps, u64::MAX);
    training.q().to_vec()
}

#[test]
fn off_policy_methods_value_the_best_policy_and_on_policy_ones_their_own() {
    let settings = Settings::default().with(EPSILON, 0.5).with(ALPHA, 0.001).with(GAMMA, 1.0);
    assert_near(q_after::<QLearning>(&settings, 200_000)[0], 12.0, 1e-6);
    assert_near(q_after::<DoubleQ>(&settings, 200_000)[0], 12.0, 1e-6);
    // "bad" is taken a quarter of the time: 2 + 7.5 − 2.5.
    assert_near(q_after::<ExpectedSarsa>(&settings, 200_000)[0], 7.0, 1e-6);
    assert_near(q_after::<Sarsa>(&settings, 200_000)[0], 7.0, 0.6);
    assert_near(q_after::<MonteCarlo>(&settings, 200_000)[0], 7.0, 0.1);
}

fn per_visit(start: f64, halved_after: f64) -> Schedule {
    Schedule { start, shape: Shape::Harmonic, decay: halved_after, floor: 0.0, per: Per::Visit }
}

#[test]
fn every_learner_reaches_the_exact_values_of_random_models() {
    for seed in 0..4 {
        let mdp: Rc<Mdp> = random_mdp(&mut random(seed), |random| 1.0 + random.unit());
        let uniform = Policy(vec![true; mdp.space().choice_count()]).chain(&mdp).unwrap();
        let settings = (Settings::default().with(GAMMA, 0.7).with(EXPLORING_STARTS, true).with(MAX_STEPS, 10.0))
            .with(ALPHA, per_visit(1.0, 5.0))
            .with(EPSILON, per_visit(1.0, 300.0))
            .with(AVERAGE, "recent")
            .with(OPTIMISM, 8.0)
            .with(KAPPA, 0.0)
            .with(TRIES, 1000.0);
        for ((name, start, capabilities), lambda) in learners().flat_map(|learner| [(learner, 0.0), (learner, 0.5)]) {
            let exact = brute_force(if capabilities.is_passive { &uniform } else { &mdp }, 0.7);
            let live: Vec<_> = mdp.space().live_states().map(|state| (state, exact[state])).collect();
            let mut training = Training::of(
                start,
                &Setup::new(mdp.clone(), settings.clone().with(LAMBDA, lambda)),
                RunSeed { seed, run: 0 },
            );
            assert!(training.error(&live) > 1.0);
            training.run_until(200_000, u64::MAX);
            assert!(training.error(&live) < 0.05, "{name}, λ = {lambda}, model {seed}: {}", training.error(&live));
        }
    }
}

#[test]
fn schedules_by_hand() {
    let first = |shape, decay, floor| {
        let mut rate = Rate::new(Schedule { start: 1.0, shape, decay, floor, per: Per::Step }, 0);
        [(); 4].map(|()| rate.take(0))
    };
    assert_eq!(first(Shape::Multiplied, 0.5, 0.2), [1.0, 0.5, 0.25, 0.2]);
    assert_eq!(first(Shape::Linear, 2.0, 0.5), [1.0, 0.75, 0.5, 0.5]);
    assert_eq!(first(Shape::Harmonic, 1.0, 0.0), [1.0, 1.0 / 2.0, 1.0 / 3.0, 1.0 / 4.0]);
    assert_eq!(first(Shape::Harmonic, 60.0, 0.0), [1.0, 60.0 / 61.0, 60.0 / 62.0, 60.0 / 63.0]);
}

#[test]
fn softmax_survives_large_scores() {
    let mut chances = Vec::new();
    softmax(&[1000.0, 1001.0], 1.0, &mut chances);
    assert_all_near(&chances, &[0.269, 0.731], 5e-4);
}

/// How often each of three actions that pay 1, 0 and 1 is taken, with Q fixed at those values or else learned.
fn tries(settings: Settings, q: Option<[f64; 3]>, steps: u64) -> Vec<f64> {
    let mdp = mdp(&[("A", "x", "end", 1.0, 1.0), ("A", "y", "end", 1.0, 0.0), ("A", "z", "end", 1.0, 1.0)]);
    let setup = Setup { q: q.map(Rc::from), ..Setup::new(mdp.clone(), settings.with(ALPHA, 1.0)) };
    let mut training = Training::new::<QLearning>(&setup, RunSeed::default());
    training.keep(History::new(mdp.space(), 1.0, 1));
    training.run_until(steps, u64::MAX);
    training.history().unwrap().visits.clone()
}

#[test]
fn each_kind_of_exploration_picks_as_it_should() {
    let (kind, known) = (|name| Settings::default().with(EXPLORATION, name), Some([1.0, 0.0, 1.0]));
    assert_all_near(&tries(kind("greedy"), known, 10_000), &[5000.0, 0.0, 5000.0], 150.0);
    assert_all_near(&tries(kind("epsilon-greedy").with(EPSILON, 0.3), known, 10_000), &[4500.0, 1000.0, 4500.0], 150.0);
    // e, 1 and e, over their sum.
    assert_all_near(&tries(kind("softmax").with(TEMPERATURE, 1.0), known, 10_000), &[4223.0, 1554.0, 4223.0], 150.0);
    assert_eq!(tries(kind("optimistic"), None, 3), [1.0; 3]);
    // "y" is tried while 5 / √n beats 1 + 5 / √4990.
    assert_eq!(tries(kind("count-based").with(BONUS, 5.0), None, 10_000)[1], 22.0);
}

fn evidence(expr: &Expr) -> Option<Part> {
    match expr {
        Expr::Term(term) if term.role == Role::Evidence => Some(term.sources[0].part),
        Expr::Binary(_, left, right) => evidence(left).or(evidence(right)),
        _ => None,
    }
}

#[test]
fn explaining_changes_nothing_and_shows_the_stored_number() {
    for (seed, exploration) in
        (0..20).zip(["epsilon-greedy", "softmax", "count-based", "optimistic"].into_iter().cycle())
    {
        let mdp = random_mdp(&mut random(seed), |random| random.normal(0.0, 1.0));
        let settings = Settings::default().with(EXPLORATION, exploration).with(EPSILON, 0.4).with(MAX_STEPS, 7.0);
        let setup = Setup::new(mdp, settings.with(LAMBDA, (seed % 3) as f64 / 3.0));
        for (name, start, _) in learners() {
            // Further planning would change the explained entry again. Prioritised sweeping learns only by planning.
            let planning_steps = f64::from(name == "prioritised-sweeping");
            let setup =
                Setup { settings: setup.settings.clone().with(PLANNING_STEPS, planning_steps), ..setup.clone() };
            let mut heard = Training::of(start, &setup, RunSeed { seed, run: 0 });
            let (mut silent, mut promised, mut checked) = (heard.clone(), None, 0);
            for _ in 0..100 {
                let (transition, update) = heard.step(None);
                silent.run_until(heard.steps(), u64::MAX);
                assert_eq!(silent.estimates().all(), heard.estimates().all());
                if name == "sarsa" {
                    assert!(promised.is_none_or(|part| part == Part::Choice(transition.choice)));
                    promised = evidence(&update.equations[0].expr).filter(|_| transition.ending.is_none());
                }
                let Some(result) = update.equations.last().map(|equation| &equation.result) else { continue };
                let Some(Part::State(entry) | Part::Choice(entry)) = result.sources.first().map(|source| source.part)
                else {
                    continue;
                };
                assert_equations_hold(&update);
                // Double Q shows one of its two tables.
                assert!(name == "double-q" || heard.estimates().all()[entry] == result.value, "{name}");
                checked += 1;
            }
            // Once its model is solved, prioritised sweeping has nothing to update.
            assert!(checked > if name == "prioritised-sweeping" { 0 } else { 10 }, "{name}");
        }
    }
}
