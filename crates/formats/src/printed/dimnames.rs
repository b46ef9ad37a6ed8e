//! The names of states and actions, from the names that R prints on rows, columns and slices.

use std::collections::HashMap;

use qboard_engine::{Result, fail, quoted};

use crate::Fields;

/// The names along each dimension of an array. A dimension without names has an empty list.
pub type Dimnames = Vec<Vec<String>>;

/// Adds `states` and `actions` to the world, unless it has them.
pub fn add(world: &mut Fields, p: &Dimnames, r: &Dimnames) -> Result<()> {
    let (mut states, mut actions) = (Vec::new(), Vec::new());
    for (dimnames, is_p) in [(p, true), (r, false)] {
        match &dimnames[..] {
            [slices, rows, columns] => {
                actions.push(slices);
                states.extend([rows, columns]);
            }
            [rows, columns] if !is_p && p.len() != 2 => {
                states.push(rows);
                actions.push(columns);
            }
            [rows, _] if !is_p => states.push(rows),
            others => states.extend(others),
        }
    }
    for (key, mut lists) in [("states", states), ("actions", actions)] {
        lists.retain(|names| !names.is_empty());
        check_order(&lists)?;
        if let Some(&names) = lists.first()
            && !world.has(key)
        {
            world.insert(key, names.clone());
        }
    }
    Ok(())
}

/// Entries are matched by position, so a name at two positions would pair the wrong numbers.
fn check_order(lists: &[&Vec<String>]) -> Result<()> {
    let mut positions = HashMap::new();
    for (position, name) in lists.iter().flat_map(|names| names.iter().enumerate()) {
        if *positions.entry(name).or_insert(position) != position {
            fail!("the name {} is at two different positions. Use the same order everywhere in P and R", quoted(name));
        }
    }
    Ok(())
}
