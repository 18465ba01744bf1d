//! Keeps the ledger up with files that the owner has moved by hand, and learns from where they went.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nisse_settings::{CategoryName, Settings};
use nisse_store::{Filing, Intent, Outcome, Purpose, Stamp, State, Verdict};
use nisse_work::Crew;

use super::correct::owners_verdict;
use crate::content::digest;
use crate::destination::{Addressee, real_base};
use crate::error::Result;
use crate::folders::roots;
use crate::moves::{Ledger, exists, is_gone, look, stamp, unplugged_disks};

/// How far down in a category's folder a file is looked for, and through how many entries.
const DEPTH: usize = 4;
const ENTRIES: usize = 200_000;

/// What a search of some folders found.
#[derive(Default)]
pub(super) struct Walk {
    pub(super) files: Vec<(PathBuf, Metadata)>,
    /// A folder of the owner's could not be read, so there may be more.
    incomplete: bool,
}

/// The regular, visible files in a folder and `depth` levels below it. Links are not followed.
pub(super) fn walk(folder: &Path, depth: usize, crew: &Crew) -> Result<Walk> {
    let (mut found, mut folders, mut seen) = (Walk::default(), vec![(folder.to_owned(), depth)], 0);
    while let Some((folder, depth)) = folders.pop() {
        // The owner cannot have put a file in another's closed folder, such as lost+found.
        let is_anothers = || folder.metadata().is_ok_and(|found| found.uid() != rustix::process::geteuid().as_raw());
        let listing = folder.read_dir();
        found.incomplete |= listing.is_err() && !is_gone(&folder) && !is_anothers();
        let visible = |entry: &std::fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in listing.into_iter().flatten().flatten().filter(visible).take(ENTRIES - seen) {
            crew.pace()?;
            seen += 1;
            match look(&entry.path()) {
                Ok(Some(metadata)) if metadata.is_file() => found.files.push((entry.path(), metadata)),
                Ok(Some(metadata)) if metadata.is_dir() && depth > 0 => folders.push((entry.path(), depth - 1)),
                Ok(_) => {}
                Err(_) => found.incomplete = true,
            }
        }
    }
    Ok(found)
}

/// Whether a file of the same name may be the filed one, edited. Many editors save by replacing the file, but a new
/// one in a folder of the owner's may as well be a namesake, which undo must not move. Inode numbers are used again.
fn may_be_edit(path: &Path, stamp: Stamp, filing: &Filing, own_folders: &[PathBuf]) -> bool {
    match path.metadata().and_then(|file| file.created()) {
        Ok(born) if Timestamp::try_from(born).is_ok_and(|born| born > filing.at) => {
            !own_folders.iter().any(|folder| path.starts_with(folder))
        }
        _ => stamp.inode == filing.file.stamp.inode,
    }
}

/// Whether the file at a filing's place is its own. Once it has been missed, another may have taken the name.
pub(crate) fn is_at_its_place(Filing { state, file, .. }: &Filing) -> bool {
    let is_same = || {
        stamp(&file.place).is_ok_and(|now| now == Some(file.stamp))
            || digest(&file.place).is_ok_and(|found| found == file.digest)
    };
    exists(&file.place) && (*state != State::Missing || file.place.is_file() && is_same())
}

/// The category whose folder a filed file has been moved into. Its own wins where several share a folder.
fn category_at(path: &Path, Filing { file, .. }: &Filing, settings: &Settings) -> Option<CategoryName> {
    let depth_in = |name: &CategoryName| {
        let verdict = Verdict { category: name.to_string(), ..file.verdict.clone() };
        let to = Addressee { settings, rule: None, verdict: &verdict, name: file.origin.file_name()? }
            .destination(&file.target);
        // Below a pattern's base, only the folder that the file's facts lead to is surely the category's.
        let has_fields = !settings.category(name.as_str())?.folder.below().as_str().is_empty();
        let is_in = if has_fields { path.parent() == Some(&to.folder) } else { path.starts_with(&to.base) };
        is_in.then(|| (to.folder.as_os_str().len(), name.as_str() == file.verdict.category))
    };
    let own = settings.categories.iter().filter(|(_, category)| category.folder.base().is_some());
    let own = own.filter_map(|(name, _)| Some((depth_in(name)?, name))).max().map(|(_, name)| name.clone());
    let in_target =
        || settings.category_now(path.parent()?.strip_prefix(&file.target).ok()?.iter().next()?.to_str()?).parse().ok();
    own.or_else(in_target)
}

impl Ledger {
    /// Finds missing files that are at their place again, themselves or as a copy from a backup.
    pub fn note_returned(&self, crew: &Crew) -> Result<()> {
        for filing in self.store().missing()? {
            crew.pace()?;
            let place = &filing.file.place;
            let now = stamp(place).ok().flatten().filter(|now| now.size == filing.file.stamp.size);
            if let Some(now) = now.filter(|_| is_at_its_place(&filing)) {
                let turn = self.turn()?;
                if turn.store.filing_at(place)?.is_some_and(|current| current.id == filing.id) {
                    turn.store.follow(filing.id, place, now)?;
                }
            }
        }
        Ok(())
    }

