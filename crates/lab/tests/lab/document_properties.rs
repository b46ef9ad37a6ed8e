//! Random sequences of edits, reloads and undos, against a model of what each should do.

use std::collections::BTreeMap;

use qboard_engine::bandits::{Arm, Arms, Bandit};
use qboard_engine::random::{Random, RunSeed, Stream};
use qboard_engine::schedule::Schedule;
use qboard_lab::controls::Widget;
use qboard_lab::document::{Edit, Snapshot, Teacher};
use qboard_lab::editing::EditedWorld;
use qboard_lab::outline::Outline;
use qboard_lab::scenario::Key;
use serde_json::{Value, json};

use crate::document::Desk;

const FILES: [&str; 5] = [
    r#"{"grid": ["..+", "S.-"], "slip": 0.1}"#,
    r#"[["A", "go", "B", 1, 1]]"#,
    r#"[["A", "go", "B", 0.5, 1]]"#,
    "State,Action,Reward,NextState\nA,go,1,B\nB,go,2,C\n",
    "state,action,q\nnowhere,up,1\n",
];

fn starts() -> Vec<Value> {
    vec![
        json!({"world": "aima-4x3"}),
        json!({"world": "aima-4x3", "algorithm": "q-learning", "view": {"stops": [9, {"gamma": 0.5}, {"world": {"slip": 0}}]}}),
        json!({"world": "cliff", "compare": [{}, {"algorithm": "sarsa", "alpha": 0.5}]}),
        json!({"compare": [{"world": "maze-2x2"}, {"world": "forest"}, {"world": "testbed"}]}),
        json!({"world": "windy", "sweep": {"alpha": [0.1, 0.5]}}),
        json!({"world": "noisy-maze-2x2", "algorithm": "policy-evaluation"}),
        json!({"world": "slot-machines"}),
        json!({"world": "bandit-lab", "algorithm": "code"}),
        json!({"world": "crawler"}),
        json!({"world": "process-ab"}),
    ]
}

fn pick<T: Clone>(random: &mut Random, items: &[T]) -> T {
    items[random.below(items.len())].clone()
}

/// Something that could be entered in one of the board's controls, right or wrong.
fn entered(random: &mut Random, outline: &Outline) -> Edit {
    let (control, number) =
        (pick(random, &outline.controls), pick(random, &[0.0, 0.1, 0.1, 0.5, 1.0, 1.0, 2.0, 7.0, -1.0]));
    let widget = match control.widget {
        Widget::Number { slider, .. } => Widget::Number { value: number, slider },
        Widget::Rate(old) => Widget::Rate(Schedule { start: number, decay: pick(random, &[1.0, 1.0, 0.9]), ..old }),
        Widget::Switch(is_on) => Widget::Switch(!is_on),
        Widget::Text(_) => Widget::Text("RU".into()),
        Widget::Values(key, _) => Widget::Values(key, pick(random, &["0.1 0.5", "1 x"]).into()),
        Widget::Menu { options, .. } => Widget::Menu { chosen: pick(random, &options).0, options },
        Widget::Json { options, .. } => Widget::Json { chosen: pick(random, &options).0, options },
    };
    Edit::Control(control.key, widget)
}

fn random_edit(random: &mut Random, desk: &Desk) -> Option<Edit> {
    let outline = desk.outline();
    let (space, is_learner) = (&outline.watched().space, outline.learner.is_some());
    let is_model = outline.convention.is_some() || outline.bandit().is_some();
    let choice = is_model.then(|| random.below(space.choice_count()));
    let action = choice.map(|choice| space.action_name(choice).to_owned());
    Some(match random.below(24) {
        0 | 1 => desk.paint(random.below(100))?,
        2 => {
            let arms = Arms::Fixed(vec![Arm::Bernoulli(pick(random, &[0.2, 5.0])), Arm::Normal { mean: 0.0, sd: 2.0 }]);
            outline.bandit()?;
            Edit::World(EditedWorld::Arms(Bandit::named(["A", "B"].into_iter().collect(), arms)))
        }
        3 if outline.convention.is_some() => Edit::File(pick(random, &FILES).into()),
        4 => {
            let name = pick(random, &["gamma", "alpha", "runs", "max-steps", "theme", "temperature"]).into();
            Edit::Attribute { name, text: pick(random, &[None, Some("1"), Some(".1"), Some("dark")]).map(Into::into) }
        }
        5 if outline.takes_policy() => {
            Edit::Action { state: space.states[space.state_of(choice?)].into(), action: action?, shown: None }
        }
        6 if is_learner => Edit::Teacher(pick(random, &[Teacher::Nobody, Teacher::Reader, Teacher::Trials])),
        7 if outline.is_played() => Edit::Move { step: random.below(3) as u64, action: action? },
        8 if outline.bandit().is_some() => Edit::Play(!outline.is_played()),
        9 if outline.variants.len() < 4 => Edit::AddEntry,
        10 if outline.derived.in_force.len() > 1 => Edit::RemoveEntry(0),
        11 => Edit::Present("title", pick(random, &[json!("1 & #2"), Value::Null])),
        12 => Edit::Stops(pick(random, &["3\nseed=2", "seed=x", ""]).into()),
        13 => Edit::GoToStop { stop: random.below(4), from_step: 5 },
        14 => Edit::Discard,
        _ => entered(random, &outline),
    })
}

