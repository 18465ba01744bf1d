//! A document in a signed envelope (CMS, `.p7m`). The signature is not checked.

use mail_parser::decoders::base64::base64_decode;
use memchr::memmem;

use crate::draft::Draft;
use crate::input::Input;
use crate::{Options, Reading, Trouble, limits};

/// The object identifier of PKCS #7, which is followed by one of the three types below.
const PKCS7: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07";
const DATA: u8 = 1;
const SIGNED: u8 = 2;
const ENCRYPTED: u8 = 3;

const EXPLICIT: u8 = 0xa0;
const OCTETS: u8 = 0x04;
const OCTETS_IN_PIECES: u8 = 0x24;

pub fn is_envelope(input: &Input) -> bool {
    let opening = binary(&input.head[..input.head.len().min(96)], input);
    matches!(content_type(&opening), Some(SIGNED | ENCRYPTED)) && !input.is_named("p7b p7c p7s")
}

/// Reads what is in the envelope as if it were the file.
pub fn read(input: &Input, options: &Options, draft: &mut Draft) -> Result<(), Trouble> {
    if input.len > limits::ENCLOSED_BYTES {
        return Err(Trouble::over("the signed document", limits::ENCLOSED_BYTES));
    }
    if draft.enclosures.depth > limits::ENCLOSED_DEPTH {
        return Err(Trouble::TooLarge("it lies in too many envelopes".into()));
    }
    let envelope = binary(&input.bytes(0, limits::ENCLOSED_BYTES)?, input);
    if content_type(&envelope) == Some(ENCRYPTED) {
        return Err(Trouble::Encrypted);
    }
    let content = content(&envelope).ok_or_else(|| Trouble::damaged("its envelope holds no whole document"))?;
    let inner = Input::in_memory(&input.stem, &content).map_err(Trouble::damaged)?;
    let reading = crate::read_input(&inner, draft.reach, draft.enclosures.depth + 1, options);
    draft.push(&reading.text);
    reading.headings.iter().for_each(|heading| draft.heading(1.0, heading));
    // Pages can only be recognised later in a PDF that is a file of its own.
    draft.facts = Reading { by_page: Vec::new(), ..reading };
    draft.facts.trouble.take().map_or(Ok(()), Err)
}

/// Some portals hand out the envelope in Base64.
fn binary(bytes: &[u8], input: &Input) -> Vec<u8> {
    let is_base64 = input.is_named("p7m") && bytes.starts_with(b"MI");
    is_base64.then(|| base64_decode(bytes)).flatten().unwrap_or_else(|| bytes.to_vec())
}

fn content_type(envelope: &[u8]) -> Option<u8> {
    let (0x30, _, rest) = header(envelope)? else { return None };
    rest.strip_prefix(PKCS7)?.first().copied()
}

fn content(envelope: &[u8]) -> Option<Vec<u8>> {
    let label = [PKCS7, &[DATA]].concat();
    let after_label = &envelope[memmem::find(envelope, &label)? + label.len()..];
    let (EXPLICIT, _, mut rest) = header(after_label)? else { return None };
    let mut content = Vec::new();
    loop {
        rest = match header(rest) {
            Some((OCTETS_IN_PIECES, _, pieces)) => pieces,
            Some((OCTETS, length, piece)) => {
                content.extend_from_slice(piece.get(..length)?);
                &piece[length..]
            }
            _ => return Some(content),
        };
    }
}

/// A value's tag, its length (0 if left open), and all that follows.
fn header(bytes: &[u8]) -> Option<(u8, usize, &[u8])> {
    let (&[tag, first], rest) = bytes.split_first_chunk()?;
    match first {
        0..0x80 => Some((tag, first.into(), rest)),
        0x80..=0x84 => {
            let (digits, rest) = rest.split_at_checked(usize::from(first - 0x80))?;
            Some((tag, digits.iter().fold(0, |length, &digit| length << 8 | usize::from(digit)), rest))
        }
        _ => None,
    }
}
