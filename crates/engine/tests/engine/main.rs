mod bandits;
mod environments;
mod large_models;
mod learning;
mod models;
mod planning;
mod random;
mod support;
