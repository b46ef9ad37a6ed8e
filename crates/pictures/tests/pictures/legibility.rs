//! Text must be legible in every world under every algorithm, on a slide and on a phone.

use std::rc::Rc;

use qboard_engine::Pace;
use qboard_engine::expr::Part;
use qboard_lab::catalogue::{Position, Start, pairings};
use qboard_lab::experiment::{Results, complete};
use qboard_lab::outline::Outline;
use qboard_lab::plots::{Plot, PlotKind};
use qboard_pictures::{PictureView, PlotView};
use qboard_scene::legibility::text_faults;
use qboard_scene::{Drawing, Stage};
use serde_json::json;

use crate::support::{PHONE, SLIDE, study, views_at};

/// The room that a grid, a graph or a row of arms gets, which is less than an application's.
const NARROW_SLIDE: Stage = Stage { width: 610.0, height: 500.0, em: 17.3 };
const LOW_PHONE: Stage = Stage { height: 240.0, ..PHONE };

fn curves(view: &PictureView, results: &Rc<Results>) -> Vec<PlotView> {
    let watched = view.outline.watched();
    let is_measured = |plot: &&Plot| matches!(plot.kind, PlotKind::Curve(_)) && watched.curves.contains(&plot.name);
    let plot = |plot: &Plot| PlotView {
        results: results.clone(),
        plot: plot.clone(),
        watch: 0,
        x_unit: watched.x_unit.clone(),
        x: view.frame.plot_x,
        ideal: None,
        history: Default::default(),
    };
    view.outline.plots.iter().filter(is_measured).map(plot).collect()
}

#[test]
fn no_text_is_small_cut_off_or_overlapping() {
    let mut faults = Vec::new();
    for (world, algorithm) in pairings() {
        let mut scenario = json!({"world": world.about.name, "algorithm": algorithm.about.name, "runs": 2});
        let stages = if matches!(algorithm.start, Start::Application(_)) {
            vec![SLIDE, Stage { width: 440.0, height: 420.0, em: 12.0 }, PHONE]
        } else {
            scenario["steps"] = 2000.into();
            vec![NARROW_SLIDE, LOW_PHONE]
        };
        // A random walk on the cliff takes too long to evaluate by sweeps, and the racing car can earn for ever.
        if algorithm.about.name == "policy-evaluation" || world.about.name == "racing-car" {
            scenario["gamma"] = 0.9.into();
        }
        let study = study(&scenario);
        let (outline, outcomes) = (Rc::new(Outline::new(&study)), Pace::finish(|pace| complete(&study, pace)).unwrap());
        let positions = [0, 1, 31, 333].map(Position::step).into_iter().chain([outline.opening, Position::END]);
        let results = Rc::new(Results { outline, outcomes, printed: String::new(), load_ms: 0.0, run_ms: 0.0 });
        for view in views_at(&study, positions) {
            for &stage in &stages {
                let plots = curves(&view, &results).into_iter().map(|plot| plot.scene(stage, 1.0));
                let found = plots.chain([view.scene(stage, 1.0)]).flat_map(|scene| text_faults(&scene, stage));
                let place = format!("{scenario} at {}, {} wide", view.frame.status, stage.width);
                faults.extend(found.take(2).map(|fault| format!("{place}: {fault}")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn cell_values_are_large_and_lie_in_their_own_cells() {
    let study = study(&json!({"world": "aima-4x3"}));
    let view = &views_at(&study, [Outline::new(&study).opening])[0];
    let scene = view.scene(NARROW_SLIDE, 1.0);
    for (value, state) in [("0.629", "(3,2)"), ("−0.160", "(1,1)")] {
        let text = scene.texts().find(|text| text.text == value).unwrap();
        assert!(text.size >= 24.0);
        assert_eq!(view.part_at(NARROW_SLIDE, text.at), view.space().states.position(state).map(Part::State));
    }
}
