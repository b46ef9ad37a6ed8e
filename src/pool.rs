//! The workers that all boards on a page share.

mod channel;
mod session;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use channel::WorkerChannel;
use js_sys::{Function, WebAssembly};
use qboard_engine::{Pace, Result, fail};
use qboard_lab::host::{Answer, Bytes, Host, Reply, Request};
pub use session::RemoteSession;
use wasm_bindgen::prelude::*;

/// A worker replies after this much work, so that a step never waits a frame behind another job.
const SLICE_MS: f64 = 5.0;
const MOST_WORKERS: usize = 8;

#[wasm_bindgen]
extern "C" {
    /// Gives the time in milliseconds, in a window or a worker.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

thread_local! {
    /// This function of the shell starts a worker. It is `None` where workers are refused.
    static START_WORKER: RefCell<Option<Function>> = const { RefCell::new(None) };
    static CHANNELS: RefCell<[Option<Rc<WorkerChannel>>; MOST_WORKERS]> = RefCell::default();
    static DEADLINE: Cell<f64> = const { Cell::new(0.0) };
    static HOST: RefCell<Host> = RefCell::new(Host::new(Pace::new(|| now() > DEADLINE.get())));
}

/// Gives the pool a way to start workers. Without one, all work is done in slices on the main thread.
pub fn use_workers(start: Function) {
    START_WORKER.set(Some(start));
}

/// Answers one request at the worker's end of a channel. The reply also says how many bytes of memory this instance holds.
pub fn serve(request: &[u8]) -> Vec<u8> {
    DEADLINE.set(now() + SLICE_MS);
    let request = postcard::from_bytes(request).expect("the page sends only requests");
    let reply = HOST.with_borrow_mut(|host| host.handle(request));
    let memory = wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>().buffer();
    let bytes = memory.unchecked_into::<js_sys::ArrayBuffer>().byte_length();
    postcard::to_vec(&(reply, bytes)).expect("a reply can be serialised")
}

/// Has a worker turn files into text, since unpacking a workbook can take seconds.
pub async fn decode(files: Vec<(String, Bytes)>) -> Result<String> {
    let request = Request::Decode(files);
    loop {
        // A call is cancelled if another job crashes its worker, or if the page turns out to refuse workers.
        match channel(quietest_channel()).call(&request).await {
            Ok(Ok(Reply::Done(Ok(Answer::Text(text))))) => return Ok(text),
            Ok(Ok(Reply::Done(Err(error)))) => return Err(error),
            Ok(_) => fail!("it could not be read. It may be damaged, or need more memory than this browser allows"),
            Err(_) => {}
        }
    }
}

fn channel_count() -> usize {
    let cores = gloo::utils::window().navigator().hardware_concurrency() as usize;
    if START_WORKER.with_borrow(Option::is_some) { cores.clamp(1, MOST_WORKERS) } else { 1 }
}

/// Gives the channel with this index, and opens it if it is new or its worker has died.
fn channel(index: usize) -> Rc<WorkerChannel> {
    let index = index % channel_count();
    CHANNELS.with_borrow_mut(|channels| {
        channels[index].take_if(|channel| channel.is_dead());
        channels[index].get_or_insert_with(WorkerChannel::open).clone()
    })
}

fn quietest_channel() -> usize {
    let count = channel_count();
    CHANNELS
        .with_borrow(|channels| {
            (0..count).min_by_key(|&index| channels[index].as_ref().map_or(0, |channel| channel.backlog()))
        })
        .unwrap_or(0)
}
