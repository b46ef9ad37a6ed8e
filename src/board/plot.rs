//! The plot, with a tab for each curve and its numbers as a table.

use crate::driver::{Driver, Move, Sight, State};
use qboard_engine::numeral::{fixed, short};
use qboard_grading::grade::{Grade, ranking};
use qboard_lab::catalogue::Position;
use qboard_lab::catalogue::listings::{RANKING, ROUNDS};
use qboard_lab::controls::Widget;
use qboard_lab::frame::{Frame, History, Picture};
use qboard_lab::outline::{Outline, VariantOutline};
use qboard_lab::plots::{Plot, PlotKind};
use qboard_lab::scenario::Key;
use qboard_lab::sensitivity::{Change, MOST_CHANGES};
use qboard_pictures::{PlotArea, PlotContent, PlotView, SensitivityView};
use yew::prelude::*;

use super::canvas::use_canvas;
use super::controls::{numbered_menu, slider};
use super::handlers::{group, on, option_button};
use super::listing::ListingTable;
use super::readings;

/// More plots than this get a menu.
const MOST_TABS: usize = 3;

/// Gathers what stands in the plot area, on the board and in figures.
pub fn area(state: &State, outline: &Outline, frame: &Frame) -> PlotArea {
    let plot = &outline.plots[chosen(state, outline)];
    let (method, content) = match &plot.kind {
        PlotKind::Varies(key, _) => {
            Some(("optimal value of the start, in bands of one policy".to_owned(), bands(state, key)))
        }
        PlotKind::Listing => listing(state, frame, &plot.name),
        _ => curves(state, outline, frame, plot),
    }
    .unwrap_or_default();
    let caption = match &frame.picture {
        Picture::Values(picture) => plot.caption.replace("exact", &picture.exact_name),
        _ => plot.caption.clone(),
    };
    PlotArea { caption, method, content }
}

fn chosen(state: &State, outline: &Outline) -> usize {
    state.view.plot.min(outline.plots.len() - 1)
}

pub fn view(driver: &Driver, state: &State, outline: &Outline, frame: &Frame) -> Html {
    let (chosen, PlotArea { caption, method, content }) = (chosen(state, outline), area(state, outline, frame));
    let content = match content {
        Some(PlotContent::Curves(view)) => html! { <Curves {view} /> },
        Some(PlotContent::Bands(view)) => changes(driver, state, view).unwrap_or_default(),
        Some(PlotContent::Listing(listing)) => html! { <ListingTable {listing} /> },
        None => html! {},
    };
    let tab = |(index, plot): (usize, &Plot)| {
        option_button(&plot.tab, index == chosen, on(driver, move |driver| driver.playback().look(Sight::Plot(index))))
    };
    let chooser = match outline.plots.len() {
        1 => html! {},
        2..=MOST_TABS => group("tabs", "Plot", outline.plots.iter().enumerate().map(tab).collect()),
        _ => numbered_menu(
            "Plot",
            chosen,
            &mut outline.plots.iter().map(|plot| &plot.tab[..]).enumerate(),
            driver,
            |driver, index| driver.playback().look(Sight::Plot(index)),
        ),
    };
    html! {
        <figure class="plot">
            <figcaption><span>{ caption }<small>{ method }</small></span>{ chooser }</figcaption>
            { content }
        </figure>
    }
}

fn listing(state: &State, frame: &Frame, name: &str) -> Option<(String, Option<PlotContent>)> {
    let results = state.results.as_ref();
    let listing = match name {
        RANKING => ranking(&results?.outcomes),
        ROUNDS => match results.and_then(|results| Grade::of(&results.outline, &results.outcomes)) {
            Some(grade) => grade.rounds(),
            None => return Some(("The reference pulls each arm once, and is then ε-greedy at 0.1.".into(), None)),
        },
        _ => frame.listings.iter().find(|listing| listing.name == name)?.clone(),
    };
    Some((listing.note.clone(), Some(PlotContent::Listing(listing))))
}

