//! A learning agent as a [`Simulation`].

use std::rc::Rc;

use qboard_engine::environment::{Ending, Transition};
use qboard_engine::learning::{MAX_STEPS, Training};
use qboard_engine::numeral::{count, fixed};
use qboard_engine::parameter::{GAMMA, Settings};
use qboard_engine::planning::{action_value, solve};
use qboard_engine::random::RunSeed;
use qboard_engine::schedule::Per;
use qboard_engine::{Job, Mdp, Pace, Result};

use super::{CurveKind, EPISODES, Family, Launcher, Position, RUNS, SEED, STEPS, Scale, Simulation};
use crate::explanation::Typesetter;
use crate::frame::{Frame, NextMove, Picture, Tables};
use crate::study::Notation;
use qboard_engine::statistics::{Marks, Trace};

pub static FAMILY: Family = Family {
    name: "learning",
    for_bandits: false,
    plans: false,
    parameters: &[EPISODES, STEPS, MAX_STEPS, RUNS, SEED],
    schedules_count: Per::Episode,
    step_name: "move",
    round_name: Some("episode"),
    opening: Position::round(30),
    curves: &[
        CurveKind { name: "return", tab: "Return", caption: "Return of each episode", scale: Scale::Noisy },
        CurveKind {
            name: "error",
            tab: "Error",
            caption: "RMS error against the exact values",
            scale: Scale::FromZero,
        },
    ],
};

/// What the learner is measured against, and never sees.
struct Truth {
    mdp: Rc<Mdp>,
    gamma: f64,
    values: Vec<f64>,
    /// The states that are not terminal, with their values.
    live: Vec<(usize, f64)>,
}

pub async fn launcher(
    start: fn(&Rc<Mdp>, &Settings, RunSeed) -> Training,
    mdp: Rc<Mdp>,
    settings: Settings,
    by_episode: bool,
    pace: Pace,
) -> Result<Launcher> {
    let gamma = settings.number(GAMMA);
    let values = solve(&mdp, gamma, 1e-9, pace).await?.values;
    let live = mdp.space().live_states().map(|state| (state, values[state])).collect();
    let truth = Rc::new(Truth { mdp, gamma, values, live });
    let marks = Marks::new(settings.count(if by_episode { EPISODES } else { STEPS }));
    Ok(Box::new(move |run| {
        let training = start(&truth.mdp, &settings, RunSeed { seed: settings.count(SEED), run });
        Box::new(Learning { training, truth: truth.clone(), by_episode, marks })
    }))
}

#[derive(Clone)]
struct Learning {
    training: Training,
    truth: Rc<Truth>,
    /// Whether the run's length and its curves count episodes, or else moves.
    by_episode: bool,
    marks: Marks,
}

impl Learning {
    fn elapsed(&self) -> u64 {
        if self.by_episode { self.training.episodes() } else { self.training.steps() }
    }

    /// Runs for at most a chunk of moves.
    fn run_chunk(&mut self, limit: Position, trace: &mut Trace) {
        let limit = Position { step: limit.step.min(self.training.steps() + Pace::CHUNK as u64), ..limit };
        let mut points_left = Pace::CHUNK.div_ceil(self.truth.live.len());
        while points_left > 0 && !self.is_finished() && self.position().is_before(limit) {
            let mark = if self.by_episode { Position::round(self.marks.next) } else { Position::step(self.marks.next) };
            self.training.run_until(limit.step.min(mark.step), limit.round.min(mark.round));
            if self.marks.reach(self.elapsed()) {
                trace.push(self.elapsed(), [self.training.last_return(), self.training.error(&self.truth.live)]);
                points_left -= 1;
            }
        }
    }

    fn narrate(&self, transition: &Transition) -> String {
        let space = self.truth.mdp.space();
        let lead = match self.is_finished() {
            true => "If it went on".to_owned(),
            false => format!("Move {}", count(self.training.steps() + 1)),
        };
        let ending = match transition.ending {
            Some(Ending::Terminated { .. }) => ", the end",
            Some(Ending::Truncated) => ", out of time",
            None => "",
        };
        let (from, to) = (&space.states[transition.state], &space.states[transition.next]);
        let chances = self.truth.mdp.successors(transition.choice);
        let chance: f64 = chances.clone().filter(|&(next, _)| next == transition.next).map(|(_, chance)| chance).sum();
        let verb = if chances.clone().any(|(_, other)| other > chance) { "slips to" } else { "to" };
        format!("{lead}: {} from {from} {verb} {to}{ending}", space.action_name(transition.choice))
    }
}

impl Simulation for Learning {
    fn advance<'a>(&'a mut self, limit: Position, trace: &'a mut Trace, pace: &'a Pace) -> Job<'a, Result<()>> {
        Box::pin(async move {
            while !self.is_finished() && self.position().is_before(limit) {
                self.run_chunk(limit, trace);
                pace.report(self.elapsed() as f64 / self.marks.length as f64);
                pace.spend(Pace::CHUNK).await;
            }
            Ok(())
        })
    }

    fn position(&self) -> Position {
        Position { step: self.training.steps(), round: self.training.episodes() }
    }

    fn is_finished(&self) -> bool {
        self.elapsed() >= self.marks.length
    }

    fn checkpoint(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn tables(&self) -> Tables {
        Tables::learned(self.training.q(), self.truth.mdp.terminal_values())
    }

    fn frame(&self, notation: Notation, _picked: Option<usize>) -> Frame {
        let Truth { mdp, gamma, values, .. } = &*self.truth;
        let (transition, update) = self.training.clone().step();
        let exact_q = action_value(mdp, *gamma, values, transition.choice);
        let typesetter = Typesetter::for_mdp(mdp, notation, values);
        let aside = format!("exact Q* {}", fixed(exact_q, typesetter.decimals));
        let Transition { state, choice, next, reward, .. } = transition;
        Frame {
            position: self.position(),
            finished: self.is_finished(),
            status: format!("episode {}", count(self.training.episodes() + u64::from(!self.is_finished()))),
            plot_x: self.elapsed() as f64,
            // Returns are plotted undiscounted, which only at γ = 1 is what the optimal policy maximises.
            ideal: (*gamma == 1.0).then(|| ("return".to_owned(), mdp.start_value(values))),
            decimals: typesetter.decimals,
            tables: self.tables(),
            explanation: typesetter.explain(self.narrate(&transition), &update, aside),
            picture: Picture::Wedges { exact: values.clone(), next_move: NextMove { state, choice, next, reward } },
        }
    }
}
