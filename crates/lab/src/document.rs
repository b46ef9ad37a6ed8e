//! What the user of a board has chosen, and its history. Every change to it is an [`Edit`].
//!
//! A document is always valid: an edit enters it only once its result has been checked. A refused edit stays beside it
//! as a [`Draft`], and is tried again after each later edit, which may have removed the cause.

mod edit;
mod history;
mod opened_table;
mod proposal;
mod remedies;

use std::rc::Rc;

pub use edit::{Edit, Teacher};
use history::{History, Visit};
pub use opened_table::OpenedTable;
use proposal::{Proposal, SetAside};
use qboard_engine::{Error, Result};
pub use remedies::{Remedy, remedies};

use crate::scenario::{Derived, InForce, Key, Scenario, ViewSettings};

#[derive(Clone, Default)]
pub struct Document {
    present: Snapshot,
    history: History,
}

/// All that Undo restores.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// `None` until a scenario has been accepted. It holds no defaults, and no step, since playback keeps that.
    accepted: Option<Rc<(Scenario, Derived)>>,
    drafts: Vec<Draft>,
    set_aside: SetAside,
}

/// A refused edit, which stays in its field.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub edit: Edit,
    pub error: Error,
}

/// What came of some edits.
pub struct Applied<T> {
    /// What the check gave for the new scenario. `None` if the scenario did not change in a way that needed one.
    pub checked: Option<T>,
    pub position: Landing,
}

/// Where playback should stand after an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    Unchanged,
    /// Where a board of this kind opens.
    Opening,
    Step(u64),
}

impl Document {
    /// Only what was chosen.
    pub fn scenario(&self) -> Option<&Scenario> {
        self.present.accepted.as_ref().map(|accepted| &accepted.0)
    }

    /// The scenario as links and files hold it, with every default.
    pub fn written_out(&self) -> Option<Scenario> {
        self.present.accepted.as_ref().map(|accepted| accepted.0.written_out(&accepted.1.in_force))
    }

    /// The values that the watched entry runs with.
    pub fn in_force(&self) -> Option<&InForce> {
        self.present.accepted.as_ref().map(|accepted| &accepted.1.in_force[accepted.1.watched])
    }

    /// While the reader pulls a bandit's arms, the method that will get them back.
    pub fn method_after_play(&self) -> Option<&Scenario> {
        self.present.set_aside.method.as_deref()
    }

    pub fn drafts(&self) -> &[Draft] {
        &self.present.drafts
    }

    pub fn draft(&self, field: &Key) -> Option<&Draft> {
        self.drafts().iter().find(|draft| draft.edit.field().as_ref() == Some(field))
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.present
    }

    /// Applies `edits`, made with playback at `step`, as one step of the history.
    /// `check` builds a scenario's study, here or in a worker.
    /// Edits of one field with the same `gesture`, such as the values of one drag, are undone together.
    ///
    /// # Errors
    /// If an edit that has no field to stay in, such as opening a file, is refused. Nothing has changed then.
    pub async fn apply<T: AsRef<Derived>>(
        &mut self,
        edits: Vec<Edit>,
        gesture: Option<u64>,
        step: u64,
        check: impl AsyncFn(&Scenario) -> Result<T>,
    ) -> Result<Applied<T>> {
        let (mut next, mut applied) = (self.present.clone(), Applied { checked: None, position: Landing::Unchanged });
        let gesture = gesture.zip(edits.last().and_then(Edit::field));
        let is_step = edits.iter().any(Edit::is_undoable);
        let is_stop = matches!(edits[..], [Edit::GoToStop { .. }]);
        let older = next.take_drafts_to_retry(&edits);

        if next.accepted.is_none() {
            // Nothing can be applied until there is a scenario, so everything stands or falls together.
            let all = Edit::fold_into_opening([older, edits].concat())?;
            if let Err(error) = next.attempt(&all, &check, &mut applied).await {
                next.drafts = all.into_iter().map(|edit| Draft { edit, error: error.clone() }).collect();
            }
            self.present = next;
            return Ok(applied);
        }
        // Two edits may be valid only together, as a bandit world and a bandit algorithm are.
        if older.is_empty() || next.attempt(&[&older[..], &edits].concat(), &check, &mut applied).await.is_err() {
            if let Err(error) = next.attempt(&edits, &check, &mut applied).await {
                match <[Edit; 1]>::try_from(edits) {
                    Ok([edit]) if edit.field().is_some() => next.drafts.push(Draft { edit, error }),
                    Ok(_) => return Err(error),
                    Err(edits) => next.attempt_each(edits, &check, &mut applied).await,
                }
            }
            next.attempt_each(older, &check, &mut applied).await;
        }
        // A stop that only moves is playback, and no more a step of the history than the Step button is.
        if is_step && next != self.present && !(is_stop && next.is_same_board(&self.present)) {
            let has_moved = applied.position != Landing::Unchanged;
            self.history.record(Visit { snapshot: self.present.clone(), step, has_moved }, gesture);
        }
        self.present = next;
        Ok(applied)
    }

