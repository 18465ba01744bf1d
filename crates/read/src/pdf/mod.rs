//! PDF: each page's text layer, or OCR where that is not the page's words.

mod embedded;
mod garble;
mod glyphs;
mod scan;
mod weight;
mod words;

use std::sync::Arc;

use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use jiff::civil::Date;
use memchr::memmem;

use crate::draft::Draft;
use crate::input::Input;
use crate::limits::Reach;
use crate::printed::Cell;
use crate::{Kind, Options, PageState, Stated, Trouble, decode, limits, ocr, printed};

/// For an opening, a second page is only read after a first with less text than this, such as a cover.
const ENOUGH_BYTES: usize = 1000;
/// The same after a scanned page, since the next one is dear.
const ENOUGH_RECOGNISED_BYTES: usize = 200;
/// Pages that a whole reading accounts for, read or not.
const COUNTED_PAGES: usize = 10_000;

/// A page's text layer.
struct Typed {
    rows: Vec<Vec<Cell>>,
    words: String,
    is_picture: bool,
    is_garbled: bool,
    /// It is a scanner's OCR, and a poor one. It stands unless ours does better.
    is_doubtful: bool,
}

impl Typed {
    fn of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Result<Self, Trouble> {
        weight::check(page, false)?;
        let layer = glyphs::collect(page, cache);
        let (is_picture, is_recognised) = (layer.is_picture(), layer.is_recognised());
        let rows = printed::rows(words::cells(layer.glyphs));
        let words = printed::words(&rows);
        let is_doubtful = is_recognised && garble::is_poorly_recognised(&words);
        Ok(Self { is_picture, is_garbled: garble::is_suspect(&words), is_doubtful, rows, words })
    }

    fn needs_ocr(&self) -> bool {
        self.is_picture || self.is_garbled || self.is_doubtful
    }

    fn is_outdone_by(&self, recognised: &[Vec<Cell>]) -> bool {
        let recognised = printed::words(recognised);
        match self.is_doubtful && !self.is_garbled && !self.is_picture {
            true => garble::is_no_worse(&self.words, &recognised),
            false => garble::adds_to(&self.words, &recognised),
        }
    }

    fn write(self, draft: &mut Draft) {
        if draft.is_empty() {
            printed::note_headings(&self.rows, 1.12, self.rows.len(), draft);
        }
        printed::write(self.rows, draft);
    }
}

pub fn read(input: &Input, options: &Options, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Pdf;
    let outcome = read_pages(input, options, draft);
    // The parser salvages what it can of a cut-off download, but the owner should still hear of it.
    let was_opened = outcome != Err(Trouble::Encrypted) && input.len <= limits::PDF_BYTES;
    if was_opened && is_cut_off(&input.tail(limits::PLAIN_BYTES)?) {
        return Err(Trouble::damaged("it is cut off before its end"));
    }
    outcome
}

/// A page, counted from 1, fitted into a square.
pub fn picture(input: &Input, number: usize, side: u32) -> Option<image::RgbImage> {
    scan::picture(open(input).ok()?.pages().get(number.checked_sub(1)?)?, side)
}

fn is_cut_off(tail: &[u8]) -> bool {
    let end = memmem::rfind(tail, b"%%EOF").or_else(|| memmem::rfind(tail, b"startxref"));
    end.is_none_or(|at| memmem::find(&tail[at..], b" obj").is_some())
}

fn open(input: &Input) -> Result<Pdf, Trouble> {
    if input.len > limits::PDF_BYTES {
        return Err(Trouble::over("the PDF", limits::PDF_BYTES));
    }
    // SAFETY: the map is only read. Another program that rewrites the file meanwhile can garble this reading or end
    // this process with SIGBUS; callers read in a worker, and read a changed file again.
    let map = unsafe { memmap2::Mmap::map(&input.file) }.map_err(Trouble::damaged)?;
    Pdf::new(Arc::new(map)).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Trouble::Encrypted,
        LoadPdfError::Invalid => Trouble::damaged("its pages cannot be found"),
    })
}

