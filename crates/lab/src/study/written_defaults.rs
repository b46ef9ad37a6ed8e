//! Telling the defaults in a link or a file from its choices.
//!
//! A value is a default if it is not listed as chosen, and leaving it out changes nothing. So a value that was edited
//! by hand, or whose default has changed since it was written, still counts. Version 1 has no list.

use std::rc::Rc;

use qboard_engine::Result;

use super::{entries_of, in_entry};
use crate::scenario::{InForce, Key, Path, Scenario, Setting};
use crate::variant::{self, LoadedWorld, Setup};

pub fn find(scenario: &Scenario, known: &mut Vec<Rc<LoadedWorld>>) -> Result<Vec<Path>> {
    let Some(listed) = &scenario.chosen else { return Ok(Vec::new()) };
    let (mut setups, mut in_force) = (Vec::new(), Vec::new());
    for (index, entry) in entries_of(scenario).iter().enumerate() {
        let setup = in_entry(scenario, index, Setup::load(entry, known))?;
        in_force.push(variant::in_force(&in_entry(scenario, index, setup.variants(entry))?));
        setups.push(setup);
    }
    let mut paths: Vec<Path> =
        scenario.paths().into_iter().filter(|path| !listed.contains(&path.to_string())).collect();
    paths.sort_by_key(|path| rank(path, &in_force));

    let (mut remaining, mut defaults) = (scenario.clone(), Vec::new());
    for path in paths {
        let mut trial = remaining.clone();
        trial.remove(&path);
        let entries = entries_of(&trial);
        let affected = || (0..entries.len()).filter(|&index| path.entry.is_none_or(|own| own == index));
        let is_unchanged = |index: usize| match (&path.key, &entries[index].world) {
            (Key::World(_), Some(world)) => setups[index].world.is_built_from(world),
            _ => setups[index].variants(&entries[index]).is_ok_and(|own| variant::in_force(&own) == in_force[index]),
        };
        // A value that no entry uses was not written as a default, and one that repeats a shared choice is a choice.
        let is_used = affected().any(|index| uses(&in_force[index], &path.key));
        let repeats_shared = path.entry.is_some() && matches!(&path.key, Key::Top(key) if trial.shared.has(key));
        if is_used && !repeats_shared && affected().all(is_unchanged) {
            remaining = trial;
            defaults.push(path);
        }
    }
    Ok(defaults)
}

/// A number can imply an option, as a temperature implies softmax. So numbers are tried first, while the options are
/// still there, and the algorithm last.
fn rank(path: &Path, in_force: &[InForce]) -> u8 {
    let is_option = |key| in_force.iter().any(|values| matches!(values.settings.get(key), Some(Setting::Text(_))));
    match &path.key {
        Key::Top(key) if key == "algorithm" => 2,
        Key::Top(key) if is_option(key) => 1,
        _ => 0,
    }
}

fn uses(values: &InForce, key: &Key) -> bool {
    match key {
        Key::Top(key) if key == "code" => values.code.is_some(),
        Key::Top(key) => key == "algorithm" || values.settings.contains_key(key),
        _ => true,
    }
}
