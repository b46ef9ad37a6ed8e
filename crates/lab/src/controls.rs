//! The settings that apply to a variant, described so that a board can draw them without knowing any.

use qboard_engine::Result;
use qboard_engine::bandits::{LOG_LOG, NOISE_SD, PRIOR_ALPHA, PRIOR_BETA, PRIOR_MEAN, PRIOR_PULLS};
use qboard_engine::catalogue::WORLDS;
use qboard_engine::exploration::{BONUS, EPSILON, TEMPERATURE};
use qboard_engine::parameter::{Kind, Parameter, PolicyRule, Settings, Value};
use qboard_engine::planning::POLICY;
use qboard_engine::schedule::Schedule;
use qboard_engine::worlds::World;
use qboard_formats::json::{self, At};
use qboard_formats::{numbers, write};
use serde::{Deserialize, Serialize};

use crate::catalogue::{EPISODES, RUNS};
use crate::scenario::{Key, Notation, Setting, Sweep, Theme};
use crate::study::View;
use crate::variant::{Source, Variant, sweep};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub key: Key,
    pub group: Group,
    pub label: String,
    /// Set for controls that deserve a place on the board itself.
    pub symbol: Option<String>,
    pub widget: Widget,
    pub is_count: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Group {
    Algorithm,
    Experience,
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
    Text(String),
    /// A menu whose options are JSON texts with their titles.
    Json {
        chosen: String,
        options: Vec<(String, String)>,
    },
    /// The key of a sweep, and its values as they are typed.
    Values(String, String),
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
    let is_application = matches!(world.world, World::Application(..));
    let worlds =
        WORLDS.iter().filter(|other| other.is_bandit == is_bandit).map(|other| (other.about.name, other.about.title));
    let own_world = world.name.is_none().then_some(("", world.title.as_str()));
    let themes = Theme::NAMES.into_iter().zip(Theme::TITLES);
    let notations = Notation::NAMES.into_iter().zip(Notation::TITLES);

    let mut controls = vec![menu(Key::Top("algorithm".into()), Group::Algorithm, "Algorithm", about.name, algorithms)];
    let is_binary = matches!(&world.world, World::Bandit(bandit) if bandit.arms.are_binary());
    // Thompson sampling has one kind of prior for wins and losses, and another for any other reward.
    let idle = match is_binary {
        true if variant.algorithm.takes(PRIOR_ALPHA.key) || variant.algorithm.takes(LOG_LOG.key) => {
            vec![NOISE_SD.key, PRIOR_MEAN.key, PRIOR_PULLS.key]
        }
        _ if is_application => Vec::new(),
        _ => vec![PRIOR_ALPHA.key, PRIOR_BETA.key],
    };
    let swept = variant.swept.as_ref().map(|swept| swept.key.as_str());
    for mut parameter in variant.parameters() {
        if idle.contains(&parameter.key) || swept == Some(parameter.key) {
            continue;
        }
        if matches!(variant.source(), Source::Log(_)) && parameter.key == EPISODES.key {
            parameter.label = "Passes through the log";
        }
        if variant.algorithm.author().is_some() && parameter.key == RUNS.key {
            parameter.label = "Rounds";
        }
        // Where somebody else acts, exploring matters at most to a target.
        if !variant.source().is_own() && [EPSILON.key, TEMPERATURE.key, BONUS.key].contains(&parameter.key) {
            parameter.symbol = None;
        }
        let group =
            if about.parameters.iter().any(|own| own.key == parameter.key) { Group::Algorithm } else { Group::Run };
        controls.push(control(Key::Top(parameter.key.into()), group, parameter, &variant.settings));
    }
    controls.extend(study_controls(variant));
    if variant.algorithm.capabilities().is_some() {
        let (key, label) = (Key::View("hide_model".into()), "Hide what has not been seen".into());
        controls.push(Control {
            key,
            group: Group::Experience,
            label,
            symbol: None,
            widget: Widget::Switch(view.hide_model),
            is_count: false,
        });
    }
    let options = own_world.into_iter().chain(worlds.map(|(name, title)| (name, title as &str)));
    let worlds = menu(Key::Top("world".into()), Group::World, "World", world.name.unwrap_or(""), options);
    controls.extend((!is_application).then_some(worlds));
    let of_world = |&parameter: &Parameter| {
        let parameter = Parameter { symbol: if view.hide_model { None } else { parameter.symbol }, ..parameter };
        control(Key::World(parameter.key.into()), Group::World, parameter, &world.settings)
    };
    controls.extend(world.given_parameters().iter().map(of_world));
    // A board has room for only the first few sliders, and the author's own are what it is about.
    let after_menus = controls.iter().position(|control| control.symbol.is_some()).unwrap_or(controls.len());
    controls.splice(after_menus..after_menus, world.own_parameters().iter().map(of_world));
    controls.push(menu(Key::View("theme".into()), Group::View, "Theme", Theme::NAMES[view.theme as usize], themes));
    if !is_bandit {
        let chosen = Notation::NAMES[view.notation as usize];
        controls.push(menu(Key::View("notation".into()), Group::View, "Notation", chosen, notations));
    }
    controls
}

