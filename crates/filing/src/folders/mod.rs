//! The owner's own folders, whose files are known where they are. Nothing in them is moved or written.

mod walk;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nisse_sense::mounts::{awaited_disk, is_mount_point};
use nisse_settings::{Folder, Settings};
use nisse_store::{Expected, RunKind, Stamp, State};
use nisse_work::Crew;

pub use self::walk::MOST_FILES;
use self::walk::{LeftOut, Visitor, walk};
use crate::error::Result;
use crate::moves::{Ledger, unplugged_disks};
use crate::undo::resolve;

/// Lines that are written at a time, between which the work can yield.
const AT_ONCE: usize = 200;

/// What a look at the folders found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scan {
    /// Files in all.
    pub files: usize,
    /// Those that are new, changed or moved.
    pub changed: usize,
    /// Files that are no longer there.
    pub gone: usize,
    /// Some part could not be seen, and what is known of it stays.
    pub is_incomplete: bool,
}

/// A folder of the settings, with its links resolved.
pub fn real_folder(folder: &Folder) -> Option<PathBuf> {
    folder.path().map(|path| path.canonicalize().unwrap_or_else(|_| resolve(&path)))
}

/// The tops of the trees.
pub(crate) fn roots(settings: &Settings) -> Vec<PathBuf> {
    let mut all: Vec<PathBuf> = settings.folders.paths.iter().filter_map(real_folder).collect();
    all.sort();
    all.dedup();
    all
}

/// Compares what is there with what is known.
struct Comparison<'a> {
    /// What has not been met yet, by its place.
    unseen: HashMap<PathBuf, Expected>,
    edited: Vec<(Expected, Stamp)>,
    new: Vec<(PathBuf, Stamp)>,
    closed: Vec<PathBuf>,
    mount_points: Vec<PathBuf>,
    files: usize,
    on_folder: &'a mut dyn FnMut(&Path),
}

impl Visitor for Comparison<'_> {
    fn enter(&mut self, folder: &Path) {
        (self.on_folder)(folder);
    }

    fn mount_point(&mut self, folder: &Path) {
        self.mount_points.push(folder.to_owned());
    }

    fn closed(&mut self, path: PathBuf) {
        self.closed.push(path);
    }

    fn file(&mut self, path: PathBuf, stamp: Stamp) {
        self.files += 1;
        match self.unseen.remove(&path) {
            // FAT gives a file a new inode number at each mounting.
            Some(known)
                if known.state == State::Filed
                    || (known.stamp.size, known.stamp.modified) == (stamp.size, stamp.modified) => {}
            Some(known) => self.edited.push((Expected { place: path, ..known }, stamp)),
            None => self.new.push((path, stamp)),
        }
    }
}

impl Ledger {
    /// Walks each tree. One that lies in another is walked once, on its own.
    fn walk_folders(&self, settings: &Settings, crew: &Crew, visitor: &mut dyn Visitor) -> Result<()> {
        let real = |folder: &Path| folder.canonicalize().ok();
        let (roots, inboxes) = (roots(settings), settings.filing.inbox_folders());
        let own = self.paths().folders().into_iter().filter_map(real).chain(roots.iter().cloned()).collect();
        let inboxes = inboxes.iter().filter_map(|inbox| real(inbox)).collect();
        let left_out = LeftOut { patterns: &settings.folders.ignore, own, inboxes };
        roots.iter().try_for_each(|root| walk(root, &left_out, crew, visitor))
    }

    /// Every file in the owner's folders.
    pub(crate) fn files_in_folders(&self, settings: &Settings, crew: &Crew) -> Result<Vec<(PathBuf, Stamp)>> {
        let mut files = Vec::new();
        self.walk_folders(settings, crew, &mut files).map(|()| files)
    }

