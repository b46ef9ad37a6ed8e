use qboard_lab::link;
use qboard_lab::scenario::{Key, Scenario, written};
use qboard_lab::study::Study;
use serde_json::{Value, json};

use crate::support::*;

fn scenario(value: &Value) -> Scenario {
    Scenario::parse(&value.to_string()).unwrap()
}

fn as_value(scenario: &Scenario) -> Value {
    serde_json::from_str(&scenario.to_json()).unwrap()
}

#[test]
fn faults_name_their_cause_and_place() {
    for (bad, message) in [
        (json!({}), r#""world" is missing"#),
        (json!([1]), "expected a scenario"),
        (json!({"world": "clif"}), r#"world: unknown name "clif"; did you mean "cliff"?"#),
        (json!({"world": "cliff", "gama": 1}), r#"unknown key "gama"; did you mean "gamma"?"#),
        (json!({"world": "cliff", "algorithm": "Qlearning"}), r#"did you mean "q-learning"?"#),
        (json!({"world": "cliff", "algorithm": "ucb1"}), r#""ucb1" cannot run on the cliff"#),
        (json!({"world": "cliff", "gamma": 1.5}), "gamma: expected a number from 0 to 1, found 1.5"),
        (json!({"world": "cliff", "gamma": null}), "gamma: expected a number from 0 to 1, found null"),
        (json!({"world": "cliff", "episodes": 5, "steps": 5}), "not both"),
        (json!({"world": "cliff", "compare": [{"episodes": 5, "steps": 5}]}), "compare[0]: give either"),
        (json!({"world": "cliff", "runs": 1e9}), "runs: expected a whole number from 1 to 1,000,000"),
        (json!({"world": "cliff", "slip": 0.1}), r#""slip" belongs inside "world""#),
        (json!({"world": "cliff", "version": 3}), "version: this Qboard reads formats up to 2, not 3"),
        (json!({"world": "cliff", "epsilon": {"start": 1, "per": "epoch"}}), r#"epsilon: per: unknown unit "epoch""#),
        (
            json!({"world": "cliff", "view": {"theme": "drak"}}),
            r#"view: theme: unknown theme "drak"; did you mean "dark"?"#,
        ),
        (json!({"world": {"name": "aima-4x3", "slp": 0}}), r#"did you mean "slip"?"#),
        (json!({"world": {"name": "aima-4x3", "step_reward": 0.1}}), "unbounded"),
        (json!({"world": "aima-4x3", "alpha": 7}), "alpha: expected"),
        (json!({"world": "testbed", "episodes": 5}), "episodes: no algorithm for the ten-armed testbed"),
        (
            json!({"world": {"arms": [{"bernoulli": 0.5}, {"bernoulli": 2}]}}),
            "world: arms[1]: bernoulli: expected a number",
        ),
        (json!({"world": {"arms": [{"normal": [0, -1]}]}}), "arms[0]: normal: standard deviation"),
        (json!({"world": {"arms": []}}), "1 to 1,000 arms"),
        (json!({"world": "testbed", "compare": [{}, {"epsilon": -1}]}), "compare[1]: epsilon"),
    ] {
        let found = refusal(bad);
        assert!(found.contains(message), "{found:?} lacks {message:?}");
    }
    assert!(Scenario::parse("{\n\"world\": }").unwrap_err().to_string().contains("line 2 column 10"));
}

#[test]
fn a_link_writes_out_every_default_and_keeps_the_results() {
    let comparisons = [
        json!({"world": "cliff", "steps": 99, "compare": [{"episodes": 3}, {"world": "maze-2x2"}, {"algorithm": "value-iteration"}]}),
        json!({"compare": [{"world": "cliff"}, {"world": "aima-4x3", "algorithm": "sarsa", "label": "1 & #2 + 100%"}]}),
        json!({"world": {"arms": [{"normal": [0, 2]}]}, "epsilon": {"start": 1, "decay": 0.9}, "view": {"title": "<b>é</b>"}}),
    ];
    for given in every_pairing().into_iter().chain(comparisons) {
        let complete = Study::new(&scenario(&given), &[]).unwrap().written_out();
        let opened = link::open(&link::to_page("https://example.org/", &complete)).unwrap();
        assert_eq!(opened, complete);
        assert_eq!(Study::new(&opened, &[]).unwrap().written_out(), complete, "writing out twice changes nothing");
        assert_eq!(run_all(as_value(&opened)), run_all(given));
    }
    assert_eq!(
        as_value(&Study::new(&scenario(&json!({"world": "maze-2x2"})), &[]).unwrap().written_out()),
        json!({
            "version": 2, "chosen": [], "world": {"name": "maze-2x2", "step_reward": -1, "slip": 0, "convention": "arrival", "bump_reward": 0}, "algorithm": "q-learning",
            "exploration": "epsilon-greedy", "epsilon": 0.1, "alpha": 0.1, "gamma": 1, "lambda": 0, "traces": "replacing", "initial": 0, "smoothing": 1,
            "episodes": 1000, "max_steps": 1000, "exploring_starts": false, "runs": 1, "seed": 1, "policy_loss": false,
        })
    );
}

#[test]
fn a_link_cut_short_says_so() {
    assert!(link::open("#version=1&world=%7B%22name%22").unwrap_err().to_string().contains("cut short: world"));
}

#[test]
fn attributes_override_what_lies_beneath() {
    let markup = json!({"world": "cliff", "episodes": 5, "view": {"title": "T", "theme": "light"}});
    let mut fields = written::parse(&markup.to_string()).unwrap();
    let attributes = [("max-steps", "7"), ("steps", "9"), ("alpha", ".5"), ("theme", "dark")];
    written::overlay(&mut fields, written::from_attributes(attributes).unwrap()).unwrap();
    let base = Scenario::read(&fields).unwrap();
    let expected =
        json!({"world": "cliff", "max_steps": 7, "steps": 9, "alpha": 0.5, "view": {"title": "T", "theme": "dark"}});
    assert_eq!(as_value(&base), expected);
}

#[test]
fn an_edit_goes_to_the_entry_that_overrides_it() {
    let mut edited = scenario(&json!({"world": "cliff", "compare": [{"alpha": 0.1}, {"alpha": 0.2}]}));
    edited.set(&Key::Top("alpha".into()), &json!(0.3), Some(1)).unwrap();
    edited.set(&Key::World("slip".into()), &json!(0.1), Some(1)).unwrap();
    let world = json!({"name": "cliff", "slip": 0.1});
    assert_eq!(as_value(&edited), json!({"world": world, "compare": [{"alpha": 0.1}, {"alpha": 0.3}]}));
    let mut desk = crate::document::Desk::open(as_value(&edited));
    desk.edit(qboard_lab::document::Edit::RemoveEntry(0));
    assert_eq!(desk.chosen(), json!({"world": world, "alpha": 0.3}));
}

#[test]
fn variants_are_named_after_what_sets_them_apart() {
    let labels = |compare: Value| -> Vec<String> {
        let study = Study::new(&scenario(&json!({"world": "testbed", "compare": compare})), &[]).unwrap();
        study.variants.into_iter().map(|variant| variant.label).collect()
    };
    assert_eq!(labels(json!([{"epsilon": 0}, {"epsilon": 0.01}])), ["ε = 0", "ε = 0.01"]);
    assert_eq!(
        labels(json!([{}, {"epsilon": {"start": 1, "decay": 0.99}}, {"algorithm": "ucb1"}, {"algorithm": "ucb1"}])),
        ["ε-greedy 0.1", "ε-greedy decay 0.99", "UCB1", "UCB1 (2)"]
    );
}
