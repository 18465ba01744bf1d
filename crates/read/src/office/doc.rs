//! Word 97 to 2003 (MS-DOC): the text by its piece table, and enough of its formatting to find headings.

use super::compound::Compound;
use super::paragraphs::{Look, Paragraphs, Role};
use crate::draft::{Draft, Gap};
use crate::input::{u16_at, u32_at};
use crate::{Kind, Trouble, decode, limits};

const TEXT: &str = "WordDocument";
const WORD_97: u16 = 0xc0;
const ENCRYPTED: u16 = 0x0100;
const SECOND_TABLE: u16 = 0x0200;
/// Where the file's header gives the place and size of each table.
const STYLES: usize = 0xa2;
const CHARACTER_PAGES: usize = 0xfa;
const PARAGRAPH_PAGES: usize = 0x102;
const PIECES: usize = 0x1a2;
const PAGE_BYTES: u64 = 512;

pub fn read(file: &mut Compound<'_>, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Document;
    // Field codes and empty cells take room without giving text.
    let most = 4 * draft.reach.chars;
    let broken = || Trouble::damaged("its text cannot be found");
    let header = file.bytes(TEXT, 0, 1024)?;
    let (version, flags) = u16_at(&header, 2).zip(u16_at(&header, 10)).ok_or_else(broken)?;
    if flags & ENCRYPTED != 0 {
        return Err(Trouble::Encrypted);
    }
    if version < WORD_97 {
        // Older versions keep their text in one run.
        let (start, end) = u32_at(&header, 0x18).zip(u32_at(&header, 0x1c)).ok_or_else(broken)?;
        let bytes = file.bytes(TEXT, start.into(), u64::from(end.saturating_sub(start)).min(most as u64))?;
        draft.push(&decode::text(&bytes).replace('\u{7}', "\t"));
        return Ok(());
    }
    let stream = if flags & SECOND_TABLE == 0 { "0Table" } else { "1Table" };
    let [styles, characters, paragraphs, pieces] = [STYLES, CHARACTER_PAGES, PARAGRAPH_PAGES, PIECES].map(|at| {
        let size = u64::from(u32_at(&header, at + 4)?).min(limits::MARKUP_BYTES);
        file.bytes(stream, u32_at(&header, at)?.into(), size).ok()
    });
    let text = pieces.and_then(|pieces| text(file, &pieces, most)).ok_or_else(broken)?;
    let roles = styles.and_then(|styles| roles(&styles)).unwrap_or_default();
    let by_run = looks(file, &characters.unwrap_or_default(), 1, &|properties| character_look(properties.get(1..)?));
    let by_paragraph = looks(file, &paragraphs.unwrap_or_default(), 13, &|properties| {
        let style = u16_at(properties, if *properties.first()? == 0 { 2 } else { 1 })?;
        Some(Look { role: *roles.get(usize::from(style))?, ..Look::default() })
    });
    let look_at = |looks: &[(u32, Look)], at| looks.iter().find(|(end, _)| at < *end).map(|l| l.1).unwrap_or_default();

    let mut paragraphs = Paragraphs::default();
    let (mut in_field_code, mut previous) = (false, ' ');
    for (at, c) in text {
        match c {
            '\u{13}' => in_field_code = true,
            '\u{14}' | '\u{15}' => in_field_code = false,
            _ if in_field_code || draft.is_full() => {}
            '\r' | '\u{c}' => paragraphs.end(draft),
            '\u{b}' => paragraphs.break_line(draft),
            // One mark ends a cell, and a second one its row.
            '\u{7}' => {
                paragraphs.end(draft);
                draft.gap(if previous == c { Gap::Row } else { Gap::Cell });
            }
            _ => {
                let look = look_at(&by_run, at).over(look_at(&by_paragraph, at));
                paragraphs.push(if c == '\u{1e}' { '-' } else { c }.encode_utf8(&mut [0; 4]), look, draft);
            }
        }
        previous = c;
    }
    paragraphs.note_headings(draft);
    Ok(())
}

