mod all;
mod crawler;
mod fair_arena;
mod inverse;
mod process_ab;
mod recommender;
mod support;
