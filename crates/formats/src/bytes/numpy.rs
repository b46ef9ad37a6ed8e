//! NumPy's files as a world: an `.npz`, several `.npy` files, or one alone.

use qboard_engine::{Place, Result, fail};

use super::archive::Archive;
use super::{cells, check_size, npy};
use crate::array::Array;
use crate::json::At;
use crate::named_arrays::{self, Contents, MAX_ARRAYS, NamedArray, Role, describe, is_stochastic};
use crate::{MAX_ENTRIES, check_rows};

const WITHOUT_REWARDS: &str = "Only the transition probabilities P were opened, so every reward is 0. \
    To add rewards, open P.npy and R.npy together, or save both arrays in one .npz file.";

pub fn from_files(files: &[(&str, &[u8])]) -> Result<String> {
    let mut arrays = Vec::new();
    for (name, bytes) in files {
        add(&mut arrays, name, bytes)?;
    }
    to_text(arrays)
}

pub fn from_archive(archive: &mut Archive, members: &[(usize, String)]) -> Result<String> {
    let mut arrays = Vec::new();
    for (index, name) in members {
        if !name.ends_with(".npy") {
            fail!("the archive holds {}, which is not a NumPy array. Remove it", qboard_engine::quoted(name));
        }
        let mut bytes = Vec::new();
        archive.unpack(*index, &mut bytes)?;
        add(&mut arrays, name, &bytes)?;
    }
    to_text(arrays)
}

fn add(arrays: &mut Vec<NamedArray>, path: &str, bytes: &[u8]) -> Result<()> {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    // A browser saves a second copy of P.npy as "P (1).npy".
    let stem = stem.split_once(" (").map_or(stem, |(stem, _)| stem);
    let place = if file.is_empty() { format!("array {}", arrays.len() + 1) } else { file.to_owned() };
    // `numpy.savez` numbers the arrays that it is given without names.
    let has_name = !stem.is_empty() && !stem.starts_with("arr_");
    let contents = npy::read(bytes).at(&place)?;
    arrays.push(NamedArray { name: has_name.then(|| stem.to_owned()), place: Place::Named(place), contents });
    let entries: usize = arrays.iter().map(|array| array.contents.shape().iter().product::<usize>()).sum();
    if arrays.len() > MAX_ARRAYS || entries > 3 * MAX_ENTRIES {
        fail!("there are more arrays than a world can use. Keep only P, R, gamma, states, actions, terminal and start");
    }
    Ok(())
}

fn to_text(mut arrays: Vec<NamedArray>) -> Result<String> {
    if let [lone] = &mut arrays[..] {
        let role = lone.name.as_deref().and_then(Role::of);
        let is_matrix = matches!(&lone.contents, Contents::Numbers(array) if is_transition_matrix(array));
        match (lone.contents.shape(), role) {
            (shape, Some(Role::R)) => fail!(
                "this is only the rewards R, with the shape {}. Open the files of P and R together",
                describe(shape)
            ),
            ([_, _, _], Some(Role::Q)) => {}
            ([_, _, _], _) => lone.name = None,
            ([_, _], _) if is_matrix => lone.name = Some("P".into()),
            (&[rows, columns @ 4..=6], _) if rows > 0 => return to_csv(&lone.contents, rows, columns),
            (shape, _) => fail!(
                "the array has the shape {}. An array that is opened alone must be P, with three dimensions, or a \
                 table with 4 to 6 columns. Otherwise, open the files of P and R together",
                describe(shape)
            ),
        }
    }
    let mut world = named_arrays::world(&arrays)?;
    if !world.has("R") {
        let roles = named_arrays::roles(&arrays)?;
        for (p, _) in arrays.iter().zip(roles).filter(|(_, role)| role.key() == "P") {
            world.insert_text("R", &zero_rewards(p.contents.shape(), world.has("layout")).to_json());
        }
        world.insert("note", WITHOUT_REWARDS);
    }
    Ok(world.to_json())
}

/// One reward for each state suits every layout but QuantEcon's, which has one for each state and action.
fn zero_rewards(p_shape: &[usize], is_quantecon: bool) -> Array {
    let shape = match *p_shape {
        [states, actions, _] if is_quantecon => vec![states, actions],
        _ => vec![named_arrays::state_count(p_shape).unwrap_or(0)],
    };
    Array { entries: vec![0.0; shape.iter().product()], shape }
}

fn is_transition_matrix(array: &Array) -> bool {
    matches!(array.shape[..], [rows, columns] if rows == columns) && is_stochastic(array)
}

fn to_csv(contents: &Contents, rows: usize, columns: usize) -> Result<String> {
    check_rows(rows)?;
    let mut csv = String::new();
    for index in 0..rows * columns {
        csv += &match contents {
            Contents::Numbers(array) => cells::number(array.entries[index]),
            Contents::Texts { entries, .. } => cells::text(&entries[index]),
        };
        csv.push(if (index + 1) % columns == 0 { '\n' } else { ',' });
        check_size(csv.len() as u64)?;
    }
    Ok(csv)
}
