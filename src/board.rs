//! The components of a board. They show a [`Driver`]'s state and pass the reader's actions back to it.

pub mod aside;
mod brush;
mod canvas;
mod choosers;
mod class;
pub mod controls;
mod editor;
mod experience;
mod explanation;
pub mod fields;
pub mod files;
pub mod hand_ins;
pub mod handlers;
pub(crate) mod icons;
mod lab;
mod listing;
pub(crate) mod math;
pub mod mount_point;
mod opened_table;
mod panel;
mod picture;
pub(crate) mod plot;
pub mod poster;
pub(crate) mod question;
mod quiz;
mod readings;
mod resize;
mod settings;
pub mod share;
mod status;
mod studio;
mod transport;
mod value_table;

use std::rc::Rc;

use brush::Brush;
use qboard_engine::expr::Part;
use qboard_lab::editing::EditedWorld;
use qboard_lab::explanation::Link;
use qboard_lab::frame::Frame;
use qboard_lab::outline::Outline;
use qboard_lab::scenario::{Key, Panel, Quiz, Theme};
use yew::prelude::*;

use crate::driver::{Driver, Sight};

#[derive(Properties, PartialEq)]
pub struct BoardProps {
    pub driver: Driver,
    /// The page that links open.
    pub site: AttrValue,
    /// The playground's board begins with menus for the world and the method.
    #[prop_or_default]
    pub is_playground: bool,
}

/// A frame with its outline, compared by identity.
#[derive(Clone)]
struct Shown(Rc<Outline>, Rc<Frame>);

impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) && Rc::ptr_eq(&self.1, &other.1)
    }
}

/// What the reader points at, so that its counterpart can light up.
#[derive(Clone, PartialEq)]
enum Pointed {
    Term(Link),
    Part(Part),
}

/// A panel that a button in the header opens.
#[derive(Clone, Copy, PartialEq)]
enum Dialog {
    Quiz,
    Edit,
    Settings,
    Share,
    /// It has no button, and opens with a table.
    Table,
}

/// What a board remembers that is no part of its scenario.
#[derive(Clone, Default, PartialEq)]
struct Desk {
    /// Whether the quiz is open is part of the scenario, so it is never that.
    panel: Option<Dialog>,
    pointed: Option<Pointed>,
    brush: Brush,
    /// A short board has room for only one of the explanation and the plot.
    prefers_plot: bool,
    /// In the lab, the arms can take the editor's place.
    prefers_arms: bool,
    /// Whether Share has been opened. Its button then stays, even if the lecturer has left it out for her class.
    has_shared: bool,
    /// This counts the changes of the scenario that have loaded or failed to.
    revision: u32,
}

type DeskChange = Box<dyn FnOnce(&mut Desk)>;

impl Reducible for Desk {
    type Action = DeskChange;

    fn reduce(mut self: Rc<Self>, change: DeskChange) -> Rc<Self> {
        change(Rc::make_mut(&mut self));
        self
    }
}

