//! Microsoft's compound files: doc, xls, ppt, msg, msi, and any newer Office file that has a password.

use std::fs::File;
use std::io::BufReader;

use super::{doc, outlook, workbook};
use crate::draft::Draft;
use crate::extension::Form;
use crate::input::{Input, bytes_at, u16_at, u32_at};
use crate::{Kind, Trouble, decode, limits, sniff};

const INSTALLER_CLASS: u128 = 0x000c1084_0000_0000_c000_000000000046;

pub struct Compound<'a>(pub cfb::CompoundFile<BufReader<&'a File>>);

impl Compound<'_> {
    pub fn bytes(&mut self, stream: &str, offset: u64, limit: u64) -> Result<Vec<u8>, Trouble> {
        let opened = self.0.open_stream(stream);
        bytes_at(&mut opened.map_err(|_| Trouble::Damaged(format!("it lacks its part {stream}")))?, offset, limit)
    }
}

pub fn read(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    let mut file = Compound(cfb::CompoundFile::open(input.reader()?).map_err(Trouble::damaged)?);
    if file.0.exists("EncryptedPackage") {
        // The kind is locked inside with the rest.
        if !matches!(draft.facts.kind, Kind::Spreadsheet | Kind::Slides) {
            draft.facts.kind = Kind::Document;
        }
        return Err(Trouble::Encrypted);
    }
    let summary = file.bytes("\u{5}SummaryInformation", 0, limits::PLAIN_BYTES).unwrap_or_default();
    let [title, subject, author] = [2, 3, 4].map(|id| summary_text(&summary, id));
    (draft.facts.title, draft.facts.author) = (title, author);
    if file.0.exists("WordDocument") {
        doc::read(&mut file, draft)
    } else if file.0.exists("Workbook") || file.0.exists("Book") {
        workbook::read_xls(input, draft)
    } else if file.0.exists("PowerPoint Document") {
        draft.facts.kind = Kind::Slides;
        if file.0.exists("EncryptedSummary") { Err(Trouble::Encrypted) } else { Ok(()) }
    } else if file.0.exists(outlook::PROPERTIES) {
        outlook::read(&mut file, draft);
        Ok(())
    } else if file.0.root_entry().clsid().as_u128() == INSTALLER_CLASS || input.is_named("msi") {
        // Every installer's title is "Installation Database"; the product is its subject.
        (draft.facts.kind, draft.facts.title) = (Kind::Installer, subject);
        Ok(())
    } else if input.promise.form == Form::Signed {
        Err(sniff::misnamed(input))
    } else {
        Ok(())
    }
}

/// A string from the first section of a property set (MS-OLEPS).
fn summary_text(summary: &[u8], id: u32) -> Option<String> {
    let section = summary.get(u32_at(summary, 44)? as usize..)?;
    let value = |id| {
        let mut index = section.get(8..)?.chunks_exact(8).take(u32_at(section, 4)? as usize);
        section.get(u32_at(index.find(|entry| u32_at(entry, 0) == Some(id))?, 4)? as usize..)
    };
    let code_page = value(1).and_then(|value| u16_at(value, 4)).unwrap_or(1252);
    let value = value(id)?;
    let (code_page, width) = match u16_at(value, 0)? {
        0x1e => (code_page, 1),
        0x1f => (1200, 2),
        _ => return None,
    };
    let text = decode::code_page(code_page, value.get(8..)?.get(..u32_at(value, 4)? as usize * width)?);
    text.split('\0').next().map(String::from)
}
