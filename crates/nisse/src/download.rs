//! Downloads a model, here or in a worker.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow};
use nisse_models::EMBEDDING_MODEL;
use nisse_models::pictures::PICTURE_MODEL;
use nisse_work::{Crew, Pool};
use serde::{Deserialize, Serialize};

use crate::home::worker;
use crate::terminal::{note, progress_bar};

/// A download that takes longer goes on at the next try.
const DOWNLOAD_TIME: Duration = Duration::from_secs(3600);

#[derive(Serialize, Deserialize)]
pub enum Download {
    Embedding,
    Pictures,
    /// A Whisper model, by its name.
    Speech(String),
}

impl Download {
    /// Gives the model's folder, with a progress bar if it is not there yet.
    pub fn now(&self) -> anyhow::Result<PathBuf> {
        let mut bar = None;
        let mut progress = |name: &str, held, size| {
            let announce = || {
                note(format_args!("Downloading {name} ({} MB). This happens once.", size / 1_000_000));
                progress_bar(size, "[{bar:30}] {decimal_bytes} of {decimal_total_bytes}, {eta} left")
            };
            bar.get_or_insert_with(announce).set_position(held);
        };
        let folder = match self {
            Self::Embedding => EMBEDDING_MODEL
                .download(|held| progress(EMBEDDING_MODEL.repository, held, EMBEDDING_MODEL.size()))
                .context("the embedded model could not be downloaded"),
            Self::Pictures => PICTURE_MODEL
                .download(|held| progress(PICTURE_MODEL.repository, held, PICTURE_MODEL.size()))
                .context("the picture model could not be downloaded"),
            Self::Speech(name) => crate::speech::named(name)?
                .download(|held, size| progress(name, held, size))
                .context("the speech model could not be downloaded"),
        };
        bar.inspect(|bar| bar.finish_and_clear());
        folder
    }

    /// The same in a child process, so that the daemon stays small.
    pub fn aside(&self, crew: Crew) -> anyhow::Result<PathBuf> {
        let mut pool = Pool::new(crew, 1, DOWNLOAD_TIME, || worker(&["download"]));
        let answer: Result<std::ffi::OsString, String> = pool.ask(self)?.context("the model's download broke off")?;
        answer.map(PathBuf::from).map_err(|why| anyhow!(why))
    }
}

/// Makes each download that is named on standard input. This is the whole life of a worker process.
pub fn serve() -> std::io::Result<()> {
    nisse_work::serve(|wanted: Download| wanted.now().map(PathBuf::into_os_string).map_err(|why| format!("{why:#}")))
}
