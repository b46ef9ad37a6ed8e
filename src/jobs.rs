//! Runs small computations, such as quiz questions, on the main thread in slices that let the page draw.

use std::cell::Cell;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use gloo::timers::future::TimeoutFuture;
use qboard_engine::Pace;
use yew::prelude::*;

use crate::driver::Background;
use crate::pool::now;

const SLICE_MS: f64 = 12.0;

async fn in_slices<T>(job: impl AsyncFnOnce(Pace) -> T) -> T {
    let deadline = Rc::new(Cell::new(0.0));
    let clock = deadline.clone();
    let mut job = pin!(job(Pace::new(move || now() > clock.get())));
    loop {
        TimeoutFuture::new(0).await;
        deadline.set(now() + SLICE_MS);
        if let Poll::Ready(outcome) = job.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return outcome;
        }
    }
}

/// Gives what `job` made of the latest `input` that it has finished. A new input cancels the job for the old one.
#[hook]
pub fn use_job<I, T, J>(input: I, job: J) -> Option<Rc<T>>
where
    I: Clone + PartialEq + 'static,
    T: 'static,
    J: AsyncFnOnce(I, Pace) -> T + 'static,
{
    let outcome = use_state(|| None);
    use_effect_with(input, {
        let outcome = outcome.setter();
        move |input| {
            let input = input.clone();
            let task = Background::spawn(async move {
                outcome.set(Some(Rc::new(in_slices(async |pace| job(input, pace).await).await)))
            });
            move || drop(task)
        }
    });
    (*outcome).clone()
}
