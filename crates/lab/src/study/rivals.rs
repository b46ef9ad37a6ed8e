//! The built-in strategies that code, or a reader who plays, is measured against on the same luck.

use qboard_engine::Result;
use serde_json::Value;

use super::{Source, Variant};
use crate::catalogue::{Start, algorithms};
use crate::exam::REFERENCE;
use crate::json::Object;
use crate::scenario::Bulk;
use crate::{json, raw};

/// The reference, pure greed, and then each other strategy with its defaults.
pub(super) fn of(variant: &Variant, bulk: &Bulk) -> Result<Vec<Variant>> {
    if variant.algorithm.author().is_none() {
        return Ok(Vec::new());
    }
    let mut shared = variant.written.clone();
    shared.retain(|key, _| ["world", "steps", "runs", "seed"].contains(&key.as_str()));
    let pulls = if let Source::Moves(moves) = variant.source() { moves.len() } else { 0 };
    shared.entry("steps").or_insert(pulls.max(1).into());
    shared.entry("runs").or_insert(1.into());
    let greed = r#"{"algorithm": "epsilon-greedy", "epsilon": 0, "opening_round": true, "label": "Pure greed"}"#;
    let strategies = algorithms().iter().filter(|algorithm| matches!(algorithm.start, Start::Strategy(_))).skip(1);
    let named = |key: &str, name: &str| (key.to_owned(), Value::from(name));
    let mut entries = vec![raw::value(REFERENCE)?, raw::value(greed)?];
    entries.extend(
        strategies
            .map(|known| Value::from_iter([named("algorithm", known.about.name), named("label", known.about.title)])),
    );
    let read = |entry: &Value| {
        let keys: Object = shared.clone().into_iter().chain(json::object(entry)?.clone()).collect();
        Ok(Variant { is_rival: true, ..Variant::read(&keys, bulk, std::slice::from_ref(&variant.world))? })
    };
    entries.iter().map(read).collect()
}
