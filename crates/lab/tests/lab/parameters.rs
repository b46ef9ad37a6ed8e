//! Named parameters in a world of one's own.

use std::rc::Rc;

use qboard_lab::controls::Widget;
use qboard_lab::document::Edit;
use qboard_lab::editing::{EditedWorld, Sheet};
use qboard_lab::embedding::write_stops;
use qboard_lab::formats::Fields;
use qboard_lab::host::{Answer, Task};
use qboard_lab::scenario::Key;
use serde_json::{Value, json};

use crate::document::Desk;
use crate::support::*;

/// A machine that breaks with probability 1 − p while it runs.
fn machine() -> Value {
    json!({"parameters": {"p": 0.8, "cost": 3}, "transitions": [
        ["working", "run", "working", "p", 2], ["working", "run", "broken", "1 - p", 0],
        ["working", "service", "working", 1, 1], ["broken", "repair", "working", 1, "-cost"],
    ]})
}

/// At γ = 0.9, running is worth V = 2p + 0.9 (p V + (1 − p)(−cost + 0.9 V)), and servicing is worth 10.
fn by_hand(p: f64, cost: f64) -> f64 {
    f64::max(10.0, (2.0 * p - 0.9 * (1.0 - p) * cost) / (1.0 - 0.9 * p - 0.81 * (1.0 - p)))
}

#[track_caller]
fn first_value(world: &Value) -> f64 {
    run(json!({"world": world, "algorithm": "solve", "gamma": 0.9})).tables.values[0]
}

fn slider(desk: &Desk, name: &str) -> (f64, (f64, f64, f64)) {
    let control = desk.outline().controls.into_iter().find(|control| control.key == Key::World(name.into()));
    let Widget::Number { value, slider: Some(slider) } = control.unwrap().widget else { panic!("{name}") };
    (value, slider)
}

fn drag(desk: &mut Desk, name: &str, value: f64) {
    let slider = Some(slider(desk, name).1);
    desk.edit(Edit::Control(Key::World(name.into()), Widget::Number { value, slider }));
}

fn sheet_of(world: &Value) -> Sheet {
    Sheet::as_typed(&Fields::parse(&world.to_string()).unwrap()).unwrap()
}

fn other_forms() -> [Value; 7] {
    let parameters = json!({"p": "0,9", " cost ": "3"});
    let table = |text: &str| json!({"parameters": parameters, "text": text});
    [
        table("state,action,next state,probability,reward\nW,run,W,p,2\nW,run,B,1-p,0\nB,fix,W,1,-cost"),
        table("State;Action;Next;Probability;Reward\r\nW;run;W; p ;2,0\r\nW;run;B;=1 − p;0\r\nB;fix;W;1;'−0,5 × 2cost"),
        table(
            "state\taction\tnext\tProbability (%)\treward\nW\trun\tW\t100p\t2\nW\trun\tB\t100 - 100p\t0\nB\tfix\tW\t100\t-cost",
        ),
        json!({"parameters": parameters, "P": [["p", "1 - p"], [1, 0]], "R": [[2, 0], ["-cost", 0]], "gamma": 0.9}),
        json!({"parameters": parameters, "P": [[["p", "1 - p"], [1, 0]]], "R": ["2p", "-cost"], "states": ["W", "B"]}),
        json!({"parameters": {"p": 0.9, "r": 2}, "transitions": [["S", "a", "S", "p", "r"], ["S", "a", "B", "1-p", 0], ["B", "a", "S", 1, -3]]}),
        json!({"parameters": parameters, "terminal": "X", "transitions": [
            ["W", "a", "W", "p", 2], ["W", "a", "B", "1-p", 0], ["B", "a", "W", 1, "-cost"], ["B", "b", "X", 1, 0], ["X", "a", "X", 1, 99],
        ]}),
    ]
}

