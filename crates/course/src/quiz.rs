//! Hides a run's next result, and asks for it.

mod answer;
mod arm;
mod backup;
mod belief;
mod greedy;
mod returns;
mod update;

use std::rc::Rc;

pub use answer::{Answer, Verdict};
use qboard_engine::environment::Transition;
use qboard_engine::learning::Capabilities;
use qboard_engine::mdp::ActionSpace;
use qboard_engine::numeral::{fixed, read, short};
use qboard_engine::parameter::{GAMMA, Value};
use qboard_engine::worlds::CONVENTION;
use qboard_engine::{Error, Mdp, Pace, Result, fail};
use qboard_lab::catalogue::Start;
use qboard_lab::explanation::{Math, Typesetter};
use qboard_lab::formats::Fields;
use qboard_lab::frame::{Frame, Listing, Step};
use qboard_lab::scenario::{Quiz, Scenario, written};
use qboard_lab::study::Study;
use qboard_lab::{json, link, tiger};

use crate::Walk;

/// Nobody works a larger model by hand.
pub const MOST_BYTES: usize = 64_000;
const MOST_STATES: usize = 2500;
/// How many steps are looked at for one worth asking about.
const PATIENCE: usize = 3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Backup,
    Update,
    Greedy,
    Return,
    Arm,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Backup, Self::Update, Self::Greedy, Self::Return, Self::Arm];
    pub const NAMES: [&str; 5] = Quiz::KINDS;
    pub const TITLES: [&str; 5] = ["Backup", "Update", "Greedy action", "Return", "Next arm"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Those that suit a run, the most telling first.
    fn of(walk: &Walk) -> Vec<Self> {
        match walk.variant().algorithm.start {
            Start::Planner(_) => vec![Self::Backup, Self::Greedy],
            Start::Learner(_, learner) => {
                [Self::of_learner(learner.under(&walk.variant().settings)), vec![Self::Return]].concat()
            }
            Start::Strategy(_) | Start::Replay(_) => vec![Self::Update, Self::Arm],
            Start::HiddenState(tiger::Method::ValueIteration) => vec![Self::Backup],
            Start::HiddenState(_) => vec![Self::Update],
            // No episode of an application terminates, so there is no return to ask for.
            Start::Application(method) => method.capabilities().map_or(Vec::new(), Self::of_learner),
        }
    }

    /// Those that are about a learner's estimates.
    fn of_learner(learner: Capabilities) -> Vec<Self> {
        // ADP's update is a backup that its picture has already made.
        let mut kinds = if learner.learns_model && !learner.keeps_q { Vec::new() } else { vec![Self::Update] };
        if !learner.is_passive {
            kinds.push(Self::Greedy);
        }
        kinds
    }
}

/// A scenario, and what to ask about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub scenario: Scenario,
    /// Without one, whatever suits it best.
    pub kind: Option<Kind>,
    /// The scenario exactly as it was written, since answers are stored under a hash of that.
    pub keys: Fields,
}

/// It carries every number that its answer takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub kind: Kind,
    /// All that could be asked of this run.
    pub kinds: Vec<Kind>,
    pub step: u64,
    /// The method, the world and the reward convention.
    pub setting: String,
    pub space: Rc<ActionSpace>,
    pub body: Body,
    /// In homework, this is why the student got the lecturer's numbers instead of their own.
    pub why_not_personal: Option<Error>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub prompt: String,
    pub givens: Vec<Math>,
    pub table: Option<Listing>,
    /// In symbols, as a hint.
    pub rule: Vec<Math>,
    pub answer: Answer,
    pub solution: Vec<Math>,
}

impl Body {
    /// The most decimals that any of its given numbers has.
    pub fn decimals_given(&self) -> usize {
        let cells = self.table.iter().flat_map(|table| table.rows.concat());
        let texts: Vec<String> = self.givens.iter().map(Math::plain).chain(cells).collect();
        let fractions = texts.iter().flat_map(|text| text.split('.').skip(1));
        fractions.map(|fraction| fraction.bytes().take_while(u8::is_ascii_digit).count()).max().unwrap_or(0)
    }

