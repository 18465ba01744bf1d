//! The one schedule: starts each job when it is due, on a thread that lasts as long as the run.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use nisse_sense::ClockChanges;
use nisse_settings::{Server, Settings};
use nisse_store::{JobRun, Note};
use tokio::sync::{Notify, watch};
use tokio::task::{Id, JoinSet};

use super::changes::Subscriber;
use super::shared::{Part, Shared};
use super::turns::{TURN, Turns};
use crate::jobs::{Circumstances, Due, Job, Manner};
use crate::notices::note;
use crate::threads::lock;

/// The longest time between two looks. Nothing announces a new time zone, or a job put back in service.
const SLOW_ROUND: Duration = Duration::from_secs(600);

/// What this loop lets the others know and ask.
#[derive(Default)]
pub struct ScheduleState {
    chores: watch::Sender<bool>,
    /// Whether a job waits for its turn behind another.
    job_kept_waiting: AtomicBool,
    serving: Mutex<Vec<u32>>,
    waker: Notify,
}

impl ScheduleState {
    /// Whether a job waits for the gate, or runs behind it.
    pub fn chores(&self) -> watch::Receiver<bool> {
        self.chores.subscribe()
    }

    /// The processes of a shared model server, while it works for a job.
    pub fn serving(&self) -> Vec<u32> {
        lock(&self.serving).clone()
    }

    /// Has the schedule look again.
    pub fn wake(&self) {
        self.waker.notify_one();
    }
}

