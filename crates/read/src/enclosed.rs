//! Files inside a file: a mail's attachments, the documents in a small archive. Each is read like any other file.

use std::io::Read;
use std::path::Path;

use crate::draft::Draft;
use crate::input::{Input, at_most};
use crate::{Kind, Options, Stated, extension, limits};

/// Smaller pictures are logos and signatures.
const PICTURE_BYTES: usize = 20_000;

/// The files that a reader has found, until it is done with its own text.
#[derive(Default)]
pub struct Enclosures {
    /// How many files lie around the one that is being read.
    pub depth: usize,
    files: Vec<(String, Vec<u8>)>,
    /// Those that were refused for their size count too, which bounds the unpacking.
    unpacked: u64,
}

impl Enclosures {
    /// Keeps a file whose name promises a document.
    pub fn offer(&mut self, name: &str, content: impl Read) {
        let (stem, extension) = extension::split(Path::new(name));
        let is_paper = match extension::promise(&stem, &extension).kind {
            Kind::Pdf | Kind::Document | Kind::Spreadsheet | Kind::Slides | Kind::Page | Kind::Text => true,
            Kind::Mail | Kind::Statement | Kind::Calendar => true,
            _ => matches!(extension.as_str(), "xml" | "zip"),
        };
        if is_paper && !stem.starts_with('.') {
            self.keep(name, content);
        }
    }

    /// Keeps a picture that is large enough to be a paper's.
    pub fn offer_picture(&mut self, name: &str, content: &[u8]) {
        if content.len() >= PICTURE_BYTES && infer::is_image(content) {
            self.keep(name, content);
        }
    }

    /// Keeps a file of any kind, as far as the limits allow.
    pub fn keep(&mut self, name: &str, content: impl Read) {
        let room = limits::ENCLOSED_BYTES.saturating_sub(self.unpacked);
        if self.depth >= limits::ENCLOSED_DEPTH || self.files.len() >= limits::ENCLOSURES || room == 0 {
            return;
        }
        let Ok(bytes) = at_most(content, room + 1) else { return };
        self.unpacked += bytes.len() as u64;
        if bytes.len() as u64 <= room {
            self.files.push((name.to_owned(), bytes));
        }
    }

    pub fn clear(&mut self) {
        self.files.clear();
    }
}

/// Adds their text after the file's own. One that cannot be read is no trouble of the file around it.
pub fn read(options: &Options, draft: &mut Draft) {
    let mut stated: Vec<Stated> = Vec::new();
    for (index, (name, bytes)) in std::mem::take(&mut draft.enclosures.files).into_iter().enumerate() {
        let Ok(input) = Input::in_memory(&name, &bytes) else { continue };
        let ocr = options.ocr && index < limits::OCR_PAGES && !draft.is_full();
        let inner =
            crate::read_input(&input, draft.reach, draft.enclosures.depth + 1, &Options { ocr, ..options.clone() });
        if !draft.is_full() {
            draft.line(&inner.text);
            inner.headings.iter().for_each(|heading| draft.heading(f32::MIN, heading));
            draft.facts.scanned |= inner.scanned;
        }
        stated.extend(inner.stated);
    }
    // An invoice often comes twice, as PDF and as XML. Several different ones have no facts in common.
    stated.dedup_by(|a, b| (&a.issuer, &a.number, a.date, &a.total) == (&b.issuer, &b.number, b.date, &b.total));
    if stated.len() == 1 {
        draft.facts.stated = stated.pop();
    }
}
