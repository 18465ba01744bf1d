//! Sync to a solstone server. Its thread exists only while there is an account, and nothing ever waits for it.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use jiff::Timestamp;
use nisse_capture::Mode;
use nisse_capture::sync::{Error, Standing, SyncSchedule, device, has_server, load_account, status_event};
use nisse_filing::count;
use nisse_solstone::Client;
use nisse_store::Stamp;
use tokio::sync::watch;

use super::shared::{Part, Shared};
use crate::threads::contained;

/// The server shows a machine as connected for 30 seconds after it has heard from it.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// The wait after an event that did not arrive, and after a failure on this machine.
const LULL: Duration = Duration::from_secs(60);
/// The end of a pause is a time of day, which a suspend brings nearer than any timer knows.
const PAUSE_CHECK: Duration = Duration::from_secs(300);

/// What holds sync back.
#[derive(Default)]
pub struct SyncState {
    /// How many forgettings are under way.
    forgetting: watch::Sender<u32>,
}

impl SyncState {
    /// Uploads nothing while something is forgotten.
    pub fn hold_during<T>(&self, forget: impl FnOnce() -> T) -> T {
        self.forgetting.send_modify(|count| *count += 1);
        let forgotten = forget();
        self.forgetting.send_modify(|count| *count -= 1);
        forgotten
    }
}

/// `news` changes when the account's folder may have.
pub async fn keep(shared: &Arc<Shared>, mut news: watch::Receiver<()>) -> Infallible {
    loop {
        while !has_server(&shared.home.paths) {
            if news.changed().await.is_err() {
                return std::future::pending().await;
            }
        }
        let (wake, wakes) = sync_channel(1);
        let (reachable, inner) = (watch::Sender::new(false), shared.clone());
        let heeded = reachable.subscribe();
        let thread = std::thread::Builder::new().name("sync".to_owned());
        shared.checked(Part::Sync, thread.spawn(move || carry(&inner, &wakes, &reachable)));
        tokio::select! {
            () = follow(shared, &mut news, || { let _ = wake.try_send(()); }) => {}
            never = announce(shared, heeded) => match never {},
        }
    }
}

/// Wakes the thread when there may be something for it to do, until the account is gone.
async fn follow(shared: &Shared, news: &mut watch::Receiver<()>, wake: impl Fn()) {
    let (mut settings, mut pause) = (shared.settings.subscribe(), shared.paused_until.subscribe());
    let (mut shelved, paths) = (shared.capture.shelved(), &shared.home.paths);
    let mut forgetting = shared.sync.forgetting.subscribe();
    let stamp = || paths.solstone().metadata().ok().map(|found| Stamp::of(&found));
    let mut seen = stamp();
    while has_server(paths) {
        tokio::select! {
            Ok(()) = shelved.changed() => wake(),
            Ok(()) = settings.changed() => wake(),
            Ok(()) = pause.changed() => wake(),
            Ok(()) = forgetting.changed() => wake(),
            Ok(()) = news.changed() => if std::mem::replace(&mut seen, stamp()) != seen { wake() },
        }
    }
}

fn pause_left(shared: &Shared) -> Option<Duration> {
    let until = (*shared.paused_until.borrow())?;
    until.duration_since(Timestamp::now()).try_into().ok()
}

/// Makes the passes, until nobody is left to wake it.
fn carry(shared: &Shared, wakes: &Receiver<()>, reachable: &watch::Sender<bool>) {
    let (mut schedule, mut retries) = (None, shared.settings.borrow().solstone.clone());
    let mut held_up = false;
    loop {
        let settings = shared.settings.borrow().clone();
        let tend = || -> anyhow::Result<Duration> {
            let schedule = match &mut schedule {
                Some(schedule) => schedule,
                None => schedule.insert(SyncSchedule::new(shared.home.paths.clone(), shared.home.store()?)?),
            };
            if std::mem::replace(&mut retries, settings.solstone.clone()) != retries {
                schedule.hurry();
            }
            // Or a lasting fault would be cleared, and logged again, at every try.
            if !held_up {
                show(shared, schedule, reachable)?;
            }
            if let Some(left) = pause_left(shared) {
                return Ok(left.min(PAUSE_CHECK));
            }
            // New settings may keep what the old ones would remove. Each change also wakes this thread again.
            let go_on = || {
                pause_left(shared).is_none()
                    && *shared.sync.forgetting.borrow() == 0
                    && Arc::ptr_eq(&shared.settings.borrow(), &settings)
            };
            let rest = schedule.tend(&settings, &go_on)?;
            show(shared, schedule, reachable)?;
            schedule.store().rest();
            Ok(rest)
        };
        let tended = contained(tend);
        held_up = tended.is_err();
        let rest = tended.unwrap_or_else(|error| {
            let disconnected = matches!(error.downcast_ref(), Some(Error::NoServer));
            shared.set_problem(Part::Sync, (!disconnected).then(|| format!("sync is held up: {error}")));
            LULL
        });
        if wakes.recv_timeout(rest) == Err(RecvTimeoutError::Disconnected) {
            return shared.set_problem(Part::Sync, None);
        }
    }
}

/// Tells `status` what is wrong, and the events whether to go on.
fn show(shared: &Shared, schedule: &SyncSchedule, reachable: &watch::Sender<bool>) -> Result<(), Error> {
    let (report, refused) = Standing::in_brief(&shared.home.paths, schedule.store())?;
    let refused = (refused > 0).then(|| {
        format!("the solstone server has refused {}; `nisse solstone status` says why", count(refused, "segment"))
    });
    shared.set_problem(Part::Sync, report.problem().or(refused));
    reachable.send_replace(!report.breaker.is_open());
    Ok(())
}

/// Sends status events while capture is on. Each has a thread of the pool to itself, and one is sent at a time.
async fn announce(shared: &Arc<Shared>, mut reachable: watch::Receiver<bool>) -> Infallible {
    let mut recording = shared.capture.recording();
    loop {
        if reachable.wait_for(|reachable| *reachable).await.is_err() {
            return std::future::pending().await;
        }
        let current = recording.borrow_and_update().clone();
        if matches!(current.state, Mode::Off | Mode::Paused) {
            let _ = recording.changed().await;
            continue;
        }
        let event = status_event(&current, &device(&shared.settings.borrow().capture), Timestamp::now());
        let paths = shared.home.paths.clone();
        let send = move || load_account(&paths).is_ok_and(|account| Client::new(account).event(&event).is_ok());
        let arrived = tokio::task::spawn_blocking(send).await.unwrap_or(false);
        tokio::time::sleep(if arrived { HEARTBEAT } else { LULL }).await;
    }
}
