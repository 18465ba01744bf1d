//! What was said, as it is told.

use nisse_store::{LocalTime, Passage, Result, Side, Source, Store};
use serde::Serialize;

/// A passage of speech, with its words. The fields are public names.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Said {
    /// When it began.
    pub time: LocalTime,
    /// Which side spoke.
    pub side: Side,
    /// One line of plain text, as a model heard it.
    pub text: String,
    /// Its segment's number.
    pub segment: i64,
    /// How far into that segment it began.
    pub offset_seconds: f64,
}

impl Said {
    /// Gives passages their words.
    pub fn of(store: &Store, passages: &[Passage]) -> Result<Vec<Self>> {
        let tell = |&Passage { id, segment, at, side, .. }: &Passage| {
            let text = store.text_of(Source::Passages.record(id))?.split_whitespace().collect::<Vec<_>>().join(" ");
            let offset_seconds = store.segment(segment)?.map_or(0.0, |segment| segment.offset_of(at.instant));
            Ok(Self { time: at, side, text, segment, offset_seconds })
        };
        passages.iter().map(tell).collect()
    }

    /// `[MICROPHONE]` or `[SPEAKERS]`.
    pub fn mark(&self) -> String {
        format!("[{}]", self.side.word().to_uppercase())
    }
}
