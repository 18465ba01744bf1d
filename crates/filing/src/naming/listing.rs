//! Titles and summaries for files that are lists rather than prose: logs, tables, archives and source.

use std::collections::HashMap;

use nisse_read::{Kind, Reading};

use super::heading::is_wording;
use super::wording::capitalised;
use super::{WORDS, noun};
use crate::digest::count;
use crate::facts::is_month;

/// Words that any log has.
const LOG_WORDS: [&str; 32] = [
    "info",
    "warn",
    "warning",
    "error",
    "debug",
    "trace",
    "notice",
    "fatal",
    "level",
    "time",
    "timestamp",
    "message",
    "msg",
    "null",
    "true",
    "false",
    "main",
    "log",
    "utc",
    "gmt",
    "com",
    "org",
    "the",
    "for",
    "and",
    "from",
    "with",
    "mon",
    "tue",
    "wed",
    "thu",
    "fri",
];

/// Words that any source has.
const CODE_WORDS: [&str; 20] = [
    "import", "from", "const", "return", "function", "require", "include", "using", "public", "private", "static",
    "void", "class", "self", "this", "name", "true", "false", "else", "string",
];

/// The `most` words that stand in the most items, the earlier first among equals.
fn commonest<'a>(items: impl Iterator<Item = &'a str>, most: usize, wanted: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let mut counts: HashMap<String, (usize, usize, &str)> = HashMap::new();
    for item in items {
        let mut words: Vec<&str> = item.split(|letter: char| !letter.is_alphanumeric()).collect();
        words.retain(|word| word.chars().count() > 2 && word.chars().all(char::is_alphabetic) && wanted(word));
        let mut seen = std::collections::HashSet::new();
        for word in words.into_iter().filter(|word| seen.insert(word.to_lowercase())) {
            let order = counts.len();
            counts.entry(word.to_lowercase()).or_insert((0, order, word)).0 += 1;
        }
    }
    let mut ranked: Vec<_> = counts.into_values().collect();
    ranked.sort_by_key(|(count, order, _)| (std::cmp::Reverse(*count), *order));
    ranked.truncate(most);
    ranked.sort_by_key(|(_, order, _)| *order);
    ranked.into_iter().map(|(_, _, word)| word).collect()
}

/// A log is known by the words that keep coming back in it, which are most often its program's.
pub(super) fn log_title(text: &str) -> String {
    let words = commonest(text.lines().take(40), 3, |word| {
        !LOG_WORDS.contains(&word.to_lowercase().as_str()) && !is_month(word)
    });
    format!("{} log", words.join(" "))
}

/// The one folder or file at an archive's top, or else what its names have in common.
pub(super) fn archive_title(entries: &[String]) -> Option<String> {
    let own = || {
        entries
            .iter()
            .map(|entry| entry.trim_start_matches("./"))
            .filter(|entry| !entry.is_empty() && !entry.starts_with("__MACOSX"))
    };
    let stem = |entry: &'_ str| {
        entry
            .rsplit_once('.')
            .filter(|(_, ending)| ending.len() <= 4 && ending.starts_with(char::is_alphabetic))
            .map_or(entry.len(), |(stem, _)| stem.len())
    };
    let top = own().next()?.split('/').next()?;
    if own().all(|entry| entry.split('/').next() == Some(top)) && is_wording(top) {
        let names = own().filter(|entry| !entry.ends_with('/')).filter_map(|entry| entry.rsplit('/').next());
        let mut names: Vec<&str> = names.map(|name| &name[..stem(name)]).collect();
        let (all, shared) = (names.len(), commonest(names.iter().copied(), 1, |word| !top.contains(word)).pop());
        names.retain(|name| shared.is_some_and(|word| name.contains(word)));
        // A word that most of its files share says more than the folder that they came in.
        let shared = shared.filter(|_| all > 2 && names.len() * 2 > all).unwrap_or_default();
        return Some(format!("{shared} {}", &top[..stem(top)]));
    }
    let words = commonest(own().map(|entry| &entry[..stem(entry)]), 3, |word| !WORDS.is("downloaded name", word));
    (!words.is_empty()).then(|| capitalised(&words.join(" ")))
}

