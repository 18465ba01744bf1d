//! While the journal is on, senses what the owner is doing, and has a thread write the spans and the windows' text.

use std::convert::Infallible;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use nisse_journal::{Clocks, HEARTBEAT, Recorder, Scene, SilentBrowser, silent_browser, wanted};
use nisse_sense::{Asking, ClockChanges, Desk, Inhibitors, Listen, Shown, Source, Wanted, Window};
use nisse_sense::{follow_lock, follow_presence, follow_programs, follow_text};
use nisse_store::{Doing, LocalTime};
use tokio::sync::{oneshot, watch};
use tokio::task::JoinSet;

use super::shared::{Part, Shared};
use crate::threads::{contained, lock};

/// Changes that may wait while the database is busy.
const BACKLOG: usize = 256;
/// A film or a call counts as being here for this long without input. Some programs inhibit idleness for ever.
const LONGEST_FILM: Duration = Duration::from_secs(3 * 3600);

enum Seen {
    Nothing,
    Gap(Doing),
    Desk(Desk),
    Text(Box<Window>, Shown),
}

/// A change, and who is waiting for it to be written.
type Change = (Clocks, Seen, Option<oneshot::Sender<()>>);

/// What this loop lets the others know.
#[derive(Default)]
pub struct SpanState {
    present: watch::Sender<bool>,
    sensing: Mutex<Desk>,
    silent_browser: Mutex<Option<SilentBrowser>>,
}

impl SpanState {
    /// Whether the journal finds the owner at the machine.
    pub fn present(&self) -> watch::Receiver<bool> {
        self.present.subscribe()
    }

    /// How windows are sensed, without the windows.
    pub fn sensing(&self) -> Desk {
        lock(&self.sensing).clone()
    }

    pub fn silent_browser(&self) -> Option<SilentBrowser> {
        lock(&self.silent_browser).clone()
    }
}

/// The thread that writes the spans, while there is one.
#[derive(Default)]
pub struct SpanLoop(Option<SyncSender<Change>>);

impl SpanLoop {
    pub async fn keep(&mut self, shared: &Arc<Shared>) -> Infallible {
        let mut settings = shared.settings.subscribe();
        loop {
            let _ = settings.wait_for(|settings| settings.journal.enabled).await;
            let (changes, receiver) = sync_channel(BACKLOG);
            let scribe = shared.clone();
            let thread = std::thread::Builder::new().name("spans".to_owned()).spawn(move || write(&scribe, &receiver));
            shared.checked(Part::Spans, thread);
            tokio::select! {
                never = follow(shared, self.0.insert(changes)) => match never {},
                _ = settings.wait_for(|settings| !settings.journal.enabled) => {}
            }
            shared.spans.present.send_replace(false);
            *lock(&shared.spans.sensing) = Desk::default();
            self.leave().await;
        }
    }

    /// Ends the open span.
    pub async fn leave(&mut self) {
        let (written, done) = oneshot::channel();
        if self.0.take().is_some_and(|changes| changes.try_send((Clocks::now(), Seen::Nothing, Some(written))).is_ok())
        {
            let _ = done.await;
        }
    }
}

async fn follow(shared: &Shared, changes: &SyncSender<Change>) -> Infallible {
    let (to_read, in_front) = (watch::Sender::new(None), Arc::new(Mutex::new(None)));
    let (told, window) = (changes.clone(), in_front.clone());
    let tell = move |shown| {
        if let Some(window) = lock(&window).clone() {
            // If the backlog is full, the text is told again when it next changes.
            let _ = told.try_send((Clocks::now(), Seen::Text(Box::new(window), shown), None));
        }
    };
    // A page is hundreds of answers. In a task of its own, they do not each wake all the daemon's loops.
    let mut reading = JoinSet::new();
    reading.spawn(follow_text(to_read.subscribe(), tell));
    follow_desk(shared, changes, &to_read, &in_front).await
}