/// The keys that an edit is about. This is written apart from the code under test.
fn names(edit: &Edit) -> Vec<String> {
    let of_states = "policy moves trials q_table view.cell view.plot";
    let names = match edit {
        Edit::Control(Key::Top(key), _) if key == "world" => format!("world log algorithm episodes steps {of_states}"),
        Edit::Control(Key::Top(key), _) if key == "algorithm" => "algorithm view.plot".into(),
        Edit::Control(Key::Top(key), _) if key == "language" => "language code".into(),
        Edit::Control(Key::Top(key), _) if key == "sweep" => "sweep runs view.plot view.watch".into(),
        Edit::Control(Key::Top(key), _) => key.clone(),
        Edit::Control(Key::World(key), _) => format!("world.{key} view.cell"),
        Edit::Control(Key::View(key), _) => format!("view.{key}"),
        Edit::Attribute { name, .. } => format!("{} view.{name}", name.replace('-', "_")),
        Edit::World(_) => "world log algorithm policy moves view.cell".into(),
        Edit::File(_) => format!("world log algorithm episodes steps {of_states}"),
        Edit::Action { .. } => "policy view.cell".into(),
        Edit::Teacher(_) => "moves trials algorithm view.plot view.cell".into(),
        Edit::Move { .. } => "moves view.cell".into(),
        Edit::Present(key, _) => format!("view.{key}"),
        _ => String::new(),
    };
    names.split_whitespace().map(str::to_owned).collect()
}

/// Every value of every entry, by its entry and a name such as `world.slip`.
fn flatten(scenario: &Value) -> BTreeMap<(usize, String), Value> {
    let mut values = BTreeMap::new();
    let entries = scenario["compare"].as_array().cloned().unwrap_or(vec![json!({})]);
    for (index, entry) in entries.iter().enumerate() {
        let mut keys = scenario.as_object().unwrap().clone();
        keys.extend(entry.as_object().unwrap().clone());
        for (key, value) in keys.into_iter().filter(|(key, _)| !["compare", "plan", "chosen"].contains(&key.as_str())) {
            match (key.as_str(), value) {
                ("world", name @ Value::String(_)) => drop(values.insert((index, "world.name".into()), name)),
                ("world" | "view", Value::Object(inner)) => {
                    values.extend(inner.into_iter().map(|(name, value)| ((index, format!("{key}.{name}")), value)))
                }
                (_, value) => drop(values.insert((index, key), value)),
            }
        }
    }
    values
}

