//! Finds names that nothing has yet.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::FileName;
use crate::moves::exists;

#[derive(Default)]
pub(crate) struct FreeNames {
    /// The last number given to each wanted name, so that a thousand files with one title do not each count from 2.
    numbers: HashMap<PathBuf, u32>,
    /// Places that a dry run has given out.
    pub(crate) promised: HashSet<PathBuf>,
}

impl FreeNames {
    /// A place in `folder` for each file. A single file takes `stem`, if there is one. Companions find each other by
    /// name, so they keep theirs, and on a clash share a new folder.
    pub(crate) fn for_bundle(&mut self, folder: &Path, names: &[&OsStr], stem: Option<&str>) -> Vec<PathBuf> {
        let Some(first) = names.first().map(|name| FileName::of(name)) else { return Vec::new() };
        if names.len() == 1 {
            return vec![self.numbered(folder, &stem.into_iter().fold(first, FileName::with_stem))];
        }
        let clash = names.iter().any(|name| self.is_taken(&folder.join(name)));
        let home =
            if clash { self.numbered(folder, &FileName::without_extension(first.stem())) } else { folder.to_owned() };
        names.iter().map(|name| home.join(name)).collect()
    }

    fn is_taken(&self, path: &Path) -> bool {
        exists(path) || self.promised.contains(path)
    }

    /// `name`, or the first of `name (2)`, `name (3)` that is free.
    fn numbered(&mut self, folder: &Path, name: &FileName) -> PathBuf {
        let wanted = folder.join(name.numbered(1));
        let mut number = self.numbers.get(&wanted).copied().unwrap_or(1);
        while self.is_taken(&folder.join(name.numbered(number))) {
            number += 1;
        }
        if number > 1 {
            self.numbers.insert(wanted, number);
        }
        folder.join(name.numbered(number))
    }
}
