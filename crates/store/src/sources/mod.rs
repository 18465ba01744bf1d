//! The sources: each kind of thing that holds the owner's words or doings. A source declares once how it is indexed,
//! exported, redacted and retained. One that the journal's plan for forgetting leaves out does not compile.

use crate::columns::worded;
use crate::export::Sheet;
use crate::filings::FilingId;

mod assignments;
mod commands;
mod corrections;
mod digests;
mod documents;
mod heartbeats;
mod messages;
mod missions;
mod moments;
mod passages;
mod projects;
mod segments;
mod spans;
mod window_texts;

macro_rules! sources {
    ($($(#[$doc:meta])* $name:ident => $module:ident,)*) => {
        // A module may have nothing but methods of the store.
        $(#[allow(unused_imports)] pub use $module::*;)*

        /// A kind of thing that holds the owner's words or doings.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Source {
            $($(#[$doc])* $name,)*
        }

        impl Source {
            /// Every source, in the order of an export.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub(crate) fn declared(self) -> &'static Declaration {
                match self { $(Self::$name => &$module::SOURCE,)* }
            }
        }
    };
}

// The names are stored, in `forgotten.jsonl`.
sources! {
    /// Filed files, and those in the owner's folders.
    Documents => documents,
    /// The owner's corrections of facts.
    Corrections => corrections,
    /// Stays in a window, and gaps.
    Spans => spans,
    /// The journal's entries.
    Moments => moments,
    /// What programs told of their windows.
    WindowTexts => window_texts,
    /// What outside watchers reported.
    Heartbeats => heartbeats,
    /// The owner's projects.
    Projects => projects,
    /// The stretches that the owner gave to them.
    Assignments => assignments,
    /// The journal's digests.
    Digests => digests,
    /// What the owner means to get done.
    Missions => missions,
    /// Recordings.
    Segments => segments,
    /// What was said in them.
    Passages => passages,
    /// Questions and answers.
    Messages => messages,
    /// What the character is to say.
    Commands => commands,
}

worded! {
    /// Where an entry comes from.
    Origin {
        /// The screen, at a moment.
        Moment = "moment",
        /// An image in the screenshots folder.
        Screenshot = "screenshot",
        /// A window's title.
        Window = "window",
        /// A page in a browser.
        Page = "page",
        /// The text in another program's window.
        Text = "text",
        /// A filed file.
        Document = "document",
        /// What was said.
        Speech = "speech",
    }
}

/// One row of a source. Its entry in the index, if it has one, leaves with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    /// Which source's.
    pub source: Source,
    /// Its number there.
    pub id: i64,
}

impl Source {
    /// Its row with this number.
    pub fn record(self, id: i64) -> Record {
        Record { source: self, id }
    }
}

impl Record {
    /// Its number, if it is of this source.
    pub fn id_in(self, source: Source) -> Option<i64> {
        (self.source == source).then_some(self.id)
    }
}

impl FilingId {
    /// Its file, as a document.
    pub fn record(self) -> Record {
        Source::Documents.record(self.0)
    }
}

/// What a source's module says of it.
pub(crate) struct Declaration {
    /// It has a column `id`.
    pub table: &'static str,
    pub index: Index,
    pub sheet: Sheet,
    /// The columns outside the index that may hold a secret.
    pub texts: &'static [Text],
    pub retention: Retention,
    pub after_restore: AfterRestore,
}

/// How a source is found.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Index {
    No,
    /// By its words. This column of `entries` refers to its row, with `ON DELETE CASCADE`.
    Words(&'static str),
    /// The same, and by its meaning.
    WordsAndMeaning(&'static str),
    /// By both, and its entry's number is the negative of its own.
    Document,
}

impl Index {
    pub(crate) fn column(self) -> Option<&'static str> {
        match self {
            Self::Words(column) | Self::WordsAndMeaning(column) => Some(column),
            Self::No | Self::Document => None,
        }
    }
}

/// A column of the owner's words.
#[derive(Clone, Copy)]
pub(crate) enum Text {
    Plain(&'static str),
    Json(&'static str),
}

/// How long a source's rows stay.
#[derive(Clone, Copy)]
pub(crate) enum Retention {
    /// Until the journal lets their `day` go. A row takes about `bytes`, and `percent` of its indexed text's length.
    WithDay { bytes: u32, percent: u32 },
    /// Its module bounds it, or the owner does.
    Own,
}

/// How a forgotten row is known again in a backup that has been restored.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AfterRestore {
    /// By its column `at`.
    ByTime,
    /// By a line of its own in the list of what is forgotten; or it does not come back.
    Otherwise,
}
