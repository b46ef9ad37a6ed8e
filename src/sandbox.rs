//! Runs a student's code in the sandbox of `js/sandbox.js`.

use std::rc::Rc;

use js_sys::{Float64Array, Function, Reflect, Uint16Array};
use qboard_engine::{Error, Place, Result};
use qboard_lab::code::{CodeRun, CodeTask};
use wasm_bindgen::prelude::*;

use crate::shell;

#[wasm_bindgen(js_namespace = shell)]
extern "C" {
    type Sandbox;

    #[wasm_bindgen(constructor)]
    fn new(on_news: &Function) -> Sandbox;

    #[wasm_bindgen(method, catch)]
    async fn load(this: &Sandbox, language: &str, code: &str) -> std::result::Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    async fn start(
        this: &Sandbox,
        code: &str,
        arms: Vec<String>,
        rounds: u32,
        seconds: f64,
    ) -> std::result::Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    async fn pay(this: &Sandbox, rewards: Float64Array, is_last: bool) -> std::result::Result<JsValue, JsValue>;

    #[wasm_bindgen(method)]
    fn close(this: &Sandbox);
}

/// What the sandbox reports while the code runs.
pub enum News {
    /// The share of Python that has been fetched.
    Loading(f64),
    Running(f64),
    Printed(String),
}

/// A sandbox that is closed when it is dropped, so that dropping the future of a run ends the code.
pub struct Open {
    sandbox: Sandbox,
    on_news: Rc<dyn Fn(News)>,
    _listener: Closure<dyn Fn(JsValue)>,
}

impl Drop for Open {
    fn drop(&mut self) {
        self.sandbox.close();
    }
}

/// Starts a sandbox with the language of `task`. None of the code runs yet.
pub async fn open(task: &CodeTask, on_news: Rc<dyn Fn(News)>) -> Result<Open> {
    let hear = on_news.clone();
    let listener = Closure::<dyn Fn(JsValue)>::new(move |news: JsValue| {
        hear(news.as_f64().map_or_else(|| News::Printed(news.as_string().unwrap_or_default()), News::Loading));
    });
    let open = Open { sandbox: Sandbox::new(listener.as_ref().unchecked_ref()), on_news, _listener: listener };
    open.sandbox.load(task.language.name(), &task.code).await.map_err(shell::error)?;
    Ok(open)
}

impl Open {
    /// Runs the code of `task` through all its rounds.
    pub async fn run(self, task: &CodeTask) -> Result<CodeRun> {
        let arms = task.bandit.space.actions.iter().map(str::to_owned).collect();
        let mut answer = self.sandbox.start(&task.code, arms, task.rounds as u32, task.seconds).await;
        let mut run = CodeRun::new(task);
        for pull in 1..=task.pulls {
            let arms = answer
                .map_err(fault)?
                .dyn_into::<Uint16Array>()
                .ok()
                .filter(|arms| u64::from(arms.length()) == task.rounds);
            let rewards = run.pull(&arms.map(|arms| arms.to_vec()).unwrap_or_default())?;
            (self.on_news)(News::Running(pull as f64 / task.pulls as f64));
            answer = self.sandbox.pay(rewards[..].into(), pull == task.pulls).await;
        }
        answer.map(|_| run).map_err(fault)
    }
}

/// The sandbox gives the line of a fault in the code as the `cause` of its error.
fn fault(thrown: JsValue) -> Error {
    match Reflect::get(&thrown, &"cause".into()).ok().and_then(|line| line.as_f64()) {
        Some(line) if line >= 1.0 => shell::error(thrown).at_place(Place::Line(line as usize)),
        _ => shell::error(thrown),
    }
}
