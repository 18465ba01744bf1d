//! Keeps the gate: hands it what the senses say, and freezes or thaws the workers accordingly.

use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::{Cpu, GateState, GateStatus, Input};
use jiff::Timestamp;
use nisse_sense::{Listen, Presence, Source, follow_presence};
use nisse_work::{Conditions, Gate, Obstacle};
use tokio::sync::watch;

use super::absence::{self, Progress};
use super::blocked::Blocked;
use super::publish;
use super::pulse::Gauge;
use super::shared::{Part, Shared};
use super::vitals;
use crate::threads::lock;

/// How often the CPU is sampled: while work runs or is about to, while only the load is in its way, and otherwise.
const CLOSELY: Duration = Duration::from_millis(100);
const OFTEN: Duration = Duration::from_millis(400);
const SELDOM: Duration = Duration::from_secs(2);

/// What this loop lets the others know.
#[derive(Default)]
pub struct GateLoopState {
    open: watch::Sender<bool>,
    absence: AtomicU64,
    status: Mutex<GateStatus>,
}

impl GateLoopState {
    pub fn open(&self) -> watch::Receiver<bool> {
        self.open.subscribe()
    }

    /// Goes up each time that the owner is seen.
    pub fn absence(&self) -> u64 {
        self.absence.load(Ordering::Relaxed)
    }

    pub fn status(&self) -> GateStatus {
        lock(&self.status).clone()
    }
}

/// What the loop holds only while there is work.
#[derive(Default)]
struct Shift {
    gate: Gate,
    gauge: Gauge,
    cpu: Option<Cpu>,
    sampled: Option<Instant>,
    open: bool,
    obstacle: Option<Obstacle>,
}

impl Shift {
    fn next_sample(&self) -> Instant {
        let pause = match self.obstacle {
            _ if self.cpu.is_none() => CLOSELY,
            None | Some(Obstacle::Measuring) => CLOSELY,
            Some(Obstacle::Busy(_)) => OFTEN,
            Some(_) => SELDOM,
        };
        self.sampled.map_or_else(Instant::now, |at| at + pause)
    }

    fn sample(&mut self, shared: &Shared, exempt: &[String]) {
        self.sampled = Some(Instant::now());
        // A server that goes on with a dropped request is no longer working for us.
        let serving = if self.open { shared.serving() } else { Vec::new() };
        let load = self.gauge.sample(exempt, &serving).map_err(|error| format!("cannot measure the CPU: {error}"));
        self.cpu = shared.checked(Part::Cpu, load).flatten();
    }
}

