//! The work behind the picture: the length of the watched run, the curves of all runs, and the "By …" plots.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::future::try_join;
use qboard_engine::Result;
use qboard_lab::curves_csv;
use qboard_lab::experiment::{self, BlockId, Results};
use qboard_lab::outline::Outline;
use qboard_lab::plots::PlotKind;

use super::{Background, Driver, Inner, Loaded, Work};
use crate::pool::now;

/// How often progress is shown.
const REFRESH_MS: f64 = 100.0;
/// Painting curves takes processor time from the workers, so each redraw waits longer than the last, up to this long.
const LONGEST_REDRAW_MS: f64 = 2000.0;
/// Shorter work gets no progress bar and no unfinished curves, which would only flicker.
const PATIENCE_MS: f64 = 250.0;

pub struct Experiment(pub(super) Driver);

#[derive(Default)]
pub(super) struct ExperimentState {
    runs: Option<Background>,
    sensitivity: Option<Background>,
    /// The fingerprint of the scenario whose results are all in.
    pub completed: Option<u64>,
}

impl ExperimentState {
    pub fn is_idle(&self) -> bool {
        self.runs.is_none() && self.sensitivity.is_none()
    }

    pub fn cancel(&mut self) {
        (self.runs, self.sensitivity) = (None, None);
    }
}

impl Experiment {
    /// The results of the whole experiment, with the watched run's tables as they stand.
    pub fn results(&self) -> Option<Results> {
        let state = self.0.state();
        let (outline, frame) = state.shown.as_ref()?;
        let results = state.results.as_ref()?;
        // Under an error, the last good frame stays on show with its own results.
        let is_last_good = state.run_error.is_some() && state.is_behind;
        if results.outline.fingerprint != outline.fingerprint && !is_last_good {
            return None;
        }
        let mut results = Results::clone(results);
        results.outcomes.get_mut(outline.view.watch)?.tables = Rc::new(frame.tables.clone());
        Some(results)
    }

    /// The curves as CSV.
    pub fn curves(&self) -> Option<String> {
        self.results().map(|results| curves_csv::write(&results.outline, &results.outcomes))
    }

    /// While a slider is dragged no experiment may get to finish, so one that is `hurried` shows its first curves at once.
    async fn run(&self, loaded: &Loaded, hurried: bool) -> Result<()> {
        let (Loaded { revision, session, outline, load_ms }, driver, started) = (loaded, &self.0, now());
        let is_known = driver.0.borrow().experiment.completed == Some(outline.fingerprint);
        let experiment = RefCell::new(experiment::Experiment::new(outline.clone()));
        let publish = |inner: &mut Inner| {
            if !is_known && let Some(outcomes) = experiment.borrow().outcomes() {
                let (outline, printed) = (outline.clone(), inner.state.console.printed.clone());
                let results = Results { outline, outcomes, printed, load_ms: *load_ms, run_ms: now() - started };
                (inner.experiment.completed, inner.state.results) = (None, Some(results.into()));
            }
        };
        let (refreshed, furthest) = (Cell::new(if hurried { f64::NEG_INFINITY } else { started }), Cell::new(0.0));
        let (surveyed, next_redraw) =
            (Cell::new(None), Cell::new(if hurried { started } else { started + PATIENCE_MS }));
        let on_progress = |progress: f64| {
            furthest.set(progress.max(furthest.get()));
            let (is_slow, has_curves) = (now() - started > PATIENCE_MS, experiment.borrow().has_outcomes());
            let redraws = has_curves && now() >= next_redraw.get();
            if now() - refreshed.get() > REFRESH_MS && (is_slow || redraws) {
                refreshed.set(now());
                driver.answer(*revision, |inner| {
                    if redraws {
                        next_redraw.set(now() + (3.0 * (now() - started)).min(LONGEST_REDRAW_MS));
                        publish(inner);
                    }
                    if is_slow {
                        (inner.state.work, inner.state.end) = (Work::Busy(furthest.get()), surveyed.get());
                        inner.drop_results_unless_of(outline);
                    }
                });
            }
        };

        // The survey is the first run, so a single run need not be done twice.
        let own_block = (outline.watched().runs == 1).then_some(BlockId { variant: outline.view.watch, index: 0 });
        if let Some(id) = own_block {
            experiment.borrow_mut().claim(id);
        }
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
            driver.answer(*revision, |inner| inner.state.end = surveyed.get());
            Ok(())
        };
        let runs = async { if is_known { Ok(()) } else { session.complete(&experiment, &on_progress).await } };
        try_join(survey, runs).await?;
        driver.answer(*revision, |inner| {
            publish(inner);
            inner.experiment.completed = Some(outline.fingerprint);
        });
        Ok(())
    }
}

impl Inner {
    pub(super) fn start_experiment(&mut self, driver: &Driver, loaded: &Rc<Loaded>) {
        let (driver, loaded, hurried) = (driver.clone(), loaded.clone(), self.experiment.runs.is_some());
        self.state.work = Work::Idle;
        self.experiment.runs = Some(Background::spawn(async move {
            let outcome = driver.experiment().run(&loaded, hurried).await;
            driver.answer(loaded.revision, |inner| {
                (inner.experiment.runs, inner.state.work) = (None, Work::Idle);
                if let Err(error) = outcome {
                    inner.drop_results_unless_of(&loaded.outline);
                    inner.state.run_error = Some(error);
                }
            });
        }));
    }

    /// Finds where the policy changes, if that is the plot on show.
    pub(super) fn start_sensitivity(&mut self, driver: &Driver, loaded: &Rc<Loaded>) {
        self.experiment.sensitivity = None;
        let plot = loaded.outline.plots.get(self.state.view.plot).map(|plot| plot.kind.clone());
        let (Some(PlotKind::Varies(key, index)), true) = (plot, self.shown_revision == Some(loaded.revision)) else {
            return;
        };
        let (driver, loaded) = (driver.clone(), loaded.clone());
        self.experiment.sensitivity = Some(Background::spawn(async move {
            let outcome = loaded.session.vary(index).await;
            driver.answer(loaded.revision, |inner| {
                (inner.experiment.sensitivity, inner.state.sensitivity) = (None, None);
                match outcome {
                    Ok(found) => inner.state.sensitivity = Some((key, found.into())),
                    Err(error) => inner.state.notice = Some(error),
                }
            });
        }));
    }

    pub(super) fn drop_results_unless_of(&mut self, outline: &Outline) {
        if self.state.results.take_if(|results| results.outline.fingerprint != outline.fingerprint).is_some() {
            self.experiment.completed = None;
        }
    }
}
