//! Runs in a browser, through `wasm-pack test`. With no worker script, all work is sliced on the main thread.
#![cfg(target_arch = "wasm32")]

use std::rc::Rc;

use qboard::board::{Board, BoardProps};
use qboard::driver::{Driver, Move};
use qboard_lab::controls::Widget;
use qboard_lab::document::Edit;
use qboard_lab::scenario::{Key, written};
use qboard_pictures::PictureView;
use serde_json::{Value, json};
use wasm_bindgen_test::*;

wasm_bindgen_test_configure!(run_in_browser);

async fn open(scenario: &Value) -> Driver {
    let driver = Driver::default();
    driver.editor().open(written::parse(&scenario.to_string()));
    driver.settled().await;
    driver
}

fn picture(driver: &Driver) -> PictureView {
    let (outline, frame) = driver.state().shown.clone().unwrap_or_else(|| panic!("{:?}", driver.state().errors()));
    PictureView::new(outline, frame)
}

fn set(driver: &Driver, key: Key, value: f64) {
    driver.editor().edit(Edit::Control(key, Widget::Number { value, slider: None }));
}

#[wasm_bindgen_test]
async fn golden_runs_keep_every_bit() {
    for case in serde_json::from_str::<Vec<Value>>(include_str!("golden.json")).unwrap() {
        let outcome = qboard::result::run(&case["scenario"].to_string(), &|_| ()).await.unwrap().outcomes.remove(0);
        assert_eq!(json!(outcome.tables.values), case["expected"]["values"]);
        for (name, expected) in case["expected"]["curve_ends"].as_object().unwrap() {
            let curve = outcome.curve(name).unwrap();
            assert_eq!(json!([curve.x.last(), curve.mean.last(), curve.low.last()]), *expected);
        }
    }
}

#[wasm_bindgen_test]
async fn a_changed_setting_replays_to_the_same_step() {
    let driver = open(&json!({"world": "aima-4x3", "step": 100})).await;
    // At γ = 0 the run is over after one sweep.
    for (gamma, step) in [(0.0, 9), (0.9, 100)] {
        set(&driver, Key::Top("gamma".into()), gamma);
        driver.settled().await;
        assert_eq!(picture(&driver).frame.position.step, step);
    }
    let fresh = open(&json!({"world": "aima-4x3", "step": 100, "gamma": 0.9})).await;
    assert_eq!(picture(&driver).frame, picture(&fresh).frame);
}

#[wasm_bindgen_test]
async fn a_world_can_shrink_past_its_picked_state() {
    let driver = open(&json!({"world": {"name": "forest", "states": 5}, "view": {"cell": "4"}})).await;
    set(&driver, Key::World("states".into()), 2.0);
    driver.settled().await;
    assert_eq!((driver.state().errors().len(), picture(&driver).frame.tables.values.len()), (0, 2));
}

#[wasm_bindgen_test]
async fn quick_moves_all_count() {
    let driver = open(&json!({"world": "cliff", "step": 1})).await;
    [-1, -1, 1, 1, 1].into_iter().for_each(|steps| driver.playback().go(Move::Steps(steps)));
    driver.caught_up().await;
    assert_eq!(picture(&driver).frame.position.step, 3);
}

#[wasm_bindgen_test]
async fn an_error_shows_and_leaves_the_last_good_state() {
    let driver = open(&json!({"world": "aima-4x3"})).await;
    let root = gloo::utils::document().create_element("div").unwrap();
    let props = BoardProps { driver: driver.clone(), site: "".into(), is_playground: false };
    yew::Renderer::<Board>::with_root_and_props(root.clone(), props).render();
    let good = picture(&driver).frame;
    let alert = || root.query_selector("[role=alert]").unwrap().and_then(|alert| alert.text_content());

    set(&driver, Key::World("step_reward".into()), 0.5);
    driver.settled().await;
    assert!(alert().unwrap().contains("unbounded"));
    assert!(Rc::ptr_eq(&picture(&driver).frame, &good));
    assert!(driver.editor().scenario().unwrap().to_json().contains("0.5"));

    set(&driver, Key::World("step_reward".into()), -0.04);
    driver.settled().await;
    assert_eq!((alert(), picture(&driver).frame), (None, good));
}
