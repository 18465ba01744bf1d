//! PDF: the text layer of the first pages, or OCR of the first page that has ink.

mod glyphs;
mod weight;
mod words;

use std::sync::Arc;

use hayro::hayro_interpret::{InterpreterCache, InterpreterSettings};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::GrayImage;
use memchr::memmem;

use crate::draft::Draft;
use crate::input::Input;
use crate::limits::Reach;
use crate::{Kind, Options, Trouble, decode, limits, ocr, printed};

/// For an opening, a second page is only read after a first with less text than this, such as a cover.
const ENOUGH_BYTES: usize = 1000;

pub fn read(input: &Input, options: &Options, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Pdf;
    if input.len > limits::PDF_BYTES {
        return Err(Trouble::over("the PDF", limits::PDF_BYTES));
    }
    let outcome = read_pages(input, options, draft);
    // The parser salvages what it can of a cut-off download, but the owner should still hear of it.
    if outcome != Err(Trouble::Encrypted) && is_cut_off(&input.tail(limits::PLAIN_BYTES)?) {
        return Err(Trouble::damaged("it is cut off before its end"));
    }
    outcome
}

fn is_cut_off(tail: &[u8]) -> bool {
    let end = memmem::rfind(tail, b"%%EOF").or_else(|| memmem::rfind(tail, b"startxref"));
    end.is_none_or(|at| memmem::find(&tail[at..], b" obj").is_some())
}

fn read_pages(input: &Input, options: &Options, draft: &mut Draft) -> Result<(), Trouble> {
    // SAFETY: the map is only read. Another program that rewrites the file meanwhile can garble this reading or end
    // this process with SIGBUS; callers read in a worker, and read a changed file again.
    let map = unsafe { memmap2::Mmap::map(&input.file) }.map_err(Trouble::damaged)?;
    let pdf = Pdf::new(Arc::new(map)).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Trouble::Encrypted,
        LoadPdfError::Invalid => Trouble::damaged("its pages cannot be found"),
    })?;
    draft.facts.pages = pdf.pages().len().try_into().ok();
    draft.facts.title = pdf.metadata().title.as_deref().map(decode::text);
    draft.facts.author = pdf.metadata().author.as_deref().map(decode::text);

    let cache = InterpreterCache::new();
    let (mut pictured, mut texts, mut bytes, mut chars) = (Vec::new(), Vec::new(), 0, 0);
    let whole = draft.reach == Reach::WHOLE;
    let mut outcome = Ok(());
    for page in pdf.pages().iter().take(draft.reach.pdf_pages) {
        match weight::check(page, false) {
            // One heavy drawing should not hide the pages before it from a search.
            Err(trouble) if whole => {
                outcome = Err(trouble);
                break;
            }
            checked => checked?,
        }
        let layer = glyphs::collect(page, &cache);
        let is_picture = layer.is_picture();
        let rows = printed::rows(words::cells(layer.glyphs));
        let cells = || rows.iter().flatten().map(|cell| &cell.text);
        chars += cells().map(|text| text.chars().count()).sum::<usize>();
        if is_picture {
            pictured.push(page);
        } else {
            bytes += cells().map(String::len).sum::<usize>();
        }
        texts.extend((!rows.is_empty()).then_some(rows));
        let has_opening = bytes >= ENOUGH_BYTES || bytes > 0 && texts.len() >= 2;
        let enough = if whole { chars >= draft.reach.chars } else { has_opening };
        if enough {
            break;
        }
    }
    if bytes == 0 && !pictured.is_empty() {
        outcome = outcome.and(recognise(&pictured, options, draft));
    }
    if draft.is_empty() {
        texts.iter().take(1).for_each(|rows| printed::note_headings(rows, 1.12, rows.len(), draft));
        texts.iter().for_each(|rows| printed::write(rows, draft));
    }
    outcome
}

fn recognise<'a>(pages: &[&'a Page<'a>], options: &Options, draft: &mut Draft) -> Result<(), Trouble> {
    let languages = ocr::languages(options)?;
    for page in pages {
        weight::check(page, true)?;
        let picture = render(page);
        // Dust on a blank sheet covers less than a single line of type does.
        if picture.iter().filter(|&&grey| grey < 160).count() * 2000 > picture.len() {
            return ocr::read(&picture, &languages, draft);
        }
    }
    Ok(())
}

fn render<'a>(page: &'a Page<'a>) -> GrayImage {
    let (width, height) = page.render_dimensions();
    // The renderer's sides are 16-bit.
    let scale = (limits::OCR_PIXELS as f32 / (width * height)).sqrt().min(16_000.0 / width.max(height));
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let pixmap =
        hayro::render(page, &RenderCache::new(), &InterpreterSettings::default(), &RenderSettings::default(), &size);
    let grey = pixmap.data().iter().map(|p| ((3 * u16::from(p.r) + 6 * u16::from(p.g) + u16::from(p.b)) / 10) as u8);
    GrayImage::from_raw(pixmap.width().into(), pixmap.height().into(), grey.collect()).unwrap_or_default()
}
