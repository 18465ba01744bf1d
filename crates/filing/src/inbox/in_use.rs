//! Finds out whether any program has a file open.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use nisse_work::WORKER_NAME;

use crate::content::open;
use crate::skip::Skip;

const F_SETSIG: libc::c_int = 10;

/// NFS, CIFS and SMB2 refuse a lease whenever their server has not delegated the file, open or not.
const NETWORK_FILESYSTEMS: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];

/// How long one reading of `/proc` serves.
const FRESH_FOR: Duration = Duration::from_secs(2);

/// The kernel grants a write lease only on a file that nobody else has open or mapped, which answers in
/// microseconds. `/proc` is read only to name the program, or where there are no leases.
#[derive(Default)]
pub(crate) struct OpenFiles {
    seen: Option<(Instant, HashMap<PathBuf, Option<String>>)>,
}

/// Whether a file is open.
pub(crate) enum Usage {
    Closed,
    /// In this program, where that can be seen.
    Open(Option<String>),
    /// The kernel tells only a file's owner, and a network's disk knows only of this machine.
    Unknown,
}

impl OpenFiles {
    pub(crate) fn usage(&mut self, path: &Path) -> Usage {
        let Ok(file) = open(path) else { return Usage::Unknown };
        let Err(refusal) = try_lease(&file) else { return Usage::Closed };
        let remote = rustix::fs::fstatfs(&file).is_ok_and(|found| NETWORK_FILESYSTEMS.contains(&(found.f_type as u32)));
        let certain = refusal.kind() == io::ErrorKind::WouldBlock && !remote;
        self.seen.take_if(|(at, _)| at.elapsed() > FRESH_FOR);
        let program = self.seen.get_or_insert_with(|| (Instant::now(), read_proc())).1.get(path).cloned();
        match program {
            Some(Some(program)) => Usage::Open(Some(program)),
            // Asked again, since a thumbnailer or a virus scanner is done in a moment.
            _ if certain && try_lease(&file).is_ok() => Usage::Closed,
            None if certain => Usage::Open(None),
            _ => Usage::Unknown,
        }
    }

    /// Why a file must not be filed. Where nothing is known of one of the owner's, a rename can still do no harm.
    pub(crate) fn reason(&mut self, path: &Path) -> Option<Skip> {
        match self.usage(path) {
            Usage::Closed => None,
            Usage::Open(program) => Some(Skip::Open(program)),
            Usage::Unknown => is_another_users(path).then_some(Skip::OtherUsers),
        }
    }
}

/// On a disk that has no owners, such as Windows', every file and folder is shown as one user's.
fn is_another_users(path: &Path) -> bool {
    let owner = |path: &Path| path.metadata().ok().map(|found| found.uid());
    let (me, folders) = (rustix::process::geteuid().as_raw(), path.parent().and_then(owner));
    owner(path).is_some_and(|owner| owner != me && Some(owner) != folders)
}

fn try_lease(file: &File) -> io::Result<()> {
    // Whoever opens the file during the lease signals us, by default with a fatal SIGIO. SIGURG is ignored.
    for (request, value) in
        [(F_SETSIG, libc::SIGURG), (libc::F_SETLEASE, libc::F_WRLCK), (libc::F_SETLEASE, libc::F_UNLCK)]
    {
        // SAFETY: each request takes one integer, and the descriptor is open.
        if unsafe { libc::fcntl(file.as_raw_fd(), request, value) } == -1 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// The files that other visible processes have open, with each program's name; none where only nisse's own workers,
/// which cannot write, have them.
fn read_proc() -> HashMap<PathBuf, Option<String>> {
    let mut open_files = HashMap::new();
    let is_other = |name: &str| name.parse().is_ok_and(|pid: u32| pid != std::process::id());
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    for process in processes.filter(|entry| entry.file_name().to_str().is_some_and(is_other)).map(|entry| entry.path())
    {
        let Ok(descriptors) = fs::read_dir(process.join("fd")) else { continue };
        let program = fs::read_to_string(process.join("comm")).unwrap_or_default().trim().to_owned();
        let targets = descriptors.flatten().filter_map(|descriptor| fs::read_link(descriptor.path()).ok());
        for target in targets.filter(|target| target.is_absolute()) {
            let holder: &mut Option<String> = open_files.entry(target).or_default();
            if program != WORKER_NAME.to_string_lossy() {
                *holder = Some(program.clone());
            }
        }
    }
    open_files
}
