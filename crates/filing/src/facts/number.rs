//! Finds a paper's own number.

use nisse_store::Fact;

use super::WORDS;
use super::calendar::dates_in;
use super::kind::FileKind;
use super::page::{Page, fact, word_count};

const LINES: usize = 80;

/// Stripe prints the hyphen of "4AC1B2DE-0023" with a glyph that stands for no character.
fn is_stripes(text: &str) -> bool {
    let is_hexadecimal = |part: &str, length| part.len() == length && part.bytes().all(|it| it.is_ascii_hexdigit());
    text.split_once(' ').is_some_and(|(customer, count)| is_hexadecimal(customer, 8) && is_hexadecimal(count, 4))
}

fn number_opening(text: &str) -> Option<&str> {
    let start = text.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    if is_stripes(start) {
        return Some(start);
    }
    let word = start.split([' ', '\t']).next()?;
    let word = word.trim_end_matches(|letter: char| !letter.is_alphanumeric());
    let is_code =
        word.len() <= 30 && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-/_.".contains(letter));
    let is_date = dates_in(text.trim_start_matches([' ', '\t', ':']))
        .next()
        .is_some_and(|date| date.start == 0 && date.end >= word.len());
    (is_code && !is_date && word.contains(|letter: char| letter.is_ascii_digit())).then_some(word)
}

/// What follows "Invoice no.", or the paper's title, in its line or in the cell below.
pub(super) fn find(page: &Page, kind: FileKind) -> Option<Fact> {
    let by_label = |with_word_for_number: bool| {
        page.lines().take(LINES).find_map(|(number, line)| {
            let labels = WORDS.find_in(if with_word_for_number { "own number" } else { kind.word() }, line);
            labels.chain(WORDS.find_in(kind.word(), line)).find_map(|label| {
                let rest = line[label.end..].trim_start_matches([' ', '-']);
                let word = WORDS.find_in("number", rest).find(|word| word.start == 0);
                let is_whole_label = WORDS.is("own number", &line[label.clone()]);
                let before = line[..label.start].rsplit('\t').next().unwrap_or_default();
                if (word.is_some() || is_whole_label) != with_word_for_number || word_count(before) > 3 {
                    return None;
                }
                let rest = &rest[word.map_or(0, |word| word.end)..];
                let below = page.line(number + 1);
                let is_aligned = with_word_for_number && below.matches('\t').count() == line.matches('\t').count();
                let cell_below =
                    below.split('\t').nth(line[..label.start].matches('\t').count()).filter(|_| is_aligned);
                let cell_below = cell_below.or(Some(below).filter(|it| {
                    with_word_for_number && !it.contains('\t') && rest.trim_matches(['.', ':', ' ']).is_empty()
                }));
                // Beside the title may stand the sender's house number and street.
                let is_another_column = rest.strip_prefix('\t').is_some_and(|cell| word_count(cell) > 1);
                let value = number_opening(rest).filter(|value| {
                    let is_house_number = is_another_column && value.bytes().all(|digit| digit.is_ascii_digit());
                    with_word_for_number || value.len() >= 4 && !value.contains('.') && !is_house_number
                });
                let value = value.or_else(|| number_opening(cell_below.filter(|cell| !cell.contains(' '))?))?;
                Some(fact(
                    value.replace(' ', "-"),
                    &format!("{} {value}", line[label.start..line.len() - rest.len()].trim()),
                ))
            })
        })
    };
    by_label(true).or_else(|| by_label(false))
}
