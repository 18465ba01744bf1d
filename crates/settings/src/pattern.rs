//! Folders and names that are made of a file's facts: `~/Documents/Taxes/{year}`, `{date} {party} {kind}`.
//!
//! A fact comes from a stranger's file. It fills a part of one name, and can neither add a folder nor leave one.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::values::{Folder, Invalid};

/// Characters in a pattern.
const LONGEST_PATTERN: usize = 1000;
/// Bytes in a name that is made of facts, which leaves room for a number and an extension.
const LONGEST_NAME: usize = 200;
/// Stands for a minus meanwhile, which is no separator.
const SIGN: char = '\u{1}';
/// What stands between two fields, and goes when one of them is missing.
const SEPARATORS: &[char] = &[' ', '-', '_', ',', '.', ';', ':', '·', '–', '—', '+', '#', '~', '='];
const BRACKETS: [(char, char); 2] = [('(', ')'), ('[', ']')];
/// Marks a missing fact while a name is made. No pattern and no fact holds it.
const MISSING: char = '\0';

/// What a pattern can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// Of the file's own date: `2026`.
    Year,
    /// `03`.
    Month,
    /// `14`.
    Day,
    /// `2026-03-14`.
    Date,
    /// The day by which it is to be paid.
    Due,
    /// `invoice`, `photo` and so on.
    Kind,
    /// The other side.
    Party,
    /// What nisse calls it.
    Title,
    /// `152.40`.
    Total,
    /// `EUR`.
    Currency,
    /// The paper's own number.
    Number,
    /// Its category.
    Category,
    /// The name that it came with, less the extension.
    Name,
}

const FIELDS: [(&str, Field); 13] = [
    ("year", Field::Year),
    ("month", Field::Month),
    ("day", Field::Day),
    ("date", Field::Date),
    ("due", Field::Due),
    ("kind", Field::Kind),
    ("party", Field::Party),
    ("title", Field::Title),
    ("total", Field::Total),
    ("currency", Field::Currency),
    ("number", Field::Number),
    ("category", Field::Category),
    ("name", Field::Name),
];

/// Gives a file's value for a field, if it has one.
pub type Values<'a> = &'a dyn Fn(Field) -> Option<String>;

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Letter(char),
    Field(Field),
}

/// One name in a path.
#[derive(Clone, Debug, Default, PartialEq)]
struct Part(Vec<Piece>);

impl Part {
    fn parse(text: &str) -> Result<Self, Invalid> {
        let (mut pieces, mut rest) = (Vec::new(), text);
        while let Some(letter) = rest.chars().next() {
            let (piece, length) = match letter {
                _ if rest.starts_with("{{") || rest.starts_with("}}") => (Piece::Letter(letter), 2),
                '{' | '}' => {
                    let name = rest.strip_prefix('{').and_then(|inside| inside.split_once('}')).map(|(name, _)| name);
                    let name = name.ok_or_else(|| Invalid(format!("{text:?} has a lone {letter}; write it twice")))?;
                    (Piece::Field(field_called(name)?), name.len() + 2)
                }
                _ if letter.is_control() => return Err(Invalid(format!("{text:?} has a control character"))),
                _ => (Piece::Letter(letter), letter.len_utf8()),
            };
            pieces.push(piece);
            rest = &rest[length..];
        }
        Ok(Self(pieces))
    }

    fn fields(&self) -> impl Iterator<Item = Field> {
        self.0.iter().filter_map(|piece| if let Piece::Field(field) = piece { Some(*field) } else { None })
    }

    /// None if it has fields and the file has none of them.
    fn fill(&self, values: Values) -> Option<String> {
        let (mut name, mut is_filled) = (String::new(), false);
        for piece in &self.0 {
            match piece {
                Piece::Letter(letter) => name.push(*letter),
                Piece::Field(field) => {
                    let value = values(*field).map(|value| harmless(&value)).filter(|value| !value.is_empty());
                    is_filled |= value.is_some();
                    let value = value.unwrap_or_else(|| MISSING.into());
                    name.push_str(&value.strip_prefix('-').map_or(value.clone(), |rest| format!("{SIGN}{rest}")));
                }
            }
        }
        if self.fields().next().is_none() {
            return Some(name);
        }
        let name = without_missing(&name).replace(SIGN, "-");
        let name = name[..name.floor_char_boundary(LONGEST_NAME)].trim_matches([' ', '.']);
        (is_filled && !name.is_empty()).then(|| name.to_owned())
    }
}

