//! Takes a watcher's heartbeat.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use nisse_sense::Window;
use nisse_store::{Note, Span};

use super::{Event, watcher_of};
use crate::journal::Journal;
use crate::scene::may_read;
use crate::work::stays::by_days;
use crate::{Error, Result};

/// A longer silence is a gap, whatever the watcher says.
const LONGEST_PULSE: Duration = Duration::from_secs(3600);
/// One every four seconds, all day.
const MOST_A_DAY: u32 = 20_000;

impl Journal<'_> {
    /// Notes a heartbeat. Within `pulsetime` seconds of the watcher's last one, that lasts until this one. What is
    /// excluded is dropped, and so is all during a pause.
    pub fn note_heartbeat(&self, bucket: &str, event: &Event, pulsetime: f64) -> Result<()> {
        let (now, store, privacy, watcher) = (Timestamp::now(), self.store, &self.settings.privacy, watcher_of(bucket));
        if !event.is_plausible(now) {
            return Err(Error::Refused("a heartbeat's timestamp must be in the past"));
        }
        // A watcher of windows knows no more of a browser's than nisse would without asking it.
        let is_allowed = event.data.url.is_some()
            || event.data.app.clone().is_none_or(|app| {
                let title = event.data.title.clone().unwrap_or_default();
                may_read(privacy, &Window { app_id: app.clone(), app, title, ..Window::default() })
            });
        let Some(activity) = event.data.activity(&watcher, privacy).filter(|_| is_allowed) else { return Ok(()) };
        let _lock = self.lock()?;
        if self.is_withdrawn(now)? {
            return Ok(());
        }
        // Watchers send late, and must not bring back what was paused or forgotten meanwhile.
        let paused_until = store.note(Note::PausedUntil)?.filter(|until| *until <= now);
        let earliest = [paused_until, store.note(Note::Resumed)?, store.note(Note::LastForgot)?];
        let earliest = earliest.into_iter().flatten().filter(|time| *time <= now).max().unwrap_or(Timestamp::MIN);
        let time = event.time().start.max(earliest)..event.time().end.min(now).max(event.timestamp);
        if time.end < time.start {
            return Ok(());
        }
        let pulse = Duration::try_from_secs_f64(pulsetime).unwrap_or_default().min(LONGEST_PULSE);
        for (began, ended) in by_days(time, &TimeZone::system()) {
            let is_alive = |last: &Span| {
                last.ended >= earliest && (last.began.instant..=last.ended + pulse).contains(&began.instant)
            };
            match store.last_heartbeat(began.day(), &watcher)?.filter(is_alive) {
                Some(last) if last.activity == activity => store.extend_heartbeat(last.id, ended)?,
                _ if store.count_heartbeats(began.day())? >= MOST_A_DAY => {
                    return Err(Error::Refused("the watchers may report 20,000 changes a day at most"));
                }
                last => store.atomically(|| {
                    last.iter().try_for_each(|last| store.extend_heartbeat(last.id, began.instant))?;
                    store.add_heartbeat(&Span { id: 0, began, ended, ongoing: false, activity: activity.clone() })
                })?,
            }
        }
        Ok(())
    }
}
