//! A robot that learns to crawl in simulation, and is then raced in a "reality" that may differ from it.

pub mod body;
mod environment;
mod gait;
mod methods;
pub mod poses;
pub mod report;
mod settings;

use std::rc::Rc;

use body::{Body, Sweep, sweep};
use environment::SimulatedRobot;
use gait::Gait;
pub use methods::{Method, methods};
use qboard_engine::Result;
use qboard_engine::curves::{CurveKind, Scale};
use qboard_engine::environment::Transition;
use qboard_engine::expr::Quantity;
use qboard_engine::learning::{AgentConfig, Learner};
use qboard_engine::mdp::{ActionSpace, Convention};
use qboard_engine::numeral::count;
use qboard_engine::parameter::{About, Settings};
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_engine::tables::Tables;
use qboard_engine::update::{Listener, Update};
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
    learner: Learner,
    robot: SimulatedRobot,
    /// The training move that the latest step explained, if anybody listened.
    explained_move: Option<Transition>,
    /// Picks among equally good moves in the race.
    tie_breaker: Random,
    moves: u64,
    /// The learner's pose. Its policy sees nothing else, so its simulated and its real body move their arms alike.
    pose: usize,
    /// The centimetres covered by the learner in simulation, the learner in reality, and the rival in reality.
    distances: [f64; 3],
}

impl Crawler {
    pub(crate) fn new(track: Rc<Track>, method: Method, settings: &Settings, seed: RunSeed) -> Self {
        let (space, settings) = (&track.space, &method.complete(settings));
        let config = AgentConfig { space, convention: Convention::Arrival, settings, policy: None, q: None };
        let (variety, practice) = (settings.number(VARIETY), settings.count(PRACTICE));
        let mut random = seed.stream(Stream::Agent);
        Self {
            tie_breaker: random.fork(),
            learner: (method.new_learner)(&config, random),
            robot: SimulatedRobot::new(track.clone(), variety, practice, seed.stream(Stream::World)),
            explained_move: None,
            track,
            moves: 0,
            pose: 0,
            distances: [0.0; 3],
        }
    }

    pub(crate) fn budget(&self) -> Budget {
        const OPERATIONS_PER_MOVE: usize = 30;
        let (memory, moves) = (self.learner.memory(), self.robot.session_length() as usize);
        let operations = moves * (OPERATIONS_PER_MOVE + memory.effort) + 1000;
        Budget { operations, bytes: 3000 + memory.bytes, points: 500 }
    }

    /// Makes one move of the race, and then trains. Training starts in the pose that the racer has just left.
    pub(crate) fn step(&mut self, listener: &mut impl Listener) {
        self.robot.start_session(self.pose);
        self.race();
        listener.note(|update| self.explain_first_move(update));
        let moves = self.robot.moves_left();
        self.learner.run(&mut self.robot, moves);
    }

    /// Gives no finite numbers once the estimates have diverged, which ends the run with an error.
    pub(crate) fn measure(&mut self) -> Vec<f64> {
        if !self.learner.estimates().all().iter().all(|estimate| estimate.abs() < 1e100) {
            return vec![f64::NAN; CURVES.len()];
        }
        let [simulated, real, rival] = self.speeds(&self.gait());
        vec![real, simulated, self.distances[1] - self.distances[2], rival]
    }

    pub(crate) fn tables(&self) -> Tables {
        Tables::from_q(&self.track.space, &self.learner.q())
    }

    /// Makes one move of each racer. The learner takes its best move, and learns nothing from it.
    fn race(&mut self) {
        let (track, choices) = (&self.track, self.track.space.choices(self.pose));
        let (next, own) = &track.outcomes[choices.start + self.tie_breaker.highest(&self.learner.q()[choices])];
        let rivals = sweep(track.rival.pose(self.moves), track.rival.pose(self.moves + 1), 1.0);
        self.distances[0] += track.simulated.travel(own);
        self.distances[1] += track.real.travel(own);
        self.distances[2] += track.real.travel(&rivals);
        (self.pose, self.moves) = (*next, self.moves + 1);
    }

    /// Makes the first move of a session of training, and as many more as it takes for that move to be learned from.
    fn explain_first_move(&mut self, update: &mut Update) {
        let mut latest = self.learner.step(&mut self.robot, update);
        self.explained_move = Some(latest);
        if update.equations.is_empty() {
            // A Monte Carlo method learns only when the episode ends, and then explains the episode's first move.
            let mut later = Update::default();
            while latest.ending.is_none() {
                latest = self.learner.step(&mut self.robot, &mut later);
            }
            update.equations = later.equations;
        }
        if update.equations.iter().any(|equation| equation.result.is(Quantity::Return)) {
            update.remark = Some("The return G is known when the episode is cut off.".into());
        }
        let unseen = self.robot.session_length() - 1;
        if unseen > 0 {
            let own = update.remark.take().map_or(String::new(), |remark| remark + " ");
            update.remark = Some(format!("{own}Training moves that follow unseen: {}.", count(unseen)));
        }
    }

    /// The loop that the learner would settle into if training stopped now. Of tied moves, it takes the first.
    fn gait(&self) -> Gait {
        let q = self.learner.q();
        let better = |best: usize, choice: usize| if q[choice] > q[best] { choice } else { best };
        let best = |pose| self.track.space.choices(pose).reduce(better).expect("every pose has a move");
        Gait::settled(self.pose, &|pose| self.track.outcomes[best(pose)].0)
    }

    /// The speeds of the three racers, in the order of `distances`.
    fn speeds(&self, learned: &Gait) -> [f64; 3] {
        let Track { simulated, real, rival, .. } = &*self.track;
        [learned.speed(*simulated), learned.speed(*real), rival.speed(*real)]
    }
}
