//! The one loop in which every agent meets its experience.

use std::borrow::Cow;
use std::rc::Rc;

use dyn_clone::DynClone;

use super::{Agent, Briefing, Diary, Memory};
use crate::Mdp;
use crate::action_values::ActionValues;
use crate::environment::{Environment, Transition};
use crate::parameter::Settings;
use crate::random::{RunSeed, Stream};
use crate::update::{Listener, Update};

/// What all runs of one agent in one world share.
#[derive(Clone)]
pub struct Setup {
    pub mdp: Rc<Mdp>,
    pub settings: Settings,
    /// See [`Briefing::policy`].
    pub policy: Option<Rc<[bool]>>,
    /// See [`Briefing::q`].
    pub q: Option<Rc<[f64]>>,
    /// Experience to learn from in place of acting. After its last transition it starts over.
    pub script: Option<Rc<[Transition]>>,
}

impl Setup {
    pub fn new(mdp: Rc<Mdp>, settings: Settings) -> Self {
        Self { mdp, settings, policy: None, q: None, script: None }
    }
}

#[derive(Clone)]
pub struct Training {
    agent: Box<dyn AnyAgent>,
    life: Life,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Episode {
    /// The undiscounted return.
    pub earned: f64,
    pub moves: u64,
    pub first_choice: usize,
}

#[derive(Clone)]
struct Life {
    environment: Environment,
    script: Option<Rc<[Transition]>>,
    /// The place in the script.
    line: usize,
    steps: u64,
    ended: u64,
    /// The episode under way, whose moves are counted from the step at which it `began`.
    current: Episode,
    began: u64,
    last: Episode,
    diary: Option<Box<Diary>>,
}

impl Life {
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.script.is_none() && self.diary.is_none() && self.environment.has_one_start()
    }

    /// One move, and the update that follows it.
    #[inline(always)]
    fn step(&mut self, agent: &mut impl Agent, listener: &mut impl Listener) -> Transition {
        let transition = if self.script.is_some() {
            let (transition, following) = self.read_line();
            agent.foresee(following);
            transition
        } else {
            let choice = agent.act(self.environment.state(), listener);
            self.environment.step(choice)
        };
        let mdp = self.environment.mdp();
        agent.perceive(transition.state, || mdp.state_reward(transition.state));
        if transition.payout().is_none() {
            agent.perceive(transition.next, || mdp.state_reward(transition.next));
        }
        agent.learn(&transition, listener);
        self.count(transition);
        transition
    }

    /// The script's next transition, and the choice after it in the same episode.
    #[inline(never)]
    fn read_line(&mut self) -> (Transition, Option<usize>) {
        let script = self.script.as_deref().unwrap_or_default();
        let (transition, following) = (script[self.line], script.get(self.line + 1));
        self.line = if following.is_some() { self.line + 1 } else { 0 };
        (transition, following.filter(|_| transition.ending.is_none()).map(|following| following.choice))
    }

    #[inline(always)]
    fn count(&mut self, transition: Transition) {
        if self.steps == self.began {
            self.current.first_choice = transition.choice;
        }
        self.current.earned += transition.reward;
        self.steps += 1;
        if transition.ending.is_some() {
            let earned = std::mem::take(&mut self.current.earned) + transition.payout().unwrap_or(0.0);
            self.last = Episode { earned, moves: self.steps - self.began, ..self.current };
            (self.ended, self.began) = (self.ended + 1, self.steps);
        }
        if let Some(diary) = &mut self.diary {
            diary.note(transition);
        }
    }
}

/// Hides the agent's type, at the price of one indirect call for a whole stretch of steps.
trait AnyAgent: DynClone {
    fn run_until(&mut self, life: &mut Life, steps: u64, ended: u64);
    fn step(&mut self, life: &mut Life, update: &mut Update) -> Transition;
    fn conclude(&mut self) -> bool;
    fn estimates(&self) -> &ActionValues;
    fn q(&self) -> Cow<'_, [f64]>;
    fn memory(&self) -> Memory<'_>;
}

