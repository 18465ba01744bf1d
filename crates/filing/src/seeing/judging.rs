//! What the sight of a picture makes of its kind, its category and its name, where it is no paper.

use nisse_read::{Kind, Reading};
use nisse_store::Facts;

use super::{Genre, Sight};
use crate::classify::{Category, DOUBT, Guess};
use crate::facts::{FileKind, Recognised, Understanding, of_kind};
use crate::naming::{Description, capitalised};

/// From this confidence up, a genre counts.
const SURE: f32 = 0.75;
/// The same where its words are only labels.
const LIKELY: f32 = 0.55;
/// With this many words, a picture is known by them, whatever it looks like.
const WORDS_OF_A_PAGE: usize = 40;

impl Genre {
    /// Its `kind`, which is a public name. A receipt and a document are papers, and have theirs.
    fn kind(self) -> Option<&'static str> {
        match self {
            Self::Photo => Some("photo"),
            Self::Screenshot => Some("screenshot"),
            Self::Chart => Some("chart"),
            Self::Map => Some("map"),
            Self::Logo => Some("logo"),
            Self::Drawing | Self::Meme | Self::Pattern => Some("picture"),
            Self::IdentityCard => Some("identity"),
            Self::Receipt | Self::Document => None,
        }
    }
}

impl Sight {
    /// The kind of paper that it looks like.
    pub(crate) fn paper(&self) -> Option<FileKind> {
        (self.genre == Genre::Receipt && self.genre_confidence >= SURE).then_some(FileKind::Receipt)
    }

    /// Whether it only speaks of a paper, as a screenshot of a list of invoices does.
    pub(crate) fn rules_out(&self, Understanding { paper, facts }: &Understanding) -> bool {
        let is_weak = |paper: &Recognised| !paper.is_sure || paper.kind.is_about_money() && facts.total.is_none();
        self.genre == Genre::Screenshot && self.genre_confidence >= SURE && paper.as_ref().is_some_and(is_weak)
    }

    /// Amends what was made of the picture's words alone.
    pub(crate) fn amend(&self, reading: &Reading, facts: &mut Facts, guess: &mut Guess, description: &mut Description) {
        let is_wordy = reading.text.split_whitespace().count() >= WORDS_OF_A_PAGE;
        let has_prose = reading.text.lines().filter(|line| line.split(' ').count() >= 8).count() >= 3;
        let is_clear =
            self.genre_confidence >= if has_prose { SURE } else { LIKELY } || !is_wordy && !self.genre.is_print();
        if self.genre == Genre::Document && reading.text.is_empty() {
            let grounds = vec!["It looks like a page, of which nothing was made out.".to_owned()];
            *guess = Guess { category: Category::Reference, confidence: DOUBT - 0.2, grounds };
        }
        let Some(kind) = self.genre.kind().filter(|_| is_clear && (self.genre.is_print() || !is_wordy)) else { return };
        if reading.kind == Kind::Video {
            description.title = description.title.take().or(self.caption.clone());
            return;
        }
        *facts = of_kind(kind, self.caption.as_deref().unwrap_or("what it shows"));
        let category = match self.genre {
            Genre::Screenshot
                if is_wordy
                    && guess.confidence >= DOUBT
                    && (has_prose && guess.category != Category::Junk || guess.category == Category::Code) =>
            {
                None
            }
            Genre::Chart | Genre::Map => Some(Category::Reference),
            _ => Some(Category::Personal),
        };
        if let Some(category) = category.filter(|_| reading.trouble.is_none()) {
            let confidence = if self.genre.is_print() { 0.7 } else { 0.9 };
            *guess = Guess { category, confidence, grounds: vec![format!("It looks like a {kind}.")] };
        }
        let (own_words, caption) = (description.title.take().filter(|title| title != "Photo"), self.caption.clone());
        description.title = match self.genre {
            // The words on it are its holder's particulars.
            Genre::IdentityCard => caption.or(Some("Identity card".to_owned())),
            Genre::Screenshot | Genre::Chart | Genre::Map | Genre::Logo => {
                // Among many labels, the largest is seldom what the picture is about.
                let own_words = own_words.filter(|words| words.split(' ').count() > 2 || !is_wordy);
                own_words.map(|words| format!("{words} {kind}")).or(caption).or(Some(capitalised(kind)))
            }
            Genre::Meme => caption.or(own_words.map(|words| format!("{words} meme"))).or(Some("Meme".to_owned())),
            Genre::Photo => caption.or(own_words).or(reading.date.map(|_| capitalised(kind))),
            _ => own_words
                .filter(|words| words.split(' ').count() > 1)
                .or(caption)
                .or(reading.date.map(|_| capitalised(kind))),
        };
        if !is_wordy || self.genre == Genre::IdentityCard {
            description.summary = self.caption.clone().unwrap_or_else(|| capitalised(kind));
        }
    }
}
