//! Moves that are written down before they happen, and the temporary copies and folders made for them.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::params;

use crate::columns::{Stamp, bytes, to_path, worded};
use crate::database::{Result, Store};
use crate::filings::{Draft, FilingId, RunId};

worded! {
    /// What a move is for.
    Purpose {
        /// From the inbox to its place.
        File = "file",
        /// From one category to another.
        Refile = "refile",
        /// Back to the inbox, where the daemon will leave it.
        Undo = "undo",
        /// Back to the inbox, because a file that belongs with it could not follow.
        Retreat = "retreat",
    }
}

/// A move that is written down.
#[derive(Clone, Debug)]
pub struct Intent {
    /// The filing whose file moves.
    pub filing: FilingId,
    /// What the move is for.
    pub purpose: Purpose,
    /// Where the file is.
    pub from: PathBuf,
    /// Where it goes.
    pub to: PathBuf,
    /// A verified copy beside `to`, when the move crosses filesystems.
    pub staged: Option<PathBuf>,
    /// How the file looks at `from`.
    pub stamp: Stamp,
}

impl Store {
    /// Writes down the filing of files that move together, each with its staged copy if it has one. Those that
    /// are marked in `forgotten` stay so.
    pub fn intend_filing(
        &self,
        run: RunId,
        files: &[(&Draft, Option<&Path>)],
        forgotten: &[bool],
        now: Timestamp,
    ) -> Result<Vec<Intent>> {
        self.durably(|| {
            let mut intents: Vec<Intent> = Vec::new();
            for (draft, staged) in files {
                let intent = Intent {
                    filing: self.add_filing(run, intents.first().map(|first| first.filing), draft, now)?,
                    purpose: Purpose::File,
                    from: draft.origin.clone(),
                    to: draft.place.clone(),
                    staged: staged.map(Path::to_owned),
                    stamp: draft.stamp,
                };
                if forgotten.get(intents.len()) == Some(&true) {
                    self.erase_document(intent.filing)?;
                }
                self.add_intent(&intent)?;
                intents.push(intent);
            }
            Ok(intents)
        })
    }

    /// The same for files that move each on its own, within one filesystem, with one sync for them all.
    pub fn intend_filings(&self, run: RunId, files: &[(&Draft, bool)], now: Timestamp) -> Result<Vec<Intent>> {
        self.durably(|| {
            let intend =
                |(draft, forgotten): &(&Draft, bool)| self.intend_filing(run, &[(draft, None)], &[*forgotten], now);
            Ok(files.iter().map(intend).collect::<Result<Vec<_>>>()?.concat())
        })
    }

    /// Writes down moves of files that are already in the ledger.
    pub fn intend(&self, intents: &[Intent]) -> Result<()> {
        self.durably(|| intents.iter().try_for_each(|intent| self.add_intent(intent)))
    }

