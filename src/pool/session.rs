//! A remote session is the page's handle on one scenario, which is open in every worker that works on it. Dropping
//! the future of one of its jobs cancels that job.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::future::try_join_all;
use js_sys::JsString;
use qboard_engine::{Job, Result, fail};
use qboard_lab::catalogue::Position;
use qboard_lab::code::Recording;
use qboard_lab::editing::Sheet;
use qboard_lab::experiment::Experiment;
use qboard_lab::frame::Frame;
use qboard_lab::host::{Answer, Reply, Request, Saved, Task};
use qboard_lab::outline::Outline;
use qboard_lab::player::Survey;
use qboard_lab::sensitivity::Sensitivity;
use qboard_lab::study::ViewOptions;

use super::channel::Crash;
use super::{CHANNELS, WorkerChannel, channel, channel_count, quietest_channel};

/// A job is given up when it has stopped this many workers.
const MOST_CRASHES: u32 = 3;

/// This callback is told how far along a job is, after each slice.
type OnProgress<'a> = &'a dyn Fn(f64);

pub struct RemoteSession {
    id: u32,
    scenario: Rc<str>,
    recordings: Vec<Recording>,
    /// This is the index of the channel whose worker holds the session's checkpoints.
    home: usize,
}

/// Dropping this guard cancels its job, unless that has ended.
struct Running {
    channel: Rc<WorkerChannel>,
    job: Option<u32>,
}

fn fresh_id() -> u32 {
    thread_local!(static LAST: Cell<u32> = const { Cell::new(0) });
    LAST.replace(LAST.get().wrapping_add(1))
}

impl RemoteSession {
    /// A session that follows another stays with its worker, where their world may already be built.
    pub fn new(scenario: Rc<str>, recordings: Vec<Recording>, follows: Option<&Self>) -> Self {
        // "é" can be one character or two, and a next state spelt the other way would silently be a new terminal one.
        let scenario = if scenario.is_ascii() {
            scenario
        } else {
            String::from(JsString::from(&*scenario).normalize("NFC")).into()
        };
        Self {
            id: fresh_id(),
            scenario,
            recordings,
            home: follows.map_or_else(quietest_channel, |earlier| earlier.home),
        }
    }

    pub async fn outline(&self) -> Result<Rc<Outline>> {
        let Answer::Outline(outline) = self.ask(self.home, Task::Outline, &|_| ()).await? else { unreachable!() };
        Ok(outline)
    }

    pub async fn look(&self, limit: Position, options: ViewOptions, on_progress: OnProgress<'_>) -> Result<Rc<Frame>> {
        let Answer::Frame(frame) = self.ask(self.home, Task::Look { limit, options }, on_progress).await? else {
            unreachable!()
        };
        Ok(frame)
    }

    pub async fn frame_without_values(&self) -> Result<Rc<Frame>> {
        let Answer::Frame(frame) = self.ask(self.home, Task::FrameWithoutValues, &|_| ()).await? else {
            unreachable!()
        };
        Ok(frame)
    }

    pub async fn survey(&self, on_progress: OnProgress<'_>) -> Result<Survey> {
        let Answer::Survey(survey) = self.ask(self.home, Task::Survey, on_progress).await? else { unreachable!() };
        Ok(*survey)
    }

    pub async fn vary(&self, parameter: usize) -> Result<Sensitivity> {
        let Answer::Sensitivity(found) = self.ask(self.home, Task::Vary(parameter), &|_| ()).await? else {
            unreachable!()
        };
        Ok(found)
    }

    pub async fn save(&self, saved: Saved) -> Result<String> {
        let Answer::Text(text) = self.ask(self.home, Task::Save(saved), &|_| ()).await? else { unreachable!() };
        Ok(text)
    }

    pub async fn sheet(&self) -> Result<Sheet> {
        let Answer::Sheet(sheet) = self.ask(self.home, Task::Sheet, &|_| ()).await? else { unreachable!() };
        Ok(sheet)
    }

    /// Runs the experiment's remaining blocks across all workers.
    pub async fn complete(&self, experiment: &RefCell<Experiment>, on_progress: OnProgress<'_>) -> Result<()> {
        let report = |of_one_run| {
            let progress = experiment.borrow().progress(of_one_run);
            on_progress(progress);
        };
        let take_block = || experiment.borrow_mut().take_block();
        let work_in = async |channel: usize| {
            while let Some(id) = take_block() {
                let Answer::Block(block) = self.ask(channel, Task::Block(id), &report).await? else { unreachable!() };
                experiment.borrow_mut().accept(id, *block);
                report(0.0);
            }
            Ok(())
        };
        // Each worker gets two jobs, so that it has something to do while its last reply travels.
        let jobs = experiment.borrow().blocks_left().min(2 * channel_count());
        try_join_all((self.home..self.home + jobs).map(work_in)).await.map(drop)
    }

    /// Has a worker do `task`. Runs are deterministic, so a job whose worker has stopped is done again, and one that
    /// has panicked is not. Only a job's own crashes count against it, so one board does not fail its neighbours.
    fn ask<'a>(&'a self, index: usize, task: Task, on_progress: OnProgress<'a>) -> Job<'a, Result<Answer>> {
        Box::pin(async move {
            let mut crashes = 0;
            loop {
                let (channel, job) = (channel(index), fresh_id());
                let scenario = channel.introduce(self.id).then(|| (self.scenario.clone(), self.recordings.clone()));
                let mut request = Request::Start { job, session: self.id, scenario, task };
                let mut running = Running { channel, job: Some(job) };
                while let Ok(reply) = running.channel.call(&request).await {
                    match reply {
                        Ok(Reply::Done(answer)) => {
                            running.job = None;
                            return answer;
                        }
                        Ok(Reply::Paused(progress)) => on_progress(progress),
                        Ok(_) => {}
                        Err(Crash::Panic(message)) => fail!("the computation crashed on a bug in Qboard: {message}"),
                        Err(Crash::Stopped(cause)) => {
                            crashes += 1;
                            if crashes == MOST_CRASHES {
                                fail!(
                                    "the computation crashed {MOST_CRASHES} times ({cause}); it may need more memory than this browser allows"
                                );
                            }
                        }
                    }
                    request = Request::Resume { job };
                }
            }
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(job) = self.job {
            drop(self.channel.call(&Request::Cancel { job }));
        }
    }
}

impl Drop for RemoteSession {
    fn drop(&mut self) {
        CHANNELS.with_borrow(|channels| channels.iter().flatten().for_each(|channel| channel.forget(self.id)));
    }
}
