//! Forgets a stretch of time, an app, a site or a phrase: first from the rows, then from every file.

mod capture;
mod plan;
mod redaction;
mod summary;
pub(crate) mod talk;

use jiff::Timestamp;
use nisse_store::{Note, Parcel};
use serde::{Deserialize, Serialize};

pub use self::capture::{Media, MediaError};
use self::plan::Plan;
use crate::journal::Journal;
use crate::{Error, Result};

/// What to forget: whatever fits all that is given. The fields are public names.
#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Forgetting {
    /// From this time.
    #[schemars(with = "Option<String>")]
    pub since: Option<Timestamp>,
    /// Up to this time.
    #[schemars(with = "Option<String>")]
    pub until: Option<Timestamp>,
    /// A part of an app's name or id.
    pub app: Option<String>,
    /// A site, with its subdomains.
    pub site: Option<String>,
    /// Words in a row, in any case and with any accents.
    pub phrase: Option<String>,
    /// Also delete the damaged databases that are set aside, with the only copy of the journal's newest days in them.
    pub damaged: bool,
    /// Only say what would go.
    pub dry_run: bool,
}

impl Forgetting {
    /// The time that it covers.
    pub fn time(&self) -> std::ops::Range<Timestamp> {
        self.since.unwrap_or(Timestamp::MIN)..self.until.unwrap_or(Timestamp::MAX)
    }

    fn names_anything(&self) -> bool {
        self.since.is_some()
            || self.until.is_some()
            || self.app.is_some()
            || self.site.is_some()
            || self.phrase.is_some()
    }
}

/// What went. The fields are public names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Forgotten {
    /// Entries, with their screens' text.
    pub moments: usize,
    /// Texts of pages and windows.
    pub texts: usize,
    /// Projects, and stretches that were given to one.
    pub projects: usize,
    /// Stays in a window, and gaps, in whole or in part.
    pub spans: usize,
    /// Digests that drew on any of it.
    pub digests: usize,
    /// Missions.
    pub missions: usize,
    /// Questions and answers.
    pub messages: usize,
    /// Filed documents, from the index and the ledger's titles and summaries. The files' content is untouched.
    pub documents: usize,
    /// Filed files that nisse had named after the phrase. They have their old names back, and these are their paths.
    pub renamed: Vec<String>,
    /// Lessons.
    pub lessons: usize,
    /// Filed files that could not be read, as on a disk that is away, so that they may hold the phrase.
    pub unread_kept: usize,
    /// Segments of capture, each whole, with all its video and sound.
    pub segments: usize,
    /// Passages of what was said in them.
    pub passages: usize,
    /// Segments that stay and have video. nisse knows what video shows only from the journal, so they may show it.
    pub videos_kept: usize,
    /// Segments that stay and are not yet transcribed, so that the phrase may have been said in them.
    pub unheard_kept: usize,
    /// Files whose names hold the phrase. The ledger keeps names, to be able to undo.
    pub names_kept: Vec<String>,
    /// The folders of damaged databases that were deleted, as `damaged` asked.
    pub set_aside: Vec<String>,
    /// Those that stay. They cannot be searched, so they may hold what was forgotten.
    pub set_aside_kept: Vec<String>,
    /// What had already left this machine, and cannot be called back.
    pub uploaded: Vec<Uploaded>,
    /// Why traces may remain in a file.
    pub unfinished: Option<String>,
}

/// Sendings of one kind to one receiver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Uploaded {
    /// The model and its server.
    pub receiver: String,
    /// What was sent.
    pub what: Parcel,
    /// How many times.
    pub times: usize,
    /// The first time.
    #[schemars(with = "String")]
    pub first: Timestamp,
    /// The last time.
    #[schemars(with = "String")]
    pub last: Timestamp,
}

impl Journal<'_> {
    /// Forgets, and leaves no trace in any of nisse's files.
    pub fn forget(&self, what: &Forgetting, media: &dyn Media) -> Result<Forgotten> {
        let _lock = self.lock()?;
        let only_damaged = what.damaged && !what.names_anything();
        let mut gone = if only_damaged { Forgotten::default() } else { self.forget_rows(what, media)? };
        for aside in self.store.backups().set_aside() {
            if what.damaged && !what.dry_run {
                aside.delete()?;
            }
            let list = if what.damaged { &mut gone.set_aside } else { &mut gone.set_aside_kept };
            list.push(aside.folder.display().to_string());
        }
        Ok(gone)
    }

    fn forget_rows(&self, what: &Forgetting, media: &dyn Media) -> Result<Forgotten> {
        let mut plan = Plan::make(self.store, media, what)?;
        let mut unfinished = None;
        if !what.dry_run {
            let had_backup = self.begin_erasing()?;
            // The folders first: one that outlived its row would be taken for a new segment.
            media.set_aside(&plan.segments.places()).map_err(Error::Media)?;
            let listed = self.store.atomically(|| {
                self.store.set_note(Note::LastForgot, Some(Timestamp::now()))?;
                plan.segments.look_at_speech(self.store)?;
                plan.look_at_talk(self.store)?;
                // A list that cannot be written must not keep the rows.
                let listed = plan.list(self.store);
                plan.carry_out(self.store).map(|()| listed)
            })?;
            let mut kept = self.memory.kept();
            kept.pictures.retain(|(moment, _)| !plan.moments.contains(moment));
            (kept.last_screen, kept.last_text) = (None, None);
            drop(kept);
            let finished = self.finish_erasing(media, had_backup).and(listed.map_err(Error::from));
            unfinished = finished.err().map(|error| error.to_string());
        }
        Ok(Forgotten { unfinished, ..plan.summary(self.store)? })
    }

    /// Removes the whole backup, so that no crash leaves one from which rows could come back. Says if there was one.
    fn begin_erasing(&self) -> Result<bool> {
        self.store.make_room()?;
        self.store.set_note(Note::ScrubOwed, Some(Timestamp::now()))?;
        Ok(self.store.discard_backup()?)
    }

    fn finish_erasing(&self, media: &dyn Media, had_backup: bool) -> Result<()> {
        let (traces, snapshot) = (self.remove_traces(media), self.refresh_snapshot());
        if had_backup {
            // If this fails, the daily job finds none and makes it.
            if let Err(error) = self.store.back_up(&|| false) {
                tracing::warn!(%error, "cannot back up after forgetting");
            }
        }
        traces.and(snapshot)
    }

    /// Finishes a forgetting that a crash or a full disk cut short, if there is one.
    pub fn finish_forgetting(&self, media: &dyn Media) -> Result<()> {
        let _lock = self.lock()?;
        match self.store.note(Note::ScrubOwed)? {
            Some(_) => self.begin_erasing().and_then(|had_backup| self.finish_erasing(media, had_backup)),
            // A power cut may have taken the note, and left the folders set aside.
            None => media.destroy().map_err(Error::Media),
        }
    }

    fn remove_traces(&self, media: &dyn Media) -> Result<()> {
        // Each is done even if another fails. The media is first, as the others need free space.
        let folders = media.destroy().map_err(Error::Media);
        let backups = self.store.save_ledger().and(self.store.scrub_backups());
        let (files, database) = (self.publish_all(), self.store.scrub().and(backups));
        folders.and(files).and(Ok(database?)).and_then(|()| Ok(self.store.set_note(Note::ScrubOwed, None)?))
    }
}
