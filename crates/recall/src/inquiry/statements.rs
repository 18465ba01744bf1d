//! Cuts a passage into what it states: sentences, fields with their labels, and rows under their headings.

/// A line of this many bytes that does not end a sentence was wrapped, and goes on in the next.
const WRAPPED: usize = 45;
/// Characters in a statement.
const LONGEST: usize = 400;
const ABBREVIATIONS: [&str; 8] = ["Prof", "incl", "excl", "inkl", "zzgl", "bzw", "approx", "Mrs"];

/// One thing that a passage says.
#[derive(Debug, PartialEq)]
pub(super) struct Statement {
    /// The sentence or line that it is from.
    pub line: usize,
    /// A field's label.
    pub label: Option<String>,
    /// All of it, with the label.
    pub text: String,
    /// It goes on in the line after its own.
    pub has_next_line: bool,
}

impl Statement {
    /// All of it but the label.
    pub fn value(&self) -> &str {
        self.text[self.label.as_ref().map_or(0, String::len)..].trim_start_matches([':', ' ', '\t'])
    }
}

fn has_digit(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit())
}

fn is_label(cell: &str) -> bool {
    (1..=5).contains(&cell.split_whitespace().count())
        && cell.len() <= 45
        && cell.contains(char::is_alphabetic)
        && !has_digit(cell)
        && !cell.contains('@')
}

/// Its sentences, with wrapped lines joined again. A line of a table or a form counts as one.
pub(super) fn sentences(passage: &str) -> Vec<String> {
    let (mut joined, mut before): (Vec<String>, &str) = (Vec::new(), "");
    for line in passage.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let opens_item = line.starts_with(['-', '•', '*']) || line.split(' ').take(2).any(|word| word.ends_with(':'));
        let goes_on =
            before.len() >= WRAPPED && !before.ends_with(['.', '!', '?', ':', '。']) && !before.contains('\t');
        match joined.last_mut().filter(|_| goes_on && !opens_item && !line.contains('\t')) {
            Some(paragraph) => paragraph.extend([" ", line]),
            None => joined.push(line.to_owned()),
        }
        before = line;
    }
    joined.iter().flat_map(|paragraph| split(paragraph)).map(|it| it.chars().take(LONGEST).collect()).collect()
}

fn split(paragraph: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (at, stop) in paragraph.match_indices(['.', '!', '?', '。']) {
        let (before, after) = (&paragraph[start..at], &paragraph[at + stop.len()..]);
        let word = before.rsplit(' ').next().unwrap_or_default();
        let is_whole_word = word.chars().filter(|letter| letter.is_lowercase()).count() >= 3
            || before.len() > 40 && has_digit(word) && word.len() > 3;
        let begins_another = after.starts_with(' ') && after.trim_start().starts_with(char::is_uppercase);
        if stop == "。" || begins_another && is_whole_word && !ABBREVIATIONS.contains(&word) {
            sentences.push(paragraph[start..at + stop.len()].trim());
            start = at + stop.len();
        }
    }
    sentences.extend(Some(paragraph[start..].trim()).filter(|rest| !rest.is_empty()));
    sentences
}

/// The labels and values of a line, such as "Seat\t5A" or "Make: Kia\tTrim: LX".
fn fields(line: &str) -> Vec<(&str, &str)> {
    let cells: Vec<&str> = line.split('\t').map(str::trim).filter(|cell| !cell.is_empty()).collect();
    let has_colons = cells.iter().any(|cell| cell.split_once(':').is_some_and(|(label, _)| is_label(label)));
    let is_in_pairs = !has_colons && cells.len().is_multiple_of(2);
    let (mut fields, mut at) = (Vec::new(), 0);
    while let Some(cell) = cells.get(at) {
        let within = cell
            .split_once(':')
            .filter(|(label, value)| is_label(label) && !value.is_empty() && !value.starts_with('/'));
        let labels_the_next = is_label(cell) && (cell.ends_with(':') || is_in_pairs && at % 2 == 0);
        match (within, cells.get(at + 1).filter(|next| labels_the_next && !next.ends_with(':'))) {
            (Some((label, value)), _) => fields.push((label, value)),
            (None, Some(value)) => {
                fields.push((cell.trim_end_matches(':'), *value));
                at += 1;
            }
            (None, None) => {}
        }
        at += 1;
    }
    fields
}

fn field(line: usize, label: &str, value: &str) -> Statement {
    let is_mark = |letter: char| letter.is_whitespace() || "*_#•-|:".contains(letter);
    let (label, value) = (label.trim_matches(is_mark), value.trim_matches(|letter| letter != '-' && is_mark(letter)));
    Statement { line, label: Some(label.to_owned()), text: format!("{label}: {value}"), has_next_line: false }
}

