//! Frames and curves become a [`Scene`], which a painter puts on a canvas. Only the painter knows the DOM.

mod arms;
mod axes;
mod axis;
mod chart;
mod graph;
mod grid;
pub mod painter;
mod picture;
mod plot;
mod plotters_backend;
mod scene;
mod sensitivity;

pub use grid::{Spot, Zoom};
pub use picture::PictureView;
pub use plot::PlotView;
pub use scene::{Align, Ink, Paint, Point, Rect, Scene, Shape};
pub use sensitivity::SensitivityView;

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

    pub fn rect(self) -> Rect {
        Rect { x: 0.0, y: 0.0, width: self.width, height: self.height }
    }
}

pub trait Drawing: 'static {
    /// `time` runs from 0 to 1 over the transition from the previous step.
    fn scene(&self, stage: Stage, time: f64) -> Scene;
}