    fn add_intent(&self, intent: &Intent) -> Result<()> {
        let Intent { filing, purpose, from, to, staged, stamp } = intent;
        let staged = staged.as_deref().map(bytes);
        let values =
            params![filing.0, purpose, bytes(from), bytes(to), staged, stamp.inode, stamp.size, stamp.modified];
        self.run("INSERT INTO intents VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values).map(drop)
    }

    /// The moves that are not settled, oldest first.
    pub fn intents(&self) -> Result<Vec<Intent>> {
        self.all("SELECT * FROM intents ORDER BY filing", [], |row| {
            Ok(Intent {
                filing: FilingId(row.get("filing")?),
                purpose: row.get("purpose")?,
                from: to_path(row.get("from_path")?),
                to: to_path(row.get("to_path")?),
                staged: row.get::<_, Option<Vec<u8>>>("staged")?.map(to_path),
                stamp: Stamp::read(row)?,
            })
        })
    }

    /// Records that the file arrived, looking like `stamp`.
    pub fn complete(&self, intent: &Intent, stamp: Stamp, now: Timestamp) -> Result<()> {
        self.complete_all(&[(intent, stamp)], now)
    }

    /// The same for many.
    pub fn complete_all(&self, moves: &[(&Intent, Stamp)], now: Timestamp) -> Result<()> {
        self.atomically(|| {
            moves.iter().try_for_each(|(intent, stamp)| self.note_arrival(intent, *stamp, now))?;
            let filed = moves.iter().filter(|(intent, _)| intent.purpose == Purpose::File);
            self.add_words(&filed.map(|(intent, _)| intent.filing).collect::<Vec<_>>())
        })
    }

    fn note_arrival(&self, intent: &Intent, stamp: Stamp, now: Timestamp) -> Result<()> {
        let id = intent.filing.0;
        self.run("DELETE FROM intents WHERE filing = ?", [id])?;
        self.release(&intent.from)?;
        match intent.purpose {
            Purpose::File => {
                self.carry_payment_over(intent.filing).and_then(|()| self.settle_at(intent.filing, &intent.to, stamp))
            }
            Purpose::Refile => self.settle_at(intent.filing, &intent.to, stamp),
            Purpose::Undo => {
                self.hold_undone(&intent.to, stamp)?;
                self.drop_refilings_of(intent.filing)?;
                let sql = "UPDATE filings SET state = 'undone', undone_at = ? WHERE id = ?";
                self.run(sql, [now.as_millisecond(), id]).map(drop)
            }
            Purpose::Retreat => self.run("DELETE FROM filings WHERE id = ?", [id]).map(drop),
        }
    }

    pub(crate) fn settle_at(&self, filing: FilingId, place: &Path, stamp: Stamp) -> Result<()> {
        // Whatever else the ledger had there is gone, and must not be undone by mistake.
        let sql =
            "SELECT id FROM filings WHERE place = ? AND id != ? AND state IN ('filed', 'missing', 'put_away', 'found')";
        for other in self.all(sql, params![bytes(place), filing.0], |row| row.get(0).map(FilingId))? {
            self.drop_found(other)?;
            self.run("UPDATE filings SET state = 'gone' WHERE id = ?", [other.0])?;
        }
        self.run("UPDATE lessons SET path = ? WHERE filing = ?", params![bytes(place), filing.0])?;
        let sql = "UPDATE filings SET state = 'filed', undone_at = NULL, place = ?, inode = ?, size = ?, modified = ?
                   WHERE id = ?";
        self.run(sql, params![bytes(place), stamp.inode, stamp.size, stamp.modified, filing.0]).map(drop)
    }

    /// Records that the move did not happen.
    pub fn abandon(&self, intent: &Intent) -> Result<()> {
        self.atomically(|| {
            self.run("DELETE FROM intents WHERE filing = ?", [intent.filing.0])?;
            self.run("DELETE FROM filings WHERE id = ? AND state = 'moving'", [intent.filing.0]).map(drop)
        })
    }

    /// Writes down a temporary copy before it is made.
    pub fn add_staged(&self, path: &Path) -> Result<()> {
        self.durably(|| self.run("INSERT OR IGNORE INTO staged_copies VALUES (?)", [bytes(path)]).map(drop))
    }

    /// The temporary copies that may exist.
    pub fn staged(&self) -> Result<Vec<PathBuf>> {
        self.all("SELECT path FROM staged_copies", [], |row| row.get(0).map(to_path))
    }

    /// Forgets a temporary copy that is gone.
    pub fn forget_staged(&self, path: &Path) -> Result<()> {
        self.run("DELETE FROM staged_copies WHERE path = ?", [bytes(path)]).map(drop)
    }

    /// Writes down a folder before it is made.
    pub fn add_folder(&self, path: &Path) -> Result<()> {
        self.run("INSERT OR IGNORE INTO made_folders VALUES (?)", [bytes(path)]).map(drop)
    }

    /// The folders that nisse made, each before its parent.
    pub fn made_folders(&self) -> Result<Vec<PathBuf>> {
        self.all("SELECT path FROM made_folders ORDER BY path DESC", [], |row| row.get(0).map(to_path))
    }

    /// Where the disks that files have gone to are mounted.
    pub fn mount_points(&self) -> Result<Vec<PathBuf>> {
        self.all("SELECT path FROM mount_points", [], |row| row.get(0).map(to_path))
    }

    /// Notes a mount point.
    pub fn add_mount_point(&self, path: &Path) -> Result<()> {
        self.run("INSERT OR IGNORE INTO mount_points VALUES (?)", [bytes(path)]).map(drop)
    }

    /// Forgets a folder that is gone.
    pub fn forget_folder(&self, path: &Path) -> Result<()> {
        self.run("DELETE FROM made_folders WHERE path = ?", [bytes(path)]).map(drop)
    }
}
