//! `nisse backup`: backs the database up now, and lists the backups and what has been set aside.

use nisse_store::BackupKind;
use nisse_work::{Crew, Priority};
use serde_json::json;

use crate::commands::Format;
use crate::terminal::{local_time, note, say, say_json};
use nisse_service::Home;
use nisse_service::mending::account;

pub fn run(home: &Home, format: Format) -> anyhow::Result<()> {
    let made = nisse_service::jobs::backup::run(&home.store()?, &home.paths, &Crew::new(Priority::Normal));
    if nisse_store::damage_is_suspected() {
        return made.map(drop);
    }
    for (kind, label) in [(BackupKind::Ledger, "ledger"), (BackupKind::Whole, "whole")] {
        let Some(backup) = home.backups().find(kind) else { continue };
        let path = backup.path.to_string_lossy();
        if format.json {
            say_json(&json!({ "kind": kind, "path": path, "at": backup.at, "bytes": backup.bytes }));
        } else {
            say(format_args!("{label:<7}  {}  {:>7.1} MB  {path}", local_time(backup.at), backup.bytes as f64 / 1e6));
        }
    }
    for aside in home.backups().set_aside() {
        if format.json {
            let mut line = json!(aside.incident);
            (line["kind"], line["path"]) = (json!("damaged"), json!(aside.folder.to_string_lossy()));
            say_json(&line);
        } else {
            say(format_args!("damaged  {}", account(&aside)));
        }
        aside.mark_seen()?;
    }
    made.map(|outcome| note(format_args!("nisse {outcome}.")))
}
