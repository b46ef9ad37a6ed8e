//! Does the work for boards and `Qboard.run`, one short slice a message: in a worker, or on the main thread
//! where workers are refused.

use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use futures_util::FutureExt;
use qboard_engine::numeral::count;
use qboard_engine::parameter::GAMMA;
use qboard_engine::statistics::Trace;
use qboard_engine::{Error, Job, Pace, Result, fail};
use serde::{Deserialize, Serialize};

use crate::catalogue::Position;
use crate::code::Recording;
use crate::editing::Sheet;
use crate::experiment::{Block, BlockId};
use crate::formats::write::{self, Format};
use crate::formats::{log, q_table, solution};
use crate::frame::Frame;
use crate::outline::Outline;
use crate::player::Survey;
use crate::plots;
use crate::runs::Runs;
use crate::scenario::{File, Scenario};
use crate::sensitivity::{self, Sensitivity};
use crate::simulation::{self, prepare};
use crate::study::{Study, ViewOptions};
use crate::variant::LoadedWorld;

/// Every request gets one [`Reply`].
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// A session is one scenario with what its code chose, which comes with the first of its jobs that this host sees.
    Start {
        job: u32,
        session: u32,
        scenario: Option<(Rc<str>, Vec<Recording>)>,
        task: Task,
    },
    /// Turns files that are opened together, each a name and its bytes, into text.
    Decode(Vec<(String, Bytes)>),
    Resume {
        job: u32,
    },
    Cancel {
        job: u32,
    },
    Close {
        session: u32,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Bytes(#[serde(with = "qboard_engine::bulk")] pub Vec<u8>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Task {
    Outline,
    /// A frame of the watched variant's first run.
    Look {
        limit: Position,
        options: ViewOptions,
    },
    /// A frame of the watched world and its policy, for a run that cannot be made.
    FrameWithoutValues,
    Survey,
    Block(BlockId),
    /// How the optimal policy varies with the parameter at this index in [`plots::varied_parameters`].
    Vary(usize),
    Save(Saved),
    /// The watched world as rows to edit.
    Sheet,
}

/// A file to make. All but the first are of the watched run at this position.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Saved {
    Model(Format),
    Experience(Position),
    QTable(Position),
    Values(Position),
    Policy(Position),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The job is this far along, and waits to be resumed.
    Paused(f64),
    Done(Result<Answer>),
    Dropped,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    Outline(Rc<Outline>),
    Frame(Rc<Frame>),
    Survey(Box<Survey>),
    Block(Box<Block>),
    Sensitivity(Sensitivity),
    Text(String),
    Sheet(Sheet),
}

pub struct Host {
    pace: Pace,
    sessions: Vec<(u32, Result<Rc<Session>>)>,
    jobs: Vec<Running>,
}

struct Running {
    id: u32,
    session: u32,
    progress: f64,
    work: Job<'static, Result<Answer>>,
}

/// One open scenario.
struct Session {
    runs: Runs,
}

impl Host {
    /// `pace` says when a slice is over.
    pub fn new(pace: Pace) -> Self {
        Self { pace, sessions: Vec::new(), jobs: Vec::new() }
    }

    pub fn handle(&mut self, request: Request) -> Reply {
        match request {
            Request::Start { job, session, scenario, task } => {
                if let Some(scenario) = scenario {
                    let studies =
                        self.sessions.iter().filter_map(|(_, open)| open.as_ref().ok()).map(|open| &open.runs.study);
                    let worlds: Vec<_> =
                        studies.flat_map(|study| &study.variants).map(|variant| variant.world.clone()).collect();
                    self.sessions.push((session, Session::open(scenario, &worlds)));
                }
                let opened = self.sessions.iter().find(|(id, _)| *id == session).map(|(_, opened)| opened.clone());
                let pace = self.pace.clone();
                let work = async move { opened.ok_or_else(lost)??.perform(task, &pace).await }.boxed_local();
                self.jobs.push(Running { id: job, session, progress: 0.0, work });
                self.resume(job)
            }
            Request::Decode(files) => {
                let files: Vec<_> =
                    files.iter().map(|(name, Bytes(bytes))| (name.as_str(), bytes.as_slice())).collect();
                Reply::Done(File::decode(&files).map(Answer::Text))
            }
            Request::Resume { job } => self.resume(job),
            Request::Cancel { job } => {
                self.jobs.retain(|other| other.id != job);
                Reply::Dropped
            }
            Request::Close { session } => {
                self.jobs.retain(|job| job.session != session);
                self.sessions.retain(|(id, _)| *id != session);
                Reply::Dropped
            }
        }
    }

