//! What can stand in a board's plot area.

use qboard_engine::catalogue::WORLDS;
use qboard_engine::curves::Measure;
use qboard_engine::parameter::{GAMMA, Kind, Parameter};
use serde::{Deserialize, Serialize};

use crate::catalogue::listings::{LOG, MODEL, RANKING, ROUNDS, SIDE_BY_SIDE};
use crate::catalogue::{Author, CurveKind, LOSS, Scale, curve_names};
use crate::scenario::Key;
use crate::variant::{Source, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    /// The plot's name in a scenario's `view`.
    pub name: String,
    pub tab: String,
    pub caption: String,
    pub kind: PlotKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PlotKind {
    /// The curve that has the plot's name, over time.
    Curve(Scale),
    /// The summary of the named curve, against the swept setting.
    Study(String, Scale),
    /// The optimal policy as a setting varies: the one at this index in [`varied_parameters`].
    Varies(Key, usize),
    /// The table that has the plot's name. It comes from the frame, or is made from the results.
    Listing,
    /// How often each arm has been pulled in the watched run.
    Pulls,
    /// How the final regret varies from run to run.
    Spread,
}

const PULLS: &str = "pulls";
const SPREAD: &str = "spread";

/// The plots for the watched variant, the default first.
pub fn of(variants: &[Variant], watch: usize, hides_model: bool) -> Vec<Plot> {
    let plot = |name: &str, tab: &str, caption: &str, kind| Plot {
        name: name.into(),
        tab: tab.into(),
        caption: caption.into(),
        kind,
    };
    let (watched, mut plots) = (&variants[watch], Vec::new());
    let (capabilities, mut curves) = (watched.capabilities(), watched.curves());
    if let Some(swept) = variants.iter().find_map(|variant| variant.swept.as_ref()) {
        for CurveKind { name, tab, caption, measure: Measure { scale, .. } } in &curves {
            let summary = if *scale == Scale::Total { "at the end" } else { "averaged over the run" };
            let (tab, caption) = (format!("{tab} by {}", swept.symbol), format!("{caption}, {summary}"));
            plots.push(plot(&study_name(name), &tab, &caption, PlotKind::Study((*name).into(), *scale)));
        }
    }
    // Choosing this plot is what turns its measuring on.
    if capabilities.is_some_and(|capabilities| !capabilities.is_passive)
        && curves.iter().all(|kind| kind.name != LOSS.name)
    {
        curves.push(&LOSS);
    }
    plots
        .extend(curves.iter().map(|kind| plot(kind.name, kind.tab, kind.caption, PlotKind::Curve(kind.measure.scale))));
    for (index, (key, parameter)) in varied_parameters(watched).into_iter().enumerate() {
        let symbol = parameter.symbol.unwrap_or(parameter.key);
        let caption = format!("Where the best policy changes with {symbol}");
        plots.push(plot(parameter.key, &format!("By {symbol}"), &caption, PlotKind::Varies(key, index)));
    }
    let (author, has_baselines) =
        (watched.algorithm.author(), variants.iter().all(|variant| variant.entry == 0 && variant.swept.is_none()));
    if author == Some(Author::Reader) && hides_model {
        return vec![plot(LOG, "Log", "What has happened", PlotKind::Listing)];
    } else if watched.algorithm.family().for_bandits {
        plots.push(plot(PULLS, "By arm", "Pulls of each arm so far", PlotKind::Pulls));
        plots.extend(
            (watched.runs() > 1).then(|| plot(SPREAD, "Spread", "Share of runs by final regret", PlotKind::Spread)),
        );
    }
    if has_baselines && let Some(author) = author {
        plots.insert(1, plot(RANKING, "Ranking", "Among the built-in strategies", PlotKind::Listing));
        if author == Author::Code {
            plots.insert(0, plot(ROUNDS, "Rounds", "Each round against the reference", PlotKind::Listing));
        }
    }
    let Some(capabilities) = capabilities else { return plots };
    let mut list = |name, tab, caption, leads: bool| {
        plots.insert(if leads { 0 } else { plots.len() }, plot(name, tab, caption, PlotKind::Listing));
    };
    if capabilities.learns_model {
        list(MODEL, "Model", "The learned model", variants.len() == 1 && !capabilities.keeps_q);
    }
    let is_typed = matches!(watched.source(), Source::Moves(_) | Source::Trials(..));
    list(LOG, "Log", "What has happened", is_typed);
    if are_side_by_side(variants) {
        list(SIDE_BY_SIDE, "Side by side", "Each method’s estimates", is_typed);
    }
    plots
}

/// The parameters that get a plot of where the best policy changes: for a planner on a small model, the discount and
/// the world's first slider, or each parameter that a world of one's own declares.
pub fn varied_parameters(variant: &Variant) -> Vec<(Key, Parameter)> {
    // Every point of such a plot takes a whole solve.
    const MOST_TRANSITIONS: usize = 6000;
    let is_small = variant.world.world.mdp().is_some_and(|mdp| mdp.outcome_count() <= MOST_TRANSITIONS);
    let mut given = variant.world.given_parameters().iter();
    let first = given.find(|parameter| matches!(parameter.kind, Kind::Number { slider: Some(_), .. }));
    let of_world = first.into_iter().chain(variant.world.own_parameters());
    let all =
        [(Key::Top(GAMMA.key.into()), GAMMA)].into_iter().chain(of_world.map(|&own| (Key::World(own.key.into()), own)));
    if is_small && variant.algorithm.family().plans { all.collect() } else { Vec::new() }
}

/// Whether the variants are a few passive learners in one world, whose estimates can share a table.
pub fn are_side_by_side(variants: &[Variant]) -> bool {
    let fits = |variant: &Variant| {
        variant.capabilities().is_some_and(|capabilities| capabilities.is_passive)
            && std::rc::Rc::ptr_eq(&variant.world, &variants[0].world)
    };
    (2..=4).contains(&variants.len()) && variants.iter().all(fits)
}

fn study_name(curve: &str) -> String {
    format!("{curve}_study")
}

/// Every name that a plot can have.
pub(crate) fn names() -> Vec<String> {
    let settings = WORLDS.iter().flat_map(|world| world.about.parameters).map(|parameter| parameter.key);
    let plain =
        curve_names().chain(settings).chain([GAMMA.key, LOG, MODEL, SIDE_BY_SIDE, ROUNDS, RANKING, PULLS, SPREAD]);
    plain.map(str::to_owned).chain(curve_names().map(study_name)).collect()
}
