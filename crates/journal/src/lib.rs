//! Remembers the day in text, and tells it back.
//!
//! A [`Recorder`] keeps the spans: what had the focus, from when to when. A [`Journal`] does the rest, a job at a
//! time: moments, the windows' text, digests, a model's prose, the Markdown files, and forgetting. Everything that is said has a plain
//! form built from the facts, which is written at once; a model may replace it later.

mod activitywatch;
mod camera;
mod describe;
mod digest;
mod figures;
mod forget;
mod grounding;
mod herald;
mod journal;
mod memory;
mod mission;
mod moment;
mod prose;
mod recorder;
mod retention;
mod scene;
mod screenshots;
mod snapshot;
mod speech;
mod timeline;
mod views;
mod window_text;
mod work;
mod yesterday;

use std::io;
use std::path::{Path, PathBuf};

pub use activitywatch::{Event, Export, Imported};
pub use camera::serve_camera;
pub use describe::Told;
pub use figures::brief;
pub use forget::{Forgetting, Forgotten, Media, MediaError, Uploaded};
pub use journal::{Journal, Workers};
pub use memory::Memory;
pub use mission::add_mission;
pub use prose::Tally;
pub use recorder::{Clocks, HEARTBEAT, Recorder};
pub use scene::{Scene, SilentBrowser, silent_browser, wanted};
pub use speech::Said;
pub use timeline::{Block, Day, day};
pub use views::{day_in_markdown, escaped};
pub use window_text::{SavedText, Visit, saved_text};
pub use work::stays::{Stay, stays_within};
pub use work::topics::{PageRead, Topic};
pub use work::{
    AppTime, ProjectTime, SiteTime, Standup, Suggestion, TimeReport, TimesheetRow, TitleTime, add_project, assign,
    assignment_line, block_line, find_project, report, rules_as_options, standup, suggestions, timesheet,
};

/// Why the journal could not do something.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The database failed.
    #[error(transparent)]
    Store(#[from] nisse_store::Error),
    /// The work was put aside.
    #[error(transparent)]
    Interrupted(#[from] nisse_work::Interrupted),
    /// A file or a folder could not be used.
    #[error("cannot use {}: {cause}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
    /// The moment is noted, without the screen's text.
    #[error("the capture failed: {0}")]
    Capture(String),
    /// Capture's folders could not be used.
    #[error("{0}")]
    Media(MediaError),
    /// A model gave no reply.
    #[error("the model {0} was not used, as {1}")]
    Model(String, String),
    /// A file to import is something else.
    #[error("that is no export of ActivityWatch: {0}")]
    NoExport(String),
    /// What was asked makes no sense.
    #[error("{0}")]
    Refused(&'static str),
}

impl Error {
    fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}

type Result<T, E = Error> = std::result::Result<T, E>;
