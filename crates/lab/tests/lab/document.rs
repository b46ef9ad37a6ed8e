//! Edits as a lecturer or a student makes them, one case each. `document_properties.rs` has the random sequences.

use std::rc::Rc;

use qboard_engine::Pace;
use qboard_engine::bandits::{Arm, Arms, Bandit};
use qboard_engine::schedule::Schedule;
use qboard_engine::worlds::Direction;
use qboard_lab::controls::Widget;
use qboard_lab::document::{Applied, Document, Edit, Landing, Teacher};
use qboard_lab::editing::{EditedWorld, Stroke, Tool, paint};
use qboard_lab::formats::write::{self, Format};
use qboard_lab::outline::Outline;
use qboard_lab::scenario::{Key, Scenario, written};
use qboard_lab::study::Study;
use qboard_lab::{Result, link};
use serde_json::{Value, json};

use crate::support::*;

/// Where playback stands whenever an edit is made.
const STEP: u64 = 500;

/// A document that is checked at once, as a board's is by a worker.
#[derive(Clone, Default)]
pub struct Desk(pub Document);

impl Desk {
    pub fn open(scenario: Value) -> Self {
        let mut desk = Self::default();
        desk.edit(Edit::Open(written::parse(&scenario.to_string()).unwrap()));
        desk
    }

    pub fn try_edits(&mut self, edits: Vec<Edit>, gesture: Option<u64>) -> Result<Landing> {
        let check = async |scenario: &Scenario| Ok(Study::new(&Scenario::parse(&scenario.to_json())?, &[])?.derived);
        let applied = Pace::finish(async |_| self.0.apply(edits, gesture, STEP, check).await);
        applied.map(|Applied { position, .. }| position)
    }

    #[track_caller]
    pub fn edit(&mut self, edit: Edit) -> Landing {
        self.try_edits(vec![edit], None).unwrap()
    }

    fn set(&mut self, key: Key, value: f64) {
        self.edit(Edit::Control(key, Widget::Number { value, slider: None }));
    }

    fn choose(&mut self, key: &str, name: &str) {
        self.edit(Edit::Control(Key::top(key), Widget::Menu { chosen: name.into(), options: Vec::new() }));
    }

    fn attribute(&mut self, name: &str, text: &str) {
        self.edit(Edit::Attribute { name: name.into(), text: Some(text.into()) });
    }

    pub fn paint(&self, cell: usize) -> Option<Edit> {
        let mut map = Rc::unwrap_or_clone(self.outline().layout().filter(|layout| layout.compiled)?.map.clone());
        let cell = cell % map.cells.len();
        let stroke = Stroke::begin(&map, Tool::Wall, 0.0, cell, Direction::Up);
        paint(&mut map, stroke, cell, Direction::Up);
        Some(Edit::World(EditedWorld::Map(map.into())))
    }

    pub fn reloaded(&self) -> Self {
        let mut desk = Self::default();
        desk.edit(Edit::Open(link::unpack(&link::to_page("index.html", &self.0.written_out().unwrap())).unwrap()));
        desk
    }

    pub fn study(&self) -> Study {
        Study::new(self.0.scenario().unwrap(), &[]).unwrap()
    }

    pub fn outline(&self) -> Outline {
        Outline::new(&self.study())
    }

    pub fn chosen(&self) -> Value {
        serde_json::from_str(&self.0.scenario().unwrap().to_json()).unwrap()
    }

    pub fn written(&self) -> Value {
        serde_json::from_str(&self.0.written_out().unwrap().to_json()).unwrap()
    }

    fn errors(&self) -> Vec<String> {
        self.0.drafts().iter().map(|draft| draft.error.to_string()).collect()
    }
}

const TRIALS: &str = "(1,1) (1,2) (1,3) (2,3) (3,3) (4,3)\n(1,1) (2,1) (3,1) (3,2) (4,2)";

