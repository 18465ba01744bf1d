//! Opening the database and bringing its format up to date.

use std::fs::File;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior, ffi};

use crate::backups::Backups;
use crate::damage::{examine, insist, is_corruption, suspect};
use crate::reserve;

/// Append only: a released migration never changes. `user_version` counts those applied.
const MIGRATIONS: &[&str] = include!(concat!(env!("OUT_DIR"), "/migrations.rs"));

pub(crate) const VERSION: u32 = MIGRATIONS.len() as u32;
pub(crate) const NEWER: &str = "a newer nisse wrote it; upgrade this one";
/// How long a connection waits for another's lock.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

/// Why the database could not be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file could not be opened.
    #[error("cannot open the database {}: {cause}", path.display())]
    Open {
        /// The database.
        path: PathBuf,
        /// What went wrong.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// A read or a write failed.
    #[error("the database failed: {0}")]
    Sql(rusqlite::Error),
    /// There is no room to write.
    #[error("the database cannot be written, as its disk is full; make some room there and try again")]
    Full,
    /// The write-ahead log could not be emptied.
    #[error("another program is reading the database, so its log cannot be emptied")]
    Held,
    /// The file is damaged, or has been removed or replaced. [`Backups::mend`] is the cure.
    #[error("the database is damaged ({0}); nisse restores it from its backups, so try again")]
    Damaged(String),
    /// A new backup failed its check.
    #[error("the new backup came out damaged ({0}), so the last one stays; check the disk")]
    BadCopy(String),
    /// A backup's file or folder could not be used.
    #[error("cannot use {}: {cause}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// Why.
        cause: std::io::Error,
    },
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        // Even a reader needs room, for the log's index. SQLite calls the lack of that an I/O error.
        let codes = error.sqlite_error().map(|found| found.extended_code.get());
        match codes {
            _ if is_corruption(&error) => suspect(Self::Damaged(error.to_string())),
            Some(ffi::SQLITE_FULL | ffi::SQLITE_IOERR_SHMSIZE) => Self::Full,
            _ => Self::Sql(error),
        }
    }
}

/// The result of using the database.
pub type Result<T> = std::result::Result<T, Error>;

/// One connection to the database.
pub struct Store {
    connection: Connection,
    path: PathBuf,
    inode: u64,
}

impl Store {
    /// Opens the database, creating or migrating it as needed.
    pub fn open(path: &Path) -> Result<Self> {
        let opened = match connect(path) {
            Err(Error::Full | Error::Sql(_)) if reserve::release(path) => connect(path),
            opened => opened,
        };
        opened.map_err(|error| match error {
            Error::Sql(_) if reserve::has_less_than(1, path) => Error::Full,
            Error::Sql(cause) => Error::Open { path: path.to_owned(), cause: cause.into() },
            other => other,
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Its backups.
    pub fn backups(&self) -> Backups {
        Backups::of(&self.path)
    }

    /// Whether the file that was opened has since been removed, emptied or exchanged for another.
    pub fn is_replaced(&self) -> bool {
        match self.path.metadata() {
            Ok(file) => file.ino() != self.inode || file.len() == 0,
            Err(error) => error.kind() == std::io::ErrorKind::NotFound,
        }
    }

    /// Whether a newer nisse has migrated the file since it was opened.
    pub fn is_newer(&self) -> Result<bool> {
        Ok(applied(self.connection()?)? > VERSION)
    }

    /// SQLite would go on writing to a file that is set aside, and a move written down there would be lost.
    pub(crate) fn connection(&self) -> Result<&Connection> {
        let is_stale = self.connection.is_autocommit() && self.is_replaced();
        insist(is_stale.then(|| "the file was removed or replaced".to_owned())).map(|()| &self.connection)
    }

    /// Its size, with what is still in the log.
    pub fn bytes(&self) -> Result<u64> {
        let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        Ok(self.one(sql, [], |row| row.get::<_, i64>(0))?.unwrap_or(0).cast_unsigned())
    }

    /// What SQLite finds wrong with the file, if anything.
    pub fn damage(&self) -> Result<Option<String>> {
        examine(self.connection()?)
    }

    /// From now on, any write through this connection fails.
    pub fn forbid_writes(&self) -> Result<()> {
        Ok(self.connection.execute_batch("PRAGMA query_only = ON")?)
    }

    /// Keeps more pages at hand, for a long run of writes, or as few as usual again.
    pub fn set_cache_wide(&self, wide: bool) -> Result<()> {
        Ok(self.connection.execute_batch(if wide { "PRAGMA cache_size = -16384" } else { SMALL_CACHE })?)
    }

    /// Gives the page cache back, for a connection that will soon be used again.
    pub fn drop_caches(&self) {
        self.connection.flush_prepared_statement_cache();
        // SQLite documents no way for this to fail.
        let _ = self.connection.release_memory();
    }

    /// Also lets go of the parsed schema, which the next use reads again. For a daemon going to rest.
    pub fn rest(&self) {
        self.drop_caches();
        // This leaves the schema as unwritable as it was.
        let _ = self.connection.execute_batch("PRAGMA writable_schema = RESET");
    }

    pub(crate) fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection()?.prepare_cached(sql)?.execute(params)?)
    }

    pub(crate) fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.connection()?.prepare_cached(sql)?.insert(params)?)
    }

    pub(crate) fn all<T>(&self, sql: &str, params: impl Params, read: ReadRow<T>) -> Result<Vec<T>> {
        Ok(self.connection()?.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
    }

    pub(crate) fn one<T>(&self, sql: &str, params: impl Params, read: ReadRow<T>) -> Result<Option<T>> {
        Ok(self.connection()?.prepare_cached(sql)?.query_map(params, read)?.next().transpose()?)
    }

    pub(crate) fn each(
        &self,
        sql: &str,
        params: impl Params,
        visit: impl FnMut(&Row<'_>) -> rusqlite::Result<()>,
    ) -> Result<()> {
        Ok(self.connection()?.prepare_cached(sql)?.query_map(params, visit)?.collect::<rusqlite::Result<()>>()?)
    }

    pub(crate) fn changes(&self) -> u64 {
        self.connection.total_changes()
    }

    /// Makes all of the changes or none. Inside another such call, they become part of that one.
    pub fn atomically<T>(&self, changes: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.connection.is_autocommit() {
            return changes();
        }
        let transaction = Transaction::new_unchecked(self.connection()?, TransactionBehavior::Immediate)?;
        let result = changes()?;
        transaction.commit()?;
        Ok(result)
    }

    /// Reads several things with no change coming between them.
    pub fn at_one_instant<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let _snapshot = self.connection()?.unchecked_transaction()?;
        read()
    }

    /// As `atomically`, and on the disk when it returns. Other writes may be lost to a power cut, in order.
    pub(crate) fn durably<T>(&self, changes: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.connection.is_autocommit() {
            return changes();
        }
        self.connection.execute_batch("PRAGMA synchronous = FULL")?;
        let result = self.atomically(changes);
        self.connection.execute_batch("PRAGMA synchronous = NORMAL")?;
        result
    }
}

