//! Downloads a model, here or in a worker.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use nisse_models::pictures::PICTURE_MODEL;
use nisse_models::{EMBEDDING_MODEL, READING_MODEL, RERANKING_MODEL, Release};
use nisse_work::{Complaint, Crew, Pool};
use serde::{Deserialize, Serialize};

use crate::home::worker;

/// A download that takes longer goes on at the next try.
const DOWNLOAD_TIME: Duration = Duration::from_secs(3600);

/// A model to fetch.
#[derive(Serialize, Deserialize)]
pub enum Download {
    /// The embedded model.
    Embedding,
    /// The picture model.
    Pictures,
    /// The reranking model.
    Reranker,
    /// The reading model.
    Reader,
    /// A Whisper model, by its name.
    Speech(String),
}

impl Download {
    /// Gives the model's folder. While it is fetched, `progress` hears its name, the bytes held and its size.
    pub fn now(&self, mut progress: impl FnMut(&str, u64, u64)) -> anyhow::Result<PathBuf> {
        let mut pinned = |model: Release, name: &str| {
            let folder = model.download(|held| progress(model.repository, held, model.size()));
            folder.with_context(|| format!("the {name} model could not be downloaded"))
        };
        match self {
            Self::Embedding => pinned(EMBEDDING_MODEL, "embedded"),
            Self::Pictures => pinned(PICTURE_MODEL, "picture"),
            Self::Reranker => pinned(RERANKING_MODEL, "reranking"),
            Self::Reader => pinned(READING_MODEL, "reading"),
            Self::Speech(name) => crate::speech::named(name)?
                .download(|held, size| progress(name, held, size))
                .context("the speech model could not be downloaded"),
        }
    }

    /// The same in a child process, so that the daemon stays small.
    pub(crate) fn aside(&self, crew: Crew) -> anyhow::Result<PathBuf> {
        let mut pool = Pool::new(crew, 1, DOWNLOAD_TIME, || worker(&["download"]));
        let answer: Result<std::ffi::OsString, Complaint> =
            pool.ask(self)?.context("the model's download broke off")?;
        Ok(answer?.into())
    }
}

/// Makes each download that is named on standard input. This is the whole life of a worker process.
pub fn serve_downloads() -> std::io::Result<()> {
    nisse_work::serve(|wanted: Download| {
        wanted.now(|_, _, _| {}).map(PathBuf::into_os_string).map_err(|why| Complaint(format!("{why:#}")))
    })
}
