//! What a font calls itself: TrueType, OpenType, and both as WOFF or WOFF2.

use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use ttf_parser::{RawFace, Tag, name, name_id};

use crate::draft::Draft;
use crate::input::{Input, at_most};
use crate::{Kind, Trouble, limits};

const SIGNATURES: [&[u8]; 5] = [b"\0\x01\0\0\0", b"OTTO\0", b"ttcf\0", b"wOFF", b"wOF2"];
/// WOFF2's numbers for tables.
const NAME: u8 = 5;
const GLYF: u8 = 10;
const LOCA: u8 = 11;
const SPELLED_OUT: u8 = 63;

pub fn is_font(input: &Input) -> bool {
    input.promise.kind == Kind::Font && SIGNATURES.iter().any(|start| input.head.starts_with(start))
}

/// A font may lack names and still work, so that is no trouble.
pub fn read(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Font;
    let bytes = input.bytes(0, limits::FONT_BYTES)?;
    let table = match bytes.first_chunk() {
        Some(b"wOFF") => woff_names(&bytes),
        Some(b"wOF2") => woff2_names(&bytes),
        _ => RawFace::parse(&bytes, 0).ok().and_then(|face| face.table(Tag::from_bytes(b"name"))).map(<[u8]>::to_vec),
    };
    let Some(table) = table.as_deref().and_then(name::Table::parse) else { return Ok(()) };
    let name = |id: u16| {
        let names = table.names.into_iter().filter(|name| name.name_id == id && name.is_unicode());
        // The low byte of a Windows language is 9 for every kind of English.
        names.min_by_key(|name| name.language_id & 0xff != 9)?.to_string()
    };
    draft.facts.title = name(name_id::FULL_NAME).or_else(|| name(name_id::FAMILY));
    draft.facts.author = name(name_id::MANUFACTURER).or_else(|| name(name_id::DESIGNER));
    Ok(())
}

fn number_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn woff_names(bytes: &[u8]) -> Option<Vec<u8>> {
    let tables = number_at(bytes, 12)? >> 16;
    let entry = bytes.get(44..)?.chunks_exact(20).take(tables).find(|entry| entry.starts_with(b"name"))?;
    let stored = bytes.get(number_at(entry, 4)?..)?.get(..number_at(entry, 8)?)?;
    if stored.len() == number_at(entry, 12)? {
        return Some(stored.to_vec());
    }
    at_most(ZlibDecoder::new(stored), limits::MARKUP_BYTES).ok()
}

/// The tables are packed as one stream, which follows a list of their lengths.
fn woff2_names(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut rest = bytes.get(48..)?;
    let (mut offset, mut place) = (0, None);
    for _ in 0..number_at(bytes, 12)? >> 16 {
        let flags = *rest.split_off_first()?;
        let (table, version) = (flags & 63, flags >> 6);
        if table == SPELLED_OUT {
            rest = rest.get(4..)?;
        }
        let original = base128(&mut rest)?;
        let is_transformed = if matches!(table, GLYF | LOCA) { version != 3 } else { version != 0 };
        let length = if is_transformed { base128(&mut rest)? } else { original };
        if table == NAME {
            place = Some((offset, length));
        }
        offset += length;
    }
    let (offset, length) = place?;
    let mut stream = brotli_decompressor::Decompressor::new(rest, 4096).take(limits::FONT_BYTES);
    io::copy(&mut stream.by_ref().take(offset), &mut io::sink()).ok()?;
    at_most(stream, length).ok()
}

fn base128(rest: &mut &[u8]) -> Option<u64> {
    let last = rest.iter().take(5).position(|byte| byte & 0x80 == 0)?;
    Some(rest.split_off(..=last)?.iter().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
}
