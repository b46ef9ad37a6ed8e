//! A canvas that keeps a [`Drawing`] painted through resizes, zooms and changes of theme.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use gloo::events::EventListener;
use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::utils::window;
use qboard_scene::{Drawing, Point, Stage};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, MouseEvent};
use yew::prelude::*;

use super::resize::SizeWatcher;
use crate::painter::Painter;
use crate::pool::now;

const TRANSITION_MS: f64 = 220.0;

#[wasm_bindgen]
extern "C" {
    /// Reports an error to the page as if it had not been caught.
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(thrown: &JsValue);
}

/// A canvas with the drawing on it, and the listeners that repaint it.
pub struct LiveCanvas {
    canvas: HtmlCanvasElement,
    painter: Option<Painter>,
    drawing: Option<Box<dyn Drawing>>,
    /// When the transition into the drawing began, and how long it lasts.
    transition: (f64, f64),
    animation: Option<AnimationFrame>,
    _size_watcher: SizeWatcher,
    listeners: Vec<EventListener>,
}

pub type SharedCanvas = Rc<RefCell<LiveCanvas>>;

/// Paints `drawing` on the canvas that is given the returned reference, and animates it if it is `one_step_on`.
#[hook]
pub fn use_canvas<D: Drawing + Clone + PartialEq>(
    drawing: D,
    one_step_on: bool,
) -> (NodeRef, Rc<RefCell<Option<SharedCanvas>>>) {
    let (canvas, live) = (use_node_ref(), use_mut_ref(|| None));
    use_effect_with(drawing, {
        let (canvas, live) = (canvas.clone(), live.clone());
        move |drawing| {
            if let Some(canvas) = canvas.cast() {
                LiveCanvas::show(
                    live.borrow_mut().get_or_insert_with(|| LiveCanvas::new(canvas)),
                    Box::new(drawing.clone()),
                    one_step_on,
                );
            }
        }
    });
    (canvas, live)
}

impl LiveCanvas {
    fn new(canvas: HtmlCanvasElement) -> SharedCanvas {
        Rc::new_cyclic(|live: &Weak<RefCell<Self>>| {
            let live = live.clone();
            let _size_watcher = SizeWatcher::new(&canvas, move || Self::refit(&live));
            let (transition, listeners) = ((f64::NEG_INFINITY, TRANSITION_MS), Vec::new());
            RefCell::new(Self {
                canvas,
                painter: None,
                drawing: None,
                transition,
                animation: None,
                _size_watcher,
                listeners,
            })
        })
    }

    /// Measures and repaints, then waits for the next thing that would call for that.
    fn refit(live: &Weak<RefCell<Self>>) {
        let Some(strong) = live.upgrade() else { return };
        let mut this = strong.borrow_mut();
        this.painter = Painter::new(this.canvas.clone());
        let listen = |target: &web_sys::EventTarget, event| {
            let live = live.clone();
            EventListener::once(target, event, move |_| Self::refit(&live))
        };
        let resolution = window().match_media(&format!("(resolution: {}dppx)", window().device_pixel_ratio()));
        // The stylesheet gives canvases a tiny transition on a themed colour, so a change of theme announces itself.
        // `js/visibility.js` sends the same event when the board is scaled or restyled.
        this.listeners = vec![listen(&this.canvas, "transitionend"), listen(&window(), "resize")];
        this.listeners.extend(resolution.ok().flatten().map(|query| listen(&query, "change")));
        drop(this);
        Self::paint(&strong);
    }

    fn show(live: &SharedCanvas, drawing: Box<dyn Drawing>, one_step_on: bool) {
        let mut this = live.borrow_mut();
        if one_step_on && !prefers_reduced_motion() {
            // When steps come quickly, each transition gets only as long as the last one had.
            this.transition = (now(), (0.97 * (now() - this.transition.0)).min(TRANSITION_MS));
        }
        this.drawing = Some(drawing);
        let is_measured = this.painter.is_some();
        drop(this);
        if is_measured { Self::paint(live) } else { Self::refit(&Rc::downgrade(live)) }
    }

    fn paint(live: &SharedCanvas) {
        let this = &mut *live.borrow_mut();
        let (Some(painter), Some(drawing)) = (&mut this.painter, &this.drawing) else { return };
        let (began, lasts) = this.transition;
        let time = if lasts < 50.0 { 1.0 } else { ((now() - began) / lasts).min(1.0) };
        if let Err(thrown) = painter.paint(&drawing.scene(painter.stage(), time)) {
            report_error(&thrown);
        }
        let live = Rc::downgrade(live);
        this.animation = (time < 1.0).then(|| {
            request_animation_frame(move |_| {
                if let Some(live) = live.upgrade() {
                    Self::paint(&live)
                }
            })
        });
    }

    pub fn stage(&self) -> Option<Stage> {
        self.painter.as_ref().map(Painter::stage)
    }

    /// Finds where a pointer is, in the drawing's own pixels, however the page is scaled.
    pub fn locate(&self, event: &MouseEvent) -> Option<(Stage, Point)> {
        let (stage, rect) = (self.stage()?, self.canvas.get_bounding_client_rect());
        let x = (f64::from(event.client_x()) - rect.left()) * stage.width / rect.width();
        Some((stage, (x, (f64::from(event.client_y()) - rect.top()) * stage.height / rect.height())))
    }
}

fn prefers_reduced_motion() -> bool {
    window().match_media("(prefers-reduced-motion: reduce)").ok().flatten().is_some_and(|query| query.matches())
}
