//! When a pass is made.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use nisse_settings::{Paths, Settings, Solstone, open_lock};
use nisse_store::{Delivery, Store};

use super::account::{fingerprint, load_account};
use super::pass::{Pass, Setback, Tally};
use super::round::{Round, expired};
use super::strikes::Strikes;
use super::{Result, SyncReport};
use crate::Shelf;

/// How often to look for media that has grown old, when nothing else happens.
const REST: Duration = Duration::from_secs(3600);
/// How soon to look again while another process makes a pass.
const TURN: Duration = Duration::from_secs(5);

/// Takes segments to the server.
pub struct SyncSchedule {
    paths: Paths,
    store: Store,
    /// The failed attempts at segments that still wait.
    attempts: HashMap<i64, u32>,
    /// The passes that have failed in a row.
    failures: usize,
    retry_at: Option<Instant>,
}

impl SyncSchedule {
    /// One with every segment on the disk known to it.
    pub fn new(paths: Paths, store: Store) -> Result<Self> {
        Shelf::new(&paths).take_stock(&store)?;
        Ok(Self { paths, store, attempts: HashMap::new(), failures: 0, retry_at: None })
    }

    /// Its connection to the database.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Ends the wait before a retry, as something has changed.
    pub fn hurry(&mut self) {
        self.retry_at = None;
    }

    /// Makes a pass if one is due, for as long as `go_on` says so. Says how long to rest, unless a segment comes.
    pub fn tend(&mut self, settings: &Settings, go_on: &dyn Fn() -> bool) -> Result<Duration> {
        let Some(_turn) = self.take_turn(None)? else { return Ok(TURN) };
        let (account, report) = self.report()?;
        let retry = self.retry_at.map_or(Duration::ZERO, |at| at.saturating_duration_since(Instant::now()));
        let wait = if report.breaker.is_open() { report.breaker.wait(Timestamp::now()) } else { retry };
        if !wait.is_zero() {
            return Ok(wait);
        }
        let waiting = |store: &Store| store.deliveries(Delivery::Waiting, 1).map(|first| !first.is_empty());
        let in_doubt = report.problem().is_some();
        if !in_doubt && !waiting(&self.store)? && expired(&self.store, settings)?.is_empty() {
            return Ok(REST);
        }
        let (_, report) = self.pass(&account, report, settings, settings.solstone.max_attempts, go_on)?;
        if report.breaker.is_open() {
            self.retry_at = None;
            return Ok(report.breaker.wait(Timestamp::now()));
        }
        if !go_on() || report.problem().is_none() && !waiting(&self.store)? {
            (self.failures, self.retry_at) = (0, None);
            return Ok(REST);
        }
        let delay = retry_delay(&settings.solstone, self.failures);
        (self.failures, self.retry_at) = (self.failures + 1, Some(Instant::now() + delay));
        Ok(delay)
    }

    /// Makes a pass now, whatever the breaker says, with one attempt at each segment, refused ones too. If another
    /// pass is under way, this calls `queued` and waits for it.
    pub fn sync_now(&mut self, settings: &Settings, queued: &dyn Fn()) -> Result<Tally> {
        let _turn = self.take_turn(Some(queued))?;
        let (account, report) = self.report()?;
        let report = SyncReport { strikes: Strikes::default(), ..report };
        self.store.redeliver(Delivery::Refused)?;
        Ok(self.pass(&account, report, settings, 1, &|| true)?.0)
    }

    /// The lock that only passes take. Without `queued`, it is not waited for.
    fn take_turn(&self, queued: Option<&dyn Fn()>) -> crate::Result<Option<File>> {
        let path = self.paths.solstone_lock();
        let lock = open_lock(&path).map_err(crate::Error::at(&path))?;
        let taken = match (lock.try_lock(), queued) {
            (Err(TryLockError::WouldBlock), None) => return Ok(None),
            (Err(TryLockError::WouldBlock), Some(queued)) => {
                queued();
                lock.lock()
            }
            (taken, _) => taken.map_err(Into::into),
        };
        taken.map(|()| Some(lock)).map_err(crate::Error::at(&path))
    }

    /// The account's fingerprint and its report. A new server is not known to hold anything.
    fn report(&mut self) -> Result<(String, SyncReport)> {
        let account = fingerprint(&self.paths)?;
        if let Some(report) = SyncReport::load(&self.paths, &account) {
            return Ok((account, report));
        }
        [Delivery::Confirmed, Delivery::Refused].into_iter().try_for_each(|old| self.store.redeliver(old))?;
        SyncReport::default().save(&self.paths, &account)?;
        (self.attempts, self.failures, self.retry_at) = (HashMap::new(), 0, None);
        Ok((account, SyncReport::default()))
    }

    fn pass(
        &mut self,
        account: &str,
        report: SyncReport,
        settings: &Settings,
        max_attempts: u32,
        go_on: &dyn Fn() -> bool,
    ) -> Result<(Tally, SyncReport)> {
        let (paths, store, attempts) = (&self.paths, &self.store, &mut self.attempts);
        let go_on = || go_on() && fingerprint(paths).is_ok_and(|now| now == account);
        let pass = Pass::new(store, Shelf::new(paths), load_account(paths)?, &go_on);
        let mut round = Round { pass, paths, store, settings, account, report, attempts, max_attempts, go_on: &go_on };
        match round.run() {
            Ok(()) => {}
            Err(Setback::Server(error)) => round.report.failed(&error, Timestamp::now()),
            Err(Setback::Local(error)) => return Err(error.into()),
        }
        if round.pass.tally.sent > 0 {
            self.failures = 0;
        }
        round.report.save(paths, account)?;
        Ok((round.pass.tally, round.report))
    }
}

/// The wait after a failure that follows so many others.
fn retry_delay(settings: &Solstone, earlier: usize) -> Duration {
    let delays = &settings.retry_delays_seconds;
    delays.get(earlier).or(delays.last()).map_or(REST, |seconds| Duration::from_secs((*seconds).into()))
}
