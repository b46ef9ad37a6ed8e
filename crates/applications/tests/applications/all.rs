//! What every application must do.

use qboard_applications::APPLICATIONS;
use qboard_engine::parameter::{Kind, Parameter};
use qboard_lab::applications::{Application, Glance, NAMES};
use qboard_scene::Stage;
use qboard_scene::legibility::text_faults;
use serde_json::{Value, json};

use crate::support::{frames, run};

const STAGES: [Stage; 3] = [
    Stage { width: 700.0, height: 490.0, em: 17.3 },
    Stage { width: 440.0, height: 420.0, em: 12.0 },
    Stage { width: 340.0, height: 270.0, em: 12.6 },
];

fn pairings() -> impl Iterator<Item = (&'static Application, Value)> {
    APPLICATIONS.iter().flat_map(|application| {
        let world = application.world.about.name;
        application
            .algorithms
            .iter()
            .map(move |method| (application, json!({"world": world, "algorithm": method.about.name, "runs": 1})))
    })
}

#[test]
fn the_lab_knows_their_names() {
    assert_eq!(APPLICATIONS.iter().map(|known| known.world.about.name).collect::<Vec<_>>(), NAMES);
}

#[test]
fn going_back_gives_the_same_frame_and_the_end_is_the_result() {
    for (_, scenario) in pairings() {
        let seen = frames(&scenario, &[37, u64::MAX, 36, 37]);
        assert!(seen[0] == seen[3] && seen[0] != seen[2], "{scenario}");
        assert_eq!(seen[1].tables, *run(scenario).tables);
    }
}

#[test]
fn no_text_is_small_cut_off_or_overlapping() {
    let mut faults = Vec::new();
    for (application, scenario) in pairings() {
        for frame in frames(&scenario, &[0, 1, application.family.opening.step, 333, u64::MAX]) {
            for stage in STAGES {
                let scene = (application.draw)(frame.packed_picture(), None, Glance { stage, time: 1.0, lit: None });
                faults.extend(
                    text_faults(&scene, stage)
                        .first()
                        .map(|fault| format!("{scenario} {} {}: {fault}", frame.status, stage.width)),
                );
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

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
    for (application, mut scenario) in pairings() {
        (scenario["steps"], scenario["world"]) = (40.into(), json!({"name": scenario["world"]}));
        let method = application.algorithms.iter().find(|method| scenario["algorithm"] == method.about.name).unwrap();
        let top = method
            .about
            .parameters
            .iter()
            .chain(application.family.parameters)
            .filter(|own| !["steps", "runs"].contains(&own.key));
        for (is_top, parameter) in
            top.map(|own| (true, own)).chain(application.world.about.parameters.iter().map(|own| (false, own)))
        {
            for value in extremes(parameter) {
                let mut changed = scenario.clone();
                (if is_top { &mut changed } else { &mut changed["world"] })[parameter.key] = value;
                qboard_applications::install();
                match qboard_lab::run(&changed.to_string()) {
                    Err(error) => {
                        assert!(error.0.contains(parameter.key) || error.0.contains("diverged"), "{changed}: {error}")
                    }
                    Ok(_) => {
                        let glance = Glance { stage: STAGES[2], time: 0.5, lit: None };
                        let [before, after] = &frames(&changed, &[39, 40])[..] else { unreachable!() };
                        let scene = (application.draw)(after.packed_picture(), Some(before.packed_picture()), glance);
                        assert!(!format!("{scene:?}").contains("NaN"), "{changed}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_key_is_either_a_world_setting_or_at_the_top() {
    qboard_applications::install();
    let (top, worlds) = (qboard_lab::study::known_keys(), qboard_lab::applications::worlds());
    let both =
        worlds.iter().flat_map(|world| world.about.parameters).map(|own| own.key).filter(|key| top.contains(key));
    assert_eq!(both.collect::<Vec<_>>(), ["seed"]);
}

#[test]
fn the_manual_has_every_name() {
    let manual = include_str!("../../../../docs/applications.md");
    for application in APPLICATIONS {
        let abouts = application.algorithms.iter().map(|method| method.about).chain([application.world.about]);
        for name in abouts.flat_map(|about| about.parameters.iter().map(|own| own.key).chain([about.name])) {
            assert!(manual.contains(&format!("`{name}`")), "{name}");
        }
    }
}
