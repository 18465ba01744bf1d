//! Chooses, among a document's metadata, headings and first lines, what it is called.

use nisse_read::{Kind, Reading};

use super::{WORDS, has_date, strip_dates, tables, topic};

/// The likeliest title, at any length.
pub(super) fn best(reading: &Reading) -> Option<String> {
    let stated =
        reading.title.as_deref().map(plain).filter(|title| is_wording(title) && !WORDS.has("default title", title));
    // In these formats the title is what the owner sees. Elsewhere it is often left over from another document.
    let visible = !matches!(reading.kind, Kind::Pdf | Kind::Document | Kind::Slides | Kind::Spreadsheet | Kind::Image);
    let shown = if reading.headings.is_empty() { reading.text.clone() } else { reading.headings.join(" ") };
    if let Some(title) = stated.clone().filter(|title| visible || appears(title, &shown)) {
        return Some(title);
    }
    let lines = || reading.text.lines().take(12);
    let subject =
        lines().find_map(|line| Some(&line[WORDS.find_in("subject", line).find(|label| label.start == 0)?.end..]));
    if reading.kind == Kind::Spreadsheet && reading.headings.is_empty() {
        return tables::title(&reading.text);
    }
    let cells = lines().flat_map(|line| line.split('\t'));
    // In a scan, a stray word of the body often measures taller than its neighbours.
    let headings = reading
        .headings
        .iter()
        .map(String::as_str)
        .filter(|heading| !reading.scanned || !heading.starts_with(char::is_lowercase));
    let candidates = subject.into_iter().chain(headings.take(4)).chain(cells);
    let mut candidates = candidates.map(plain).filter(|candidate| is_wording(candidate) && !is_form_field(candidate));
    let Some(first) = candidates.next() else { return stated };

    let topic = || topic::of(&reading.text);
    let is_prose = |line: &str| is_prose(line, reading);
    // One word that never comes back is more likely a logo than a title.
    let is_stray = |word: &str| {
        !word.contains(' ') && word.is_ascii() && reading.text.len() > 600 && reading.text.matches(word).count() < 2
    };
    match first {
        _ if is_prose(&first) => topic(),
        _ if is_stray(&first) && !is_section(&first) => {
            Some(topic().map_or(first.clone(), |topic| format!("{first} {topic}")))
        }
        _ if !is_section(&first) => Some(first),
        // "Agenda" or "Introduction" alone could be anything; what follows says whose.
        _ => {
            let next = candidates.find(|candidate| !is_section(candidate));
            let names_itself = topic().filter(|topic| WORDS.has("genre", topic));
            let whose = names_itself
                .or_else(|| next.clone().filter(|next| !is_prose(next) && !next.contains(':')))
                .or_else(topic);
            match whose {
                Some(whose) if WORDS.has("dated", &first) => Some(format!("{first} {whose}")),
                whose => stated
                    .filter(|title| appears(title, &reading.text))
                    .or(whose)
                    .or(Some(first).filter(|first| WORDS.has("dated", first))),
            }
        }
    }
}

/// Whether a line is running text: long, or going on into the next line.
fn is_prose(line: &str, reading: &Reading) -> bool {
    let words = line.split_whitespace().count();
    let unspaced = line.chars().filter(|letter| nisse_recall::stands_alone(*letter)).count();
    let rest = reading.text.split_once(line).map_or("", |(_, rest)| rest);
    let goes_on = rest.strip_prefix('\n').is_some_and(|next| next.starts_with(char::is_lowercase))
        || line.ends_with([',', '،', '，']);
    let is_a_sentence = line.ends_with(['.', '。']) && (words > 5 || unspaced > 12) || line.contains(['،', '，']);
    let is_a_heading = unspaced <= 30 && reading.headings.iter().any(|heading| heading.contains(line));
    (words > 12 || unspaced > 30 || words > 5 && goes_on || is_a_sentence) && !is_a_heading
}

/// Whether a title from OCR is whole words, on a page that is mostly words, and no scrap of a line.
pub(super) fn is_cleanly_read(title: &str, reading: &Reading) -> bool {
    let is_word = |word: &&str| {
        let word = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        let is_sayable = !word.is_ascii() || word.contains(|letter| "aeiouyAEIOUY".contains(letter));
        is_sayable && word.chars().all(|letter| letter.is_alphabetic() || "-'’".contains(letter))
    };
    let long_words =
        |text: &str| text.split_whitespace().filter(is_word).filter(|word| word.chars().count() >= 4).count();
    let (words, all) = (title.split_whitespace().collect::<Vec<_>>(), reading.text.split_whitespace().count());
    (long_words(title) >= 2 || title.starts_with(nisse_recall::stands_alone) && title.chars().count() >= 4)
        && words.iter().filter(|word| !is_word(word)).count() * 3 < words.len().max(2)
        && !title.starts_with(char::is_lowercase)
        && !words.last().is_some_and(|word| WORDS.is("small", word))
        && (long_words(&reading.text) * 3 >= all || !reading.text.is_ascii() && all < reading.text.len() / 12)
}

