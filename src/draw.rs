//! The canvas painter, and the views and scenes that it paints.

pub mod painter;

pub use qboard_pictures::{PictureView, PlotView, SensitivityView, Spot, Zoom};
pub use qboard_scene::{Drawing, Point, Stage};
