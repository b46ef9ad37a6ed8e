//! Everything that is asked of a board waits here, and is done in turn. So a slow answer never overtakes a later one.

use std::collections::VecDeque;

use qboard_engine::{Job, Result};
use qboard_lab::document::{Document, Edit, Landing};

use super::{Background, Driver, Move, Sight, Work};

pub(super) enum Request {
    /// Edits that make one step of the history, and the gesture that they are part of.
    Edit(Vec<Edit>, Option<u64>),
    /// An edit that is found out when its turn comes: from a file, or from the board as it then stands.
    Deferred(Job<'static, Result<Option<Edit>>>),
    Stop(usize),
    Undo,
    Redo,
    /// Opens the same scenario again, with what code has chosen since.
    Reload,
    Look(Sight),
    Move(Move),
}

#[derive(Default)]
pub(super) struct Queue {
    /// The first is the one under way, while there is a `pump`.
    requests: VecDeque<Request>,
    is_first_under_way: bool,
    pump: Option<Background>,
}

impl Queue {
    pub fn is_idle(&self) -> bool {
        self.pump.is_none()
    }

    /// The requests that are not done yet, the oldest first.
    pub fn pending(&self) -> impl DoubleEndedIterator<Item = &Request> {
        self.requests.iter()
    }

    pub fn pending_edits(&self) -> impl DoubleEndedIterator<Item = &Edit> {
        self.pending().flat_map(|request| if let Request::Edit(edits, _) = request { edits.as_slice() } else { &[] })
    }

    /// Whether the next request will ask for another frame, whichever is shown before it.
    pub fn outdates_frame(&self) -> bool {
        matches!(
            self.requests.front(),
            Some(Request::Edit(..) | Request::Undo | Request::Redo | Request::Reload | Request::Move(Move::To(_)))
        )
    }

    /// Drops the request under way and all that wait.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    fn push(&mut self, request: Request) {
        while self.requests.len() > usize::from(self.is_first_under_way)
            && self.requests.back().is_some_and(|last| request.supersedes(last))
        {
            self.requests.pop_back();
        }
        self.requests.push_back(request);
    }

    /// Starts on the first request. What it asks for stays visible in the queue until it is done.
    fn start_next(&mut self) -> Option<Request> {
        let first = self.requests.front_mut()?;
        self.is_first_under_way = true;
        Some(match first {
            Request::Edit(edits, gesture) => Request::Edit(edits.clone(), *gesture),
            Request::Deferred(job) => Request::Deferred(std::mem::replace(job, Box::pin(async { Ok(None) }))),
            Request::Stop(stop) => Request::Stop(*stop),
            Request::Undo => Request::Undo,
            Request::Redo => Request::Redo,
            Request::Reload => Request::Reload,
            Request::Look(sight) => Request::Look(*sight),
            Request::Move(next) => Request::Move(*next),
        })
    }

    fn finish_first(&mut self) {
        self.requests.pop_front();
        self.is_first_under_way = false;
    }
}

impl Request {
    /// Whether an `earlier` request, just before this one, would leave no trace. A drag then never piles up.
    fn supersedes(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Move(Move::To(_)), Self::Move(_)) => true,
            (Self::Edit(edits, gesture), Self::Edit(others, earlier_gesture)) => {
                let is_script = edits.iter().chain(others).all(|edit| matches!(edit, Edit::Attribute { .. }));
                (is_script || gesture.is_some() && gesture == earlier_gesture)
                    && edits.iter().map(Edit::field).eq(others.iter().map(Edit::field))
            }
            _ => false,
        }
    }
}

impl Driver {
    pub(super) fn request(&self, request: Request) {
        self.change(|inner| {
            inner.queue.push(request);
            inner.show_entered();
            inner.queue.pump.get_or_insert_with(|| Background::spawn(self.clone().pump()));
        });
    }

    /// Stops all computing. Edits that wait are kept for [`Self::resume`].
    pub fn cancel(&self) {
        self.playback().pause();
        self.change(|inner| {
            (inner.queue.pump, inner.queue.is_first_under_way) = (None, false);
            inner.queue.requests.retain(|request| !matches!(request, Request::Move(_)));
            inner.experiment.cancel();
            inner.state.work = Work::Cancelled;
        });
    }

    pub fn resume(&self) {
        self.0.borrow_mut().state.work = Work::Busy(0.0);
        self.request(Request::Reload);
    }

    async fn pump(self) {
        loop {
            let Some(request) = self.0.borrow_mut().queue.start_next() else { break };
            let outcome = self.carry_out(request).await;
            {
                let mut inner = self.0.borrow_mut();
                inner.state.notice = outcome.err().or(inner.state.notice.take());
                inner.queue.finish_first();
                inner.show_entered();
            }
            self.playback().show_frame().await;
            self.editor().find_editable_world().await;
        }
        self.change(|inner| {
            inner.queue.pump = None;
            if inner.experiment.is_idle() && inner.state.work != Work::Cancelled {
                inner.state.work = Work::Idle;
            }
        });
    }

    async fn carry_out(&self, request: Request) -> Result<()> {
        let (editor, playback) = (self.editor(), self.playback());
        match request {
            Request::Edit(edits, gesture) => editor.apply(edits, gesture).await,
            Request::Deferred(job) => match job.await? {
                Some(edit) => editor.apply(vec![edit], None).await,
                None => Ok(()),
            },
            Request::Stop(stop) => {
                editor.apply(vec![Edit::GoToStop { stop, from_step: playback.wanted_step() }], None).await
            }
            Request::Undo => editor.restore(Document::undo).await,
            Request::Redo => editor.restore(Document::redo).await,
            Request::Reload => editor.restore(|_, _| Some(Landing::Unchanged)).await,
            Request::Look(sight) => playback.change_sight(sight).await,
            Request::Move(next) => {
                playback.aim(next);
                Ok(())
            }
        }
    }
}
