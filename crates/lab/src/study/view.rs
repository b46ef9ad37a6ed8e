//! The `view` of a scenario: presentation, which never changes a result.

use qboard_engine::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{MAX_VARIANTS, Variant};
use crate::json::At;
use crate::simulation::Gaze;
use crate::{json, plots};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub title: Option<String>,
    pub theme: Theme,
    pub notation: Notation,
    /// The variant whose first run is played.
    pub watch: usize,
    /// An index into its plots.
    pub plot: usize,
    /// The state that the reader has picked.
    pub cell: Option<usize>,
    /// Whether a table stands in for the picture.
    pub table: bool,
    /// What a learner's picture shows.
    pub show: Lens,
    /// Whether the picture keeps back what the learner has not seen, or the true means of arms.
    pub hide_model: bool,
    /// Steps a second while playing.
    pub speed: Option<f64>,
    /// For each of [`View::PANELS`], whether it is left out.
    pub hides: [bool; 10],
    pub autoplay: bool,
    /// How many stops the clicker has.
    pub stops: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Theme {
    /// Follows the `color-scheme` of the page.
    #[default]
    Auto,
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notation {
    /// The book whose reward convention the world follows.
    #[default]
    Auto,
    RussellNorvig,
    SuttonBarto,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lens {
    /// Or the values, for a learner that has no Q.
    #[default]
    Q,
    Values,
    Visits,
    Traces,
    Error,
    /// Where the greedy action is not a best one.
    Wrong,
}

impl Lens {
    pub const ALL: [Self; 6] = [Self::Q, Self::Values, Self::Visits, Self::Traces, Self::Error, Self::Wrong];
    pub const NAMES: [&str; 6] = ["q", "values", "visits", "traces", "error", "wrong"];
    pub const TITLES: [&str; 6] = ["Q values", "Values", "Visits", "Traces", "Error", "Wrong actions"];
}

impl Theme {
    pub const ALL: [Self; 3] = [Self::Auto, Self::Light, Self::Dark];
    pub const NAMES: [&str; 3] = ["auto", "light", "dark"];
    pub const TITLES: [&str; 3] = ["Follow the page", "Light", "Dark"];
}

impl Notation {
    pub const ALL: [Self; 3] = [Self::Auto, Self::RussellNorvig, Self::SuttonBarto];
    pub const NAMES: [&str; 3] = ["auto", "russell-norvig", "sutton-barto"];
    pub const TITLES: [&str; 3] = ["To suit the world", "Russell and Norvig", "Sutton and Barto"];
}

impl View {
    pub const KEYS: [&str; 13] = [
        "table",
        "title",
        "theme",
        "notation",
        "watch",
        "plot",
        "cell",
        "show",
        "hide_model",
        "speed",
        "panels",
        "autoplay",
        "stops",
    ];
    pub const PANELS: [&str; 10] =
        ["title", "picture", "explanation", "plot", "transport", "sliders", "quiz", "edit", "settings", "share"];
    /// The keys that can also stand alone, as attributes or in a link.
    pub const ATTRIBUTES: [&str; 2] = ["theme", "notation"];
    pub const MAX_SPEED: f64 = 1e7;

    /// For one of [`Self::PANELS`].
    pub fn shows(&self, panel: &str) -> bool {
        Self::PANELS.into_iter().zip(self.hides).all(|(name, hides)| name != panel || !hides)
    }

    pub fn gaze(&self) -> Gaze {
        Gaze { notation: self.notation, picked: self.cell, lens: self.show, hides_model: self.hide_model }
    }

    pub(super) fn read(view: &Value, variants: &[Variant]) -> Result<Self> {
        let keys = json::object(view)?;
        json::only_keys(keys, &Self::KEYS)?;
        let option = |key, names: &[&'static str]| {
            json::optional(keys, key, |name| json::option(name, key, names.iter().copied()))
                .map(Option::unwrap_or_default)
        };
        // A sweep has fewer variants when the algorithm on show does not have its setting.
        let last = variants.len() - 1;
        let most =
            if variants.iter().any(|variant| variant.written.contains_key("sweep")) { MAX_VARIANTS } else { last };
        let watch = json::optional(keys, "watch", |index| json::count(index, (0, most as u64)))?;
        let watch = last.min(watch.unwrap_or(0) as usize);
        let hide_model = json::optional(keys, "hide_model", json::switch)?.unwrap_or(false);
        let (plots, states) = (plots::of(variants, watch, hide_model), &variants[watch].world.world.space().states);
        // Any other plot may have been on show before an edit took it away.
        let others = plots::names();
        let names = plots.iter().map(|plot| &plot.name).chain(&others).map(String::as_str);
        let plot = json::optional(keys, "plot", |name| json::option(name, "plot", names))?;
        let mut hides = [keys.contains_key("panels"); 10];
        for name in json::optional(keys, "panels", json::list)?.unwrap_or_default() {
            hides[json::option(name, "panel", Self::PANELS.into_iter()).at("panels")?] = false;
        }
        Ok(Self {
            hides,
            autoplay: json::optional(keys, "autoplay", json::switch)?.unwrap_or(false),
            stops: json::optional(keys, "stops", json::list)?.map_or(0, <[_]>::len),
            title: json::optional(keys, "title", json::text)?.map(str::to_owned),
            theme: Theme::ALL[option("theme", &Theme::NAMES)?],
            notation: Notation::ALL[option("notation", &Notation::NAMES)?],
            watch,
            plot: plot.filter(|&plot| plot < plots.len()).unwrap_or(0),
            cell: json::optional(keys, "cell", |name| json::option(name, "state", states.iter()))?,
            table: json::optional(keys, "table", json::switch)?.unwrap_or(false),
            show: Lens::ALL[option("show", &Lens::NAMES)?],
            hide_model,
            speed: json::optional(keys, "speed", |speed| json::number(speed, (0.1, Self::MAX_SPEED)))?,
        })
    }
}
