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
mod sensitivity;

pub use grid::{Spot, Zoom};
pub use picture::PictureView;
pub use plot::PlotView;
use qboard_scene as scene;
pub use scene::{Align, Drawing, Ink, Paint, Point, Rect, Scene, Shape, Stage};
pub use sensitivity::SensitivityView;
