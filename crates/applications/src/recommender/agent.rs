//! The four methods. Each scores the cards and picks ε-greedily; they differ in the scores and in ε.

use std::array::from_fn;

use qboard_engine::Names;
use qboard_engine::action_values::ActionValues;
use qboard_engine::bandits::SampleMeans;
use qboard_engine::bandits::epsilon_greedy;
use qboard_engine::catalogue::Entry;
use qboard_engine::exploration;
use qboard_engine::expr::{Role, Term};
use qboard_engine::mdp::ActionSpace;
use qboard_engine::parameter::{INITIAL, Kind, Parameter, Settings};
use qboard_engine::random::Random;
use qboard_engine::schedule::{Rate, Schedule};
use qboard_engine::update::{Contest, Listener};

use super::factorisation::{ALPHA, FACTORS, FactorisationMachine, INTERACTIONS, REPLAYS, WEIGHTING};
use super::linucb::{BOLDNESS, LinUcb};
use super::world::{ByCard, CARDS, CONTEXTS, Visit, highest};

const EPSILON: Parameter = Parameter { kind: Kind::Rate { default: 0.2 }, ..exploration::EPSILON };

pub const METHODS: &[Entry<Method>] = &[
    Entry::new(
        "factorisation-machine",
        "Factorisation machine",
        &[EPSILON, ALPHA, INTERACTIONS, WEIGHTING, FACTORS, REPLAYS],
        Method::FactorisationMachine,
    ),
    Entry::new("linucb", "LinUCB", &[BOLDNESS], Method::LinUcb),
    Entry::new("context-blind", "Context-blind", &[EPSILON], Method::ContextBlind),
    Entry::new("random-card", "Random card", &[], Method::RandomCard),
];

#[derive(Clone, Copy)]
pub enum Method {
    FactorisationMachine,
    LinUcb,
    ContextBlind,
    RandomCard,
}

/// The chance of a play that is assumed without evidence.
const EVEN: f64 = 0.5;

#[derive(Clone)]
pub enum Learner {
    Machine(Box<FactorisationMachine>),
    LinUcb(Box<LinUcb>),
    /// An ordinary bandit with the cards as its arms.
    Blind(Box<SampleMeans>),
    Nothing,
}

#[derive(Clone)]
pub struct Agent {
    pub learner: Learner,
    epsilon: Rate,
    /// The scores of the current visit, in the form that `epsilon_greedy` takes.
    contest: ActionValues,
    random: Random,
}

impl Agent {
    pub fn new(method: Method, settings: &Settings, mut random: Random) -> Self {
        let cards = ActionSpace::single_state("anyone", Names::numbered(CARDS));
        let (learner, epsilon) = match method {
            Method::LinUcb => (Learner::LinUcb(LinUcb::new(settings).into()), Schedule::constant(0.0)),
            Method::ContextBlind => {
                let means = SampleMeans::new(&cards, &Settings::default().with(INITIAL, EVEN));
                (Learner::Blind(means.into()), settings.schedule(EPSILON))
            }
            Method::RandomCard => (Learner::Nothing, Schedule::constant(1.0)),
            Method::FactorisationMachine => (
                Learner::Machine(FactorisationMachine::new(settings, random.fork()).into()),
                settings.schedule(EPSILON),
            ),
        };
        Self { learner, epsilon: Rate::new(epsilon, CONTEXTS), contest: ActionValues::new(&cards, 0.0), random }
    }

    /// Each card's chance of a play, as the agent sees it.
    pub fn predictions(&self, context: usize) -> ByCard {
        from_fn(|card| match &self.learner {
            Learner::Machine(machine) => machine.predict(context, card),
            Learner::LinUcb(linucb) => linucb.predict(context, card),
            Learner::Blind(means) => means.mean(card),
            Learner::Nothing => EVEN,
        })
    }

    pub fn scores(&self, context: usize) -> ByCard {
        match &self.learner {
            Learner::LinUcb(linucb) => from_fn(|card| linucb.bound(context, card)),
            _ => self.predictions(context),
        }
    }

    /// Each card's chance of being shown.
    pub fn policy(&self, context: usize) -> ByCard {
        propensities(&self.scores(context), self.epsilon.peek(context))
    }

    /// Picks a card, and gives it with its *propensity*: the chance that it had of being picked.
    pub fn choose(&mut self, context: usize, listener: &mut impl Listener) -> (usize, f64) {
        let (scores, epsilon) = (self.scores(context), self.epsilon.take(context));
        // Each visit is a whole episode.
        self.epsilon.end_episode();
        self.contest.set_row(0, &scores);
        let decision = epsilon_greedy(&self.contest, 0, epsilon, &mut self.random);
        let (card, chances) = (decision.choice, propensities(&scores, epsilon));
        listener.note(|update| match &self.learner {
            Learner::Nothing => {
                update.because("random", "every card is as likely as any other");
                update.compare_chances(&mut chances.into_iter(), (0, card));
            }
            Learner::LinUcb(linucb) => {
                update.because("optimism", "pick the highest upper bound");
                update.compare(&scores, Role::Evidence, (0, card), true);
                linucb.explain_bound(context, card, update);
            }
            _ => decision.explain(&self.contest, 0, Role::Evidence, update),
        });
        listener.note(|update| {
            if let Some(contest) = &mut update.contest {
                rank(contest);
            }
        });
        (card, chances[card])
    }

    pub fn learn(&mut self, visit: Visit, propensity: f64, listener: &mut impl Listener) {
        match &mut self.learner {
            Learner::Machine(machine) => machine.learn(visit, propensity, listener),
            Learner::LinUcb(linucb) => linucb.learn(visit, listener),
            Learner::Blind(means) => means.observe(visit.card, visit.reward(), listener),
            Learner::Nothing => listener.note(|update| update.remark = Some("Nothing is learned.".into())),
        }
    }
}

/// Each card's chance under ε-greedy: all cards share ε, and the best share the rest.
fn propensities(scores: &ByCard, epsilon: f64) -> ByCard {
    let best = highest(scores);
    let tied = scores.iter().filter(|&&score| score == best).count() as f64;
    scores.map(|score| epsilon / CARDS as f64 + if score == best { (1.0 - epsilon) / tied } else { 0.0 })
}

/// Puts the highest scores first, so that the few which fit on a line stand together.
fn rank(Contest { scores, winner, .. }: &mut Contest) {
    let mut ranked: Vec<Term> = Vec::new();
    let chosen = scores.remove(*winner);
    for score in scores.drain(..) {
        ranked.insert(ranked.partition_point(|other| other.value >= score.value), score);
    }
    *winner = ranked.partition_point(|other| other.value > chosen.value);
    ranked.insert(*winner, chosen);
    *scores = ranked;
}
