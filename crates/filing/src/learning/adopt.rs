//! `nisse learn`: takes the owner's existing folders as categories, and their files as examples.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use nisse_settings::{CategoryName, FolderPattern, Settings, set_category};
use nisse_store::Stamp;
use nisse_work::{Crew, Priority};

use super::follow::walk;
use crate::content::digest;
use crate::error::{Doing, Error, Result};
use crate::moves::Ledger;

/// The newest files of each folder that are read, and how deep they may lie.
const EXAMPLES: usize = 30;
const DEPTH: usize = 3;
const MOST_FOLDERS: usize = 100;

/// What became of one folder.
#[derive(Debug)]
pub struct Adopted {
    /// The folder.
    pub folder: PathBuf,
    /// Its category and the number of its examples, or why it was passed over.
    pub outcome: Result<(CategoryName, usize), PassedOver>,
}

/// Why a folder did not become a category.
#[derive(Debug, thiserror::Error)]
pub enum PassedOver {
    #[error("nisse files from or into it")]
    InUse,
    #[error("its path is not UTF-8, which the settings cannot hold")]
    NotUtf8,
    #[error(transparent)]
    BadName(nisse_settings::Invalid),
    #[error("it has no files to learn from")]
    Empty,
}

impl Ledger {
    /// Makes each folder in `parent` a category in the settings, with lessons that are yet to be read.
    /// No file of the owner's is moved or changed.
    pub fn adopt(&self, parent: &Path, settings: &Settings) -> Result<Vec<Adopted>> {
        let listing = parent.canonicalize().and_then(|parent| parent.read_dir()).doing("list", parent)?;
        let visible = listing.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut folders: Vec<PathBuf> = visible.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
        if !(1..=MOST_FOLDERS).contains(&folders.len()) {
            let problem = format!("it has {} folders, and nisse learns from 1 to {MOST_FOLDERS}", folders.len());
            return Err(std::io::Error::other(problem)).doing("learn from", parent);
        }
        folders.sort();
        let ours = settings
            .filing
            .inbox_folders()
            .into_iter()
            .chain(settings.filing.into.path())
            .chain(self.store().targets()?);
        let ours: Vec<PathBuf> = ours.filter_map(|folder| folder.canonicalize().ok()).collect();
        let adopt = |folder: PathBuf| {
            let outcome = match ours.iter().any(|own| own.starts_with(&folder)) {
                true => Err(PassedOver::InUse),
                false => self.adopt_one(&folder)?,
            };
            Ok(Adopted { folder, outcome })
        };
        folders.into_iter().map(adopt).collect()
    }

    fn adopt_one(&self, folder: &Path) -> Result<Result<(CategoryName, usize), PassedOver>> {
        let Some((path, name)) = folder.to_str().zip(folder.file_name().and_then(|name| name.to_str())) else {
            return Ok(Err(PassedOver::NotUtf8));
        };
        let name: CategoryName = match name.parse() {
            Ok(name) => name,
            Err(problem) => return Ok(Err(PassedOver::BadName(problem))),
        };
        let mut files = walk(folder, DEPTH, &Crew::new(Priority::Normal))?.files;
        if files.is_empty() {
            return Ok(Err(PassedOver::Empty));
        }
        files.sort_by_key(|(path, metadata)| (Reverse(Stamp::of(metadata).modified), path.clone()));
        let forgotten = self.store().forgotten_files()?;
        let is_forgotten =
            |path: &PathBuf| !forgotten.is_empty() && digest(path).is_ok_and(|found| forgotten.contains(&found));
        let newest = files.into_iter().map(|(path, _)| path).filter(|path| !is_forgotten(path));
        let examples: Vec<PathBuf> = newest.take(EXAMPLES).collect();
        set_category(&self.paths().config_file(), &name, "folder", &FolderPattern::literally(path))
            .map_err(Error::Settings)?;
        self.store().adopt(name.as_str(), &examples)?;
        Ok(Ok((name, examples.len())))
    }
}
