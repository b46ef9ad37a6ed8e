//! The view of a scenario, with its names looked up in the watched variant.

use qboard_engine::Result;
use qboard_formats::json::{self, At};
use serde::{Deserialize, Serialize};

use crate::plots;
use crate::scenario::{Lens, Notation, Panel, Quiz, Scenario, Theme};
use crate::variant::Variant;

/// See [`ViewSettings`](crate::scenario::ViewSettings) for what each field means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub title: Option<String>,
    pub theme: Theme,
    pub notation: Notation,
    /// An index into the variants.
    pub watch: usize,
    /// An index into the watched variant's plots.
    pub plot: usize,
    /// An index into its states.
    pub cell: Option<usize>,
    pub table: bool,
    pub show: Lens,
    pub hide_model: bool,
    pub speed: Option<f64>,
    pub panels: Option<Vec<Panel>>,
    pub autoplay: bool,
    /// How many stops the clicker has.
    pub stops: usize,
    pub quiz: Quiz,
    pub zoom: u32,
}

/// The part of a view that decides what a frame contains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ViewOptions {
    pub notation: Notation,
    /// The state whose update is explained, if the reader has picked one.
    pub picked: Option<usize>,
    pub lens: Lens,
    pub hides_model: bool,
}

impl View {
    pub fn shows(&self, panel: Panel) -> bool {
        self.panels.as_ref().is_none_or(|panels| panels.contains(&panel))
    }

    pub fn options(&self) -> ViewOptions {
        ViewOptions { notation: self.notation, picked: self.cell, lens: self.show, hides_model: self.hide_model }
    }

    pub(super) fn of(scenario: &Scenario, variants: &[Variant]) -> Result<Self> {
        let (view, last) = (&scenario.view, variants.len() - 1);
        // A sweep has fewer variants when the algorithm on show does not have its setting.
        if scenario.compare.iter().chain([&scenario.shared]).all(|entry| entry.sweep.is_none()) {
            json::count(&view.watch.into(), (0, last as u64)).at("watch")?;
        }
        let watch = view.watch.min(last);
        let (plots, states) =
            (plots::of(variants, watch, view.hide_model), &variants[watch].world.world.space().states);
        let find_plot = |name: &str| {
            // Any other plot may have been on show before an edit took it away.
            let others = plots::names();
            let names = plots.iter().map(|plot| &plot.name).chain(&others).map(String::as_str);
            json::option(&name.into(), "plot", names)
        };
        let find_state = |name: &str| json::option(&name.into(), "state", states.iter());
        let plot = view.plot.as_deref().map(find_plot).transpose().at("plot")?;
        Ok(Self {
            title: view.title.clone(),
            theme: view.theme,
            notation: view.notation,
            watch,
            plot: plot.filter(|&plot| plot < plots.len()).unwrap_or(0),
            cell: view.cell.as_deref().map(find_state).transpose().at("cell")?,
            table: view.table,
            show: view.show,
            hide_model: view.hide_model,
            speed: view.speed,
            panels: view.panels.clone(),
            autoplay: view.autoplay,
            stops: view.stops.len(),
            quiz: view.quiz,
            zoom: view.zoom,
        })
    }
}
