//! What a board needs to know about a scenario before any step is taken.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use qboard_engine::mdp::{ActionSpace, Convention};
use qboard_engine::worlds::{Layout, World};
use serde::{Deserialize, Serialize};

use crate::controls::{self, Control};
use crate::simulation::{InFamily, Position, Scale};
use crate::study::{Study, Variant, View};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The scenario with every default written out, as JSON.
    pub complete: String,
    /// The same for scenarios that differ only in `step` and `view`, and so have the same results.
    pub fingerprint: u64,
    pub variants: Vec<VariantOutline>,
    pub is_comparison: bool,
    pub view: View,
    pub opening: Position,
    // The rest describes the watched variant.
    pub family: String,
    pub title: String,
    pub subtitle: String,
    /// The reward convention, in words.
    pub convention: Option<String>,
    /// "U" or "V".
    pub value_symbol: String,
    pub step_name: String,
    pub round_name: Option<String>,
    pub layout: Option<Rc<Layout>>,
    pub plots: Vec<PlotOutline>,
    pub controls: Vec<Control>,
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
}

impl Outline {
    pub fn new(study: &Study) -> Self {
        let watched = &study.variants[study.view.watch];
        let family = watched.algorithm.family();
        let (convention, layout) = match &watched.world.world {
            World::Mdp { mdp, layout } => (Some(mdp.convention()), layout.clone()),
            World::Bandit(_) => (None, None),
        };
        let russell_norvig = convention.is_some_and(|convention| study.view.notation.is_russell_norvig(convention));
        let plots = family.curves.iter().map(|kind| PlotOutline {
            curve: kind.name.into(),
            tab: kind.tab.into(),
            caption: kind.caption.into(),
            scale: kind.scale,
        });
        Self {
            complete: study.complete.to_json(),
            fingerprint: fingerprint(study),
            variants: study.variants.iter().map(VariantOutline::new).collect(),
            is_comparison: study.is_comparison,
            view: study.view.clone(),
            opening: study.step.map_or(family.opening, Position::step),
            family: family.name.into(),
            title: study.view.title.clone().unwrap_or_else(|| watched.algorithm.about.title.into()),
            subtitle: watched.world.title.clone(),
            convention: convention.map(|convention| describe(convention, russell_norvig).into()),
            value_symbol: if russell_norvig { "U" } else { "V" }.into(),
            step_name: family.step_name.into(),
            round_name: family.round_name.map(Into::into),
            layout,
            plots: plots.collect(),
            controls: controls::for_variant(watched, &study.view),
        }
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
    hasher.finish()
}
