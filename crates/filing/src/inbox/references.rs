//! Keeps together the files that name one another, as a model does its textures and a page its pictures.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nisse_store::{Filing, Stamp, State, Store};
use nisse_work::Crew;

use super::bundles::{Groups, groups};
use super::endings::Name;
use super::mentions::{Named, Search};
use super::{Bundle, Entry, Survey};
use crate::error::{Doing, Result};
use crate::skip::Skip;

/// A file that names more than this many is a listing or a data set's index. To file them all as one would be wrong.
const MOST_NAMED: usize = 100;
/// A file may need one of this many that were filed last, if that was at most this many seconds before it came.
const RECENT: u32 = 200;
const LATEST: i64 = 24 * 60 * 60;

/// What a file named when it was last searched.
struct Found {
    /// How it looked then.
    stamp: Stamp,
    named: Named,
    /// The one among them that had just been filed.
    filed: Option<PathBuf>,
}

/// What the files of the inboxes name.
#[derive(Default)]
pub(crate) struct References(HashMap<PathBuf, Found>);

/// Whether a file needs one that was filed shortly before it came. A checksum or a companion of its stem goes to it.
fn needs(file: &Entry, named: &Named, filing: &Filing) -> bool {
    let (name, origin) = (Name::of(file.name()), &filing.file.origin);
    let is_companion = || matches!(groups([file.name(), origin.file_name().unwrap_or_default()])[..], [0, 0]);
    named.files.contains(origin)
        && file.changed / 1_000_000_000 - filing.at.as_second() <= LATEST
        && !(name.is_note() || name.is_proof() || is_companion())
}

impl References {
    /// Searches the files of a survey, those that stay too, yielding with the crew.
    pub(crate) fn search(&mut self, inbox: &Path, survey: &Survey, store: &Store, crew: &Crew) -> Result<()> {
        let bundles = survey.ready.iter().chain(&survey.set_aside).chain(&survey.staying);
        let files: Vec<&Entry> = bundles.flat_map(|bundle| &bundle.0).collect();
        let here: HashSet<&Path> = files.iter().map(|file| file.path.as_path()).collect();
        let mut recent = store.filings_since(Timestamp::MIN, RECENT)?;
        recent.retain(|Filing { state, file, .. }| {
            *state == State::Filed && file.origin.parent() == Some(inbox) && !here.contains(file.origin.as_path())
        });
        let paths: Vec<&Path> = here.iter().copied().chain(recent.iter().map(|it| it.file.origin.as_path())).collect();
        let mut search = Search::new(&paths, &survey.folders).doing("search", inbox)?;
        self.0.retain(|path, _| path.parent() != Some(inbox));
        for file in files.iter().filter(|file| Name::of(file.name()).may_name_others()) {
            let mut named = search.in_file(file, crew)?;
            let filed = recent.iter().find(|it| needs(file, &named, it)).map(|it| it.file.origin.clone());
            named.files.retain(|path| here.contains(path.as_path()));
            if !named.files.is_empty() || named.folder.is_some() || filed.is_some() {
                self.0.insert(file.path.clone(), Found { stamp: file.stamp, named, filed });
            }
        }
        Ok(())
    }

    fn of(&self, file: &Entry) -> Option<&Found> {
        self.0.get(&file.path).filter(|found| found.stamp == file.stamp)
    }

    /// Why a file's references keep it, and all that it names, where they are.
    fn reason(&self, file: &Entry, folders: &[PathBuf]) -> Option<Skip> {
        let Found { named, filed, .. } = self.of(file)?;
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = named.folder.as_ref().filter(|folder| folders.contains(folder));
        folder
            .map(|folder| Skip::NeedsFolder(name(folder)))
            .or_else(|| filed.as_ref().filter(|path| !path.exists()).map(|path| Skip::NeedsFiled(name(path))))
            .or((named.files.len() > MOST_NAMED).then_some(Skip::NamesMany(named.files.len())))
    }

    /// Joins the bundles that name one another, and gives the ready files that must stay for that. It reads nothing.
    pub(crate) fn apply(&self, survey: &mut Survey) -> Vec<(PathBuf, Skip)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let (wanted, movable) = (survey.ready.len(), survey.ready.len() + survey.set_aside.len());
        let all = [&mut survey.ready, &mut survey.set_aside, &mut survey.staying].map(std::mem::take).concat();
        let numbered =
            || all.iter().enumerate().flat_map(|(index, bundle)| bundle.0.iter().map(move |file| (index, file)));
        let bundle_of: HashMap<&Path, usize> = numbered().map(|(index, file)| (file.path.as_path(), index)).collect();
        let mut groups = Groups::apart(all.len());
        for (index, file) in numbered() {
            let named = self.of(file).into_iter().flat_map(|found| &found.named.files);
            named.filter_map(|path| bundle_of.get(path.as_path())).for_each(|other| groups.join(index, *other));
        }
        let mut sets: BTreeMap<usize, Vec<(usize, &Entry)>> = BTreeMap::new();
        numbered().for_each(|(index, file)| sets.entry(groups.of(index)).or_default().push((index, file)));

        let mut kept = Vec::new();
        for (first, members) in sets {
            let own_reason = |file: &Entry| self.reason(file, &survey.folders);
            let stays = members.iter().find(|(index, file)| *index >= movable || own_reason(file).is_some());
            let bundle =
                Bundle::of(members.iter().map(|(_, file)| (*file).clone()).collect(), |file| self.of(file).is_some());
            match stays {
                None if first < wanted => survey.ready.push(bundle),
                None => survey.set_aside.push(bundle),
                Some((_, cause)) => {
                    let with = Skip::Companion(cause.name().to_string_lossy().into_owned());
                    let newly = members.iter().filter(|(index, _)| *index < wanted);
                    kept.extend(
                        newly.map(|(_, file)| (file.path.clone(), own_reason(file).unwrap_or_else(|| with.clone()))),
                    );
                    survey.staying.push(bundle);
                }
            }
        }
        kept
    }
}
