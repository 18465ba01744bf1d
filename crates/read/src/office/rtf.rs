//! Rich Text Format.

use std::collections::HashMap;

use super::paragraphs::{Look, Paragraphs, Role};
use crate::draft::{Draft, Gap};
use crate::input::{Input, listed};
use crate::{Kind, Trouble, decode, limits};

const UNSHOWN: &str = "colortbl stylesheet info pict object fldinst footnote header headerl headerr headerf footer \
    footerl footerr footerf listtable listoverridetable nonshppict pntxta pntxtb xe tc";

/// Where a group's text goes.
#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Body,
    Title,
    Author,
    Fonts,
    Nowhere,
}

#[derive(Clone, Copy, Default)]
struct Group {
    place: Place,
    look: Look,
    font: i32,
    /// How many characters after each `\u` stand in for it, for readers without Unicode.
    stand_ins: i32,
}

#[derive(Default)]
struct Parser {
    group: Group,
    outer: Vec<Group>,
    code_page: u16,
    font_code_pages: HashMap<i32, u16>,
    /// Text is gathered before it is decoded, because one character may take two escapes.
    bytes: Vec<u8>,
    units: Vec<u16>,
    skip: i32,
    paragraphs: Paragraphs,
}

pub fn read(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Document;
    let source = input.bytes(0, limits::MARKUP_BYTES)?;
    let mut rest = source.as_slice();
    let mut parser = Parser { group: Group { stand_ins: 1, ..Group::default() }, code_page: 1252, ..Parser::default() };
    while let Some((&byte, after)) = rest.split_first().filter(|_| !draft.is_full()) {
        rest = after;
        match byte {
            b'{' if parser.outer.len() == limits::DEPTH => return Err(Trouble::damaged("its groups nest too deeply")),
            b'{' => {
                parser.flush(draft);
                parser.outer.push(parser.group);
            }
            b'}' => {
                parser.flush(draft);
                (parser.group, parser.skip) = (parser.outer.pop().unwrap_or_default(), 0);
            }
            b'\\' => rest = parser.escape(rest, draft),
            b'\r' | b'\n' => {}
            _ => parser.byte(byte, draft),
        }
    }
    parser.flush(draft);
    parser.paragraphs.note_headings(draft);
    match () {
        () if draft.is_full() || parser.outer.is_empty() => Ok(()),
        () if input.len <= limits::MARKUP_BYTES => Err(Trouble::damaged("it is cut off before its end")),
        () if draft.is_empty() => Err(Trouble::over("its markup", limits::MARKUP_BYTES)),
        () => Ok(()),
    }
}

impl Parser {
    fn byte(&mut self, byte: u8, draft: &mut Draft) {
        if self.skip > 0 {
            self.skip -= 1;
        } else if self.group.place != Place::Nowhere {
            if !self.units.is_empty() {
                self.flush(draft);
            }
            self.bytes.push(byte);
        }
    }

