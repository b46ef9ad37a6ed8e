//! An application's run as a [`Simulation`].

use std::rc::Rc;

use qboard_applications::{Method, Run};
use qboard_engine::mdp::ActionSpace;
use qboard_engine::numeral::count;
use qboard_engine::random::RunSeed;
use qboard_engine::statistics::{Marks, Trace};
use qboard_engine::{Job, Pace, Result, fail};

use super::{Launcher, Simulation};
use crate::catalogue::{Position, SEED, STEPS};
use crate::explanation::Typesetter;
use crate::frame::{ApplicationPicture, Frame, Phase, Picture, Tables};
use crate::study::ViewOptions;
use crate::variant::Variant;

pub fn launcher(method: Method, variant: &Variant) -> Launcher {
    let (world, settings) = (variant.world.world.clone(), variant.settings.clone());
    let step_name = variant.algorithm.family().step_name;
    Box::new(move |run| {
        let seed = RunSeed { seed: settings.count(SEED), run };
        let run = method.start(&world, &settings, seed).expect("a variant's algorithm fits its world");
        let marks = Marks::at_most(settings.count(STEPS), run.budget().points);
        Box::new(Application { run, space: world.space().clone(), step_name, steps: 0, marks })
    })
}

#[derive(Clone)]
struct Application {
    run: Run,
    space: Rc<ActionSpace>,
    step_name: &'static str,
    steps: u64,
    marks: Marks,
}

impl Application {
    /// Adds a point to each curve.
    fn measure(&mut self, trace: &mut Trace) -> Result<()> {
        let row = self.run.measure();
        if row.iter().any(|number| !number.is_finite()) {
            fail!("the estimates have diverged after {} {}s; lower the step size", count(self.steps), self.step_name);
        }
        trace.push(self.steps, &row);
        Ok(())
    }
}

impl Simulation for Application {
    fn advance<'a>(&'a mut self, limit: Position, trace: &'a mut Trace, pace: &'a Pace) -> Job<'a, Result<()>> {
        Box::pin(async move {
            let (end, operations) = (limit.step.min(limit.round).min(self.marks.length), self.run.budget().operations);
            while self.steps < end {
                let steps = (Pace::CHUNK.div_ceil(operations) as u64).min(end.min(self.marks.next) - self.steps);
                self.run.advance(steps);
                self.steps += steps;
                if self.marks.reach(self.steps) {
                    self.measure(trace)?;
                }
                pace.report(self.steps as f64 / self.marks.length as f64);
                pace.spend(steps as usize * operations).await;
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

    fn checkpoint(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn growing_bytes(&self) -> usize {
        self.run.budget().bytes
    }

    fn tables(&self) -> Tables {
        self.run.tables()
    }

    fn frame(&self, _: ViewOptions) -> Frame {
        let (report, update) = self.run.report();
        let mut typesetter = Typesetter::plain(&self.space);
        typesetter.decimals = report.decimals;
        Frame {
            extras: Default::default(),
            position: self.position(),
            finished: self.is_finished(),
            status: format!("{} {} of {}", self.step_name, count(self.steps), count(self.marks.length)),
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
            phase: Phase::Move { starts_episode: false, ends_episode: false },
        }
    }
}
