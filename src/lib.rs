//! The browser side of Qboard. `main.rs` offers it to the JavaScript shell, and together they are `qboard.js`.

pub mod board;
pub mod driver;
pub mod element;
pub mod export;
mod jobs;
pub mod kept;
mod painter;
pub mod pool;
pub mod result;
mod sandbox;
pub mod shell;
pub mod site;
mod store;