/// Also keeps up which window may be read, and what the desktop says of that.
async fn follow_desk(
    shared: &Shared,
    changes: &SyncSender<Change>,
    to_read: &watch::Sender<Option<Wanted>>,
    in_front: &Mutex<Option<Window>>,
) -> Infallible {
    let (mut settings, mut pause) = (shared.settings.subscribe(), shared.paused_until.subscribe());
    let wish =
        |settings: &nisse_settings::Settings| Listen { idle_after: settings.journal.away_after.0, wanted: false };
    let listen = watch::Sender::new(wish(&settings.borrow()));
    let asking = watch::Sender::new(Asking { allowed: settings.borrow().privacy.accessibility, attentive: false });
    let (mut presence, mut desk, mut screen_lock) =
        (follow_presence(listen.subscribe()), follow_programs(asking.subscribe()), follow_lock());
    let (mut clock, mut inhibitors) = (ClockChanges::new().ok(), Inhibitors::new());
    // Since when there has been no input, and whether a film or a call explains that.
    let mut stillness: Option<(Instant, bool)> = None;
    loop {
        let (current, clocks) = (settings.borrow_and_update().clone(), Clocks::now());
        super::publish(&listen, wish(&current));
        let (here, locked, windows) =
            (presence.borrow_and_update().clone(), *screen_lock.borrow_and_update(), desk.borrow_and_update().clone());
        let paused_until = pause.borrow_and_update().filter(|until| *until > clocks.wall);
        stillness = here.idle.then(|| stillness.unwrap_or((Instant::now(), current.gate.respect_inhibitors)));
        if let Some((since, absorbed @ true)) = &mut stillness {
            *absorbed =
                !locked && since.elapsed() < LONGEST_FILM && (here.inhibited || inhibitors.current().await.is_some());
        }
        *lock(&shared.spans.sensing) = Desk { windows: Vec::new(), ..windows.clone() };
        *lock(&shared.spans.silent_browser) = silent_browser(&windows, &current.privacy);
        let seen = match stillness {
            _ if here.source == Source::Terminal => Seen::Nothing,
            _ if paused_until.is_some() => Seen::Gap(Doing::Paused),
            _ if locked => Seen::Gap(Doing::Locked),
            Some((_, false)) => Seen::Gap(Doing::Away),
            _ if windows == Desk::default() => Seen::Nothing,
            _ => Seen::Desk(windows),
        };
        let present = matches!(seen, Seen::Desk(_));
        super::publish(&shared.spans.present, present);
        let is_open = !locked && paused_until.is_none();
        super::publish(&asking, Asking { allowed: current.privacy.accessibility && is_open, attentive: present });
        let shown =
            if let Seen::Desk(desk) = &seen { Some(desk).filter(|_| current.journal.read_screen) } else { None };
        *lock(in_front) = shown.and_then(Desk::focused).cloned();
        super::publish(to_read, shown.and_then(|desk| wanted(desk, &current.privacy)));
        // If the backlog is full, the next heartbeat says the same.
        let _ = changes.try_send((clocks, seen, None));

        let resumes = paused_until.map(|until| until.duration_since(Timestamp::now()).unsigned_abs());
        tokio::select! {
            Ok(()) = desk.changed() => {}
            Ok(()) = presence.changed() => {}
            Ok(()) = screen_lock.changed() => {}
            Ok(()) = pause.changed() => {}
            Ok(()) = settings.changed() => {}
            Some(()) = async { clock.as_mut()?.next().await; Some(()) } => {}
            () = tokio::time::sleep(resumes.unwrap_or(HEARTBEAT).min(HEARTBEAT)) => {}
        }
    }
}

fn write(shared: &Shared, changes: &Receiver<Change>) {
    let (mut recorder, mut store) = (Recorder::default(), None);
    for (clocks, seen, waiting) in changes {
        let settings = shared.settings.borrow().clone();
        let written = contained(|| {
            let store = match &mut store {
                Some(store) => store,
                None => store.insert(shared.home.store()?),
            };
            let activity = match seen {
                Seen::Text(window, shown) => {
                    let at = LocalTime::new(clocks.wall, &TimeZone::system());
                    shared.jobs.journal(store, &settings, &shared.crew).note_text(at, &window, &shown)?;
                    store.drop_caches();
                    return Ok(());
                }
                Seen::Nothing => None,
                Seen::Gap(gap) => Some(gap.into()),
                Seen::Desk(desk) => {
                    let scene = Scene::of(&desk, &settings.privacy);
                    shared.jobs.memory.witness(&scene, clocks.wall);
                    Some(scene.activity)
                }
            };
            recorder.observe(store, activity, clocks, settings.journal.away_after.0, &TimeZone::system())?;
            store.drop_caches();
            Ok(())
        });
        shared.checked(Part::Spans, written.map_err(|error| format!("the journal has a gap, as {error}")));
        drop(waiting);
    }
}
