//! How nisse is doing, what it has done, and pausing it.

use jiff::{Timestamp, ToSpan};
use nisse_filing::SECONDS_SAVED_PER_FILE;
use nisse_settings::{Period, Settings};
use nisse_store::{LocalTime, ModelKind, ModelUse, Note, Store, Totals};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::jobs::fires;
use crate::{Error, Operation, Registry, Request, Route, Service};
use crate::{JournalStatus, Status};

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<GetStatus>();
    registry.add::<GetOverview>();
    registry.add::<Pause>();
    registry.add::<Resume>();
}

/// How nisse is doing.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetStatus {}

impl Request for GetStatus {
    type Answer = Status;
    const ROUTE: Route = Route::get("/api/status", "How nisse is doing");
}

impl Operation for GetStatus {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let mut status = match &service.daemon {
            Some(daemon) => daemon.status()?,
            None => without_daemon(service)?,
        };
        status.problems.extend(crate::mending::notices(&service.home));
        Ok(status)
    }
}

/// The part of the status that the database knows.
pub(crate) fn recorded_status(store: &Store, settings: &Settings) -> nisse_store::Result<Status> {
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
            missed: crate::accessibility::missed(settings, None).filter(|_| settings.journal.enabled),
            moments_today: store.moments(LocalTime::now().day())?.len(),
            ..JournalStatus::default()
        },
        fires: fires(store, settings)?,
        problems: crate::upgrading::notices(store)?,
        ..Status::default()
    })
}

fn without_daemon(service: &Service) -> Result<Status, Error> {
    let (settings, mistake) = Settings::in_force(&service.paths().config_file(), &Settings::default());
    let mut status = recorded_status(service.ledger()?.store(), &settings)?;
    status.gate.reason = Error::NoDaemon.to_string();
    status.problems.extend(mistake.map(|error| error.to_string()));
    Ok(status)
}

/// The digest and the counters.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetOverview {}

/// What nisse has done.
#[derive(Serialize, JsonSchema)]
pub struct Overview {
    /// The two lines on the last 24 hours. All else is since the beginning.
    digest: [String; 2],
    /// Files filed and not undone, duplicates included.
    filed: u32,
    /// Those in place that want a look.
    wanting_look: u32,
    /// Times that work stopped to give the machine back.
    yields: u32,
    /// The mean time to read a file and decide.
    milliseconds_per_file: f64,
    /// At 20 seconds for each file.
    seconds_saved: u32,
    embedded_model: ModelUse,
    chat_model: ModelUse,
    /// Bytes of the owner's data sent off this machine.
    bytes_uploaded: i64,
}

impl Request for GetOverview {
    type Answer = Overview;
    const ROUTE: Route = Route::get("/api/overview", "The digest and the counters");
}

impl Operation for GetOverview {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let store = service.store()?;
        let Totals { filed, wanting_look, milliseconds_per_file } = store.totals()?;
        Ok(Overview {
            digest: nisse_filing::digest(
                &store,
                &service.settings(),
                Timestamp::now() - 24.hours(),
                "in the last 24 hours",
            )?,
            filed,
            wanting_look,
            yields: store.yield_count()?,
            milliseconds_per_file,
            seconds_saved: filed.saturating_mul(SECONDS_SAVED_PER_FILE),
            embedded_model: store.model_use(ModelKind::Embedded)?,
            chat_model: store.model_use(ModelKind::Chat)?,
            bytes_uploaded: store.bytes_uploaded()?,
        })
    }
}

/// Stops filing, the journal and capture.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pause {
    /// Such as 30m. Without it, the pause lasts until it is ended.
    #[schemars(with = "Option<String>")]
    pub duration: Option<Period>,
}

impl Request for Pause {
    type Answer = Status;
    const ROUTE: Route = Route::post("/api/pause", "Pause");
}

impl Operation for Pause {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        set_pause(service, Some(self.duration.map_or(Timestamp::MAX, |period| Timestamp::now() + period.0)))
    }
}

/// Ends a pause.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resume {}

impl Request for Resume {
    type Answer = Status;
    const ROUTE: Route = Route::post("/api/resume", "End a pause");
}

impl Operation for Resume {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        set_pause(service, None)
    }
}

fn set_pause(service: &Service, until: Option<Timestamp>) -> Result<Status, Error> {
    match &service.daemon {
        Some(daemon) => daemon.set_pause(until)?,
        None => service.ledger()?.store().set_pause(until)?,
    }
    service.run(GetStatus {})
}
