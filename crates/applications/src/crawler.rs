//! A robot that learns to crawl in simulation, and is then raced in a "reality" that may differ from it.

mod body;
mod gait;
mod lanes;
mod picture;
mod poses;
mod settings;
mod story;
mod table;

use std::rc::Rc;

use body::{Body, Sweep, sweep};
use gait::Gait;
use qboard_engine::Result;
use qboard_engine::catalogue::Algorithm;
use qboard_engine::environment::{Ending, Transition};
use qboard_engine::expr::Part;
use qboard_engine::learning::{Agent, Briefing, QLearning};
use qboard_engine::mdp::{ActionSpace, Convention};
use qboard_engine::numeral::count;
use qboard_engine::parameter::{About, Parameter, Settings};
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_engine::update::{Listener, Update};
use qboard_lab::applications::Glance;
use qboard_lab::frame::{Tables, greedy};
use qboard_lab::simulation::{CurveKind, RUNS, SEED, Scale};
use qboard_scene::{Point, Scene, Stage};
use settings::*;

use crate::{Brief, Model, Story, method};

/// The moves of one episode of training.
const EPISODE: u64 = 10;

#[derive(Clone)]
pub struct Crawler {
    course: Rc<Course>,
    agent: QLearning,
    /// For the bodies and first poses of training.
    luck: Random,
    /// For the racer's choice between equally good moves.
    whim: Random,
    moves: u64,
    /// The learner's policy sees only the pose, so its simulated and its real body move their arms alike.
    pose: usize,
    /// In centimetres: the learner in simulation, the learner in reality, and the rival in reality.
    distances: [f64; 3],
}

/// What all runs share.
struct Course {
    space: Rc<ActionSpace>,
    /// For each choice, the pose that it leads to and the path of the hand on the way.
    outcomes: Vec<(usize, Sweep)>,
    simulated: Body,
    real: Body,
    rival: Gait,
    is_rival_retyped: bool,
    /// The speed of the best gait for the real body. The learner is not told.
    fastest: f64,
    variety: f64,
    practice: u64,
}

impl Model for Crawler {
    const ABOUT: About = About {
        name: "crawler",
        title: "a crawling robot",
        parameters: &[REAL_ARM, REAL_FRICTION, ARM, FRICTION, GAIT],
    };
    const METHODS: &[Algorithm] = &[method(
        Self::ABOUT,
        "q-in-simulation",
        "Q-learning in simulation",
        &[VARIETY, PRACTICE, EPSILON, ALPHA, GAMMA],
    )];
    const DEFAULTS: &str = r#"{"steps": 100, "runs": 20}"#;
    const RUN: &[Parameter] = &[MOVES, RUNS, SEED];
    const STEP: &str = "move";
    const OPENING: u64 = 4;
    const SPEED: f64 = 5.0;
    const CURVES: &[CurveKind] = &[
        curve("real_speed", "Reality", "Speed of the learned gait in reality, in cm a move"),
        curve("simulated_speed", "Simulation", "Speed of the learned gait in simulation, in cm a move"),
        curve("lead", "Lead", "The real learner's lead over the rival, in cm"),
        curve("rival_speed", "Rival", "Speed of the rival's gait in reality, in cm a move"),
    ];
    const EFFORT: usize = 60_000;
    const BYTES: usize = 2000;

    type Picture = picture::Picture;

    fn space(world: &Settings) -> Result<ActionSpace> {
        Gait::read(&world.text(GAIT))?;
        Ok(poses::space())
    }

