//! How much of a file is read. `docs/reference/formats.md` states the same figures.

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

/// Characters of text in a reading.
pub const TEXT_CHARS: usize = 4000;
/// Characters in a title, an author, a heading or an entry.
pub const FIELD_CHARS: usize = 300;
/// Headings in a reading.
pub const HEADINGS: usize = 8;
/// Names listed from an archive or a mail.
pub const ENTRIES: usize = 50;

/// Bytes that a format is told from.
pub const SNIFF_BYTES: u64 = 8 * KIB;
/// Bytes read of plain text, source, logs, tables and data.
pub const PLAIN_BYTES: u64 = 64 * KIB;
/// Bytes read of a format in which markup or pictures may come before the text, and of each part of a zip container.
pub const MARKUP_BYTES: u64 = 8 * MIB;
/// Bytes read of a mail, with its attachments.
pub const MAIL_BYTES: u64 = 32 * MIB;
/// Nested elements or groups whose formatting is followed.
pub const DEPTH: usize = 256;
/// Levels of XML or JSON past which a file is refused.
pub const NESTING: usize = 1000;

/// Bytes read from one zip file, its directory included, and the memory for a 7z directory.
pub const DIRECTORY_BYTES: u64 = 32 * MIB;
/// Bytes unpacked to list a compressed tar.
pub const UNPACKED_BYTES: u64 = 8 * MIB;
/// The largest window that an xz or zstd stream may ask for.
pub const WINDOW_BYTES: u64 = 128 * MIB;
/// The largest xls workbook, which can only be parsed whole.
pub const XLS_BYTES: u64 = 32 * MIB;
/// Bytes of a TIFF or raw photo that are searched for EXIF data.
pub const EXIF_BYTES: u64 = 32 * MIB;

/// Bytes of a font that are searched for its names, packed or unpacked.
pub const FONT_BYTES: u64 = 32 * MIB;

/// Files in an archive whose documents are read.
pub const SMALL_ARCHIVE_FILES: usize = 20;
/// Files that are read inside one file.
pub const ENCLOSURES: usize = 10;
/// Bytes of the files inside one file, together.
pub const ENCLOSED_BYTES: u64 = 24 * MIB;
/// Files around one that is still read: a PDF in a zip in a mail.
pub const ENCLOSED_DEPTH: usize = 2;

/// The largest PDF. It is mapped, not loaded, so this bounds address space.
pub const PDF_BYTES: u64 = 1024 * MIB;
/// Bytes that the large streams of one PDF page may unpack to, pictures aside.
pub const PDF_PAGE_BYTES: u64 = 64 * MIB;
/// Pages of a PDF that are searched for text or ink.
pub const PDF_PAGES: usize = 4;
/// Glyphs taken from one PDF page.
pub const PDF_GLYPHS: usize = 20_000;
/// Slides, sheets or chapters that are opened.
pub const PARTS: usize = 12;

/// Pixels in the largest picture that is decoded.
pub const IMAGE_PIXELS: u64 = 70_000_000;
/// Bytes taken from a media decoder.
pub const DECODED_BYTES: u64 = 64 * MIB;
/// Pixels handed to Tesseract: an A4 page at 200 dpi.
pub const OCR_PIXELS: u32 = 4_000_000;
/// Pages with ink, or files inside a file, that are recognised for an opening.
pub const OCR_PAGES: usize = 2;
/// Languages chosen for Tesseract when none are named. Each one slows it.
pub const OCR_LANGUAGES: usize = 3;
/// Cells of a printed text whose places are kept.
pub const PLACED_CELLS: usize = 2000;
/// Characters of text from one screen.
pub const SCREEN_CHARS: usize = 12_000;
/// Pixels of width that a screen's lines are narrowed to, end to end, as far as they stay legible. Tesseract's time
/// goes by this.
pub const SCREEN_WIDTH: usize = 26_000;
/// Pixels of width past which a screen's lines are left out. [`SCREEN_CHARS`] take about as much.
pub const SCREEN_MOST_WIDTH: usize = 100_000;

/// Characters of text in a whole reading. JSON spends at most four bytes on one.
pub const WHOLE_TEXT_CHARS: usize = 100_000;
/// [`PLAIN_BYTES`] in a whole reading.
pub const WHOLE_PLAIN_BYTES: u64 = MIB;
/// [`PDF_PAGES`] in a whole reading.
pub const WHOLE_PDF_PAGES: usize = 300;
/// [`PARTS`] in a whole reading.
pub const WHOLE_PARTS: usize = 300;
/// Transactions in a whole reading of a bank's export.
pub const WHOLE_TRANSACTIONS: usize = 5000;
/// Bytes read of each XML part of a zip container in a whole reading.
pub const WHOLE_MARKUP_BYTES: u64 = 32 * MIB;

/// The limits that differ between an opening and a whole reading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reach {
    pub chars: usize,
    pub plain_bytes: u64,
    pub part_bytes: u64,
    pub pdf_pages: usize,
    pub parts: usize,
    pub transactions: usize,
}

impl Reach {
    pub const OPENING: Self = Self {
        chars: TEXT_CHARS,
        plain_bytes: PLAIN_BYTES,
        part_bytes: MARKUP_BYTES,
        pdf_pages: PDF_PAGES,
        parts: PARTS,
        transactions: ENTRIES,
    };
    pub const WHOLE: Self = Self {
        chars: WHOLE_TEXT_CHARS,
        plain_bytes: WHOLE_PLAIN_BYTES,
        part_bytes: WHOLE_MARKUP_BYTES,
        pdf_pages: WHOLE_PDF_PAGES,
        parts: WHOLE_PARTS,
        transactions: WHOLE_TRANSACTIONS,
    };
}

impl Default for Reach {
    fn default() -> Self {
        Self::OPENING
    }
}
