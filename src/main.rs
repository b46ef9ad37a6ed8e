//! The WebAssembly module's entry points, which the JavaScript shell in `src/js` calls on the page and in workers.

use std::cell::RefCell;

use futures_util::future::select;
use js_sys::{Function, Promise};
use qboard::board::Board;
use qboard::board::mount_point::MountPoint;
use qboard::driver::{Driver, Move};
use qboard::export::{self, Order};
use qboard::kept::{self, Keeper};
use qboard::{pool, result, shell, site};
use qboard_lab::catalogue::Position;
use qboard_lab::document::Edit;
use qboard_lab::formats::Fields;
use qboard_lab::scenario::{self, Scenario, ViewSettings, written};
use qboard_lab::{Result, link};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{AbortSignal, Blob, Element};
use yew::{Callback, html};

/// A link to a larger world would stall the page, and fit neither an address nor the history.
const MOST_LINKED_BYTES: usize = 2_000_000;

/// Runs once in each instance of the module, before any other call.
fn main() {
    shell::report_panics();
}

/// Makes a page of the site interactive, until `stopped` is aborted.
#[wasm_bindgen(js_name = startSite)]
pub fn start_site(stopped: AbortSignal) {
    site::start(stopped);
}

#[wasm_bindgen(js_name = useWorkers)]
pub fn use_workers(start: Function) {
    pool::use_workers(start);
}

#[wasm_bindgen]
pub fn serve(request: &[u8]) -> Vec<u8> {
    pool::serve(request)
}

/// Gives up, with no result, as soon as `aborted` settles.
#[wasm_bindgen]
pub async fn run(scenario: String, on_progress: Function, aborted: Promise) -> std::result::Result<JsValue, JsError> {
    let report = |progress: f64| drop(on_progress.call1(&JsValue::NULL, &progress.into()));
    match select(Box::pin(result::run(&scenario, &report)), JsFuture::from(aborted)).await {
        futures_util::future::Either::Left((results, _)) => Ok(qboard::result::pack(&results?)),
        futures_util::future::Either::Right(_) => Ok(JsValue::UNDEFINED),
    }
}

/// The attributes that set a key of the scenario.
#[wasm_bindgen(js_name = attributeNames)]
pub fn attribute_names() -> Vec<String> {
    let keys = scenario::known_keys().into_iter().chain(ViewSettings::ATTRIBUTES);
    keys.map(|key| key.replace('_', "-")).collect()
}

/// Gives the address of the top of the stack. It is the same between calls unless a trap or an exception has cut one
/// short, so the shell uses it to tell a crash of this module from the page's other errors.
#[wasm_bindgen(js_name = stackDepth)]
pub fn stack_depth() -> usize {
    let on_the_stack = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&on_the_stack)).addr()
}

#[wasm_bindgen(js_name = resemblesKey)]
pub fn resembles_key(name: &str) -> bool {
    scenario::resembles_key(name)
}

/// A board that is rendered in a `<q-board>`.
#[wasm_bindgen]
pub struct Mounted {
    driver: Driver,
    root: Element,
    _mount_point: MountPoint,
    site: String,
    keeper: RefCell<Keeper>,
}

