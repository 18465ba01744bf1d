//! Knows when the owner's folders need another look.
//!
//! Each look leaves the kernel watching the folders that it went through. The first change ends that, and the next
//! absence brings a new look. So a tree costs nothing while it is still, and one wake however busy it is.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use inotify::{Inotify, WatchMask};
use nisse_filing::{Ledger, Scan};
use nisse_settings::{Folders, Paths, Settings};
use nisse_work::Crew;
use tokio::io::unix::AsyncFd;
use tokio::sync::Notify;

use crate::threads::lock;

/// The time between two looks: where every change is announced, and where some may not be.
const WATCHED: Duration = Duration::from_secs(24 * 3600);
const UNWATCHED: Duration = Duration::from_secs(3600);
/// Looking takes at most one part in so many of the time, however often a tree changes.
const THRIFT: u32 = 50;
/// Of the watches that the kernel allows a user, nisse takes one in so many. Editors and sync tools need the rest.
const SHARE: usize = 4;

#[derive(Default)]
pub struct FolderWatch {
    last: Mutex<Option<Look>>,
    /// Watches that the daemon has yet to take.
    handed: Mutex<Option<Inotify>>,
    has_new: Notify,
}

struct Look {
    settings: Folders,
    began: Instant,
    took: Duration,
    has_changed: bool,
    is_watched: bool,
}

impl FolderWatch {
    /// How long until the next look is due; none if there is no folder.
    pub fn due_in(&self, settings: &Settings) -> Option<Duration> {
        let last = lock(&self.last);
        let Some(look) = last.as_ref().filter(|look| look.settings == settings.folders) else {
            return (last.is_some() || !settings.folders.paths.is_empty()).then_some(Duration::ZERO);
        };
        let pause = match (look.has_changed, look.is_watched) {
            (true, _) => look.took * THRIFT,
            (false, true) => WATCHED,
            (false, false) => UNWATCHED,
        };
        (!settings.folders.paths.is_empty()).then(|| pause.saturating_sub(look.began.elapsed()))
    }

    pub fn look(&self, paths: &Paths, settings: &Settings, crew: &Crew) -> Result<Scan, nisse_filing::Error> {
        let allowed = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").unwrap_or_default();
        let (mut left, inotify) = (allowed.trim().parse().unwrap_or(0) / SHARE, Inotify::init().ok());
        let (began, clock, mut is_watched) = (Instant::now(), crew.clock(), true);
        let changes =
            WatchMask::CREATE | WatchMask::CLOSE_WRITE | WatchMask::MOVE | WatchMask::DELETE | WatchMask::MOVE_SELF;
        let mut watch = |folder: &Path| {
            is_watched &= left > 0 && inotify.as_ref().is_some_and(|it| it.watches().add(folder, changes).is_ok());
            left = left.saturating_sub(1);
        };
        let scan = Ledger::open(paths)?.scan_folders(crew, &mut watch)?;
        // Another machine's changes to a network's disk are not announced.
        let is_remote = settings
            .folders
            .paths
            .iter()
            .filter_map(|folder| folder.path())
            .any(|top| nisse_sense::mounts::is_remote(&top));
        let (took, is_watched) = (crew.clock() - clock, is_watched && !scan.is_incomplete && !is_remote);
        *lock(&self.last) =
            Some(Look { settings: settings.folders.clone(), began, took, has_changed: false, is_watched });
        *lock(&self.handed) = inotify.filter(|_| !settings.folders.paths.is_empty());
        self.has_new.notify_one();
        Ok(scan)
    }

    /// Returns at the first change after a look.
    pub async fn change(&self) {
        loop {
            // SAFETY: an `Inotify` owns its one descriptor for as long as it lives.
            let watches = lock(&self.handed).take().and_then(|inotify| unsafe { AsyncFd::register(inotify) }.ok());
            let has_changed = tokio::select! {
                Some(_) = async { watches.as_ref()?.readable().await.ok() } => true,
                () = self.has_new.notified() => false,
            };
            // Closing thousands of watches takes a while, and this thread keeps the gate.
            tokio::task::spawn_blocking(move || drop(watches));
            if has_changed {
                lock(&self.last).iter_mut().for_each(|look| look.has_changed = true);
                return;
            }
        }
    }
}
