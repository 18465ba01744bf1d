//! The ledger: every file that nisse has moved, and the runs that they belong to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::{Row, params};

use crate::columns::{Stamp, bytes, to_path, to_time, worded};
use crate::database::{Result, Store};
use crate::verdict::Verdict;

/// A run's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunId(pub i64);

/// A filing's number. Later filings have higher ones, and none is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FilingId(pub i64);

worded! {
    /// Where a filing stands.
    State {
        /// Written down, and not yet moved.
        Moving = "moving",
        /// The file is at its place.
        Filed = "filed",
        /// The file was not at its place when nisse last looked.
        Missing = "missing",
        /// It will not be back: another file has since been filed at its place, or it was a database's log.
        Gone = "gone",
        /// The file was put back.
        Undone = "undone",
        /// The owner had nisse put it in the trash.
        Trashed = "trashed",
        /// The owner has moved it into one of their own folders, where it stays known.
        PutAway = "put_away",
        /// It is in one of those folders, and was never filed.
        Found = "found",
    }
}

impl State {
    /// Whether the file is where its line says.
    pub fn is_in_place(self) -> bool {
        matches!(self, Self::Filed | Self::PutAway | Self::Found)
    }
}

worded! {
    /// What became of a file.
    Outcome {
        /// Moved to its category.
        Filed = "filed",
        /// Moved to `duplicates`.
        Duplicate = "duplicate",
        /// Left alone.
        Skipped = "skipped",
        /// Left where it was, because something went wrong.
        Failed = "failed",
    }
}

/// What is known of a filing before its move.
#[derive(Clone, Debug)]
pub struct Draft {
    /// Filed, or a duplicate.
    pub outcome: Outcome,
    /// What it duplicates, or why it could not be read.
    pub reason: Option<String>,
    /// Where the file came from.
    pub origin: PathBuf,
    /// Its permissions there.
    pub mode: u32,
    /// The folder that holds the category folders.
    pub target: PathBuf,
    /// Where the file goes.
    pub place: PathBuf,
    /// How the file looks: at its origin before the move, and at its place after.
    pub stamp: Stamp,
    /// Equal for identical files.
    pub digest: [u8; 32],
    /// What the file is.
    pub verdict: Verdict,
    /// How long reading and deciding took.
    pub read_ms: u32,
}

/// A line of the ledger.
#[derive(Clone, Debug)]
pub struct Filing {
    /// Its number.
    pub id: FilingId,
    /// Its run.
    pub run: RunId,
    /// The first of the files that moved together.
    pub bundle: FilingId,
    /// When it was filed.
    pub at: Timestamp,
    /// Where it stands.
    pub state: State,
    /// When it was put back.
    pub undone_at: Option<Timestamp>,
    /// Whether the owner has moved it to another folder. None for a line from before that was noted.
    pub owners_place: Option<bool>,
    /// Whether they have renamed it.
    pub owners_name: Option<bool>,
    /// Their word on whether it is paid, if they have given it.
    pub paid: Option<bool>,
    /// The file and its verdict.
    pub file: Draft,
}

/// How many files went to one category.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    /// The category; none for duplicates.
    pub category: Option<String>,
    /// All of them.
    pub files: u32,
    /// Those that want a look.
    pub need_look: u32,
}

impl Filing {
    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: FilingId(row.get("id")?),
            run: RunId(row.get("run")?),
            bundle: FilingId(row.get("bundle")?),
            at: to_time(row.get("at")?),
            state: row.get("state")?,
            undone_at: row.get::<_, Option<i64>>("undone_at")?.map(to_time),
            owners_place: row.get("owners_place")?,
            owners_name: row.get("owners_name")?,
            paid: row.get("paid")?,
            file: Draft {
                outcome: row.get("outcome")?,
                reason: row.get("reason")?,
                origin: to_path(row.get("origin")?),
                mode: row.get("mode")?,
                target: to_path(row.get("target")?),
                place: to_path(row.get("place")?),
                stamp: Stamp::read(row)?,
                digest: row.get("digest")?,
                verdict: Verdict::read(row)?,
                read_ms: row.get("read_ms")?,
            },
        })
    }
}