fn field_called(name: &str) -> Result<Field, Invalid> {
    let known = FIELDS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
    known.map(|(_, field)| field).ok_or_else(|| {
        let all = FIELDS.map(|(name, _)| format!("{{{name}}}")).join(", ");
        Invalid(format!("there is no field {{{name}}}, only {all}"))
    })
}

/// A fact without what a path, a terminal or a FAT disk would take for something else.
fn harmless(value: &str) -> String {
    let replace = |letter: char| match letter {
        '/' | '\\' | ':' | '|' => '-',
        '*' | '?' | '"' | '<' | '>' | '\u{200e}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            ' '
        }
        _ if letter.is_control() => ' ',
        _ => letter,
    };
    let replaced: String = value.chars().map(replace).collect();
    let is_negative = value.starts_with('-') && value.parse::<f64>().is_ok();
    let inner = if is_negative { &replaced } else { replaced.trim_matches([' ', '.', '-']) };
    inner.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Takes out each missing fact, with the brackets around it and one of the separators beside it.
fn without_missing(name: &str) -> String {
    let mut name = name.to_owned();
    while let Some((before, after)) = name.split_once(MISSING) {
        let (head, tail) = (before.trim_end_matches(SEPARATORS), after.trim_start_matches(SEPARATORS));
        let is_first = head.is_empty() || BRACKETS.iter().any(|(open, _)| head.ends_with(*open));
        let is_bracketed = BRACKETS.iter().any(|(open, close)| head.ends_with(*open) && tail.starts_with(*close));
        name = match is_first {
            _ if is_bracketed => format!("{}{MISSING}{}", &head[..head.len() - 1], &tail[1..]),
            true => format!("{head}{tail}"),
            false => format!("{head}{after}"),
        };
    }
    name
}

fn check_length(text: &str) -> Result<(), Invalid> {
    match text.chars().count() <= LONGEST_PATTERN {
        true => Ok(()),
        false => Err(Invalid(format!("a pattern may be {LONGEST_PATTERN} characters at most"))),
    }
}

/// A pattern for a file's name, without its extension. Empty is not set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct NamePattern {
    written: String,
    part: Part,
}

impl TryFrom<String> for NamePattern {
    type Error = Invalid;

    fn try_from(written: String) -> Result<Self, Invalid> {
        check_length(&written)?;
        if written.contains('/') {
            return Err(Invalid(format!("{written:?} is a name, so it has no slash; folders go in `folder`")));
        }
        let part = Part::parse(&written)?;
        if !written.is_empty() && part.fields().next().is_none() {
            return Err(Invalid(format!("{written:?} would name all files alike; give it a field, such as {{title}}")));
        }
        Ok(Self { written, part })
    }
}

impl NamePattern {
    /// The fields that it has.
    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.part.fields()
    }

    /// The name, unless the pattern is not set or the file has none of its facts.
    pub fn fill(&self, values: Values) -> Option<String> {
        self.part.fill(values).filter(|name| !name.is_empty())
    }
}

/// A pattern for the folders below some other: `{kind}/{year}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Subfolders {
    written: String,
    parts: Vec<Part>,
}

impl TryFrom<String> for Subfolders {
    type Error = Invalid;

    fn try_from(written: String) -> Result<Self, Invalid> {
        check_length(&written)?;
        if written.starts_with(['/', '~']) || written.split('/').any(|name| name == "..") {
            return Err(Invalid(format!("{written:?} must lead down from its folder, like {{kind}}/{{year}}")));
        }
        let names = written.split('/').filter(|name| !["", "."].contains(name));
        Ok(Self { parts: names.map(Part::parse).collect::<Result<_, _>>()?, written })
    }
}

impl Subfolders {
    /// A relative path, from which a folder drops out if the file has none of its facts.
    pub fn fill(&self, values: Values) -> PathBuf {
        self.parts.iter().filter_map(|part| part.fill(values)).collect()
    }
}

/// A folder whose last names may have fields. Empty is not set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct FolderPattern {
    written: String,
    base: Folder,
    below: Subfolders,
}

impl TryFrom<String> for FolderPattern {
    type Error = Invalid;

