//! The settings that apply to a variant, described so that a board can draw them without knowing any.

use qboard_engine::bandits::NOISE_SD;
use qboard_engine::parameter::{Kind, Parameter, Settings, Value};
use qboard_engine::schedule::Schedule;
use qboard_engine::worlds::World;
use serde::{Deserialize, Serialize};

use crate::scenario::Key;
use crate::study::{Notation, Theme, Variant, View};
use qboard_engine::catalogue::WORLDS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub key: Key,
    pub group: Group,
    pub label: String,
    /// Set for controls that deserve a place on the board itself.
    pub symbol: Option<String>,
    pub widget: Widget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Group {
    Algorithm,
    World,
    Run,
    View,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Widget {
    /// `slider` is (from, to, by).
    Number {
        value: f64,
        slider: Option<(f64, f64, f64)>,
    },
    Rate(Schedule),
    Switch(bool),
    /// As JSON: the name of a rule, or an object.
    Policy(String),
    /// Each option is a name and a title.
    Menu {
        chosen: String,
        options: Vec<(String, String)>,
    },
}

pub(crate) fn for_variant(variant: &Variant, view: &View) -> Vec<Control> {
    let (about, world) = (variant.algorithm.about, &variant.world);
    let algorithms = world.algorithms().map(|algorithm| (algorithm.about.name, algorithm.about.title));
    let is_bandit = world.world.mdp().is_none();
    let worlds =
        WORLDS.iter().filter(|other| other.is_bandit == is_bandit).map(|other| (other.about.name, other.about.title));
    let own_world = world.name.is_none().then_some(("", world.title.as_str()));
    let themes = Theme::NAMES.into_iter().zip(["Follow the page", "Light", "Dark"]);
    let notations = Notation::NAMES.into_iter().zip(["To suit the world", "Russell and Norvig", "Sutton and Barto"]);

    let mut controls = vec![menu(Key::Top("algorithm".into()), Group::Algorithm, "Algorithm", about.name, algorithms)];
    let is_binary = matches!(&world.world, World::Bandit(bandit) if bandit.arms.are_binary());
    controls.extend(variant.parameters().filter(|parameter| !(is_binary && parameter.key == NOISE_SD.key)).map(
        |parameter| {
            let is_own = about.parameters.iter().any(|own| own.key == parameter.key);
            let group = if is_own { Group::Algorithm } else { Group::Run };
            control(Key::Top(parameter.key.into()), group, parameter, &variant.settings)
        },
    ));
    let options = own_world.into_iter().chain(worlds.map(|(name, title)| (name, title as &str)));
    controls.push(menu(Key::Top("world".into()), Group::World, "World", world.name.unwrap_or(""), options));
    controls.extend(
        world
            .parameters
            .iter()
            .map(|&parameter| control(Key::World(parameter.key.into()), Group::World, parameter, &world.settings)),
    );
    controls.push(menu(Key::View("theme".into()), Group::View, "Theme", Theme::NAMES[view.theme as usize], themes));
    if !is_bandit {
        let chosen = Notation::NAMES[view.notation as usize];
        controls.push(menu(Key::View("notation".into()), Group::View, "Notation", chosen, notations));
    }
    controls
}

fn menu<'a>(
    key: Key,
    group: Group,
    label: &str,
    chosen: &str,
    options: impl Iterator<Item = (&'a str, &'a str)>,
) -> Control {
    Control { key, group, label: label.into(), symbol: None, widget: menu_widget(chosen, options) }
}

fn menu_widget<'a>(chosen: &str, options: impl Iterator<Item = (&'a str, &'a str)>) -> Widget {
    Widget::Menu { chosen: chosen.into(), options: options.map(|(name, title)| (name.into(), title.into())).collect() }
}

fn control(key: Key, group: Group, parameter: Parameter, settings: &Settings) -> Control {
    let widget = match (parameter.kind, settings.get(parameter)) {
        (Kind::Rate { .. }, _) => Widget::Rate(settings.schedule(parameter)),
        (Kind::Choice { options }, Value::Choice(chosen)) => {
            menu_widget(chosen, options.iter().map(|&name| (name, name)))
        }
        (_, policy @ Value::Policy(_)) => Widget::Policy(crate::study::write_value(policy).to_string()),
        (_, Value::Switch(on)) => Widget::Switch(on),
        (Kind::Number { slider: Some(slider), .. }, _) => {
            Widget::Number { value: settings.number(parameter), slider: Some((slider.from, slider.to, slider.by)) }
        }
        _ => Widget::Number { value: settings.number(parameter), slider: None },
    };
    Control { key, group, label: parameter.label.into(), symbol: parameter.symbol.map(Into::into), widget }
}

impl Widget {
    /// The widget's value as it goes into a scenario.
    pub fn to_json(&self) -> serde_json::Value {
        let value = match *self {
            Self::Menu { ref chosen, .. } => return chosen.as_str().into(),
            Self::Policy(ref json) => return serde_json::from_str(json).unwrap_or_default(),
            Self::Number { value, .. } => Value::Number(value),
            Self::Rate(schedule) if schedule.decay == 1.0 => Value::Number(schedule.start),
            Self::Rate(schedule) => Value::Schedule(schedule),
            Self::Switch(on) => Value::Switch(on),
        };
        crate::study::write_value(value)
    }
}

impl Control {
    /// For a policy, the same with `action` alone in `state`.
    pub fn with_action(&self, state: &str, action: &str) -> Option<Widget> {
        let mut policy = match self.widget.to_json() {
            _ if !matches!(self.widget, Widget::Policy(_)) => return None,
            serde_json::Value::Object(listed) => listed,
            rule => [("*".to_owned(), rule)].into_iter().collect(),
        };
        policy.insert(state.to_owned(), action.into());
        Some(Widget::Policy(serde_json::Value::from(policy).to_string()))
    }
}