    /// Changes how the board is looked at: the picked state, the plot, the speed. That is no step of the history.
    /// The caller takes names from the outline of this document, so they need no check.
    pub fn look(&mut self, change: impl FnOnce(&mut ViewSettings)) {
        if let Some(accepted) = &mut self.present.accepted {
            change(&mut Rc::make_mut(accepted).0.view);
        }
    }

    /// The scenario that `edits` would give if they were all accepted.
    pub fn preview(&self, edits: &[Edit]) -> Result<Scenario> {
        Ok(self.present.propose(edits)?.scenario)
    }

    /// Tells where playback should go from `step`, if there was something to undo.
    pub fn undo(&mut self, step: u64) -> Option<Landing> {
        self.history.undo(&mut self.present, step)
    }

    pub fn redo(&mut self, step: u64) -> Option<Landing> {
        self.history.redo(&mut self.present, step)
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }
}

impl Snapshot {
    fn is_same_board(&self, other: &Self) -> bool {
        let scenarios = self.accepted.as_ref().zip(other.accepted.as_ref());
        self.drafts == other.drafts && scenarios.is_some_and(|(one, other)| is_same_study(&one.0, &other.0))
    }

    fn stop(&self) -> Option<usize> {
        self.accepted.as_ref().map(|accepted| accepted.0.stop())
    }

    /// Takes out all drafts, and returns those whose fields are still there after `edits`.
    fn take_drafts_to_retry(&mut self, edits: &[Edit]) -> Vec<Edit> {
        let drafts = std::mem::take(&mut self.drafts).into_iter().map(|draft| draft.edit);
        let (replaced, mut kept): (Vec<_>, _) = drafts.partition(|draft| edits.iter().any(|edit| edit.replaces(draft)));
        // Trials with a typo are too much work to lose, so they wait until their box is back.
        if let [Edit::Teacher(teacher)] = edits {
            let waiting = &mut self.set_aside.refused_trials;
            *waiting = replaced.into_iter().find(|draft| matches!(draft, Edit::Trials(_))).or(waiting.take());
            kept.extend(waiting.take_if(|_| *teacher == Teacher::Trials));
        }
        kept
    }

    fn propose(&self, edits: &[Edit]) -> Result<Proposal> {
        let (scenario, derived) = self.accepted.as_deref().cloned().unwrap_or_default();
        let start = Proposal { scenario, derived, set_aside: self.set_aside.clone(), restarts: false };
        edits.iter().try_fold(start, Proposal::apply)
    }

    /// Accepts all of `edits`, or none.
    async fn attempt<T: AsRef<Derived>>(
        &mut self,
        edits: &[Edit],
        check: &impl AsyncFn(&Scenario) -> Result<T>,
        applied: &mut Applied<T>,
    ) -> Result<()> {
        let Proposal { mut scenario, mut derived, set_aside, restarts } = self.propose(edits)?;
        if restarts || self.accepted.as_ref().is_none_or(|accepted| !is_same_study(&accepted.0, &scenario)) {
            let checked = applied.checked.insert(check(&scenario).await?);
            derived = checked.as_ref().clone();
            scenario = scenario.without(&std::mem::take(&mut derived.written_defaults));
        }
        match scenario.step.take() {
            Some(step) => applied.position = Landing::Step(step),
            None if restarts => applied.position = Landing::Opening,
            None => {}
        }
        (self.accepted, self.set_aside) = (Some(Rc::new((scenario, derived))), set_aside);
        Ok(())
    }

    /// Accepts those of `edits` that are valid alone, and keeps the others as drafts.
    async fn attempt_each<T: AsRef<Derived>>(
        &mut self,
        edits: Vec<Edit>,
        check: &impl AsyncFn(&Scenario) -> Result<T>,
        applied: &mut Applied<T>,
    ) {
        for edit in edits {
            if let Err(error) = self.attempt(std::slice::from_ref(&edit), check, applied).await {
                self.drafts.push(Draft { edit, error });
            }
        }
    }
}

/// Whether the two differ at most in what a study does not read: the step, the stop and the site.
fn is_same_study(one: &Scenario, other: &Scenario) -> bool {
    let is_same = |one: &Scenario, other: &Scenario| {
        let view = |scenario: &Scenario| ViewSettings { site: None, ..scenario.view.clone() };
        one.shared == other.shared && one.compare == other.compare && view(one) == view(other)
    };
    is_same(one, other) && is_same(one.start(), other.start())
}
