//! Runs in a browser, through `wasm-pack test`. With no worker script, all work is sliced on the main thread.
#![cfg(target_arch = "wasm32")]

use std::rc::Rc;

use qboard::board::{Board, BoardProps};
use qboard::draw::{Drawing, PictureView, PlotView, Stage};
use qboard::driver::{Driver, Move};
use qboard_engine::expr::Part;
use qboard_lab::catalogue::{ALGORITHMS, WORLDS};
use qboard_lab::controls::Widget;
use qboard_lab::plots::PlotKind;
use qboard_lab::scenario::{Key, Scenario};
use qboard_lab::simulation::{InFamily, Position};
use qboard_scene::legibility::text_faults;
use serde_json::{Value, json};
use wasm_bindgen_test::*;

wasm_bindgen_test_configure!(run_in_browser);

const SLIDE: Stage = Stage { width: 610.0, height: 500.0, em: 17.3 };
const PHONE: Stage = Stage { width: 340.0, height: 240.0, em: 12.6 };

async fn open(scenario: &Value) -> Driver {
    let driver = Driver::default();
    driver.open(Scenario::parse(&scenario.to_string()));
    driver.settled().await;
    driver
}

fn picture(driver: &Driver) -> PictureView {
    let (outline, frame) = driver.state().shown.clone().unwrap_or_else(|| panic!("{:?}", driver.state().error));
    PictureView::new(outline, frame)
}

fn set(driver: &Driver, key: Key, value: f64) {
    driver.set_control(&key, Widget::Number { value, slider: None });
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
    assert_eq!((driver.state().error.clone(), picture(&driver).frame.tables.values.len()), (None, 2));
}

#[wasm_bindgen_test]
async fn quick_moves_all_count() {
    let driver = open(&json!({"world": "cliff", "step": 1})).await;
    [-1, -1, 1, 1, 1].into_iter().for_each(|steps| driver.go(Move::Steps(steps)));
    driver.caught_up().await;
    assert_eq!(picture(&driver).frame.position.step, 3);
}

#[wasm_bindgen_test]
async fn an_error_shows_and_leaves_the_last_good_state() {
    let driver = open(&json!({"world": "aima-4x3"})).await;
    let root = gloo::utils::document().create_element("div").unwrap();
    let props = BoardProps { driver: driver.clone(), site: "".into() };
    yew::Renderer::<Board>::with_root_and_props(root.clone(), props).render();
    let good = picture(&driver).frame;
    let alert = || root.query_selector("[role=alert]").unwrap().and_then(|alert| alert.text_content());

    set(&driver, Key::World("step_reward".into()), 0.5);
    driver.settled().await;
    assert!(alert().unwrap().contains("unbounded"));
    assert!(Rc::ptr_eq(&picture(&driver).frame, &good));
    assert!(driver.scenario().to_json().contains("0.5"));

    set(&driver, Key::World("step_reward".into()), -0.04);
    driver.settled().await;
    assert_eq!((alert(), picture(&driver).frame), (None, good));
}

#[wasm_bindgen_test]
async fn no_text_is_small_cut_off_or_overlapping() {
    let mut faults = Vec::new();
    for world in WORLDS {
        for algorithm in ALGORITHMS.iter().filter(|algorithm| algorithm.family().for_bandits == world.is_bandit) {
            let mut scenario =
                json!({"world": world.about.name, "algorithm": algorithm.about.name, "runs": 2, "steps": 2000});
            // A random walk on the cliff takes too long to evaluate by sweeps.
            if algorithm.about.name == "policy-evaluation" {
                scenario["gamma"] = 0.9.into();
            }
            let driver = open(&scenario).await;
            for position in [Position::step(0), Position::step(31), Position::END] {
                driver.go(Move::To(position));
                driver.settled().await;
                let view = picture(&driver);
                for stage in [SLIDE, PHONE] {
                    let mut scenes = vec![view.scene(stage, 1.0)];
                    for plot in view
                        .outline
                        .plots
                        .iter()
                        .filter(|plot| {
                            matches!(plot.kind, PlotKind::Curve(_))
                                && view.outline.watched().curves.contains(&plot.name)
                        })
                        .cloned()
                    {
                        let (results, x_unit) =
                            (driver.state().results.clone().unwrap(), view.outline.watched().x_unit.clone());
                        let plot = PlotView {
                            results,
                            plot,
                            watch: 0,
                            x_unit,
                            x: view.frame.plot_x,
                            ideal: None,
                            history: Default::default(),
                        };
                        scenes.push(plot.scene(stage, 1.0));
                    }
                    let place = format!("{} on {} at {}", algorithm.about.name, world.about.name, stage.width);
                    faults.extend(
                        scenes
                            .iter()
                            .flat_map(|scene| text_faults(scene, stage))
                            .take(2)
                            .map(|fault| format!("{place}: {fault}")),
                    );
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[wasm_bindgen_test]
async fn cell_values_are_large_and_lie_in_their_own_cells() {
    let view = picture(&open(&json!({"world": "aima-4x3"})).await);
    let scene = view.scene(SLIDE, 1.0);
    for (value, state) in [("0.629", "(3,2)"), ("−0.160", "(1,1)")] {
        let text = scene.texts().find(|text| text.text == value).unwrap();
        assert!(text.size >= 24.0);
        assert_eq!(view.part_at(SLIDE, text.at), view.space().states.position(state).map(Part::State));
    }
}
