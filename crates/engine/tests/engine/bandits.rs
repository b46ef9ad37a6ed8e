use qboard_engine::bandits::*;
use qboard_engine::exploration::{EPSILON, TEMPERATURE};
use qboard_engine::learning::ALPHA;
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
        assert!(update.reason.unwrap().detail().contains(expected), "{expected}");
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

fn chance(strategy: &impl Strategy, arm: usize) -> f64 {
    let Belief::Chance { chance, .. } = strategy.belief(arm) else { panic!() };
    chance
}

fn logistic(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

#[test]
fn softmax_of_large_values_does_not_overflow() {
    let settings = Settings::default().with(TEMPERATURE, 1.0);
    let mut softmax = taught::<Softmax>(false, &settings, &[(0, 1000.0), (1, 1001.0)]);
    assert_all_near(&[chance(&softmax, 0), chance(&softmax, 1)], &[0.269, 0.731], 5e-4);
    assert_near((0..20_000).filter(|_| softmax.choose(&mut ()) == 1).count() as f64 / 20_000.0, 0.731, 0.01);
    let cold = taught::<Softmax>(false, &settings, &[(0, 1e6), (1, -1e6), (0, -3e6 + 2.0)]);
    assert_near(chance(&cold, 0), logistic(1.0), 1e-9);
}

#[test]
fn preferences_by_hand() {
    // 0.5 → 0.55 → 0.495
    let pursuit = taught::<Pursuit>(false, &Settings::default().with(BETA, 0.1), &[(0, 1.0), (1, 2.0)]);
    assert_near(chance(&pursuit, 0), 0.495, 1e-12);
    // H(0) = 0.5 × (2 − 0); b = 0.2; H(1) = 0.5 × (1 − 0.2)
    let settings = Settings::default().with(BETA, 0.5).with(ALPHA, 0.1);
    let comparison = taught::<ReinforcementComparison>(false, &settings, &[(0, 2.0), (1, 1.0)]);
    assert_near(chance(&comparison, 0), logistic(1.0 - 0.4), 1e-12);
    // The first reward is the baseline, and then each H moves by 0.1 × (r − 1) × 0.5.
    for reward in [3.0, 41.0] {
        let gradient = taught::<Gradient>(false, &settings, &[(0, 1.0), (1, reward)]);
        assert_near(chance(&gradient, 1), logistic(0.1 * (reward - 1.0)), 1e-14);
    }
}

#[test]
fn the_gradient_bandits_chances_stay_those_of_its_preferences() {
    let (mut luck, mut preferences) = (random(4), [0.0f64; 2]);
    let mut gradient = taught::<Gradient>(false, &Settings::default().with(ALPHA, 0.1).with(BASELINE, false), &[]);
    for _ in 0..5000 {
        let (arm, reward) = (luck.below(2), luck.normal(0.0, 1.0));
        let change = 0.1 * reward * (1.0 - logistic(preferences[arm] - preferences[1 - arm]));
        (preferences[arm], preferences[1 - arm]) = (preferences[arm] + change, preferences[1 - arm] - change);
        gradient.observe(arm, reward, &mut ());
    }
    assert_near(chance(&gradient, 0), logistic(preferences[0] - preferences[1]), 1e-10);
}

#[test]
fn thompson_starts_from_its_priors() {
    let beta = Settings::default().with(PRIOR_ALPHA, 2.0).with(PRIOR_BETA, 5.0);
    assert_eq!(taught::<Thompson>(true, &beta, &[(0, 1.0)]).belief(0), Belief::Beta { a: 3.0, b: 5.0 });
    let normal = Settings::default().with(PRIOR_MEAN, 4.0).with(PRIOR_PULLS, 3.0).with(NOISE_SD, 2.0);
    assert_eq!(taught::<Thompson>(false, &normal, &[(0, 0.0)]).belief(0), Belief::Normal { mean: 3.0, sd: 1.0 });
}

/// The arms pulled where they always pay `means`.
fn pulled<S: Strategy>(means: &[f64], settings: &Settings, pulls: usize) -> String {
    let bandit = Bandit::new(Arms::Fixed(means.iter().map(|&mean| Arm::Normal { mean, sd: 0.0 }).collect()));
    let mut trial = Trial::new::<S>(&bandit, settings, RunSeed::default());
    (0..pulls).map(|_| trial.pull().0.arm.to_string()).collect()
}

#[test]
fn arms_are_dropped_when_the_rule_says() {
    // The bands, 2 / √N to each side, part at N = 1 for a gap of 5 and at N = 4 for one of 2.1.
    assert_eq!(pulled::<Elimination>(&[0.0, 5.0, 2.9], &Settings::default(), 12), "012121212111");
    assert_eq!(
        pulled::<ExploreThenCommit>(&[0.0, 5.0, 2.9], &Settings::default().with(EXPLORE_PULLS, 2.0), 9),
        "012012111"
    );
}

#[test]
fn upper_bounds_pick_the_arm_that_the_papers_formulas_do() {
    fn check<S: Strategy>(arms: usize, bound: fn(&[f64], f64) -> f64) {
        let bandit = Bandit::new(Arms::Random { count: arms, means: Spread::Uniform { low: 0.0, high: 1.0 }, sd: 0.2 });
        let mut trial = Trial::new::<S>(&bandit, &Settings::default(), RunSeed::default());
        let mut paid = vec![Vec::new(); arms];
        for made in 0..2500 {
            let bounds: Vec<f64> = paid.iter().map(|paid| bound(paid, f64::from(made).ln())).collect();
            let (pull, _) = trial.pull();
            assert!((made as usize) < arms || bounds.iter().all(|&other| other <= bounds[pull.arm] + 1e-9), "{made}");
            paid[pull.arm].push(pull.reward);
        }
    }
    fn mean(paid: &[f64]) -> f64 {
        paid.iter().sum::<f64>() / paid.len() as f64
    }
    for arms in [2, 150] {
        check::<Ucb1>(arms, |paid, log| mean(paid) + (2.0 * log / paid.len() as f64).sqrt());
        check::<Ucb1Tuned>(arms, |paid, log| {
            let pulls = paid.len() as f64;
            let variance = paid.iter().map(|reward| reward * reward).sum::<f64>() / pulls - mean(paid).powi(2);
            mean(paid) + (log / pulls * (variance + (2.0 * log / pulls).sqrt()).min(0.25)).sqrt()
        });
    }
}

#[test]
fn means_switch_and_drift_and_regret_follows_them() {
    let mut environment = BanditEnvironment::new(&Bandit { switch_every: 3, ..coins(&[0.1, 0.9]) }, RunSeed::default());
    let best: Vec<_> = (0..7).map(|_| environment.pull(1).was_best).collect();
    assert_eq!(best, [true, true, true, false, false, false, true]);
    assert_near(environment.regret, 2.4, 1e-12);

    let still = Bandit::new(Arms::Fixed(vec![Arm::Normal { mean: 0.0, sd: 1.0 }; 1000]));
    let mut environment = BanditEnvironment::new(&Bandit { drift: 0.1, ..still }, RunSeed::default());
    for _ in 0..100 {
        environment.pull(0);
    }
    assert_near(environment.true_means().map(|mean| mean * mean).sum::<f64>() / 1000.0, 1.0, 0.15);
}

#[test]
fn lai_and_robbinss_rate_by_hand() {
    // 0.4 / (0.5 ln(0.5 / 0.9) + 0.5 ln(0.5 / 0.1))
    assert_near(coins(&[0.5, 0.9]).lai_robbins().unwrap(), 0.783_046, 1e-6);
    let normal = Bandit::new(Arms::Fixed([0.0, 0.5].map(|mean| Arm::Normal { mean, sd: 2.0 }).to_vec()));
    assert_eq!([normal.lai_robbins(), Bandit { drift: 0.1, ..normal.clone() }.lai_robbins()], [Some(16.0), None]);
}