#[test]
fn every_form_gives_the_value_worked_by_hand_and_keeps_its_expressions_in_the_editor() {
    for world in other_forms() {
        assert_near(first_value(&world), by_hand(0.9, 3.0), 1e-9);
        let mut desk = Desk::open(json!({"world": world, "algorithm": "solve", "gamma": 0.9}));
        desk.edit(Edit::World(EditedWorld::Table(sheet_of(&world).into())));
        drag(&mut desk, "p", 0.95);
        assert_near(run(desk.written()).tables.values[0], by_hand(0.95, 3.0), 1e-9);
    }
    let mut plain = machine();
    (plain["transitions"][0][3], plain["transitions"][1][3]) = (json!(0.8), json!(0.2));
    assert_eq!(first_value(&plain), first_value(&machine()));
    assert_eq!(EditedWorld::Table(sheet_of(&machine()).into()).to_json(), machine());
}

#[test]
fn a_fault_names_the_values_the_row_and_the_cause() {
    let fault = |parameters: Value, probability: &str, reward: &str| {
        let rows = json!([["A", "go", "B", "p", 0], ["A", "go", "A", probability, reward]]);
        refusal(json!({"world": {"parameters": parameters, "transitions": rows}}))
    };
    let (p, row) = (|| json!({"p": 0.75}), "world: with p = 0.75: row 2 (state A, action go)");
    assert_eq!(
        fault(p(), "1 - q", "0"),
        format!(r#"{row}: probability: "1 - q": unknown parameter "q"; did you mean "p"?"#)
    );
    assert_eq!(fault(p(), "1 - p", "1/(3 - 4p)"), format!(r#"{row}: reward: "1/(3 - 4p)": division by zero"#));
    assert_eq!(
        fault(p(), "0.2", "0"),
        "world: with p = 0.75: state A, action go: the probabilities sum to 0.95, not 1"
    );
    for (parameters, cause) in [
        (json!({}), r#"If "p" is a parameter, give it a value"#),
        (json!({"p": 1.5}), "outside 0 to 1"),
        (json!({"p": "high"}), r#"parameters: p: "high" is not a number"#),
        (json!({"p": 0.5, "my p": 1}), "cannot be a name"),
        (json!({"p": 0.5, "p ": 1}), "given twice"),
        (json!({"gamma": 0.5}), "is the discount factor"),
        (json!([0.5]), "parameters: expected an object"),
    ] {
        let message = fault(parameters, "1 - p", "0");
        assert!(message.contains(cause), "{message}");
    }
    assert!(refusal(json!({"world": {"grid": ["S+"], "parameters": {"p": 1}}})).contains("these go beside"));
    let unused = run(json!({"world": {"parameters": {"p": 1}, "transitions": [["A", "go", "B", 1, 1]]}}));
    assert_eq!(unused.warnings, [r#"No probability or reward uses the parameter "p" yet."#]);
}

#[test]
fn a_slider_suits_its_expressions() {
    let range = |parameters: Value, [first, second, reward]: [&str; 3]| {
        let rows = json!([["A", "go", "B", first, reward], ["A", "go", "C", second, 0]]);
        slider(&Desk::open(json!({"world": {"parameters": parameters, "transitions": rows}})), "x").1
    };
    assert_eq!(range(json!({"x": 0.8}), ["x", "1 - x", "1"]), (0.0, 1.0, 0.01));
    assert_eq!(range(json!({"x": 0.1}), ["2x", "1 - 2x", "1"]), (0.0, 0.5, 0.01));
    assert_eq!(range(json!({"x": 0.1, "y": 0.7}), ["x + y", "1 - x - y", "1"]), (0.0, 0.3, 0.01));
    assert_eq!(range(json!({"x": 0.001}), ["x", "1 - x", "1"]), (0.0, 0.002, 0.00001));
    assert_eq!(range(json!({"x": 4}), ["1/x", "1 - 1/x", "1"]), (1.0, 10.0, 0.1));
    assert_eq!(range(json!({"x": -30}), ["1", "0", "x"]), (-100.0, 100.0, 1.0));
    assert_eq!(range(json!({"x": 2}), ["1", "0", "1/x"]), (0.1, 5.0, 0.1));
}

#[test]
fn a_drag_keeps_its_range_and_survives_a_link_the_editor_and_undo() {
    let mut desk = Desk::open(json!({"world": machine(), "algorithm": "solve", "gamma": 0.9}));
    drag(&mut desk, "p", 0.9);
    assert_eq!(
        (&desk.chosen()["world"]["parameters"], &desk.chosen()["world"]["ranges"]),
        (&json!({"p": 0.9, "cost": 3}), &Value::Null)
    );
    drag(&mut desk, "cost", 0.5);
    let mut sheet = sheet_of(&desk.chosen()["world"]);
    sheet.add_parameter();
    desk.edit(Edit::World(EditedWorld::Table(Rc::new(sheet.clone()))));
    let reloaded = desk.reloaded();
    assert_eq!((slider(&reloaded, "cost"), slider(&reloaded, "q").0), ((0.5, (-10.0, 10.0, 0.1)), 0.5));
    assert_near(run(reloaded.written()).tables.values[0], by_hand(0.9, 0.5), 1e-9);

    sheet.parameters[2][0] = "p".into();
    desk.edit(Edit::World(EditedWorld::Table(sheet.into())));
    assert_eq!(desk.0.drafts()[0].error.to_string(), r#"world: parameters: "p" is given twice"#);
    while desk.0.undo(0).is_some() {}
    assert_eq!(desk.chosen()["world"], machine());
}

#[test]
fn each_parameter_has_a_plot_of_where_the_policy_changes() {
    let mut board = Board::new(&json!({"world": machine(), "gamma": 0.9}));
    let tabs: Vec<_> = board.outline().plots.iter().map(|plot| plot.tab.clone()).collect();
    assert_eq!(tabs, ["Error", "By γ", "By p", "By cost"]);
    // Running is worth 10 where 2p − 0.9 (1 − p) cost = 1.9 − 0.9p.
    for (index, border) in [(1, 4.6 / 5.6), (2, 0.42 / 0.18)] {
        let Answer::Sensitivity(found) = board.ask(Task::Vary(index)).unwrap() else { panic!() };
        assert_eq!(found.changes.len(), 1);
        assert_near(found.changes[0].at, border, 1e-6);
    }
}

#[test]
fn comparisons_and_stops_change_only_the_parameter() {
    let entry = |p: f64| json!({"world": {"parameters": {"p": p}}});
    let scenario =
        json!({"world": machine(), "algorithm": "solve", "gamma": 0.9, "compare": [entry(0.9), entry(0.95)]});
    let mut desk = Desk::open(scenario);
    drag(&mut desk, "cost", 1.0);
    let outcomes = run_all(desk.reloaded().written());
    for (outcome, (label, p, cost)) in
        outcomes.iter().zip([("p = 0.9, cost = 1", 0.9, 1.0), ("p = 0.95, cost = 3", 0.95, 3.0)])
    {
        assert_eq!(outcome.label, label);
        assert_near(outcome.tables.values[0], by_hand(p, cost), 1e-9);
    }

    let mut desk = Desk::open(json!({"world": machine()}));
    desk.edit(Edit::Stops("p=0,5 cost=−1\n{\"world\": {\"p\": 0.25}}".into()));
    assert!(write_stops(&desk.0.scenario().unwrap().view.stops).starts_with("p=0.5 cost=-1\n"));
    for (stop, p, cost) in [(1, 0.5, -1.0), (2, 0.25, -1.0), (0, 0.8, 3.0)] {
        desk.edit(Edit::GoToStop { stop, from_step: 0 });
        desk = desk.reloaded();
        assert_eq!([slider(&desk, "p").0, slider(&desk, "cost").0], [p, cost]);
    }
}
