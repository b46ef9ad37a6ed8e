//! The first run of each variant of a study, and the frames that a board gets from them.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::Shared;
use qboard_engine::parameter::GAMMA;
use qboard_engine::{Job, Pace, Result};

use crate::backup::BackupDiagram;
use crate::catalogue::Position;
use crate::frame::{Depicted, Frame, Listing, Phase, Picture};
use crate::player::Player;
use crate::plots;
use crate::scenario::Depiction;
use crate::simulation::{Launcher, prepare};
use crate::study::{Study, ViewOptions};

const MOST_PANELS_KEPT: usize = 16;

type Preparation = Shared<Job<'static, Result<Rc<Launcher>>>>;

/// A variant, a limit and the options that a frame was made with.
type Wanted = (usize, Position, ViewOptions);

pub struct Runs {
    pub study: Rc<Study>,
    /// For each variant; started by the first job that needs it and shared by the rest.
    launchers: RefCell<Vec<Option<Preparation>>>,
    players: Vec<OnceCell<Player>>,
    /// The frames of the latest small pictures, which stay the same for many steps. The last one used is at the back.
    panels: RefCell<VecDeque<(Wanted, Rc<Frame>)>>,
}

impl Runs {
    pub fn new(study: Rc<Study>) -> Self {
        let players = study.variants.iter().map(|_| OnceCell::new()).collect();
        Self { launchers: vec![None; study.variants.len()].into(), study, players, panels: RefCell::default() }
    }

    /// The frame of the watched run, with all that its board shows of other runs and other times.
    pub async fn frame(&self, limit: Position, options: ViewOptions, pace: &Pace) -> Result<Frame> {
        let (variants, watch) = (&self.study.variants, self.study.view.watch);
        let mut frame = self.look(watch, limit, options, pace).await?;
        frame.extras.depicted = match options.picture {
            Depiction::World => Depicted::World,
            Depiction::Routes => Depicted::Routes(self.methods(&frame, options, pace).await?),
            Depiction::SideBySide => Depicted::SideBySide(self.methods(&frame, options, pace).await?),
            Depiction::Sweeps => Depicted::Sweeps(self.sweeps(&frame, options, pace).await?),
            Depiction::Backup => self.backup(&frame).map(Depicted::Backup).unwrap_or_default(),
        };
        if plots::are_side_by_side(variants) {
            let mut columns = Vec::new();
            for (index, variant) in variants.iter().enumerate() {
                let limit = Position::step(frame.position.step);
                columns.push((&variant.label[..], self.look(index, limit, options, pace).await?.tables.values));
            }
            frame.listings.push(Listing::side_by_side(&frame, variants[watch].world.world.space(), &columns));
        }
        Ok(frame)
    }

    /// A frame of each variant, after as many episodes, moves or backups as the watched `frame`.
    /// A planner and a learner have no common clock, so the other one shows its end.
    async fn methods(&self, frame: &Frame, options: ViewOptions, pace: &Pace) -> Result<Vec<Rc<Frame>>> {
        let (variants, watch, mut frames) = (&self.study.variants, self.study.view.watch, Vec::new());
        let watched = &variants[watch];
        for (index, variant) in variants.iter().enumerate() {
            let limit = if frame.finished || variant.algorithm.family().plans != watched.algorithm.family().plans {
                Position::END
            } else if watched.counts_episodes() {
                Position::round(frame.position.round)
            } else {
                Position::step(frame.position.step)
            };
            frames.push(if index == watch {
                frame.clone().into()
            } else {
                self.panel(index, limit, options, pace).await?
            });
        }
        Ok(frames)
    }

    /// Frames at the ends of the first sweeps, of the tenth and of the latest. They end with the run as it stands.
    async fn sweeps(&self, frame: &Frame, options: ViewOptions, pace: &Pace) -> Result<Vec<Rc<Frame>>> {
        let (watch, done) = (self.study.view.watch, frame.position.round);
        let is_midway = frame.plot_x > done as f64;
        // Policy iteration changes its values only when it evaluates, which is its first step and every other sweep.
        let start = self.panel(watch, Position::round(0), options, pace).await?;
        let (first, stride) = if start.phase == Phase::Solve && start.has_own_policy() { (1, 2) } else { (0, 1) };
        let mut earlier: Vec<u64> = (first..done + u64::from(is_midway)).step_by(stride).take(11).collect();
        if stride == 2 && frame.finished && frame.position.round <= 2 * earlier.len() as u64 {
            // The last improvement changed nothing, so the frame itself has the last policy.
            earlier.pop();
        }
        if earlier.len() > 5 {
            earlier.drain(4..earlier.len() - 1);
        }
        let mut frames = Vec::new();
        for sweep in earlier {
            frames.push(self.panel(watch, Position::round(sweep), options, pace).await?);
        }
        frames.push(frame.clone().into());
        Ok(frames)
    }

    fn backup(&self, frame: &Frame) -> Option<BackupDiagram> {
        let watched = &self.study.variants[self.study.view.watch];
        let (Picture::Values(picture), Some(mdp)) = (&frame.picture, watched.world.world.mdp()) else { return None };
        let values = if picture.before.is_empty() { &frame.tables.values } else { &picture.before };
        let mut is_used = frame.arrows().to_vec();
        for row in &frame.explanation.rows {
            is_used[row.choice] = row.best;
        }
        Some(BackupDiagram::new(mdp, watched.settings.number(GAMMA), values, picture.focus, &is_used))
    }

    async fn panel(&self, variant: usize, limit: Position, options: ViewOptions, pace: &Pace) -> Result<Rc<Frame>> {
        let wanted = (variant, limit, ViewOptions { picked: None, ..options });
        let place = self.panels.borrow().iter().position(|(kept, _)| *kept == wanted);
        let kept = place.and_then(|place| self.panels.borrow_mut().remove(place));
        let frame = match kept {
            Some((_, frame)) => frame,
            None => self.look(variant, limit, wanted.2, pace).await?.into(),
        };
        let mut panels = self.panels.borrow_mut();
        if panels.len() >= MOST_PANELS_KEPT {
            panels.pop_front();
        }
        panels.push_back((wanted, frame.clone()));
        Ok(frame)
    }

    pub fn launcher(&self, variant: usize, pace: &Pace) -> Preparation {
        let (study, pace) = (self.study.clone(), pace.clone());
        let preparation = async move {
            let variant = &study.variants[variant];
            prepare(variant, pace).await.map(Rc::new)
        };
        self.launchers.borrow_mut()[variant].get_or_insert_with(|| preparation.boxed_local().shared()).clone()
    }

    /// The frame of one variant's run alone.
    pub fn look<'a>(
        &'a self,
        variant: usize,
        limit: Position,
        options: ViewOptions,
        pace: &'a Pace,
    ) -> Job<'a, Result<Frame>> {
        Box::pin(async move { self.player(variant, pace).await?.look(limit, options, pace).await })
    }

    pub async fn player(&self, variant: usize, pace: &Pace) -> Result<&Player> {
        let (launcher, space) = (self.launcher(variant, pace).await?, self.study.variants[variant].world.world.space());
        let bytes = 40 * space.state_count() + 32 * space.choice_count();
        Ok(self.players[variant].get_or_init(|| Player::new(launcher(0), bytes)))
    }
}
