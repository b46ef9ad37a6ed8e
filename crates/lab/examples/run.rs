//! Runs the scenario on standard input, and prints each variant's values and the time taken as JSON.

use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scenario = std::io::read_to_string(std::io::stdin())?;
    let started = Instant::now();
    let outcomes = qboard_lab::run(&scenario)?;
    let ms = started.elapsed().as_secs_f64() * 1e3;
    let values: Vec<_> = outcomes.iter().map(|outcome| &outcome.tables.values).collect();
    println!("{}", serde_json::json!({"ms": ms, "values": values}));
    Ok(())
}
