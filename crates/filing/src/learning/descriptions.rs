//! Matches a file's meaning against the descriptions of the owner's categories.
//!
//! Any text is somewhat like any description, so a description must also beat a list of everyday rivals.

use nisse_models::{Embedder, Embedding};

const RIVALS: [&str; 34] = [
    "an invoice",
    "a shop receipt",
    "a bank statement",
    "a payslip",
    "a budget",
    "an order confirmation",
    "meeting minutes",
    "a project plan",
    "a business report",
    "a contract",
    "a job description",
    "a business e-mail",
    "a presentation",
    "a table of data",
    "source code",
    "a program's log",
    "software documentation",
    "a CV",
    "a travel ticket",
    "a hotel booking",
    "a medical record",
    "a recipe",
    "a personal letter",
    "a calendar event",
    "a contact card",
    "a scientific paper",
    "a news article",
    "a novel",
    "lecture notes",
    "a user manual",
    "spam",
    "an advertisement",
    "lorem ipsum placeholder text",
    "a test document",
];
/// A rival that is this like a description means the same thing, and stands aside.
const SYNONYM: f32 = 0.8;
const LEAST: f32 = 0.55;
const TOKENS: usize = 64;

/// The descriptions, embedded, each with the rivals that it must beat.
#[derive(Default)]
pub(crate) struct Descriptions {
    texts: Vec<String>,
    meanings: Vec<Embedding>,
    rivals: Vec<Embedding>,
}

impl Descriptions {
    /// The description that fits a file best, if any fits.
    pub(crate) fn fitting(&mut self, texts: &[String], file: &Embedding, model: &Embedder) -> Option<usize> {
        if texts.is_empty() {
            return None;
        }
        if self.texts != texts {
            let embed = |text: &str| model.embed(text, TOKENS).ok();
            let meanings: Vec<Embedding> = texts.iter().map(|text| embed(text)).collect::<Option<_>>()?;
            let rivals = RIVALS
                .into_iter()
                .filter_map(embed)
                .filter(|rival| meanings.iter().all(|own| own.similarity(rival) < SYNONYM));
            *self = Self { texts: texts.to_vec(), rivals: rivals.collect(), meanings };
        }
        let bar = self.rivals.iter().map(|rival| rival.similarity(file)).fold(LEAST, f32::max);
        let fits =
            self.meanings.iter().map(|meaning| meaning.similarity(file)).enumerate().filter(|(_, fit)| *fit > bar);
        fits.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(index, _)| index)
    }
}