/// The daemon keeps six connections, and each would fill 2 MB as the file grows. The kernel caches it anyway.
const SMALL_CACHE: &str = "PRAGMA cache_size = -256";

type ReadRow<T> = fn(&Row<'_>) -> rusqlite::Result<T>;

fn connect(path: &Path) -> Result<Store> {
    let failed = |cause: std::io::Error| Error::Open { path: path.to_owned(), cause: cause.into() };
    // SQLite does not wait its turn to switch a new file to WAL, so openers take turns on the folder.
    let folder = File::open(path.parent().unwrap_or(Path::new("."))).map_err(failed)?;
    folder.lock().map_err(failed)?;
    let (backups, exists) = (Backups::of(path), path.try_exists().map_err(failed)?);
    if backups.is_mending() {
        insist(Some("it is being restored".to_owned()))?;
    }
    // SQLite takes a file of one byte for an empty one.
    if (!exists || path.metadata().map_err(failed)?.len() <= 1) && backups.exist() {
        insist(Some(if exists { "the file is empty" } else { "the file is missing" }.to_owned()))?;
    }
    // Only when it is new: closing any descriptor of an open database would drop this process's locks on it.
    if !exists {
        File::options().write(true).create_new(true).mode(0o600).open(path).map_err(failed)?;
    }
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(48);
    if applied(&connection)? == 0 && backups.exist() {
        insist(Some("the file holds no ledger".to_owned()))?;
    }
    prepare(&mut connection, path)?;
    connection.execute_batch(SMALL_CACHE)?;
    Ok(Store { connection, path: path.to_owned(), inode: path.metadata().map_err(failed)?.ino() })
}

fn applied(connection: &Connection) -> Result<u32> {
    Ok(connection.query_row("PRAGMA user_version", [], |row| row.get(0))?)
}

/// Sets a connection up, and brings its file's format up to date.
pub(crate) fn prepare(connection: &mut Connection, path: &Path) -> Result<()> {
    let applied = applied(connection)?;
    let pending = MIGRATIONS.get(applied as usize..);
    let pending = pending.ok_or_else(|| Error::Open { path: path.to_owned(), cause: NEWER.into() })?;
    if applied == 0 {
        connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
    }
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
         PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 4194304",
    )?;
    for (migration, version) in pending.iter().zip(applied + 1..) {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", version)?;
        transaction.commit()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn many_may_open_a_new_database_at_once_and_it_is_private() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("nisse.db");
        std::thread::scope(|threads| {
            for _ in 0..8 {
                threads.spawn(|| assert_eq!(Store::open(&path).unwrap().damage().unwrap(), None));
            }
        });
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_newer_format_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("nisse.db");
        Store::open(&path).unwrap().connection.pragma_update(None, "user_version", 999).unwrap();
        assert!(Store::open(&path).err().unwrap().to_string().contains("a newer nisse wrote it"));
    }
}
