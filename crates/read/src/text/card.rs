//! iCalendar and vCard, which share one syntax of folded `NAME;PARAMETER:value` lines.

use mail_parser::decoders::quoted_printable::quoted_printable_decode;

use crate::draft::Draft;
use crate::input::{listed, year_first_date};
use crate::{Kind, decode};

struct Property {
    /// In upper case, without its group.
    name: String,
    /// The `CN` parameter: a person's name beside their address.
    person: Option<String>,
    /// Split at its semicolons, and unescaped.
    parts: Vec<String>,
}

impl Property {
    fn parse(line: &str) -> Option<Self> {
        let mut quoted = false;
        let (key, value) = line.split_once(|c| {
            quoted ^= c == '"';
            c == ':' && !quoted
        })?;
        let mut parameters = key.split(';');
        let name = parameters.next()?.rsplit('.').next()?.trim().to_ascii_uppercase();
        let person = parameters.filter_map(|p| p.split_once('=')).find(|(name, _)| name.eq_ignore_ascii_case("CN"));
        let decoded = is_quoted_printable(key).then(|| quoted_printable_decode(value.as_bytes())).flatten();
        let value = decoded.map_or_else(|| value.to_owned(), |bytes| decode::text(&bytes));
        let (mut parts, mut part, mut chars) = (Vec::new(), String::new(), value.chars());
        while let Some(c) = chars.next() {
            match c {
                ';' if listed("N ADR ORG", &name) => parts.push(std::mem::take(&mut part)),
                '\\' => part.extend(chars.next().map(|c| if matches!(c, 'n' | 'N') { '\n' } else { c })),
                _ => part.push(c),
            }
        }
        parts.push(part);
        Some(Self { name, person: person.map(|(_, name)| name.trim_matches('"').to_owned()), parts })
    }

    fn value(&self) -> String {
        self.parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

fn is_quoted_printable(line: &str) -> bool {
    line.split(':').next().is_some_and(|key| key.to_ascii_uppercase().contains("QUOTED-PRINTABLE"))
}

fn properties(text: &str) -> impl Iterator<Item = Property> {
    let mut lines = text.lines().filter(|line| !line.is_empty()).peekable();
    let unfolded = std::iter::from_fn(move || {
        let mut line = lines.next()?.to_owned();
        let soft_breaks = is_quoted_printable(&line);
        loop {
            if soft_breaks && line.ends_with('=') {
                line.pop();
                line.push_str(lines.next().unwrap_or_default());
            } else if let Some(rest) = lines.next_if(|next| next.starts_with([' ', '\t'])) {
                line.push_str(&rest[1..]);
            } else {
                return Some(line);
            }
        }
    });
    unfolded.filter_map(|line| Property::parse(&line))
}

/// The title and date are the first event's, unless the calendar has several events and a name of its own.
pub fn read_calendar(text: &str, draft: &mut Draft) {
    draft.facts.kind = Kind::Calendar;
    let (mut events, mut in_event, mut in_alarm, mut name) = (0, false, false, None);
    for property in properties(text) {
        let value = property.value();
        match property.name.as_str() {
            _ if draft.is_full() => break,
            edge @ ("BEGIN" | "END") => match value.to_ascii_uppercase().as_str() {
                "VEVENT" | "VTODO" | "VJOURNAL" => {
                    in_event = edge == "BEGIN";
                    events += usize::from(in_event);
                }
                "VALARM" => in_alarm = edge == "BEGIN",
                _ => {}
            },
            "X-WR-CALNAME" => name = Some(value),
            // Time zones have starts too, and alarms have summaries.
            _ if !in_event || in_alarm => {}
            "SUMMARY" => {
                draft.line(&value);
                draft.facts.title.get_or_insert(value);
            }
            "DTSTART" | "DUE" if events == 1 => draft.facts.date = draft.facts.date.or(year_first_date(&value)),
            "ORGANIZER" if events == 1 => {
                draft.facts.author = property.person.or_else(|| value.rsplit(':').next().map(String::from));
            }
            "LOCATION" | "DESCRIPTION" | "CATEGORIES" => draft.line(&value),
            _ => {}
        }
    }
    if name.is_some() && events != 1 {
        draft.facts.title = name;
    }
}

/// The title is the first person's name. With several cards, `entries` lists the names.
pub fn read_contacts(text: &str, draft: &mut Draft) {
    draft.facts.kind = Kind::Contact;
    let (mut full_name, mut name_in_parts, mut names) = (None, None, Vec::new());
    let mut lines = Vec::new();
    for property in properties(text).chain(Property::parse("END:VCARD")) {
        match property.name.as_str() {
            _ if draft.is_full() => break,
            "FN" => full_name = Some(property.value()).filter(|name| !name.is_empty()),
            "N" => name_in_parts = Some(property.parts.iter().take(2).rev().cloned().collect::<Vec<_>>().join(" ")),
            "ORG" | "TITLE" | "ROLE" | "EMAIL" | "TEL" | "ADR" | "NOTE" | "URL" => {
                if property.name == "ORG" && names.is_empty() {
                    draft.facts.author = property.parts.first().cloned();
                }
                lines.push(property.value());
            }
            "END" => {
                let name = full_name.take().or(name_in_parts.take());
                name.iter().cloned().chain(lines.drain(..)).for_each(|line| draft.line(&line));
                names.extend(name);
            }
            _ => {}
        }
    }
    draft.facts.title = names.first().cloned();
    for name in names.iter().filter(|_| names.len() > 1) {
        draft.entry(name);
    }
}
