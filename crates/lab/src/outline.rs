//! What a board needs to know about a scenario before any step is taken.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use qboard_engine::mdp::{ActionSpace, Convention};
use qboard_engine::worlds::{Layout, Look, World};
use serde::{Deserialize, Serialize};

use crate::controls::{self, Control, Widget};
use crate::diagram::Diagram;
use crate::scenario::Key;
use crate::sensitivity;
use crate::simulation::{InFamily, Position, Scale};
use crate::study::{Study, Variant, View};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The scenario with every default written out, for [`Scenario::restore`](crate::scenario::Scenario::restore).
    pub complete: String,
    /// The keys whose values are not just the defaults.
    pub customised: Vec<String>,
    /// The same for scenarios that differ only in `step` and `view`, and so have the same results.
    pub fingerprint: u64,
    pub variants: Vec<VariantOutline>,
    pub is_comparison: bool,
    pub view: View,
    pub opening: Position,
    // The rest describes the watched variant.
    pub family: String,
    pub plans: bool,
    pub title: String,
    pub subtitle: String,
    /// The reward convention, in words.
    pub convention: Option<String>,
    /// "U" or "V".
    pub value_symbol: String,
    pub step_name: String,
    pub round_name: Option<String>,
    pub figure: Figure,
    pub plots: Vec<PlotOutline>,
    pub controls: Vec<Control>,
}

/// How the world is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Figure {
    Grid(Rc<Layout>),
    Graph(Diagram),
    /// With what to call a state and an action.
    Chart(String, String),
    Arms,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariantOutline {
    pub label: String,
    pub runs: u64,
    pub space: Rc<ActionSpace>,
    pub curves: Vec<String>,
    /// What the x of its curves counts.
    pub x_unit: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlotOutline {
    pub curve: String,
    pub tab: String,
    pub caption: String,
    pub scale: Scale,
    /// Set where the plot is of the optimal policy as this setting varies, and not of a curve.
    pub varies: Option<Key>,
}

impl Outline {
    pub fn new(study: &Study) -> Self {
        let watched = &study.variants[study.view.watch];
        let family = watched.algorithm.family();
        let convention = watched.world.world.mdp().map(|mdp| mdp.convention());
        let figure = match &watched.world.world {
            World::Mdp { look: Look::Grid(layout), .. } => Figure::Grid(layout.clone()),
            World::Mdp { look: Look::Chart(state, action), .. } => Figure::Chart((*state).into(), (*action).into()),
            World::Mdp { mdp, .. } => {
                Diagram::new(mdp).map_or(Figure::Chart("state".into(), "action".into()), Figure::Graph)
            }
            World::Bandit(_) => Figure::Arms,
        };
        let russell_norvig = convention.is_some_and(|convention| study.view.notation.is_russell_norvig(convention));
        let plots = family.curves.iter().map(|kind| PlotOutline {
            curve: kind.name.into(),
            tab: kind.tab.into(),
            caption: kind.caption.into(),
            scale: kind.scale,
            varies: None,
        });
        let plots = plots.chain(sensitivity::parameters(watched).into_iter().map(|(key, parameter)| {
            let symbol = parameter.symbol.unwrap_or(parameter.key);
            let (tab, caption) = (format!("By {symbol}"), format!("Where the best policy changes with {symbol}"));
            PlotOutline { curve: parameter.key.into(), tab, caption, scale: Scale::Noisy, varies: Some(key) }
        }));
        Self {
            complete: study.complete.to_outline(),
            customised: watched.customised(),
            fingerprint: fingerprint(study),
            variants: study.variants.iter().map(VariantOutline::new).collect(),
            is_comparison: study.is_comparison,
            view: study.view.clone(),
            opening: study.step.map_or(family.opening, Position::step),
            family: family.name.into(),
            plans: family.plans,
            title: study.view.title.clone().unwrap_or_else(|| watched.algorithm.about.title.into()),
            subtitle: watched.world.title.clone(),
            convention: convention.map(|convention| describe(convention, russell_norvig).into()),
            value_symbol: if russell_norvig { "U" } else { "V" }.into(),
            step_name: family.step_name.into(),
            round_name: family.round_name.map(Into::into),
            figure,
            plots: plots.collect(),
            controls: controls::for_variant(watched, &study.view),
        }
    }

    /// Whether the reader can set the policy.
    pub fn takes_policy(&self) -> bool {
        self.controls.iter().any(|control| matches!(control.widget, Widget::Policy(_)))
    }

    pub fn layout(&self) -> Option<&Rc<Layout>> {
        if let Figure::Grid(layout) = &self.figure { Some(layout) } else { None }
    }

    pub fn watched(&self) -> &VariantOutline {
        &self.variants[self.view.watch]
    }
}

impl VariantOutline {
    fn new(variant: &Variant) -> Self {
        let family = variant.algorithm.family();
        let counts_steps = variant.parameters().any(|parameter| parameter.key == crate::simulation::STEPS.key);
        Self {
            label: variant.label.clone(),
            runs: variant.runs(),
            space: variant.world.world.space().clone(),
            curves: family.curves.iter().map(|kind| kind.name.into()).collect(),
            x_unit: family.round_name.filter(|_| !counts_steps).unwrap_or(family.step_name).into(),
        }
    }
}

fn describe(convention: Convention, russell_norvig: bool) -> &'static str {
    match (convention, russell_norvig) {
        (Convention::State, true) => "reward R(s) in each state",
        (Convention::State, false) => "reward in each state",
        (Convention::Action, _) => "reward for each action",
        (Convention::Arrival, _) => "reward on arrival",
    }
}

fn fingerprint(study: &Study) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (key, value) in study.complete.keys.iter().filter(|(key, _)| !["step", "view"].contains(&key.as_str())) {
        (key, value.to_string()).hash(&mut hasher);
    }
    study.complete.bulk.hash(&mut hasher);
    hasher.finish()
}
