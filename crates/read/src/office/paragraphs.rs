//! Finds a document's headings, whether its writer used styles or only made the type large or bold.

use std::collections::HashMap;

use crate::draft::{Draft, Gap};
use crate::printed::{HEADING_CHARS, median};

/// Paragraphs among which bold alone makes a heading.
const OPENING: usize = 12;
const USUAL_POINTS: f32 = 11.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Title,
    /// With its level, from 1.
    Heading(u8),
}

impl Role {
    /// Built-in styles keep their English names inside a file, whatever language the program speaks.
    pub fn of_style(name: &str) -> Option<Self> {
        match name.to_lowercase().replace("_20_", "").replace(' ', "").as_str() {
            "title" => Some(Self::Title),
            "subtitle" => Some(Self::Heading(1)),
            name => name.strip_prefix("heading")?.parse().ok().map(Self::Heading),
        }
    }
}

/// How text is set. What is `None` is inherited.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub role: Option<Role>,
    pub points: Option<f32>,
    pub bold: Option<bool>,
}

impl Look {
    pub fn over(self, base: Self) -> Self {
        Self { role: self.role.or(base.role), points: self.points.or(base.points), bold: self.bold.or(base.bold) }
    }
}

/// Named looks, each with the name of the one it inherits from.
#[derive(Default)]
pub struct Styles(pub HashMap<String, (Look, Option<String>)>);

impl Styles {
    pub fn look(&self, name: &str) -> Look {
        let line = std::iter::successors(self.0.get(name), |(_, parent)| self.0.get(parent.as_ref()?));
        // Bounded, because a damaged file's styles may inherit in a circle.
        let look = line.take(16).fold(Look::default(), |look, (base, _)| look.over(*base));
        look.over(Look { role: Role::of_style(name), ..Look::default() })
    }
}

struct Paragraph {
    text: String,
    role: Option<Role>,
    points: f32,
    bold: bool,
}

#[derive(Default)]
pub struct Paragraphs {
    done: Vec<Paragraph>,
    open: Option<Paragraph>,
}

impl Paragraphs {
    pub fn push(&mut self, text: &str, look: Look, draft: &mut Draft) {
        let mark = draft.mark();
        draft.push(text);
        if draft.mark() == mark {
            if let Some(open) = self.open.as_mut().filter(|open| !text.is_empty() && !open.text.ends_with(' ')) {
                open.text.push(' ');
            }
            return;
        }
        let (points, bold) = (look.points.unwrap_or(USUAL_POINTS), look.bold.unwrap_or(false));
        let open = self.open.get_or_insert(Paragraph { text: String::new(), role: look.role, points, bold });
        open.text.extend(text.chars().take(2 * HEADING_CHARS));
        // One large initial or one bold word makes no heading.
        open.points = open.points.min(points);
        open.bold &= bold;
    }

    /// A line break, which ends a heading that is only made of large type but not one that has a style.
    pub fn break_line(&mut self, draft: &mut Draft) {
        match &mut self.open {
            Some(open) if open.role.is_some() => open.text.push(' '),
            _ => self.done.extend(self.open.take()),
        }
        draft.gap(Gap::Paragraph);
    }

    pub fn end(&mut self, draft: &mut Draft) {
        self.done.extend(self.open.take());
        draft.gap(Gap::Paragraph);
    }

    pub fn note_headings(mut self, draft: &mut Draft) {
        self.end(draft);
        let plain = self.done.iter().filter(|paragraph| paragraph.role.is_none());
        let body = median(plain.flat_map(|paragraph| paragraph.text.chars().map(|_| paragraph.points)));
        let body = if body > 0.0 { body.min(14.0) } else { USUAL_POINTS };
        for (index, paragraph) in self.done.iter().enumerate() {
            let size = paragraph.points / body;
            let prominence = match paragraph.role {
                Some(Role::Title) => 100.0,
                Some(Role::Heading(level)) => size.max(1.1) - 0.01 * f32::from(level),
                None if size >= 1.15 || paragraph.bold && index < OPENING => size,
                None => continue,
            };
            // A title made by hand is often smaller than the styled section headings below it.
            let place = if index < 3 { 1.4 } else { 1.0 };
            if paragraph.text.chars().count() <= HEADING_CHARS {
                draft.heading(prominence * place, &paragraph.text);
            }
        }
    }
}
