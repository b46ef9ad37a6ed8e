//! The `view` of a scenario: presentation, which never changes a result.

use qboard_engine::{Error, Result, fail};
use qboard_formats::json::{self, At, Object};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{MAX_VARIANTS, PlacedNode, Stop};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewSettings {
    pub title: Option<String>,
    pub theme: Theme,
    pub notation: Notation,
    /// The variant whose first run is played.
    pub watch: usize,
    /// The name of the plot on show.
    pub plot: Option<String>,
    /// The name of the state that the reader has picked.
    pub cell: Option<String>,
    /// Whether a table stands in for the picture.
    pub table: bool,
    /// The numbers that the picture shows. By default a planner shows its values, and a learner its Q.
    pub show: Option<Lens>,
    pub picture: Option<Depiction>,
    /// The nodes of a graph that have been dragged.
    pub nodes: Vec<PlacedNode>,
    /// Whether the picture keeps back what the learner has not seen, or the true means of arms.
    pub hide_model: bool,
    /// Steps a second while playing.
    pub speed: Option<f64>,
    /// The panels that show; `None` for all.
    pub panels: Option<Vec<Panel>>,
    pub autoplay: bool,
    pub stops: Vec<Stop>,
    /// The copy of the site that Share makes links to.
    pub site: Option<String>,
    pub quiz: Quiz,
    /// How often the part of a grid that is on show has been halved.
    pub zoom: u32,
}

/// Whether Quiz me is open, and what it asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quiz {
    #[default]
    Closed,
    /// It asks whatever suits the run best.
    Open,
    /// It asks the kind of question that has this index in [`Self::KINDS`].
    Of(usize),
}

impl Quiz {
    pub const KINDS: [&str; 5] = ["backup", "update", "greedy", "return", "arm"];

    fn read(value: &Value) -> Result<Self> {
        Ok(match value {
            Value::Bool(false) => Self::Closed,
            Value::Bool(true) => Self::Open,
            _ => Self::Of(json::option(value, "question", Self::KINDS.into_iter())?),
        })
    }

