//! The daemon. One async thread senses and keeps the gate, so a freeze never waits for a disk; other threads file,
//! write the journal's spans, record, sync, and run jobs.

mod absence;
mod accessibility;
mod blocked;
mod capture;
mod changes;
mod damage;
mod filing;
mod gate;
mod memory;
mod pause;
mod pulse;
mod remarks;
mod schedule;
mod shared;
mod spans;
mod status;
mod sync;
mod turns;
mod vitals;
mod voice;
mod watchers;

use std::fs::{File, TryLockError};
use std::net::SocketAddr;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use nisse_filing::Inbox;
use nisse_settings::{Settings, open_lock, write_atomically};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

pub(crate) use self::memory::return_memory;
pub use self::pulse::{Beat, Pulse};
pub(crate) use self::schedule::run as run_job;
use self::shared::Part;
pub(crate) use self::shared::Shared;
use self::watchers::WatcherServer;
use crate::notices::note;
use crate::{Home, Service, Token};

/// How long a move or a segment gets to finish at shutdown. One that does not is recovered at the next start.
const GRACE: Duration = Duration::from_secs(8);
/// How long the demo's daemon runs.
pub const DEMO_LIFE: Duration = Duration::from_secs(30 * 60);

/// What this run has in place of the settings.
pub struct Options {
    /// The folders to file, unless empty.
    pub inbox: Vec<PathBuf>,
    /// The API's address.
    pub listen: Option<SocketAddr>,
    /// A chat model to ask.
    pub model: Option<String>,
    /// It is the demo's daemon, which stops by itself.
    pub demo: bool,
}

/// Answers the API's requests on a socket, until it fails or is dropped.
pub trait Server: AsyncFn(TcpListener, Token, Arc<Service>) -> std::io::Result<()> {}
impl<S: AsyncFn(TcpListener, Token, Arc<Service>) -> std::io::Result<()>> Server for S {}

/// Runs until it is told to stop.
pub fn run(home: Home, options: Options, server: impl Server, for_watchers: impl WatcherServer) -> anyhow::Result<()> {
    memory::keep_heap_small();
    // Pictures for a vision model, and capture's newest frames, wait in its memory.
    nisse_work::forbid_core_dumps().context("cannot turn core dumps off")?;
    // Asked now: after an upgrade, the kernel would name the file that was deleted.
    let program = std::env::current_exe().ok();
    let settings = home.settings()?;
    if let Some(address) = options.listen {
        ensure!(address.ip().is_loopback(), "--listen must be a loopback address, such as 127.0.0.1:8010");
    }
    let inboxes = options.inbox.iter().map(|folder| Inbox::new(folder, None).map(|inbox| inbox.folder));
    let inboxes = inboxes.collect::<Result<Vec<_>, _>>()?;
    let _only_one = claim(&home)?;
    let url_file = home.paths.daemon_url();

    // A thread that waits for more work keeps its stack, and its share of the heap.
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().thread_keep_alive(Duration::from_secs(1)).build()?;
    let result = runtime.block_on(live(home, settings, Options { inbox: inboxes, ..options }, server, for_watchers));
    let _ = std::fs::remove_file(&url_file);
    runtime.shutdown_background();
    match result? {
        End::Asked => Ok(()),
        End::Replaced => Err(start_again(program)),
    }
}

/// Why the daemon stops.
enum End {
    Asked,
    /// The database has been restored, or migrated by a newer nisse.
    Replaced,
}

/// Becomes a new daemon with the same process id, since every part holds a connection to the old database, or ids
/// from it. Returns only if that fails.
fn start_again(program: Option<PathBuf>) -> anyhow::Error {
    let program = program.filter(|path| path.exists()).unwrap_or("/proc/self/exe".into());
    let error = Command::new(program).args(std::env::args_os().skip(1)).exec();
    anyhow::Error::new(error).context("cannot start again on the new database; run nisse again")
}

/// Wakes the receivers only for a real change.
fn publish<T: PartialEq>(sender: &watch::Sender<T>, now: T) {
    sender.send_if_modified(|value| {
        let changed = *value != now;
        *value = now;
        changed
    });
}

fn claim(home: &Home) -> anyhow::Result<File> {
    let path = home.paths.daemon_lock();
    let lock = open_lock(&path).with_context(|| format!("cannot open {}", path.display()))?;
    // `nisse status` holds it for an instant, to see whether we do.
    for _ in 0..20 {
        // A killed daemon leaves its address behind, and commands believe that once the lock is held. While it is only
        // shared, no daemon runs and none seems to.
        if lock.try_lock_shared().is_ok() {
            let _ = std::fs::remove_file(home.paths.daemon_url());
        }
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(25)),
            taken => return taken.map(|()| lock).with_context(|| format!("cannot lock {}", path.display())),
        }
    }
    bail!("nisse is already running; `nisse status` says what it is doing")
}

