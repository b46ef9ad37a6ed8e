//! The engine's bandit strategies, made fit for rewards that come late.
//!
//! A strategy expects each reward before its next choice, so it would send case after case to the first version while
//! it waited to hear of it. Here the versions take turns until enough cases of each have *ended*.

use qboard_engine::bandits::{
    BOLDNESS, Belief, EXPLORE_PULLS, EpsilonGreedy, ExploreThenCommit, NOISE_SD, SampleMeans, Strategy, Thompson, Ucb1,
};
use qboard_engine::catalogue::Entry;
use qboard_engine::exploration::EPSILON;
use qboard_engine::numeral::count;
use qboard_engine::parameter::{Kind, Parameter, Settings, Slider};
use qboard_engine::random::Random;
use qboard_engine::update::Listener;

use super::process::{VERSIONS, space};

// The engine's own settings, on the scale of euros.
const NOISE: Parameter = Parameter {
    key: NOISE_SD.key,
    label: "Assumed noise of a reward, €",
    symbol: Some("σ"),
    kind: Kind::Number { default: 60.0, allowed: (0.0, 1e6), slider: Some(Slider { from: 0.0, to: 200.0, by: 5.0 }) },
};
const BOLD: Parameter = Parameter {
    kind: Kind::Number { default: 2500.0, allowed: (0.0, 1e9), slider: Some(Slider { from: 0.0, to: 1e4, by: 100.0 }) },
    ..BOLDNESS
};
const TEST_SIZE: Parameter = Parameter {
    symbol: Some("m"),
    ..Parameter::count(EXPLORE_PULLS.key, "Results of each version in the test", 50, (1, 1_000_000))
};

pub const METHODS: &[Entry<Method>] = &[
    Entry::new("thompson", "Thompson sampling", &[NOISE], Method::Thompson),
    Entry::new("ab-test", "A/B test, then roll-out", &[TEST_SIZE], Method::AbTest),
    Entry::new("epsilon-greedy", "ε-greedy", &[EPSILON], Method::EpsilonGreedy),
    Entry::new("ucb1", "UCB1", &[BOLD], Method::Ucb1),
    Entry::new("even-split", "Even split", &[], Method::EvenSplit),
];

#[derive(Clone, Copy)]
pub enum Method {
    Thompson,
    AbTest,
    EpsilonGreedy,
    Ucb1,
    EvenSplit,
}

#[derive(Clone)]
enum Bandit {
    Thompson(Thompson),
    Test(ExploreThenCommit),
    EpsilonGreedy(EpsilonGreedy),
    Ucb1(Ucb1),
}

/// Does the same with whichever strategy it is.
macro_rules! with {
    ($bandit:expr, $strategy:ident => $call:expr) => {
        match $bandit {
            Bandit::Thompson($strategy) => $call,
            Bandit::Test($strategy) => $call,
            Bandit::EpsilonGreedy($strategy) => $call,
            Bandit::Ucb1($strategy) => $call,
        }
    };
}

#[derive(Clone)]
pub struct Router {
    bandit: Bandit,
    /// The results that each version needs before the strategy takes over. An even split never hands over.
    quota: Option<u64>,
    turn: usize,
    pub rolled_out: Option<usize>,
}

impl Router {
    pub fn new(method: Method, settings: &Settings, random: Random) -> Self {
        // Left unset, these would have the engine's defaults.
        let own = [NOISE, BOLD, TEST_SIZE].iter().fold(settings.clone(), |all, &one| all.with(one, settings.get(one)));
        let space = space();
        let (bandit, quota) = match method {
            Method::Thompson => (Bandit::Thompson(Strategy::new(&space, false, &own, random)), Some(1)),
            Method::EpsilonGreedy => (Bandit::EpsilonGreedy(Strategy::new(&space, false, &own, random)), Some(1)),
            Method::Ucb1 => (Bandit::Ucb1(Strategy::new(&space, false, &own, random)), Some(1)),
            Method::AbTest => (Bandit::Test(Strategy::new(&space, false, &own, random)), Some(own.count(TEST_SIZE))),
            Method::EvenSplit => (Bandit::Test(Strategy::new(&space, false, &own, random)), None),
        };
        Self { bandit, quota, turn: 0, rolled_out: None }
    }

    pub fn route(&mut self, listener: &mut impl Listener) -> usize {
        if self.quota.is_some_and(|quota| self.means().pulls.iter().all(|&results| results >= quota as f64)) {
            let version = with!(&mut self.bandit, strategy => strategy.choose(listener));
            self.rolled_out = matches!(self.bandit, Bandit::Test(_)).then_some(version);
            return version;
        }
        listener.note(|update| match self.quota {
            None => update.because("split", "the versions take turns, whatever they cost"),
            Some(1) => update.because("split", "take turns until each version has a result"),
            Some(quota) => update.because("split", format!("take turns until each has {} results", count(quota))),
        });
        let version = self.turn;
        self.turn = (version + 1) % VERSIONS;
        version
    }

    pub fn observe(&mut self, version: usize, reward: f64, listener: &mut impl Listener) {
        with!(&mut self.bandit, strategy => strategy.observe(version, reward, listener));
    }

    pub fn means(&self) -> &SampleMeans {
        with!(&self.bandit, strategy => strategy.means())
    }

    pub fn belief(&self, version: usize) -> Belief {
        if self.has_result(version) {
            with!(&self.bandit, strategy => strategy.belief(version))
        } else {
            Belief::Unknown
        }
    }

    pub fn has_result(&self, version: usize) -> bool {
        self.means().pulls[version] > 0.0
    }

    /// The version that was rolled out, or else the one with the best mean reward so far.
    pub fn winner(&self) -> Option<usize> {
        let means = self.means();
        let better = |best, other| if means.mean(other) > means.mean(best) { other } else { best };
        self.rolled_out.or_else(|| (0..VERSIONS).filter(|&version| self.has_result(version)).reduce(better))
    }
}