    fn prepare(&Brief { world, settings, .. }: &Brief) -> Result<impl Fn(RunSeed) -> Self + 'static> {
        let rival = Gait::read(&world.text(GAIT))?;
        let real = Body { arm: world.number(REAL_ARM), friction: world.number(REAL_FRICTION) };
        let course = Rc::new(Course {
            space: poses::space().into(),
            outcomes: poses::choices().map(|(pose, _, next)| (next, sweep(pose, next, 1.0))).collect(),
            simulated: Body { arm: world.number(ARM), friction: world.number(FRICTION) },
            real,
            fastest: gait::fastest(real),
            is_rival_retyped: rival != Gait::read(HAND_WRITTEN)?,
            rival,
            variety: settings.number(VARIETY),
            practice: settings.count(PRACTICE),
        });
        // The agent would otherwise fall back on the engine's defaults, not on this world's.
        let spell_out = |all: Settings, own: Parameter| all.with(own, settings.get(own));
        let settings = [EPSILON, ALPHA, GAMMA].into_iter().fold(Settings::default(), spell_out);
        Ok(move |seed: RunSeed| {
            let (space, convention) = (&course.space, Convention::Arrival);
            let briefing = Briefing { space, convention, settings: &settings, policy: None, q: None };
            let mut random = seed.stream(Stream::Agent);
            Self {
                whim: random.fork(),
                agent: QLearning::new(&briefing, random),
                luck: seed.stream(Stream::World),
                course: course.clone(),
                moves: 0,
                pose: 0,
                distances: [0.0; 3],
            }
        })
    }

    fn step(&mut self, listener: &mut impl Listener) {
        let pose = self.pose;
        self.race();
        self.train(pose, listener);
        let unseen = self.course.practice - 1;
        listener.note(|update| {
            update.remark = (unseen > 0).then(|| format!("Training moves that follow unseen: {}.", count(unseen)))
        });
    }

    fn measure(&mut self) -> Vec<f64> {
        let [simulated, real, rival] = self.speeds(&self.gait());
        vec![real, simulated, self.distances[1] - self.distances[2], rival]
    }

    fn tables(&self) -> Tables {
        let q = self.agent.estimates();
        let values = (0..poses::COUNT).map(|pose| q.max(pose)).collect();
        Tables { values, q: q.all().to_vec(), best: greedy(&self.course.space, q.all()), ..Tables::default() }
    }

    fn tell(&self, after: &Self, update: &Update) -> Story<Self::Picture> {
        story::tell(self, after, update)
    }

    fn draw(picture: &Self::Picture, previous: Option<&Self::Picture>, glance: Glance) -> Scene {
        picture::draw(picture, previous, glance)
    }

    fn part_at(_: &Self::Picture, stage: Stage, point: Point) -> Option<Part> {
        table::Table::new(picture::halves(stage).1, stage).part_at(point)
    }
}

impl Crawler {
    /// One move of each racer. The learner takes its best move, and learns nothing from it.
    fn race(&mut self) {
        let course = &self.course;
        let (next, own) = &course.outcomes[self.agent.estimates().greedy(self.pose, &mut self.whim)];
        let rivals = sweep(course.rival.pose(self.moves), course.rival.pose(self.moves + 1), 1.0);
        self.distances[0] += course.simulated.travel(own);
        self.distances[1] += course.real.travel(own);
        self.distances[2] += course.real.travel(&rivals);
        (self.pose, self.moves) = (*next, self.moves + 1);
    }

    /// The training behind one move of the race. It starts in the racer's pose, and explains that first move.
    fn train(&mut self, mut pose: usize, listener: &mut impl Listener) {
        let Course { simulated, variety, practice, .. } = *self.course;
        let mut body = simulated.varied(variety, &mut self.luck);
        for done in 1..=practice {
            let ending = (done % EPISODE == 0 || done == practice).then_some(Ending::Truncated);
            pose = match done {
                1 => self.practise(body, pose, ending, listener),
                _ => self.practise(body, pose, ending, &mut ()),
            };
            if ending.is_some() {
                (body, pose) = (simulated.varied(variety, &mut self.luck), self.luck.below(poses::COUNT));
            }
        }
    }

    /// One simulated move, rewarded by the centimetres that it gains. Gives the next pose.
    fn practise(&mut self, body: Body, state: usize, ending: Option<Ending>, listener: &mut impl Listener) -> usize {
        let choice = self.agent.act(state, listener);
        let (next, sweep) = &self.course.outcomes[choice];
        self.agent.learn(&Transition { state, choice, reward: body.travel(sweep), next: *next, ending }, listener);
        *next
    }

    /// The loop that the learner would settle into if training stopped now.
    fn gait(&self) -> Gait {
        let best = |pose| self.agent.estimates().greedy_choices(pose).next().expect("every pose has a move");
        Gait::settled(self.pose, &|pose| self.course.outcomes[best(pose)].0)
    }

    /// In the order of `distances`.
    fn speeds(&self, learned: &Gait) -> [f64; 3] {
        let Course { simulated, real, rival, .. } = &*self.course;
        [learned.speed(*simulated), learned.speed(*real), rival.speed(*real)]
    }
}

const fn curve(name: &'static str, tab: &'static str, caption: &'static str) -> CurveKind {
    CurveKind { name, tab, caption, scale: Scale::Noisy }
}
