//! Turns a file into the opening of its text and a few facts about it.
//!
//! [`read`] tells a file's format from its bytes, hands it to that format's reader, and stops as soon as it has enough
//! for a verdict. [`read_whole`] goes on, for search, and [`Screen`] reads a screenshot. None of them writes a file or
//! starts a thread; their only children are Tesseract and media decoders.
//! `docs/reference/formats.md` lists the formats and the limits.

mod archive;
mod decode;
mod draft;
mod enclosed;
mod epub;
mod extension;
mod font;
mod heif;
mod hyphens;
mod input;
mod installer;
pub mod limits;
mod listing;
mod media;
mod model;
mod ocr;
mod office;
mod package;
mod pass;
mod pdf;
mod picture;
mod pixels;
mod preview;
mod printed;
mod program;
mod reading;
mod screen;
mod signed;
mod sniff;
mod text;
mod torrent;
mod video;
mod xml;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::draft::Draft;
pub use crate::extension::kind_by_name;
use crate::input::Input;
use crate::limits::Reach;
pub use crate::ocr::{ocr_languages, wanted_packages};
pub use crate::pixels::pixels;
pub use crate::preview::preview;
pub use crate::reading::{Kind, Mail, PageState, PageText, Placement, Reading, Stated, Trouble};
pub use crate::screen::{Fingerprint, Screen};
pub use draft::is_invisible;

/// How to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Run Tesseract on images and scanned PDFs. When off, they come back with [`Trouble::NoOcr`].
    pub ocr: bool,
    /// Tesseract's names for the languages to recognise. Empty chooses among the installed ones.
    pub ocr_languages: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { ocr: true, ocr_languages: Vec::new() }
    }
}

/// Reads the opening of a file.
///
/// A file that is encrypted, damaged or past a limit still gives its kind and whatever was read before the
/// [`Trouble`].
///
/// # Errors
///
/// When the path is not a regular file, or cannot be opened or read at all.
pub fn read(path: &Path, options: &Options) -> io::Result<Reading> {
    Ok(read_input(&Input::open(path)?, Reach::OPENING, 0, options))
}

/// Reads as much of a file's text as is worth searching: up to [`limits::WHOLE_TEXT_CHARS`] characters.
///
/// There is no OCR, so a picture comes back with [`Trouble::NoOcr`], and a PDF says which of its pages are scanned.
///
/// # Errors
///
/// As [`read`].
pub fn read_whole(path: &Path) -> io::Result<Reading> {
    Ok(read_input(&Input::open(path)?, Reach::WHOLE, 0, &Options { ocr: false, ..Options::default() }))
}

/// Reads one scanned page of a PDF, counted from 1. There is no text if OCR adds nothing to the page's text layer.
///
/// # Errors
///
/// As [`read`].
pub fn recognise_page(path: &Path, number: usize, options: &Options) -> io::Result<Reading> {
    let input = Input::open(path)?;
    let reading = guarded(Kind::Pdf, |draft| {
        draft.reach = Reach::WHOLE;
        pdf::recognise_page(&input, number, options, draft)
    });
    Ok(unless_secret(&input, reading))
}

/// Reads a file that lies inside `depth` others.
fn read_input(input: &Input, reach: Reach, depth: usize, options: &Options) -> Reading {
    let reading = guarded(input.promise.kind, |draft| {
        (draft.reach, draft.enclosures.depth) = (reach, depth);
        sniff::read(input, options, draft)?;
        enclosed::read(options, draft);
        Ok(())
    });
    unless_secret(input, reading)
}

fn unless_secret(input: &Input, reading: Reading) -> Reading {
    if is_secret(input, &reading) { Reading { kind: Kind::Secret, ..Reading::default() } } else { reading }
}

/// Whether the file is a secret as a whole. Code, logs and mail may have secrets in them, and are still what they are.
fn is_secret(input: &Input, reading: &Reading) -> bool {
    let by_text = || nisse_privacy::is_secret(&input.stem, &reading.text);
    // An export is known by its markup, and a table by its empty cells too.
    let by_source = || nisse_privacy::is_secret(&input.stem, &decode::text(&input.head)) && !input.head.contains(&0);
    match reading.kind {
        Kind::Text | Kind::Data | Kind::Spreadsheet => by_text() || by_source(),
        Kind::Pdf | Kind::Document | Kind::Page | Kind::Image => by_text(),
        _ => false,
    }
}

/// Runs a reader, and keeps what it had found if it panics.
fn guarded(promised: Kind, reader: impl FnOnce(&mut Draft) -> Result<(), Trouble>) -> Reading {
    let mut draft = Draft::default();
    draft.facts.kind = promised;
    let outcome = catch_unwind(AssertUnwindSafe(|| reader(&mut draft)));
    let outcome = outcome.unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Trouble::damaged(format!("its parser gave up: {}", cause.unwrap_or("no cause given"))))
    });
    draft.finish(outcome.err())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_damage() {
        let reading = guarded(Kind::Pdf, |draft| {
            draft.push("So far");
            panic!("bad table")
        });
        assert_eq!((reading.kind, reading.text.as_str()), (Kind::Pdf, "So far"));
        assert_eq!(reading.trouble, Some(Trouble::Damaged("its parser gave up: bad table".into())));
    }
}
