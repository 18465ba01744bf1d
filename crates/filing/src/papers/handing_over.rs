//! Copies some papers into a folder, with their table, for an accountant.

use std::fs::{DirBuilder, File, FileTimes};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use nisse_work::{Crew, Priority};

use super::{Decimals, Listed, table};
use crate::content::{identical, open};
use crate::error::{Doing, Error, Result};
use crate::naming::FreeNames;

const TABLE: &str = "papers.csv";

/// What was handed over.
#[derive(Debug)]
pub struct HandedOver {
    /// The table, which has a row for every paper and names no folder of the owner's.
    pub table: PathBuf,
    /// How many files are there beside it.
    pub files: usize,
    /// Why each of the others is not.
    pub failures: Vec<Error>,
}

/// Nothing in the folder is overwritten. A file that is there already is not copied again.
pub fn hand_over(papers: &[Listed], folder: &Path, decimals: Decimals) -> Result<HandedOver> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder).doing("make", folder)?;
    let (mut names, mut rows, mut failures) = (FreeNames::default(), Vec::new(), Vec::new());
    for paper in papers {
        let name = paper.path.file_name().unwrap_or_default();
        let is_there = identical(&paper.path, &folder.join(name), &Crew::new(Priority::Normal)).unwrap_or(false);
        let to = if is_there { folder.join(name) } else { names.for_bundle(folder, &[name], None).remove(0) };
        failures.extend(if is_there { None } else { copy(&paper.path, &to).err() });
        rows.push(Listed { path: to.file_name().unwrap_or_default().into(), ..paper.clone() });
    }
    let path = names.for_bundle(folder, &[TABLE.as_ref()], None).remove(0);
    create(&path).and_then(|mut file| file.write_all(&table(&rows, decimals)?)).doing("write", &path)?;
    Ok(HandedOver { table: path, files: papers.len() - failures.len(), failures })
}

fn create(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o600).open(path)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    let (mut source, mut copy) = (open(from)?, create(to).doing("write", to)?);
    let copied = io::copy(&mut source, &mut copy)
        .and_then(|_| copy.set_times(FileTimes::new().set_modified(source.metadata()?.modified()?)));
    // Half a file must not pass for the whole.
    copied.or_else(|error| std::fs::remove_file(to).and(Err(error))).doing("write", to)
}
