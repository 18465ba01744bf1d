//! Where nisse keeps its own files.

use std::fs::{DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

/// The folders of one nisse.
///
/// Locks live beside the database, not in `XDG_RUNTIME_DIR`: a service and an SSH login must agree on them.
#[derive(Clone, Debug)]
pub struct Paths {
    config: PathBuf,
    data: PathBuf,
    state: PathBuf,
}

impl Paths {
    /// Under `NISSE_HOME` if it is set, and otherwise in the XDG folders.
    pub fn discover() -> io::Result<Self> {
        if let Some(home) = Self::chosen_home()? {
            return Ok(Self::under(&home));
        }
        let ours = |base: Option<PathBuf>| {
            base.map(|base| base.join("nisse")).ok_or_else(|| io::Error::other("no home folder; set NISSE_HOME"))
        };
        Ok(Self { config: ours(dirs::config_dir())?, data: ours(dirs::data_dir())?, state: ours(dirs::state_dir())? })
    }

    /// `NISSE_HOME` as an absolute path, if it is set.
    pub fn chosen_home() -> io::Result<Option<PathBuf>> {
        std::env::var_os("NISSE_HOME").filter(|home| !home.is_empty()).map(std::path::absolute).transpose()
    }

    /// Everything under one folder.
    pub fn under(home: &Path) -> Self {
        Self { config: home.to_owned(), data: home.join("data"), state: home.join("state") }
    }

    /// Makes the folders, readable by the owner alone.
    pub fn create(&self) -> io::Result<()> {
        [&self.config, &self.data, &self.state, &self.solstone()].into_iter().try_for_each(|folder| {
            let made = DirBuilder::new().recursive(true).mode(0o700).create(folder);
            made.map_err(|error| io::Error::new(error.kind(), format!("cannot make {}: {error}", folder.display())))
        })
    }

    /// All that nisse keeps lies in these.
    pub fn folders(&self) -> [&Path; 3] {
        [&self.config, &self.data, &self.state]
    }

    /// The settings.
    pub fn config_file(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    /// The folder that holds the database and the journal.
    pub fn data(&self) -> &Path {
        &self.data
    }

    /// The database.
    pub fn database(&self) -> PathBuf {
        self.data.join("nisse.db")
    }

    /// Held by whoever is moving a file.
    pub fn move_lock(&self) -> PathBuf {
        self.data.join("moves.lock")
    }

    /// The folder of the journal's Markdown files.
    pub fn journal(&self) -> PathBuf {
        self.data.join("journal")
    }

    /// Held by whoever is writing those files, or forgetting.
    pub fn journal_lock(&self) -> PathBuf {
        self.data.join("journal.lock")
    }

    /// The folder of capture's segments.
    pub fn captures(&self) -> PathBuf {
        self.data.join("captures")
    }

    /// Where the disk that holds that folder is mounted, if it has one of its own.
    pub fn captures_disk(&self) -> PathBuf {
        self.data.join("captures.mount")
    }

    /// The dashboard's open sessions.
    pub fn sessions(&self) -> PathBuf {
        self.state.join("sessions.json")
    }

    /// How the embedded model's files looked when their checksums were last compared, and the result.
    pub fn model_check(&self) -> PathBuf {
        self.state.join("model-check.json")
    }

    /// The same of the reranking model.
    pub fn reranker_check(&self) -> PathBuf {
        self.state.join("reranker-check.json")
    }

    /// The same of the reading model.
    pub fn reader_check(&self) -> PathBuf {
        self.state.join("reader-check.json")
    }

    /// The same of the picture model.
    pub fn picture_model_check(&self) -> PathBuf {
        self.state.join("picture-model-check.json")
    }

    /// It is there while the desktop's accessibility support is on because nisse turned it on.
    pub fn accessibility_mark(&self) -> PathBuf {
        self.state.join("accessibility-was-off")
    }

    /// What lets capture share the screen again without asking.
    pub fn screencast_consent(&self) -> PathBuf {
        self.state.join("screencast.json")
    }

    /// The solstone server's address, and the key or the certificate for it.
    pub fn solstone_account(&self) -> PathBuf {
        self.solstone().join("account.json")
    }

    /// The folder of that file. The daemon hears of every change in it.
    pub fn solstone(&self) -> PathBuf {
        self.data.join("solstone")
    }

    /// How sync has fared.
    pub fn solstone_report(&self) -> PathBuf {
        self.state.join("solstone.json")
    }

    /// Held by whoever is making a pass of sync.
    pub fn solstone_lock(&self) -> PathBuf {
        self.data.join("solstone.lock")
    }

    /// The names of the folders that have been taken from solstone-linux.
    pub fn solstone_imports(&self) -> PathBuf {
        self.data.join("imported.txt")
    }

    /// Held by the daemon while it runs.
    pub fn daemon_lock(&self) -> PathBuf {
        self.data.join("daemon.lock")
    }

    /// The running daemon's address.
    pub fn daemon_url(&self) -> PathBuf {
        self.state.join("url")
    }

    /// Held by the process of the figure and the tray icon.
    pub fn companion_lock(&self) -> PathBuf {
        self.data.join("companion.lock")
    }

    /// Where the figure stands, and the last command that it showed.
    pub fn companion_memory(&self) -> PathBuf {
        self.state.join("companion.json")
    }

    /// Held by the process of the virtual machine's overlay.
    pub fn overlay_lock(&self) -> PathBuf {
        self.data.join("overlay.lock")
    }

    /// The password of the virtual machine's VNC server, as one line, if it has one.
    pub fn vnc_password(&self) -> PathBuf {
        self.state.join("vnc-password")
    }

    /// The remarks' live state, for other programs.
    pub fn remarks_state(&self) -> PathBuf {
        self.state.join("remarks.json")
    }

    /// The narrower token, for the bridge.
    pub fn bridge_token(&self) -> PathBuf {
        self.state.join("bridge-token")
    }

    /// The API's bearer token.
    pub fn token(&self) -> PathBuf {
        self.state.join("token")
    }
}

/// The desktop's downloads folder, if there is one.
pub fn downloads_folder() -> Option<PathBuf> {
    let home = dirs::home_dir()?;
    // xdg-user-dirs points a removed folder at the home folder itself, which must never become an inbox.
    let named = dirs::download_dir().filter(|folder| *folder != home);
    Some(named.unwrap_or_else(|| home.join("Downloads"))).filter(|folder| folder.is_dir())
}

/// Replaces one of nisse's own files, so that a reader sees the old content or the new. The file is 0600.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    // A settings file is often a link into a repository of dotfiles, and should stay one.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// The same without waiting for the disk, for a file with one writer that a power cut may cost.
pub fn write_view(path: &Path, content: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("draft");
    File::options().write(true).create(true).truncate(true).mode(0o600).open(&draft)?.write_all(content)?;
    std::fs::rename(draft, path)
}

/// Opens a file that serves only as a lock, making it 0600 if it is new.
pub fn open_lock(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).mode(0o600).open(path)
}
