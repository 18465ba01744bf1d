//! Formats that are text: tells them apart by their opening, and by their name where that says nothing.

mod card;
mod data;
pub mod html;
pub mod invoice;
mod lines;
pub mod mail;
mod markdown;
mod paths;
mod statement;
mod table;
pub mod track;

use self::invoice::Invoice;
use crate::draft::Draft;
use crate::extension::Form;
use crate::input::{Input, listed};
use crate::limits::MARKUP_BYTES;
use crate::office::{open_document, rtf};
use crate::{Kind, Trouble, sniff};

const MARKDOWN: &str = "md markdown mdx rmd qmd";

pub fn read(input: &Input, opening: &str, draft: &mut Draft) -> Result<(), Trouble> {
    let promised = input.promise.kind;
    let text = input.text(draft.reach.plain_bytes)?;
    let lower = opening.to_ascii_lowercase();
    let root = data::root_element(&lower);
    if promised == Kind::Secret || lines::is_secret(&text) {
        draft.facts.kind = Kind::Secret;
    } else if opening.is_empty() && text.trim().is_empty() {
        // Blank is as good as empty.
    } else if opening.starts_with("{\\rtf") {
        rtf::read(input, draft)?;
    } else if lower.starts_with("begin:vcalendar") {
        card::read_calendar(&input.text(MARKUP_BYTES)?, draft);
    } else if lower.starts_with("begin:vcard") {
        card::read_contacts(&input.text(MARKUP_BYTES)?, draft);
    } else if let Some(format) = statement::Format::of(&lower, root) {
        statement::read(&input.text(MARKUP_BYTES)?, format, draft);
    } else if Invoice::may_be(opening)
        && let Some(invoice) = Invoice::parse(&input.text(MARKUP_BYTES)?)?
    {
        invoice.write(draft);
    } else if root.is_some_and(|root| listed(track::ROOTS, root)) {
        track::read(&input.text(MARKUP_BYTES)?, draft)?;
    } else if input.is_named("ipynb") || opening.starts_with('{') && opening.contains("\"cell_type\"") {
        markdown::read_notebook(input, draft)?;
    } else if promised == Kind::Source || lines::is_script_or_patch(&text) {
        draft.facts.kind = if input.is_named("run") { promised } else { Kind::Source };
        draft.push(&text);
    } else if mail::is_mail(&text, input) {
        mail::read(input, draft)?;
    } else if input.is_named(MARKDOWN) && !lower.starts_with("<!doctype html") {
        markdown::read(&text, draft);
    } else if root == Some("svg") {
        data::read_svg(&input.text(MARKUP_BYTES)?, draft)?;
    } else if root == Some("document") && lower.contains("opendocument") {
        open_document::read_flat(&input.text(MARKUP_BYTES)?, draft)?;
    } else if promised == Kind::Page || root.is_some_and(|root| html::is_root(root, &lower)) {
        html::read(&input.text(MARKUP_BYTES)?, draft);
    } else if root.is_some() && (lower.starts_with("<?xml") || promised == Kind::Data) {
        data::read_xml(&text, &lower, draft)?;
    } else if input.promise.form == Form::Signed && !input.is_named("xls doc") {
        // Programs export plain text under the two old Office names, and Office opens it.
        return Err(sniff::misnamed(input));
    } else {
        read_lines(input, &text, draft)?;
    }
    Ok(())
}

/// Text that has no signature.
fn read_lines(input: &Input, text: &str, draft: &mut Draft) -> Result<(), Trouble> {
    let promised = input.promise.kind;
    let open = matches!(promised, Kind::Unknown | Kind::Data) || input.is_named("txt text");
    if promised == Kind::Spreadsheet {
        table::read(text, draft);
    } else if promised == Kind::Subtitles || lines::is_subtitles(text) {
        lines::read_subtitles(text, draft);
    } else if promised == Kind::Log || open && lines::is_log(text) && !table::is_table(text) {
        draft.facts.kind = Kind::Log;
        draft.push(text);
    } else if input.is_named("json") || open && data::is_json(text) {
        data::read_json(text, draft)?;
    } else if open && table::is_table(text) {
        table::read(text, draft);
    } else if open && markdown::is_markdown(text) {
        markdown::read(text, draft);
    } else {
        lines::read_plain(text, draft);
        match promised {
            Kind::Unknown => draft.facts.kind = Kind::Text,
            Kind::Calendar | Kind::Statement | Kind::Audio | Kind::Video | Kind::Font => {
                return Err(sniff::misnamed(input));
            }
            _ => {}
        }
    }
    Ok(())
}
