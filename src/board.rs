//! The components of a board. They show a [`Driver`]'s state and pass the reader's actions back to it.

mod canvas;
mod controls;
mod explanation;
mod icons;
mod math;
mod panel;
mod picture;
mod plot;
mod readings;
mod resize;
mod settings;
mod share;
mod transport;

use qboard_engine::expr::Part;
use qboard_lab::explanation::Link;
use qboard_lab::study::Theme;
use yew::prelude::*;

use crate::driver::{Driver, Work};

#[derive(Properties, PartialEq)]
pub struct BoardProps {
    pub driver: Driver,
    /// The page that links open.
    pub site: AttrValue,
}

/// What the reader points at, so that its counterpart can light up.
#[derive(Clone, PartialEq)]
enum Pointed {
    Term(Link),
    Part(Part),
}

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Settings,
    Share,
}

#[function_component]
pub fn Board(BoardProps { driver, site }: &BoardProps) -> Html {
    let redraw = use_force_update();
    use_memo((), |()| driver.watch(Callback::from(move |()| redraw.force_update())));
    let pointed = use_state_eq(|| None::<Pointed>);
    let panel = use_state_eq(|| None::<Panel>);
    // A short board has room for only one of the explanation and the plot.
    let prefers_plot = use_state_eq(|| false);
    let state = driver.state().clone();

    let theme = Theme::NAMES[state.view.theme as usize];
    let alert =
        state.error.as_ref().map(|message| html! { <p class="alert" role="alert" tabindex="0">{ message }</p> });
    // As an `Option` it would change the number of children, and Yew would rebuild its neighbours.
    let alert = alert.unwrap_or_default();
    let Some((outline, frame)) = &state.shown else {
        return html! { <section class="board empty" data-theme={theme} aria-label="Qboard">{ alert }{ work(driver, state.work) }</section> };
    };
    // A term from an earlier frame may name parts that this world does not have.
    let pointed_now = (*pointed).clone().filter(|pointed| picture::exists(pointed, &outline.watched().space));
    let on_point = {
        let pointed = pointed.setter();
        Callback::from(move |target| pointed.set(target))
    };
    let toggle = |which: Panel, label: &'static str| {
        let (panel, is_open) = (panel.setter(), *panel == Some(which));
        let onclick = move |_| panel.set((!is_open).then_some(which));
        html! { <button aria-expanded={is_open.to_string()} {onclick}>{ label }</button> }
    };
    let close = {
        let panel = panel.setter();
        Callback::from(move |()| panel.set(None))
    };
    let swap = {
        let prefers_plot = prefers_plot.clone();
        move |_| prefers_plot.set(!*prefers_plot)
    };
    let is_wide = outline.layout.as_ref().is_some_and(|layout| layout.width > 2 * layout.height());
    let class =
        classes!("board", outline.family.clone(), is_wide.then_some("wide"), prefers_plot.then_some("prefers-plot"));

    html! {
        <section {class} data-theme={theme} aria-label={format!("{} on {}", outline.title, outline.subtitle)}>
            <header>
                <div class="titles">
                    <h2>{ &outline.title }</h2>
                    <p>{ &outline.subtitle }{ for outline.convention.iter().map(|words| format!(" · {words}")) }</p>
                </div>
                <button class="swap" onclick={swap}>{ if *prefers_plot { "Rule" } else { "Plot" } }</button>
                { toggle(Panel::Settings, "Settings") }
                { toggle(Panel::Share, "Share") }
            </header>
            <div class="body">
                { match *panel {
                    Some(Panel::Settings) => settings::view(driver, &state, outline, close),
                    Some(Panel::Share) => html! { <share::Share link={qboard_lab::link::to_page(site, &driver.scenario())} {close} /> },
                    None => html! {},
                } }
                <picture::Picture
                    shown={picture::Shown(outline.clone(), frame.clone())}
                    picked={state.view.cell}
                    pointed={pointed_now.clone()}
                    on_point={on_point.clone()}
                    driver={driver.clone()}
                />
                <div class="side" inert={panel.is_some()}>
                    <explanation::Explanation shown={picture::Shown(outline.clone(), frame.clone())} pointed={pointed_now} {on_point} quiet={state.playing} />
                    { plot::view(driver, &state, outline, frame) }
                </div>
            </div>
            { alert }
            <footer>
                { transport::view(driver, &state, outline, frame) }
                <div class="dials">{ controls::featured(driver, &state, outline) }{ work(driver, state.work) }</div>
            </footer>
        </section>
    }
}

/// Progress and a way to stop, for work that is taking a while.
fn work(driver: &Driver, work: Work) -> Html {
    match work {
        Work::Idle => html! {},
        Work::Busy(progress) => html! {
            <div class="work">
                <progress aria-label="Computing" value={(progress > 0.0).then(|| progress.to_string())} />
                <button onclick={on(driver, Driver::stop)}>{ "Cancel" }</button>
            </div>
        },
        Work::Stopped => html! {
            <div class="work"><span>{ "Cancelled" }</span><button onclick={on(driver, Driver::resume)}>{ "Run again" }</button></div>
        },
    }
}

/// An event handler that calls the driver.
fn on<E: 'static>(driver: &Driver, action: impl Fn(&Driver) + 'static) -> Callback<E> {
    let driver = driver.clone();
    Callback::from(move |_| action(&driver))
}

/// An event handler that passes on only what `filter` lets through.
fn only<E: 'static, T: 'static>(callback: &Callback<T>, filter: impl Fn(E) -> Option<T> + 'static) -> Callback<E> {
    let callback = callback.clone();
    Callback::from(move |event| filter(event).into_iter().for_each(|value| callback.emit(value)))
}

/// A finger leaves as soon as it lifts, and what it tapped should stay lit.
fn on_leave(on_point: &Callback<Option<Pointed>>) -> Callback<PointerEvent> {
    only(on_point, |event: PointerEvent| (event.pointer_type() != "touch").then_some(None))
}