    /// Takes what follows a backslash, and returns the rest.
    fn escape<'a>(&mut self, source: &'a [u8], draft: &mut Draft) -> &'a [u8] {
        let (word, rest) = source.split_at(source.iter().take_while(|b| b.is_ascii_alphabetic()).count());
        if word.is_empty() {
            let Some((&symbol, rest)) = rest.split_first() else { return rest };
            match symbol {
                b'\'' => {
                    let hex = rest.get(..2).and_then(|hex| u8::from_str_radix(str::from_utf8(hex).ok()?, 16).ok());
                    self.byte(hex.unwrap_or(b' '), draft);
                    return rest.get(2..).unwrap_or_default();
                }
                b'*' => self.group.place = Place::Nowhere,
                b'~' => self.byte(b' ', draft),
                b'_' => self.byte(b'-', draft),
                b'\\' | b'{' | b'}' => self.byte(symbol, draft),
                b'\r' | b'\n' => self.control("par", None, draft),
                _ => {}
            }
            return rest;
        }
        let digits = rest.iter().enumerate().take_while(|&(at, b)| b.is_ascii_digit() || at == 0 && *b == b'-').count();
        let (number, rest) = rest.split_at(digits);
        let number = str::from_utf8(number).ok().and_then(|number| number.parse::<i32>().ok());
        if word == b"bin" {
            return rest.get(1 + number.unwrap_or(0).unsigned_abs() as usize..).unwrap_or_default();
        }
        self.control(str::from_utf8(word).unwrap_or_default(), number, draft);
        rest.strip_prefix(b" ").unwrap_or(rest)
    }

    fn control(&mut self, word: &str, number: Option<i32>, draft: &mut Draft) {
        if word != "u" || !self.bytes.is_empty() {
            self.flush(draft);
        }
        let value = number.unwrap_or(1);
        let group = &mut self.group;
        match word {
            "title" => group.place = Place::Title,
            "author" => group.place = Place::Author,
            _ if group.place == Place::Nowhere => {}
            "fonttbl" => group.place = Place::Fonts,
            "ansicpg" => self.code_page = value as u16,
            "f" => group.font = value,
            "fcharset" => self.font_code_pages.extend(code_page_of(value).map(|page| (group.font, page))),
            "uc" => group.stand_ins = value,
            "u" => {
                self.units.push(value as u16);
                self.skip = group.stand_ins;
            }
            "fs" => group.look.points = Some(value as f32 / 2.0),
            "b" => group.look.bold = Some(value != 0),
            "outlinelevel" if (0..9).contains(&value) => group.look.role = Some(Role::Heading(value as u8 + 1)),
            "pard" => group.look.role = None,
            "plain" => group.look = Look { role: group.look.role, ..Look::default() },
            "par" | "sect" | "page" => self.paragraphs.end(draft),
            "line" => self.paragraphs.break_line(draft),
            "cell" | "nestcell" | "row" | "nestrow" => {
                self.paragraphs.end(draft);
                draft.gap(if word.ends_with("row") { Gap::Row } else { Gap::Cell });
            }
            "tab" => self.bytes.push(b'\t'),
            "emspace" | "enspace" => self.bytes.push(b' '),
            "emdash" => self.units.push(0x2014),
            "endash" => self.units.push(0x2013),
            "lquote" => self.units.push(0x2018),
            "rquote" => self.units.push(0x2019),
            "ldblquote" => self.units.push(0x201c),
            "rdblquote" => self.units.push(0x201d),
            "bullet" => self.units.push(0x2022),
            _ if listed(UNSHOWN, word) => group.place = Place::Nowhere,
            _ => {}
        }
    }

    fn flush(&mut self, draft: &mut Draft) {
        if self.bytes.is_empty() && self.units.is_empty() {
            return;
        }
        let code_page = self.font_code_pages.get(&self.group.font).copied().unwrap_or(self.code_page);
        let text = decode::code_page(code_page, &self.bytes) + &String::from_utf16_lossy(&self.units);
        self.bytes.clear();
        self.units.clear();
        match self.group.place {
            Place::Body => self.paragraphs.push(&text, self.group.look, draft),
            Place::Title => draft.facts.title.get_or_insert_default().push_str(&text),
            Place::Author => draft.facts.author.get_or_insert_default().push_str(&text),
            Place::Fonts | Place::Nowhere => {}
        }
    }
}

fn code_page_of(charset: i32) -> Option<u16> {
    const PAGES: [(i32, u16); 14] = [
        (77, 10000),
        (128, 932),
        (129, 949),
        (134, 936),
        (136, 950),
        (161, 1253),
        (162, 1254),
        (163, 1258),
        (177, 1255),
        (178, 1256),
        (186, 1257),
        (204, 1251),
        (222, 874),
        (238, 1250),
    ];
    PAGES.iter().find(|(known, _)| *known == charset).map(|&(_, page)| page)
}
