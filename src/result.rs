//! Results on their way to JavaScript, as flat buffers that `js/result.js` unpacks when they are first read.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Float64Array, Object, Reflect, Uint8Array, Uint32Array};
use qboard_engine::{Names, Result};
use qboard_lab::experiment::{Experiment, Outcome};
use qboard_lab::outline::Outline;
use wasm_bindgen::JsValue;

use crate::pool::{Session, now};

#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub outline: Rc<Outline>,
    pub outcomes: Vec<Outcome>,
    pub load_ms: f64,
    pub run_ms: f64,
}

/// Runs a scenario to its end.
pub async fn run(scenario: &str, on_progress: &dyn Fn(f64)) -> Result<Results> {
    let (session, started) = (Session::new(scenario.into(), None), now());
    let outline = session.outline().await?;
    let loaded = now();
    let experiment = RefCell::new(Experiment::new(outline.clone()));
    session.complete(&experiment, on_progress).await?;
    let outcomes = experiment.borrow().outcomes().unwrap_or_default();
    Ok(Results { outline, outcomes, load_ms: loaded - started, run_ms: now() - loaded })
}

impl Results {
    /// One packed result, or for a comparison a list of them.
    pub fn pack(&self) -> JsValue {
        let packed: Array = self.outcomes.iter().map(|outcome| self.pack_one(outcome)).collect();
        if self.outline.is_comparison { packed.into() } else { packed.get(0) }
    }

    fn pack_one(&self, Outcome { label, space, tables, curves, runs, steps }: &Outcome) -> JsValue {
        let numbers = |list: &[f64]| JsValue::from(Float64Array::from(list));
        let curves = curves.iter().map(|(name, curve)| {
            let lists = [("x", &curve.x), ("mean", &curve.mean), ("low", &curve.low), ("high", &curve.high)];
            (name.as_str(), object(lists.map(|(key, list)| (key, numbers(list)))))
        });
        let flags = |flags: &[bool]| JsValue::from(Uint8Array::from(bytemuck::cast_slice(flags)));
        let states = space.state_count() - usize::from(space.has_added_end);
        object([
            ("label", label.into()),
            ("states", pack_names(&space.states)),
            ("actions", pack_names(&space.actions)),
            ("firstChoice", Uint32Array::from(&space.first_choice[..]).into()),
            ("choiceAction", Uint32Array::from(&space.choice_action[..]).into()),
            ("values", numbers(&tables.values[..states])),
            ("q", numbers(&tables.q)),
            ("best", flags(&tables.best)),
            ("bestByStepsLeft", flags(&tables.best_by_steps_left)),
            ("curves", object(curves)),
            ("runs", (*runs as f64).into()),
            ("steps", (*steps as f64).into()),
            ("timing", object([("load_ms", self.load_ms.into()), ("run_ms", self.run_ms.into())])),
        ])
    }
}

fn pack_names(names: &Names) -> JsValue {
    let (text, ends) = names.packed();
    object([("bytes", Uint8Array::from(text.as_bytes()).into()), ("ends", Uint32Array::from(ends).into())])
}

fn object<'a>(fields: impl IntoIterator<Item = (&'a str, JsValue)>) -> JsValue {
    let object = Object::new();
    for (key, value) in fields {
        Reflect::set(&object, &key.into(), &value).ok();
    }
    object.into()
}
