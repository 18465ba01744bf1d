//! Formats that speak for themselves.

use nisse_read::{Kind, Reading};

use super::Category::{self, Code, Junk, Money, Personal, Reference, Work};
use super::Guess;

/// A picture with fewer letters than this is a picture, not a document.
const LETTERS_OF_A_SCAN: usize = 25;

/// The verdict, where the text need not or cannot be weighed. `named` says that the file's name tells something.
pub(super) fn decide(reading: &Reading, named: bool) -> Option<Guess> {
    let letters = reading.text.chars().filter(|letter| letter.is_alphanumeric()).count();
    // OCR finds scraps in any drawing.
    let words =
        reading.text.split_whitespace().filter(|word| word.chars().filter(|it| it.is_alphabetic()).count() >= 4);
    let is_wordless = letters < LETTERS_OF_A_SCAN || reading.text.is_ascii() && letters < 100 && words.count() < 3;
    let blank = letters == 0 && reading.entries.is_empty();
    let readable = reading.trouble.is_none();
    let (category, confidence, ground) = match reading.kind {
        Kind::Statement => (Money, 0.99, "It is a bank's export."),
        _ if reading.stated.as_ref().is_some_and(|stated| stated.kind.is_none()) => {
            (Personal, 0.8, "It is a pass or a card.")
        }
        Kind::Contact => (Personal, 0.97, "It is a contact card."),
        Kind::Source => (Code, 0.97, "It is source code or configuration."),
        Kind::Log => (Code, 0.95, "It is a program's log."),
        Kind::Installer => (Code, 0.9, "It is a program, a package or a disk image."),
        Kind::Audio | Kind::Video | Kind::Subtitles => (Personal, 0.8, "It is music, a recording or a film."),
        Kind::Font => (Code, 0.9, "It is a typeface."),
        Kind::Track | Kind::Model | Kind::Torrent => (Personal, 0.8, "It is a GPS track, a 3D model or a torrent."),
        Kind::Secret => {
            (Personal, 0.45, "It holds keys, passwords or recovery codes, so nisse keeps nothing of its text.")
        }
        Kind::Mail if reading.mail.as_ref().is_some_and(|mail| mail.flagged_spam) => {
            (Junk, 0.95, "A mail server flagged it as spam.")
        }
        Kind::Image if is_wordless && reading.camera => (Personal, 0.9, "It is a photo from a camera."),
        Kind::Image if is_wordless => (Personal, 0.65, "It is a picture with little or no text."),
        // Not data: a database gives no text either.
        Kind::Text | Kind::Spreadsheet | Kind::Mail | Kind::Calendar
            if blank && readable && reading.title.is_none() =>
        {
            (Junk, 0.9, "It is empty.")
        }
        _ if !blank
            || named
            || reading.title.is_some() && reading.kind != Kind::Pdf && reading.kind != Kind::Document =>
        {
            return None;
        }
        // It may well hold pictures.
        Kind::Pdf | Kind::Document | Kind::Slides | Kind::Page if readable => {
            (Personal, 0.3, "No text was found in it.")
        }
        Kind::Calendar | Kind::Mail => (Personal, 0.3, "It is mail or a calendar."),
        Kind::Spreadsheet | Kind::Slides => (Work, 0.3, "It is a workbook or a presentation."),
        _ => (Reference, 0.2, "Neither its name nor its type says what it is."),
    };
    Some(Guess { category, confidence, grounds: vec![ground.to_owned()] })
}

/// An archive that is mostly pictures, media, models or fonts belongs where they would.
pub(super) fn by_contents(reading: &Reading) -> Option<Guess> {
    let files = || reading.entries.iter().filter(|entry| !entry.ends_with('/') && !entry.starts_with("__MACOSX"));
    let count = |wanted: &[Kind]| files().filter(|entry| wanted.contains(&nisse_read::kind_by_name(entry))).count();
    let (media, fonts) =
        (count(&[Kind::Image, Kind::Audio, Kind::Video, Kind::Model, Kind::Track]), count(&[Kind::Font]));
    let (category, ground) = match reading.kind {
        Kind::Archive if fonts * 2 >= files().count().max(1) => (Code, "It holds typefaces."),
        Kind::Archive if media * 2 >= files().count().max(1) && count(&[Kind::Source, Kind::Pdf]) == 0 => {
            (Personal, "It holds pictures, media or 3D models.")
        }
        _ => return None,
    };
    Some(Guess { category, confidence: 0.7, grounds: vec![ground.to_owned()] })
}

/// The classifier's chances, in the light of the format. A book about programs or about money is not one of them.
pub(super) fn tilt(mut chances: [f32; 6], reading: &Reading, is_a_paper: bool) -> [f32; 6] {
    let mut hand_over =
        |from: Category, to: Category| chances[to as usize] += std::mem::take(&mut chances[from as usize]);
    if matches!(reading.kind, Kind::Pdf | Kind::Document | Kind::Slides | Kind::Book) {
        hand_over(Code, Reference);
    }
    if reading.kind == Kind::Calendar {
        hand_over(Reference, Personal);
    }
    let prose: usize = reading.text.lines().filter(|line| line.len() > 60 && !line.contains('\t')).map(str::len).sum();
    if reading.kind == Kind::Pdf && !is_a_paper && !reading.scanned && prose * 3 > reading.text.len() * 2 {
        hand_over(Money, Work);
    }
    chances
}

/// Why a verdict cannot be trusted whatever the classifier thinks.
pub(super) fn unread(reading: &Reading) -> Option<&'static str> {
    let unknown = reading.kind == Kind::Unknown && reading.text.is_empty();
    (reading.trouble.is_some() || unknown)
        .then_some("Its content could not be read, so it is filed by its name and type.")
}