/// Which setting to sweep, and over which values.
fn study_controls(variant: &Variant) -> Vec<Control> {
    let control = |label: &str, widget| Control {
        key: Key::Top("sweep".into()),
        group: Group::Run,
        label: label.into(),
        symbol: None,
        widget,
        is_count: false,
    };
    let own = variant.swept.as_ref().map(|swept| {
        let typed: Vec<_> = swept.all.iter().copied().map(write::number).collect();
        Widget::Values(swept.key.clone(), typed.join(" "))
    });
    let as_json = |key: &str, values| Sweep { key: key.into(), values }.to_json().to_string();
    let chosen = variant.swept.as_ref().map_or("null".into(), |swept| as_json(&swept.key, swept.all.clone()));
    let mut options = vec![("null".to_owned(), "None".to_owned())];
    options.extend(variant.swept.as_ref().map(|swept| (chosen.clone(), swept.symbol.clone())));
    for (parameter, values) in sweep::suggestions(variant) {
        if variant.swept.as_ref().is_none_or(|swept| swept.key != parameter.key) {
            options.push((as_json(parameter.key, values), parameter.symbol.unwrap_or_default().into()));
        }
    }
    let menu = (options.len() > 1).then(|| control("Parameter study of", Widget::Json { chosen, options }));
    menu.into_iter().chain(own.map(|own| control("Its values", own))).collect()
}

fn menu<'a>(
    key: Key,
    group: Group,
    label: &str,
    chosen: &str,
    options: impl Iterator<Item = (&'a str, &'a str)>,
) -> Control {
    Control { key, group, label: label.into(), symbol: None, widget: menu_widget(chosen, options), is_count: false }
}

fn menu_widget<'a>(chosen: &str, options: impl Iterator<Item = (&'a str, &'a str)>) -> Widget {
    Widget::Menu { chosen: chosen.into(), options: options.map(|(name, title)| (name.into(), title.into())).collect() }
}

fn control(key: Key, group: Group, parameter: Parameter, settings: &Settings) -> Control {
    let widget = match (parameter.kind, settings.get(parameter)) {
        (Kind::Rate { .. }, _) => Widget::Rate(settings.schedule(parameter)),
        (Kind::Choice { options, .. }, Value::Choice(chosen)) => {
            menu_widget(chosen, options.iter().map(|&name| (name, name)))
        }
        (_, policy @ Value::Policy(_)) => policy_widget(Setting::from(policy).to_json()),
        (Kind::Count { default, allowed: (least, _) }, _) if parameter.symbol.is_some() => Widget::Number {
            value: settings.number(parameter),
            slider: Some((least as f64, 10.0 * default as f64, 1.0)),
        },
        (_, Value::Text(text)) => Widget::Text(text.to_string()),
        (_, Value::Switch(on)) => Widget::Switch(on),
        (Kind::Number { slider: Some(slider), .. }, _) => {
            Widget::Number { value: settings.number(parameter), slider: Some((slider.from, slider.to, slider.by)) }
        }
        _ => Widget::Number { value: settings.number(parameter), slider: None },
    };
    let is_count = matches!(parameter.kind, Kind::Count { .. });
    Control { key, group, label: parameter.label.into(), symbol: parameter.symbol.map(Into::into), widget, is_count }
}

fn policy_widget(policy: serde_json::Value) -> Widget {
    let rules = PolicyRule::NAMES.into_iter().zip(["Random", "Optimal", "First action everywhere"]);
    let mut options: Vec<_> = rules.map(|(name, title)| (format!("\"{name}\""), title.to_owned())).collect();
    options.extend(policy.is_object().then(|| (policy.to_string(), "Your own".to_owned())));
    Widget::Json { chosen: policy.to_string(), options }
}

impl Widget {
    /// The widget's value as it goes into a scenario.
    pub fn to_json(&self) -> Result<serde_json::Value> {
        Ok(match self {
            Self::Menu { chosen, .. } | Self::Text(chosen) => chosen.as_str().into(),
            Self::Json { chosen, .. } => json::parse(chosen)?,
            Self::Values(key, typed) => {
                Sweep { key: key.clone(), values: read_values(typed).at("the study’s values")? }.to_json()
            }
            Self::Number { value, .. } => json::from_number(*value),
            Self::Rate(schedule) if schedule.is_constant() => json::from_number(schedule.start),
            Self::Rate(schedule) => Setting::from(Value::Schedule(*schedule)).to_json(),
            Self::Switch(on) => (*on).into(),
        })
    }
}

fn read_values(typed: &str) -> Result<Vec<f64>> {
    let words = typed.split([' ', ';', '\n']).map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty());
    words.map(|word| numbers::read(word, None)).collect()
}

impl Control {
    /// Shows `widget` if that is what was entered in this control. A sweep has two controls under one key.
    pub fn enter(&mut self, key: &Key, widget: &Widget) {
        if self.key == *key && std::mem::discriminant(&self.widget) == std::mem::discriminant(widget) {
            self.widget = widget.clone();
        }
    }

    pub fn is_policy(&self) -> bool {
        matches!(&self.key, Key::Top(key) if key == POLICY.key)
    }
}
