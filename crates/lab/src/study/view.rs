//! The view of a scenario, with its names looked up in the watched variant.

use std::rc::Rc;

use qboard_engine::Result;
use qboard_engine::expr::Part;
use qboard_engine::worlds::Cell;
use qboard_formats::json::{self, At};
use serde::{Deserialize, Serialize};

use crate::plots;
use crate::scenario::{Depiction, Lens, Notation, Panel, Quiz, Scenario, Theme};
use crate::variant::Variant;

/// The most states of a world that is drawn several times over.
const MOST_STATES_IN_PANELS: usize = 2500;
const MOST_METHODS_IN_PANELS: usize = 6;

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
    pub picture: Depiction,
    /// Those that the reader can choose among.
    pub depictions: Vec<Depiction>,
    pub nodes: Vec<(Part, (f64, f64))>,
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
    pub picture: Depiction,
    pub hides_model: bool,
}

impl View {
    pub fn shows(&self, panel: Panel) -> bool {
        self.panels.as_ref().is_none_or(|panels| panels.contains(&panel))
    }

    pub fn options(&self) -> ViewOptions {
        let Self { notation, cell: picked, show: lens, picture, hide_model: hides_model, .. } = *self;
        ViewOptions { notation, picked, lens, picture, hides_model }
    }

    pub(super) fn of(scenario: &Scenario, variants: &[Variant]) -> Result<Self> {
        let (view, last) = (&scenario.view, variants.len() - 1);
        // A sweep has fewer variants when the algorithm on show does not have its setting.
        if scenario.compare.iter().chain([&scenario.shared]).all(|entry| entry.sweep.is_none()) {
            json::count(&view.watch.into(), (0, last as u64)).at("watch")?;
        }
        let watch = view.watch.min(last);
        let (plots, space) = (plots::of(variants, watch, view.hide_model), variants[watch].world.world.space());
        let depictions = depictions(variants, &variants[watch], view.hide_model);
        // The point of a comparison on a cliff is which way each method goes.
        let has_cliff = variants[watch].world.world.layout().is_some_and(|layout| {
            depictions.contains(&Depiction::Routes)
                && layout.map.cells.iter().any(|cell| matches!(cell, Cell::Cliff(_)))
        });
        let picture = view.picture.or((has_cliff && view.show.is_none()).then_some(Depiction::Routes));
        let find_plot = |name: &str| {
            // Any other plot may have been on show before an edit took it away.
            let others = plots::names();
            let names = plots.iter().map(|plot| &plot.name).chain(&others).map(String::as_str);
            json::option(&name.into(), "plot", names)
        };
        let find_state = |name: &str| json::option(&name.into(), "state", space.states.iter());
        let plot = view.plot.as_deref().map(find_plot).transpose().at("plot")?;
        Ok(Self {
            title: view.title.clone(),
            theme: view.theme,
            notation: view.notation,
            watch,
            plot: plot.filter(|&plot| plot < plots.len()).unwrap_or(0),
            cell: view.cell.as_deref().map(find_state).transpose().at("cell")?,
            table: view.table,
            show: view.show.unwrap_or(if variants[watch].algorithm.family().plans { Lens::Values } else { Lens::Q }),
            picture: picture.filter(|picture| depictions.contains(picture)).unwrap_or_default(),
            depictions,
            nodes: view.nodes.iter().filter_map(|node| Some((node.part(space)?, node.place))).collect(),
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

/// The pictures that can be drawn of the `watched` variant.
fn depictions(variants: &[Variant], watched: &Variant, hides_model: bool) -> Vec<Depiction> {
    let Some(mdp) = watched.world.world.mdp() else { return vec![Depiction::World] };
    let (layout, plans) = (watched.world.world.layout(), watched.algorithm.family().plans);
    let is_small = mdp.state_count() <= MOST_STATES_IN_PANELS;
    let looks_the_same = |other: &Variant| {
        Rc::ptr_eq(&other.world, &watched.world) || layout.is_some() && other.world.world.layout() == layout
    };
    let compares =
        is_small && (2..=MOST_METHODS_IN_PANELS).contains(&variants.len()) && variants.iter().all(looks_the_same);
    let applies = |depiction: &Depiction| match depiction {
        Depiction::World => true,
        Depiction::Routes => compares && layout.is_some() && !hides_model,
        Depiction::SideBySide => compares,
        Depiction::Sweeps => plans && is_small,
        Depiction::Backup => plans,
    };
    Depiction::ALL.into_iter().filter(applies).collect()
}