#[function_component]
pub fn Board(BoardProps { driver, site, is_playground }: &BoardProps) -> Html {
    let redraw = use_force_update();
    let desk = use_reducer_eq(Desk::default);
    use_effect({
        let (driver, announced) = (driver.clone(), driver.announced());
        move || driver.rendered(announced)
    });
    // These stay the same from render to render, so that components whose data has not changed are skipped.
    let handlers = use_memo((), |()| {
        driver.watch(Callback::from(move |()| redraw.force_update()));
        let (dispatcher, driver) = (desk.dispatcher(), driver.clone());
        let change = Callback::from(move |change: DeskChange| dispatcher.dispatch(change));
        driver.watch_scenario(change.reform(|()| Box::new(|desk: &mut Desk| desk.revision += 1) as DeskChange));
        let on_point = change.reform(|pointed| Box::new(|desk: &mut Desk| desk.pointed = pointed) as DeskChange);
        let on_brush = change.reform(|brush| Box::new(move |desk: &mut Desk| desk.brush = brush) as DeskChange);
        let open = change.reform(move |panel: Option<Dialog>| {
            open_dialog(&driver, panel);
            Box::new(move |desk: &mut Desk| {
                desk.panel = panel.filter(|&panel| panel != Dialog::Quiz);
                desk.has_shared |= panel == Some(Dialog::Share);
            }) as DeskChange
        });
        let swap = change.reform(|_: MouseEvent| Box::new(|desk: &mut Desk| desk.prefers_plot ^= true) as DeskChange);
        let flip = change.reform(|_: MouseEvent| Box::new(|desk: &mut Desk| desk.prefers_arms ^= true) as DeskChange);
        (on_point, on_brush, open, swap, flip)
    });
    let (on_point, on_brush, open, swap, flip) = &*handlers;
    let state = driver.state().clone();

    let theme = Theme::NAMES[state.view.theme as usize];
    let (ondragover, ondrop) = files::drop_handlers(driver);
    let Some((outline, frame)) = &state.shown else {
        let mending = match (&state.table, editor::alone(driver, &state)) {
            (Some(table), _) => html! { <div class="panel">{ opened_table::view(driver, &state, table) }</div> },
            (_, Some(sheet)) => {
                html! { <div class="panel" onfocusin={open.reform(|_| Some(Dialog::Edit))}>{ sheet }</div> }
            }
            (_, None) => status::repair(driver, &state),
        };
        return html! {
            <section class="board empty" role="group" data-theme={theme} aria-label="Qboard" {ondragover} {ondrop}>
                { status::alert(driver, &state, &[]) }
                { mending }
                { status::work(driver, state.work) }
            </section>
        };
    };
    let (shown, code_task) = (Shown(outline.clone(), frame.clone()), outline.watched().code_task.as_ref());
    let (has_editor, has_quiz) = (has_editor(outline) && !outline.changes_in_time, has_quiz(outline, frame));
    let quiz = (state.view.quiz != Quiz::Closed).then_some(Dialog::Quiz);
    let table = state.table.as_ref().map(|_| Dialog::Table);
    let panel = if state.editing { Some(Dialog::Edit) } else { table.or(desk.panel).or(quiz) };
    let panel = panel.filter(|&panel| match panel {
        Dialog::Edit => has_editor,
        Dialog::Quiz => has_quiz,
        _ => true,
    });
    let students = if code_task.is_some() && panel.is_none() { state.class.as_ref() } else { None };
    // A term from an earlier frame may name parts that this world does not have.
    let pointed = desk.pointed.clone().filter(|pointed| picture::exists(pointed, &outline.watched().space));
    let is_unsolved = state.is_behind || state.draft(&Key::top("world")).is_some();
    let canvas = match &state.edited {
        Some(Ok(EditedWorld::Map(map))) => Some(picture::Painted(map.clone(), is_unsolved)),
        _ => None,
    };
    let after_closing = quiz.filter(|_| panel == Some(Dialog::Share));
    let toggle = |which: Dialog, label: &'static str| {
        let is_open = panel == Some(which);
        html! { <button class={label.split(' ').next().map(str::to_ascii_lowercase)} aria-expanded={is_open.to_string()} onclick={open.reform(move |_| if is_open { after_closing } else { Some(which) })}>{ label }</button> }
    };
    let close = match panel {
        Some(Dialog::Table) => handlers::on(driver, |driver| driver.editor().close_table()),
        _ => open.reform(move |()| after_closing),
    };
    let quiz_view = html! { <quiz::Quiz driver={driver.clone()} revision={desk.revision} site={site.clone()} /> };
    let is_quizzed = panel == Some(Dialog::Quiz);
    let is_wide = panel.is_none() && outline.is_wide() && state.view.shows(Panel::Picture);
    let class = classes!(
        "board",
        outline.family.clone(),
        code_task.map(|_| "bandits"),
        is_wide.then_some("wide"),
        is_quizzed.then_some("quizzed"),
        desk.prefers_plot.then_some("prefers-plot"),
        (state.is_behind && canvas.is_none()).then_some("behind")
    );
    let is_hidden = |&panel: &Panel| !(state.view.shows(panel) || panel == Panel::Share && desk.has_shared);
    let hides: String = Panel::ALL.into_iter().filter(is_hidden).flat_map(|panel| [panel.name(), " "]).collect();
    let has_choosers = *is_playground && state.view.shows(Panel::Title) && state.view.shows(Panel::Settings);
    let own_fields = if panel == Some(Dialog::Share) { studio::fields() } else { Vec::new() };

    html! {
        <section {class} role="group" data-hides={hides} data-theme={theme} aria-label={format!("{} on {}", outline.title, outline.subtitle)} {ondragover} {ondrop} onkeydown={editor::shortcuts(driver)} onchange={end_gesture(driver)} onclick={end_gesture(driver)}>
            <header>
                if has_choosers { { choosers::view(driver, &state, outline) } }
                <div class={classes!("titles", state.view.title.is_some().then_some("own"))}>
                    <h2>{ &outline.title }</h2>
                    <p><span>{ &outline.subtitle }{ outline.convention.as_ref().map(|_| " · ") }</span>{ outline.convention.clone() }</p>
                </div>
                <button class="swap" onclick={swap}>{ if desk.prefers_plot { "Rule" } else { "Plot" } }</button>
                if code_task.is_some() { <button onclick={flip}>{ if desk.prefers_arms { "Code" } else { "Arms" } }</button> }
                if has_quiz { { toggle(Dialog::Quiz, "Quiz me") } }
                if has_editor { { toggle(Dialog::Edit, "Edit") } }
                { toggle(Dialog::Settings, "Settings") }
                { toggle(Dialog::Share, "Share") }
            </header>
            <div class="body">
                // Under Share, the quiz still takes the board to its question, which is where a link will open.
                if has_quiz && after_closing.is_some() { <div hidden=true>{ quiz_view.clone() }</div> }
                { match panel {
                    Some(Dialog::Quiz) => html! { <panel::Panel title="Quiz" {close}>{ quiz_view }</panel::Panel> },
                    Some(Dialog::Edit) => editor::view(driver, &state, desk.brush, on_brush, close),
                    Some(Dialog::Table) => html! {
                        <panel::Panel title="Columns of the table" is_wide={state.is_table_refused} {close}>{ for state.table.iter().map(|table| opened_table::view(driver, &state, table)) }</panel::Panel>
                    },
                    Some(Dialog::Settings) => settings::view(driver, &state, outline, has_choosers, close),
                    Some(Dialog::Share) => {
                        let studio = html! { <studio::Studio driver={driver.clone()} revision={desk.revision} {site} drafts={state.drafts.clone()} end={state.end.map(|end| end.step)} /> };
                        share::view(driver, studio, outline, frame, close)
                    }
                    None => students.map(|students| class::view(driver, students, &state.console)).unwrap_or_default(),
                } }
                if let (Some(code_task), false) = (code_task, desk.prefers_arms) { { lab::view(driver, &state, outline, code_task) } } else {
                <picture::Picture
                    shown={shown.clone()} picked={state.view.cell} zoom={state.view.zoom} as_table={state.view.table && !is_quizzed} conceals={is_quizzed} pointed={pointed.clone()} {on_point}
                    painted={canvas} brush={(panel == Some(Dialog::Edit)).then_some(desk.brush)} driver={driver.clone()}
                />
                }
                <div class={classes!("side", (frame.explanation.system.len() > 5).then_some("crowded"))} inert={panel.is_some()}>
                    <explanation::Explanation {shown} {pointed} {on_point} quiet={state.playing} driver={driver.clone()} />
                    if frame.has_values() { { plot::view(driver, &state, outline, frame) } }
                </div>
            </div>
            if panel != Some(Dialog::Edit) { { status::alert(driver, &state, &own_fields) } }
            <footer>
                { transport::view(driver, &state, outline, frame) }
                <div class="dials">{ controls::featured(driver, &state, outline) }{ status::work(driver, state.work) }</div>
            </footer>
        </section>
    }
}

