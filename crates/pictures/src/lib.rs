//! Lays out frames and curves as a [`Scene`](qboard_scene::Scene), and finds what lies under the pointer.
//!
//! The crate knows no DOM, so pictures can be drawn and tested without a browser.

pub mod animation;
mod applications;
mod arms;
mod axes;
mod axis;
mod backup;
mod chart;
mod coordinate_map;
mod figure;
pub mod formula;
mod graph;
mod grid;
mod panels;
mod picture;
mod plot;
mod plot_area;
mod plotters_backend;
pub mod readout;
mod sensitivity;
mod words;

pub use figure::{Figure, FigurePart};
pub use grid::{Spot, Zoom};
pub use picture::PictureView;
pub use plot::PlotView;
pub use plot_area::{PlotArea, PlotContent};
pub use sensitivity::SensitivityView;
