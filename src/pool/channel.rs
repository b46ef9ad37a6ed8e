//! A worker channel carries requests to one worker, and its replies back. Where workers are refused, the main thread
//! answers the requests itself.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use futures_channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Reflect, Uint8Array};
use qboard_lab::host::{Reply, Request};
use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget, MessageChannel, MessageEvent, Worker};

use super::{START_WORKER, serve};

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

/// A crash is the way in which a worker died.
pub enum Crash {
    /// Qboard has a bug, and this is the panic's message.
    Panic(String),
    /// The worker stopped without a panic, as it does when it runs out of memory. This is what the browser said.
    Stopped(String),
}

/// A request's outcome is its reply, or the crash that it caused.
type Outcome = Result<Reply, Crash>;

pub struct WorkerChannel {
    port: Port,
    /// Replies come in the order of their requests.
    waiting: RefCell<VecDeque<oneshot::Sender<Outcome>>>,
    /// These are the sessions whose scenarios the worker has been sent.
    sessions: RefCell<Vec<u32>>,
    started: Cell<bool>,
    dead: Cell<bool>,
    watchdog: RefCell<Option<Timeout>>,
    _listeners: [EventListener; 2],
}

impl WorkerChannel {
    pub fn open() -> Rc<Self> {
        Rc::new_cyclic(|channel: &Weak<Self>| {
            let (port, other_listener) = Self::start_worker(channel).unwrap_or_else(Self::start_here);
            let channel = channel.clone();
            let on_message = EventListener::new(&port, "message", move |event| {
                if let Some(channel) = channel.upgrade() {
                    channel.receive(data(event));
                }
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

    fn start_worker(channel: &Weak<Self>) -> Option<(Port, EventListener)> {
        let Ok(worker) = START_WORKER.with_borrow(Clone::clone)?.call0(&JsValue::NULL).map(Worker::unchecked_from_js)
        else {
            START_WORKER.set(None);
            return None;
        };
        let channel = channel.clone();
        let on_error = EventListener::new(&worker, "error", move |event| {
            if let Some(channel) = channel.upgrade() {
                channel
                    .crash(Crash::Stopped(text_field(event, "message").unwrap_or_else(|| "its worker failed".into())));
            }
        });
        Some((worker.unchecked_into(), on_error))
    }

    /// Answers requests on the main thread. Messages let the page draw between slices, and unlike timers they are not throttled.
    fn start_here() -> (Port, EventListener) {
        let ports = MessageChannel::new().expect_throw("a message channel");
        let (near, far) = (ports.port1(), ports.port2());
        near.start();
        far.start();
        let reply_port: Port = far.clone().unchecked_into();
        let on_request = EventListener::new(&far, "message", move |event| {
            send(&reply_port, &serve(&data(event).unchecked_into::<Uint8Array>().to_vec()));
        });
        (near.unchecked_into(), on_request)
    }

    /// Sends a request. The reply is cancelled if an earlier request crashes the worker.
    pub fn call(self: &Rc<Self>, request: &Request) -> oneshot::Receiver<Outcome> {
        let (sender, receiver) = oneshot::channel();
        if !self.is_dead() {
            send(&self.port, &postcard::to_vec(request).expect("a request can be serialised"));
            self.waiting.borrow_mut().push_back(sender);
            self.watch();
        }
        receiver
    }

    /// Starts the watchdog if a worker owes a reply.
    fn watch(self: &Rc<Self>) {
        if self.backlog() > 0 && self.port.has_type::<Worker>() {
            let channel = Rc::downgrade(self);
            let give_up = move || {
                if let Some(channel) = channel.upgrade() {
                    channel.crash(Crash::Stopped(format!("no answer for {} s", PATIENCE_MS / 1000)));
                }
            };
            self.watchdog.borrow_mut().get_or_insert_with(|| Timeout::new(PATIENCE_MS, give_up));
        }
    }

    /// Handles one of the messages that `js/worker.js` describes.
    fn receive(self: &Rc<Self>, message: JsValue) {
        if let Some(panic) = text_field(&message, "panic") {
            return self.crash(Crash::Panic(panic));
        }
        if let Some(trap) = text_field(&message, "trap") {
            return self.crash(Crash::Stopped(trap));
        }
        self.started.set(true);
        let Some(message) = message.dyn_ref::<Uint8Array>() else { return };
        let (reply, bytes): (Reply, u32) = postcard::from_bytes(&message.to_vec()).expect("a worker sends replies");
        self.answer_oldest(Ok(reply));
        self.watchdog.take();
        self.watch();
        if bytes > BLOATED_BYTES && self.backlog() == 0 && self.sessions.borrow().is_empty() {
            self.close();
        }
    }

    fn answer_oldest(&self, outcome: Outcome) {
        let caller = self.waiting.borrow_mut().pop_front();
        if let Some(caller) = caller {
            // A caller that has cancelled its job no longer listens.
            drop(caller.send(outcome));
        }
    }

    /// Blames the request that the worker was on. A worker that never started shows that the page refuses workers.
    fn crash(&self, crash: Crash) {
        if self.started.get() {
            self.answer_oldest(Err(crash));
        } else {
            START_WORKER.set(None);
        }
        self.close();
    }

    fn close(&self) {
        self.dead.set(true);
        self.waiting.take();
        if let Some(worker) = self.port.dyn_ref::<Worker>() {
            worker.terminate();
        }
    }

    /// Tells whether the worker has yet to be sent this session's scenario. From now on it counts as sent.
    pub fn introduce(&self, session: u32) -> bool {
        let mut sessions = self.sessions.borrow_mut();
        let is_new = !sessions.contains(&session);
        if is_new {
            sessions.push(session);
        }
        is_new
    }

    /// Lets the worker free what it holds for this session.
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

fn data(event: &Event) -> JsValue {
    event.unchecked_ref::<MessageEvent>().data()
}

fn text_field(object: &JsValue, key: &str) -> Option<String> {
    Reflect::get(object, &key.into()).ok()?.as_string()
}
