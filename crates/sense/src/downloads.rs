//! Where a file was downloaded from, as the program that fetched it has noted.
//!
//! curl, wget and some browsers note it on the file. Chrome and Firefox note it only in their lists of downloads, of
//! which nothing else is read, and nothing is kept.

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

const ATTRIBUTES: [&str; 2] = ["user.xdg.origin.url", "user.xdg.referrer.url"];
/// A download in a browser's list is this file's only if it ended within so many seconds of the file's last write.
const SLACK: u64 = 3600;

/// A family of browsers: the folders of its profiles, below the home folder; its database; and how to ask that for
/// each download's file, its time in seconds since 1970, and an address.
struct Family {
    profiles: &'static [&'static str],
    database: &'static str,
    query: &'static str,
}

const FAMILIES: [Family; 2] = [
    Family {
        profiles: &[
            ".config/google-chrome",
            ".config/chromium",
            ".config/BraveSoftware/Brave-Browser",
            ".config/microsoft-edge",
            ".config/vivaldi",
            "snap/chromium/common/chromium",
            ".var/app/com.google.Chrome/config/google-chrome",
            ".var/app/org.chromium.Chromium/config/chromium",
        ],
        database: "History",
        query: "SELECT target_path, end_time / 1000000 - 11644473600, url FROM downloads JOIN downloads_url_chains USING (id)
                UNION SELECT target_path, end_time / 1000000 - 11644473600, tab_url FROM downloads",
    },
    Family {
        profiles: &[
            ".mozilla/firefox",
            ".config/mozilla/firefox",
            "snap/firefox/common/.mozilla/firefox",
            ".var/app/org.mozilla.firefox/.mozilla/firefox",
        ],
        database: "places.sqlite",
        query: "SELECT content, note.lastModified / 1000000, url FROM moz_annos note
                JOIN moz_places place ON place.id = place_id JOIN moz_anno_attributes about ON about.id = anno_attribute_id
                WHERE about.name = 'downloads/destinationFileURI'",
    },
];

/// For each path, the times and the addresses of what was downloaded to it.
type Lists = HashMap<PathBuf, Vec<(i64, String)>>;

/// Tells where files came from. The browsers' lists are read once, when they are first needed.
#[derive(Default)]
pub struct Downloads(OnceLock<Lists>);

impl Downloads {
    /// The addresses of a file and of the page that offered it. It was saved as `saved_as`, at `written` seconds.
    pub fn addresses(&self, file: &Path, saved_as: &Path, written: i64) -> Vec<String> {
        let noted: Vec<String> = ATTRIBUTES.iter().filter_map(|name| attribute(file, name)).collect();
        if !noted.is_empty() {
            return noted;
        }
        let listed = self.0.get_or_init(read_lists).get(saved_as).map_or(&[][..], Vec::as_slice);
        let nearest = listed.iter().map(|(at, _)| at.abs_diff(written)).min().filter(|gap| *gap <= SLACK);
        listed.iter().filter(|(at, _)| Some(at.abs_diff(written)) == nearest).map(|(_, url)| url.clone()).collect()
    }
}

fn attribute(file: &Path, name: &str) -> Option<String> {
    let mut value = [0; 8192];
    let length = rustix::fs::lgetxattr(file, name, &mut value).ok()?;
    Some(String::from_utf8_lossy(&value[..length]).into_owned())
}

fn read_lists() -> Lists {
    let (mut lists, home) = (Lists::new(), dirs::home_dir().unwrap_or_default());
    for family in &FAMILIES {
        let profiles =
            family.profiles.iter().filter_map(|folder| home.join(folder).read_dir().ok()).flatten().flatten();
        for database in profiles.map(|profile| profile.path().join(family.database)).filter(|file| file.is_file()) {
            if let Err(error) = read_list(&database, family.query, &mut lists) {
                tracing::warn!(%error, family.database, "cannot read a browser's downloads");
            }
        }
    }
    lists
}

/// A running browser keeps its database locked. Opened this way, it is neither locked nor written.
fn open_without_a_trace(database: &Path) -> rusqlite::Result<Connection> {
    // Firefox's latest downloads are only in its log, which `immutable` would pass over.
    let has_log = Path::new(&OsString::from_vec([database.as_os_str().as_bytes(), b"-wal"].concat())).exists();
    let way = if has_log { "vfs=unix-none" } else { "immutable=1" };
    let address = format!("file:{}?{way}", percent_encode(database.as_os_str().as_bytes(), NON_ALPHANUMERIC));
    let connection =
        Connection::open_with_flags(address, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    // The log's index is then kept in memory, and not in a file beside it.
    connection.pragma_update(None, "locking_mode", "exclusive")?;
    Ok(connection)
}

fn read_list(database: &Path, query: &str, lists: &mut Lists) -> rusqlite::Result<()> {
    let connection = open_without_a_trace(database)?;
    let mut statement = connection.prepare(query)?;
    for row in statement.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get(1)?, row.get(2)?)))? {
        let (file, at, url) = row?;
        let file: PathBuf = match file.strip_prefix("file://") {
            Some(encoded) => OsString::from_vec(percent_decode_str(encoded).collect()).into(),
            None => file.into(),
        };
        // The downloads folder may be a link.
        let real = file.parent().and_then(|folder| Some(folder.canonicalize().ok()?.join(file.file_name()?)));
        lists.entry(real.unwrap_or(file)).or_default().push((at, url));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_is_locked_and_still_in_its_log_is_read_and_left_as_it_is() {
        let profile = tempfile::tempdir().unwrap();
        let browser = Connection::open(profile.path().join("places.sqlite")).unwrap();
        let download = "PRAGMA locking_mode = exclusive; PRAGMA journal_mode = wal;
            CREATE TABLE list AS SELECT 'file:///no/a%20b.pdf', 7, 'https://example.org/a'";
        browser.execute_batch(download).unwrap();
        let contents = || -> HashMap<_, _> {
            let paths = profile.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
            paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
        };
        let (before, mut lists) = (contents(), Lists::new());
        read_list(&profile.path().join("places.sqlite"), "SELECT * FROM list", &mut lists).unwrap();
        assert_eq!(lists[Path::new("/no/a b.pdf")], [(7, "https://example.org/a".to_owned())]);
        assert_eq!(contents(), before);
    }
}
