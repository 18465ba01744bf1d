//! A reading while it is being written: tidies white space, and stops taking text at the limit.

use unicode_normalization::UnicodeNormalization;

use crate::enclosed::Enclosures;
use crate::limits::Reach;
use crate::printed::Cell;
use crate::{PageState, PageText, Placement, Reading, Trouble, limits};

/// What separates two pieces of text. Where several meet, the widest stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Space,
    /// The end of a table cell: a tab. It also replaces the end of that cell's last paragraph.
    Cell,
    Paragraph,
    /// The edge of a table row.
    Row,
}

#[derive(Default)]
pub struct Draft {
    /// All but the text and the headings.
    pub facts: Reading,
    pub reach: Reach,
    pub enclosures: Enclosures,
    text: String,
    chars: usize,
    line_ends: usize,
    gap: Gap,
    headings: Vec<(f32, String)>,
}

impl Draft {
    pub fn is_full(&self) -> bool {
        self.chars >= self.reach.chars
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn gap(&mut self, gap: Gap) {
        self.gap = if (self.gap, gap) == (Gap::Paragraph, Gap::Cell) { gap } else { self.gap.max(gap) };
    }

    /// Adds text, keeping its line ends and tabs.
    pub fn push(&mut self, text: &str) {
        for c in without_colours(text) {
            if self.is_full() {
                break;
            }
            match c {
                '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{2028}' | '\u{2029}' => self.gap(Gap::Paragraph),
                '\t' => self.gap = self.gap.max(Gap::Cell),
                _ if c.is_whitespace() => self.gap(Gap::Space),
                _ if is_invisible(c) => {}
                _ => self.put(c),
            }
        }
    }

    /// Adds text in which line ends and tabs are only spaces.
    pub fn flow(&mut self, text: &str) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.gap(Gap::Space);
            }
            self.push(word);
        }
    }

    /// Adds a cell of a printed page, and notes its place.
    pub fn cell(&mut self, &Cell { ref text, left, right, baseline, size, .. }: &Cell) {
        let mark = self.mark();
        self.flow(text);
        if self.mark() > mark && self.facts.layout.len() < limits::PLACED_CELLS {
            self.facts.layout.push(Placement { line: self.line_ends, left, right, baseline, size });
        }
        self.gap(Gap::Cell);
    }

    pub fn line(&mut self, text: &str) {
        self.gap(Gap::Row);
        self.push(text);
        self.gap(Gap::Row);
    }

    /// A place in the text, for [`Self::since`].
    pub fn mark(&self) -> usize {
        self.text.len()
    }

    pub fn since(&self, mark: usize) -> &str {
        self.text.get(mark..).unwrap_or_default().trim()
    }

    /// Notes a heading. Those of equal prominence keep their order.
    pub fn heading(&mut self, prominence: f32, text: &str) {
        let worded = |text: &String| text.chars().filter(|c| c.is_alphabetic()).nth(1).is_some();
        self.headings.extend(field(text).filter(worded).map(|text| (prominence, text)));
    }

    /// Notes the text added since `mark` as a heading.
    pub fn heading_since(&mut self, prominence: f32, mark: usize) {
        let text = self.since(mark).to_owned();
        self.heading(prominence, &text);
    }

    /// Notes the text added since `mark` as the next page.
    pub fn page_since(&mut self, mark: usize, state: PageState) {
        let text = composed(self.since(mark)).collect();
        self.facts.by_page.push(PageText { text, state });
    }

    /// Lists a name, and says whether there is room for another.
    pub fn entry(&mut self, name: &str) -> bool {
        if self.facts.entries.len() < limits::ENTRIES {
            self.facts.entries.extend(field(name));
        }
        self.facts.entries.len() < limits::ENTRIES
    }

    pub fn finish(mut self, trouble: Option<Trouble>) -> Reading {
        self.headings.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut headings = Vec::new();
        for (_, heading) in self.headings {
            if headings.len() < limits::HEADINGS && !headings.contains(&heading) {
                headings.push(heading);
            }
        }
        let text: String = composed(&self.text).take(self.reach.chars).collect();
        let title = self.facts.title.as_deref().and_then(field);
        let author = self.facts.author.as_deref().and_then(field);
        // Some old programs wrote the year 2002 as 102.
        self.facts.date.take_if(|date| date.year() < 1000);
        Reading { text: text.trim_end().to_owned(), headings, title, author, trouble, ..self.facts }
    }

    fn put(&mut self, c: char) {
        let separator = match std::mem::take(&mut self.gap) {
            Gap::None => None,
            Gap::Space => Some(' '),
            Gap::Cell => Some('\t'),
            Gap::Paragraph | Gap::Row => Some('\n'),
        };
        for c in separator.filter(|_| !self.text.is_empty()).into_iter().chain([c]) {
            self.text.push(c);
            self.chars += 1;
            self.line_ends += usize::from(c == '\n');
        }
    }
}

/// Text captured from a terminal has colour codes, which run from an escape to the first letter.
pub fn without_colours(text: &str) -> impl Iterator<Item = char> {
    let mut chars = text.chars();
    std::iter::from_fn(move || {
        while chars.as_str().starts_with("\u{1b}[") {
            chars.find(char::is_ascii_alphabetic);
        }
        chars.next()
    })
}

/// Controls, soft hyphens, direction marks, and the private code points of symbol fonts.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{feff}' | '\u{fffc}')
}

/// Composes accents, and spells out ligatures and Arabic letter forms. Full NFKC would also flatten `m²` and `½`.
fn composed(text: &str) -> impl Iterator<Item = char> {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fdf}' => plain.extend(c.nfkc()),
            _ => plain.push(c),
        }
    }
    plain.nfc().collect::<Vec<_>>().into_iter()
}

/// One tidy line of bounded length, unless it is blank.
fn field(text: &str) -> Option<String> {
    let visible = without_colours(text.trim_start()).filter(|&c| c.is_whitespace() || !is_invisible(c));
    let visible: String = visible.take(4 * limits::FIELD_CHARS).collect();
    let line = visible.split_whitespace().collect::<Vec<_>>().join(" ");
    (!line.is_empty()).then(|| composed(&line).take(limits::FIELD_CHARS).collect())
}
