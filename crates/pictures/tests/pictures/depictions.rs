//! What can stand in the picture's place: routes, methods side by side, sweeps, and the backup diagram.

use qboard_engine::worlds::Direction;
use qboard_lab::catalogue::{Position, worlds};
use qboard_lab::outline::Outline;
use qboard_pictures::PictureView;
use qboard_scene::legibility::text_faults;
use qboard_scene::{Drawing, Mark, Shape, Stage};
use serde_json::json;

use crate::support::{PHONE, SLIDE, last_view, name_at, place_of, study, texts, view, views_at};

/// The cells that the route passes through: those of the widest line in the picture.
fn route(view: &PictureView) -> Vec<&str> {
    let is_band = |mark| match mark {
        Mark::Stroke { shape: Shape::Line(points), width, .. } if width > 8.0 => Some(points),
        _ => None,
    };
    view.scene(SLIDE, 1.0)
        .marks
        .into_iter()
        .find_map(is_band)
        .unwrap_or_default()
        .into_iter()
        .map(|at| name_at(view, at))
        .collect()
}

#[test]
fn a_grid_draws_the_greedy_route_once_there_is_one() {
    let solved = last_view(&json!({"world": "aima-4x3"}));
    assert_eq!(route(&solved), ["(1,1)", "(1,2)", "(1,3)", "(2,3)", "(3,3)", "(4,3)"]);
    let desperate = last_view(&json!({"world": {"name": "aima-4x3", "step_reward": -2}}));
    assert_eq!(route(&desperate).last(), Some(&"(4,2)"));
    assert_eq!(route(&view(&json!({"world": "cliff"}), 1)), [""; 0]);
    assert_eq!(route(&PictureView { conceals: true, ..solved }), [""; 0]);
}

#[test]
fn a_comparison_on_the_cliff_opens_with_both_routes() {
    let scenario = json!({"world": "cliff", "compare": [{"algorithm": "sarsa"}, {"algorithm": "q-learning"}]});
    let routes = last_view(&scenario);
    let (safe, optimal) = (place_of(&routes, "SARSA: 17 moves"), place_of(&routes, "Q-learning: 13 moves"));
    assert!(safe.1 < optimal.1 && optimal.1 < place_of(&routes, "−100").1);
    place_of(&view(&scenario, 1), "Q-learning: no route yet");
}

#[test]
fn methods_side_by_side_have_had_the_same_number_of_episodes() {
    let compare = json!([{"alpha": 0.1}, {"alpha": 0.5}]);
    let scenario =
        json!({"world": "student", "algorithm": "q-learning", "compare": compare, "view": {"picture": "side-by-side"}});
    let both = views_at(&study(&scenario), [Position::round(20)]).remove(0);
    let row = place_of(&both, "Class 3").1;
    for (title, alpha) in [("α = 0.1", 0.1), ("α = 0.5", 0.5)] {
        let alone = json!({"world": "student", "algorithm": "q-learning", "alpha": alpha});
        let frame = views_at(&study(&alone), [Position::round(20)]).remove(0).frame;
        let value = qboard_engine::numeral::fixed(frame.tables.values[2], frame.decimals);
        let column = place_of(&both, title).0;
        assert!(
            texts(&both)
                .iter()
                .any(|(text, at)| *text == value && (at.0 - column).abs() < 1.0 && (at.1 - row).abs() < 20.0)
        );
    }
}

#[test]
fn the_strip_of_sweeps_has_the_racing_cars_values() {
    let strip = view(&json!({"world": "racing-car", "view": {"picture": "sweeps"}}), 4);
    let numbers: Vec<_> = texts(&strip).into_iter().map(|(text, _)| text).filter(|text| text.contains('.')).collect();
    assert_eq!(numbers, ["0.00", "2.00", "3.50", "0.00", "1.00", "2.50"]);
}

#[test]
fn the_car_rental_goes_through_the_five_policies_of_figure_4_2() {
    let strip = last_view(&json!({"world": "car-rental", "policy": {"*": "0"}, "view": {"picture": "sweeps"}}));
    let all = texts(&strip);
    let subscripts: Vec<_> = all.windows(2).filter(|pair| pair[0].0 == "π").map(|pair| pair[1].0.as_str()).collect();
    assert_eq!(subscripts, ["0", "1", "2", "3", "4"]);
}

#[test]
fn the_backup_diagram_has_the_values_that_the_backup_reads() {
    // In the middle of the second sweep, Class 1 is already −2 and no longer −1, but the backup reads the old value.
    let tree = view(&json!({"world": "student", "view": {"picture": "backup", "cell": "Class 3"}}), 5);
    for text in ["Q = 10.00", "Q = 4.80", "−1.00", "r = +10", "0.2"] {
        place_of(&tree, text);
    }
    assert_eq!(name_at(&tree, place_of(&tree, "Class 2")), "Class 2");
}

#[test]
fn a_planner_shows_q_wedges_except_in_a_quiz() {
    let wedges = last_view(&json!({"world": "aima-4x3", "view": {"show": "q"}}));
    // From (1,1): 0.705 for up, and 0.631 for right.
    let (up, right) = (
        place_of(&wedges, "0.71"),
        texts(&wedges).into_iter().find(|(text, at)| text == "0.63" && name_at(&wedges, *at) == "(1,1)").unwrap().1,
    );
    assert_eq!([up, right].map(|at| wedges.spot_at(SLIDE, at).unwrap().side), [Direction::Up, Direction::Right]);
    let quiz = PictureView { conceals: true, ..wedges };
    assert_eq!(name_at(&quiz, place_of(&quiz, "0.705")), "(1,1)");
    assert!(texts(&quiz).iter().all(|(text, _)| text != "0.63"));
}

#[test]
fn every_depiction_of_every_world_is_legible() {
    let wide = Stage { width: 1200.0, height: 290.0, ..SLIDE };
    let compare = json!([{"algorithm": "sarsa", "steps": 300}, {"algorithm": "q-learning", "steps": 300}, {"algorithm": "solve"}]);
    let cases = [
        json!({"algorithm": "value-iteration", "view": {"picture": "sweeps"}}),
        json!({"algorithm": "policy-iteration", "view": {"picture": "sweeps"}}),
        json!({"algorithm": "value-iteration", "view": {"picture": "backup"}}),
        json!({"algorithm": "value-iteration", "view": {"show": "q"}}),
        json!({"compare": compare, "view": {"picture": "side-by-side"}}),
        json!({"compare": compare, "view": {"picture": "routes"}}),
    ];
    let mut faults = Vec::new();
    for world in worlds().iter().filter(|world| (world.build)(&Default::default()).unwrap().mdp().is_some()) {
        for mut scenario in cases.clone() {
            (scenario["world"], scenario["gamma"]) = (world.about.name.into(), 0.8.into());
            let study = study(&scenario);
            for view in views_at(&study, [Position::step(0), Position::step(13), Position::END]) {
                let stages =
                    [if Outline::new(&study).is_wide() { wide } else { Stage { width: 610.0, ..SLIDE } }, PHONE];
                let found = stages.into_iter().flat_map(|stage| {
                    text_faults(&view.scene(stage, 1.0), stage)
                        .into_iter()
                        .take(1)
                        .map(move |fault| (stage.width, fault))
                });
                faults.extend(found.map(|(width, fault)| {
                    format!(
                        "{} {} at {}, {width} wide: {fault}",
                        scenario["world"], scenario["view"], view.frame.status
                    )
                }));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
