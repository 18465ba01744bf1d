//! A list of what has been forgotten, so that it stays so: when a file is filed again, and when an older backup is
//! restored. It lies beside the database and outside its backups, and holds times and hashes, and no words.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use crate::columns::{bytes, to_time};
use crate::database::{Error, Result, Store};
use crate::filings::FilingId;
use crate::lessons::Lesson;
use crate::sources::Span;
use crate::sources::{AfterRestore, Record, Source};

/// One thing that was forgotten: a line of `forgotten.jsonl`, which is a stored format. Times are milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Gone {
    /// A file, by its digest in hexadecimal.
    File(String),
    /// A lesson, by a hash of its path.
    Lesson(String),
    /// A row, by its time.
    Row(Source, i64),
    /// A moment's herald line and its list of other apps.
    AroundMoment(i64),
    Spans([i64; 2]),
    /// Its number, and 16 bits of a hash to tell it from a later one with that number.
    Mission(i64, String),
}

fn short_hash(content: &[u8], length: usize) -> String {
    hex::encode(&blake3::hash(content).as_bytes()[..length])
}

/// Some of a list's times, as an array of JSON.
fn times_in(list: &[Gone], pick: impl Fn(&Gone) -> Option<i64>) -> String {
    serde_json::json!(list.iter().filter_map(pick).collect::<Vec<_>>()).to_string()
}

fn list_beside(database: &Path) -> PathBuf {
    database.with_file_name("forgotten.jsonl")
}

