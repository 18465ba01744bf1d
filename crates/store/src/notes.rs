//! Single facts that must outlive a restart.

use jiff::{SignedDuration, Timestamp};
use rusqlite::params;

use crate::columns::{to_time, worded};
use crate::database::{Result, Store};

worded! {
    /// The name of a remembered time.
    Note {
        /// When the owner's last pause ends or ran out; the end of time for one without a length.
        PausedUntil = "paused_until",
        /// When that pause began.
        PausedAt = "paused_at",
        /// When the owner last ended a pause. It is kept apart, so that a clock set back brings no pause back.
        Resumed = "resumed",
        /// Since when files have waited without the gate opening.
        BlockedSince = "blocked_since",
        /// When the owner was told of that.
        BlockedNotified = "blocked_notified",
        /// Since when deleted words have waited to leave the index's segments.
        CompactionOwed = "compaction_owed",
        /// When something was forgotten whose traces have not all been removed.
        ScrubOwed = "scrub_owed",
        /// Set while there is text that was redacted by an earlier nisse's rules.
        RedactionOwed = "redaction_owed",
        /// Set while a file still has a name that an earlier nisse made of a secret.
        RenamingOwed = "renaming_owed",
        /// Set until it has been looked at whether an earlier nisse promised its owner to leave Chrome out.
        BrowsersUnasked = "browsers_unasked",
        /// Set while that owner has yet to be told that it can be included.
        BrowsersUntold = "browsers_untold",
        /// When something was last forgotten. What was seen before then, and is not yet stored, is dropped.
        LastForgot = "last_forgot",
        /// Images that came into the screenshots folder up to this time have been dealt with.
        ScreenshotsSeen = "screenshots_seen",
    }
}

impl Store {
    /// A remembered time.
    pub fn note(&self, note: Note) -> Result<Option<Timestamp>> {
        self.one("SELECT value FROM notes WHERE name = ?", [note], |row| row.get(0).map(to_time))
    }

    /// Pauses until a time; or with none, makes the present pause end now.
    pub fn set_pause(&self, until: Option<Timestamp>) -> Result<()> {
        self.atomically(|| {
            if let (None, Some(was)) = (until, self.note(Note::PausedUntil)?) {
                self.set_note(Note::Resumed, Some(was.min(Timestamp::now())))?;
            }
            self.set_note(Note::PausedAt, until.map(|_| Timestamp::now()))?;
            self.set_note(Note::PausedUntil, until)
        })?;
        // The pause holds whether or not its backup can be written now.
        if let Err(error) = self.save_ledger() {
            tracing::warn!(%error, "cannot back the ledger up");
        }
        Ok(())
    }

    /// Moves the pause along with a clock that has been set, so that it keeps its length. Gives its new end.
    pub fn shift_pause(&self, by: SignedDuration) -> Result<Option<Timestamp>> {
        self.atomically(|| {
            let is_endless =
                self.note(Note::PausedUntil)?.is_some_and(|until| until.as_second() == Timestamp::MAX.as_second());
            for note in [Note::PausedAt, Note::PausedUntil].into_iter().filter(|_| !is_endless) {
                self.set_note(note, self.note(note)?.map(|time| time.checked_add(by).unwrap_or(time)))?;
            }
            self.note(Note::PausedUntil)
        })
    }

    /// The end of the last pause. If that began in the future, the clock was set back unseen, and it begins now.
    pub fn mend_pause(&self, now: Timestamp) -> Result<Option<Timestamp>> {
        match self.note(Note::PausedAt)? {
            Some(began) if began > now => self.shift_pause(now.duration_since(began)),
            _ => self.note(Note::PausedUntil),
        }
    }

    /// Remembers a time, or forgets it.
    pub fn set_note(&self, note: Note, time: Option<Timestamp>) -> Result<()> {
        match time {
            Some(time) => self.run("INSERT OR REPLACE INTO notes VALUES (?, ?)", params![note, time.as_millisecond()]),
            None => self.run("DELETE FROM notes WHERE name = ?", [note]),
        }
        .map(drop)
    }
}
