use qboard_engine::bandits::*;
use qboard_engine::mdp::ActionSpace;
use qboard_engine::parameter::Settings;
use qboard_engine::random::RunSeed;

use crate::support::*;

/// The bound of each of two arms, after the first has paid `rewards` and the second 0 twice.
fn bounds(binary: bool, settings: &Settings, rewards: [f64; 2]) -> [f64; 2] {
    let space = ActionSpace::single_state("", ["A", "B"].into_iter().collect());
    let mut strategy = KlUcb::new(&space, binary, settings, random(0));
    for (arm, reward) in [(0, rewards[0]), (0, rewards[1]), (1, 0.0), (1, 0.0)] {
        strategy.observe(arm, reward, &mut ());
    }
    assert_eq!(strategy.choose(&mut ()), 0);
    [0, 1].map(|arm| if let Belief::Bound { upper, .. } = strategy.belief(arm) { upper } else { f64::NAN })
}

#[test]
fn bounds_by_hand() {
    // d = ln 4 / 2 = ln 2. KL(1/2, q) = −ln(4 q (1 − q)) / 2, so q (1 − q) = 1/16. KL(0, q) = −ln(1 − q), so q = 1/2.
    assert_all_near(&bounds(true, &Settings::default(), [1.0, 0.0]), &[0.5 + 3.0_f64.sqrt() / 4.0, 0.5], 1e-12);
    assert_eq!(bounds(true, &Settings::default(), [1.0, 1.0])[0], 1.0);
    // With c = 3, d = (1.386294 + 3 × 0.326634) / 2 = 1.183099.
    assert_near(bounds(true, &Settings::default().with(LOG_LOG, 3.0), [1.0, 0.0])[1], 0.693672, 1e-6);
    // For normal rewards, the bonus is σ √(2 d).
    let bonus = 3.0 * 4.0_f64.ln().sqrt();
    assert_all_near(&bounds(false, &Settings::default().with(NOISE_SD, 3.0), [5.0, 7.0]), &[6.0 + bonus, bonus], 1e-12);
}

#[test]
fn the_bound_agrees_with_bisection() {
    let mut random = random(1);
    for _ in 0..3000 {
        let pulls = 1 + random.below(10_usize.pow(1 + random.clone().below(6) as u32));
        let (p, d) = (random.below(pulls + 1) as f64 / pulls as f64, (0.5 + 40.0 * random.unit()) / pulls as f64);
        let (mut low, mut high) = (p, 1.0);
        for _ in 0..60 {
            let middle = (low + high) / 2.0;
            (low, high) = if divergence(p, middle) <= d { (middle, high) } else { (low, middle) };
        }
        assert_near(highest_plausible_mean(p, d), low, 1e-11);
    }
}

#[test]
fn it_always_pulls_an_arm_with_the_highest_bound() {
    for run in 0..12 {
        let arm = |mean| if run % 3 == 0 { Arm::Normal { mean, sd: 1.0 } } else { Arm::Bernoulli(mean) };
        let bandit = Bandit::new(Arms::Fixed([0.02, 0.1, 0.11, 0.5, 0.55, 0.0].map(arm).into()));
        let mut trial = Trial::new::<KlUcb>(&bandit, &Settings::default(), RunSeed { seed: 1, run });
        for pull in 0..1000 {
            let bound = |arm| if let Belief::Bound { upper, .. } = trial.belief(arm) { upper } else { 0.0 };
            let bounds = Vec::from_iter((0..6).map(bound));
            let arm = trial.pull().0.arm;
            assert!(pull < 6 || bounds.iter().all(|&other| other <= bounds[arm]), "{bounds:?}: {arm}");
        }
    }
}

#[test]
fn on_rare_wins_its_regret_is_near_the_lower_bound_and_far_under_ucb1s() {
    fn regret<S: Strategy>(bandit: &Bandit) -> f64 {
        let play = |run| {
            let mut trial = Trial::new::<S>(bandit, &Settings::default(), RunSeed { seed: 1, run });
            while trial.pulls() < 5000 {
                trial.pull();
            }
            trial.regret()
        };
        (0..10).map(play).sum::<f64>() / 10.0
    }
    let bandit = Bandit::new(Arms::Fixed([0.1, 0.02, 0.02, 0.01].map(Arm::Bernoulli).into()));
    let (own, asymptote) = (regret::<KlUcb>(&bandit), bandit.lai_robbins().unwrap() * 5000.0_f64.ln());
    assert!(own < 1.2 * asymptote && 3.0 * own < regret::<Ucb1>(&bandit), "{own}, {asymptote}");
}