/// A table without a title row is known by the first of its columns that not every table has.
pub(super) fn table_title(text: &str) -> Option<String> {
    let header = text.lines().take(5).find(|line| line.split('\t').filter(|cell| is_wording(cell)).count() >= 2)?;
    let is_telling = |cell: &String| {
        let is_plain = cell.chars().all(|letter| letter.is_alphabetic() || letter == ' ')
            && !cell
                .chars()
                .skip(1)
                .zip(cell.chars())
                .any(|(next, letter)| next.is_uppercase() && letter.is_lowercase());
        is_plain && cell.chars().count() >= 5 && !WORDS.has("label", cell) && !WORDS.has("usual column", cell)
    };
    let column = header.split('\t').map(|cell| cell.replace('_', " ")).find(is_telling)?;
    Some(format!("{} table", capitalised(&column)))
}

/// JSON and XML are known by a field near their top that gives a title.
pub(super) fn data_title(text: &str) -> Option<String> {
    let fields = text.lines().take(12).filter_map(|line| line.split_once(": "));
    let mut titles = fields.filter(|(key, _)| ["title", "name"].contains(&key.to_lowercase().as_str()));
    let (key, title) = titles.next()?;
    // One that comes again is the first record's, and not the file's.
    let is_the_files = key == "title" && title.contains(' ') || text.matches(&format!("\n{key}: ")).nth(1).is_none();
    (is_the_files && is_wording(title)).then(|| title.to_owned())
}

fn columns(text: &str) -> Option<String> {
    let columns = |line: &str| line.split('\t').filter(|cell| is_wording(cell)).take(4).collect::<Vec<_>>().join(" ");
    text.lines().take(5).map(columns).find(|columns| !columns.is_empty())
}

/// Source is known by its opening comment, or else by the first thing that it defines.
pub(super) fn source_title(reading: &Reading) -> Option<String> {
    const DEFINES: [&str; 9] = ["class", "def", "fn", "func", "function", "struct", "module", "package", "interface"];
    let legal = |line: &str| {
        ["licen", "copyright", "rights", "coding", "author"].iter().any(|word| line.to_lowercase().contains(word))
    };
    let comment = |line: &str| {
        let said = ["//", "# ", "/*", "* ", "--", "\"\"\"", ";;"]
            .iter()
            .find_map(|mark| line.trim_start().strip_prefix(mark))?;
        (is_wording(said) && said.split_whitespace().count() > 1).then(|| said.to_owned())
    };
    let definition = |line: &str| {
        let mut words =
            line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
        words.by_ref().take(3).find(|word| DEFINES.contains(word))?;
        words.next().filter(|name| name.len() > 2 && *name != "main").map(str::to_owned)
    };
    let stated = reading.title.clone().or_else(|| reading.headings.first().cloned());
    let opening = || reading.text.lines().take(12).take_while(|line| !legal(line)).find_map(comment);
    let vocabulary =
        || commonest(reading.text.lines().take(30), 4, |word| word.len() > 3 && !CODE_WORDS.contains(&word)).join(" ");
    let defined = reading.text.lines().find_map(definition).unwrap_or_default();
    stated
        .or_else(opening)
        .or_else(|| Some(format!("{defined} {}", if defined.len() < 12 { vocabulary() } else { String::new() })))
}

/// What a file is, where it has no sentence of its own to quote.
pub(super) fn outline(reading: &Reading) -> String {
    let what = capitalised(noun(reading.kind));
    let columns = columns(&reading.text).filter(|_| reading.kind == Kind::Spreadsheet);
    match (reading.pages, reading.entries.first(), columns) {
        _ if reading.trouble.is_some() => format!("{what} that could not be read"),
        (_, Some(first), _) => {
            format!("{what} holding {first}{}", if reading.entries.len() > 1 { " and more" } else { "" })
        }
        (_, _, Some(columns)) => format!("{what} of {columns}"),
        (Some(pages), ..) => {
            format!("{what} of {}", count(pages, if reading.kind == Kind::Slides { "slide" } else { "page" }))
        }
        _ => what,
    }
}