/// How the curves were made, and the curves.
fn curves(state: &State, outline: &Outline, frame: &Frame, plot: &Plot) -> Option<(String, Option<PlotContent>)> {
    let view = PlotView {
        results: state.results.clone()?,
        plot: plot.clone(),
        watch: outline.view.watch,
        x_unit: outline.watched().x_unit.clone(),
        x: frame.plot_x,
        ideal: frame.ideal.as_ref().filter(|(curve, _)| *curve == plot.name).map(|&(_, level)| level),
        history: match &frame.picture {
            Picture::Arms(picture) if plot.kind == PlotKind::Pulls => picture.history.clone(),
            _ => History::default(),
        },
    };
    let method = view.method()?;
    let is_left_out = |variant: &&VariantOutline| variant.x_unit != view.x_unit && !variant.plans && !view.is_study();
    let left_out = outline.variants.iter().filter(is_left_out).count();
    let left_out = (left_out > 0).then(|| format!("{left_out} not counted in {}s: watch to see", view.x_unit));
    let notes: Vec<_> = [method].into_iter().filter(|method| !method.is_empty()).chain(left_out).collect();
    Some((notes.join("; "), Some(PlotContent::Curves(view))))
}

fn bands(state: &State, key: &Key) -> Option<PlotContent> {
    let (_, found) = state.sensitivity.clone().filter(|(varied, _)| varied == key)?;
    let control = state.controls.iter().find(|control| control.key == *key)?;
    let Widget::Number { value: now, slider: Some((from, to, _)) } = control.widget else { return None };
    Some(PlotContent::Bands(SensitivityView { found, symbol: control.symbol.clone()?, span: (from, to), now }))
}

/// The bands, and a button for each border, which goes into the band after it.
fn changes(driver: &Driver, state: &State, view: SensitivityView) -> Option<Html> {
    let (key, found) = state.sensitivity.as_ref()?;
    let (now, _, set) = slider(driver, state.controls.iter().find(|control| control.key == *key)?)?;
    let current = found.changes.iter().rposition(|change| change.at < now);
    let border = |(index, change): (usize, &Change)| {
        let (setting, set, playback) = (found.setting_after(index), set.clone(), driver.playback());
        let cross = Callback::from(move |_| {
            set.emit(setting);
            // The borders are those of the final policy, which the arrows show only at the end of the run.
            playback.go(Move::To(Position::END));
        });
        html! { <span title={change.what.clone()}>{ option_button(&fixed(change.at, 6), Some(index) == current, cross) }</span> }
    };
    let told = match (current, found.changes.len()) {
        (_, 0) => "One policy is best throughout.".to_owned(),
        (None, _) => "Pick a border to cross it.".to_owned(),
        (Some(index), count) if index + 1 == count && count == MOST_CHANGES => {
            format!("Only the first {count} changes were looked for.")
        }
        (Some(index), _) => {
            format!("Last change, at {}: {}", fixed(found.changes[index].at, 6), found.changes[index].what)
        }
    };
    let borders =
        group("tabs borders", "Where the policy changes", found.changes.iter().enumerate().map(border).collect());
    Some(html! { <><Bands {view} />{ borders }<p class="aside">{ told }</p></> })
}

#[derive(Properties, PartialEq)]
struct BandsProps {
    view: SensitivityView,
}

#[function_component]
fn Bands(BandsProps { view }: &BandsProps) -> Html {
    let (canvas, _) = use_canvas(view.clone(), false);
    let rows = view
        .found
        .values
        .iter()
        .step_by(8)
        .map(|&(at, value)| (format!("{} {}", view.symbol, fixed(at, 2)), vec![short(value)]));
    html! { <><div class="easel"><canvas ref={canvas} aria-hidden="true" /></div>{ readings::hidden_table("Optimal value of the start", &mut { rows }) }</> }
}

#[derive(Properties, PartialEq)]
struct Props {
    view: PlotView,
}

#[function_component]
fn Curves(Props { view }: &Props) -> Html {
    let (canvas, _) = use_canvas(view.clone(), false);
    let table = use_memo(PlotView { x: 0.0, ..view.clone() }, |view| {
        let rows = view.series().into_iter().map(|series| {
            let (curve, last) = (&series.curve, series.curve.x.len() - 1);
            let cell = |index: usize| {
                let band = format!(", from {} to {}", short(curve.low[index]), short(curve.high[index]));
                format!(
                    "{} {}: {}{}",
                    view.x_name(),
                    curve.x[index],
                    short(curve.mean[index]),
                    if series.runs > 1 { &band } else { "" }
                )
            };
            let parts = last.clamp(1, 10);
            (series.label.to_owned(), (0..=parts).map(|part| cell(part * last / parts)).collect())
        });
        readings::hidden_table(&view.plot.caption, &mut { rows })
    });
    html! { <><div class="easel"><canvas ref={canvas} aria-hidden="true" /></div>{ (*table).clone() }</> }
}
