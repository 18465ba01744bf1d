//! Finds the reranking model, checks it, and downloads it once the owner has asked a question.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use nisse_models::RERANKING_MODEL;
use nisse_settings::{Paths, Search, Settings};
use nisse_work::{Crew, Priority};

use crate::checksums::Checker;
use crate::download::Download;

static CHECKER: Checker = Checker::new(RERANKING_MODEL, Paths::reranker_check);
static IS_DOWNLOADING: AtomicBool = AtomicBool::new(false);

/// The model's folder, if it is on this machine. A damaged model is an error.
pub fn find(settings: &Search) -> anyhow::Result<Option<PathBuf>> {
    let chosen = settings.reranker_folder.path();
    if let Some(folder) = &chosen {
        RERANKING_MODEL.check_sizes(folder).context("search.reranker_folder does not hold the model")?;
    }
    let folder = chosen.or_else(|| RERANKING_MODEL.cached());
    folder.map(|folder| CHECKER.known_or_fresh(&folder).admit(folder, &settings.reranker_folder)).transpose()
}

/// Whether it should be downloaded. Someone who has named a folder for either model fetches their models themselves.
pub fn is_wanted(Settings { embedding, search, .. }: &Settings) -> bool {
    let is_left_to_nisse =
        embedding.download && embedding.folder.path().is_none() && search.reranker_folder.path().is_none();
    is_left_to_nisse && !matches!(find(search), Ok(Some(_)))
}

/// Begins a download if one is wanted and none runs, and returns at once.
pub(crate) fn download_meanwhile(settings: &Settings) {
    if is_wanted(settings) && !IS_DOWNLOADING.swap(true, Ordering::SeqCst) {
        std::thread::spawn(|| {
            if let Err(error) = Download::Reranker.aside(Crew::new(Priority::Normal)) {
                tracing::warn!(%error, "cannot download the reranking model");
            }
            IS_DOWNLOADING.store(false, Ordering::SeqCst);
        });
    }
}

/// What to tell the owner, if it is not at hand.
pub(crate) fn why_missing(settings: &Search) -> Option<String> {
    let megabytes = RERANKING_MODEL.size() / 1_000_000;
    let why = match find(settings) {
        Ok(Some(_)) => return None,
        _ if IS_DOWNLOADING.load(Ordering::SeqCst) => {
            format!("is being downloaded ({megabytes} MB); ask again in a while")
        }
        Ok(None) => format!("is missing; `nisse download --answers` fetches it ({megabytes} MB)"),
        Err(damage) => format!("cannot be used: {damage:#}"),
    };
    Some(format!("The model that picks answers out of passages {why}."))
}
