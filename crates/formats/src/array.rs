//! A rectangular array of numbers, and the form in which it crosses as JSON.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub shape: Vec<usize>,
    /// The last index runs fastest.
    pub entries: Vec<f64>,
}

impl Array {
    /// The entries are little-endian bytes in base64, which is exact, and can hold infinity and NaN.
    pub fn to_json(&self) -> String {
        let mut json = format!(r#"{{"shape":{},"float64":""#, serde_json::Value::from(&self.shape[..]));
        json.reserve(self.entries.len().div_ceil(3) * 32 + 2);
        // A multiple of three bytes needs no padding, so the pieces can be joined.
        for piece in self.entries.chunks(3 * 1024) {
            let bytes: Vec<[u8; 8]> = piece.iter().map(|entry| entry.to_le_bytes()).collect();
            STANDARD.encode_string(bytes.as_flattened(), &mut json);
        }
        json + "\"}"
    }
}
