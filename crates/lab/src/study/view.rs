//! The `view` of a scenario: presentation, which never changes a result.

use qboard_engine::Result;
use qboard_engine::catalogue::WORLDS;
use qboard_engine::parameter::GAMMA;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Variant;
use crate::json;
use crate::simulation::InFamily;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub title: Option<String>,
    pub theme: Theme,
    pub notation: Notation,
    /// The variant whose first run is played.
    pub watch: usize,
    /// An index into its curves, followed by the parameters that can be varied.
    pub plot: usize,
    /// The state that the reader has picked.
    pub cell: Option<usize>,
    /// Whether a table stands in for the picture.
    pub table: bool,
    /// Steps a second while playing.
    pub speed: Option<f64>,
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

impl Theme {
    pub const ALL: [Self; 3] = [Self::Auto, Self::Light, Self::Dark];
    pub const NAMES: [&str; 3] = ["auto", "light", "dark"];
}

impl Notation {
    pub const ALL: [Self; 3] = [Self::Auto, Self::RussellNorvig, Self::SuttonBarto];
    pub const NAMES: [&str; 3] = ["auto", "russell-norvig", "sutton-barto"];
}

impl View {
    pub const KEYS: [&str; 8] = ["table", "title", "theme", "notation", "watch", "plot", "cell", "speed"];
    /// The keys that can also stand alone, as attributes or in a link.
    pub const ATTRIBUTES: [&str; 2] = ["theme", "notation"];
    pub const MAX_SPEED: f64 = 1e7;

    pub(super) fn read(view: &Value, variants: &[Variant]) -> Result<Self> {
        let keys = json::object(view)?;
        json::only_keys(keys, &Self::KEYS)?;
        let option = |key, names: [&'static str; 3]| {
            json::optional(keys, key, |name| json::option(name, key, names.into_iter())).map(Option::unwrap_or_default)
        };
        let watch = json::optional(keys, "watch", |index| json::count(index, (0, variants.len() as u64 - 1)))?;
        let watch = watch.unwrap_or(0) as usize;
        let (curves, states) = (variants[watch].algorithm.family().curves, &variants[watch].world.world.space().states);
        let swept = crate::sensitivity::parameters(&variants[watch]);
        let plots = curves.iter().map(|curve| curve.name).chain(swept.iter().map(|(_, parameter)| parameter.key));
        // These may have been on show before an edit made the model too large for them, or took the setting away.
        let plots = plots
            .chain([GAMMA.key])
            .chain(WORLDS.iter().flat_map(|world| world.about.parameters).map(|parameter| parameter.key));
        let plot = json::optional(keys, "plot", |name| json::option(name, "plot", plots))?;
        Ok(Self {
            title: json::optional(keys, "title", json::text)?.map(str::to_owned),
            theme: Theme::ALL[option("theme", Theme::NAMES)?],
            notation: Notation::ALL[option("notation", Notation::NAMES)?],
            watch,
            plot: plot.filter(|&plot| plot < curves.len() + swept.len()).unwrap_or(0),
            cell: json::optional(keys, "cell", |name| json::option(name, "state", states.iter()))?,
            table: json::optional(keys, "table", json::switch)?.unwrap_or(false),
            speed: json::optional(keys, "speed", |speed| json::number(speed, (0.1, Self::MAX_SPEED)))?,
        })
    }
}
