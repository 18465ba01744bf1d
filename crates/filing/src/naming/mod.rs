//! Names that a person would give: who, what and when, in the document's own words.

mod file_name;
mod free_names;
mod heading;
mod listing;
mod logs;
pub(crate) mod papers;
mod source;
mod tables;
mod topic;
mod wording;

use std::sync::LazyLock;

use jiff::civil::Date;
use nisse_read::{Kind, Reading};

pub(crate) use self::file_name::{FileName, is_generic, stem};
pub(crate) use self::free_names::FreeNames;
use self::wording::without;
pub(crate) use self::wording::{NAME_WORDS, TITLE_WORDS, calm, capitalised, shorten, tidy_summary, tidy_title};
use crate::classify::Category;
use crate::facts::{self, FileKind, Understanding, dates_in};
use crate::phrases::Phrases;

static WORDS: LazyLock<Phrases> = LazyLock::new(|| Phrases::parse(include_str!("words.txt")));

/// Every name that a file could get, for the fuzzer.
pub fn names_for(name: &std::ffi::OsStr, reading: &Reading) -> Vec<std::ffi::OsString> {
    let today = Date::constant(2030, 1, 1);
    let understood = facts::understand(reading, None, today);
    let named = |category| {
        let Description { title, subject, date, .. } = describe(reading, category, &understood, today);
        let party = understood.facts.party.as_ref().map(|party| party.value.as_str());
        let title = subject.map(|subject| papers::title(party, &subject, NAME_WORDS)).or(title);
        let title = title.or_else(|| FileName::of(name).telling_words(reading.kind)).unwrap_or_default();
        FileName::of(name).with_stem(&stem(date, &shorten(&title, NAME_WORDS))).numbered(2)
    };
    Category::ALL.into_iter().map(named).collect()
}

/// What can be said of a file from its content.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Description {
    /// None where the content offers nothing better than the file's own name.
    pub(crate) title: Option<String>,
    /// For a paper that passes between two sides, what it is. Its title is made of this and its party.
    pub(crate) subject: Option<String>,
    /// The day that it belongs to, where that is part of what it is and is beyond doubt.
    pub(crate) date: Option<Date>,
    pub(crate) summary: String,
}

/// Describes a file, given its category.
pub(crate) fn describe(reading: &Reading, category: Category, understood: &Understanding, today: Date) -> Description {
    let Understanding { paper, facts } = understood;
    if let Some(paper) = paper.as_ref().filter(|paper| paper.kind.has_sides()) {
        let date = facts.date.as_ref().and_then(|date| date.value.parse().ok());
        let summary = heading::opening_sentence(reading, None)
            .filter(|_| !paper.kind.is_about_money() && paper.kind != FileKind::Ticket);
        return Description {
            title: None,
            subject: Some(papers::subject(reading, paper, facts)),
            date,
            summary: summary.unwrap_or_default(),
        };
    }
    let of_kind = |kind: FileKind| paper.as_ref().filter(|paper| paper.kind == kind);
    let title = match reading.kind {
        _ if reading.trouble.is_some() => None,
        _ if of_kind(FileKind::Cv).is_some() => {
            Some(papers::person(reading).map_or("CV".to_owned(), |person| format!("{person} CV")))
        }
        _ if let Some(manual) = of_kind(FileKind::Manual) => papers::manual_title(reading, manual),
        Kind::Data => reading.title.clone().or_else(|| listing::data_title(&reading.text)),
        Kind::Log => logs::title(&reading.text),
        Kind::Archive => listing::archive_title(&reading.entries),
        Kind::Source => source::title(reading),
        Kind::Track => reading.title.clone().or(reading.date.map(|_| "GPS track".to_owned())),
        Kind::Torrent | Kind::Font | Kind::Model => reading.title.as_deref().map(listing::without_extension),
        // Their first line is the first thing that anyone says.
        Kind::Subtitles => reading.title.clone(),
        Kind::Audio => {
            reading.title.as_ref().map(|track| format!("{} {track}", reading.author.as_deref().unwrap_or_default()))
        }
        Kind::Image if reading.text.split_whitespace().count() < 5 => reading.date.map(|_| "Photo".to_owned()),
        _ => heading::best(reading).filter(|title| !reading.scanned || heading::is_cleanly_read(title, reading)),
    };
    let empty =
        category == Category::Junk && reading.text.is_empty() && matches!(reading.kind, Kind::Text | Kind::Spreadsheet);
    let title = title.or_else(|| empty.then(|| format!("Empty {}", noun(reading.kind))));
    let of_a_day = title.as_deref().is_some_and(|title| WORDS.has("dated", title) || has_date(title));
    let date = match reading.kind {
        Kind::Mail | Kind::Calendar | Kind::Image | Kind::Video | Kind::Track if reading.date.is_some() => reading.date,
        Kind::Log => facts::first_date(&reading.text, today),
        Kind::Source => None,
        _ => of_a_day.then(|| facts::date_of(&reading.text, title.as_deref(), today)).flatten(),
    };
    let title =
        title.map(|title| shorten(&calm(&if date.is_some() { strip_dates(&title) } else { title }), NAME_WORDS));
    let summary = heading::opening_sentence(reading, title.as_deref()).unwrap_or_else(|| listing::outline(reading));
    Description { title, subject: None, date, summary }
}

fn has_date(text: &str) -> bool {
    dates_in(text).next().is_some()
}

fn strip_dates(text: &str) -> String {
    without(text, dates_in(text))
}

pub(crate) fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Pdf => "PDF",
        Kind::Document => "document",
        Kind::Spreadsheet => "spreadsheet",
        Kind::Slides => "presentation",
        Kind::Book => "e-book",
        Kind::Page => "web page",
        Kind::Mail => "e-mail",
        Kind::Statement => "bank statement",
        Kind::Calendar => "calendar entry",
        Kind::Contact => "contact card",
        Kind::Text => "text file",
        Kind::Source => "source file",
        Kind::Log => "log",
        Kind::Data => "data file",
        Kind::Image => "picture",
        Kind::Audio => "audio file",
        Kind::Video => "video",
        Kind::Subtitles => "subtitle file",
        Kind::Archive => "archive",
        Kind::Installer => "program or disk image",
        Kind::Font => "typeface",
        Kind::Track => "GPS track",
        Kind::Model => "3D model",
        Kind::Torrent => "torrent",
        Kind::Secret => "file of keys or passwords",
        Kind::Unknown => "file of an unknown type",
    }
}
