//! Matches a file's meaning against the descriptions of the owner's categories.
//!
//! Any text is somewhat like any description, so a description must also beat a list of everyday rivals.

use nisse_models::{Embedder, Embedding};

use super::Likeness;
use crate::classify::Category;

/// In the order of [`Category::ALL`].
const RIVALS: [&[&str]; 6] = [
    &["an invoice", "a shop receipt", "a bank statement", "a payslip", "a budget", "an order confirmation"],
    &[
        "meeting minutes",
        "a project plan",
        "a business report",
        "a contract",
        "a job description",
        "a business e-mail",
        "a presentation",
    ],
    &["source code", "a program's log", "software documentation"],
    &[
        "a CV",
        "a travel ticket",
        "a hotel booking",
        "a medical record",
        "a recipe",
        "a personal letter",
        "a calendar event",
        "a contact card",
    ],
    &["a scientific paper", "a news article", "a novel", "lecture notes", "a user manual", "a table of data"],
    &["spam", "an advertisement", "lorem ipsum placeholder text", "a test document"],
];
/// A rival that is this like a description means the same thing, and stands aside.
const SYNONYM: f32 = 0.8;
const LEAST: f32 = 0.55;
/// A description must win by this much more for a file that the classifier puts in another category than its own.
const FAR_FROM_HOME: f32 = 0.04;
const TOKENS: usize = 64;

/// The descriptions, embedded, and the rivals that they must beat.
#[derive(Default)]
pub(crate) struct Descriptions {
    texts: Vec<String>,
    /// Each with its home: the category of the rival that it is most like.
    meanings: Vec<(Embedding, Category)>,
    rivals: Vec<Embedding>,
}

impl Descriptions {
    fn new(texts: &[String], model: &Embedder) -> Option<Self> {
        let embed = |text: &str| model.embed(text, TOKENS).ok();
        let rivals = RIVALS
            .into_iter()
            .zip(Category::ALL)
            .flat_map(|(rivals, home)| rivals.iter().map(move |rival| (rival, home)));
        let rivals: Vec<(Embedding, Category)> =
            rivals.map(|(rival, home)| Some((embed(rival)?, home))).collect::<Option<_>>()?;
        let with_home = |text: &String| {
            let meaning = embed(text)?;
            let (_, home) = rivals
                .iter()
                .max_by(|one, other| one.0.similarity(&meaning).total_cmp(&other.0.similarity(&meaning)))?;
            Some((meaning, *home))
        };
        let meanings: Vec<(Embedding, Category)> = texts.iter().map(with_home).collect::<Option<_>>()?;
        let rivals = rivals.into_iter().map(|(rival, _)| rival);
        let rivals = rivals.filter(|rival| meanings.iter().all(|(own, _)| own.similarity(rival) < SYNONYM)).collect();
        Some(Self { texts: texts.to_vec(), meanings, rivals })
    }

    /// The description that fits a file best, if any fits, and by how much it wins.
    pub(crate) fn fitting(&mut self, texts: &[String], file: &Likeness, model: &Embedder) -> Option<(usize, f32)> {
        let meaning = file.meaning.as_ref().filter(|_| !texts.is_empty())?;
        if self.texts != texts {
            *self = Self::new(texts, model)?;
        }
        let bar = self.rivals.iter().map(|rival| rival.similarity(meaning)).fold(LEAST, f32::max);
        let margin = |(own, home): &(Embedding, Category)| {
            own.similarity(meaning) - bar - if *home == file.guess { 0.0 } else { FAR_FROM_HOME }
        };
        self.meanings
            .iter()
            .map(margin)
            .enumerate()
            .filter(|(_, margin)| *margin > 0.0)
            .max_by(|one, other| one.1.total_cmp(&other.1))
    }
}
