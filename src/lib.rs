//! The browser side of Qboard. `bin/embed.rs` wraps it as `qboard.js`.

pub mod board;
pub mod draw;
pub mod driver;
pub mod pool;
pub mod result;
mod sandbox;