#[wasm_bindgen]
impl Mounted {
    /// `site` is the page that links open.
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, site: String, on_change: Function) -> Self {
        let driver = Driver::default();
        driver.watch_scenario(Callback::from(move |()| drop(on_change.call0(&JsValue::NULL))));
        driver.rendered(0);
        let shadow = root.get_root_node().dyn_into::<web_sys::ShadowRoot>();
        let is_playground = shadow.is_ok_and(|shadow| shadow.host().has_attribute("data-playground"));
        let board = html! { <Board driver={driver.clone()} site={site.clone()} {is_playground} /> };
        let _mount_point = MountPoint::new(&root, board);
        Self { driver, root, _mount_point, site, keeper: RefCell::default() }
    }

    /// `layers` are JSON, each overriding those before; `attributes` are names and values in turn.
    pub fn open(&self, layers: Vec<String>, attributes: Vec<String>) {
        self.driver.editor().open(from_markup(&layers, &attributes));
    }

    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, address: &str) {
        match link::unpack(address) {
            Ok(fields) if kept::is_kept(&fields) => self.driver.editor().open_later(kept::complete(fields)),
            fields => self.driver.editor().open(fields),
        }
    }

    pub fn patch(&self, attributes: Vec<String>, removed: Vec<String>) {
        let set = attributes.as_chunks().0.iter().map(|[name, text]| (name.clone(), Some(text.clone())));
        let all = removed.into_iter().map(|name| (name, None)).chain(set);
        self.driver.editor().edit_together(all.map(|(name, text)| Edit::Attribute { name, text }).collect());
    }

    pub fn scenario(&self) -> String {
        self.driver.editor().scenario_for_scripts().to_json()
    }

    pub fn link(&self) -> Option<String> {
        let fields = self.driver.editor().link_fields();
        (fields.size() <= MOST_LINKED_BYTES).then(|| format!("{}#{}", self.site, link::encode(&fields)))
    }

    #[wasm_bindgen(js_name = keptLink)]
    pub fn kept_link(&self) -> String {
        format!("#{}", self.keeper.borrow_mut().link(&self.driver))
    }

    pub fn family(&self) -> Option<String> {
        self.driver.state().shown.as_ref().map(|(outline, _)| outline.family.clone())
    }

    pub fn result(&self) -> JsValue {
        self.driver.experiment().results().map_or(JsValue::NULL, |results| qboard::result::pack(&results))
    }

    pub fn settled(&self) -> Promise {
        let driver = self.driver.clone();
        future_to_promise(async move {
            driver.settled().await;
            Ok(JsValue::UNDEFINED)
        })
    }

    pub fn step(&self, steps: i32) -> Promise {
        self.go(Move::Steps(steps.into()))
    }

    pub fn seek(&self, step: f64) -> Promise {
        self.go(Move::To(Position::step(step as u64)))
    }

    fn go(&self, next: Move) -> Promise {
        let driver = self.driver.clone();
        driver.playback().go(next);
        future_to_promise(async move {
            driver.shown().await;
            Ok(JsValue::UNDEFINED)
        })
    }

    pub fn cues(&self) -> Vec<String> {
        let shown = self.driver.state().shown.clone();
        shown.map(|(_, frame)| frame.cues().into_iter().map(str::to_owned).collect()).unwrap_or_default()
    }

    pub fn stop(&self) -> usize {
        self.driver.playback().stop()
    }

    pub fn stops(&self) -> usize {
        self.driver.state().view.stops
    }

    #[wasm_bindgen(js_name = goToStop)]
    pub fn go_to_stop(&self, index: usize) {
        self.driver.playback().go_to_stop(index);
    }

    /// Whether the reader is the agent.
    #[wasm_bindgen(js_name = isPlayed)]
    pub fn is_played(&self) -> bool {
        self.driver.state().shown.as_ref().is_some_and(|(outline, _)| outline.is_played())
    }

    pub fn curves(&self) -> Option<String> {
        self.driver.experiment().curves()
    }

    pub fn error(&self) -> Option<String> {
        self.driver.state().errors().first().map(ToString::to_string)
    }

    /// Gives a promise of the board as a figure. `options` are JSON.
    #[wasm_bindgen(js_name = exportFigure)]
    pub fn export_figure(&self, format: &str, options: &str) -> std::result::Result<Promise, JsError> {
        let (driver, root, order) = (self.driver.clone(), self.root.clone(), Order::read(format, options)?);
        let scenario = Scenario::read(&driver.editor().scenario_for_scripts())?;
        Ok(future_to_promise(async move {
            let figure = export::figure(&driver, &root, scenario, order).await.map_err(JsError::from)?;
            Ok(Blob::from(figure).into())
        }))
    }

    pub fn play(&self) {
        self.driver.playback().play();
    }

    pub fn pause(&self) {
        self.driver.playback().pause();
    }

    #[wasm_bindgen(js_name = setHidden)]
    pub fn set_hidden(&self, hidden: bool) {
        self.driver.playback().set_hidden(hidden);
    }

    pub fn destroy(self) {
        self.driver.close();
    }
}

fn from_markup(layers: &[String], attributes: &[String]) -> Result<Fields> {
    let attributes = written::from_attributes(attributes.as_chunks().0.iter().map(|[name, text]| (name, text)));
    let mut fields = Fields::default();
    for layer in layers.iter().map(|layer| written::parse(layer)).chain([attributes]) {
        written::overlay(&mut fields, layer?)?;
    }
    Ok(fields)
}

/// Paints the board that [`Mounted::open`] would show, and gives a description of it.
#[wasm_bindgen]
pub fn poster(layers: Vec<String>, attributes: Vec<String>, canvas: web_sys::HtmlCanvasElement) -> Option<String> {
    qboard::board::poster::paint(&Scenario::read(&from_markup(&layers, &attributes).ok()?).ok()?, canvas)
}
