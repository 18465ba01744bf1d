//! A private folder that appears whole or not at all.

use std::fmt::Display;
use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, bail, ensure};
use tempfile::TempDir;

/// A signal has asked for the end. Dying at once would leave private text in the draft.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

extern "C" fn interrupt(_: libc::c_int) {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

fn carry_on() -> anyhow::Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "it was interrupted");
    Ok(())
}

/// A draft beside the folder that it will become. Dropping it removes it.
pub struct Folder {
    draft: TempDir,
    target: PathBuf,
}

/// A file in it.
pub struct Out(BufWriter<File>);

impl Out {
    pub fn line(&mut self, line: impl Display) -> anyhow::Result<()> {
        carry_on()?;
        Ok(writeln!(self.0, "{line}")?)
    }
}

impl Folder {
    pub fn begin(target: &Path) -> anyhow::Result<Self> {
        let target = target.canonicalize().or_else(|_| std::path::absolute(target))?;
        let (shown, parent) = (target.display(), target.parent().unwrap_or(&target));
        match target.read_dir().map(|mut entries| entries.next()) {
            Ok(Some(_)) => bail!("{shown} is not empty; name a new or an empty folder"),
            Ok(None) => {
                // The draft takes its place, which a mount point refuses and a shell that stands there does not see.
                let in_use = target.metadata()?.dev() != parent.metadata()?.dev()
                    || std::env::current_dir().is_ok_and(|here| here == target);
                ensure!(!in_use, "{shown} is a mount point or the current folder; name a new folder inside it");
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => bail!("cannot export into {shown}: {error}; name a new or an empty folder"),
        }
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            // SAFETY: the handler only stores to an atomic. A signal that was ignored, as under nohup, stays so.
            unsafe {
                if libc::signal(signal, interrupt as *const () as libc::sighandler_t) == libc::SIG_IGN {
                    libc::signal(signal, libc::SIG_IGN);
                }
            }
        }
        let private = Permissions::from_mode(0o700);
        let draft = tempfile::Builder::new().prefix("nisse-export-unfinished-").permissions(private).tempdir_in(parent);
        let draft = draft.with_context(|| format!("cannot make a folder in {}; name another", parent.display()))?;
        Ok(Self { draft, target })
    }

    pub fn write(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut Out) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let name = name.as_ref();
        let written = self.place(name).and_then(|path| {
            let mut out = Out(BufWriter::new(create(&path)?));
            fill(&mut out)?;
            Ok(out.0.flush()?)
        });
        written.with_context(|| format!("cannot write {}", self.target.join(name).display()))
    }

    /// Links a file in, or else copies it. Says whether it was still there.
    pub fn adopt(&self, file: &Path, name: &Path) -> anyhow::Result<bool> {
        let path = self.place(name)?;
        let copy = |_| File::open(file).and_then(|mut source| io::copy(&mut source, &mut create(&path)?)).map(drop);
        match fs::hard_link(file, &path).or_else(copy) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            other => other.map(|()| true).with_context(|| format!("cannot copy {}", file.display())),
        }
    }

    /// Puts it on the disk, and then in place. A rename cannot replace a file, or a folder that holds anything.
    pub fn finish(mut self) -> anyhow::Result<PathBuf> {
        let draft = File::open(self.draft.path())?;
        // SAFETY: the descriptor is open.
        let synced = match unsafe { libc::syncfs(draft.as_raw_fd()) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        };
        carry_on().context("nothing was exported")?;
        let placed = synced.and_then(|()| fs::rename(self.draft.path(), &self.target));
        placed.with_context(|| format!("nothing was exported, as {} could not be made", self.target.display()))?;
        self.draft.disable_cleanup(true);
        Ok(self.target)
    }

    /// Makes the folders for a file.
    fn place(&self, name: &Path) -> anyhow::Result<PathBuf> {
        carry_on()?;
        ensure!(name.components().all(|part| matches!(part, Component::Normal(_))), "{name:?} is not a plain name");
        let path = self.draft.path().join(name);
        DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap_or(&path))?;
        Ok(path)
    }
}

fn create(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o600).open(path)
}
