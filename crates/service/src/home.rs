//! One nisse's own files, opened.

use std::process::Command;

use anyhow::Context;
use nisse_filing::{Filer, Ledger, Setup, Workers};
use nisse_models::EMBEDDING_MODEL;
use nisse_settings::{Paths, Settings};
use nisse_store::{Backups, RunKind, Store};
use nisse_work::{Crew, Priority};
use tracing::level_filters::LevelFilter;

use crate::{Token, myself};

/// How the workers that file and chat are started.
pub const WORKERS: Workers = Workers { reader: || worker(&[]), messenger: || worker(&["chat"]) };
pub const JOURNAL_WORKERS: nisse_journal::Workers =
    nisse_journal::Workers { camera: || worker(&["camera"]), messenger: WORKERS.messenger };

/// One nisse's own files.
#[derive(Clone)]
pub struct Home {
    /// Where they are.
    pub paths: Paths,
    /// Nothing is written through it.
    pub(crate) is_read_only: bool,
}

impl Home {
    /// This user's, restored or upgraded if they need it.
    pub fn open() -> anyhow::Result<Self> {
        let home = Self::at(Paths::discover()?)?;
        if crate::mending::is_plainly_damaged(&home) {
            crate::mending::mend_beside_daemon(&home)?;
        }
        // Undo must work even where this cannot, as on a full disk.
        if let Err(error) = crate::upgrading::redact_if_owed(&home) {
            crate::notices::note(format_args!(
                "nisse: secrets may remain in what an earlier version stored, as {error:#}"
            ));
        }
        if let Err(error) = crate::accessibility::keep_earlier_promise(&home) {
            tracing::warn!(%error, "cannot note that Chrome stays out");
        }
        Ok(home)
    }

    /// Those at `paths`, as they are.
    pub fn at(paths: Paths) -> anyhow::Result<Self> {
        paths.create()?;
        Ok(Self { paths, is_read_only: false })
    }

    /// The same files, for a caller that has promised to change nothing. What waits to be indexed or followed then waits
    /// for the daemon.
    pub fn read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    /// The settings, or the first mistake in them.
    pub fn settings(&self) -> Result<Settings, nisse_settings::Error> {
        Settings::load(&self.paths.config_file())
    }

    /// All of the settings that is right, for work that a mistake in them must not stop.
    pub fn settings_in_force(&self) -> Settings {
        Settings::in_force(&self.paths.config_file(), &Settings::default()).0
    }

    /// The database's backups.
    pub fn backups(&self) -> Backups {
        Backups::of(&self.paths.database())
    }

    /// A new connection to the database.
    pub fn store(&self) -> nisse_store::Result<Store> {
        let store = Store::open(&self.paths.database())?;
        self.prepare(&store)?;
        Ok(store)
    }

    fn prepare(&self, store: &Store) -> nisse_store::Result<()> {
        if self.is_read_only { store.forbid_writes() } else { store.expect_vectors_of(EMBEDDING_MODEL.repository) }
    }

    /// The ledger, with anything that a crash left half done finished. Where that cannot be written down, as on a
    /// full disk, the ledger can still be read, and the next move tries again.
    pub fn ledger(&self) -> Result<Ledger, nisse_filing::Error> {
        let ledger = Ledger::open(&self.paths)?;
        self.prepare(ledger.store())?;
        if !self.is_read_only && ledger.recover().is_err() {
            tracing::warn!("cannot finish an earlier move");
        }
        Ok(ledger)
    }

    pub(crate) fn filer(&self, crew: Crew, kind: RunKind) -> Result<Filer, nisse_filing::Error> {
        Ok(Filer::new(self.ledger()?, crew, kind, WORKERS))
    }

    /// One that looks at an inbox as the daemon does, while the owner waits.
    pub(crate) fn filer_in_absence(&self) -> Result<Filer, nisse_filing::Error> {
        self.filer(Crew::new(Priority::Normal), RunKind::Absence)
    }

    /// For work that the owner is waiting for.
    pub fn filer_for_now(&self) -> Result<Filer, nisse_filing::Error> {
        self.filer(Crew::new(Priority::Normal), RunKind::Tidy)
    }

    /// The owner's token for the API.
    pub fn token(&self) -> anyhow::Result<Token> {
        token_at(&self.paths.token())
    }

    /// The token that opens only the bridge.
    pub fn bridge_token(&self) -> anyhow::Result<Token> {
        token_at(&self.paths.bridge_token())
    }
}

/// How files are judged, with those of the models that are at hand.
pub fn setup(settings: Settings, dry_run: bool) -> Setup {
    let model = crate::embedding::find(&settings.embedding).ok().flatten();
    let picture_model = crate::pictures::find(&settings.pictures).ok().flatten();
    Setup { settings, model, picture_model, dry_run }
}

fn token_at(file: &std::path::Path) -> anyhow::Result<Token> {
    Token::load(file).with_context(|| format!("cannot use {}", file.display()))
}

pub fn worker(options: &[&str]) -> Command {
    let mut command = myself(&[&["worker"], options].concat());
    command.args((LevelFilter::current() >= LevelFilter::DEBUG).then_some("--verbose"));
    command
}