    fn to_json(self) -> Value {
        if let Self::Of(kind) = self { Self::KINDS[kind].into() } else { (self == Self::Open).into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Panel {
    Title,
    Picture,
    Explanation,
    Plot,
    Transport,
    Sliders,
    Quiz,
    Edit,
    Settings,
    Share,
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

/// What stands in the picture's place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Depiction {
    #[default]
    World,
    /// The greedy route of each method in a comparison, on one grid.
    Routes,
    /// A small picture for each method in a comparison.
    SideBySide,
    /// A small picture for each of several sweeps of a planner.
    Sweeps,
    /// The backup diagram of the picked state.
    Backup,
}

impl Depiction {
    pub const ALL: [Self; 5] = [Self::World, Self::Routes, Self::SideBySide, Self::Sweeps, Self::Backup];
    pub const NAMES: [&str; 5] = ["world", "routes", "side-by-side", "sweeps", "backup"];
    pub const TITLES: [&str; 5] = ["World", "Routes", "Side by side", "Sweeps", "Backup diagram"];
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

impl Panel {
    pub const ALL: [Self; 10] = {
        use Panel::*;
        [Title, Picture, Explanation, Plot, Transport, Sliders, Quiz, Edit, Settings, Share]
    };
    pub const NAMES: [&str; 10] =
        ["title", "picture", "explanation", "plot", "transport", "sliders", "quiz", "edit", "settings", "share"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl ViewSettings {
    pub const KEYS: [&str; 18] = [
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
        "site",
        "quiz",
        "zoom",
        "picture",
        "nodes",
    ];
    /// The keys that can also stand alone, as attributes or in a link.
    pub const ATTRIBUTES: [&str; 2] = ["theme", "notation"];
    pub const MAX_SPEED: f64 = 1e7;

    pub fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        if !Self::KEYS.contains(&key) {
            return Err(Error::unknown("key", key, &mut Self::KEYS.into_iter()));
        }
        self.set_known(key, value).at(key)
    }

    fn set_known(&mut self, key: &str, value: &Value) -> Result<()> {
        let option = |names: &[&'static str]| json::option(value, key, names.iter().copied());
        let text = || json::text(value).map(str::to_owned);
        match key {
            "title" => self.title = Some(text()?),
            "theme" => self.theme = Theme::ALL[option(&Theme::NAMES)?],
            "notation" => self.notation = Notation::ALL[option(&Notation::NAMES)?],
            "watch" => self.watch = json::count(value, (0, MAX_VARIANTS as u64))? as usize,
            "plot" => self.plot = Some(text()?),
            "cell" => self.cell = Some(text()?),
            "quiz" => self.quiz = Quiz::read(value)?,
            "zoom" => self.zoom = json::count(value, (0, 20))? as u32,
            "table" => self.table = json::switch(value)?,
            "show" => self.show = Some(Lens::ALL[option(&Lens::NAMES)?]),
            "picture" => self.picture = Some(Depiction::ALL[option(&Depiction::NAMES)?]),
            "nodes" => self.nodes = PlacedNode::read_all(value)?,
            "hide_model" => self.hide_model = json::switch(value)?,
            "speed" => self.speed = Some(json::number(value, (0.1, Self::MAX_SPEED))?),
            "panels" => self.panels = Some(json::list(value)?.iter().map(read_panel).collect::<Result<_>>()?),
            "autoplay" => self.autoplay = json::switch(value)?,
            "stops" => self.stops = Stop::read_all(value)?,
            _ => self.site = Some(read_site(json::text(value)?)?),
        }
        Ok(())
    }

    /// Puts `key` back to its default.
    pub fn unset(&mut self, key: &str) -> Result<()> {
        let mut keys = self.to_json();
        keys.shift_remove(key);
        *self = Self::default();
        keys.iter().try_for_each(|(key, value)| self.set(key, value))
    }

    /// The keys that do not have their defaults.
    pub fn to_json(&self) -> Object {
        let option = |names: &[&str], index: usize| (index > 0).then(|| names[index].into());
        let switch = |is_on: bool| is_on.then_some(Value::Bool(true));
        let values = [
            switch(self.table),
            self.title.as_deref().map(Value::from),
            option(&Theme::NAMES, self.theme as usize),
            option(&Notation::NAMES, self.notation as usize),
            (self.watch > 0).then(|| self.watch.into()),
            self.plot.as_deref().map(Value::from),
            self.cell.as_deref().map(Value::from),
            self.show.map(|lens| Lens::NAMES[lens as usize].into()),
            switch(self.hide_model),
            self.speed.map(json::from_number),
            self.panels.as_ref().map(|panels| panels.iter().map(|panel| panel.name()).collect()),
            switch(self.autoplay),
            (!self.stops.is_empty()).then(|| self.stops.iter().map(Stop::to_json).collect()),
            self.site.as_deref().map(Value::from),
            (self.quiz != Quiz::Closed).then(|| self.quiz.to_json()),
            (self.zoom > 0).then(|| self.zoom.into()),
            self.picture.map(|depiction| Depiction::NAMES[depiction as usize].into()),
            (!self.nodes.is_empty()).then(|| self.nodes.iter().map(PlacedNode::to_json).collect()),
        ];
        Self::KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
    }
}

fn read_panel(name: &Value) -> Result<Panel> {
    Ok(Panel::ALL[json::option(name, "panel", Panel::NAMES.into_iter())?])
}

/// Reads the address of a site. One that was typed without a scheme gets `https://`.
fn read_site(typed: &str) -> Result<String> {
    let (scheme, rest) = typed.trim().split_once("://").unwrap_or(("https", typed.trim()));
    let scheme = scheme.to_ascii_lowercase();
    if rest.is_empty() || !["https", "http", "file"].contains(&scheme.as_str()) {
        fail!("expected the address of a copy of Qboard, such as https://example.org/qboard/");
    } else if rest.contains(['#', '?', ' ']) {
        fail!("the address must not contain \"#\", \"?\" or a space; give only the part before that");
    }
    Ok(format!("{scheme}://{rest}"))
}
