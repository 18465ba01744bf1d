//! How sync has fared, and what is left to do.

use jiff::Timestamp;
use nisse_settings::{Paths, write_atomically};
use nisse_store::{Delivery, Store};
use serde::{Deserialize, Serialize};

use super::account::{fingerprint, load_account};
use super::strikes::Strikes;
use super::{Breaker, Fault, Result};

/// The refusals that are listed.
const LISTED: u32 = 20;

/// How one account's passes have gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SyncReport {
    /// The circuit breaker.
    pub breaker: Breaker,
    /// When the server last confirmed a segment, or answered a probe.
    pub last_success: Option<Timestamp>,
    /// The last thing that went wrong, even if all is well now.
    pub last_error: Option<Failure>,
    #[serde(skip)]
    pub(super) strikes: Strikes,
}

/// The report's file. The strikes are in it, and not in what `status` prints.
#[derive(Serialize, Deserialize)]
struct Saved(String, SyncReport, #[serde(default)] Strikes);

/// Something that went wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// When.
    pub at: Timestamp,
    /// What.
    pub message: String,
}

impl SyncReport {
    /// The report on the account with this fingerprint. With none, the rows' deliveries speak of another server.
    pub(super) fn load(paths: &Paths, account: &str) -> Option<Self> {
        let text = std::fs::read(paths.solstone_report()).ok()?;
        let Saved(about, report, strikes) = serde_json::from_slice(&text).ok()?;
        (about == account).then_some(Self { strikes, ..report })
    }

    pub(super) fn save(&self, paths: &Paths, account: &str) -> Result<()> {
        let (file, text) = (
            paths.solstone_report(),
            serde_json::json!(Saved(account.to_owned(), self.clone(), self.strikes.clone())).to_string(),
        );
        Ok(write_atomically(&file, text.as_bytes()).map_err(crate::Error::at(&file))?)
    }

    pub(super) fn succeeded(&mut self, now: Timestamp) {
        (self.breaker, self.last_success) = (Breaker::default(), Some(now));
    }

    pub(super) fn failed(&mut self, error: &nisse_solstone::Error, now: Timestamp) {
        let credentials = matches!(error, nisse_solstone::Error::Credentials(_));
        self.breaker = self.breaker.after(if credentials { Fault::Credentials } else { Fault::Passing }, now);
        self.last_error = Some(Failure { at: now, message: error.to_string() });
    }

    /// What is wrong with the server now, if anything, and what to do.
    pub fn problem(&self) -> Option<String> {
        let why = &self.last_error.as_ref()?.message;
        match self.breaker {
            Breaker::Closed { faults: 0 } => None,
            Breaker::Open { cause: Fault::Credentials, .. } => {
                Some(format!("sync has stopped until you run `nisse solstone setup`: {why}"))
            }
            _ => Some(format!("sync is held up, and nothing is lost: {why}")),
        }
    }
}

/// Some segments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Amount {
    /// How many.
    pub segments: i64,
    /// Their media's size.
    pub bytes: i64,
}

/// A segment that the server will not take.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Refusal {
    /// Its folder under the captures.
    pub segment: String,
    /// Why not.
    pub reason: String,
}

/// How sync stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    /// The server's address.
    pub server: String,
    /// How it is spoken to.
    pub protocol: String,
    /// What waits to be sent.
    pub backlog: Amount,
    /// What the server holds, and is also still here.
    pub confirmed: Amount,
    /// What the server will not take.
    pub refused: Amount,
    /// The newest of those.
    pub refusals: Vec<Refusal>,
    /// How the passes have gone.
    #[serde(flatten)]
    pub report: SyncReport,
}

impl Standing {
    /// Only the report, and the number of refused segments. Its cost does not grow with what is confirmed.
    pub fn in_brief(paths: &Paths, store: &Store) -> Result<(SyncReport, i64)> {
        let Some(report) = SyncReport::load(paths, &fingerprint(paths)?) else { return Ok(Default::default()) };
        Ok((report, store.delivery_totals(Delivery::Refused)?.0))
    }

    /// Reads it, without the network or the daemon.
    pub fn read(paths: &Paths, store: &Store) -> Result<Self> {
        let (report, account) = (SyncReport::load(paths, &fingerprint(paths)?), load_account(paths)?);
        let amount = |delivery| store.delivery_totals(delivery).map(|(segments, bytes)| Amount { segments, bytes });
        let (mut backlog, mut confirmed, mut refused) =
            (amount(Delivery::Waiting)?, amount(Delivery::Confirmed)?, amount(Delivery::Refused)?);
        // The first pass with a new server will make them all wait.
        if report.is_none() {
            for other in [&mut confirmed, &mut refused].map(std::mem::take) {
                backlog = Amount { segments: backlog.segments + other.segments, bytes: backlog.bytes + other.bytes };
            }
        }
        let refusals = store.deliveries(Delivery::Refused, if report.is_some() { LISTED } else { 0 })?.into_iter();
        let refusals =
            refusals.map(|one| Refusal { segment: one.place, reason: one.refusal.unwrap_or_default() }).collect();
        let (server, protocol, report) = (account.address(), account.protocol(), report.unwrap_or_default());
        Ok(Self { server, protocol, backlog, confirmed, refused, refusals, report })
    }
}
