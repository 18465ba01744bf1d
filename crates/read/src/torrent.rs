//! A torrent's name and files. Its trackers are left out, as their addresses may hold the owner's key.

use crate::draft::Draft;
use crate::input::Input;
use crate::{Kind, Trouble, decode, limits};

/// Levels of bencoding that are followed.
const LEVELS: usize = 64;

pub fn is_torrent(input: &Input) -> bool {
    input.head.starts_with(b"d8:announce")
        || input.is_named("torrent") && matches!(input.head[..], [b'd', b'1'..=b'9', ..])
}

pub fn read(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Torrent;
    let bytes = input.bytes(0, limits::MARKUP_BYTES)?;
    let mut visit = |keys: &[&[u8]], string: &[u8]| match keys {
        [b"info", b"name" | b"name.utf-8"] => draft.facts.title = Some(decode::text(string)),
        [b"info", b"files", b"path"] if draft.facts.entries.len() < limits::ENTRIES => {
            draft.entry(&decode::text(string));
        }
        _ => {}
    };
    // The name comes before the checksums, which may run past the limit.
    let is_whole = value(&mut bytes.as_slice(), &mut Vec::new(), 0, &mut visit).is_some();
    if is_whole || input.len > limits::MARKUP_BYTES { Ok(()) } else { Err(Trouble::damaged("its bencoding is broken")) }
}

/// Passes over one value, and shows `visit` each string in it with the keys that lead there.
fn value<'a>(
    rest: &mut &'a [u8],
    keys: &mut Vec<&'a [u8]>,
    level: usize,
    visit: &mut impl FnMut(&[&[u8]], &[u8]),
) -> Option<()> {
    match *rest.first().filter(|_| level < LEVELS)? {
        b'i' => *rest = &rest[memchr::memchr(b'e', rest)? + 1..],
        opening @ (b'l' | b'd') => {
            *rest = &rest[1..];
            let outer_keys = keys.len();
            while *rest.first()? != b'e' {
                if opening == b'd' {
                    keys.push(string(rest)?);
                }
                value(rest, keys, level + 1, visit)?;
                keys.truncate(outer_keys);
            }
            *rest = &rest[1..];
        }
        _ => visit(keys, string(rest)?),
    }
    Some(())
}

fn string<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let colon = memchr::memchr(b':', rest)?;
    let length: usize = str::from_utf8(&rest[..colon]).ok()?.parse().ok()?;
    *rest = &rest[colon + 1..];
    rest.split_off(..length)
}