fn read_pages(input: &Input, options: &Options, draft: &mut Draft) -> Result<(), Trouble> {
    let pdf = open(input)?;
    draft.facts.pages = pdf.pages().len().try_into().ok();
    draft.facts.title = pdf.metadata().title.as_deref().map(decode::text);
    draft.facts.author = pdf.metadata().author.as_deref().map(decode::text);
    draft.facts.made = pdf.metadata().creation_date.and_then(|made| {
        Date::new(made.year.try_into().ok()?, made.month.try_into().ok()?, made.day.try_into().ok()?).ok()
    });
    draft.facts.stated =
        embedded::invoice(&pdf).map(|invoice| Stated { format: "ZUGFeRD/Factur-X".to_owned(), ..invoice.stated });
    if draft.reach == Reach::WHOLE { read_whole(&pdf, draft) } else { read_opening(&pdf, options, draft) }
}

fn read_opening(pdf: &Pdf, options: &Options, draft: &mut Draft) -> Result<(), Trouble> {
    let cache = InterpreterCache::new();
    let (mut written, mut recognised, mut has_words) = (0, 0, false);
    let mut unread = None;
    for page in pdf.pages().iter().take(draft.reach.pdf_pages) {
        let (typed, mark) = (Typed::of(page, &cache)?, draft.mark());
        has_words |= !typed.is_picture && !typed.is_garbled && !typed.rows.is_empty();
        let may_recognise = typed.needs_ocr() && recognised < limits::OCR_PAGES && unread.is_none();
        let scan = if may_recognise { scan::recognise(page, options) } else { Ok(None) };
        recognised += usize::from(matches!(scan, Ok(Some(_))));
        match scan {
            Ok(Some(rows)) if typed.is_outdone_by(&rows) => ocr::write(rows, draft),
            Ok(Some(_)) => typed.write(draft),
            Ok(None) | Err(_) => {
                unread = unread.or(scan.err());
                if !typed.is_garbled {
                    typed.write(draft);
                }
            }
        }
        written += usize::from(draft.mark() > mark);
        has_words |= draft.facts.scanned;
        let enough = if draft.facts.scanned { ENOUGH_RECOGNISED_BYTES } else { ENOUGH_BYTES };
        if has_words && (draft.mark() >= enough || written >= 2) {
            break;
        }
    }
    unread.filter(|_| !has_words).map_or(Ok(()), Err)
}

fn read_whole(pdf: &Pdf, draft: &mut Draft) -> Result<(), Trouble> {
    let cache = InterpreterCache::new();
    let mut outcome = Ok(());
    for (index, page) in pdf.pages().iter().enumerate().take(COUNTED_PAGES) {
        let (mark, mut state) = (draft.mark(), PageState::Skipped);
        if index < draft.reach.pdf_pages && !draft.is_full() && outcome.is_ok() {
            // One heavy drawing should not hide the pages before it from a search.
            outcome = Typed::of(page, &cache).map(|typed| {
                state = if typed.needs_ocr() { PageState::Scanned } else { PageState::Read };
                typed.write(draft);
            });
        }
        draft.page_since(mark, if draft.is_full() { PageState::Skipped } else { state });
    }
    outcome
}

pub fn recognise_page(input: &Input, number: usize, options: &Options, draft: &mut Draft) -> Result<(), Trouble> {
    let pdf = open(input)?;
    let page = number.checked_sub(1).and_then(|index| pdf.pages().get(index));
    let page = page.ok_or_else(|| Trouble::Damaged(format!("it has no page {number}")))?;
    let typed = Typed::of(page, &InterpreterCache::new())?;
    if let Some(rows) = scan::recognise(page, options)?.filter(|rows| typed.is_outdone_by(rows)) {
        ocr::write(rows, draft);
    }
    Ok(())
}
