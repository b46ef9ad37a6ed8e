//! A robot that learns to crawl in simulation, and is then raced in a "reality" that may differ from it.

pub mod body;
mod gait;
pub mod poses;
pub mod report;
mod settings;

use std::rc::Rc;

use body::{Body, Sweep, sweep};
use gait::Gait;
use qboard_engine::Result;
use qboard_engine::catalogue::Entry;
use qboard_engine::curves::{CurveKind, Scale};
use qboard_engine::environment::{Ending, Transition};
use qboard_engine::learning::{Agent, AgentConfig, QLearning, TabularAgent};
use qboard_engine::mdp::{ActionSpace, Convention};
use qboard_engine::numeral::count;
use qboard_engine::parameter::{About, Parameter, Settings};
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_engine::tables::Tables;
use qboard_engine::update::Listener;
use qboard_engine::worlds::{BuiltIn, World};
pub use report::Snapshot;
use settings::*;

use crate::Budget;

pub const WORLD: BuiltIn = BuiltIn {
    about: About {
        name: "crawler",
        title: "a crawling robot",
        parameters: &[REAL_ARM, REAL_FRICTION, ARM, FRICTION, GAIT],
    },
    is_bandit: false,
    defaults: r#"{"steps": 100, "runs": 20}"#,
    build: |settings| {
        let track = Track::new(settings)?;
        Ok(World::Application(track.space.clone(), Rc::new(track)))
    },
};

pub const METHODS: &[Entry<Method>] = &[Entry::new(
    "q-in-simulation",
    "Q-learning in simulation",
    &[VARIETY, PRACTICE, EPSILON, ALPHA, GAMMA],
    Method::QLearning,
)];

pub const CURVES: &[CurveKind] = &[
    CurveKind::new("real_speed", "Reality", "Speed of the learned gait in reality, in cm a move", Scale::Noisy),
    CurveKind::new(
        "simulated_speed",
        "Simulation",
        "Speed of the learned gait in simulation, in cm a move",
        Scale::Noisy,
    ),
    CurveKind::new("lead", "Lead", "The real learner's lead over the rival, in cm", Scale::Noisy),
    CurveKind::new("rival_speed", "Rival", "Speed of the rival's gait in reality, in cm a move", Scale::Noisy),
];

#[derive(Clone, Copy)]
pub enum Method {
    QLearning,
}

/// The number of moves in an episode of training.
const EPISODE: u64 = 10;

/// The world: a simulated body, a real one, and the fixed gait that the learner races against.
pub(crate) struct Track {
    space: Rc<ActionSpace>,
    /// For each choice, the pose that it leads to and the path of the hand on the way.
    outcomes: Vec<(usize, Sweep)>,
    simulated: Body,
    real: Body,
    rival: Gait,
    /// Whether the reader has typed another gait for the rival.
    has_custom_rival: bool,
    /// The speed of the best gait for the real body. The learner is not told.
    fastest: f64,
}

impl Track {
    fn new(world: &Settings) -> Result<Self> {
        let rival = Gait::read(&world.text(GAIT))?;
        let real = Body { arm: world.number(REAL_ARM), friction: world.number(REAL_FRICTION) };
        Ok(Self {
            space: poses::space().into(),
            outcomes: poses::choices().map(|(pose, _, next)| (next, sweep(pose, next, 1.0))).collect(),
            simulated: Body { arm: world.number(ARM), friction: world.number(FRICTION) },
            real,
            fastest: gait::fastest(real),
            has_custom_rival: rival != Gait::read(HAND_WRITTEN)?,
            rival,
        })
    }
}

/// A run: a race, in which each move is followed by some training in simulation.
#[derive(Clone)]
pub struct Crawler {
    track: Rc<Track>,
    agent: QLearning,
    /// The largest share by which a body in training differs from the simulated one.
    variety: f64,
    /// The number of training moves for each move of the race.
    practice: u64,
    /// Draws the bodies and first poses of training.
    world_random: Random,
    /// Picks among equally good moves in the race.
    tie_breaker: Random,
    moves: u64,
    /// The learner's pose. Its policy sees nothing else, so its simulated and its real body move their arms alike.
    pose: usize,
    /// The centimetres covered by the learner in simulation, the learner in reality, and the rival in reality.
    distances: [f64; 3],
}