fn assert_changes_only_what_it_names(before: &Desk, edit: &Edit, after: &Desk) {
    // These are about whole entries or whole boards, and have cases of their own.
    if matches!(edit, Edit::Play(_) | Edit::AddEntry | Edit::RemoveEntry(_) | Edit::GoToStop { .. } | Edit::Stops(_)) {
        return;
    }
    // A draft that the edit has made valid enters with it.
    let is_gone = |edit: &&Edit| after.0.drafts().iter().all(|draft| draft.edit != **edit);
    let edits: Vec<_> = before.0.drafts().iter().map(|draft| &draft.edit).filter(is_gone).chain([edit]).collect();
    if edits.iter().any(|edit| matches!(edit, Edit::Stops(_))) {
        return;
    }
    let named: Vec<_> = edits.iter().flat_map(|edit| names(edit)).collect();
    let is_named = |name: &str| named.iter().any(|named| named == name || name.starts_with(&format!("{named}.")));
    let (old, new) = (flatten(&before.chosen()), flatten(&after.chosen()));
    for place in old.keys().chain(new.keys()).filter(|place| old.get(place) != new.get(place)) {
        assert!(is_named(&place.1), "{edit:?} changed the choice {place:?}\n{}\n{}", before.chosen(), after.chosen());
    }
    // Only another built-in world, algorithm or exploration brings other defaults. A few follow from other values.
    let (old, new) = (flatten(&before.written()), flatten(&after.written()));
    let brings_defaults = |edit: &&Edit| matches!(edit, Edit::Control(Key::Top(key), _) if ["world", "algorithm", "exploration"].contains(&&**key));
    let is_log = [&old, &new].iter().any(|values| values.keys().any(|(_, name)| name == "log"));
    if edits.iter().any(brings_defaults) || is_log || before.written().get("world").is_none() {
        return;
    }
    let follows = |name: &str| ["optimism", "noise_sd", "exploration", "average"].contains(&name);
    for (place, value) in old.iter().filter(|(place, _)| !is_named(&place.1) && !follows(&place.1)) {
        assert!(
            new.get(place).is_none_or(|now| now == value),
            "{edit:?} changed {place:?}\n{}\n{}",
            before.written(),
            after.written()
        );
    }
}

fn is_same_board(one: &Desk, other: &Desk) -> bool {
    flatten(&one.chosen()) == flatten(&other.chosen()) && one.0.drafts() == other.0.drafts()
}

#[test]
fn edits_change_only_what_they_name_undo_restores_exactly_and_links_round_trip() {
    let rounds = std::env::var("FUZZ").map_or(60, |rounds| rounds.parse().unwrap());
    let (mut accepted, mut refused, mut undone) = (0, 0, 0);
    for run in 0..rounds {
        let mut random = RunSeed { seed: rounds, run }.stream(Stream::World);
        let mut desk = Desk::open(starts().swap_remove(run as usize % starts().len()));
        let (mut undos, mut redos): (Vec<Snapshot>, Vec<Snapshot>) = Default::default();
        for _ in 0..40 {
            let before = desk.clone();
            match random.below(20) {
                0..=2 => {
                    let expected = undos.pop().inspect(|_| redos.push(before.0.snapshot().clone()));
                    undone += u64::from(desk.0.undo(0).is_some());
                    assert_eq!(desk.0.snapshot(), expected.as_ref().unwrap_or(before.0.snapshot()));
                }
                3 => {
                    let expected = redos.pop().inspect(|_| undos.push(before.0.snapshot().clone()));
                    desk.0.redo(0);
                    assert_eq!(desk.0.snapshot(), expected.as_ref().unwrap_or(before.0.snapshot()));
                }
                4 => (desk, undos, redos) = (desk.reloaded(), Vec::new(), Vec::new()),
                _ => {
                    let Some(edit) = random_edit(&mut random, &desk) else { continue };
                    if desk.try_edits(vec![edit.clone()], None).is_err() {
                        assert_eq!(desk.0.snapshot(), before.0.snapshot(), "{edit:?}");
                    }
                    if desk.0.drafts().iter().any(|draft| draft.edit == edit) && before.0.drafts().is_empty() {
                        assert_eq!(desk.0.scenario(), before.0.scenario(), "{edit:?}");
                        refused += 1;
                    }
                    assert_changes_only_what_it_names(&before, &edit, &desk);
                    accepted += u64::from(desk.0.scenario() != before.0.scenario());
                    let only_moves = matches!(edit, Edit::GoToStop { .. }) && is_same_board(&before, &desk);
                    if desk.0.snapshot() != before.0.snapshot() && !only_moves {
                        undos.push(before.0.snapshot().clone());
                        redos.clear();
                    }
                }
            }
            let reloaded = desk.reloaded();
            assert_eq!((reloaded.0.scenario(), reloaded.written()), (desk.0.scenario(), desk.written()), "run {run}");
        }
    }
    assert!(accepted > 10 * rounds && refused > rounds && undone > rounds, "{accepted} {refused} {undone}");
}
