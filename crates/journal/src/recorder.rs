//! Keeps the spans. It is told what the owner is doing at each change, and at least every [`HEARTBEAT`].

use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use nisse_store::{Activity, Doing, Entry, LocalTime, Origin, Result, Source, Store};
use rustix::time::{ClockId, clock_gettime};

/// How often an unchanged span's end is written down. A crash loses no more than this.
pub const HEARTBEAT: Duration = Duration::from_secs(60);
/// After this long without a word, as when the daemon was stopped, nothing is known of the time between.
pub(crate) const LAPSE: Duration = Duration::from_secs(150);
/// Clocks that part by more than this have been set, or have slept.
const JUMP: SignedDuration = SignedDuration::from_secs(2);
/// A window whose title keeps changing, as a clock or a spinner does, gets a burst of new spans and then one
/// for each of these pauses.
const TITLE_BURST: Duration = Duration::from_secs(600);
const TITLE_PAUSE: Duration = Duration::from_secs(20);
/// A title is searchable once it has been in front this long.
const GLANCE: SignedDuration = SignedDuration::from_secs(2);

/// The system's clocks at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Clocks {
    /// The time of day.
    pub wall: Timestamp,
    /// Time since boot, without the time spent suspended.
    pub awake: Duration,
    /// The same, with it.
    pub up: Duration,
}

impl Clocks {
    /// The clocks now.
    pub fn now() -> Self {
        let read = |clock| Duration::try_from(clock_gettime(clock)).unwrap_or_default();
        Self { wall: Timestamp::now(), awake: read(ClockId::Monotonic), up: read(ClockId::Boottime) }
    }
}

struct Open {
    id: i64,
    began: LocalTime,
    activity: Activity,
}

/// Keeps the spans.
#[derive(Default)]
pub struct Recorder {
    open: Option<Open>,
    last: Option<Clocks>,
    /// When the open span's end was last written, by the awake clock.
    written: Duration,
    /// When the allowance of new titles is whole again, by the same.
    titles_spent_until: Duration,
    /// The first span of the present stay at the machine, and when it began.
    stay: Option<(i64, Timestamp)>,
}

impl Recorder {
    /// Notes what the owner is doing now, or that nothing is known. An absence is noticed `away_after` late, and
    /// is dated back to the last input.
    pub fn observe(
        &mut self,
        store: &Store,
        activity: Option<Activity>,
        now: Clocks,
        away_after: Duration,
        zone: &TimeZone,
    ) -> Result<()> {
        let result = store.atomically(|| {
            self.account_for_jump(store, now, zone)?;
            let was = self.open.as_ref().map(|open| &open.activity);
            let retitled = was.zip(activity.as_ref()).is_some_and(|(was, is)| place(was) == place(is));
            let restless = retitled && self.titles_spent_until > now.awake + TITLE_BURST;
            if was == activity.as_ref() || restless {
                return if now.awake >= self.written + HEARTBEAT / 2 {
                    self.extend(store, now.wall, true, zone)
                } else {
                    Ok(())
                };
            }
            if retitled {
                self.titles_spent_until = self.titles_spent_until.max(now.awake) + TITLE_PAUSE;
            }
            self.extend(store, now.wall, false, zone)?;
            let mut at = now.wall;
            if let (Some(Doing::Away), Some((first, began))) = (activity.as_ref().map(|is| is.doing), self.stay) {
                at = (now.wall - away_after).max(began).min(now.wall);
                store
                    .spans_after(first, at)?
                    .iter()
                    .try_for_each(|span| store.cut_span(span, &(at..Timestamp::MAX)))?;
            }
            self.stay = self.stay.filter(|_| activity.as_ref().is_some_and(|is| is.doing.is_present()));
            activity.map_or(Ok(()), |activity| self.begin(store, at, activity, zone))?;
            self.extend(store, now.wall, true, zone)
        });
        // Nothing of a failed transaction was written, and the numbers that it gave out will be given again.
        result.inspect_err(|_| *self = Self::default())
    }

    /// Ends the open span where the clocks parted. They are read as soon as the machine wakes, so all the awake
    /// time since the last reading came before the sleep.
    fn account_for_jump(&mut self, store: &Store, now: Clocks, zone: &TimeZone) -> Result<()> {
        let Some(last) = self.last.replace(now) else { return store.end_spans() };
        let (awake, up) = (now.awake.saturating_sub(last.awake), now.up.saturating_sub(last.up));
        let expected = last.wall + awake;
        if awake > LAPSE || now.wall.duration_since(expected).abs() > JUMP {
            self.extend(store, if awake > LAPSE { last.wall } else { expected }, false, zone)?;
            self.stay = None;
            if up.saturating_sub(awake) > JUMP.unsigned_abs() && expected < now.wall {
                self.begin(store, expected.max(now.wall - up), Doing::Asleep.into(), zone)?;
                self.extend(store, now.wall, false, zone)?;
            }
        }
        Ok(())
    }

    fn begin(&mut self, store: &Store, at: Timestamp, activity: Activity, zone: &TimeZone) -> Result<()> {
        let began = LocalTime::new(at, zone);
        let id = store.begin_span(began, &activity)?;
        if activity.doing.is_present() {
            self.stay.get_or_insert((id, at));
        }
        self.open = Some(Open { id, began, activity });
        Ok(())
    }

    /// Carries the open span on to `until`, as a new one after each midnight and each change of offset.
    fn extend(&mut self, store: &Store, until: Timestamp, ongoing: bool, zone: &TimeZone) -> Result<()> {
        self.written = self.last.map_or(self.written, |last| last.awake);
        while let Some(open) = self.open.take() {
            let (began, offset) = (open.began.instant, open.began.offset);
            let midnight = open.began.day().tomorrow().ok().and_then(|day| offset.to_timestamp(day.into()).ok());
            let shift = zone.following(began).map(|change| change.timestamp()).next();
            // The owner has travelled, at some time since the last look.
            let moved = (zone.to_offset(began) != offset).then_some(until);
            let edge = [midnight, shift, moved].into_iter().flatten().min().filter(|edge| *edge <= until);
            let (end, goes_on) = (edge.unwrap_or(until), ongoing && edge.is_none());
            let forgotten = !store.extend_span(open.id, end, goes_on)?;
            if goes_on && !forgotten {
                self.open = Some(open);
                break;
            }
            if !forgotten && end.duration_since(began) >= GLANCE {
                index_title(store, open.id)?;
            }
            if ongoing || end < until && !forgotten {
                self.begin(store, if forgotten { until } else { end }, open.activity, zone)?;
            }
        }
        Ok(())
    }
}

/// What tells a move to other work from a new title.
fn place(activity: &Activity) -> (Doing, &str, &str, Option<String>) {
    (activity.doing, &activity.app_id, &activity.folder, nisse_privacy::site_of(&activity.url))
}

/// Makes a title searchable, once for each day.
fn index_title(store: &Store, span: i64) -> Result<()> {
    let Some(span) = store.span(span)?.filter(|span| !span.activity.title.is_empty()) else { return Ok(()) };
    if store.is_title_indexed(span.began.day(), &span.activity)? {
        return Ok(());
    }
    index_span(store, span.id, span.began, span.activity)
}

pub(crate) fn index_span(store: &Store, id: i64, began: LocalTime, activity: Activity) -> Result<()> {
    let (subject, Activity { app, app_id, title, .. }) = (Source::Spans.record(id), activity);
    let entry = Entry { subject, origin: Origin::Window, at: began.instant, app, title, text: String::new() };
    nisse_recall::index(store, &entry, &app_id)
}
