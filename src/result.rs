//! Results on their way to JavaScript, as flat buffers that `js/result.js` unpacks when they are first read.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Float64Array, Object, Reflect, Uint8Array, Uint32Array};
use qboard_engine::statistics::Curve;
use qboard_engine::{Names, Result};
pub use qboard_lab::experiment::Results;
use qboard_lab::experiment::{Experiment, Outcome};
use qboard_lab::outline::VariantOutline;
use wasm_bindgen::JsValue;

use crate::pool::{RemoteSession, now};
use crate::sandbox::{self, News};
use qboard_grading::Grade;

/// Runs a scenario to its end, and any code in it.
pub async fn run(scenario: &str, on_progress: &dyn Fn(f64)) -> Result<Results> {
    let (mut session, started) = (RemoteSession::new(scenario.into(), Vec::new(), None), now());
    let outline = session.outline().await?;
    let (loaded, mut recordings, printed) = (now(), Vec::new(), Rc::new(RefCell::new(String::new())));
    for code_task in outline.variants.iter().filter_map(|variant| variant.code_task.as_ref()) {
        let printed = printed.clone();
        let hear = move |news| {
            if let News::Printed(text) = news {
                printed.borrow_mut().push_str(&text);
            }
        };
        let run = async { sandbox::open(code_task, Rc::new(hear)).await?.run(code_task).await };
        recordings.push(run.await.map_err(|error| error.at("code"))?.recording);
    }
    if !recordings.is_empty() {
        session = RemoteSession::new(scenario.into(), recordings, Some(&session));
    }
    let experiment = RefCell::new(Experiment::new(outline.clone()));
    session.complete(&experiment, on_progress).await?;
    let outcomes = experiment.borrow().outcomes().unwrap_or_default();
    Ok(Results { outline, outcomes, printed: printed.take(), load_ms: loaded - started, run_ms: now() - loaded })
}

/// One packed result, or for a comparison a list of them.
pub fn pack(results: &Results) -> JsValue {
    let packed: Array = results
        .outcomes
        .iter()
        .zip(&results.outline.variants)
        .filter(|(_, variant)| !variant.is_baseline)
        .map(|(outcome, variant)| pack_one(results, outcome, variant))
        .collect();
    if results.outline.is_comparison { packed.into() } else { packed.get(0) }
}

fn pack_one(results: &Results, outcome: &Outcome, variant: &VariantOutline) -> JsValue {
    let Outcome { label, space, tables, curves, summaries, warnings, regrets, runs, steps, .. } = outcome;
    let grade =
        Grade::of(&results.outline, &results.outcomes).map(|grade| grade.to_json(&results.outcomes).to_string());
    let numbers = |list: &[f64]| JsValue::from(Float64Array::from(list));
    let pack_curves = |curves: &[(String, Curve)]| {
        let pack = |Curve { x, mean, low, high }: &Curve| {
            object(&[("x", numbers(x)), ("mean", numbers(mean)), ("low", numbers(low)), ("high", numbers(high))])
        };
        object(&curves.iter().map(|(name, curve)| (name.as_str(), pack(curve))).collect::<Vec<_>>())
    };
    let swept = variant
        .swept
        .as_ref()
        .map(|swept| object(&[("key", swept.key.as_str().into()), ("value", swept.value.into())]));
    let flags = |flags: &[bool]| JsValue::from(Uint8Array::from(bytemuck::cast_slice(flags)));
    let states = space.state_count() - usize::from(space.has_added_end);
    object(&[
        ("label", label.into()),
        ("states", pack_names(&space.states)),
        ("actions", pack_names(&space.actions)),
        ("firstChoice", Uint32Array::from(&space.first_choice[..]).into()),
        ("choiceAction", Uint32Array::from(&space.choice_action[..]).into()),
        ("values", numbers(&tables.values[..states])),
        ("q", numbers(&tables.q)),
        ("best", flags(&tables.best)),
        ("bestByStepsLeft", flags(&tables.best_by_steps_left)),
        ("curves", pack_curves(curves)),
        ("summaries", pack_curves(summaries)),
        ("regrets", numbers(regrets)),
        ("startValue", outcome.start_value.into()),
        ("grade", grade.into()),
        ("output", variant.code_task.as_ref().map(|_| results.printed.as_str()).into()),
        ("swept", swept.unwrap_or_default()),
        ("warnings", warnings.iter().map(JsValue::from).collect::<Array>().into()),
        ("runs", (*runs as f64).into()),
        ("steps", (*steps as f64).into()),
        ("timing", object(&[("load_ms", results.load_ms.into()), ("run_ms", results.run_ms.into())])),
    ])
}

fn pack_names(names: &Names) -> JsValue {
    let (text, ends) = names.packed();
    object(&[("bytes", Uint8Array::from(text.as_bytes()).into()), ("ends", Uint32Array::from(ends).into())])
}

fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (key, value) in fields {
        Reflect::set(&object, &(*key).into(), value).ok();
    }
    object.into()
}
