//! Names that a person would give: who, what and when, in the document's own words.

mod dates;
mod file_name;
mod free_names;
mod heading;
mod issuer;
mod listing;
mod topic;
mod wording;

use std::sync::LazyLock;

use jiff::civil::Date;
use nisse_read::{Kind, Reading};

pub(crate) use self::file_name::{FileName, is_generic, stem};
pub(crate) use self::free_names::FreeNames;
use self::wording::{calm, shorten};
pub(crate) use self::wording::{capitalised, tidy_summary, tidy_title};
use crate::classify::Category;
use crate::phrases::Phrases;

static WORDS: LazyLock<Phrases> = LazyLock::new(|| Phrases::parse(include_str!("words.txt")));

/// Every name that a file could get, for the fuzzer.
pub fn names_for(name: &std::ffi::OsStr, reading: &Reading) -> Vec<std::ffi::OsString> {
    let named = |category| {
        let Description { title, date, .. } = describe(reading, category);
        let title = title.or_else(|| FileName::of(name).telling_words(reading.kind)).unwrap_or_default();
        FileName::of(name).with_stem(&stem(date, &tidy_title(&title))).numbered(2)
    };
    Category::ALL.into_iter().map(named).collect()
}

/// What can be said of a file from its content.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Description {
    /// None where the content offers nothing better than the file's own name.
    pub(crate) title: Option<String>,
    /// The day that it belongs to, where that is part of what it is and is beyond doubt.
    pub(crate) date: Option<Date>,
    pub(crate) summary: String,
}

/// Describes a file, given its category.
pub(crate) fn describe(reading: &Reading, category: Category) -> Description {
    let cv = (category == Category::Personal).then(|| cv_title(reading)).flatten();
    if let Some(paper) = cv.is_none().then(|| paper(reading, category)).flatten() {
        return paper;
    }
    let title = match reading.kind {
        _ if reading.trouble.is_some() => None,
        Kind::Log => Some(listing::log_title(&reading.text)),
        Kind::Archive => listing::archive_title(&reading.entries),
        Kind::Source => listing::source_title(reading),
        Kind::Audio => {
            reading.title.as_ref().map(|track| format!("{} {track}", reading.author.as_deref().unwrap_or_default()))
        }
        Kind::Image if reading.text.split_whitespace().count() < 5 => reading.date.map(|_| "Photo".to_owned()),
        _ => cv.or_else(|| heading::best(reading)),
    };
    let empty =
        category == Category::Junk && reading.text.is_empty() && matches!(reading.kind, Kind::Text | Kind::Spreadsheet);
    let title = title.or_else(|| empty.then(|| format!("Empty {}", noun(reading.kind))));
    let of_a_day = title.as_deref().is_some_and(|title| WORDS.has("dated", title) || dates::any(title));
    let date = match reading.kind {
        Kind::Mail | Kind::Calendar | Kind::Image | Kind::Video if reading.date.is_some() => reading.date,
        _ => of_a_day.then(|| dates::of_document(&reading.text)).flatten(),
    };
    let title = title.map(|title| shorten(&calm(&if date.is_some() { dates::strip(&title) } else { title })));
    let summary = heading::opening_sentence(reading, title.as_deref()).unwrap_or_else(|| listing::outline(reading));
    Description { title, date, summary }
}

/// A bill or a ticket, which is known by who issued it and when.
fn paper(reading: &Reading, category: Category) -> Option<Description> {
    let groups: &[&str] = match category {
        _ if matches!(reading.kind, Kind::Archive | Kind::Calendar) || reading.trouble.is_some() => return None,
        Category::Money => &["bill", "ticket"],
        Category::Personal => &["ticket"],
        _ => return None,
    };
    let what = match reading.kind {
        Kind::Statement => "bank statement".to_owned(),
        _ => issuer::kind_of_paper(reading, groups)
            .or_else(|| (category == Category::Money).then(|| issuer::unnamed_paper(reading))?)?,
    };
    let who = issuer::find(reading);
    let date = reading.date.or_else(|| dates::of_document(&reading.text).filter(|_| reading.kind != Kind::Spreadsheet));
    let mut summary = wording::capitalised(&what);
    summary.extend(who.as_ref().map(|who| format!(" from {who}")));
    summary.extend(date.map(|date| format!(", dated {date}")));
    let title = who.map_or_else(|| wording::capitalised(&what), |who| format!("{who} {what}"));
    Some(Description { title: Some(title), date, summary })
}

/// "Jo Smith CV", for a text with a CV's sections.
fn cv_title(reading: &Reading) -> Option<String> {
    let short_lines =
        || reading.text.lines().flat_map(|line| line.split('\t')).filter(|line| line.chars().count() < 40);
    let called_so = short_lines().take(6).any(|line| WORDS.has("cv", line));
    if !called_so && short_lines().filter(|line| WORDS.has("cv section", line)).count() < 2 {
        return None;
    }
    let lines = reading.headings.iter().map(String::as_str).take(1).chain(reading.text.lines().take(4));
    let person = lines.flat_map(|line| line.split(['\t', '|', ':', ',', '–', '—', '·'])).find_map(|part| {
        let name = wording::without(part, WORDS.find_in("cv", part));
        let name = name.trim_matches(|letter: char| !letter.is_alphabetic());
        let worded = name.split_whitespace().count() >= 2 || name.starts_with(nisse_recall::stands_alone);
        (worded
            && issuer::could_be_a_name(name)
            && !WORDS.has("cv section", name)
            && !name.starts_with(char::is_lowercase))
        .then(|| calm(name))
    });
    Some(format!("{} CV", person.or_else(|| heading::best(reading).map(|title| calm(&title)))?))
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
        Kind::Secret => "file of keys or passwords",
        Kind::Unknown => "file of an unknown type",
    }
}