#[test]
fn an_untouched_alpha_is_no_choice_in_any_order_or_after_a_reload() {
    let actions: [fn(&mut Desk); 3] = [
        |desk| {
            [Edit::Teacher(Teacher::Trials), Edit::Trials(TRIALS.into())]
                .into_iter()
                .for_each(|edit| _ = desk.edit(edit))
        },
        |desk| desk.choose("algorithm", "direct-utility"),
        |desk| *desk = desk.reloaded(),
    ];
    for order in [[0, 1, 2], [0, 2, 1], [2, 0, 1], [2, 1, 0], [1, 2, 0]] {
        let mut desk = Desk::open(json!({"world": "aima-4x3", "algorithm": "q-learning"}));
        order.into_iter().for_each(|action| actions[action](&mut desk));
        // The returns are 1 − 5 × 0.04 and −1 − 4 × 0.04.
        assert_near(value(&run(desk.written()), "(1,1)"), (0.8 - 1.16) / 2.0, 1e-12);
    }
}

#[test]
fn in_version_1_a_value_is_chosen_where_it_differs_from_its_default() {
    let file = json!({
        "version": 1, "world": {"name": "cliff", "step_reward": -1, "slip": 0.1}, "algorithm": "q-learning",
        "exploration": "softmax", "temperature": 0.1, "alpha": 0.5, "gamma": 0.9, "episodes": 500, "tolerance": 0.001,
    });
    let expected =
        json!({"world": {"name": "cliff", "slip": 0.1}, "exploration": "softmax", "gamma": 0.9, "tolerance": 0.001});
    assert_eq!(Desk::open(file).chosen(), expected);
}

#[test]
fn a_choice_that_equals_the_default_stays_a_choice_and_a_link_can_be_edited_by_hand() {
    let mut desk = Desk::open(json!({"world": "cliff"}));
    desk.set(Key::top("alpha"), 0.5);
    let mut written = desk.written();
    assert_eq!((&written["version"], &written["chosen"], &written["gamma"]), (&json!(2), &json!(["alpha"]), &json!(1)));
    written["epsilon"] = 0.3.into();
    let mut desk = Desk::open(written);
    desk.choose("world", "dyna-maze");
    let now = desk.written();
    assert_eq!(
        json!([now["algorithm"], now["alpha"], now["epsilon"], now["gamma"]]),
        json!(["q-learning", 0.5, 0.3, 0.95])
    );
}

#[test]
fn compared_methods_follow_a_new_world_together_and_the_legend_names_any_difference() {
    let mut desk = Desk::open(json!({"world": "cliff"}));
    desk.edit(Edit::AddEntry);
    desk.choose("algorithm", "sarsa");
    desk.choose("world", "dyna-maze");
    let study = desk.reloaded().study();
    let [first, second] = [0, 1].map(|index| &study.derived.in_force[index]);
    assert_eq!(
        (&first.settings, &first.algorithm[..], &second.algorithm[..]),
        (&second.settings, "q-learning", "sarsa")
    );
    desk.set(Key::top("alpha"), 0.3);
    let labels: Vec<_> = desk.reloaded().study().variants.into_iter().map(|variant| variant.label).collect();
    assert_eq!(labels, ["Q-learning, α = 0.1", "SARSA, α = 0.3"]);
}

