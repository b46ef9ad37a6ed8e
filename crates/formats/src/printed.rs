//! Arrays as NumPy and R print them, pasted from a console or a notebook.

mod block;
mod dimnames;
mod header;
mod lines;
mod marker;
mod numpy;
mod opening;
mod r;

use qboard_engine::{Error, Place, Result, fail, quoted};

use self::dimnames::Dimnames;
use self::lines::Lines;
use self::marker::Marker;
pub use self::opening::fits;
use crate::Fields;
use crate::array::Array;
use crate::named_arrays::{self, Contents, MAX_ARRAYS, NamedArray};

struct Printed {
    array: Array,
    names: Dimnames,
    is_from_r: bool,
}

/// An array with its label, and the line on which it begins.
struct Labelled<'a> {
    label: Option<&'a str>,
    line: usize,
    printed: Printed,
}

/// Gives the keys of a world from a text with P and R.
pub fn read(text: &str) -> Result<Fields> {
    let (mut arrays, mut extras) = (Vec::new(), Vec::new());
    for Labelled { label, line, printed } in read_all(text)? {
        let contents = Contents::Numbers(printed.array);
        arrays.push(NamedArray { name: label.map(str::to_owned), place: Place::Line(line), contents });
        extras.push((printed.names, printed.is_from_r));
    }
    let (mut world, roles) = (named_arrays::world(&arrays)?, named_arrays::roles(&arrays)?);
    let find = |key| roles.iter().position(|role| role.key() == key).map(|index| &extras[index]);
    let (Some((p_names, is_from_r)), Some((r_names, _))) = (find("P"), find("R")) else {
        fail!("the rewards are missing. Paste the array R after the array P, with \"R =\" before it");
    };
    dimnames::add(&mut world, p_names, r_names)?;
    if *is_from_r && !world.has("layout") {
        // R prints one slice for each action, so the action has become the first index.
        world.insert("layout", "python");
    }
    Ok(world)
}

/// Reads a text with one array. The slices that R prints are its first dimension.
pub fn array(text: &str) -> Result<Array> {
    let mut arrays = read_all(text)?.into_iter();
    match (arrays.next(), arrays.next()) {
        (Some(only), None) => Ok(only.printed.array),
        (None, _) => fail!("there is no array"),
        (_, Some(second)) => {
            Err(Error::new("a second array begins here, but only one is needed").at_place(Place::Line(second.line)))
        }
    }
}

fn read_all(text: &str) -> Result<Vec<Labelled<'_>>> {
    let mut lines = Lines::new(text);
    read_labelled(&mut lines).map_err(|error| lines.locate(error))
}

fn read_labelled<'a>(lines: &mut Lines<'a>) -> Result<Vec<Labelled<'a>>> {
    let (mut arrays, mut label) = (Vec::new(), None);
    while lines.current.is_some() {
        let line = lines.number;
        match Marker::at(lines) {
            Some(Marker::Label(name, rest)) => {
                // A prompt and its output can both name the same array.
                if let Some(earlier) = label.replace(name).filter(|&earlier| earlier != name) {
                    fail!("the label {} has no array after it", quoted(earlier));
                }
                lines.resume(rest);
            }
            Some(Marker::Prompt(rest)) => lines.resume(rest),
            Some(Marker::Element { list: "", name: Some(name) }) if label.is_none() => {
                label = Some(name);
                lines.advance();
            }
            Some(Marker::Element { list, .. }) => {
                for printed in read_list(lines, list)? {
                    arrays.push(Labelled { label: label.take(), line, printed });
                }
            }
            _ => arrays.push(Labelled { label: label.take(), line, printed: read_array(lines)? }),
        }
        if arrays.len() > MAX_ARRAYS {
            fail!("there are more arrays than a world can use. Paste only P, R and gamma");
        }
    }
    match label {
        Some(label) => fail!("the label {} has no array after it", quoted(label)),
        None => Ok(arrays),
    }
}

/// An R list holds a matrix for each action, which make one array. Any other element is an array of its own.
fn read_list(lines: &mut Lines, list: &str) -> Result<Vec<Printed>> {
    let (mut stack, first_heading) = (r::Stack::default(), lines.current);
    let mut others = Vec::new();
    while let Some(Marker::Element { list: parent, name }) = Marker::at(lines) {
        if parent != list || others.len() > MAX_ARRAYS {
            break;
        }
        lines.advance();
        match read_array(lines)? {
            matrix if matrix.array.shape.len() == 2 && others.is_empty() => stack.push(matrix, name)?,
            other => others.push(other),
        }
        if lines.current == first_heading {
            break;
        }
    }
    Ok(stack.finish().into_iter().chain(others).collect())
}

fn read_array(lines: &mut Lines) -> Result<Printed> {
    let line = lines.current.unwrap_or_default();
    check_not_elided(line)?;
    let is_r = r::begins_vector(line) || line.trim_start().starts_with("[,");
    let array = if is_number(line.trim()) {
        lines.advance();
        Array { shape: Vec::new(), entries: vec![number(line.trim())?] }
    } else if numpy::begins(line) && !is_r {
        numpy::read(lines)?
    } else {
        return r::read(lines);
    };
    Ok(Printed { names: vec![Vec::new(); array.shape.len()], array, is_from_r: false })
}

fn parse(word: &str) -> Option<f64> {
    // NumPy shows a single number as `np.float64(0.9)`.
    let inside = word.strip_prefix("np.float").and_then(|rest| rest.split_once('(')?.1.strip_suffix(')'));
    let word = inside.unwrap_or(word);
    match word {
        "NA" => Some(f64::NAN),
        "True" | "TRUE" => Some(1.0),
        "False" | "FALSE" => Some(0.0),
        "-np.inf" => Some(f64::NEG_INFINITY),
        "np.nan" => Some(f64::NAN),
        _ => word.parse().ok().or_else(|| word.strip_prefix('−')?.parse().ok().map(|size: f64| -size)),
    }
}

fn is_number(word: &str) -> bool {
    parse(word).is_some()
}

fn number(word: &str) -> Result<f64> {
    if matches!(word, "..." | "…") {
        fail!(
            "NumPy has left out part of the array and printed \"...\" instead. Run \
             numpy.set_printoptions(threshold=sys.maxsize) and print it again, or save it with numpy.savez"
        );
    }
    parse(word).ok_or_else(|| Error::new(format!("{} is not a number", quoted(word))))
}

fn check_not_elided(line: &str) -> Result<()> {
    if line.trim_start().starts_with("[ reached") {
        fail!("R has left out part of the array. Run options(max.print = 1e8) and print it again");
    }
    Ok(())
}
