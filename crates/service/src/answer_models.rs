//! Finds the two models that pick answers out of passages, checks them, and downloads them once a question needs them.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use nisse_models::{READING_MODEL, RERANKING_MODEL, Release};
use nisse_recall::AnswerModels;
use nisse_settings::{Folder, Paths, Search, Settings};
use nisse_store::Message;
use nisse_work::{Crew, Priority};

use crate::checksums::Checker;
use crate::download::Download;

/// In the order in which their folders are printed.
pub const DOWNLOADS: [Download; 2] = [Download::Reranker, Download::Reader];

const ANSWER_MODELS: &str = "The models that pick answers out of passages";

static RERANKER: Checker = Checker::new(RERANKING_MODEL, Paths::reranker_check);
static READER: Checker = Checker::new(READING_MODEL, Paths::reader_check);
static IS_DOWNLOADING: AtomicBool = AtomicBool::new(false);

fn find_one(model: &Release, checker: &Checker, chosen: &Folder, setting: &str) -> anyhow::Result<Option<PathBuf>> {
    if let Some(folder) = chosen.path() {
        model.check_sizes(&folder).with_context(|| format!("{setting} does not hold the model"))?;
    }
    let folder = chosen.path().or_else(|| model.cached());
    folder.map(|folder| checker.known_or_fresh(&folder).admit(folder, chosen)).transpose()
}

/// Their folders, if both are on this machine. A damaged model is an error.
pub(crate) fn find(settings: &Search) -> anyhow::Result<Option<AnswerModels>> {
    let reranker = find_one(&RERANKING_MODEL, &RERANKER, &settings.reranker_folder, "search.reranker_folder")?;
    let reader = find_one(&READING_MODEL, &READER, &settings.reader_folder, "search.reader_folder")?;
    Ok(reranker.zip(reader).map(|(reranker, reader)| AnswerModels { reranker, reader }))
}

/// Whether they should be downloaded. Someone who has named a folder for any model of text fetches theirs themselves.
pub fn are_wanted(Settings { embedding, search, .. }: &Settings) -> bool {
    let folders = [&embedding.folder, &search.reranker_folder, &search.reader_folder];
    embedding.download && folders.iter().all(|folder| folder.path().is_none()) && !matches!(find(search), Ok(Some(_)))
}

/// Begins a download if one is wanted and none runs, and returns at once.
pub(crate) fn download_meanwhile(settings: &Settings) {
    if are_wanted(settings) && !IS_DOWNLOADING.swap(true, Ordering::SeqCst) {
        std::thread::spawn(|| {
            if let Err(error) = DOWNLOADS.iter().try_for_each(|it| it.aside(Crew::new(Priority::Normal)).map(drop)) {
                tracing::warn!(%error, "cannot download the models for answers");
            }
            IS_DOWNLOADING.store(false, Ordering::SeqCst);
        });
    }
}

/// What to tell the owner, if they are not at hand.
pub(crate) fn why_missing(settings: &Search) -> Option<String> {
    let size = format!("{:.1} GB", (RERANKING_MODEL.size() + READING_MODEL.size()) as f64 / 1e9);
    let why = match find(settings) {
        Ok(Some(_)) => return None,
        _ if IS_DOWNLOADING.load(Ordering::SeqCst) => format!("are being downloaded ({size}); ask again in a while"),
        Ok(None) => format!("are missing; `nisse download --answers` fetches them ({size})"),
        Err(damage) => format!("cannot be used: {damage:#}"),
    };
    Some(format!("{ANSWER_MODELS} {why}."))
}

/// Whether an answer would have been looked for further with them.
pub fn were_missed(answer: &Message) -> bool {
    answer.note.as_ref().is_some_and(|note| note.starts_with(ANSWER_MODELS))
}
