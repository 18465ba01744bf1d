//! The status, from the daemon if one runs, and otherwise from the database.

use jiff::Timestamp;
use nisse_settings::Settings;
use nisse_store::{LocalTime, Note, Store, Totals};
use nisse_web::{JournalStatus, Status};

use crate::client::Client;
use crate::home::Home;
use crate::jobs::fires;

/// The part of the status that the database knows.
pub fn recorded(store: &Store, settings: &Settings) -> nisse_store::Result<Status> {
    let pause = store.note(Note::PausedUntil)?.filter(|until| *until > Timestamp::now());
    let Totals { filed, wanting_look, .. } = store.totals()?;
    Ok(Status {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        paused: pause.is_some(),
        paused_until: pause.filter(|until| until.as_second() < Timestamp::MAX.as_second()),
        filed,
        wanting_look,
        yields: store.yield_count()?,
        bytes_uploaded: store.bytes_uploaded()?,
        journal: JournalStatus {
            enabled: settings.journal.enabled,
            moments_today: store.moments(LocalTime::now().day())?.len(),
            ..JournalStatus::default()
        },
        fires: fires(store, settings)?,
        problems: crate::upgrading::notices(store)?,
        ..Status::default()
    })
}

pub fn current(home: &Home) -> anyhow::Result<Status> {
    if let Some(daemon) = Client::find(home)? {
        return daemon.status();
    }
    let (settings, mistake) = Settings::in_force(&home.paths.config_file(), &Settings::default());
    let mut status = recorded(home.ledger()?.store(), &settings)?;
    status.gate.reason = "the daemon is not running; `nisse setup` or `nisse run` starts it".to_owned();
    status.problems.extend(mistake.map(|error| error.to_string()));
    status.problems.extend(crate::mending::notices(home));
    Ok(status)
}
