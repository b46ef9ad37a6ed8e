//! The tiger problem as a [`Simulation`]: value iteration over beliefs, or a game.

use std::rc::Rc;

use qboard_applications::tiger::{Action, BeliefValueIteration, Game, Method, Tiger};
use qboard_engine::mdp::ActionSpace;
use qboard_engine::numeral::count;
use qboard_engine::parameter::{GAMMA, Settings};
use qboard_engine::random::RunSeed;
use qboard_engine::statistics::{Marks, Trace};
use qboard_engine::{Job, Pace, Result};

use super::{Launcher, Simulation};
use crate::catalogue::{Position, SEED, STEPS};
use crate::explanation::Typesetter;
use crate::frame::{ApplicationPicture, Frame, Phase, Picture, Tables};
use crate::study::ViewOptions;
use crate::variant::{Source, Variant};

/// Roughly the arithmetic that one step spends on each line.
const OPERATIONS_PER_LINE: usize = 100;

pub async fn launcher(method: Method, variant: &Variant, pace: Pace) -> Result<Launcher> {
    let tiger: Tiger = *variant.world.world.rules().expect("a variant's algorithm fits its world");
    let (settings, space) = (Rc::new(variant.settings.clone()), variant.world.world.space().clone());
    let (gamma, horizon) = (settings.number(GAMMA), method.horizon(&settings)?);
    let mut planner = BeliefValueIteration::new(tiger, gamma);
    let moves: Option<Rc<[Action]>> =
        if let Source::Moves(names) = variant.source() { Some(Action::read_all(names)?.into()) } else { None };
    let length = match (method, &moves) {
        (Method::ValueIteration, _) => horizon,
        (_, Some(moves)) => moves.len() as u64,
        (_, None) => settings.count(STEPS),
    };
    if method != Method::ValueIteration {
        for _ in 0..horizon {
            planner.step();
            pace.spend(OPERATIONS_PER_LINE * planner.surface().lines().len()).await;
        }
    }
    let planner = Rc::new(planner);
    Ok(Box::new(move |run| {
        let seed = RunSeed { seed: settings.count(SEED), run };
        Box::new(HiddenState {
            planner: planner.clone(),
            game: (method != Method::ValueIteration).then(|| Game::new(tiger, gamma, seed)),
            moves: moves.clone(),
            settings: settings.clone(),
            space: space.clone(),
            steps: 0,
            marks: Marks::new(length),
            has_first_point: false,
        })
    }))
}

#[derive(Clone)]
struct HiddenState {
    /// In a game, it has already found the optimal plan.
    planner: Rc<BeliefValueIteration>,
    game: Option<Game>,
    /// The reader's moves, if the reader plays.
    moves: Option<Rc<[Action]>>,
    settings: Rc<Settings>,
    space: Rc<ActionSpace>,
    steps: u64,
    marks: Marks,
    /// Whether the curves have their point at step 0.
    has_first_point: bool,
}

impl HiddenState {
    fn step(&mut self) {
        match (&mut self.game, &self.moves) {
            (Some(game), Some(moves)) => game.take(moves[self.steps as usize]),
            (Some(game), None) => game.take(self.planner.best_action(game.belief)),
            (None, _) => Rc::make_mut(&mut self.planner).step(),
        }
        self.steps += 1;
    }

    /// Adds a point to each of the method's curves.
    fn measure(&self, trace: &mut Trace) {
        let row: &[f64] = match (&self.game, &self.moves) {
            (Some(game), Some(_)) => &[game.belief, game.discounted_return],
            (Some(game), None) => &[game.discounted_return],
            (None, _) => &[self.planner.start_value(), self.planner.surface().lines().len() as f64],
        };
        trace.push(self.steps, row);
    }
}

impl Simulation for HiddenState {
    fn advance<'a>(&'a mut self, limit: Position, trace: &'a mut Trace, pace: &'a Pace) -> Job<'a, Result<()>> {
        Box::pin(async move {
            if !std::mem::replace(&mut self.has_first_point, true) {
                self.measure(trace);
            }
            while self.position().is_before(limit) && !self.is_finished() {
                self.step();
                if self.marks.reach(self.steps) {
                    self.measure(trace);
                }
                pace.report(self.steps as f64 / self.marks.length as f64);
                pace.spend(OPERATIONS_PER_LINE * self.planner.surface().lines().len()).await;
            }
            Ok(())
        })
    }

    fn position(&self) -> Position {
        Position { step: self.steps, round: self.steps }
    }

    fn is_finished(&self) -> bool {
        self.steps >= self.marks.length
    }

    fn experience(&self) -> u64 {
        if self.game.is_some() { self.steps } else { 0 }
    }

    fn checkpoint(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn start_value(&self) -> Option<f64> {
        Some(self.planner.start_value())
    }

    fn tables(&self) -> Tables {
        self.planner.tables()
    }

    fn frame(&self, _: ViewOptions) -> Frame {
        let (is_played, seed) = (self.moves.is_some(), self.settings.count(SEED));
        let ((report, update), step_name, phase) = match &self.game {
            None => (self.planner.report(self.is_finished()), "horizon", Phase::Solve),
            Some(game) => (
                game.report(&self.planner, is_played, &self.settings, seed),
                "move",
                Phase::PlayedMove { ends_episode: false },
            ),
        };
        let mut typesetter = Typesetter::plain(&self.space);
        typesetter.decimals = report.decimals;
        Frame {
            extras: Default::default(),
            position: self.position(),
            finished: self.is_finished(),
            status: format!("{step_name} {} of {}", count(self.steps), count(self.marks.length)),
            plot_x: self.steps as f64,
            ideal: report.ideal.map(|(curve, level)| (curve.into(), level)),
            decimals: report.decimals,
            tables: self.tables(),
            picture: Picture::Application(ApplicationPicture {
                snapshot: report.snapshot,
                annotations: report.annotations,
            }),
            explanation: typesetter.explain(report.heading, update, report.aside),
            listings: Vec::new(),
            phase,
        }
    }
}
