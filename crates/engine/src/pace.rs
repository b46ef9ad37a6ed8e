//! Pausing long computations, so that a worker stays responsive and can cancel them.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// A computation that may pause, with its type hidden. An `async fn` is compiled anew in each crate that awaits it,
/// so the large ones return this instead.
pub type Job<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// Cuts a long computation into slices.
///
/// Long jobs are `async` only so that they can pause: they wait for nothing, and go on when polled again.
/// Dropping one cancels it. To run one straight through, use [`Pace::finish`].
#[derive(Clone)]
pub struct Pace(Rc<Meter>);

struct Meter {
    out_of_time: Box<dyn Fn() -> bool>,
    work_since_check: Cell<usize>,
    progress: Cell<f64>,
}

impl Pace {
    /// The work between two looks at the clock, in steps or table entries. It takes well under a millisecond.
    pub const CHUNK: usize = 1 << 14;

    pub fn new(out_of_time: impl Fn() -> bool + 'static) -> Self {
        Self(Rc::new(Meter { out_of_time: Box::new(out_of_time), work_since_check: 0.into(), progress: 0.0.into() }))
    }

    /// Runs a job to its end without pausing.
    pub fn finish<F: Future>(job: impl FnOnce(Pace) -> F) -> F::Output {
        let mut job = pin!(job(Self::new(|| false)));
        loop {
            if let Poll::Ready(output) = job.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                return output;
            }
        }
    }

    /// Counts `work` as done, and pauses if the slice is used up.
    pub async fn spend(&self, work: usize) {
        let total = self.0.work_since_check.get().saturating_add(work);
        let due = total >= Self::CHUNK;
        self.0.work_since_check.set(if due { 0 } else { total });
        let mut pause = due && (self.0.out_of_time)();
        poll_fn(|_| if std::mem::take(&mut pause) { Poll::Pending } else { Poll::Ready(()) }).await;
    }

    /// Records the share of the job that is done.
    pub fn report(&self, progress: f64) {
        self.0.progress.set(if progress > 0.0 { progress.min(1.0) } else { 0.0 });
    }

    pub fn progress(&self) -> f64 {
        self.0.progress.get()
    }
}
