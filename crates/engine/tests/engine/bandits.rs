use qboard_engine::bandits::*;
use qboard_engine::exploration::EPSILON;
use qboard_engine::parameter::Settings;
use qboard_engine::random::RunSeed;
use qboard_engine::schedule::{Per, Schedule, Shape};
use qboard_engine::update::Update;

use crate::support::*;

fn coins(chances: &[f64]) -> Bandit {
    Bandit::new(Arms::Fixed(chances.iter().copied().map(Arm::Bernoulli).collect()))
}

fn taught<S: Strategy>(binary: bool, settings: &Settings, pulls: &[(usize, f64)]) -> S {
    let mut strategy = S::new(&coins(&[0.5, 0.5]).space, binary, settings, random(1));
    pulls.iter().for_each(|&(arm, reward)| strategy.observe(arm, reward, &mut ()));
    strategy
}

#[test]
fn an_idle_arms_bonus_keeps_growing() {
    let pulls = [vec![(0, 0.0)], vec![(1, 1.0); 99]].concat();
    let mut ucb = taught::<Ucb1>(true, &Settings::default(), &pulls);
    let mut update = Update::default();
    assert_eq!(ucb.choose(&mut update), 0);
    let scores: Vec<f64> = update.contest.unwrap().scores.iter().map(|score| score.value).collect();
    assert_all_near(&scores, &[3.035, 1.305], 5e-4);
}

#[test]
fn thompson_posteriors_by_hand() {
    let pulls = [(0, 1.0), (0, 0.0), (0, 1.0), (0, 1.0)];
    assert_eq!(taught::<Thompson>(true, &Settings::default(), &pulls).belief(0), Belief::Beta { a: 4.0, b: 2.0 });
    let normal = taught::<Thompson>(false, &Settings::default().with(NOISE_SD, 3.0), &pulls);
    assert_eq!([normal.belief(0), normal.belief(1)], [Belief::Normal { mean: 0.75, sd: 1.5 }, Belief::Unknown]);
}

#[test]
fn thompson_pulls_an_arm_as_often_as_it_is_believed_best() {
    // P(Beta(2,1) > Beta(1,2)) = 5/6.
    let mut thompson = taught::<Thompson>(true, &Settings::default(), &[(0, 1.0), (1, 0.0)]);
    let share = (0..20_000).filter(|_| thompson.choose(&mut ()) == 0).count() as f64 / 20_000.0;
    assert_near(share, 5.0 / 6.0, 0.01);
}

#[test]
fn epsilon_decays_from_the_end_of_the_opening_round() {
    let schedule = Schedule { shape: Shape::Multiplied, start: 1.0, decay: 0.5, floor: 0.0, per: Per::Step };
    let settings = Settings::default().with(EPSILON, schedule);
    let mut trial = Trial::new::<EpsilonGreedy>(&coins(&[0.1, 0.9]), &settings, RunSeed::default());
    for expected in ["every arm", "every arm", "ε = 1,", "ε = 0.5,", "ε = 0.25,"] {
        let (_, update) = trial.pull();
        assert!(update.reason.unwrap().detail.contains(expected), "{expected}");
    }
}

#[test]
fn regret_counts_gaps_whatever_was_paid() {
    let settings = Settings::default().with(EPSILON, 1.0);
    let mut trial = Trial::new::<EpsilonGreedy>(&coins(&[0.5, 0.9]), &settings, RunSeed::default());
    while trial.means().pulls[0] < 10.0 {
        let before = trial.regret();
        trial.pull();
        assert!(trial.regret() >= before);
    }
    assert_near(trial.regret(), 4.0, 1e-12);
}

/// What each arm paid, pull by pull, checking every explanation on the way.
fn payouts<S: Strategy>(bandit: &Bandit) -> Vec<Vec<f64>> {
    let mut trial = Trial::new::<S>(bandit, &Settings::default(), RunSeed { seed: 5, run: 3 });
    let mut paid = vec![Vec::new(); bandit.arms.count()];
    for _ in 0..600 {
        let (pull, update) = trial.pull();
        assert_equations_hold(&update);
        paid[pull.arm].push(pull.reward);
        let mean = paid[pull.arm].iter().sum::<f64>() / paid[pull.arm].len() as f64;
        assert_near(trial.means().mean(pull.arm), mean, 1e-12);
    }
    paid
}

#[test]
fn strategies_meet_the_same_luck_and_find_the_best_arm() {
    let normal = Bandit::new(Arms::Fixed([0.0, 2.0, 0.5].map(|mean| Arm::Normal { mean, sd: 1.0 }).to_vec()));
    for bandit in [coins(&[0.2, 0.8, 0.4]), normal] {
        let all = [payouts::<EpsilonGreedy>(&bandit), payouts::<Ucb1>(&bandit), payouts::<Thompson>(&bandit)];
        for paid in &all {
            assert!(paid[1].len() > 450, "{}", paid[1].len());
            assert!(paid.iter().zip(&all[0]).all(|(own, other)| own.iter().zip(other).all(|(a, b)| a == b)));
        }
    }
}
