//! The browser side of Qboard. `bin/embed` wraps it as `qboard.js`, and `bin/extras` as its add-on.

pub mod board;
pub mod draw;
pub mod driver;
pub mod element;
pub mod extras;
pub mod pool;
pub mod result;
mod sandbox;