    /// Brings the ledger into line with the owner's folders, and with the filed files that they have moved by hand.
    /// What is new or changed then waits to be read. `on_folder` hears of each folder before it is listed.
    pub fn scan_folders(&self, crew: &Crew, on_folder: &mut dyn FnMut(&Path)) -> Result<Scan> {
        self.follow_owner(crew)?;
        // A folder must not be let go because a mistake in the settings hides it.
        let (settings, mistake) = Settings::in_force(&self.paths().config_file(), &Settings::default());
        let (store, roots) = (self.store(), roots(&settings));
        if roots.is_empty() && !store.has_found_files()? {
            return Ok(Scan::default());
        }
        let (missing, in_place): (Vec<_>, Vec<_>) =
            store.expected()?.into_iter().partition(|it| it.state == State::Missing);
        let unseen = in_place.into_iter().map(|mut known| (std::mem::take(&mut known.place), known)).collect();
        let (edited, new, closed, mount_points) = Default::default();
        let mut found = Comparison { unseen, edited, new, closed, mount_points, files: 0, on_folder };
        self.walk_folders(&settings, crew, &mut found)?;
        let Comparison { unseen, mut edited, mut new, mut closed, mut mount_points, files, .. } = found;

        mount_points
            .extend(roots.iter().filter_map(|root| root.ancestors().find(|it| is_mount_point(it)).map(Path::to_owned)));
        mount_points.iter().try_for_each(|point| store.add_mount_point(point))?;
        closed.extend(unplugged_disks(store)?.into_iter().chain(roots.iter().filter_map(|root| awaited_disk(root))));
        closed.retain(|path| roots.iter().any(|root| root.starts_with(path) || path.starts_with(root)));
        let is_hidden = |place: &Path| {
            let is_wanted = roots.iter().any(|root| place.starts_with(root));
            if is_wanted { closed.iter().any(|path| place.starts_with(path)) } else { mistake.is_some() }
        };
        let vanished = unseen.into_iter().filter(|(place, known)| known.state != State::Filed && !is_hidden(place));
        let vanished = vanished.map(|(place, known)| Expected { place, ..known });
        let mut by_look: HashMap<(i64, i64), Vec<Expected>> = HashMap::new();
        vanished.chain(missing).for_each(|it| by_look.entry((it.stamp.size, it.stamp.modified)).or_default().push(it));
        new.retain(|(path, stamp)| {
            let Some(alike) = by_look.get_mut(&(stamp.size, stamp.modified)) else { return true };
            let same_name = || alike.iter().position(|it| it.place.file_name() == path.file_name());
            let Some(index) = alike.iter().position(|it| it.stamp.inode == stamp.inode).or_else(same_name) else {
                return true;
            };
            edited.push((Expected { place: path.clone(), ..alike.swap_remove(index) }, *stamp));
            false
        });
        let gone: Vec<Expected> = by_look.into_values().flatten().filter(|it| it.state != State::Missing).collect();

        self.write_changes(crew, &edited, &gone, &new)?;
        let is_incomplete = !closed.is_empty();
        Ok(Scan { files, changed: edited.len() + new.len(), gone: gone.len(), is_incomplete })
    }

    /// Under the move lock, since nisse may be filing into the same tree.
    fn write_changes(
        &self,
        crew: &Crew,
        edited: &[(Expected, Stamp)],
        gone: &[Expected],
        new: &[(PathBuf, Stamp)],
    ) -> Result<()> {
        let store = self.store();
        let write = |changes: &dyn Fn() -> nisse_store::Result<()>| {
            crew.pace()?;
            Ok::<_, crate::Error>(self.turn()?.store.atomically(changes)?)
        };
        for some in gone.chunks(AT_ONCE) {
            write(&|| {
                some.iter().try_for_each(|known| store.drop_found(known.id)).and_then(|()| store.owe_compaction())
            })?;
        }
        for some in edited.chunks(AT_ONCE) {
            write(&|| some.iter().try_for_each(|(known, stamp)| store.keep_at(known.id, &known.place, *stamp)))?;
        }
        if !new.is_empty() {
            let run = store.start_run(RunKind::Folders, Timestamp::now())?;
            new.chunks(AT_ONCE).try_for_each(|some| write(&|| store.add_found(run, some, Timestamp::now())))?;
        }
        Ok(())
    }
}