    /// Finds filed files that are no longer at their place. One in another category's folder is a correction, one
    /// back in its inbox is undone, and one elsewhere in the owner's folders is put away.
    pub fn follow_owner(&self, crew: &Crew) -> Result<()> {
        self.in_trash()?;
        self.note_returned(crew)?;
        let mut strays = self.store().strays(|place| crew.pace().is_ok() && is_gone(place))?;
        // Where a disk is only unplugged, nothing has strayed.
        let unplugged = unplugged_disks(self.store())?;
        strays.retain(|filing| !unplugged.iter().any(|point| filing.file.place.starts_with(point)));
        if strays.is_empty() {
            return Ok(());
        }
        let settings = self.settings();
        let patterns =
            settings.categories.values().map(|own| &own.folder).chain(settings.rules.iter().map(|rule| &rule.folder));
        let own_folders: Vec<PathBuf> = patterns.filter_map(real_base).collect();
        let mut places: BTreeSet<(&Path, usize)> = own_folders.iter().map(|folder| (folder.as_path(), DEPTH)).collect();
        places.extend(strays.iter().map(|filing| (filing.file.target.as_path(), DEPTH + 1)));
        places.extend(strays.iter().filter_map(|filing| Some((filing.file.origin.parent()?, 0))));

        let (mut files, mut incomplete) = (Vec::new(), false);
        for (folder, depth) in places {
            let found = walk(folder, depth, crew)?;
            incomplete |= found.incomplete;
            files.extend(found.files.into_iter().map(|(path, metadata)| (path, Stamp::of(&metadata))));
        }
        let found_so_far: HashSet<Stamp> = files.iter().map(|(_, stamp)| *stamp).collect();
        if strays.iter().any(|filing| !found_so_far.contains(&filing.file.stamp)) {
            files.extend(self.files_in_folders(&settings, crew)?);
        }
        // One folder may lie in another.
        files.sort_by(|one, other| one.0.cmp(&other.0));
        files.dedup();
        let owners_folders = [own_folders.clone(), roots(&settings)].concat();
        let by_inode: HashMap<i64, &(PathBuf, Stamp)> = files.iter().map(|file| (file.1.inode, file)).collect();
        let by_look: HashMap<(i64, i64), &(PathBuf, Stamp)> =
            files.iter().map(|file| ((file.1.size, file.1.modified), file)).collect();
        let mut by_name: HashMap<_, Vec<&(PathBuf, Stamp)>> = HashMap::new();
        files.iter().for_each(|file| by_name.entry(file.0.file_name()).or_default().push(file));
        for filing in &strays {
            let was = filing.file.stamp;
            // Inode numbers are used again, so a match needs the old size and time too.
            let renamed = by_inode.get(&was.inode).filter(|(_, stamp)| *stamp == was);
            let copied = || {
                by_look
                    .get(&(was.size, was.modified))
                    .filter(|(path, _)| digest(path).is_ok_and(|found| found == filing.file.digest))
            };
            // An edited file has only its name to show. In the inbox, that could as well be a new download.
            let is_edit = |(path, stamp): &(PathBuf, Stamp)| {
                i128::from(stamp.modified) > filing.at.as_nanosecond()
                    && path.parent() != filing.file.origin.parent()
                    && may_be_edit(path, *stamp, filing, &owners_folders)
                    && self
                        .store()
                        .filing_at(path)
                        .is_ok_and(|other| other.is_none_or(|other| other.state != State::Filed))
            };
            let edited = || {
                by_name
                    .get(&filing.file.place.file_name())
                    .filter(|named| named.len() == 1)?
                    .first()
                    .filter(|file| is_edit(file))
            };
            crew.pace()?;
            let found = renamed.or_else(copied).or_else(edited).copied();
            if found.is_some() || !incomplete {
                self.record_move(filing, found, &settings, &own_folders)?;
            }
        }
        Ok(())
    }

    fn record_move(
        &self,
        filing: &Filing,
        found: Option<&(PathBuf, Stamp)>,
        settings: &Settings,
        own_folders: &[PathBuf],
    ) -> Result<()> {
        let turn = self.turn()?;
        let place = &filing.file.place;
        if !is_gone(place) || turn.store.filing_at(place)?.is_none_or(|current| current.id != filing.id) {
            return Ok(());
        }
        let claimed = |(path, stamp): &&(PathBuf, Stamp)| {
            turn.store.filing_at(path).is_ok_and(|other| other.is_some_and(|other| other.file.stamp == *stamp))
        };
        let Some((path, stamp)) = found.filter(|file| !claimed(file)) else {
            return Ok(turn.store.mark_missing(filing.id)?);
        };
        if path.parent() == filing.file.origin.parent() {
            // Within one filesystem a move keeps the inode, so another one means a new copy of the same download.
            let device = |path: &Path| path.ancestors().find_map(|path| path.metadata().ok()).map(|found| found.dev());
            if stamp.inode != filing.file.stamp.inode && device(path) == device(place) {
                return Ok(turn.store.mark_missing(filing.id)?);
            }
            let (from, to) = (place.clone(), path.clone());
            let by_hand = Intent { filing: filing.id, purpose: Purpose::Undo, from, to, staged: None, stamp: *stamp };
            return Ok(turn.store.complete(&by_hand, *stamp, Timestamp::now())?);
        }
        turn.store.follow(filing.id, path, *stamp)?;

        let category = category_at(path, filing, settings);
        let is_nisses =
            category.is_some() || own_folders.iter().chain([&filing.file.target]).any(|own| path.parent() == Some(own));
        if !is_nisses && roots(settings).iter().any(|root| path.starts_with(root)) {
            return Ok(turn.store.keep_at(filing.id, path, *stamp)?);
        }
        let is_news = |category: &CategoryName| {
            category.as_str() != filing.file.verdict.category || filing.file.outcome == Outcome::Duplicate
        };
        if let Some(category) = category.filter(is_news) {
            turn.store.correct(filing.id, &owners_verdict(&filing.file.verdict, category.as_str()))?;
        }
        Ok(())
    }

    /// Undo must work with a mistake in the settings, so here the rest of them then serves.
    pub(crate) fn settings(&self) -> Settings {
        Settings::in_force(&self.paths().config_file(), &Settings::default()).0
    }
}
