//! The work behind the picture: the length of the watched run, and the curves of all runs.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::future::try_join;
use qboard_engine::Result;
use qboard_lab::experiment::{BlockId, Experiment};
use qboard_lab::outline::Outline;
use qboard_lab::plots::PlotKind;

use super::{Driver, Inner, Task, Work};
use crate::pool::{Session, now};
use crate::result::Results;

/// How often unfinished curves are redrawn.
const REFRESH_MS: f64 = 100.0;
/// Shorter work gets no progress bar, which would only flicker.
const PATIENCE_MS: f64 = 250.0;

impl Driver {
    pub fn stop(&self) {
        self.change(|inner| {
            (inner.pump, inner.experiment, inner.player, inner.varying) = (None, None, None, None);
            (inner.state.work, inner.state.playing) = (Work::Stopped, false);
            inner.moves.clear();
        });
    }

    pub fn resume(&self) {
        self.request(|inner| {
            inner.state.work = Work::Busy(0.0);
            inner.reload();
        });
    }

    async fn experiment(&self, session: &Session, outline: Rc<Outline>, load_ms: f64, hurried: bool) -> Result<()> {
        let started = now();
        let is_known = self.0.borrow().completed == Some(outline.fingerprint);
        let experiment = RefCell::new(Experiment::new(outline.clone()));
        let publish = |inner: &mut Inner| {
            if let Some(outcomes) = experiment.borrow().outcomes().filter(|_| !is_known) {
                inner.completed = None;
                inner.state.results = Some(
                    Results {
                        outline: outline.clone(),
                        outcomes,
                        printed: inner.state.console.printed.clone(),
                        load_ms,
                        run_ms: now() - started,
                    }
                    .into(),
                );
            }
        };
        let (refreshed, furthest) = (Cell::new(if hurried { f64::NEG_INFINITY } else { started }), Cell::new(0.0));
        let surveyed = Cell::new(None);
        let on_progress = |progress: f64| {
            furthest.set(progress.max(furthest.get()));
            let is_slow = now() - started > PATIENCE_MS;
            if now() - refreshed.get() > REFRESH_MS && (is_slow || experiment.borrow().has_outcomes()) {
                refreshed.set(now());
                self.change(|inner| {
                    publish(inner);
                    if is_slow {
                        inner.state.work = Work::Busy(furthest.get());
                        inner.state.end = surveyed.get();
                        inner.drop_stale_results(&outline);
                    }
                });
            }
        };

        // The survey is the first run, so a single run need not be done twice.
        let own_block = (outline.watched().runs == 1).then_some(BlockId { variant: outline.view.watch, index: 0 });
        own_block.inspect(|&id| experiment.borrow_mut().claim(id));
        let survey = async {
            let report = |of_one_run| {
                let progress = experiment.borrow().progress(of_one_run);
                on_progress(progress);
            };
            let survey = session.survey(&report).await?;
            if let Some(id) = own_block {
                experiment.borrow_mut().accept(id, survey.block);
            }
            surveyed.set(Some(survey.end));
            self.change(|inner| inner.state.end = surveyed.get());
            Ok(())
        };
        let runs = async { if is_known { Ok(()) } else { session.complete(&experiment, &on_progress).await } };
        try_join(survey, runs).await?;
        self.change(|inner| {
            publish(inner);
            inner.completed = Some(outline.fingerprint);
        });
        Ok(())
    }
}

impl Inner {
    pub(super) fn start_experiment(&mut self, driver: &Driver, load_ms: f64) {
        let (Some(session), Some((outline, _))) = (self.session.clone(), self.state.shown.clone()) else { return };
        let driver = driver.clone();
        // While a slider is dragged no experiment may get to finish, so the first curves show at once.
        let hurried = self.experiment.is_some();
        self.state.work = Work::Idle;
        self.experiment = Some(Task::spawn(async move {
            let done = driver.experiment(&session, outline.clone(), load_ms, hurried).await;
            driver.change(|inner| {
                (inner.experiment, inner.state.work) = (None, Work::Idle);
                if let Err(error) = done {
                    inner.drop_stale_results(&outline);
                    inner.fail(error.0);
                }
            });
        }));
    }

    /// Finds where the policy changes, if that is the plot on show.
    pub(super) fn start_varying(&mut self, driver: &Driver) {
        self.varying = None;
        let (Some(session), Some((outline, _))) = (self.session.clone(), &self.state.shown) else { return };
        let Some(PlotKind::Varies(key, index)) = outline.plots.get(self.state.view.plot).map(|plot| plot.kind.clone())
        else {
            return;
        };
        let driver = driver.clone();
        self.varying = Some(Task::spawn(async move {
            let found = session.vary(index).await.ok();
            driver.change(|inner| {
                (inner.varying, inner.state.sensitivity) = (None, found.map(|found| (key, found.into())))
            });
        }));
    }

    fn drop_stale_results(&mut self, outline: &Outline) {
        if self.state.results.take_if(|results| results.outline.fingerprint != outline.fingerprint).is_some() {
            self.completed = None;
        }
    }
}
