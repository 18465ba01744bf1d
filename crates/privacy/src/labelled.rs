//! Finds the secret that follows a label: after a colon, in the next cell or line, or later in the sentence.
//!
//! Prose speaks of passwords too. So the weaker the link between a label and a value, the less like a word the value
//! must be.

use std::ops::Range;

use crate::labels::{Announces, Label};
use crate::words::{
    ABOUT, ADJECTIVE, COMMON, CONJUNCTION, COPULA, PLACEHOLDER, bare, is_date, is_unlike_a_word, is_unspaced,
    looks_like_a_password, offset_in, opening, range_in, words,
};
use crate::{codes, seeds};

/// How far from its label a value is looked for, in bytes. This keeps the search linear.
const REACH: usize = 400;
/// Words that may stand between a label and its value: "for the guest network".
const QUALIFIERS: usize = 5;
/// Words after a label among which one that is plainly a password is taken for it.
const NEARBY: usize = 12;
const LONGEST_PHRASE: usize = 10;
const QUOTES: [(char, char); 8] =
    [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’'), ('„', '“'), ('«', '»'), ('「', '」')];

/// A label in its line.
struct Context<'a> {
    /// What stands before it in its cell.
    before: &'a str,
    label: &'a str,
    /// The rest of its line.
    after: &'a str,
    /// The next line that has anything on it.
    below: &'a str,
}

/// What a separator ties to a label.
struct Assignment<'a> {
    /// What stands between the label and the separator.
    qualifier: &'a str,
    separator: char,
    value: &'a str,
}

pub(crate) fn find(text: &str, labels: &[Label]) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for label in labels {
        if found.last().is_some_and(|secret| secret.contains(&label.place.start)) {
            continue;
        }
        let (context, rest) = (Context::of(text, label), &text[label.place.end..]);
        let values = match label.announces {
            Announces::Password => context.password().or_else(|| context.odd_word_nearby()).into_iter().collect(),
            Announces::Login => {
                context.after.split(' ').take(NEARBY).filter(|word| looks_like_a_password(word)).collect()
            }
            Announces::Key => context.key().into_iter().collect(),
            Announces::ShortKey => context.is_a_name().then(|| context.key()).flatten().into_iter().collect(),
            Announces::Digits(fewest) => context.number(fewest).into_iter().collect(),
            Announces::RecoveryCodes => codes::after_label(rest),
            Announces::Seed => seeds::after_label(rest).into_iter().collect(),
        };
        for value in values {
            let mut place = range_in(text, value);
            if place.end + size_of::<char>() > label.place.end + REACH {
                place.end += text[place.end..].find([' ', '\n', '"']).unwrap_or(text.len() - place.end);
            }
            found.push(place);
        }
    }
    found
}

impl<'a> Context<'a> {
    fn of(text: &'a str, Label { place, .. }: &Label) -> Self {
        let earlier = &text[text.ceil_char_boundary(place.start.saturating_sub(REACH))..place.start];
        let later = opening(&text[place.end..], REACH);
        let mut lines = later.split('\n').map(str::trim_end);
        Self {
            before: earlier.rsplit(['\n', '\t', '|']).next().unwrap_or(earlier),
            label: &text[place.clone()],
            after: lines.next().unwrap_or(later),
            below: lines.take(3).find(|line| !line.is_empty()).unwrap_or(&later[later.len()..]).trim_start(),
        }
    }

    /// Whether the label stands as a form's does, and not inside a sentence.
    fn opens_its_cell(&self) -> bool {
        self.before.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count() <= 3
    }

    /// Whether a short label is a variable's name or the end of one: `DB_PASS`, `pw`.
    fn is_a_name(&self) -> bool {
        let is_joined = self.before.ends_with(['_', '.', '-']);
        let is_alone = !self.before.contains(char::is_alphabetic);
        match self.label.eq_ignore_ascii_case("key") {
            true => is_joined && self.label == "KEY",
            false => is_joined || is_alone,
        }
    }