/// Ends when a newer nisse has migrated the database.
pub async fn keep(shared: &Arc<Shared>, subscriber: Subscriber) {
    let (mut settings, mut filing) = (shared.settings.subscribe(), shared.filing.work());
    let (mut pause, mut present, mut gate) =
        (shared.paused_until.subscribe(), shared.spans.present(), shared.gate.open());
    let (mut clock, mut started, mut turns) = (ClockChanges::new().ok(), Timestamp::now(), Turns::default());
    // Each run, and whether it is behind the gate.
    let (mut runs, mut running) = (JoinSet::new(), BTreeMap::<&str, (Id, bool)>::new());
    loop {
        let (current, now) = (settings.borrow_and_update().clone(), Timestamp::now());
        // With a start in the future, a daily job would always be due tomorrow.
        started = started.min(now);
        if let Some(folder) = current.journal.screenshots_folder.path() {
            // Not on this thread, which keeps the gate: the folder may be on a slow mount.
            let (mut subscriber, folder) = (subscriber.clone(), folder.to_owned());
            let _ = tokio::task::spawn_blocking(move || subscriber.subscribe(&folder)).await;
        }
        let paused_until = pause.borrow_and_update().filter(|until| *until > now);
        let known =
            Circumstances { started, now, paused: paused_until.is_some(), present: *present.borrow_and_update() };
        let may_work = *gate.borrow_and_update() & (*filing.borrow_and_update() == Some(false));
        let Some(plan) = plan(shared, current.clone(), known).await else { return };
        let idle: Vec<_> = plan.iter().filter(|(job, _)| !running.contains_key(job.name)).copied().collect();
        let in_turn = turns.next(&idle).filter(|_| may_work && running.values().all(|(_, gated)| !gated));
        let kept_waiting = idle.iter().any(|(job, due)| due.waits_for_gate() && Some(*job) != in_turn);
        shared.schedule.job_kept_waiting.store(kept_waiting, Ordering::Relaxed);

        let mut next = paused_until.unwrap_or(Timestamp::MAX).min(now + SLOW_ROUND);
        for (job, due) in idle {
            let manner = match due {
                Due::At(at) if at <= now => Manner::Due,
                _ if in_turn == Some(job) => {
                    turns.begin(job);
                    Manner::Away(shared.crew.clone())
                }
                Due::At(at) | Due::WhenAwayOr(at) | Due::AskAgain(at) => {
                    next = next.min(at);
                    continue;
                }
                _ => continue,
            };
            let (shared, gated) = (shared.clone(), due.waits_for_gate());
            running.insert(job.name, (runs.spawn_blocking(move || run(&shared, job, manner)).id(), gated));
        }
        let chores = plan.iter().any(|(_, due)| due.waits_for_gate()) || running.values().any(|(_, gated)| *gated);
        super::publish(&shared.schedule.chores, chores);

        let wait = Duration::try_from(next.duration_since(Timestamp::now())).unwrap_or_default();
        tokio::select! {
            Some(ended) = runs.join_next_with_id() => {
                let id = ended.as_ref().map_or_else(|panic| panic.id(), |(id, _)| *id);
                running.retain(|_, (other, _)| *other != id);
                // A run that left no record would be due again at once.
                if !ended.is_ok_and(|(_, run)| run.is_some()) {
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
            }
            Ok(()) = settings.changed() => {}
            Ok(()) = filing.changed() => {}
            Ok(()) = pause.changed() => {}
            Ok(()) = present.changed() => {}
            Ok(()) = gate.changed() => {}
            () = shared.schedule.waker.notified() => {}
            Some(()) = async { clock.as_mut()?.next().await; Some(()) } => {}
            () = tokio::time::sleep(wait) => {}
        }
    }
}

/// Has the schedule look again when something changes in one of the owner's folders.
pub async fn follow_folders(shared: &Shared) -> std::convert::Infallible {
    loop {
        shared.jobs.folders.change().await;
        shared.schedule.wake();
    }
}

/// None if the database is no longer this version's.
async fn plan(shared: &Arc<Shared>, settings: Arc<Settings>, known: Circumstances) -> Option<Vec<(Job, Due)>> {
    let inner = shared.clone();
    let plan = shared.with_store(move |store| {
        if store.is_newer()? {
            return Ok(None);
        }
        if Job::DESCRIBE.why_off(&settings).is_some() {
            inner.jobs.memory.drop_pictures();
        }
        // Images that come while the folder is not followed are not new when it is again.
        if Job::SCREENSHOTS.why_off(&settings).is_some() && store.note(Note::ScreenshotsSeen)?.is_some() {
            store.set_note(Note::ScreenshotsSeen, None)?;
        }
        let plan = Job::ALL.into_iter().map(|job| inner.jobs.due(job, store, &settings, known).map(|due| (job, due)));
        Ok(Some(inner.checked(Part::Schedule, plan.collect::<anyhow::Result<Vec<_>>>()).unwrap_or_default()))
    });
    plan.await.ok().flatten().unwrap_or(Some(Vec::new()))
}

/// Runs a job on this thread, and tells the owner if it has caught fire.
pub fn run(shared: &Shared, job: Job, manner: Manner) -> Option<JobRun> {
    let (settings, gated) = (shared.settings.borrow().clone(), matches!(manner, Manner::Away(_)));
    let began = Instant::now();
    let carry_on = || {
        let paused = shared.paused_until.borrow().is_some_and(|until| until > Timestamp::now());
        // Downloads come first.
        let gives_way = *shared.filing.work().borrow() == Some(true)
            || began.elapsed() > TURN && shared.schedule.job_kept_waiting.load(Ordering::Relaxed);
        !paused && Arc::ptr_eq(&shared.settings.borrow(), &settings) && !(gated && gives_way)
    };
    if gated {
        let port =
            job.model(&settings).filter(|model| model.server == Server::Shared).and_then(|model| model.local_port());
        let serving = port.map(nisse_sense::listeners).unwrap_or_default();
        *lock(&shared.schedule.serving) = serving;
    }
    let ended = shared.jobs.run(job, &settings, manner, &carry_on);
    if gated {
        lock(&shared.schedule.serving).clear();
    }
    shared.return_memory();
    let ended = ended?;
    if ended.caught_fire {
        let name = job.name;
        let body = format!("It has failed twice in a row: {}. `nisse jobs off {name}` silences it.", ended.run.outcome);
        // A service's log is beyond the reach of `nisse forget`, so the cause stays out of it.
        note(format_args!("nisse: the job {name} keeps failing; `nisse jobs` says why"));
        tokio::spawn(async move { nisse_sense::notify(&format!("nisse's job {name} keeps failing"), &body).await });
    }
    Some(ended.run)
}
