//! The order of a pass.

use std::collections::HashMap;

use jiff::Timestamp;
use nisse_settings::{Paths, Settings};
use nisse_solstone::Error as Wire;
use nisse_store::{Delivery, LocalTime, Segment, Store};

use super::SyncReport;
use super::pass::{Pass, Setback};

/// The old segments that one listing vouches for.
const BATCH: u32 = 50;

/// One pass, and its circumstances.
pub(super) struct Round<'a> {
    pub pass: Pass<'a>,
    pub paths: &'a Paths,
    pub store: &'a Store,
    pub settings: &'a Settings,
    /// The account's fingerprint.
    pub account: &'a str,
    pub report: SyncReport,
    /// The failed attempts at segments that still wait.
    pub attempts: &'a mut HashMap<i64, u32>,
    pub max_attempts: u32,
    pub go_on: &'a dyn Fn() -> bool,
}

impl Round<'_> {
    /// Probes if need be, delivers what waits, and removes what is old.
    pub fn run(&mut self) -> Result<(), Setback> {
        if self.report.breaker.is_open() || self.store.deliveries(Delivery::Waiting, 1)?.is_empty() {
            self.pass.list(&LocalTime::now().civil().strftime("%Y%m%d").to_string())?;
            self.report.succeeded(Timestamp::now());
        }
        self.deliver()?;
        let mut last = Vec::new();
        loop {
            let mut old = expired(self.store, self.settings)?;
            let Some(day) = old.first().map(|segment| day_of(segment).to_owned()) else { break };
            old.retain(|segment| day_of(segment) == day);
            if !(self.go_on)() || self.report.breaker.is_open() || old == last {
                break;
            }
            self.pass.remove(&day, &old)?;
            last = old;
        }
        // What the server has lost.
        self.deliver()?;
        if !self.report.breaker.is_open() {
            // Every segment has had its turn.
            self.attempts.clear();
        }
        Ok(())
    }

    /// Goes through the waiting segments, newest first, even those that come meanwhile.
    fn deliver(&mut self) -> Result<(), Setback> {
        while (self.go_on)() && !self.report.breaker.is_open() {
            let passed_over = self.attempts.len() + self.report.strikes.len();
            let newest =
                self.store.deliveries(Delivery::Waiting, passed_over.try_into().unwrap_or(u32::MAX - 1) + 1)?;
            let has_turn = |segment: &Segment| {
                self.attempts.get(&segment.id).is_none_or(|made| *made < self.max_attempts)
                    && self.report.strikes.wait(segment.id, Timestamp::now()).is_zero()
            };
            let Some(segment) = newest.into_iter().find(has_turn) else { break };
            match self.pass.deliver(&segment) {
                Ok(true) => {
                    self.attempts.remove(&segment.id);
                    self.report.succeeded(Timestamp::now());
                    // For `status` during a long pass. A failure shows when the pass ends.
                    if let Err(error) = self.report.save(self.paths, self.account) {
                        tracing::warn!(%error, "cannot save how the sync went");
                    }
                }
                // Only one that is being removed still waits.
                Ok(false) if self.store.segment(segment.id)?.as_ref() == Some(&segment) => {
                    self.attempts.insert(segment.id, self.max_attempts);
                }
                Ok(false) => drop(self.attempts.remove(&segment.id)),
                Err(Setback::Server(error @ Wire::Choked(_))) => self.strike(&segment, &error)?,
                Err(Setback::Server(error)) => {
                    let made = self.attempts.entry(segment.id).or_default();
                    *made += 1;
                    if *made < self.max_attempts {
                        return Err(Setback::Server(error));
                    }
                    self.report.failed(&error, Timestamp::now());
                }
                Err(local) => return Err(local),
            }
        }
        Ok(())
    }

    /// Passes over a segment for which the server has answered 500, and in the end refuses it.
    fn strike(&mut self, segment: &Segment, error: &Wire) -> Result<(), Setback> {
        let now = Timestamp::now();
        self.report.failed(error, now);
        self.attempts.insert(segment.id, self.max_attempts);
        let waits = |id| self.store.segment(id).is_ok_and(|it| it.is_some_and(|it| it.delivery == Delivery::Waiting));
        self.report.strikes.keep_only(waits);
        match self.report.strikes.add(segment.id, now) {
            Some(count) if count >= self.settings.solstone.max_attempts => {
                self.pass.refuse(segment, &format!("{error}, {count} times")).map(drop)
            }
            _ => Ok(()),
        }
    }
}

fn day_of(segment: &Segment) -> &str {
    segment.place.split('/').next().unwrap_or_default()
}

/// The oldest of the segments whose media may go, if the server still holds it.
pub(super) fn expired(store: &Store, settings: &Settings) -> nisse_store::Result<Vec<Segment>> {
    let retention = settings.solstone.retention.0;
    match Timestamp::now().checked_sub(retention) {
        Ok(before) if !retention.is_zero() => store.confirmed_before(before, settings.capture.transcribe, BATCH),
        _ => Ok(Vec::new()),
    }
}
