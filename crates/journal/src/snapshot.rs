//! The `sensor_snapshot` that other programs read.

use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use indexmap::IndexMap;
use jiff::Timestamp;
use nisse_settings::write_atomically;
use nisse_store::LocalTime;
use nisse_work::{Crew, OnYield, Priority};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::describe::Told;
use crate::journal::Journal;
use crate::scene::line;
use crate::{Error, Result};

const LARGEST_FILE: u64 = 16 << 20;
const GIT_TIME: Duration = Duration::from_secs(5);

/// The fields are public names.
#[derive(Serialize)]
struct Snapshot {
    updated_at: String,
    goldfish_last: String,
    goldfish_herald: String,
    goldfish_count_today: usize,
    git_last_commit: String,
}

impl Journal<'_> {
    /// Writes the snapshot again, if its file is there. The caller holds the lock.
    pub(crate) fn refresh_snapshot(&self) -> Result<()> {
        self.settings
            .journal
            .snapshot_file
            .path()
            .filter(|file| file.exists())
            .map_or(Ok(()), |_| self.write_snapshot())
    }

    /// Merges the snapshot into the owner's file, if they have named one. The caller holds the lock.
    pub(crate) fn write_snapshot(&self) -> Result<()> {
        let Some(file) = self.settings.journal.snapshot_file.path() else { return Ok(()) };
        let recent = self.store.last_moments(Timestamp::MAX, 36)?;
        let last_two = recent[recent.len().saturating_sub(2)..].iter().map(|moment| Told::of(moment).description);
        let repository = self.settings.journal.snapshot_repository.path();
        let snapshot = Snapshot {
            updated_at: format!("{:.0}", Timestamp::now()),
            goldfish_last: last_two.collect::<Vec<_>>().join("\n"),
            goldfish_herald: recent.iter().rev().find_map(|moment| moment.herald.clone()).unwrap_or_default(),
            goldfish_count_today: self.store.moments(LocalTime::now().day())?.len(),
            git_last_commit: repository.and_then(|repository| last_commit(&repository).ok()).unwrap_or_default(),
        };
        merge(&file, &snapshot).map_err(Error::at(&file))
    }
}

/// The other keys keep their order, and their values are kept to the byte.
fn merge(file: &Path, snapshot: &Snapshot) -> io::Result<()> {
    let old = match file.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        Ok(found) if !found.is_file() || found.len() > LARGEST_FILE => {
            return Err(io::Error::other("it is not a file of 16 MiB or less"));
        }
        _ => std::fs::read_to_string(file)?,
    };
    let old = Some(old.trim_start_matches('\u{feff}').trim()).filter(|old| !old.is_empty()).unwrap_or("{}");
    let mut object: IndexMap<String, Box<RawValue>> = serde_json::from_str(old).map_err(|error| {
        io::Error::other(format!("it is not a JSON object (line {}), and is left as it is", error.line()))
    })?;
    let ours = serde_json::to_string_pretty(snapshot)?.replace('\n', "\n  ");
    object.insert("sensor_snapshot".to_owned(), RawValue::from_string(ours)?);
    write_atomically(file, (serde_json::to_string_pretty(&object)? + "\n").as_bytes())
}

fn last_commit(repository: &Path) -> io::Result<String> {
    let (reader, writer) = io::pipe()?;
    let mut git = Command::new("git");
    git.arg("-C").arg(repository).args([
        "log",
        "--oneline",
        "-1",
        "--no-color",
        "--no-decorate",
        "--no-show-signature",
    ]);
    git.stdin(Stdio::null()).stdout(writer).stderr(Stdio::null());
    let crew = Crew::with_limit(Priority::Normal, GIT_TIME);
    let git = crew.spawn(git, OnYield::End)?;
    while !git.has_exited() && crew.pace().is_ok() {
        std::thread::sleep(Duration::from_millis(10));
    }
    drop(git);
    let mut output = Vec::new();
    reader.take(4096).read_to_end(&mut output)?;
    Ok(line(&String::from_utf8_lossy(&output), 300))
}
