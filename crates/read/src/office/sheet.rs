//! Writes the rows of any table, and finds the title above it.

use calamine::ExcelDateTime;

use crate::draft::{Draft, Gap};
use crate::printed::HEADING_CHARS;

/// A title is among the first rows that have anything in them.
const TITLE_ROWS: usize = 3;

#[derive(Default)]
pub struct Sheet {
    rows: usize,
    cells: usize,
    mark: usize,
    /// Rows of one cell, which are titles if a wider row follows.
    lone: Vec<String>,
    widened: bool,
}

impl Sheet {
    pub fn cell(&mut self, text: &str, draft: &mut Draft) {
        if text.trim().is_empty() {
            return;
        }
        if self.cells == 0 {
            draft.gap(Gap::Row);
            self.mark = draft.mark();
        }
        self.cells += 1;
        draft.flow(text);
        draft.gap(Gap::Cell);
    }

    pub fn end_row(&mut self, draft: &mut Draft) {
        match std::mem::take(&mut self.cells) {
            0 => return,
            1 if !self.widened && self.rows < TITLE_ROWS => self.lone.push(draft.since(self.mark).to_owned()),
            1 => {}
            _ => {
                self.widened = true;
                // A row that starts with `#` is an exporter's comment.
                let is_title = |row: &String| row.chars().count() <= HEADING_CHARS && !row.starts_with('#');
                for title in self.lone.drain(..).filter(is_title) {
                    draft.heading(0.0, &title);
                }
            }
        }
        self.rows += 1;
    }
}

/// A number as a sheet shows it, without the noise in a float's last digits.
pub fn number(value: f64) -> String {
    format!("{value:.9}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Year first, so that nobody has to guess between day and month.
pub fn moment(value: ExcelDateTime) -> String {
    if !(0.0..3e6).contains(&value.as_f64()) || value.is_duration() {
        return number(value.as_f64());
    }
    match value.to_ymd_hms_milli() {
        (.., hour, minute, _, _) if value.as_f64() < 1.0 => format!("{hour:02}:{minute:02}"),
        (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, ..) => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}"),
    }
}