async fn live(
    home: Home,
    settings: Settings,
    options: Options,
    server: impl Server,
    for_watchers: impl WatcherServer,
) -> anyhow::Result<End> {
    let Options { listen, demo, .. } = options;
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let token = home.token()?;
    let address = listen.unwrap_or(settings.web.listen);
    let (shared, wakes) = Shared::new(home, settings, demo)?;
    let listener = bind(&shared, address).await?;
    let changes = changes::Changes::new(&shared);

    let (ended, mut filing) = tokio::sync::oneshot::channel();
    let filing_loop = filing::FilingLoop::new(shared.clone(), options, wakes, changes.subscriber())?;
    std::thread::Builder::new().name("filing".to_owned()).spawn(move || {
        filing_loop.run();
        let _ = ended.send(());
    })?;

    let (mut span_loop, subscriber) = (spans::SpanLoop::default(), changes.subscriber());
    let mut capture_loop = capture::CaptureLoop::default();
    let result = tokio::select! {
        _ = terminate.recv() => Ok(End::Asked),
        _ = interrupt.recv() => Ok(End::Asked),
        () = tokio::time::sleep(DEMO_LIFE), if demo => Ok(End::Asked),
        () = damage::keep(&shared) => Ok(End::Replaced),
        _ = &mut filing => bail!("the filing thread stopped"),
        never = pause::keep(&shared) => match never {},
        never = gate::keep(&shared) => match never {},
        () = schedule::keep(&shared, subscriber) => Ok(End::Replaced),
        never = span_loop.keep(&shared) => match never {},
        never = accessibility::keep(&shared) => match never {},
        never = watchers::keep(&shared, for_watchers) => match never {},
        never = capture_loop.keep(&shared) => match never {},
        never = schedule::follow_folders(&shared) => match never {},
        never = voice::keep(&shared) => match never {},
        never = remarks::keep(&shared) => match never {},
        never = sync::keep(&shared, changes.news()) => match never {},
        never = changes.follow(&shared) => match never {},
        failure = answer(&shared, server, listener, token, listen.is_none().then_some(address)) => failure.map(|()| End::Asked).context("the API stopped"),
    };
    // The port is free from here on, and a command must not send the token to whoever takes it.
    let _ = std::fs::remove_file(shared.home.paths.daemon_url());
    shared.dismiss();
    let remarks = remarks::rest(&shared, Some(crate::remarks::NO_DAEMON));
    let _ = tokio::time::timeout(GRACE, async {
        tokio::join!(filing, span_loop.leave(), capture_loop.leave(&shared), remarks)
    })
    .await;
    result
}

async fn bind(shared: &Shared, address: SocketAddr) -> anyhow::Result<TcpListener> {
    let listener = TcpListener::bind(address).await;
    let listener =
        listener.with_context(|| format!("cannot listen on {address}; choose another with --listen or web.listen"))?;
    let url = format!("http://{}", listener.local_addr()?);
    let file = shared.home.paths.daemon_url();
    write_atomically(&file, url.as_bytes()).with_context(|| format!("cannot write {}", file.display()))?;
    note(format_args!("nisse is listening on {url}"));
    *crate::threads::lock(&shared.url) = Some(url);
    Ok(listener)
}

/// Serves the API. With `configured`, the address came from the settings, and moves when they change.
async fn answer(
    shared: &Arc<Shared>,
    server: impl Server,
    mut listener: TcpListener,
    token: Token,
    mut configured: Option<SocketAddr>,
) -> std::io::Result<()> {
    let (service, mut settings) = (Arc::new(Service::in_daemon(shared)), shared.settings.subscribe());
    loop {
        let moved = async {
            loop {
                let wanted = settings.borrow_and_update().web.listen;
                if configured.is_some_and(|current| current != wanted) {
                    let bound = bind(shared, wanted).await;
                    if let Some(listener) = shared.checked(Part::Listening, bound) {
                        configured = Some(wanted);
                        return listener;
                    }
                } else {
                    shared.set_problem(Part::Listening, None);
                }
                let _ = settings.changed().await;
            }
        };
        listener = tokio::select! {
            ended = server(listener, token.clone(), service.clone()) => return ended,
            listener = moved => listener,
        };
    }
}