pub async fn keep(shared: &Arc<Shared>) -> Infallible {
    let (mut settings, mut work, mut pause) =
        (shared.settings.subscribe(), shared.filing.work(), shared.paused_until.subscribe());
    let wish = |rules: &nisse_settings::Gate, wanted| Listen {
        idle_after: Duration::from_secs(rules.idle_seconds.into()),
        wanted,
    };
    let listen = watch::Sender::new(wish(&settings.borrow().gate, false));
    let mut presence = follow_presence(listen.subscribe());
    let (wanted, mut chores) = (watch::Sender::new(false), shared.schedule.chores());
    let mut vitals = vitals::follow(wanted.subscribe());
    let mut blocked = Blocked::recall(shared).await;
    let mut shift: Option<Shift> = None;
    let mut last_worked = Instant::now();
    loop {
        let rules = settings.borrow_and_update().gate.clone();
        let filing = *work.borrow_and_update();
        let here = presence.borrow_and_update().clone();
        // A job's work waits all day, so nothing is measured for it until the owner has left.
        let chance = here.idle || here.source == Source::Terminal || shift.as_ref().is_some_and(|shift| shift.open);
        let has_work = *chores.borrow_and_update() && chance || filing == Some(true);
        publish(&wanted, has_work);
        publish(&listen, wish(&rules, has_work));
        let progress = match &shift {
            None => Progress::NoWork(last_worked.elapsed()),
            Some(shift) if shift.cpu.is_none() => Progress::Starting,
            Some(_) => Progress::Measured,
        };
        if absence::has_ended(&here, progress) {
            shared.gate.absence.fetch_add(1, Ordering::Relaxed);
        }

        if has_work {
            last_worked = Instant::now();
            let shift = shift.get_or_insert_default();
            if shift.next_sample() <= Instant::now() {
                shift.sample(shared, &rules.exempt_programs);
            }
            let vitals = vitals.borrow_and_update().clone();
            let named = vitals.as_ref().and_then(|vitals| vitals.inhibitor.clone());
            let seen = Conditions {
                inhibitor: named.or(here.inhibited.then(|| "a window".to_owned())),
                paused: pause.borrow_and_update().is_some_and(|until| until > Timestamp::now()),
                idle: here.idle,
                other_cores: shift.cpu.as_ref().filter(|_| vitals.is_some()).map(|cpu| cpu.others),
                cores: shift.cpu.as_ref().map(|cpu| cpu.cores),
                ..vitals.unwrap_or_default()
            };
            shift.obstacle = shift.gate.judge(&seen, &rules, Instant::now());
            match (std::mem::replace(&mut shift.open, shift.obstacle.is_none()), &shift.obstacle) {
                (true, Some(obstacle)) => {
                    shared.crew.freeze();
                    tracing::debug!(obstacle = obstacle.word(), "the gate closes");
                    let (now, reason) = (Timestamp::now(), obstacle.to_string());
                    shared.with_store(move |store| store.add_yield(now, &reason));
                }
                (false, None) => {
                    tracing::debug!("the gate opens");
                    shared.crew.thaw();
                    shared.filing.wake();
                }
                _ => {}
            }
        } else {
            shared.crew.freeze();
            shift = None;
        }
        let open = shift.as_ref().is_some_and(|shift| shift.open);
        publish(&shared.gate.open, open);
        if let Some(filing) = filing {
            blocked.update(
                shared,
                shift.as_ref().filter(|_| filing).and_then(|shift| shift.obstacle.as_ref()),
                rules.notify_blocked_after.0,
            );
        }
        *lock(&shared.gate.status) = status(shift.as_ref(), here, filing == Some(true));

        let next_sample = shift.as_ref().map(Shift::next_sample);
        tokio::select! {
            biased;
            Ok(()) = presence.changed() => {}
            Ok(()) = work.changed() => {}
            Ok(()) = chores.changed() => {}
            Ok(()) = settings.changed() => {}
            Ok(()) = pause.changed() => {}
            Ok(()) = vitals.changed() => {}
            () = tokio::time::sleep_until(next_sample.unwrap_or_else(Instant::now).into()), if next_sample.is_some() => {}
        }
    }
}

fn status(shift: Option<&Shift>, here: Presence, filing: bool) -> GateStatus {
    let obstacle = shift.and_then(|shift| shift.obstacle.as_ref());
    let (state, reason) = match (shift, obstacle) {
        (None, _) => (GateState::Resting, String::new()),
        (Some(_), None) if filing => (GateState::Working, "filing while you are away".to_owned()),
        (Some(_), None) => (GateState::Working, "indexing and writing while you are away".to_owned()),
        (Some(_), Some(Obstacle::Input)) if here.source == Source::Terminal => {
            (GateState::Waiting, "there is no desktop, and a terminal has had recent input".to_owned())
        }
        (Some(_), Some(obstacle)) => (GateState::Waiting, obstacle.to_string()),
    };
    GateStatus {
        state,
        reason,
        obstacle: obstacle.map(|obstacle| obstacle.word().to_owned()),
        input: Some(Input { source: here.source.to_string(), idle: here.idle, note: here.note }),
        cpu: shift.and_then(|shift| shift.cpu.clone()),
    }
}