    fn assignment(&self) -> Option<Assignment<'a>> {
        // `define('DB_PASSWORD', 'value')`
        let argument = self.after.strip_prefix(['\'', '"']).and_then(|rest| rest.trim_start().strip_prefix(','));
        if let Some(value) = argument.filter(|value| self.before.contains('(') && quoted(value.trim_start()).is_some())
        {
            return Some(Assignment { qualifier: "", separator: ':', value });
        }
        let is_separator = |letter: char| matches!(letter, ':' | '：' | '=' | '\t' | '|' | '>' | '→');
        let wide_gap = self.after.find("  ").filter(|gap| *gap == 0).map(|gap| (gap, '\t'));
        let (at, separator) =
            wide_gap.or_else(|| self.after.char_indices().find(|(_, letter)| is_separator(*letter)))?;
        let (qualifier, value) = (&self.after[..at], &self.after[at + separator.len_utf8()..]);
        let outside_brackets =
            qualifier.split(['(', '（', '[']).next().unwrap_or(qualifier).trim_end_matches([' ', '.']);
        let word_count = outside_brackets.split_whitespace().count();
        let fits = match separator {
            '\t' | '|' => self.opens_its_cell() && word_count <= 2,
            '>' => !self.before.ends_with('/') && outside_brackets.trim_matches([' ', '-']).is_empty(),
            '=' => word_count <= 1 && !value.starts_with('='),
            _ => word_count <= QUALIFIERS && !value.starts_with("//") && !value.starts_with(':'),
        };
        let ends_a_clause = outside_brackets.contains([',', ';', '?', '!', '。']) || outside_brackets.contains(". ");
        let value = value.trim_start_matches([':', '=', '>']);
        (fits && !ends_a_clause && !ABOUT.any_in(outside_brackets)).then_some(Assignment {
            qualifier,
            separator,
            value,
        })
    }

    /// The value's cell: beside the label, or else below it.
    fn assigned(&self) -> Option<(Assignment<'a>, &'a str)> {
        let assignment = self.assignment()?;
        // The end of Markdown's bold, as in `**Password:** value`.
        let beside = assignment.value.strip_prefix("** ").unwrap_or(assignment.value).trim_start();
        let beside = beside.strip_prefix("| ").unwrap_or(beside);
        let is_empty = beside.trim_matches(['*', '|', '-', '>']).is_empty();
        let below_is_a_label = self.below.ends_with([':', '：']) || self.below.contains(": ");
        let cell = match is_empty {
            true if assignment.separator == '=' || below_is_a_label => return None,
            // A prompt, such as "password for jo:", has the program's next words below it.
            true if assignment.qualifier.contains(" for ") && self.below.contains(' ') => return None,
            true => self.below,
            false => beside,
        };
        let cell = cell.split('\t').next()?.split(" | ").next()?.split("</").next()?.trim_end_matches(" |").trim_end();
        Some((assignment, cell))
    }

    fn password(&self) -> Option<&'a str> {
        let Some((assignment, cell)) = self.assigned() else {
            return self.in_sentence(true).or_else(|| self.alone_above()).or_else(|| self.in_a_pair());
        };
        let is_packed = assignment.separator == '='
            && self.before.contains([';', '?', '&', ' '])
            && !self.before.ends_with("export ");
        let value = match quoted(cell) {
            Some(value) => value,
            None if is_packed && !assignment.value.starts_with(' ') => first_word(cell).split(';').next()?,
            None => self.phrase(cell, &assignment).or_else(|| self.in_sentence(false))?,
        };
        is_a_value(value).then_some(value)
    }

    /// An unquoted value may have spaces in it, unless it reads as a sentence.
    fn phrase(&self, cell: &'a str, assignment: &Assignment<'_>) -> Option<&'a str> {
        let cell = cell.split(" (").next()?.split(" #").next()?.trim_end();
        let (first, count) = (first_word(cell), cell.split_whitespace().count());
        let common = cell.split_whitespace().filter(|word| COMMON.has(word)).count();
        let is_a_form = self.opens_its_cell() && !COMMON.any_in(self.before) && !assignment.qualifier.contains(' ');
        let is_sentence = count > LONGEST_PHRASE
            || common > 0 && cell.ends_with(['.', '?', '!', ','])
            || common > 1 && !is_a_form
            || cell.ends_with('。');
        match is_sentence {
            true if is_unlike_a_word(first) || bare(first).bytes().all(|byte| byte.is_ascii_digit()) => Some(first),
            true => (first.ends_with(['.', ',']) && !COMMON.has(first)).then_some(first),
            false => (count == 1 || !PLACEHOLDER.has(first)).then_some(cell),
        }
    }

    fn key(&self) -> Option<&'a str> {
        let Some((assignment, cell)) = self.assigned() else { return self.in_sentence(false) };
        let in_address = self.before.contains('?').then(|| first_word(cell).split('&').next()).flatten();
        let value = quoted(cell).or(in_address).unwrap_or_else(|| first_word(cell));
        let is_a_setting =
            assignment.separator == '=' || quoted(cell).is_some() || value == cell && self.opens_its_cell();
        let is_a_path = value.starts_with(['/', '~']) && !value.contains(char::is_uppercase);
        let is_key = is_unlike_a_word(value) || is_a_setting && value.len() >= 6 && !assignment.qualifier.contains(' ');
        (is_key && is_a_value(value) && !is_a_path).then_some(value)
    }

    /// "The password is sunshine", "password hunter22", "パスワードはhunter22です".
    fn in_sentence(&self, may_be_a_word: bool) -> Option<&'a str> {
        if let Some(rest) = ["は", "是", "为", "為", "는", "은"].iter().find_map(|verb| self.after.strip_prefix(verb))
        {
            let rest = rest.trim_start_matches([' ', '「']);
            return rest.split(|letter: char| !letter.is_ascii_graphic()).next().filter(|value| value.len() >= 4);
        }
        let later: Vec<(usize, &str)> = words(self.after).take(QUALIFIERS + 3).collect();
        if !self.after.starts_with(' ') {
            return None;
        }
        for (index, (at, word)) in later.iter().copied().enumerate() {
            let between = &self.after[..at];
            let after_verb = ends_with_copula(between);
            let is_tied = after_verb || index == 0 || between.trim_end().ends_with(['-', '–', '—']);
            if between.contains(['.', ',', ';', '?']) || ABOUT.any_in(between) && !after_verb {
                return None;
            }
            if let Some(value) = quoted(&self.after[at..]).filter(|_| is_tied && may_be_a_word) {
                return Some(value);
            }
            let is_last = index + 1 == later.len() || word.ends_with(['.', ',']);
            let ends_its_clause = later.get(index + 1).is_some_and(|(_, next)| CONJUNCTION.has(next));
            let is_last = is_last || ends_its_clause && !is_adjective_like(word);
            let is_digits = bare(word).len() >= 4 && bare(word).bytes().all(|byte| byte.is_ascii_digit());
            let is_plain_value = may_be_a_word && after_verb && (is_digits || is_last && is_noun_like(bare(word)));
            if is_tied && is_unlike_a_word(word) && is_a_value(bare(word)) || is_plain_value {
                return Some(word.trim_end_matches(['.', ',']));
            }
        }
        None
    }

    /// Whatever joins them: "reset your password to Otter22x", or an answer to "what is the password?".
    fn odd_word_nearby(&self) -> Option<&'a str> {
        let sentence = self.after.split(". ").find(|part| part.contains(char::is_alphanumeric)).unwrap_or(self.after);
        let answer = self.below.split_whitespace().take(NEARBY).filter(|_| self.after.ends_with('?'));
        let is_odd = |word: &&str| {
            let (word, has_digit) = (bare(word), word.contains(|letter: char| letter.is_ascii_digit()));
            word.len() >= 8
                && has_digit
                && word.contains(char::is_lowercase)
                && is_unlike_a_word(word)
                && !word.contains(['=', '(', '<', '/', '_'])
        };
        sentence.split_whitespace().take(NEARBY).chain(answer).find(is_odd).map(bare)
    }

    /// A label with no colon on a line of its own, above one word.
    fn alone_above(&self) -> Option<&'a str> {
        let is_alone =
            self.opens_its_cell() && !self.after.contains(char::is_alphanumeric) && !self.after.contains(['.', '?']);
        let value = self.below.strip_prefix("value:").unwrap_or(self.below).trim();
        let is_digits = value.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
        let is_one_word = (is_digits || !value.contains(char::is_whitespace))
            && !value.ends_with(':')
            && !self.before.contains(['/', '=']);
        (is_alone && is_one_word && value.len() >= 4 && is_a_value(value) && !value.starts_with('<')).then_some(value)
    }

    /// `password,value`, a row of a file of two columns.
    fn in_a_pair(&self) -> Option<&'a str> {
        let value = self.after.trim_start_matches('"').strip_prefix([',', ';'])?;
        let is_pair = self.before.trim_matches('"').is_empty() && !value.contains([' ', ',', ';']);
        (is_pair && is_a_value(value)).then_some(value)
    }

    /// A PIN or an identity number: groups of digits, which may have a letter or two.
    fn number(&self, fewest_digits: usize) -> Option<&'a str> {
        let beside = self.after.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let after_words = words(self.after).take(QUALIFIERS + 2).find(|(at, _)| {
            let between = self.after[..*at].trim_end();
            ends_with_copula(between) || is_word_for_number(between.rsplit([' ', '-']).next().unwrap_or(between))
        });
        let after_particle = self.after.trim_start_matches(|letter: char| is_unspaced(letter) || letter == ' ');
        let heads_a_number =
            beside.split_whitespace().count() <= 2 && leading_number(self.below, fewest_digits) == Some(self.below);
        let below = (heads_a_number || beside.is_empty() && self.opens_its_cell()).then_some(self.below);
        // A pin in small letters may be one of metal.
        let is_unrelated = self.after.starts_with(". ")
            || self.after.starts_with(", ")
            || self.label == "pin" && !self.before.is_empty();
        let candidates = [
            self.assigned().map(|(_, cell)| cell),
            Some(beside).filter(|_| !is_unrelated),
            after_words.map(|(at, _)| &self.after[at..]),
            Some(after_particle).filter(|_| self.after.starts_with(is_unspaced)),
            below,
        ];
        candidates.into_iter().flatten().find_map(|text| leading_number(text, fewest_digits))
    }
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or(text)
}

