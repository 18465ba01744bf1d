//! How far each filed file has been indexed. The ledger's triggers keep the list in step with it.

use std::path::PathBuf;

use rusqlite::params;

use crate::columns::{Stamp, to_path, worded};
use crate::database::{Result, Store};
use crate::export::Form::Plain;
use crate::export::Sheet;
use crate::filings::{Filing, FilingId};
use crate::sources::{AfterRestore, Declaration, Index, Retention, Text};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "filings",
    index: Index::Document,
    texts: &[Text::Plain("title"), Text::Plain("summary"), Text::Json("grounds")],
    retention: Retention::Own,
    after_restore: AfterRestore::Otherwise,
    sheet: Sheet {
        name: "documents",
        about: "A filed file's text, as recall has it",
        rows: "documents LEFT JOIN entries ON entries.id = -documents.filing
               LEFT JOIN entry_texts ON entry_texts.id = entries.id ORDER BY documents.filing",
        fields: &[
            ("filing", "documents.filing", Plain),
            ("standing", "documents.standing", Plain),
            ("title", "entries.title", Plain),
            ("text", "entry_texts.text", Plain),
        ],
    },
};

worded! {
    /// How far a filed file has been indexed.
    Standing {
        /// At most its opening.
        Unread = "unread",
        /// All but some scanned pages, which wait for OCR.
        Scanned = "scanned",
        /// As far as it can be.
        Read = "read",
        /// Not at all, as it is not at its place.
        Absent = "absent",
        /// Not at all, and never again.
        Forgotten = "forgotten",
    }
}

/// A filed file that belongs in the index.
#[derive(Clone, Debug)]
pub struct Document {
    /// Its filing.
    pub filing: FilingId,
    /// Where it should be.
    pub place: PathBuf,
    /// How far it has been indexed.
    pub standing: Standing,
    /// Its size and its last write when it was.
    pub as_read: (i64, i64),
    /// An earlier release indexed it, and took less from it.
    pub outdated: bool,
}

impl Store {
    /// Up to `limit` of the filed documents after a filing, in order.
    pub fn documents(&self, after: FilingId, limit: u32) -> Result<Vec<Document>> {
        let sql = "SELECT filing, place, standing, documents.size, documents.modified, outdated FROM documents
                   JOIN filings ON id = filing WHERE filing > ? AND state = 'filed' AND standing != 'forgotten'
                   ORDER BY filing LIMIT ?";
        self.all(sql, params![after.0, limit], |row| {
            let (filing, place) = (FilingId(row.get(0)?), to_path(row.get(1)?));
            Ok(Document {
                filing,
                place,
                standing: row.get(2)?,
                as_read: (row.get(3)?, row.get(4)?),
                outdated: row.get(5)?,
            })
        })
    }

    /// The newest filing whose file waits to be read.
    pub fn unread_document(&self) -> Result<Option<Filing>> {
        let sql = "SELECT * FROM filings WHERE id = (SELECT max(filing) FROM documents WHERE standing = 'unread')";
        self.one(sql, [], Filing::read)
    }

    /// The places of the newest `limit` files that wait to be read.
    pub fn unread_places(&self, limit: u32) -> Result<Vec<PathBuf>> {
        let sql = "SELECT place FROM documents JOIN filings ON id = filing
                   WHERE standing = 'unread' AND state = 'filed' ORDER BY filing DESC LIMIT ?";
        self.all(sql, [limit], |row| row.get(0).map(to_path))
    }

    /// The newest filing whose scanned pages wait, with its file's size and last write when the rest was read.
    pub fn scanned_document(&self) -> Result<Option<(Filing, (i64, i64))>> {
        let sql = "SELECT filings.*, documents.size AS size_read, documents.modified AS modified_read
                   FROM documents JOIN filings ON id = filing WHERE standing = 'scanned' ORDER BY filing DESC";
        self.one(sql, [], |row| Ok((Filing::read(row)?, (row.get("size_read")?, row.get("modified_read")?))))
    }

    /// The different reasons for which filed files could not be read by OCR.
    pub fn ocr_troubles(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT reason FROM filings WHERE state = 'filed' AND reason LIKE '%needs OCR%' LIMIT 100";
        self.all(sql, [], |row| row.get(0))
    }

    /// The newest filing of each path to which a file was put back, unless it is forgotten or was filed again.
    pub fn put_back(&self) -> Result<Vec<Filing>> {
        let sql = "SELECT * FROM filings WHERE id IN (SELECT max(id) FROM filings JOIN holds ON path = origin
                       WHERE state = 'undone' GROUP BY origin)
                   AND id NOT IN (SELECT filing FROM documents WHERE standing = 'forgotten')";
        self.all(sql, [], Filing::read)
    }

    /// How many filed files could not be read to their end when that was last tried.
    pub fn documents_unread(&self) -> Result<u32> {
        let sql = "SELECT count(*) FROM documents JOIN filings ON id = filing
                   WHERE state IN ('filed', 'put_away', 'found') AND standing != 'forgotten'
                       AND (standing != 'read' OR documents.modified = 0)";
        Ok(self.one(sql, [], |row| row.get(0))?.unwrap_or(0))
    }

    /// Changes a document's standing, and says whether it could: a forgotten one stays so, and only one that
    /// waits to be read can become read.
    pub fn set_standing(&self, filing: FilingId, standing: Standing, stamp: Stamp) -> Result<bool> {
        let sql = "UPDATE documents SET standing = ?1, size = ?2, modified = ?3, outdated = 0
                   WHERE filing = ?4 AND standing != 'forgotten'
                       AND (?1 NOT IN ('read', 'scanned') OR standing IN ('unread', 'scanned'))";
        Ok(self.run(sql, params![standing, stamp.size, stamp.modified, filing.0])? > 0)
    }
}