/// A line that a crash cut short is passed over.
pub(crate) fn read_list(database: &Path) -> Result<Vec<Gone>> {
    let path = list_beside(database);
    match std::fs::read_to_string(&path) {
        Ok(text) => Ok(text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(cause) => Err(Error::File { path, cause }),
    }
}

impl Store {
    fn add_to_list(&self, gone: impl IntoIterator<Item = Gone>) -> Result<()> {
        let lines: String = gone.into_iter().map(|one| format!("\n{}", serde_json::json!(one))).collect();
        if lines.is_empty() {
            return Ok(());
        }
        let path = list_beside(self.path());
        let file = File::options().create(true).append(true).mode(0o600).open(&path);
        let written = file.and_then(|mut file| file.write_all(lines.as_bytes()).and_then(|()| file.sync_all()));
        written.map_err(|cause| Error::File { path, cause })
    }

    /// Lists files, by their digests.
    pub fn keep_forgotten(&self, files: &[[u8; 32]]) -> Result<()> {
        self.add_to_list(files.iter().map(|digest| Gone::File(hex::encode(digest))))
    }

    /// Lists lessons, and deletes them.
    pub fn erase_lessons(&self, lessons: &[Lesson]) -> Result<()> {
        self.add_to_list(lessons.iter().map(|lesson| Gone::Lesson(short_hash(bytes(&lesson.path), 8))))?;
        lessons.iter().try_for_each(|lesson| self.run("DELETE FROM lessons WHERE id = ?", [lesson.id]).map(drop))
    }

    /// Lists rows that are about to be erased, moments that are about to be amended, and stretches of the timeline.
    pub fn keep_erased(&self, records: &[Record], amended: &[i64], spans: &[Range<Timestamp>]) -> Result<()> {
        let time =
            |table: &str, id: i64| self.one(&format!("SELECT at FROM {table} WHERE id = ?"), [id], |row| row.get(0));
        let mut gone = Vec::new();
        for &Record { source, id } in records {
            let declared = source.declared();
            if declared.after_restore == AfterRestore::ByTime {
                gone.extend(time(declared.table, id)?.map(|at| Gone::Row(source, at)));
            } else if source == Source::Missions {
                gone.extend(self.mission_hash(id)?.map(|hash| Gone::Mission(id, hash)));
            }
        }
        for id in amended {
            gone.extend(time("moments", *id)?.map(Gone::AroundMoment));
        }
        gone.extend(spans.iter().map(|time| Gone::Spans([time.start, time.end].map(Timestamp::as_millisecond))));
        self.add_to_list(gone)
    }

    fn mission_hash(&self, id: i64) -> Result<Option<String>> {
        let text = self.one("SELECT text FROM missions WHERE id = ?", [id], |row| row.get::<_, String>(0))?;
        Ok(text.map(|text| short_hash(text.as_bytes(), 2)))
    }

    /// The digests of the files that have been forgotten.
    pub fn forgotten_files(&self) -> Result<HashSet<[u8; 32]>> {
        let sql = "SELECT digest FROM documents JOIN filings ON id = filing
                   WHERE standing = 'forgotten' AND digest != zeroblob(32)";
        let listed = read_list(self.path())?.into_iter().filter_map(|gone| match gone {
            Gone::File(digest) => hex::FromHex::from_hex(digest).ok(),
            _ => None,
        });
        Ok(self.all(sql, [], |row| row.get::<_, [u8; 32]>(0))?.into_iter().chain(listed).collect())
    }

    /// Whether a filing's file has been forgotten.
    pub fn is_forgotten(&self, filing: FilingId) -> Result<bool> {
        let sql = "SELECT 1 FROM documents WHERE filing = ? AND standing = 'forgotten'";
        Ok(self.one(sql, [filing.0], |_| Ok(()))?.is_some())
    }

    /// Whether the file at this path in an inbox was put back there after it had been forgotten, edited or not.
    pub fn was_undone_forgotten(&self, path: &Path) -> Result<bool> {
        let sql = "SELECT max(id) FROM filings JOIN holds ON path = origin
                   WHERE origin = ? AND state = 'undone' AND problem IS NULL AND NOT away";
        let last = self.one(sql, [bytes(path)], |row| row.get::<_, Option<i64>>(0))?.flatten();
        last.map_or(Ok(false), |id| self.is_forgotten(FilingId(id)))
    }

    /// Takes all that is listed out of a database that has just been restored. Says whether any of it was there.
    pub(crate) fn forget_again(&self, list: &[Gone]) -> Result<bool> {
        let before = self.changes();
        self.atomically(|| {
            for source in Source::ALL.iter().filter(|source| source.declared().after_restore == AfterRestore::ByTime) {
                let times = times_in(list, |gone| match gone {
                    Gone::Row(of, at) if of == source => Some(*at),
                    _ => None,
                });
                let table = source.declared().table;
                self.run(&format!("DELETE FROM {table} WHERE at IN (SELECT value FROM json_each(?))"), [times])?;
            }
            let sql = "UPDATE moments SET herald = NULL, wants_herald = 0, others = '[]'
                       WHERE at IN (SELECT value FROM json_each(?))";
            self.run(sql, [times_in(list, |gone| if let Gone::AroundMoment(at) = gone { Some(*at) } else { None })])?;
            list.iter().try_for_each(|gone| self.forget_one_again(gone))?;
            let is_listed = |lesson: &Lesson| list.contains(&Gone::Lesson(short_hash(bytes(&lesson.path), 8)));
            for lesson in self.lessons()?.iter().filter(|lesson| is_listed(lesson)) {
                self.run("DELETE FROM lessons WHERE id = ?", [lesson.id])?;
            }
            if self.changes() > before {
                self.erase_outcomes(|_| true)?;
            }
            Ok(self.changes() > before)
        })
    }

    fn forget_one_again(&self, gone: &Gone) -> Result<()> {
        match gone {
            Gone::File(digest) => {
                let sql = "SELECT id FROM filings WHERE digest = unhex(?)
                           AND id NOT IN (SELECT filing FROM documents WHERE standing = 'forgotten')";
                let filings = self.all(sql, [digest], |row| row.get(0).map(FilingId))?;
                filings
                    .into_iter()
                    .try_for_each(|filing| self.erase_document(filing).and_then(|()| self.drop_name(filing)))
            }
            Gone::Spans([start, end]) => {
                let sql = "SELECT * FROM spans WHERE day BETWEEN date(?1 / 1000, 'unixepoch', '-1 day')
                               AND date(?2 / 1000, 'unixepoch', '+1 day')
                           AND (at < ?2 AND ended > ?1 OR at = ?1 AND ended <= ?2)";
                let spans = self.all(sql, params![start, end], Span::read)?;
                spans.iter().try_for_each(|span| self.cut_span(span, &(to_time(*start)..to_time(*end))))
            }
            Gone::Mission(id, hash) if self.mission_hash(*id)?.as_ref() == Some(hash) => {
                self.erase(Source::Missions.record(*id))
            }
            _ => Ok(()),
        }
    }
}
