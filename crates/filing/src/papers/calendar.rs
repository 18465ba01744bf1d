//! Due dates and journeys as an iCalendar file (RFC 5545).

use jiff::Timestamp;
use jiff::civil::Date;

use super::{Listed, money};

/// Bytes in a line, less the space that a continued one starts with.
const LINE: usize = 74;

/// An event of a whole day for each unpaid bill and each ticket. Imported again, it replaces its earlier self.
pub fn calendar(papers: &[Listed], now: Timestamp) -> String {
    let mut lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//nisse//papers//EN"].map(str::to_owned).to_vec();
    for (paper, (day, summary)) in papers.iter().filter_map(|paper| Some((paper, event(paper)?))) {
        let id: String = paper.digest[..12].iter().map(|byte| format!("{byte:02x}")).collect();
        lines.extend([
            "BEGIN:VEVENT".to_owned(),
            format!("UID:{id}@nisse"),
            format!("DTSTAMP:{}", now.strftime("%Y%m%dT%H%M%SZ")),
            format!("DTSTART;VALUE=DATE:{}", day.strftime("%Y%m%d")),
            format!("SUMMARY:{}", escaped(&summary)),
            format!("DESCRIPTION:{}", escaped(&paper.path.to_string_lossy())),
            "TRANSP:TRANSPARENT".to_owned(),
            "END:VEVENT".to_owned(),
        ]);
    }
    lines.push("END:VCALENDAR".to_owned());
    lines.iter().map(|line| folded(line)).collect()
}

fn event(paper: &Listed) -> Option<(Date, String)> {
    if paper.kind.as_deref() == Some("ticket") {
        return Some((paper.date.as_ref()?.parse().ok()?, paper.title.clone()));
    }
    let due = paper.due.as_ref().filter(|_| paper.paid == Some(false) && !paper.issued_by_you)?.parse().ok()?;
    let amount = paper.total.as_ref().map(|total| format!(" {}", money(total, paper.currency.as_deref())));
    Some((due, format!("Pay {}{}", paper.party.as_ref().unwrap_or(&paper.title), amount.unwrap_or_default())))
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,").replace(char::is_control, " ")
}

fn folded(mut line: &str) -> String {
    let mut pieces = Vec::new();
    while !line.is_empty() {
        let (piece, rest) = line.split_at(line.floor_char_boundary(LINE));
        pieces.push(piece);
        line = rest;
    }
    pieces.join("\r\n ") + "\r\n"
}
