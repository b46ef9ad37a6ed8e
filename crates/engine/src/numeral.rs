//! Numbers as a textbook prints them: true minus signs, and never "−0".

/// `value` to a fixed number of decimals.
pub fn fixed(value: f64, decimals: usize) -> String {
    if value.abs() >= 1e9 {
        return scientific(value);
    }
    // The formatter rounds a half to even, where a calculator rounds it up.
    let digits = format!("{:.decimals$}", value.abs() * (1.0 + 2.0 * f64::EPSILON));
    let negative = value < 0.0 && digits.bytes().any(|digit| matches!(digit, b'1'..=b'9'));
    if negative { format!("−{digits}") } else { digits }
}

/// Prints a number that somebody chose, such as 0.1 or −100, to at least four significant digits and without trailing zeros.
pub fn short(value: f64) -> String {
    let size = value.abs();
    if size >= 1e9 || (size < 1e-6 && size > 0.0) {
        return scientific(value);
    }
    let leading_zeros = [0.1, 0.01, 0.001, 1e-4, 1e-5].iter().filter(|&&step| size < step).count();
    fixed(value, 4 + leading_zeros).trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Like [`short`], with a plus sign on gains.
pub fn signed(value: f64) -> String {
    if value > 0.0 { format!("+{}", short(value)) } else { short(value) }
}

/// A count with thousands separators.
pub fn count(value: u64) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", count(value / 1000), value % 1000),
    }
}

/// The number that a reader of `printed` would type into a calculator.
pub fn read(printed: &str) -> f64 {
    printed.replace('−', "-").parse().unwrap_or(f64::NAN)
}

fn scientific(value: f64) -> String {
    let text = format!("{value:.3e}").replace('-', "−");
    match text.split_once('e') {
        Some((digits, exponent)) => format!("{}e{exponent}", digits.trim_end_matches('0').trim_end_matches('.')),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_like_a_textbook() {
        assert_eq!(fixed(-0.16, 3), "−0.160");
        assert_eq!([fixed(0.8125, 3), fixed(1.005, 2)], ["0.813", "1.01"]);
        assert_eq!(fixed(-0.0004, 3), "0.000");
        assert_eq!([0.0, 100.0, -0.04, 0.00012346, 2e-9].map(short), ["0", "100", "−0.04", "0.0001235", "2e−9"]);
        assert_eq!(signed(10.0), "+10");
        assert_eq!(count(1_002_030), "1,002,030");
        assert_eq!(read("−1.5e−7"), -1.5e-7);
    }
}
