//! One array in NumPy's `.npy` format.

use npyz::{DType, Deserialize, NpyFile, Order, TypeChar};
use qboard_engine::{Error, Result, fail};

use crate::array::Array;
use crate::check_rows;
use crate::named_arrays::{Contents, check_entries, describe};

/// NumPy refuses a longer header too.
const MAX_HEADER: usize = 10_000;

pub fn fits(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x93NUMPY")
}

pub fn read(bytes: &[u8]) -> Result<Contents> {
    let (header, data) = split(bytes).ok_or_else(damaged)?;
    check_header(header)?;
    let file = NpyFile::new(bytes).map_err(|_| damaged())?;
    let DType::Plain(dtype) = file.dtype() else { return Err(damaged()) };
    if file.uses_pickled_array() {
        fail!(
            "the array holds pickled Python objects, which Qboard does not read. \
             Convert it with astype(float), or with astype(str) for names, and save it again"
        );
    }
    let shape: Vec<usize> = file.shape().iter().map(|&length| length as usize).collect();
    let count = file.len() as usize;
    if shape.len() > 3 {
        fail!("the array has the shape {}, but Qboard reads at most three dimensions", describe(&shape));
    }
    match dtype.num_bytes().and_then(|size| size.checked_mul(count)) {
        Some(size) if size == data.len() => {}
        Some(size) if data.get(size..).is_some_and(fits) => {
            fail!("the file holds several arrays, one after another. Save them with numpy.savez instead")
        }
        _ => return Err(damaged()),
    }
    let entries = match (dtype.type_char(), dtype.size_field()) {
        (TypeChar::Bool, _) => entries::<bool, _>(file, &shape, f64::from),
        (TypeChar::Int, 1) => entries::<i8, _>(file, &shape, f64::from),
        (TypeChar::Int, 2) => entries::<i16, _>(file, &shape, f64::from),
        (TypeChar::Int, 4) => entries::<i32, _>(file, &shape, f64::from),
        (TypeChar::Int, 8) => entries(file, &shape, |entry: i64| entry as f64),
        (TypeChar::Uint, 1) => entries::<u8, _>(file, &shape, f64::from),
        (TypeChar::Uint, 2) => entries::<u16, _>(file, &shape, f64::from),
        (TypeChar::Uint, 4) => entries::<u32, _>(file, &shape, f64::from),
        (TypeChar::Uint, 8) => entries(file, &shape, |entry: u64| entry as f64),
        (TypeChar::Float, 2) => entries::<half::f16, _>(file, &shape, f64::from),
        (TypeChar::Float, 4) => entries::<f32, _>(file, &shape, f64::from),
        (TypeChar::Float, 8) => entries::<f64, _>(file, &shape, f64::from),
        (TypeChar::UnicodeStr | TypeChar::ByteStr, _) => {
            check_rows(count)?;
            return Ok(Contents::Texts { entries: entries::<String, _>(file, &shape, String::from)?, shape });
        }
        (other, _) => {
            let what = match other {
                TypeChar::Complex => "complex numbers",
                TypeChar::Float => "long doubles",
                TypeChar::DateTime | TypeChar::TimeDelta => "dates or times",
                _ => "raw bytes",
            };
            fail!(
                "the array holds {what}, which Qboard does not read. Convert it with astype(float), and save it again"
            )
        }
    }?;
    Ok(Contents::Numbers(Array { shape, entries }))
}

/// The header and the data, if the header's declared length is possible.
fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = match bytes.strip_prefix(b"\x93NUMPY")? {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [_, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return None,
    };
    rest.split_at_checked(length as usize).filter(|(header, _)| header.len() <= MAX_HEADER)
}

/// `npyz` trusts the header: nested brackets take it exponential time, and a huge shape overflows.
fn check_header(header: &[u8]) -> Result<()> {
    if header.windows(2).any(|pair| pair == b"[(") {
        fail!("the array has named fields, which Qboard does not read. Save it as a CSV table instead");
    }
    if !header.iter().filter(|byte| b"([{".contains(byte)).eq(b"{(") {
        return Err(damaged());
    }
    let shape = header.split(|&byte| byte == b'(').nth(1).and_then(|rest| rest.split(|&byte| byte == b')').next());
    let shape = shape.and_then(|shape| str::from_utf8(shape).ok()).ok_or_else(damaged)?;
    let mut count = 1_usize;
    for length in shape.split_terminator(',') {
        let length: u64 = length.trim().parse().map_err(|_| damaged())?;
        count = count.saturating_mul(length.max(1).try_into().unwrap_or(usize::MAX));
    }
    check_entries(count)
}

/// The entries with the last index running fastest, whatever their order in the file.
fn entries<T: Deserialize, U: Clone + Default>(
    file: NpyFile<&[u8]>,
    shape: &[usize],
    convert: fn(T) -> U,
) -> Result<Vec<U>> {
    let (order, mut entries) = (file.order(), vec![U::default(); file.len() as usize]);
    for (position, entry) in file.data().map_err(|_| damaged())?.enumerate() {
        let position = if order == Order::Fortran { from_fortran_order(position, shape) } else { position };
        entries[position] = convert(entry.map_err(|_| damaged())?);
    }
    Ok(entries)
}

/// In Fortran's order the first index runs fastest.
fn from_fortran_order(mut position: usize, shape: &[usize]) -> usize {
    let mut reordered = 0;
    for length in shape {
        reordered = reordered * length + position % length;
        position /= length;
    }
    reordered
}

fn damaged() -> Error {
    Error::new("the NumPy array is damaged or incomplete. Save it again with numpy.save or numpy.savez")
}