#[test]
fn a_model_that_is_opened_or_painted_keeps_gamma_and_the_algorithm_without_choosing_them() {
    let mut desk = Desk::open(json!({"world": "aima-4x3", "algorithm": "policy-iteration"}));
    let csv = write::model(desk.study().variants[0].world.world.mdp().unwrap(), 1.0, Format::Csv).unwrap();
    desk.edit(Edit::File(csv.into()));
    assert_eq!(desk.written()["algorithm"], "policy-iteration");
    assert_near(value(&run(desk.written()), "(1,1)"), 0.705308, 2e-6);

    let mut desk = Desk::open(json!({"world": "cliff"}));
    desk.edit(desk.paint(1).unwrap());
    desk.edit(Edit::File(r#"{"grid": ["S.G"], "step_reward": -1}"#.into()));
    let mut desk = desk.reloaded();
    assert_eq!(json!([desk.written()["gamma"], desk.written()["alpha"]]), json!([1, 0.5]));
    desk.choose("world", "dyna-maze");
    assert_eq!(json!([desk.written()["gamma"], desk.written()["alpha"]]), json!([0.95, 0.1]));
}

#[test]
fn undo_and_redo_take_one_change_and_a_drag_is_one() {
    let mut desk = Desk::open(json!({"world": "aima-4x3"}));
    desk.edit(desk.paint(0).unwrap());
    let painted = desk.chosen();
    for slip in [0.15, 0.2, 0.25] {
        let edit = Edit::Control(Key::World("slip".into()), Widget::Number { value: slip, slider: None });
        desk.try_edits(vec![edit], Some(1)).unwrap();
    }
    assert!(desk.0.undo(0).is_some());
    assert_eq!(desk.chosen(), painted);
    assert!(desk.0.redo(0).is_some());
    assert_eq!(desk.chosen()["world"]["slip"], 0.25);
    desk.0.undo(0);
    desk.set(Key::top("gamma"), 0.5);
    assert!(desk.0.redo(0).is_none(), "Redo must not take γ back");
}

#[test]
fn typing_over_epsilon_keeps_its_floor() {
    let mut desk = Desk::open(json!({"world": "cliff", "epsilon": {"start": 1, "decay": 0.9, "floor": 0.05}}));
    for start in [0.0, 0.3] {
        let schedule = Schedule { decay: 0.9, floor: 0.05, ..Schedule::constant(start) };
        desk.edit(Edit::Control(Key::top("epsilon"), Widget::Rate(schedule)));
    }
    assert_eq!(desk.written()["epsilon"], json!({"start": 0.3, "decay": 0.9, "floor": 0.05, "per": "episode"}));
    assert!(desk.errors().is_empty());
}

fn arms(arms: [Arm; 2]) -> Edit {
    Edit::World(EditedWorld::Arms(Bandit::named(["A", "B"].into_iter().collect(), Arms::Fixed(arms.into()))))
}

#[test]
fn arms_that_were_edited_while_playing_go_back_to_the_method() {
    let mut desk = Desk::open(json!({"world": "slot-machines", "compare": [{"algorithm": "ucb1"}, {}]}));
    desk.edit(Edit::Play(true));
    desk.edit(Edit::Move { step: 0, action: "A".into() });
    desk.edit(arms([Arm::Bernoulli(0.9), Arm::Bernoulli(0.1)]));
    desk.edit(Edit::Play(false));
    assert_eq!(desk.chosen()["world"]["arms"], json!([{"bernoulli": 0.9}, {"bernoulli": 0.1}]));
    let labels: Vec<_> = desk.study().variants.into_iter().map(|variant| variant.label).collect();
    assert_eq!(labels, ["UCB1", "Thompson sampling"]);
}

#[test]
fn code_can_be_compared_with_a_strategy() {
    let mut desk = Desk::open(json!({"world": "bandit-lab", "algorithm": "code"}));
    desk.edit(Edit::AddEntry);
    desk.choose("algorithm", "ucb1");
    let names: Vec<_> = desk.reloaded().study().variants.iter().map(|variant| variant.algorithm.about.name).collect();
    assert_eq!(names, ["code", "ucb1"]);
}

#[test]
fn a_refused_file_changes_nothing() {
    let mut desk = Desk::open(json!({"world": "aima-4x3", "algorithm": "q-learning"}));
    desk.edit(desk.paint(0).unwrap());
    let before = desk.0.snapshot().clone();
    for file in [r#"{"grid": ["S?G"]}"#, "state,action,q\n\"(12,2)\",up,1\n", r#"{"world": "clif"}"#] {
        assert!(desk.try_edits(vec![Edit::File(file.into())], None).is_err(), "{file}");
        assert_eq!(*desk.0.snapshot(), before);
    }
}

#[test]
fn a_refused_value_stays_in_its_field_until_it_is_corrected_or_discarded() {
    let mut desk = Desk::open(json!({"world": "aima-4x3", "algorithm": "td", "trials": ""}));
    desk.edit(Edit::Trials("(1,1) (1,9)".into()));
    desk.set(Key::top("gamma"), 5.0);
    desk.set(Key::top("alpha"), 0.2);
    assert_eq!(desk.chosen(), json!({"world": "aima-4x3", "algorithm": "td", "alpha": 0.2, "trials": ""}));
    assert_eq!(desk.0.draft(&Key::top("trials")).unwrap().edit, Edit::Trials("(1,1) (1,9)".into()));
    desk.set(Key::top("gamma"), 0.5);
    assert_eq!((desk.errors().len(), &desk.chosen()["gamma"]), (1, &json!(0.5)));
    desk.edit(Edit::Discard);
    assert!(desk.errors().is_empty() && desk.0.undo(0).is_some() && desk.errors().len() == 1);
}

#[test]
fn an_unbounded_world_keeps_its_gamma() {
    let mut desk = Desk::open(json!({"world": "aima-4x3"}));
    desk.set(Key::World("step_reward".into()), 0.1);
    desk.edit(desk.paint(0).unwrap());
    assert!(refusal(desk.reloaded().written()).contains("unbounded"));
    assert_eq!(desk.written()["gamma"], 1);
}

#[test]
fn attributes_that_are_valid_only_together_are_taken_together() {
    let mut desk = Desk::open(json!({"world": "cliff", "algorithm": "sarsa"}));
    desk.attribute("world", "testbed");
    assert_eq!((desk.errors().len(), &desk.chosen()["world"]), (1, &json!("cliff")));
    desk.attribute("algorithm", "ucb1");
    assert_eq!((desk.errors().len(), desk.chosen()), (0, json!({"world": "testbed", "algorithm": "ucb1"})));

    let mut desk = Desk::open(json!({"world": "clif", "gamma": 0.5}));
    assert!(desk.0.scenario().is_none() && desk.errors()[0].contains("did you mean \"cliff\""));
    desk.attribute("world", "cliff");
    assert_eq!(desk.chosen(), json!({"world": "cliff", "gamma": 0.5}));
}

#[test]
fn wrong_stops_and_sites_are_refused_and_right_ones_are_kept() {
    let mut desk = Desk::open(json!({"world": "aima-4x3"}));
    for (typed, cause) in [("gama=0.5", "did you mean \"gamma\""), ("gamma=5", "from 0 to 1"), ("2.5", "whole number")]
    {
        desk.edit(Edit::Stops(typed.into()));
        assert!(desk.errors()[0].contains(cause) && desk.chosen().get("view").is_none(), "{:?}", desk.errors());
    }
    desk.edit(Edit::Stops("R=-2\ngamma=0,5".into()));
    for site in ["", "https://example.org/#here"] {
        desk.edit(Edit::Present("site", site.into()));
        assert_eq!(desk.errors().len(), 1);
    }
    desk.edit(Edit::Present("site", "example.org/rl/".into()));
    desk.edit(Edit::Present("title", "Week 2".into()));
    let stops = json!([{"world": {"step_reward": -2}}, {"gamma": 0.5}]);
    assert_eq!(
        desk.reloaded().chosen()["view"],
        json!({"title": "Week 2", "stops": stops, "site": "https://example.org/rl/"})
    );
}

#[test]
fn stops_stay_as_planned_after_a_reload_and_after_a_change_by_hand() {
    let stops = json!([9, {"world": {"slip": 0}}, {"gamma": 0.5}]);
    let mut desk = Desk::open(json!({"world": "aima-4x3", "view": {"stops": stops}}));
    desk.set(Key::top("gamma"), 0.7);
    let mut seen = Vec::new();
    for stop in [1, 2, 3, 2, 0] {
        let position = desk.edit(Edit::GoToStop { stop, from_step: 4 });
        desk = desk.reloaded();
        seen.push((position, json!([desk.written()["gamma"], desk.written()["world"]["slip"]])));
    }
    let at = |step, values| (Landing::Step(step), values);
    let expected = [
        at(9, json!([0.7, 0.1])),
        at(9, json!([1, 0])),
        at(9, json!([0.5, 0])),
        at(9, json!([1, 0])),
        at(4, json!([1, 0.1])),
    ];
    assert_eq!(seen, expected);
    assert!(desk.chosen().get("plan").is_none());
}

#[test]
fn a_stop_that_goes_to_another_world_keeps_what_a_version_1_link_wrote_out() {
    let link = json!({"version": 1, "world": "cliff", "algorithm": "q-learning", "alpha": 0.5, "view": {"stops": [{"world": "dyna-maze"}]}});
    let mut desk = Desk::open(link);
    desk.edit(Edit::GoToStop { stop: 1, from_step: 0 });
    let now = desk.written();
    assert_eq!(json!([now["world"]["name"], now["algorithm"], now["alpha"]]), json!(["dyna-maze", "q-learning", 0.5]));
}

#[test]
fn undo_moves_playback_back_only_if_the_edit_or_a_stop_moved_it() {
    let mut desk = Desk::open(json!({"world": "cliff", "view": {"stops": [5, 10]}}));
    desk.choose("world", "windy");
    assert_eq!(desk.0.undo(7), Some(Landing::Step(STEP)));
    assert_eq!(desk.0.redo(STEP), Some(Landing::Step(7)));
    desk.set(Key::top("gamma"), 0.7);
    assert_eq!(desk.0.undo(7), Some(Landing::Unchanged));
    desk.0.redo(7);
    desk.edit(Edit::GoToStop { stop: 2, from_step: STEP });
    assert_eq!((desk.0.undo(10), desk.0.scenario().unwrap().stop()), (Some(Landing::Step(7)), 0));
}

#[test]
fn a_refused_value_does_not_pass_to_another_method() {
    let compare = json!([{"algorithm": "q-learning"}, {"algorithm": "sarsa"}]);
    let planner = Widget::Menu { chosen: "value-iteration".into(), options: Vec::new() };
    for edit in [Edit::Watch(1), Edit::AddEntry, Edit::RemoveEntry(0), Edit::Control(Key::top("algorithm"), planner)] {
        let scenario = match edit {
            Edit::Control(..) => json!({"world": "cliff"}),
            _ => json!({"world": "cliff", "compare": compare}),
        };
        let mut desk = Desk::open(scenario);
        desk.set(Key::top("epsilon"), 5.0);
        assert_eq!(desk.errors().len(), 1);
        desk.edit(edit);
        assert!(desk.errors().is_empty());
    }
}

#[test]
fn trials_with_a_typo_come_back_with_their_box() {
    let mut desk = Desk::open(json!({"world": "aima-4x3", "algorithm": "q-learning"}));
    let typed = Edit::Trials("(1,1) (1,9)".into());
    desk.edit(Edit::Teacher(Teacher::Trials));
    desk.edit(typed.clone());
    for teacher in [Teacher::Nobody, Teacher::Reader] {
        desk.edit(Edit::Teacher(teacher));
        assert!(desk.errors().is_empty());
    }
    desk.edit(Edit::Teacher(Teacher::Trials));
    assert_eq!(desk.0.draft(&Key::top("trials")).unwrap().edit, typed);
}

#[test]
fn typing_stops_keeps_the_changes_made_by_hand_and_the_stop() {
    for (first, planned_slip) in [("5", json!(0.2)), ("gamma=0.5", Value::Null)] {
        let mut desk = Desk::open(json!({"world": "aima-4x3"}));
        desk.edit(Edit::Stops(first.into()));
        desk.edit(Edit::GoToStop { stop: 1, from_step: 4 });
        desk.set(Key::World("slip".into()), 0.2);
        assert_eq!(desk.edit(Edit::Stops(format!("{first}\n15"))), Landing::Unchanged);
        assert_eq!((&desk.chosen()["world"]["slip"], desk.0.scenario().unwrap().stop()), (&json!(0.2), 1));
        assert_eq!(desk.edit(Edit::Stops("7".into())), Landing::Step(4));
        assert_eq!((&desk.chosen()["world"]["slip"], &desk.chosen()["gamma"]), (&planned_slip, &Value::Null));
    }
}

#[test]
fn attributes_change_the_planned_board_too() {
    let mut desk = Desk::open(json!({"world": "aima-4x3", "view": {"stops": [{"gamma": 0.5}]}}));
    desk.set(Key::top("gamma"), 0.7);
    desk.attribute("theme", "dark");
    desk.attribute("world", "cliff");
    desk.edit(Edit::GoToStop { stop: 1, from_step: 0 });
    let chosen = desk.chosen();
    assert_eq!(json!([chosen["world"], chosen["gamma"], chosen["view"]["theme"]]), json!(["cliff", 0.5, "dark"]));
}
