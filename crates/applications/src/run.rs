//! Any [`Model`] as an [`Application`] of the lab.

use std::rc::Rc;

use qboard_engine::mdp::ActionSpace;
use qboard_engine::numeral::count;
use qboard_engine::random::RunSeed;
use qboard_engine::schedule::Per;
use qboard_engine::statistics::{Marks, Trace};
use qboard_engine::update::Update;
use qboard_engine::worlds::{BuiltIn, World};
use qboard_engine::{Job, Pace, Result, fail};
use qboard_lab::applications::{Application, Furniture};
use qboard_lab::explanation::Typesetter;
use qboard_lab::frame::{Frame, Picture, Tables};
use qboard_lab::simulation::{Family, Gaze, Launcher, Position, SEED, STEPS, Simulation};
use qboard_lab::study::Variant;

use crate::{Brief, Model};

pub const fn application<M: Model>() -> Application {
    Application {
        world: BuiltIn {
            about: M::ABOUT,
            is_bandit: false,
            defaults: M::DEFAULTS,
            build: |settings| Ok(World::Application(M::ABOUT.name, M::space(settings)?.into())),
        },
        algorithms: M::METHODS,
        family: Family {
            name: "applications",
            for_bandits: false,
            plans: false,
            parameters: M::RUN,
            schedules_count: Per::Step,
            step_name: M::STEP,
            round_name: None,
            opening: Position::step(M::OPENING),
            speed: M::SPEED,
            curves: |_| M::CURVES.iter().collect(),
        },
        listings: M::LISTINGS,
        launch: launch::<M>,
        draw: |picture, previous, glance| M::draw(&unpack::<M>(picture), previous.map(unpack::<M>).as_ref(), glance),
        part_at: |picture, stage, point| M::part_at(&unpack::<M>(picture), stage, point),
        furniture: |picture| postcard::from_bytes(picture).unwrap_or_default(),
    }
}

fn unpack<M: Model>(bytes: &[u8]) -> M::Picture {
    postcard::from_bytes::<(Furniture, M::Picture)>(bytes).expect("a frame of this model").1
}

fn launch<M: Model>(variant: &Variant) -> Result<Launcher> {
    let (settings, space) = (&variant.settings, variant.world.world.space().clone());
    let start = M::prepare(&Brief { method: variant.algorithm.about.name, world: &variant.world.settings, settings })?;
    let (seed, marks) = (settings.count(SEED), Marks::at_most(settings.count(STEPS), M::POINTS));
    Ok(Box::new(move |run| {
        Box::new(Run { model: start(RunSeed { seed, run }), space: space.clone(), steps: 0, marks })
    }))
}

#[derive(Clone)]
struct Run<M> {
    model: M,
    space: Rc<ActionSpace>,
    steps: u64,
    marks: Marks,
}

impl<M: Model> Simulation for Run<M> {
    fn advance<'a>(&'a mut self, limit: Position, trace: &'a mut Trace, pace: &'a Pace) -> Job<'a, Result<()>> {
        Box::pin(async move {
            let end = limit.step.min(limit.round).min(self.marks.length);
            while self.steps < end {
                let steps = (Pace::CHUNK.div_ceil(M::EFFORT) as u64).min(end.min(self.marks.next) - self.steps);
                (0..steps).for_each(|_| self.model.step(&mut ()));
                self.steps += steps;
                if self.marks.reach(self.steps) {
                    let row = self.model.measure();
                    if row.iter().any(|number| !number.is_finite()) {
                        fail!(
                            "the estimates have diverged after {} {}s; lower the step size",
                            count(self.steps),
                            M::STEP
                        );
                    }
                    trace.push(self.steps, &row);
                }
                pace.report(self.steps as f64 / self.marks.length as f64);
                pace.spend(steps as usize * M::EFFORT).await;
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
        M::BYTES
    }

    fn tables(&self) -> Tables {
        self.model.tables()
    }

    fn frame(&self, _: Gaze) -> Frame {
        let (mut after, mut update) = (self.model.clone(), Update::default());
        after.step(&mut update);
        let story = self.model.tell(&after, &update);
        let mut typesetter = Typesetter::plain(&self.space);
        typesetter.decimals = story.decimals;
        Frame {
            position: self.position(),
            finished: self.is_finished(),
            status: format!("{} {} of {}", M::STEP, count(self.steps), count(self.marks.length)),
            plot_x: self.steps as f64,
            ideal: story.ideal.map(|(curve, level)| (curve.into(), level)),
            decimals: story.decimals,
            tables: self.tables(),
            picture: Picture::Application(
                M::ABOUT.name.into(),
                postcard::to_allocvec(&(story.furniture, story.picture)).unwrap_or_default(),
            ),
            explanation: typesetter.explain(story.heading, update, story.aside),
            listings: story.listings,
            phase: "move".into(),
        }
    }
}
