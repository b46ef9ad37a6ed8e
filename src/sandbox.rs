//! Has a student's code sit a paper, in the sandbox of `js/sandbox.js`.

use js_sys::{Float64Array, Function, Reflect, Uint16Array};
use qboard_engine::{Error, Result};
use qboard_lab::exam::{Paper, Sitting};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = shell)]
extern "C" {
    type Sandbox;

    #[wasm_bindgen(constructor)]
    fn new(on_news: &Function) -> Sandbox;

    #[wasm_bindgen(method, catch)]
    async fn start(
        this: &Sandbox,
        language: &str,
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

pub enum News {
    /// The share of Python that has been fetched.
    Loading(f64),
    Running(f64),
    Printed(String),
}

/// Ends the code when its future is dropped.
struct Open {
    sandbox: Sandbox,
    _listener: Closure<dyn Fn(JsValue)>,
}

impl Drop for Open {
    fn drop(&mut self) {
        self.sandbox.close();
    }
}

/// A fault that has a line begins with "line N: ".
pub async fn sit(paper: &Paper, on_news: std::rc::Rc<dyn Fn(News)>) -> Result<Sitting> {
    let hear = on_news.clone();
    let listener = Closure::<dyn Fn(JsValue)>::new(move |news: JsValue| {
        hear(news.as_f64().map_or_else(|| News::Printed(news.as_string().unwrap_or_default()), News::Loading));
    });
    let open = Open { sandbox: Sandbox::new(listener.as_ref().unchecked_ref()), _listener: listener };
    let arms = paper.bandit.space.actions.iter().map(str::to_owned).collect();
    let mut answer =
        open.sandbox.start(paper.language.name(), &paper.code, arms, paper.rounds as u32, paper.seconds).await;
    let mut sitting = Sitting::new(paper);
    for pull in 1..=paper.pulls {
        let arms = answer
            .map_err(fault)?
            .dyn_into::<Uint16Array>()
            .ok()
            .filter(|arms| u64::from(arms.length()) == paper.rounds);
        let rewards = sitting.pull(&arms.map(|arms| arms.to_vec()).unwrap_or_default())?;
        on_news(News::Running(pull as f64 / paper.pulls as f64));
        answer = open.sandbox.pay(rewards[..].into(), pull == paper.pulls).await;
    }
    answer.map(|_| sitting).map_err(fault)
}

pub fn fault(error: JsValue) -> Error {
    Error(Reflect::get(&error, &"message".into()).ok().and_then(|message| message.as_string()).unwrap_or_default())
}
