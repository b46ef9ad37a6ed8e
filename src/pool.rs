//! The workers that all boards on a page share.

mod lane;
mod session;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Function, WebAssembly};
use lane::Lane;
use qboard_engine::Pace;
use qboard_lab::host::Host;
pub use session::Session;
use wasm_bindgen::prelude::*;

/// Short enough that a step never waits a frame behind other work.
const SLICE_MS: f64 = 5.0;
const MOST_WORKERS: usize = 8;

#[wasm_bindgen]
extern "C" {
    /// Milliseconds, in a window or a worker.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

thread_local! {
    /// What starts a worker; `None` where workers are refused.
    static RECIPE: RefCell<Option<Function>> = const { RefCell::new(None) };
    static LANES: RefCell<[Option<Rc<Lane>>; MOST_WORKERS]> = RefCell::default();
    static DEADLINE: Cell<f64> = const { Cell::new(0.0) };
    static HOST: RefCell<Host> = RefCell::new(Host::new(Pace::new(|| now() > DEADLINE.get())));
}

/// Without this, all work is done in slices on the main thread.
pub fn use_workers(start: Function) {
    RECIPE.set(Some(start));
}

/// The far end of a lane: answers one request, and says how many bytes of memory this instance holds.
pub fn serve(request: &[u8]) -> Vec<u8> {
    DEADLINE.set(now() + SLICE_MS);
    let reply = HOST.with_borrow_mut(|host| host.handle(postcard::from_bytes(request).expect_throw("a request")));
    let memory = wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>().buffer();
    let bytes = memory.unchecked_into::<js_sys::ArrayBuffer>().byte_length();
    postcard::to_allocvec(&(reply, bytes)).expect_throw("a reply")
}

fn lane_count() -> usize {
    let cores = gloo::utils::window().navigator().hardware_concurrency() as usize;
    if RECIPE.with_borrow(Option::is_some) { cores.clamp(1, MOST_WORKERS) } else { 1 }
}

/// Starts the lane on first use, and again if it has died.
fn lane(index: usize) -> Rc<Lane> {
    let index = index % lane_count();
    LANES.with_borrow_mut(|lanes| {
        lanes[index].take_if(|lane| lane.is_dead());
        lanes[index].get_or_insert_with(Lane::open).clone()
    })
}

fn quietest_lane() -> usize {
    let count = lane_count();
    LANES
        .with_borrow(|lanes| (0..count).min_by_key(|&index| lanes[index].as_ref().map_or(0, |lane| lane.backlog())))
        .unwrap_or(0)
}
