//! Finds secrets in text that OCR may have garbled. One misread character defeats a checksum or an exact pattern, so
//! these rules go by shape.

mod keys;
mod make;
mod numbers;

use crate::redact::{secrets, without};
use crate::seeds;

/// [`redact`](crate::redact) for text from OCR: it also removes whatever is shaped like a card number, an IBAN, a key
/// or a line of a private key, with misread characters and stray spaces.
///
/// Dates, phone numbers, cells that tabs separate, UUIDs, paths and identifiers stay. So does hexadecimal text with no
/// keyword before it, since a key of that kind cannot be told from a git hash. The time is linear in the text's length.
pub fn redact_recognised(text: &str) -> String {
    without(text, [secrets(text), numbers::find(text), keys::find(text), seeds::find(text, true)].concat())
}
