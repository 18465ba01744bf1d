//! Bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The detector is slow, and learns nothing from the ASCII before the first other byte.
const SAMPLE_BYTES: usize = 2048;

/// Text in an unstated encoding.
pub fn text(bytes: &[u8]) -> String {
    guess(bytes).decode(bytes).0.into_owned()
}

pub fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)], false);
    detector.guess(None, Utf8Detection::Allow)
}

/// Text in a numbered Windows code page; 1200 is UTF-16.
pub fn code_page(number: u16, bytes: &[u8]) -> String {
    codepage::to_encoding(number).unwrap_or(encoding_rs::WINDOWS_1252).decode(bytes).0.into_owned()
}
