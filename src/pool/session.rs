//! One scenario, open in whichever lanes work on it. Dropping a future cancels its job.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::future::try_join_all;
use js_sys::JsString;
use qboard_engine::{Job, Result, fail};
use qboard_lab::editing::Sheet;
use qboard_lab::exam::Recording;
use qboard_lab::experiment::Experiment;
use qboard_lab::frame::Frame;
use qboard_lab::host::{Answer, Reply, Request, Saved, Task};
use qboard_lab::outline::Outline;
use qboard_lab::player::Survey;
use qboard_lab::sensitivity::Sensitivity;
use qboard_lab::simulation::{Gaze, Position};

use super::{LANES, Lane, lane, lane_count, quietest_lane};

/// Hears how far along a job is, after each slice.
type OnProgress<'a> = &'a dyn Fn(f64);

pub struct Session {
    id: u32,
    scenario: Rc<str>,
    recordings: Vec<Recording>,
    /// The lane that holds its checkpoints.
    home: usize,
}

/// Cancels a job unless it has ended.
struct Running {
    lane: Rc<Lane>,
    job: Option<u32>,
}

fn fresh_id() -> u32 {
    thread_local!(static LAST: Cell<u32> = const { Cell::new(0) });
    LAST.replace(LAST.get().wrapping_add(1))
}

impl Session {
    /// A session that follows another stays in its lane, where their world may already be built.
    pub fn new(scenario: Rc<str>, recordings: Vec<Recording>, follows: Option<&Self>) -> Self {
        // "é" can be one character or two, and a next state spelt the other way would silently be a new terminal one.
        let scenario = if scenario.is_ascii() {
            scenario
        } else {
            String::from(JsString::from(&*scenario).normalize("NFC")).into()
        };
        Self { id: fresh_id(), scenario, recordings, home: follows.map_or_else(quietest_lane, |earlier| earlier.home) }
    }

    pub async fn outline(&self) -> Result<Rc<Outline>> {
        let Answer::Outline(outline) = self.ask(self.home, Task::Outline, &|_| ()).await? else { unreachable!() };
        Ok(outline)
    }

    pub async fn look(&self, limit: Position, gaze: Gaze, on_progress: OnProgress<'_>) -> Result<Rc<Frame>> {
        let Answer::Frame(frame) = self.ask(self.home, Task::Look { limit, gaze }, on_progress).await? else {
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

    /// Runs the experiment's remaining blocks across all lanes.
    pub async fn complete(&self, experiment: &RefCell<Experiment>, on_progress: OnProgress<'_>) -> Result<()> {
        let report = |of_one_run| {
            let progress = experiment.borrow().progress(of_one_run);
            on_progress(progress);
        };
        let take_block = || experiment.borrow_mut().take_block();
        let work_in = async |lane: usize| {
            while let Some(id) = take_block() {
                let Answer::Block(block) = self.ask(lane, Task::Block(id), &report).await? else { unreachable!() };
                experiment.borrow_mut().accept(id, *block);
                report(0.0);
            }
            Ok(())
        };
        // Two jobs a lane, so that a worker has something to do while its last reply travels.
        let jobs = experiment.borrow().blocks_left().min(2 * lane_count());
        try_join_all((self.home..self.home + jobs).map(work_in)).await.map(drop)
    }

    /// Runs are deterministic, so a job whose worker has died is simply done again. Only the deaths that it
    /// caused itself count against it, so one board's crashes do not fail its neighbours.
    fn ask<'a>(&'a self, index: usize, task: Task, on_progress: OnProgress<'a>) -> Job<'a, Result<Answer>> {
        Box::pin(async move {
            let mut crashes = 0;
            while crashes < 3 {
                let (lane, job) = (lane(index), fresh_id());
                let scenario = lane.introduce(self.id).then(|| (self.scenario.clone(), self.recordings.clone()));
                let mut request = Request::Start { job, session: self.id, scenario, task };
                let mut running = Running { lane, job: Some(job) };
                while let Ok(reply) = running.lane.call(&request).await {
                    match reply {
                        Reply::Done(answer) => {
                            running.job = None;
                            return answer;
                        }
                        Reply::Paused(progress) => on_progress(progress),
                        Reply::Crashed => crashes += 1,
                        Reply::Dropped => {}
                    }
                    request = Request::Resume { job };
                }
            }
            fail!("the computation crashed three times; it may need more memory than this browser allows")
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(job) = self.job {
            drop(self.lane.call(&Request::Cancel { job }));
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        LANES.with_borrow(|lanes| lanes.iter().flatten().for_each(|lane| lane.forget(self.id)));
    }
}