/// What some [`sentences`] state.
pub(super) fn statements(lines: &[String]) -> Vec<Statement> {
    let (mut found, mut headings) = (Vec::new(), None::<(usize, Vec<&str>)>);
    for (number, line) in lines.iter().enumerate() {
        let (cells, next) = (line.split('\t').collect::<Vec<_>>(), lines.get(number + 1).map_or("", String::as_str));
        let row_follows = next.split('\t').count() == cells.len() && has_digit(next);
        let is_heading = |cell: &&str| is_label(cell) && !cell.trim_end_matches(':').contains(':');
        // Otherwise two cells are a label and its value, and so are two of which only the first has a colon.
        let is_wide = cells.len() > 2 || cells.len() == 2 && next.split('\t').next().is_some_and(has_digit);
        let is_even = cells.iter().all(|cell| cell.ends_with(':') == cells[0].ends_with(':'));
        if is_wide && is_even && row_follows && cells.iter().all(is_heading) {
            headings = Some((number, cells));
            continue;
        }
        headings.take_if(|(_, headings)| headings.len() != cells.len());
        if let Some((at, headings)) = &headings {
            let row: Vec<Statement> =
                headings.iter().zip(&cells).map(|(label, cell)| field(number, label, cell)).collect();
            let text = row.iter().map(|field| field.text.as_str()).collect::<Vec<_>>().join(", ");
            // A heading labels a value only where it has just one.
            found.extend(row.into_iter().filter(|_| number == at + 1 && !row_follows));
            found.push(Statement { line: number, label: None, text, has_next_line: false });
            continue;
        }
        let pairs = fields(line);
        found.extend(pairs.iter().map(|(label, value)| field(number, label, value)));
        let in_fields: usize = pairs.iter().map(|(label, value)| label.len() + value.len()).sum();
        if !pairs.is_empty() && in_fields + 3 * cells.len() >= line.len() {
            continue;
        }
        let heads_the_next = is_label(line) && !line.ends_with('.') && fields(next).is_empty() || line.ends_with(':');
        if heads_the_next && line.len() < 120 && (1..120).contains(&next.len()) {
            let (joined, is_value) = (field(number, line, next), is_label(line) && next.len() < 60 && has_digit(next));
            found.push(Statement { label: joined.label.filter(|_| is_value), has_next_line: true, ..joined });
        } else {
            // A row of figures, under headings that are out of sight.
            let is_figures = cells.len() > 2 && cells[1..].iter().all(|cell| has_digit(cell) && cell.len() < 16);
            let label = Some(cells[0].to_owned()).filter(|label| is_figures && is_label(label));
            found.push(Statement { line: number, label, text: line.clone(), has_next_line: false });
        }
    }
    found
}

/// What a text states, for the fuzzer.
#[doc(hidden)]
pub fn statements_of(text: &str) -> Vec<String> {
    let parts = crate::passages::all_of(text).into_iter();
    parts.flat_map(|part| statements(&sentences(&text[part]))).map(|statement| statement.text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_fields_and_rows_come_out_whole() {
        let passage = "Either side may end this lease, by a letter to Prof. Ash, with\nthree months' notice. Pets are welcome.\n\
            Make:\tKia\tTrim: LX\nSEAT\t5A\nGate\tClass\tBoarding\nG20\tEconomy\t19:40\nSteuernummer\n333/24692";
        let stated = statements(&sentences(passage));
        let texts: Vec<&str> = stated.iter().map(|statement| statement.text.as_str()).collect();
        let expected = [
            "Either side may end this lease, by a letter to Prof. Ash, with three months' notice.",
            "Pets are welcome.",
            "Make: Kia",
            "Trim: LX",
            "SEAT: 5A",
            "Gate: G20",
            "Class: Economy",
            "Boarding: 19:40",
            "Gate: G20, Class: Economy, Boarding: 19:40",
            "Steuernummer: 333/24692",
            "333/24692",
        ];
        assert_eq!(texts, expected);
        assert_eq!(stated.iter().filter(|statement| statement.label.is_some()).count(), 7);
    }

    #[test]
    fn labels_may_stand_above_their_values() {
        for (passage, first) in [
            ("Booking ID\tPayment Mode\nQX2087\tCash", "Booking ID: QX2087"),
            ("Issued:\tDue:\tReference:\n20/03/2023\t04/04/2023\tR17", "Issued: 20/03/2023"),
            ("Class\tEconomy\nSeat\t5A", "Class: Economy"),
            ("Class:\tEconomy\n2 bags\t5 kg", "Class: Economy"),
        ] {
            assert_eq!(statements(&sentences(passage))[0].text, first);
        }
    }
}