    /// Whether somebody who has seen this answer could give the `other` without any work.
    fn gives_away(&self, other: &Self) -> bool {
        match self.answer {
            Answer::Number { .. } => self.answer.printed() == other.answer.printed(),
            Answer::OneOf(_) => (&self.answer, &self.table) == (&other.answer, &other.table),
        }
    }
}

impl Topic {
    pub fn new(scenario: Scenario, kind: Option<Kind>) -> Self {
        Self { keys: scenario.to_fields(), scenario, kind }
    }

    /// Reads a scenario that has one more key, `ask`.
    pub fn read(text: &str) -> Result<Self> {
        Self::of(written::parse(text)?)
    }

    pub fn of(mut keys: Fields) -> Result<Self> {
        let kind = keys.optional("ask", |ask| json::option(ask, "question", Kind::NAMES.into_iter()))?;
        keys.remove("ask");
        Ok(Self { scenario: Scenario::read(&keys)?, kind: kind.map(|index| Kind::ALL[index]), keys })
    }

    /// Reads a board's link, and checks that the board opens.
    pub fn from_link(link: &str) -> Result<Self> {
        let topic = Self::of(link::unpack(link.trim())?)?;
        topic.check_size()?;
        Study::new(&topic.scenario, &[])?;
        Ok(topic)
    }

    fn check_size(&self) -> Result<()> {
        if self.scenario.bulk_size() > MOST_BYTES {
            fail!("This world is too large to work by hand.");
        }
        Ok(())
    }

    /// The keys that [`Self::of`] reads.
    pub fn written(&self) -> Fields {
        let mut keys = self.keys.clone();
        if let Some(kind) = self.kind {
            keys.insert("ask", kind.name());
        }
        keys
    }

    pub fn at(&self, step: u64) -> Self {
        let mut topic = self.clone();
        topic.scenario.step = Some(step);
        topic.keys.insert("step", step);
        topic
    }

    /// The first question worth asking from its step on, or else from the start.
    pub async fn ask(&self, pace: Pace) -> Result<Question> {
        self.ask_except(&[], pace).await
    }

    /// Asks a question whose answer is not that of any `seen` one, or if there is none, any question.
    pub async fn ask_another(&self, seen: &[Rc<Question>], pace: Pace) -> Result<Question> {
        match self.ask_except(seen, pace.clone()).await {
            Err(_) if !seen.is_empty() => self.ask(pace).await,
            asked => asked,
        }
    }

    async fn ask_except(&self, seen: &[Rc<Question>], pace: Pace) -> Result<Question> {
        self.check_size()?;
        let mut kinds = Vec::new();
        for scenario in [&self.scenario, &self.at(0).scenario] {
            let walk = Walk::open(scenario, pace.clone()).await?;
            if walk.outline.watched().space.state_count() > MOST_STATES {
                fail!("This world is too large to work by hand.");
            }
            if let Some(mdp) = walk.variant().world.world.mdp()
                && walk.outline.plans
                && !mdp.space().live_states().any(|state| backup::is_short(mdp, state))
            {
                fail!(
                    "Each state here has too many next states to work by hand. Choose a learning method, or another world."
                );
            }
            kinds = Kind::of(&walk);
            let kind = self.kind.filter(|kind| kinds.contains(kind)).or(kinds.first().copied());
            let Some(kind) = kind else { break };
            if let Some(question) = search(walk, kind, seen, &pace).await? {
                return Ok(question);
            }
        }
        if let (None, Some(&second)) = (self.kind, kinds.get(1)) {
            return Box::pin(Self { kind: Some(second), ..self.clone() }.ask_except(seen, pace)).await;
        }
        match kinds.len() {
            0 => fail!("This board has no step to work by hand."),
            _ => fail!("No step of this run makes such a question. Try another kind, or another method."),
        }
    }
}

