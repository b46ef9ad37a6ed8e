use std::rc::Rc;

use qboard_engine::Pace;
use qboard_lab::experiment::{Results, complete};
use qboard_lab::outline::Outline;
use qboard_pictures::PlotView;
use qboard_scene::legibility::text_faults;
use qboard_scene::{Drawing, Ink, Mark, Point, Shape};
use serde_json::json;

use crate::support::{SLIDE, study};

fn regret_plot() -> PlotView {
    let compare = json!([{"algorithm": "ucb1"}, {"algorithm": "thompson"}]);
    plot(&json!({"world": "slot-machines", "runs": 10, "steps": 200, "compare": compare}), "regret")
}

fn plot(scenario: &serde_json::Value, name: &str) -> PlotView {
    let study = study(scenario);
    let (outline, outcomes) = (Rc::new(Outline::new(&study)), Pace::finish(|pace| complete(&study, pace)).unwrap());
    let plot = outline.plots.iter().find(|plot| plot.name == name).unwrap().clone();
    let x_unit = outline.watched().x_unit.clone();
    let results = Rc::new(Results { outline, outcomes, printed: String::new(), load_ms: 0.0, run_ms: 0.0 });
    PlotView { results, plot, watch: 0, x_unit, x: 50.0, ideal: None, history: Default::default() }
}

#[test]
fn each_curve_runs_inside_a_band_of_its_own_ink() {
    let scene = regret_plot().scene(SLIDE, 1.0);
    assert_eq!(text_faults(&scene, SLIDE), [""; 0]);
    for ink in [Ink::series(0), Ink::series(1)] {
        let (mut band, mut curve): (&[Point], &[Point]) = (&[], &[]);
        for mark in scene.marks.iter().filter(|mark| mark.paint().ink == ink) {
            match mark {
                Mark::Fill(Shape::Polygon(corners), _) => band = corners,
                Mark::Stroke { shape: Shape::Line(points), dashed: false, .. } => curve = points,
                _ => {}
            }
        }
        assert_eq!((curve.len(), band.len()), (200, 400));
        // The band goes out along its lower edge and back along its upper one, and y grows downwards.
        for ((mean, low), high) in curve.iter().zip(band).zip(band.iter().rev()) {
            assert!(mean.0 == low.0 && mean.0 == high.0 && (high.1..=low.1).contains(&mean.1));
        }
        assert!(band[199].1 > band[200].1 + 5.0 && curve[199].1 < curve[0].1 - 20.0);
    }
}

#[test]
fn a_bound_from_theory_is_one_dashed_line() {
    let scene = regret_plot().scene(SLIDE, 1.0);
    let dashed = scene.marks.iter().filter(|mark| matches!(mark, Mark::Stroke { dashed: true, .. }));
    assert_eq!(dashed.map(|mark| mark.paint().ink).collect::<Vec<_>>(), [Ink::MUTED]);
}

#[test]
fn the_caption_tells_all_the_averaging_and_a_crowded_plot_has_few_points() {
    let epsilons: Vec<f64> = (0..12).map(|step| f64::from(step) / 20.0).collect();
    for (more, curve, caption) in [
        (json!({}), "reward", "mean of 5 runs, 95% band"),
        (json!({"steps": 4000}), "regret", "mean of 5 runs, 95% band"),
        (json!({"steps": 4000}), "reward", "mean of 5 runs, averaged over 4 pulls, 95% band"),
        (json!({"steps": 4000, "smoothing": 10}), "reward", "mean of 5 runs, averaged over 12 pulls, 95% band"),
        (json!({"steps": 4000, "runs": 1}), "reward", "one run, averaged over 200 pulls"),
        (json!({"sweep": {"epsilon": epsilons}}), "reward", "mean of 5 runs, averaged over 4 pulls, 95% band"),
    ] {
        let mut scenario = json!({"world": "testbed", "runs": 5});
        scenario.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let view = plot(&scenario, curve);
        assert_eq!(view.method().unwrap(), caption);
        assert!(view.series().iter().map(|series| series.curve.x.len()).sum::<usize>() <= 3000);
    }
}
