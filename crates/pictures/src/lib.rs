//! Lays out frames and curves as a [`Scene`](qboard_scene::Scene), and finds what lies under the pointer.
//!
//! The crate knows no DOM, so pictures can be drawn and tested without a browser.

mod applications;
mod arms;
mod axes;
mod axis;
mod chart;
mod graph;
mod grid;
mod picture;
mod plot;
mod plotters_backend;
mod sensitivity;

pub use grid::{Spot, Zoom};
pub use picture::PictureView;
pub use plot::PlotView;
pub use sensitivity::SensitivityView;