async fn search(mut walk: Walk, kind: Kind, seen: &[Rc<Question>], pace: &Pace) -> Result<Option<Question>> {
    for _ in 0..PATIENCE {
        let frame = walk.frame();
        let scene = Scene { walk: &walk, frame: &frame, space: &walk.outline.watched().space };
        let body = match kind {
            _ if let Some(tiger) = walk.variant().world.world.rules() => belief::ask(&scene, *tiger),
            Kind::Return => returns::ask(&scene),
            Kind::Greedy => greedy::ask(&scene),
            _ if frame.finished => None,
            Kind::Backup => backup::ask(&scene),
            Kind::Update => update::ask(&scene),
            Kind::Arm => arm::ask(&scene),
        };
        if let Some(body) = body.filter(|body| seen.iter().all(|old| !old.body.gives_away(body))) {
            let (method, outline) = (walk.variant().algorithm.about.title, &walk.outline);
            let convention = outline.convention.iter().map(|words| format!(", with {words}")).collect::<String>();
            let setting = format!("{method} on {}{convention}", outline.subtitle);
            let (kinds, step, space) = (Kind::of(&walk), frame.position.step, scene.space.clone());
            return Ok(Some(Question { kind, kinds, step, setting, space, body, why_not_personal: None }));
        } else if frame.finished {
            break;
        }
        pace.spend(Pace::CHUNK / 4).await;
        walk.step().await?;
    }
    Ok(None)
}

/// One step of a run, and what its questions have in common.
struct Scene<'a> {
    walk: &'a Walk,
    frame: &'a Frame,
    space: &'a Rc<ActionSpace>,
}

impl Scene<'_> {
    fn mdp(&self) -> Option<&Mdp> {
        self.walk.variant().world.world.mdp().map(|mdp| &**mdp)
    }

    /// The move that a learner is about to learn from, in an MDP or in an application.
    fn next_move(&self) -> Option<Step> {
        let Some(application) = self.frame.application() else { return self.frame.agent()?.next_move };
        let Transition { state, choice, next, reward, .. } = application.snapshot.next_move()?;
        Some(Step { state, choice, next, reward, payer: next })
    }

    fn gamma(&self) -> f64 {
        self.walk.variant().settings.number(GAMMA)
    }

    fn typesetter(&self) -> Typesetter<'_> {
        let mut typesetter = match self.mdp() {
            Some(mdp) => Typesetter::for_mdp(mdp, self.walk.study.view.notation, self.frame.truth().0),
            None if self.frame.application().is_some() => Typesetter::plain(self.space),
            None => Typesetter::for_bandit(self.space, &[]),
        };
        typesetter.decimals = self.frame.decimals;
        typesetter
    }

    fn print(&self, estimate: f64) -> String {
        fixed(estimate, self.frame.decimals)
    }

    /// An estimate as somebody reads it off the question.
    fn as_printed(&self, estimate: f64) -> f64 {
        read(&self.print(estimate))
    }

    /// The same grid under the other reward convention.
    fn other_convention(&self) -> Option<Rc<Mdp>> {
        let world = &self.walk.variant().world;
        world.parameters.iter().find(|parameter| parameter.key == CONVENTION.key)?;
        let other = if world.settings.is(CONVENTION, "state") { "arrival" } else { "state" };
        let rebuilt = (world.rebuild)(&world.settings.clone().with(CONVENTION, Value::Choice(other))).ok()?;
        rebuilt.mdp().filter(|mdp| mdp.space() == self.space).cloned()
    }

    fn wrong_convention(&self) -> String {
        let convention = self.walk.outline.convention.as_deref().unwrap_or_default();
        format!("That follows the other reward convention. This world has {convention}.")
    }

    fn rule(&self) -> Vec<Math> {
        self.frame.explanation.workings.iter().map(|working| working.rule.clone()).collect()
    }

    /// The board's own explanation, line by line.
    fn solution(&self) -> Vec<Math> {
        self.frame.explanation.lines().into_iter().map(|(line, _)| line).collect()
    }
}

const NO_DISCOUNT: &str = "That leaves out the discount γ.";
const NO_REWARD: &str = "That leaves out the reward.";
const DISCOUNTED_REWARD: &str = "That discounts the first reward too. Only what comes after it is multiplied by γ.";

fn equals(name: Math, number: String) -> Math {
    Math::Row(vec![name, Math::Operator("=".into()), Math::Number(number)])
}

fn given(name: &str, number: f64) -> Math {
    equals(Math::Name(name.into()), short(number))
}

fn table(headings: &[&str], rows: Vec<Vec<String>>) -> Listing {
    Listing { rows, ..Listing::new("givens", headings) }
}