    fn resume(&mut self, id: u32) -> Reply {
        let Some(index) = self.jobs.iter().position(|job| job.id == id) else { return Reply::Done(Err(lost())) };
        let job = &mut self.jobs[index];
        self.pace.report(job.progress);
        match job.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => {
                job.progress = self.pace.progress();
                Reply::Paused(job.progress)
            }
            Poll::Ready(answer) => {
                self.jobs.swap_remove(index);
                Reply::Done(answer)
            }
        }
    }
}

fn lost() -> Error {
    Error::new("the run was closed")
}

impl Session {
    fn open((text, recordings): (Rc<str>, Vec<Recording>), known: &[Rc<LoadedWorld>]) -> Result<Rc<Self>> {
        let scenario = Scenario::parse(&text)?;
        drop(text);
        let mut study = Study::new(&scenario, known)?;
        study.attach(&recordings);
        Ok(Rc::new(Self { runs: Runs::new(study.into()) }))
    }

    async fn perform(&self, task: Task, pace: &Pace) -> Result<Answer> {
        let (runs, study) = (&self.runs, &*self.runs.study);
        let watch = study.view.watch;
        let (watched, space) = (&study.variants[watch], study.variants[watch].world.world.space());
        let mdp =
            || watched.world.world.mdp().ok_or_else(|| Error::new("A bandit has no transitions to edit or save."));
        let frame_at = |limit| runs.look(watch, limit, ViewOptions::default(), pace);
        Ok(match task {
            Task::Vary(index) => {
                Answer::Sensitivity(sensitivity::find(watched, plots::varied_parameters(watched)[index].1, pace).await?)
            }
            Task::Save(Saved::Model(format)) => {
                Answer::Text(write::model(mdp()?, watched.settings.number(GAMMA), format)?)
            }
            Task::Save(Saved::Experience(limit)) => {
                if limit.step > log::MOST_SAVED {
                    fail!("up to {} moves can be saved; go back to an earlier one", count(log::MOST_SAVED));
                }
                let mut simulation = runs.launcher(watch, pace).await?(0);
                simulation.watch(usize::MAX);
                simulation.advance(limit, &mut Trace::default(), pace).await?;
                Answer::Text(simulation.history().map(|history| log::write(space, history)).unwrap_or_default())
            }
            Task::Save(Saved::QTable(limit)) => Answer::Text(q_table::write(space, &frame_at(limit).await?.tables.q)?),
            Task::Save(Saved::Values(limit)) => {
                Answer::Text(solution::values(space, &frame_at(limit).await?.tables.values)?)
            }
            Task::Save(Saved::Policy(limit)) => Answer::Text(solution::policy(space, frame_at(limit).await?.arrows())?),
            Task::Sheet => Answer::Sheet(Sheet::of_model(mdp()?)?),
            Task::Outline => Answer::Outline(Outline::new(study).into()),
            Task::Look { limit, options } => Answer::Frame(runs.frame(limit, options, pace).await?.into()),
            Task::FrameWithoutValues => Answer::Frame(simulation::frame_without_values(watched, pace).await?.into()),
            Task::Survey => {
                Answer::Survey(runs.player(watch, pace).await?.survey(&watched.averaging(), pace).await?.into())
            }
            Task::Block(BlockId { variant, index }) => {
                let own = &study.variants[variant];
                // A comparison of single runs would otherwise keep the tables of every entry in every worker.
                let is_needed_again = own.runs() > 1 || variant == watch;
                let launcher = match is_needed_again {
                    true => runs.launcher(variant, pace).await?,
                    false => prepare(own, pace.clone()).await?.into(),
                };
                Answer::Block(Block::run(&launcher, own, index, pace).await?.into())
            }
        })
    }
}
