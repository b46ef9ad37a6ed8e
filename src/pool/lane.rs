//! The line to one host: in a worker, or on this thread.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use futures_channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use qboard_lab::host::{Reply, Request};
use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget, MessageChannel, MessageEvent, Worker};

use super::{RECIPE, serve};

/// A worker that is killed sends no event, so long silence counts as death.
const PATIENCE_MS: u32 = 60_000;
/// WebAssembly never gives memory back, so a worker that has grown past this is dropped once it is idle.
const BLOATED_BYTES: u32 = 256 << 20;

#[wasm_bindgen]
extern "C" {
    /// A `Worker` or a `MessagePort`.
    #[wasm_bindgen(extends = EventTarget)]
    type Port;

    #[wasm_bindgen(method, js_name = postMessage)]
    fn post(this: &Port, message: &JsValue, transfer: &Array);
}

pub struct Lane {
    port: Port,
    /// Replies come in the order of their requests.
    waiting: RefCell<VecDeque<oneshot::Sender<Reply>>>,
    sessions: RefCell<Vec<u32>>,
    started: Cell<bool>,
    dead: Cell<bool>,
    watchdog: RefCell<Option<Timeout>>,
    _listeners: [EventListener; 2],
}

impl Lane {
    pub fn open() -> Rc<Self> {
        Rc::new_cyclic(|lane: &Weak<Self>| {
            let (port, other_listener) = Self::start_worker(lane).unwrap_or_else(Self::start_here);
            let lane = lane.clone();
            let on_message = EventListener::new(&port, "message", move |event| {
                lane.upgrade().inspect(|lane| lane.receive(payload(event)));
            });
            Self {
                port,
                waiting: RefCell::default(),
                sessions: RefCell::default(),
                started: false.into(),
                dead: false.into(),
                watchdog: None.into(),
                _listeners: [on_message, other_listener],
            }
        })
    }

    fn start_worker(lane: &Weak<Self>) -> Option<(Port, EventListener)> {
        let Ok(worker) = RECIPE.with_borrow(Clone::clone)?.call0(&JsValue::NULL).map(Worker::unchecked_from_js) else {
            RECIPE.set(None);
            return None;
        };
        let on_error = EventListener::new(&worker, "error", Self::killer(lane.clone()));
        Some((worker.unchecked_into(), on_error))
    }

    /// Messages to ourselves let the page draw between slices, and unlike timers they are not throttled.
    fn start_here() -> (Port, EventListener) {
        let channel = MessageChannel::new().expect_throw("a message channel");
        let (near, far) = (channel.port1(), channel.port2());
        near.start();
        far.start();
        let reply_port: Port = far.clone().unchecked_into();
        let on_request = EventListener::new(&far, "message", move |event| send(&reply_port, &serve(&payload(event))));
        (near.unchecked_into(), on_request)
    }

    fn killer<T: ?Sized>(lane: Weak<Self>) -> impl Fn(&T) {
        move |_| {
            let Some(lane) = lane.upgrade() else { return };
            if !lane.started.get() {
                RECIPE.set(None);
            }
            lane.close();
        }
    }

    /// The reply is cancelled if the lane dies first.
    pub fn call(self: &Rc<Self>, request: &Request) -> oneshot::Receiver<Reply> {
        let (sender, receiver) = oneshot::channel();
        if !self.is_dead() {
            send(&self.port, &postcard::to_allocvec(request).expect_throw("a request"));
            self.waiting.borrow_mut().push_back(sender);
            self.watch();
        }
        receiver
    }

    fn watch(self: &Rc<Self>) {
        if self.backlog() > 0 && self.port.has_type::<Worker>() {
            let kill = Self::killer(Rc::downgrade(self));
            self.watchdog.borrow_mut().get_or_insert_with(|| Timeout::new(PATIENCE_MS, move || kill(&())));
        }
    }

    /// A worker's first message is empty, and says that it has started.
    fn receive(self: &Rc<Self>, message: Vec<u8>) {
        self.started.set(true);
        if message.is_empty() {
            return;
        }
        let (reply, bytes): (Reply, u32) = postcard::from_bytes(&message).expect_throw("a reply");
        let caller = self.waiting.borrow_mut().pop_front();
        caller.map(|caller| caller.send(reply));
        self.watchdog.take();
        self.watch();
        if bytes > BLOATED_BYTES && self.backlog() == 0 && self.sessions.borrow().is_empty() {
            self.close();
        }
    }

    fn close(&self) {
        self.dead.set(true);
        self.waiting.take().pop_front().map(|culprit| culprit.send(Reply::Crashed));
        self.port.dyn_ref::<Worker>().inspect(|worker| worker.terminate());
    }

    /// Whether the host has yet to be sent this session's scenario. From now on it counts as sent.
    pub fn introduce(&self, session: u32) -> bool {
        let mut sessions = self.sessions.borrow_mut();
        let is_new = !sessions.contains(&session);
        sessions.extend(is_new.then_some(session));
        is_new
    }

    pub fn forget(self: &Rc<Self>, session: u32) {
        if self.sessions.borrow_mut().extract_if(.., |known| *known == session).count() > 0 {
            drop(self.call(&Request::Close { session }));
        }
    }

    pub fn backlog(&self) -> usize {
        self.waiting.borrow().len()
    }

    pub fn is_dead(&self) -> bool {
        self.dead.get()
    }
}

fn send(port: &Port, message: &[u8]) {
    let bytes = Uint8Array::from(message);
    port.post(&bytes, &Array::of1(&bytes.buffer()));
}

fn payload(event: &Event) -> Vec<u8> {
    event.unchecked_ref::<MessageEvent>().data().unchecked_into::<Uint8Array>().to_vec()
}
