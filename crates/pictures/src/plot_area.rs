//! What stands in a board's plot area, on the page and in figures.

use qboard_lab::frame::Listing;

use crate::{PlotView, SensitivityView};

/// The chosen plot or table, with the words above it.
pub struct PlotArea {
    pub caption: String,
    /// How the content was made, such as "mean of 100 runs, 95% band".
    pub method: String,
    /// There is none until the first results are in.
    pub content: Option<PlotContent>,
}

pub enum PlotContent {
    Curves(PlotView),
    /// The ranges of a parameter in which one policy is optimal.
    Bands(SensitivityView),
    Listing(Listing),
}
