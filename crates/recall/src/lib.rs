//! One search index over moments, window titles, speech and filed documents, by words and by meaning.
//!
//! Words go in at once, through [`index`]. An [`Indexer`] later has a worker read documents to their end, scanned
//! pages too, and give each entry its vectors. [`search`] ranks the entries for a [`Query`], and [`inquire`] finds the
//! sentence or the field that answers a question.

mod compounds;
mod function_words;
mod heads;
mod hits;
mod indexer;
mod inquiry;
mod meaning;
mod pages;
mod passages;
mod query;
mod ranking;
mod search;
mod sightings;
mod terms;
mod words;
mod worker;

pub use function_words::is_function_word;
pub use hits::{Hit, Matched};
pub use indexer::{AnswerModels, Indexer, has_work, index, index_document, reindex, survey_documents};
pub use inquiry::{Depth, Evidence, Inquiry, Lead, Quote, Shape, inquire, statements_of};
pub use meaning::Meaning;
pub use pages::pages_of;
pub use query::{LONGEST_QUERY, Query};
pub use search::{documents_saying, passage_for, search};
pub use words::{Phrase, spaced, stands_alone};
pub use worker::{searchable, serve_indexing};

/// Why the index could not be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The database failed.
    #[error(transparent)]
    Store(#[from] nisse_store::Error),
    /// The work was put aside.
    #[error(transparent)]
    Interrupted(#[from] nisse_work::Interrupted),
    /// The worker cannot do its job.
    #[error("the worker for the index failed: {0}")]
    Worker(String),
    /// The query cannot be searched for.
    #[error("{0}")]
    Query(String),
}