/// What stands between the quotes that a text opens with.
fn quoted(text: &str) -> Option<&str> {
    let (inner, closing) = QUOTES.iter().find_map(|(open, close)| Some((text.strip_prefix(*open)?, *close)))?;
    let end = inner.match_indices(closing).find(|(at, _)| !inner[..*at].ends_with('\\'));
    Some(end.map_or(inner, |(at, _)| &inner[..at]))
}

/// Whether it may be a secret, and is no type, variable, call or row of stars.
fn is_a_value(value: &str) -> bool {
    let name = value.split(['(', '[']).next().unwrap_or(value);
    let is_call = name.len() < value.len()
        && value.trim_end_matches([';', ',']).ends_with([')', ']'])
        && name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"._:".contains(&byte));
    let is_variable = value.starts_with("${")
        || value.starts_with("{{")
        || value.starts_with('<') && value.ends_with('>')
        || value
            .strip_prefix('$')
            .is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_'));
    let is_placeholder = PLACEHOLDER.has(value) && !value.contains(['!', '#', '$', '@']);
    value.contains(char::is_alphanumeric) && value.chars().count() >= 3 && !is_call && !is_variable && !is_placeholder
}

fn ends_with_copula(text: &str) -> bool {
    let mut last = text.split_whitespace().rev();
    let (one, two) = (last.next().unwrap_or_default(), last.next().unwrap_or_default());
    // With no accent, it is "and".
    COPULA.has(one) && one != "e" || COPULA.has(&format!("{two} {one}"))
}

