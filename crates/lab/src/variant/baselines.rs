//! The built-in strategies that code, or a reader who plays, is measured against on the same random numbers.

use qboard_engine::Result;

use super::{Experience, Setup, Source, Variant};
use crate::catalogue::{self, RUNS, SEED, SMOOTHING, STEPS, Start};
use crate::code::REFERENCE;
use crate::scenario::{Entry, Setting};

const PURE_GREED: &str =
    r#"{"algorithm": "epsilon-greedy", "epsilon": 0, "opening_round": true, "label": "Pure greed"}"#;

/// The reference, pure greed, and then each other strategy with its defaults.
pub fn of(variant: &Variant) -> Result<Vec<Variant>> {
    if variant.algorithm.author().is_none() {
        return Ok(Vec::new());
    }
    let pulls = match variant.source() {
        _ if variant.parameters().iter().any(|parameter| parameter.key == STEPS.key) => variant.settings.count(STEPS),
        Source::Moves(moves) => moves.len().max(1) as u64,
        _ => 1,
    };
    let mut shared = Entry::default();
    let same = [SEED, SMOOTHING].map(|parameter| (parameter, variant.settings.count(parameter)));
    for (parameter, value) in [(STEPS, pulls), (RUNS, variant.runs())].into_iter().chain(same) {
        shared.choose(parameter.key, Setting::Number(value as f64));
    }
    let strategies = catalogue::algorithms().iter().filter(|known| matches!(known.start, Start::Strategy(_)));
    let others = strategies.skip(1).map(|known| Entry {
        algorithm: Some(known.about.name.into()),
        label: Some(known.about.title.into()),
        ..Entry::default()
    });
    let setup = Setup { world: variant.world.clone(), experience: Experience::default() };
    let entries = [Entry::parse(REFERENCE)?, Entry::parse(PURE_GREED)?].into_iter().chain(others);
    entries.map(|entry| Ok(Variant { is_baseline: true, ..setup.variant(&entry.over(&shared))? })).collect()
}
