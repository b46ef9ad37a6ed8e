//! The pictures of the applications.

use qboard_engine::expr::Part;
use qboard_engine::parameter::{Kind, Parameter};
use qboard_lab::catalogue::{Start, pairings};
use qboard_lab::frame::Snapshot;
use qboard_pictures::PictureView;
use qboard_scene::legibility::text_faults;
use qboard_scene::{Drawing, Ink, Mark, Shape, Stage};
use serde_json::{Value, json};

use crate::support::{PHONE, SLIDE, view};

fn extremes(parameter: &Parameter) -> Vec<Value> {
    match parameter.kind {
        Kind::Number { allowed: (low, high), .. } => vec![low.into(), high.into()],
        Kind::Count { allowed: (low, high), .. } => vec![low.into(), high.into()],
        Kind::Rate { .. } => vec![0.into(), 1.into(), json!({"start": 1, "decay": 0.9, "per": "visit"})],
        Kind::Switch { default } => vec![(!default).into()],
        Kind::Choice { options, .. } => options.iter().map(|&option| option.into()).collect(),
        Kind::Text { .. } | Kind::Policy { .. } => vec!["".into(), "é, 9 ;".into()],
    }
}

#[test]
fn every_extreme_setting_is_drawn_or_refused() {
    for (world, method) in pairings().filter(|(_, method)| matches!(method.start, Start::Application(_))) {
        let scenario =
            json!({"world": {"name": world.about.name}, "algorithm": method.about.name, "steps": 40, "runs": 1});
        let top = method.parameters().into_iter().filter(|own| !["steps", "runs"].contains(&own.key));
        let of_world = world.about.parameters.iter().map(|&own| (false, own));
        for (is_top, parameter) in top.map(|own| (true, own)).chain(of_world) {
            for value in extremes(&parameter) {
                let mut changed = scenario.clone();
                (if is_top { &mut changed } else { &mut changed["world"] })[parameter.key] = value;
                match qboard_lab::run(&changed.to_string()).map_err(|error| error.to_string()) {
                    Err(error) => {
                        assert!(error.contains(parameter.key) || error.contains("diverged"), "{changed}: {error}")
                    }
                    Ok(_) => {
                        assert!(!format!("{:?}", view(&changed, 40).scene(PHONE, 0.5)).contains("NaN"), "{changed}")
                    }
                }
            }
        }
    }
}

/// Whether pointing at each term of the explanation changes the picture.
fn every_term_lights_up(view: &PictureView) -> bool {
    let draw = |lit| PictureView { lit, ..view.clone() }.scene(SLIDE, 1.0);
    view.frame.explanation.links.iter().all(|link| draw(Some(link.clone())) != draw(None))
}

#[test]
fn the_recommenders_terms_and_cards_point_at_each_other() {
    let view = view(&json!({"world": "recommender"}), 50);
    let Snapshot::Recommender(snapshot) = &view.frame.application().unwrap().snapshot else { panic!() };
    assert_eq!(view.part_at(SLIDE, (100.0, 100.0)), Some(Part::Choice(snapshot.visit.card)));
    assert!(view.frame.explanation.links.len() >= 3 && every_term_lights_up(&view));
}

#[test]
fn a_row_of_the_scoreboard_is_its_version() {
    let view = view(&json!({"world": "process-ab", "runs": 1}), 60);
    let at = |y| view.part_at(SLIDE, (300.0, y));
    assert_eq!([5.0, 310.0, 450.0].map(at), [None, Some(Part::Choice(0)), Some(Part::Choice(3))]);
}

#[test]
fn no_joint_of_the_crawler_jumps_within_a_move_or_between_two() {
    let joint = |mark: &Mark| match mark {
        Mark::Fill(Shape::Circle(centre, _), paint) if Ink::SERIES.contains(&paint.ink) => Some(*centre),
        _ => None,
    };
    let mut last = Vec::new();
    for view in (21..36).map(|step| view(&json!({"world": "crawler", "runs": 1}), step)) {
        for tick in 0..=20 {
            let joints: Vec<_> = view.scene(SLIDE, f64::from(tick) / 20.0).marks.iter().filter_map(joint).collect();
            assert_eq!(joints.len(), 9);
            for (now, before) in joints.iter().zip(std::mem::replace(&mut last, joints.clone())) {
                assert!((now.0 - before.0).hypot(now.1 - before.1) < if tick == 0 { 1e-6 } else { 5.0 });
            }
        }
    }
}

#[test]
fn a_quiz_hides_the_crawlers_greedy_arrows() {
    let mut view = view(&json!({"world": "crawler", "algorithm": "sarsa", "runs": 1}), 10);
    let is_arrow = |mark: &&Mark| matches!(mark, Mark::Fill(Shape::Polygon(_), paint) if paint.ink == Ink::TEXT);
    let [shown, concealed] = [false, true].map(|conceals| {
        view.conceals = conceals;
        view.scene(SLIDE, 1.0).marks.iter().filter(is_arrow).count()
    });
    // Each of the 20 poses has an arrow, and so has the legend.
    assert_eq!(shown - concealed, 21);
}

#[test]
fn the_parks_terms_and_cells_point_at_each_other() {
    let view = view(&json!({"world": "inverse"}), 2);
    let points = (0..70 * 49).map(|index| (f64::from(index % 70 * 10), f64::from(index / 70 * 10)));
    let parts: Vec<_> = points.filter_map(|point| view.part_at(SLIDE, point)).collect();
    let links = &view.frame.explanation.links;
    assert_eq!(links.len(), 4);
    assert!(links.iter().flat_map(|link| &link.sources).all(|source| parts.contains(&source.part)));
    assert!(every_term_lights_up(&view));
}

#[test]
fn the_parks_largest_numbers_are_legible() {
    for algorithm in ["max-entropy", "max-entropy-cells"] {
        let world = json!({"name": "inverse", "walker": "you", "route": "L".repeat(500)});
        let view = view(&json!({"world": world, "algorithm": algorithm, "alpha": 1, "shaping": -10, "steps": 20}), 20);
        for stage in [PHONE, SLIDE, Stage { width: 800.0, height: 620.0, em: 17.3 }] {
            assert_eq!(text_faults(&view.scene(stage, 1.0), stage), [""; 0]);
        }
    }
}
