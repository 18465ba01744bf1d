//! Keeps the recorder's thread while capture is on, and finishes what a crash left open.

use std::cell::Cell;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use nisse_capture::{Controls, Event, Mode, Recording, Shelf, Waiting};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio::task::{JoinHandle, spawn_blocking};

use super::shared::{Part, Shared};
use crate::threads::lock;

/// The wait before a recorder that has failed is started again.
const RESTART: Duration = Duration::from_secs(10);

/// What this loop lets the others know and ask.
#[derive(Default)]
pub struct CaptureState {
    recording: watch::Sender<Recording>,
    shelved: watch::Sender<u64>,
    /// The way to the recorder, while there is one.
    cutter: Mutex<Option<mpsc::Sender<Waiting>>>,
}

impl CaptureState {
    pub fn recording(&self) -> watch::Receiver<Recording> {
        self.recording.subscribe()
    }

    /// Goes up with each segment that becomes whole.
    pub fn shelved(&self) -> watch::Receiver<u64> {
        self.shelved.subscribe()
    }

    /// Ends the open segment, if there is one, and waits until it is on the shelf.
    pub fn cut_segment(&self) {
        let (waiting, shelved) = std::sync::mpsc::channel();
        let cutter = lock(&self.cutter).clone();
        if cutter.is_some_and(|cutter| cutter.blocking_send(waiting).is_ok()) {
            let _ = shelved.recv_timeout(Duration::from_secs(30));
        }
    }
}

/// The recorder's thread, while there is one.
#[derive(Default)]
pub struct CaptureLoop(Option<JoinHandle<std::io::Result<()>>>);

impl CaptureLoop {
    pub async fn keep(&mut self, shared: &Arc<Shared>) -> Infallible {
        tokio::spawn(recover(shared.clone()));
        tokio::spawn(tell_of_silence(shared.clone()));
        let mut settings = shared.settings.subscribe();
        loop {
            let _ = settings.wait_for(|settings| settings.capture.enabled).await;
            let (cutter, cuts) = mpsc::channel(8);
            *lock(&shared.capture.cutter) = Some(cutter);
            let controls = Controls { settings: settings.clone(), paused_until: shared.paused_until.subscribe(), cuts };
            let (inner, runtime) = (shared.clone(), Handle::current());
            let thread = self.0.insert(spawn_blocking(move || {
                let announced = Cell::new(false);
                nisse_capture::record(inner.home.paths.clone(), controls, |event| {
                    hear(&inner, &runtime, &announced, event)
                })
            }));
            let failure = tokio::select! {
                ended = thread => Some(ended.unwrap_or_else(|panic| Err(panic.into()))),
                _ = settings.wait_for(|settings| !settings.capture.enabled) => None,
            };
            self.0.take_if(|_| failure.is_some());
            self.leave(shared).await;
            if let Some(failure) = failure {
                shared.capture.recording.send_replace(Recording::default());
                shared.checked(Part::Capture, failure.map_err(|error| format!("capture has stopped: {error}")));
                tokio::time::sleep(RESTART).await;
            }
        }
    }

    /// Ends the open segment, and the recorder.
    pub async fn leave(&mut self, shared: &Shared) {
        *lock(&shared.capture.cutter) = None;
        if let Some(thread) = &mut self.0 {
            let _ = thread.await;
        }
        self.0 = None;
    }
}

impl Shared {
    fn tell_of_segment(&self) {
        self.capture.shelved.send_modify(|count| *count += 1);
        self.schedule.wake();
    }
}

fn hear(shared: &Shared, runtime: &Handle, announced: &Cell<bool>, event: Event) {
    let notify = |title: &'static str, body: String| {
        runtime.spawn(async move { nisse_sense::notify(title, &body).await });
    };
    match event {
        Event::Shelved => shared.tell_of_segment(),
        Event::Refused => {
            // So that a restart does not ask either.
            if nisse_settings::set(&shared.home.paths.config_file(), "capture.video", "false").is_err() {
                tracing::warn!("cannot turn capture.video off");
            }
            let again = "You declined to share it. `nisse config set capture.video true` asks again.";
            notify("nisse does not record the screen", again.to_owned());
        }
        Event::Status(now) => {
            shared.set_problem(Part::Capture, now.problem.clone());
            let was = shared.capture.recording.send_replace(now.clone());
            if (was.state, &was.reason) != (now.state, &now.reason) {
                shared.bridge.stir();
            }
            if now.state == Mode::Stopped && was.state != now.state {
                notify("nisse's capture has stopped", now.reason.clone());
            }
            // There may be no tray to show it.
            if now.since.is_some() && !announced.replace(true) {
                notify("nisse's capture is on", "`nisse pause` or `nisse disable capture` stops it.".to_owned());
            } else if now.has_ceased() {
                announced.set(false);
            }
        }
    }
}

/// Plasma decides when a share starts, so that is when to ask.
async fn tell_of_silence(shared: Arc<Shared>) {
    let mut recording = shared.capture.recording();
    while recording.wait_for(|now| now.state == Mode::Screencast).await.is_ok() {
        let is_silent = nisse_sense::sharing_silences_notifications().await;
        shared.set_problem(Part::Notifications, is_silent.then(|| nisse_capture::SHARING_SILENCES.to_owned()));
        let _ = recording.wait_for(|now| now.state != Mode::Screencast).await;
        shared.set_problem(Part::Notifications, None);
    }
}

/// At the start, and whenever capture goes on after a stop: a full disk may leave a segment open, or without its row.
async fn recover(shared: Arc<Shared>) {
    let mut recording = shared.capture.recording();
    loop {
        let again_in = finish_leftovers(&shared).await;
        let resumed = async {
            let _ = recording.wait_for(|now| now.state == Mode::Stopped).await;
            let _ = recording.wait_for(|now| now.state != Mode::Stopped).await;
        };
        tokio::select! {
            () = resumed => {}
            () = tokio::time::sleep(again_in.unwrap_or_default() + Duration::from_secs(1)), if again_in.is_some() => {}
        }
    }
}

/// Says when to look again.
async fn finish_leftovers(shared: &Arc<Shared>) -> Option<Duration> {
    let inner = shared.home.paths.captures().exists().then(|| shared.clone())?;
    let recovered = spawn_blocking(move || {
        let recovered = nisse_capture::recover(&inner.home.paths);
        Shelf::new(&inner.home.paths).take_stock(&inner.home.store()?)?;
        anyhow::Ok(recovered?)
    });
    let recovered = recovered.await.ok()?;
    shared.tell_of_segment();
    let recovered = recovered.map_err(|error| format!("cannot finish a segment that was left open: {error}"));
    shared.checked(Part::Recovery, recovered).map_or(Some(60 * RESTART), |recovered| recovered.again_in)
}