/// The opening characters, each with its place in the stream, which is how formatting refers to it.
fn text(file: &mut Compound<'_>, mut table: &[u8], most: usize) -> Option<Vec<(u32, char)>> {
    const ONE_BYTE: u32 = 1 << 30;
    while *table.first()? == 1 {
        table = table.get(3 + usize::from(u16_at(table, 1)?)..)?;
    }
    let table = table.get(5..)?;
    let count = table.len().checked_sub(4)? / 12;
    let mut text = Vec::new();
    for piece in 0..count.min(most) {
        let length = u32_at(table, 4 * piece + 4)?.checked_sub(u32_at(table, 4 * piece)?)?;
        let length = u64::from(length).min(most.saturating_sub(text.len()) as u64);
        let place = u32_at(table, 4 * (count + 1) + 8 * piece + 2)? & (2 * ONE_BYTE - 1);
        let (start, width, code_page) =
            if place & ONE_BYTE == 0 { (place, 2, 1200) } else { ((place - ONE_BYTE) / 2, 1, 1252) };
        if length > 0 {
            let bytes = file.bytes(TEXT, start.into(), length * width as u64).ok()?;
            text.extend((start..).step_by(width).zip(decode::code_page(code_page, &bytes).chars()));
        }
    }
    Some(text)
}

/// The role of each style, by its built-in number.
fn roles(sheet: &[u8]) -> Option<Vec<Option<Role>>> {
    let mut at = 2 + usize::from(u16_at(sheet, 0)?);
    let role = |_| {
        let size = usize::from(u16_at(sheet, at)?);
        let built_in = u16_at(sheet, at + 2).filter(|_| size > 0).map(|bits| bits & 0xfff);
        at += 2 + size.next_multiple_of(2);
        match built_in? {
            level @ 1..=9 => Some(Role::Heading(level as u8)),
            62 => Some(Role::Title),
            _ => None,
        }
    };
    Some((0..u16_at(sheet, 2)?).map(role).collect())
}

/// The looks in the first formatting pages, each with the place where it ends.
fn looks(
    file: &mut Compound<'_>,
    index: &[u8],
    stride: usize,
    look: &dyn Fn(&[u8]) -> Option<Look>,
) -> Vec<(u32, Look)> {
    let pages = index.len().saturating_sub(4) / 8;
    let mut looks = Vec::new();
    for number in (0..pages.min(8)).filter_map(|page| u32_at(index, 4 * (pages + 1 + page))) {
        let page = file.bytes(TEXT, u64::from(number) * PAGE_BYTES, PAGE_BYTES).unwrap_or_default();
        let runs = usize::from(page.last().copied().unwrap_or(0));
        looks.extend((0..runs).filter_map(|run| {
            let at = 2 * usize::from(*page.get(4 * (runs + 1) + stride * run)?);
            let properties = page.get(at..).filter(|_| at > 0).map(|rest| match (stride, rest.first()) {
                (1, Some(&size)) => &rest[..rest.len().min(1 + usize::from(size))],
                _ => rest,
            });
            Some((u32_at(&page, 4 * run + 4)?, properties.and_then(look).unwrap_or_default()))
        }));
    }
    looks
}

fn character_look(mut properties: &[u8]) -> Option<Look> {
    const BOLD: u16 = 0x0835;
    const HALF_POINTS: u16 = 0x4a43;
    let mut look = Look::default();
    while let Some(code) = u16_at(properties, 0) {
        match code {
            BOLD => look.bold = Some(properties.get(2)? & 1 == 1),
            HALF_POINTS => look.points = Some(f32::from(u16_at(properties, 2)?) / 2.0),
            _ => {}
        }
        // The top bits of a code give the size of its value.
        let size = match code >> 13 {
            0 | 1 => 1,
            3 => 4,
            6 => 1 + usize::from(*properties.get(2)?),
            7 => 3,
            _ => 2,
        };
        properties = properties.get(2 + size..).unwrap_or_default();
    }
    Some(look)
}
