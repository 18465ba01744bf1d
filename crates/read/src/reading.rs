//! What reading a file yields.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// What sort of thing a file is, judged by its content first and its extension second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A PDF, with a text layer or scanned.
    Pdf,
    /// A word processor's file, an e-invoice or a wallet pass.
    Document,
    /// A workbook, or a table saved as CSV or TSV.
    Spreadsheet,
    /// A presentation.
    Slides,
    /// An e-book.
    Book,
    /// A saved web page.
    Page,
    /// An e-mail or a mailbox.
    Mail,
    /// A bank's export: OFX, QIF, CAMT or MT940.
    Statement,
    /// An iCalendar file.
    Calendar,
    /// A vCard.
    Contact,
    /// Plain text or Markdown.
    Text,
    /// Source code, a script, a patch, a notebook or a configuration file.
    Source,
    /// A program's log.
    Log,
    /// JSON, XML or another structured format that is not plainly configuration.
    Data,
    /// A photo, a scan or a screenshot.
    Image,
    /// Music or a recording.
    Audio,
    /// A film or a clip.
    Video,
    /// Subtitles.
    Subtitles,
    /// An archive, known by its listing.
    Archive,
    /// A package, an installer, a program or a disk image.
    Installer,
    /// A typeface.
    Font,
    /// A GPS track, a route or a map of places.
    Track,
    /// A 3D model.
    Model,
    /// A torrent.
    Torrent,
    /// A key, a certificate, passwords, recovery codes or a seed phrase. Nothing of its content is given.
    Secret,
    /// None of the above.
    #[default]
    Unknown,
}

/// Why a file's content could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    /// It needs a password.
    Encrypted,
    /// It is not what its format says; the text names the cause.
    Damaged(String),
    /// It is past a stated limit; the text names the limit.
    TooLarge(String),
    /// It needs OCR, which is missing or failed; the text names the cause.
    NoOcr(String),
}

impl Trouble {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }

    pub(crate) fn too_deep() -> Self {
        Self::TooLarge(format!("it nests over {} levels deep", crate::limits::NESTING))
    }

    pub(crate) fn over(what: &str, bytes: u64) -> Self {
        Self::TooLarge(format!("{what} is over {} MiB", bytes >> 20))
    }
}

/// The headers of an e-mail that tell who sent it, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mail {
    /// The sender's address.
    pub from_address: Option<String>,
    /// It was sent to a list: it has `List-Unsubscribe`, `List-Id` or `Precedence: bulk`.
    pub bulk: bool,
    /// A mail server flagged it as spam.
    pub flagged_spam: bool,
}

/// The facts of a paper, where its format has fields for them: an e-invoice, a wallet pass, a bank's export.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stated {
    /// The format, as `why` names it: "XRechnung".
    pub format: String,
    /// `invoice`, `receipt`, `statement` or `ticket`.
    pub kind: Option<String>,
    /// Who issued it.
    pub issuer: Option<String>,
    /// Who it is made out to.
    pub recipient: Option<String>,
    /// The day of issue; of a ticket, the day that it is for; of a statement, its last day.
    pub date: Option<Date>,
    /// The day by which it is to be paid.
    pub due: Option<Date>,
    /// What is payable, with a full stop before any decimals. A credit note's is negative.
    pub total: Option<String>,
    /// By ISO 4217.
    pub currency: Option<String>,
    /// The invoice's or the booking's number.
    pub number: Option<String>,
}

/// How much of a page a whole reading has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PageState {
    /// All its words.
    Read,
    /// Its words are a picture, which [`crate::recognise_page`] can read.
    Scanned,
    /// It lies past a limit.
    Skipped,
}

/// One page of a PDF.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageText {
    /// Its text layer.
    pub text: String,
    /// Whether that is all.
    pub state: PageState,
}

/// Where a cell of the text stands on a printed page. The unit is the page's own, and `baseline` grows downwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Its line in the text, from 0.
    pub line: usize,
    /// Its left edge.
    pub left: f32,
    /// Its right edge.
    pub right: f32,
    /// What its letters stand on.
    pub baseline: f32,
    /// The size of its type.
    pub size: f32,
}

/// The opening of a file's text, and what the file says about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// What sort of file it is.
    pub kind: Kind,
    /// Its opening in reading order, without markup: a line for each paragraph, row or printed line.
    pub text: String,
    /// For a PDF or a scan, the place of each of the first cells, which tabs separate in the text.
    #[serde(skip)]
    pub layout: Vec<Placement>,
    /// The title in its metadata: a document's title, a subject, an event, a person, a track, a package.
    pub title: Option<String>,
    /// Its first headings, most prominent first: by style, or by type size.
    pub headings: Vec<String>,
    /// Who it is from: an author, a sender, a bank, an artist, a site.
    pub author: Option<String>,
    /// The day that its own fields give: sent, taken, starting, or a statement's end. Never a file's creation time.
    pub date: Option<Date>,
    /// The day on which a PDF was written. It is no fact of the paper, but hints at which day `04/03` is.
    #[serde(skip)]
    pub made: Option<Date>,
    /// The first names in an archive, or a mail's attachments.
    pub entries: Vec<String>,
    /// Pages or slides in the whole file, where that is cheap to know.
    pub pages: Option<u32>,
    /// The text again, page by page. Only a whole reading of a PDF has it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_page: Vec<PageText>,
    /// The text, or some of it, came from OCR.
    pub scanned: bool,
    /// The image's EXIF data names a camera.
    pub camera: bool,
    /// Set for e-mail.
    pub mail: Option<Mail>,
    /// Set where the format states its facts.
    pub stated: Option<Stated>,
    /// Set when the content could not be read.
    pub trouble: Option<Trouble>,
}
