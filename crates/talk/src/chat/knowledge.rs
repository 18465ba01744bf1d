//! What a conversation is handed by the other features.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use nisse_recall::{Evidence, Inquiry};

/// A stretch of the owner's time at the machine, with one thing in front.
#[derive(Clone, Debug)]
pub struct Stay {
    /// From when to when.
    pub time: Range<Timestamp>,
    /// The project that it belongs to.
    pub project: Option<String>,
    /// The host of its page.
    pub site: Option<String>,
    /// Its app's name, or what it is instead of a window.
    pub app: String,
    /// Its title, without the app's name.
    pub title: String,
}

/// What the other features know.
pub trait Knowledge {
    /// What a text means, if the embedded model is at hand. It looks at nothing that nisse holds.
    fn meaning(&self, text: &str) -> Option<Vec<f32>>;
    /// What the index has on a question, or why it could not be searched.
    fn inquire(&self, inquiry: &Inquiry) -> Result<Evidence, Box<dyn std::error::Error>>;
    /// Hears that a question needs the models that read passages, and says why if they are not at hand.
    fn miss_models(&self) -> Option<String>;
    /// The two lines on what was filed.
    fn digest(&self) -> nisse_store::Result<String>;
    /// The earliest due date of a bill that still counts as owed.
    fn owed_since(&self, today: Date) -> Date;
    /// The owner's time at the machine, in order.
    fn stays(&self, time: &Range<Timestamp>) -> nisse_store::Result<Vec<Stay>>;
}