impl Crawler {
    pub(crate) fn new(track: Rc<Track>, Method::QLearning: Method, settings: &Settings, seed: RunSeed) -> Self {
        // The agent would otherwise fall back on the engine's defaults, not on this world's.
        let spell_out = |all: Settings, own: Parameter| all.with(own, settings.get(own));
        let agent_settings = [EPSILON, ALPHA, GAMMA].into_iter().fold(Settings::default(), spell_out);
        let (space, convention) = (&track.space, Convention::Arrival);
        let config = AgentConfig { space, convention, settings: &agent_settings, policy: None, q: None };
        let mut random = seed.stream(Stream::Agent);
        Self {
            tie_breaker: random.fork(),
            agent: QLearning::new(&config, random),
            variety: settings.number(VARIETY),
            practice: settings.count(PRACTICE),
            world_random: seed.stream(Stream::World),
            track,
            moves: 0,
            pose: 0,
            distances: [0.0; 3],
        }
    }

    pub(crate) fn budget(&self) -> Budget {
        Budget { operations: 60_000, bytes: 2000, points: 500 }
    }

    pub(crate) fn step(&mut self, listener: &mut impl Listener) {
        let pose = self.pose;
        self.race();
        self.train(pose, listener);
        let unseen = self.practice - 1;
        listener.note(|update| {
            update.remark = (unseen > 0).then(|| format!("Training moves that follow unseen: {}.", count(unseen)))
        });
    }

    pub(crate) fn measure(&mut self) -> Vec<f64> {
        let [simulated, real, rival] = self.speeds(&self.gait());
        vec![real, simulated, self.distances[1] - self.distances[2], rival]
    }

    pub(crate) fn tables(&self) -> Tables {
        Tables::from_q(&self.track.space, self.agent.estimates().all())
    }

    /// Makes one move of each racer. The learner takes its best move, and learns nothing from it.
    fn race(&mut self) {
        let track = &self.track;
        let (next, own) = &track.outcomes[self.agent.estimates().greedy(self.pose, &mut self.tie_breaker)];
        let rivals = sweep(track.rival.pose(self.moves), track.rival.pose(self.moves + 1), 1.0);
        self.distances[0] += track.simulated.travel(own);
        self.distances[1] += track.real.travel(own);
        self.distances[2] += track.real.travel(&rivals);
        (self.pose, self.moves) = (*next, self.moves + 1);
    }

    /// Does the training that follows one move of the race. It starts in the racer's pose, and explains that first move.
    fn train(&mut self, mut pose: usize, listener: &mut impl Listener) {
        let (simulated, variety, practice) = (self.track.simulated, self.variety, self.practice);
        let mut body = simulated.varied(variety, &mut self.world_random);
        for done in 1..=practice {
            let ending = (done % EPISODE == 0 || done == practice).then_some(Ending::Truncated);
            pose = match done {
                1 => self.practise(body, pose, ending, listener),
                _ => self.practise(body, pose, ending, &mut ()),
            };
            if ending.is_some() {
                (body, pose) =
                    (simulated.varied(variety, &mut self.world_random), self.world_random.below(poses::COUNT));
            }
        }
    }

    /// Makes one simulated move, rewarded by the centimetres that it gains, and gives the next pose.
    fn practise(&mut self, body: Body, state: usize, ending: Option<Ending>, listener: &mut impl Listener) -> usize {
        let choice = self.agent.act(&state, listener);
        let (next, sweep) = &self.track.outcomes[choice];
        self.agent.learn(&Transition { state, choice, reward: body.travel(sweep), next: *next, ending }, listener);
        *next
    }

    /// The loop that the learner would settle into if training stopped now.
    fn gait(&self) -> Gait {
        let best = |pose| self.agent.estimates().greedy_choices(pose).next().expect("every pose has a move");
        Gait::settled(self.pose, &|pose| self.track.outcomes[best(pose)].0)
    }

    /// The speeds of the three racers, in the order of `distances`.
    fn speeds(&self, learned: &Gait) -> [f64; 3] {
        let Track { simulated, real, rival, .. } = &*self.track;
        [learned.speed(*simulated), learned.speed(*real), rival.speed(*real)]
    }
}
