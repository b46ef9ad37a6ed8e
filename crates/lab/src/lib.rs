//! From a scenario to frames and results: all of Qboard that is neither an algorithm nor a pixel.
//!
//! ```
//! let results = qboard_lab::run(r#"{"world": "corner-2x2", "algorithm": "value-iteration"}"#)?;
//! assert!((results[0].tables.values[0] - 6.684266).abs() < 1e-5);
//! # Ok::<(), qboard_lab::Error>(())
//! ```

pub mod backup;
pub mod catalogue;
pub mod code;
pub mod controls;
pub mod coordinates;
pub mod curves_csv;
pub mod diagram;
pub mod document;
pub mod editing;
pub mod embedding;
pub mod examples;
pub mod experiment;
pub mod explanation;
pub mod frame;
pub mod host;
pub mod link;
pub mod outline;
pub mod player;
pub mod plots;
pub mod runs;
pub mod scenario;
pub mod sensitivity;
pub mod simulation;
pub mod study;
pub mod variant;

pub use experiment::run;
pub use qboard_applications::tiger;
pub use qboard_engine::{Error, Result};
pub use qboard_formats::{self as formats, json, raw};
