//! Hears from the kernel when an inbox, the screenshots folder, the settings file or the solstone account changes.

use std::convert::Infallible;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use inotify::{Inotify, WatchMask, Watches};
use tokio::io::unix::AsyncFd;
use tokio::sync::watch;

use super::shared::{Part, Shared};

/// Lets a burst of changes, such as an editor's save, finish before anything looks.
const PAUSE: Duration = Duration::from_millis(150);
/// How often to look where there is no inotify, as when the owner's instances are used up.
const POLL: Duration = Duration::from_secs(10);

pub struct Changes(Option<AsyncFd<Inotify>>, watch::Sender<()>);

/// Adds folders to those that are heard.
#[derive(Clone)]
pub struct Subscriber(Option<Watches>);

impl Subscriber {
    /// Subscribing twice does no harm, and follows a folder that was made anew. Writes are heard only when they
    /// end, or a download would wake us thousands of times. On failure, the filing thread's slow round still comes.
    pub fn subscribe(&mut self, folder: &Path) {
        let arrivals = WatchMask::CREATE | WatchMask::CLOSE_WRITE | WatchMask::ATTRIB | WatchMask::MOVE;
        if let Some(watches) = &mut self.0
            && let Err(error) =
                watches.add(folder, arrivals | WatchMask::DELETE | WatchMask::DELETE_SELF | WatchMask::MOVE_SELF)
        {
            tracing::warn!(%error, "cannot follow the changes in a folder");
        }
    }
}

impl Changes {
    pub fn new(shared: &Shared) -> Self {
        // SAFETY: an `Inotify` owns its one descriptor for as long as it lives.
        let inotify = Inotify::init().and_then(|inotify| Ok(unsafe { AsyncFd::register(inotify) }?));
        let inotify = inotify.map_err(|error| format!("new files are noticed late, as inotify failed: {error}"));
        Self(shared.checked(Part::Inotify, inotify), watch::Sender::new(()))
    }

    /// Changes whenever anything may have.
    pub fn news(&self) -> watch::Receiver<()> {
        self.1.subscribe()
    }

    pub fn subscriber(&self) -> Subscriber {
        Subscriber(self.0.as_ref().map(|inotify| inotify.get_ref().watches()))
    }

    pub async fn follow(mut self, shared: &Arc<Shared>) -> Infallible {
        let file = shared.home.paths.config_file();
        let mut written = None;
        loop {
            // The file may be a link, and then it is edited in another folder.
            let real = file.canonicalize().unwrap_or_else(|_| file.clone());
            [file.parent(), real.parent()].into_iter().flatten().for_each(|folder| self.subscriber().subscribe(folder));
            let stamp = file.metadata().ok().map(|found| nisse_store::Stamp::of(&found));
            if stamp.is_some() && std::mem::replace(&mut written, stamp) != stamp {
                shared.fresh_settings();
            }
            self.subscriber().subscribe(&shared.home.paths.solstone());
            self.1.send_replace(());
            shared.filing.wake();
            shared.schedule.wake();
            if self.next().await.is_none() {
                tokio::time::sleep(POLL).await;
            }
        }
    }

    /// Waits for changes, and discards them: whatever they were, the answer is to look again.
    async fn next(&mut self) -> Option<()> {
        let mut ready = self.0.as_mut()?.readable_mut().await.ok()?;
        tokio::time::sleep(PAUSE).await;
        let mut buffer = [0; 4096];
        while let Ok(read) = ready.try_io(|inotify| inotify.get_mut().read_events(&mut buffer).map(drop)) {
            read.or_else(|error| if error.kind() == io::ErrorKind::Interrupted { Ok(()) } else { Err(error) }).ok()?;
        }
        Some(())
    }
}
