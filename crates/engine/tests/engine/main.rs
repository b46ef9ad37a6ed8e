mod bandits;
mod environments;
mod learning;
mod models;
mod planning;
mod random;
mod support;
