//! The rules of each application, against numbers that are worked out independently.

mod crawler;
mod fair_arena;
mod inverse;
mod process_ab;
mod recommender;
mod support;
mod tiger;