/// "Reference number: 17", which a letterhead puts above the title.
fn is_form_field(line: &str) -> bool {
    line.split_once(':').is_some_and(|(label, value)| {
        // A transcript's line has its time: "Jo Bloggs [09:00]".
        (WORDS.has("label", label) || label.ends_with(char::is_numeric) && label.contains('['))
            && value.contains(char::is_numeric)
    })
}

/// A heading that could top any document: "Introduction", "Chapter IV", "Agenda, 3 May 2026".
fn is_section(heading: &str) -> bool {
    let heading = strip_dates(heading);
    let numeral = |word: &&str| word.chars().all(|letter| !letter.is_alphabetic() || "IVX".contains(letter));
    let words: Vec<&str> = heading.split_whitespace().filter(|word| !numeral(word)).collect();
    WORDS.is("section", &words.join(" ")) || words.iter().all(|word| WORDS.is("section", word))
}

/// Without a list's number, a reply's prefix or a site's name.
fn plain(line: &str) -> String {
    let mut line = line.trim();
    // A template's blank: "[Name]".
    if let Some((_, rest)) = line.strip_prefix('[').and_then(|line| line.split_once("] ")) {
        line = rest;
    }
    while let Some((_, rest)) = line.split_once(':').filter(|(prefix, _)| WORDS.is("mail prefix", prefix)) {
        line = rest.trim_start();
    }
    let numbering = |word: &str| {
        word.len() <= 5 && word.ends_with(['.', ')']) && word.starts_with(|letter: char| letter.is_ascii_digit())
    };
    let line =
        line.split_once(' ').filter(|(word, _)| numbering(word) && !has_date(line)).map_or(line, |(_, rest)| rest);
    let is_a_site = |last: &str| last.ends_with(".com") || last.ends_with(".org") || last == "Wikipedia";
    let line = line.rsplit_once(" - ").filter(|(_, last)| is_a_site(last)).map_or(line, |(page, _)| page);
    let page = line.split(" | ").next().filter(|page| page.split_whitespace().count() > 1).unwrap_or(line);
    first_sentence(page).to_owned()
}

pub(super) fn first_sentence(text: &str) -> &str {
    let ends = text.char_indices().find(|(at, mark)| match mark {
        '。' | '！' | '？' => true,
        // A full stop after a short word may end an abbreviation.
        '.' | '!' | '?' => {
            text[at + 1..].starts_with(' ') && text[..*at].rsplit(' ').next().is_some_and(|word| word.len() > 3)
        }
        _ => false,
    });
    ends.map_or(text, |(at, mark)| &text[..at + mark.len_utf8()])
}

/// Words, not a number, an address or a page's furniture.
pub(super) fn is_wording(text: &str) -> bool {
    let text = strip_dates(text);
    let letters: usize = text
        .chars()
        .filter(|letter| letter.is_alphabetic())
        .map(|letter| if nisse_recall::stands_alone(letter) { 2 } else { 1 })
        .sum();
    let lower = text.to_lowercase();
    // A decorative font with a wrong character map.
    let capitals_within = text
        .chars()
        .zip(text.chars().skip(1))
        .filter(|(letter, next)| letter.is_lowercase() && next.is_uppercase() && !next.is_ascii());
    letters >= 3
        && capitals_within.count() < 2
        && letters * 2 > text.chars().filter(|letter| !letter.is_whitespace()).count()
        && !["://", "www.", "@", "©", "arxiv:", "doi:", "copyright "].iter().any(|furniture| lower.contains(furniture))
}

/// Whether most of a title's words stand in the text.
fn appears(title: &str, text: &str) -> bool {
    let (title, text) = (title.to_lowercase(), text.to_lowercase());
    let words: Vec<&str> =
        title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| word.len() > 2).collect();
    words.len() > 1 && words.iter().filter(|word| text.contains(**word)).count() * 4 >= words.len() * 3
}

/// The first line of running text that is not the title, as a summary in the document's own words.
pub(super) fn opening_sentence(reading: &Reading, title: Option<&str>) -> Option<String> {
    if matches!(reading.kind, Kind::Log | Kind::Data | Kind::Source | Kind::Spreadsheet | Kind::Archive | Kind::Contact)
    {
        return None;
    }
    let length = |line: &str| {
        line.split_whitespace().count() + line.chars().filter(|letter| nisse_recall::stands_alone(*letter)).count() / 2
    };
    let mut prose = reading.text.lines().filter(|line| !line.contains('\t') && length(line) >= 7 && is_wording(line));
    let line =
        prose.find(|line| !reading.headings.iter().any(|heading| heading.contains(line)) && Some(*line) != title)?;
    Some(first_sentence(line).to_owned())
}
