//! Frames and curves become a [`Scene`], which a painter puts on a canvas. Only the painter knows the DOM.

mod arms;
mod grid;
pub mod painter;
mod picture;
mod plot;
mod plotters_backend;
mod scene;

pub use picture::PictureView;
pub use plot::PlotView;
pub use scene::{Align, Ink, Paint, Point, Rect, Scene, Shape};

/// The room for a drawing, in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub width: f64,
    pub height: f64,
    /// The board's font size, which scales everything.
    pub em: f64,
}

impl Stage {
    /// The smallest size of text.
    pub fn small(self) -> f64 {
        0.85 * self.em
    }
}

pub trait Drawing: Clone + PartialEq + 'static {
    /// `time` runs from 0 to 1 over the transition from the previous step.
    fn scene(&self, stage: Stage, time: f64) -> Scene;

    /// Whether to animate on coming from `before`.
    fn follows(&self, _before: &Self) -> bool {
        false
    }
}