dyn_clone::clone_trait_object!(AnyAgent);

impl<A: Agent> AnyAgent for A {
    fn run_until(&mut self, life: &mut Life, steps: u64, ended: u64) {
        while life.steps < steps && life.ended < ended && life.is_plain() && self.is_plain() {
            life.step(self, &mut ());
        }
        while life.steps < steps && life.ended < ended {
            life.step(self, &mut ());
        }
    }

    fn step(&mut self, life: &mut Life, update: &mut Update) -> Transition {
        life.step(self, update)
    }

    fn conclude(&mut self) -> bool {
        Agent::conclude(self)
    }

    fn estimates(&self) -> &ActionValues {
        Agent::estimates(self)
    }

    fn q(&self) -> Cow<'_, [f64]> {
        Agent::q(self)
    }

    fn memory(&self) -> Memory<'_> {
        Agent::memory(self)
    }
}

impl Training {
    pub fn new<A: Agent>(setup: &Setup, seed: RunSeed) -> Self {
        let Setup { mdp, settings, policy, q, .. } = setup;
        let briefing = Briefing {
            space: mdp.space(),
            convention: mdp.convention(),
            settings,
            policy: policy.as_ref(),
            q: q.as_deref(),
        };
        Self::of(Box::new(A::new(&briefing, seed.stream(Stream::Agent))), setup, seed)
    }

    #[inline(never)]
    fn of(agent: Box<dyn AnyAgent>, Setup { mdp, settings, script, .. }: &Setup, seed: RunSeed) -> Self {
        let environment = Environment::new(mdp.clone(), settings, seed.stream(Stream::World));
        let (current, last, script) = (Episode::default(), Episode::default(), script.clone());
        Self {
            agent,
            life: Life { environment, script, line: 0, steps: 0, ended: 0, current, began: 0, last, diary: None },
        }
    }

    /// From now on every move goes into `diary`.
    pub fn keep(&mut self, diary: Diary) {
        self.life.diary = Some(diary.into());
    }

    pub fn diary(&self) -> Option<&Diary> {
        self.life.diary.as_deref()
    }

    /// Makes one move and explains it; if it updates many states, then for `focus`.
    ///
    /// # Panics
    /// With an empty script.
    pub fn step(&mut self, focus: Option<usize>) -> (Transition, Update) {
        let mut update = Update { focus, ..Update::default() };
        (self.agent.step(&mut self.life, &mut update), update)
    }

    /// Moves until there have been `steps` moves or `episodes` episodes in all.
    pub fn run_until(&mut self, steps: u64, episodes: u64) {
        self.agent.run_until(&mut self.life, steps, episodes);
    }

    /// See [`Agent::conclude`].
    pub fn conclude(&mut self) -> bool {
        self.agent.conclude()
    }

    /// See [`Agent::estimates`].
    pub fn estimates(&self) -> &ActionValues {
        self.agent.estimates()
    }

    /// See [`Agent::q`].
    pub fn q(&self) -> Cow<'_, [f64]> {
        self.agent.q()
    }

    pub fn memory(&self) -> Memory<'_> {
        self.agent.memory()
    }

    pub fn steps(&self) -> u64 {
        self.life.steps
    }

    /// Episodes that have ended.
    pub fn episodes(&self) -> u64 {
        self.life.ended
    }

    /// The last whole episode; before there is one, the first as far as it has got.
    pub fn last_episode(&self) -> Episode {
        if self.life.ended == 0 { Episode { moves: self.life.steps, ..self.life.current } } else { self.life.last }
    }

    /// The root mean square of the estimate less V(s), over the given pairs (s, V(s)).
    pub fn error(&self, exact: &[(usize, f64)]) -> f64 {
        let estimates = self.estimates();
        let squares = exact.iter().map(|&(state, value)| estimates.max(state) - value).map(|gap| gap * gap);
        (squares.sum::<f64>() / exact.len() as f64).sqrt()
    }
}
