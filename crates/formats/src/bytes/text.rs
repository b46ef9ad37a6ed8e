//! Text in whatever encoding it was saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use qboard_engine::{Result, fail};

/// The detector is slow, so it sees only this many bytes from the first one that is not ASCII.
const SAMPLE: usize = 1 << 20;

pub fn decode(bytes: &[u8]) -> Result<String> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (detect(bytes), 0));
    match encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark_length..]) {
        Some(text) => Ok(text.into_owned()),
        None => fail!(
            "the file seems to be text in the encoding {}, but some characters are damaged. Save it again as UTF-8",
            encoding.name()
        ),
    }
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    // The detector gives the same answer for valid UTF-8, but far more slowly.
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return UTF_8;
    }
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}