/// The editor would give a hidden model away, and an application has no model to edit.
fn has_editor(outline: &Outline) -> bool {
    !outline.view.hide_model && !outline.is_application()
}

fn has_quiz(outline: &Outline, frame: &Frame) -> bool {
    let has_own_quiz = frame.application().is_some_and(|picture| picture.snapshot.has_quiz());
    has_editor(outline) && outline.watched().code_task.is_none() || has_own_quiz
}

/// A quiz stays open under Share, so that it can be shared as a quiz. Any other panel closes it.
fn open_dialog(driver: &Driver, dialog: Option<Dialog>) {
    driver.editor().close_table();
    editor::set_open(driver, dialog == Some(Dialog::Edit));
    let is_quizzed = driver.state().view.quiz != Quiz::Closed;
    match dialog {
        // Share covers the transport bar, and what it gives away is the present step.
        Some(Dialog::Share) => driver.playback().pause(),
        Some(Dialog::Quiz) if is_quizzed => {}
        Some(Dialog::Quiz) => driver.playback().look(Sight::Quiz(Quiz::Open)),
        _ if is_quizzed => driver.playback().look(Sight::Quiz(Quiz::Closed)),
        _ => {}
    }
}

/// A drag, or typing in one field, is one step of the history. It ends with the field's `change`, or with any click.
fn end_gesture<E: 'static>(driver: &Driver) -> Callback<E> {
    handlers::on(driver, |driver| driver.editor().end_gesture())
}