impl Store {
    pub(crate) fn add_filing(
        &self,
        run: RunId,
        bundle: Option<FilingId>,
        draft: &Draft,
        now: Timestamp,
    ) -> Result<FilingId> {
        let Draft { stamp, verdict, .. } = draft;
        let id = self.insert(
            "INSERT INTO filings (run, bundle, at, state, outcome, reason, origin, target, place, inode, size, modified,
                 digest, category, title, summary, confidence, needs_look, source, grounds, read_ms, mode, facts,
                 owners_place, owners_name)
             VALUES (?, coalesce(?, (SELECT seq + 1 FROM sqlite_sequence WHERE name = 'filings'), 1), ?, 'moving',
                 ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0)",
            params![
                run.0,
                bundle.map(|first| first.0),
                now.as_millisecond(),
                draft.outcome,
                draft.reason,
                bytes(&draft.origin),
                bytes(&draft.target),
                bytes(&draft.place),
                stamp.inode,
                stamp.size,
                stamp.modified,
                draft.digest,
                verdict.category,
                verdict.title,
                verdict.summary,
                verdict.confidence,
                verdict.needs_look,
                verdict.source,
                serde_json::json!(verdict.grounds).to_string(),
                draft.read_ms,
                draft.mode,
                verdict.facts.to_json(),
            ],
        )?;
        Ok(FilingId(id))
    }

    /// Enters a file that has appeared beside a filed one, and must move with it. None if it has a line already.
    pub fn add_companion(&self, of: &Filing, draft: &Draft) -> Result<Option<Filing>> {
        self.atomically(|| {
            if self.filing_at(&draft.place)?.is_some_and(|known| known.state == State::Filed) {
                return Ok(None);
            }
            let id = self.add_filing(of.run, Some(of.bundle), draft, of.at)?;
            if self.is_forgotten(of.id)? {
                self.erase_document(id)?;
            }
            self.settle_at(id, &draft.place, draft.stamp)?;
            self.add_words(&[id])?;
            self.filing(id)
        })
    }

    /// Whether other files were filed together with this one.
    pub fn has_companions(&self, filing: FilingId) -> Result<bool> {
        let sql = "SELECT 1 FROM filings WHERE bundle = (SELECT bundle FROM filings WHERE id = ?1) AND id != ?1";
        Ok(self.one(sql, [filing.0], |_| Ok(()))?.is_some())
    }

    /// The filings, duplicates apart, that had this digest and have not been found missing.
    pub fn originals(&self, digest: &[u8; 32]) -> Result<Vec<Filing>> {
        let sql = "SELECT * FROM filings WHERE digest = ? AND state = 'filed' AND outcome = 'filed' ORDER BY id";
        self.all(sql, [digest], Filing::read)
    }

    /// Everything that may still be undone, newest first.
    pub fn undoable(&self) -> Result<Vec<Filing>> {
        self.all("SELECT * FROM filings WHERE state IN ('filed', 'missing') ORDER BY id DESC", [], Filing::read)
    }

    /// The same, of one run.
    pub fn undoable_in(&self, run: RunId) -> Result<Vec<Filing>> {
        let sql = "SELECT * FROM filings WHERE run = ? AND state IN ('filed', 'missing') ORDER BY id DESC";
        self.all(sql, [run.0], Filing::read)
    }

    /// Those among the filings in place whose place `is_empty`. Only they are loaded, as the ledger may be long.
    pub fn strays(&self, is_empty: impl Fn(&Path) -> bool) -> Result<Vec<Filing>> {
        let places = self.all("SELECT place FROM filings WHERE state = 'filed'", [], |row| row.get(0).map(to_path))?;
        places.iter().filter(|place| is_empty(place)).filter_map(|place| self.filing_at(place).transpose()).collect()
    }

    /// The filings whose file was not found when it was last looked for.
    pub fn missing(&self) -> Result<Vec<Filing>> {
        self.all("SELECT * FROM filings WHERE state = 'missing'", [], Filing::read)
    }

    /// The folders that have held category folders.
    pub fn targets(&self) -> Result<Vec<PathBuf>> {
        self.all("SELECT DISTINCT target FROM filings WHERE state != 'found'", [], |row| row.get(0).map(to_path))
    }

    /// The folders that files have been filed from.
    pub fn inboxes(&self) -> Result<Vec<PathBuf>> {
        let sql = "SELECT (SELECT origin FROM filings WHERE run = runs.id) FROM runs WHERE kind IN ('tidy', 'absence')";
        let origins = self.all(sql, [], |row| Ok(row.get::<_, Option<Vec<u8>>>(0)?.map(to_path)))?;
        let folders: BTreeSet<&Path> = origins.iter().flatten().filter_map(|origin| origin.parent()).collect();
        Ok(folders.into_iter().map(Path::to_owned).collect())
    }

    /// The files that moved together with one and may still be undone, in the order filed.
    pub fn bundle(&self, bundle: FilingId) -> Result<Vec<Filing>> {
        let sql = "SELECT * FROM filings WHERE bundle = ? AND state IN ('filed', 'missing') ORDER BY id";
        self.all(sql, [bundle.0], Filing::read)
    }

    /// The filing whose file is at `place`.
    pub fn filing_at(&self, place: &Path) -> Result<Option<Filing>> {
        let sql = "SELECT * FROM filings WHERE place = ? AND state IN ('filed', 'missing') ORDER BY id DESC";
        self.one(sql, [bytes(place)], Filing::read)
    }

    /// The newest `limit` filings since a time, newest first.
    pub fn filings_since(&self, since: Timestamp, limit: u32) -> Result<Vec<Filing>> {
        let sql = "SELECT * FROM filings WHERE at >= ? AND state NOT IN ('moving', 'found') ORDER BY at DESC, id DESC LIMIT ?";
        self.all(sql, params![since.as_millisecond(), limit], Filing::read)
    }

    /// What was filed since a time and not undone, the largest category first.
    pub fn tally(&self, since: Timestamp) -> Result<Vec<Tally>> {
        let sql = "SELECT iif(outcome = 'filed', category, NULL) AS name, count(*), sum(needs_look AND state = 'filed') FROM filings
                   WHERE at >= ? AND state NOT IN ('moving', 'undone', 'found') GROUP BY name ORDER BY count(*) DESC, name";
        self.all(sql, [since.as_millisecond()], |row| {
            Ok(Tally { category: row.get(0)?, files: row.get(1)?, need_look: row.get(2)? })
        })
    }

    /// Notes that the owner has chosen a file's name.
    pub fn mark_owners_name(&self, id: FilingId) -> Result<()> {
        self.run("UPDATE filings SET owners_name = 1 WHERE id = ?", [id.0]).map(drop)
    }

    /// Notes that a missing file is not expected back.
    pub fn mark_gone(&self, id: FilingId) -> Result<()> {
        self.run("UPDATE filings SET state = 'gone' WHERE id = ? AND state = 'missing'", [id.0]).map(drop)
    }

    /// Notes that a filed file is no longer at its place.
    pub fn mark_missing(&self, id: FilingId) -> Result<()> {
        self.run("UPDATE filings SET state = 'missing' WHERE id = ? AND state = 'filed'", [id.0]).map(drop)
    }
}
