mod bandits;
mod learning;
mod models;
mod planning;
mod random;
mod support;
