//! Pages in an indexed text.
//!
//! Each ends with a form feed, after a mark if it is not read. All three are white space that no reader gives, so the
//! text itself says how far it has been read, and that goes when the text is forgotten.

use nisse_read::{PageState, PageText, limits};

const END: char = '\u{c}';
/// The page is a scan that waits for OCR.
const WAITING: char = '\u{b}';
/// The page cannot be read.
const SKIPPED: char = '\u{85}';
const MARKS: [char; 3] = [END, WAITING, SKIPPED];
const PART_BYTES: usize = 4000;

pub(crate) fn marked(pages: &[PageText]) -> String {
    let mut text = String::new();
    for page in pages {
        text.push_str(&page.text);
        text.extend(match page.state {
            PageState::Read => None,
            PageState::Scanned => Some(WAITING),
            PageState::Skipped => Some(SKIPPED),
        });
        text.extend([END, '\n']);
    }
    text
}

/// A secret that ran over the end of a page took marks with it. No page numbers are better than wrong ones.
pub(crate) fn checked(redacted: String, original: &str) -> String {
    if redacted.matches(MARKS).eq(original.matches(MARKS)) { redacted } else { redacted.replace(MARKS, "") }
}

/// The page, counted from 1, of a place in the text.
pub(crate) fn number_at(text: &str, place: usize) -> Option<usize> {
    let (before, after) = text.split_at_checked(place)?;
    after.contains(END).then(|| before.matches(END).count() + 1)
}

/// How many pages end in a part of a text.
pub(crate) fn ends_in(part: &str) -> usize {
    part.matches(END).count()
}

/// A text's pages, of which there is at least one. With none of its own, it is cut at the ends of lines.
pub fn pages_of(text: &str) -> Vec<&str> {
    if let Some((paged, _)) = text.rsplit_once(END) {
        return paged.split(END).collect();
    }
    let (mut parts, mut rest) = (Vec::new(), text);
    while rest.len() > PART_BYTES {
        let most = rest.floor_char_boundary(PART_BYTES);
        let (part, later) = rest.split_at(rest[..most].rfind('\n').filter(|end| *end > most / 2).unwrap_or(most));
        parts.push(part);
        rest = later;
    }
    parts.push(rest);
    parts
}

pub(crate) fn first_waiting(text: &str) -> Option<usize> {
    number_at(text, text.find(WAITING)?)
}

pub(crate) fn unread(text: &str) -> usize {
    text.matches([WAITING, SKIPPED]).count()
}

/// The text with the words of its first waiting page. Past the limit of text, the other pages wait no longer.
pub(crate) fn filled_in(text: &str, words: &str) -> String {
    // What was read of the page when it was filed has stood after the last page until now.
    let (paged, rest) = text.split_at(text.rfind(END).unwrap_or(0));
    let rest: Vec<&str> = rest.lines().filter(|line| words.lines().all(|read| read != *line)).collect();
    let filled = paged.replacen(WAITING, &format!("\n{words}"), 1) + &rest.join("\n");
    if filled.chars().count() < limits::WHOLE_TEXT_CHARS { filled } else { without_waiting(&filled) }
}

pub(crate) fn without_first_waiting(text: &str) -> String {
    text.replacen(WAITING, &SKIPPED.to_string(), 1)
}

pub(crate) fn without_waiting(text: &str) -> String {
    text.replace(WAITING, &SKIPPED.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_keeps_its_progress_and_its_page_numbers() {
        let pages = [("", PageState::Scanned), ("hay", PageState::Read), ("", PageState::Scanned)];
        let text = marked(&pages.map(|(text, state)| PageText { text: text.into(), state })) + "title\noats";
        assert_eq!((first_waiting(&text), unread(&text)), (Some(1), 2));
        let text = filled_in(&text, "oats");
        assert_eq!((first_waiting(&text), unread(&text)), (Some(3), 1));
        assert_eq!(text.matches("oats").count(), 1);
        let page = |word| number_at(&text, text.find(word).unwrap());
        assert_eq!(["oats", "hay", "title"].map(page), [Some(1), Some(2), None]);
        let text = without_first_waiting(&text);
        assert_eq!((first_waiting(&text), unread(&text)), (None, 1));
        assert_eq!(number_at(&checked(text.replacen(END, "", 1), &text), 0), None);
    }
}