fn is_word_for_number(word: &str) -> bool {
    ["number", "no", "no.", "nr", "nr.", "nummer", "numéro", "n°", "#", "code"].contains(&word.to_lowercase().as_str())
}

/// Whether a word after "is" may be the password itself, and not something said of it.
fn is_noun_like(word: &str) -> bool {
    let is_participle = ["ed", "ing", "ly", "ble", "ive", "ful", "ess"].iter().any(|ending| word.ends_with(ending));
    word.chars().count() >= 4 && !is_participle && !ADJECTIVE.has(word) && !COMMON.has(word) && is_a_value(word)
}

fn is_adjective_like(word: &str) -> bool {
    ["ary", "ent", "ant", "ous", "al", "ic", "ate", "en"].iter().any(|ending| word.ends_with(ending))
}

/// The number that a text opens with, if it has enough digits and is no date or amount.
fn leading_number(text: &str, fewest_digits: usize) -> Option<&str> {
    let text = text.trim_start_matches(['"', '\'', '*', '`', ' ']);
    let text = text.split(|letter: char| !letter.is_ascii_alphanumeric() && !" .-/+,".contains(letter)).next()?;
    let is_part = |group: &&str| {
        let is_amount = bare(group).rsplit_once(',').is_some_and(|(_, cents)| cents.len() == 2);
        let is_letters = group.len() <= 2 && !group.contains(char::is_lowercase);
        (group.contains(|letter: char| letter.is_ascii_digit()) || is_letters) && !is_amount && !is_date(bare(group))
    };
    let last = text.split(", ").next()?.split_whitespace().take_while(is_part).last()?;
    let number = text[..offset_in(text, last) + last.len()].trim_end_matches(['.', ',', '-', ' ']);
    (number.bytes().filter(u8::is_ascii_digit).count() >= fewest_digits).then_some(number)
}
