//! Restores a damaged database, and tells the owner.

use std::time::Duration;

use anyhow::Context;
use jiff::Timestamp;
use nisse_settings::open_lock;
use nisse_store::{Incident, Note, SetAside};
use nisse_work::{Crew, Priority};

use crate::client::Client;
use crate::forgetting::Folders;
use crate::home::Home;
use crate::jobs::JobRunner;
use crate::notices::{local_time, note};
use crate::operations::GetStatus;

/// Checks the database, and restores it if it is damaged. Says whether it was. The caller holds no lock.
pub fn mend(home: &Home) -> anyhow::Result<bool> {
    let mended = || {
        let hold = |path: std::path::PathBuf| open_lock(&path).and_then(|lock| lock.lock().map(|()| lock));
        let _locks = (hold(home.paths.move_lock())?, hold(home.paths.journal_lock())?);
        anyhow::Ok(home.backups().mend(&home.paths.journal(), Timestamp::now())?)
    };
    let aside = mended().with_context(|| {
        let path = home.paths.database();
        format!(
            "{} seems damaged, and is left as it is until it can be restored; mend this and try again",
            path.display()
        )
    })?;
    let Some(aside) = aside else { return Ok(false) };
    note(format_args!("nisse: {}", notice(&aside)));
    // If this fails, the daemon's upkeep finishes it.
    if finish_forgetting(home).is_err() {
        tracing::warn!("cannot finish a forgetting");
    }
    Ok(true)
}

/// The backups may have been older than a forgetting, and may have the name that a file had until then.
fn finish_forgetting(home: &Home) -> anyhow::Result<()> {
    let (ledger, settings, crew) = (home.ledger()?, home.settings_in_force(), Crew::new(Priority::Normal));
    if ledger.store().note(Note::ScrubOwed)?.is_some() {
        ledger.follow_owner(&crew)?;
    }
    let jobs = JobRunner::new(home.paths.clone());
    Ok(jobs.journal(ledger.store(), &settings, &crew).finish_forgetting(&Folders::new(&home.paths))?)
}

/// The same for a command, which then waits for a running daemon to start again on the new database.
pub fn mend_beside_daemon(home: &Home) -> anyhow::Result<bool> {
    let mended = mend(home)?;
    // Being asked is what makes the daemon notice. While it restarts it is absent for an instant.
    let had_daemon = mended && !matches!(Client::find(home), Ok(None));
    for _ in (0..200).take_while(|_| had_daemon) {
        if Client::find(home).is_ok_and(|daemon| daemon.is_some_and(|daemon| daemon.ask(&GetStatus {}).is_ok())) {
            break;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(mended)
}

/// Whether merely opening the database shows damage.
pub fn is_plainly_damaged(home: &Home) -> bool {
    let is_new = !home.paths.database().exists() && !home.paths.data().join("backups").exists();
    !is_new && matches!(home.store(), Err(nisse_store::Error::Damaged(_)))
}

/// What happened, and what was restored.
pub fn account(SetAside { folder, incident }: &SetAside) -> String {
    let Incident { at, damage, whole_from, ledger_from } = incident;
    let restored = match (ledger_from.map(local_time), whole_from.map(local_time)) {
        (Some(ledger), Some(whole)) => {
            format!("Undo was restored from the backup of {ledger}, and the rest from {whole}")
        }
        (Some(ledger), None) => format!("Undo was restored from the backup of {ledger}, and the journal starts anew"),
        (None, _) => {
            "There was no sound backup, so a new database was started, and earlier moves cannot be undone".to_owned()
        }
    };
    format!(
        "the database was found damaged on {} ({damage}), and is set aside in {} until you delete it. {restored}",
        local_time(*at),
        folder.display()
    )
}

fn notice(aside: &SetAside) -> String {
    format!("{}. `nisse backup` clears this notice", account(aside))
}

/// The damage of which the owner has yet to take note.
pub fn notices(home: &Home) -> Vec<String> {
    home.backups().set_aside().iter().filter(|aside| aside.is_unseen()).map(notice).collect()
}