    fn try_from(written: String) -> Result<Self, Invalid> {
        check_length(&written)?;
        Folder::try_from(written.clone())?;
        let (mut base, mut below) = (String::new(), written.as_str());
        for name in written.split_inclusive('/') {
            let part = Part::parse(name)?;
            if part.fields().next().is_some() {
                break;
            }
            base.extend(part.fill(&|_| None));
            below = &below[name.len()..];
        }
        let base = if base.len() > 1 { base.trim_end_matches('/') } else { &base };
        Ok(Self { base: base.to_owned().try_into()?, below: below.to_owned().try_into()?, written })
    }
}

impl FolderPattern {
    /// The text that stands for exactly this folder, whatever braces it has.
    pub fn literally(folder: &str) -> String {
        folder.replace('{', "{{").replace('}', "}}")
    }

    /// The folder above its first field, if it is set. No file goes outside it.
    pub fn base(&self) -> Option<PathBuf> {
        self.base.path()
    }

    /// What follows that.
    pub fn below(&self) -> &Subfolders {
        &self.below
    }
}

macro_rules! written_as_text {
    ($($pattern:ident),*) => {$(
        impl $pattern {
            /// As it was written.
            pub fn as_str(&self) -> &str {
                &self.written
            }
        }

        impl From<$pattern> for String {
            fn from(pattern: $pattern) -> Self {
                pattern.written
            }
        }

        impl std::str::FromStr for $pattern {
            type Err = Invalid;

            fn from_str(text: &str) -> Result<Self, Invalid> {
                text.to_owned().try_into()
            }
        }
    )*};
}
written_as_text!(NamePattern, Subfolders, FolderPattern);

#[cfg(test)]
mod tests {
    use std::path::{Component, Path};

    use super::*;

    fn bill(field: Field) -> Option<String> {
        let value = match field {
            Field::Year => "2025",
            Field::Date => "2025-03-14",
            Field::Kind => "invoice",
            Field::Total => "-12.50",
            _ => return None,
        };
        Some(value.to_owned())
    }

    #[test]
    fn a_missing_fact_drops_out_with_its_separator_and_brackets() {
        for (pattern, name) in [
            ("{date} {party} {kind}", Some("2025-03-14 invoice")),
            ("{party} - {kind}", Some("invoice")),
            ("{date}_{party} - {Kind}", Some("2025-03-14 - invoice")),
            ("{kind} ({number}), {year}", Some("invoice, 2025")),
            ("[{party} {number}] {kind}", Some("invoice")),
            ("{kind} ({currency} {total})", Some("invoice (-12.50)")),
            ("{year}-{month}-{day} {{{kind}}}", Some("2025 {invoice}")),
            ("From {party}", None),
            ("", None),
        ] {
            assert_eq!(pattern.parse::<NamePattern>().unwrap().fill(&bill).as_deref(), name, "{pattern}");
        }
        let folder: FolderPattern = "/papers/{{old}}/{party}/Tax {year}/in".parse().unwrap();
        assert_eq!(folder.base().unwrap().join(folder.below().fill(&bill)), Path::new("/papers/{old}/Tax 2025/in"));
    }

    #[test]
    fn no_fact_adds_a_folder_leaves_one_or_hides_a_file() {
        let below: Subfolders = "{party}/{party}{party}/.{party}".parse().unwrap();
        let long = "語".repeat(300);
        for party in ["..", "../../etc", "/etc/cron.d", ".", ".ssh", "a\0b\nc", "-rf", " . . ", "\u{202e}fdp", &long] {
            let path = below.fill(&|_| Some(party.to_owned()));
            assert!(path.components().count() <= 3, "{path:?}");
            for name in path.components() {
                let Component::Normal(name) = name else { panic!("{path:?}") };
                let name = name.to_str().unwrap();
                assert!(
                    !name.starts_with(['.', '-']) && name.len() <= 200 && !name.contains(char::is_control),
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn a_wrong_pattern_is_refused_with_its_cause() {
        for (pattern, cause) in [
            ("~/Taxes/{yaer}", "no field {yaer}, only {year}"),
            ("~/Taxes/{year", "lone {"),
            ("~/Taxes/{party}/../x", "must lead down"),
            ("Taxes/{year}", "must start with"),
            ("{party}", "must start with"),
        ] {
            assert!(pattern.parse::<FolderPattern>().unwrap_err().0.contains(cause), "{pattern}");
        }
        assert!("{year}/{title}".parse::<NamePattern>().is_err() && "bill".parse::<NamePattern>().is_err());
    }
}
