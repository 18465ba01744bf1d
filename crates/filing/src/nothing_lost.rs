//! Random sequences of filing, alone and in groups, refiling, the trash, undoing, the owner's own edits, closed folders
//! and crashes, on one filesystem and across two.
//!
//! Whatever happens, each thing that the owner wrote must exist afterwards: at least once at any instant, exactly
//! once when nisse has recovered, and back in the inbox when everything has been undone. Files that belong together
//! and were together stay so, under their own names.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Permissions};
use std::io::ErrorKind::PermissionDenied;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use jiff::Timestamp;
use nisse_settings::Paths;
use nisse_store::{DecidedBy, Filing, Outcome, RunKind, Sorting, Stamp, State, Verdict};
use nisse_work::{Crew, Priority};
use proptest::prelude::*;
use tempfile::TempDir;

use crate::content::digest;
use crate::destination::Destination;
use crate::moves::{Bin, crash};
use crate::naming::FreeNames;
use crate::placing::{Decision, Placer};
use crate::refile::{Move, Plan};
use crate::sets::Sets;
use crate::{Error, Inbox, Ledger, Scope};

/// Few, so that they clash. One name is not UTF-8.
const NAMES: [&[u8]; 9] = [
    b"a.txt",
    b"b.txt",
    b"Title.txt",
    b"caf\xe9.txt",
    b"film.mkv",
    b"film.srt",
    b"film.mkv.sig",
    b"herd.db",
    b"herd.db-wal",
];
/// The starts of the names that belong together.
const SETS: [&[u8]; 2] = [b"film.", b"herd."];

struct World {
    folders: [TempDir; 2],
    paths: Paths,
    inbox: Inbox,
    /// What the owner has: the content of each file, by the time it was written. No two share a time.
    truth: BTreeMap<i64, String>,
    clock: i64,
}

impl World {
    fn new(across: bool) -> Self {
        let (here, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir_in("/dev/shm").unwrap());
        let device = |folder: &TempDir| folder.path().metadata().unwrap().dev();
        assert_ne!(device(&here), device(&elsewhere), "/dev/shm must be another filesystem");
        let (paths, folder) = (Paths::under(&elsewhere.path().join("home")), here.path().join("inbox"));
        paths.create().unwrap();
        fs::create_dir(&folder).unwrap();
        let inbox = Inbox::new(&folder, across.then(|| elsewhere.path().join("far/sorted")).as_deref()).unwrap();
        Self { folders: [here, elsewhere], paths, inbox, truth: BTreeMap::new(), clock: 1_000_000 }
    }

    fn ledger(&self) -> Ledger {
        Ledger::open(&self.paths).unwrap()
    }

    fn files(&self) -> Vec<PathBuf> {
        fn walk(folder: &Path, found: &mut Vec<PathBuf>) {
            for path in folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()) {
                if path.is_dir() { walk(&path, found) } else { found.push(path) }
            }
        }
        let mut found = Vec::new();
        let trashes = self.folders.iter().map(|top| top.path().join("Trash/files"));
        let folders = [self.inbox.folder.clone(), self.inbox.target.clone()].into_iter().chain(trashes);
        folders.for_each(|folder| walk(&folder, &mut found));
        found.sort();
        found.dedup();
        found
    }

    /// The owner's files, with the time and content of each.
    fn owned(&self) -> Vec<(PathBuf, i64, String)> {
        let own = self.files().into_iter().filter(|path| !path.file_name().unwrap().as_bytes().starts_with(b".nisse-"));
        own.map(|path| (path.clone(), path.metadata().unwrap().mtime(), fs::read_to_string(path).unwrap())).collect()
    }

    /// The owner writes a file, over whatever was there, or with no content deletes it.
    fn write(&mut self, path: &Path, content: Option<&str>) {
        let old = path.metadata().ok().map(|found| found.mtime());
        match content {
            Some(content) => {
                self.clock += 1;
                fs::write(path, content).unwrap();
                File::open(path).unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(self.clock as u64)).unwrap();
                self.truth.insert(self.clock, content.to_owned());
            }
            None => fs::remove_file(path).unwrap(),
        }
        // After a crash there may be a second copy, which the owner has not touched.
        if let Some(old) = old.filter(|old| !self.owned().iter().any(|(_, time, _)| time == old)) {
            self.truth.remove(&old);
        }
    }

    fn is_in_trash(&self, path: &Path) -> bool {
        self.folders.iter().any(|top| path.starts_with(top.path().join("Trash")))
    }

    /// Files the inbox. `meddle` runs between the survey and the first move.
    fn tidy(&mut self, grouped: bool, meddle: impl FnOnce(&mut Self)) {
        let (ledger, crew, inbox) = (self.ledger(), Crew::new(Priority::Normal), self.inbox.clone());
        ledger.recover().unwrap();
        let rules = nisse_settings::Filing { settle_seconds: 0, ..Default::default() };
        let bundles = inbox.survey(&rules, ledger.store(), RunKind::Tidy).unwrap().ready;
        let decide = |bundle: &crate::inbox::Bundle| {
            let digests: Vec<_> = bundle.0.iter().map(|file| digest(&file.path).unwrap()).collect();
            let category = ["money", "work"][usize::from(digests[0][0] % 2)].to_owned();
            let (title, summary, grounds) = Default::default();
            let verdict = Verdict {
                facts: Default::default(),
                category,
                title,
                summary,
                confidence: 1.0,
                needs_look: false,
                source: DecidedBy::Fallback,
                grounds,
            };
            let (folder, stem) =
                (inbox.target.join(&verdict.category), (digests[0][1] % 2 == 0).then(|| "Title".to_owned()));
            Decision {
                verdict,
                destination: Destination::exactly(folder),
                stem,
                text: String::new(),
                forgotten: Vec::new(),
                sight: None,
                trouble: None,
                digests,
                read_ms: 0,
            }
        };
        let decisions: Vec<Decision> = bundles.iter().map(decide).collect();
        let judged: Vec<_> = bundles.into_iter().zip(decisions).collect();
        meddle(self);
        let run = ledger.store().start_run(RunKind::Tidy, Timestamp::now()).unwrap();
        let mut placer = Placer::new(&ledger, &crew, &inbox, RunKind::Tidy);
        for group in judged.chunks(if grouped { NAMES.len() } else { 1 }) {
            for placed in placer.place_all(group, run) {
                match placed {
                    Ok(drafts) => drafts.iter().for_each(|it| assert_eq!(digest(&it.place).unwrap(), it.digest)),
                    Err(error) => assert!(matches!(error, Error::Changed) || error.is(PermissionDenied), "{error}"),
                }
            }
        }
    }

    /// Moves all that is filed into a folder of a year. Files that stand alone are renamed too.
    fn refile(&self, year: u8) {
        let ledger = self.ledger();
        ledger.recover().unwrap();
        let (mut plan, mut sets, mut names) = (Plan::default(), Sets::new(&ledger), FreeNames::default());
        let is_here = |it: &Filing| it.state == State::Filed && it.file.place.exists();
        for filing in ledger.store().undoable().unwrap().iter().filter(|it| it.file.outcome == Outcome::Filed) {
            if !is_here(filing) || plan.moves.iter().flat_map(|it| &it.set).any(|it| it.id == filing.id) {
                continue;
            }
            let set: Vec<Filing> = sets.of(filing).unwrap().into_iter().filter(is_here).collect();
            let base = self.inbox.target.join("money");
            let own: Vec<&OsStr> = set.iter().map(|it| it.file.place.file_name().unwrap()).collect();
            let is_alone = set.len() == 1 && SETS.iter().all(|start| !own[0].as_bytes().starts_with(start));
            let places = names.for_bundle(&base.join(year.to_string()), &own, is_alone.then_some("Refiled"));
            names.promised.extend(places.iter().cloned());
            plan.moves.push(Move { sorting: Sorting::from(&filing.file.verdict), set, places, base });
        }
        ledger.refile(&plan, &mut drop).unwrap();
    }

    /// Puts a file in the trash of its disk, unless it belongs with others.
    fn trash(&self, path: &Path) {
        let ledger = self.ledger();
        ledger.recover().unwrap();
        let filings = ledger.store().undoable().unwrap();
        let filing = filings.iter().find(|it| it.state == State::Filed && it.file.place == path);
        let is_in_a_set = SETS.iter().any(|start| path.file_name().unwrap().as_bytes().starts_with(start))
            || filing.is_some_and(|it| ledger.store().has_companions(it.id).unwrap());
        if let (Ok(found), false) = (path.metadata(), is_in_a_set) {
            let top = self.folders.iter().map(TempDir::path).find(|top| path.starts_with(top)).unwrap();
            let run = ledger.store().start_run(RunKind::Trash, Timestamp::now()).unwrap();
            let bin = Bin { folder: top.join("Trash"), top: None };
            ledger.trash(run, (path, Stamp::of(&found), filing.map(|it| it.id)), &bin).unwrap();
        }
    }

    /// The files of each set that are in one folder, by name and content.
    fn sets(&self) -> Vec<Vec<(OsString, String)>> {
        let mut sets = BTreeMap::<_, Vec<_>>::new();
        for (path, _, content) in self.owned() {
            let (folder, name) = (path.parent().unwrap().to_owned(), path.file_name().unwrap().to_owned());
            // One that was numbered beside its namesake is another download, and none of that set.
            let is_own_name = NAMES.contains(&name.as_bytes());
            if let Some(set) = SETS.iter().position(|start| is_own_name && name.as_bytes().starts_with(start)) {
                sets.entry((folder, set)).or_default().push((name, content));
            }
        }
        sets.into_values().filter(|set| set.len() > 1).collect()
    }

    /// Runs `work` while a category's folder cannot be entered. No file that is in it may be given up for missing.
    fn while_closed(&mut self, category: &str, work: impl FnOnce(&mut Self)) {
        let (folder, store) = (self.inbox.target.join(category), self.ledger());
        let is_hidden = |filing: &Filing| filing.state == State::Filed && filing.file.place.starts_with(&folder);
        let mut hidden = store.store().undoable().unwrap();
        hidden.retain(|filing| is_hidden(filing) && filing.file.place.exists());
        let set_mode = |mode| fs::set_permissions(&folder, Permissions::from_mode(mode)).is_ok();
        assert!(!set_mode(0) || folder.read_dir().is_err(), "root is not kept out; run this through scripts/as-owner");
        work(self);
        set_mode(0o755);
        hidden.iter().for_each(|filing| assert!(is_hidden(&store.store().filing(filing.id).unwrap().unwrap())));
    }

    fn assert_nothing_lost(&self) {
        let owned = self.owned();
        for (time, content) in &self.truth {
            assert!(
                owned.iter().any(|(_, found, text)| (found, text) == (time, content)),
                "lost {content:?}: {owned:?}"
            );
        }
    }

    fn assert_recovers(&self) {
        let ledger = self.ledger();
        ledger.recover().unwrap();
        self.assert_nothing_lost();
        assert_eq!(self.files().len(), self.truth.len(), "a stray copy: {:?}", self.files());
        assert!(ledger.store().intents().unwrap().is_empty() && ledger.store().staged().unwrap().is_empty());
    }

    /// One undo finishes, whatever has taken an old name.
    fn assert_all_undoes(&self) {
        self.ledger().undo(&Scope::All).unwrap();
        self.assert_recovers();
        assert!(self.files().iter().all(|path| !path.starts_with(&self.inbox.target)), "{:?}", self.files());
        assert!(!self.inbox.target.exists(), "empty folders were left");
        for trash in self.folders.iter().flat_map(|top| ["Trash/files", "Trash/info"].map(|it| top.path().join(it))) {
            assert_eq!(trash.read_dir().map_or(0, Iterator::count), 0, "something is left in {trash:?}");
        }
    }
}

#[derive(Clone, Debug)]
enum Step {
    Download(usize, u8),
    Edit(usize),
    Delete(usize),
    Tidy { crash: Option<u32>, edit: Option<usize>, grouped: bool },
    Refile { crash: Option<u32>, year: u8 },
    Trash { crash: Option<u32>, index: usize },
    Undo { crash: Option<u32>, scope: usize },
    Restart,
    TidyWhileClosed(&'static str),
    UndoWhileClosed(&'static str),
}

fn step() -> impl Strategy<Value = Step> {
    let crash = || prop::option::weighted(0.6, 0..24u32);
    prop_oneof![
        6 => (0..NAMES.len(), 0..5u8).prop_map(|(name, content)| Step::Download(name, content)),
        2 => (0..99usize).prop_map(Step::Edit),
        1 => (0..99usize).prop_map(Step::Delete),
        4 => (crash(), prop::option::weighted(0.2, 0..99usize), any::<bool>())
            .prop_map(|(crash, edit, grouped)| Step::Tidy { crash, edit, grouped }),
        2 => (crash(), 0..2u8).prop_map(|(crash, year)| Step::Refile { crash, year }),
        2 => (prop::option::weighted(0.6, 0..4u32), 0..99usize).prop_map(|(crash, index)| Step::Trash { crash, index }),
        2 => (crash(), 0..6usize).prop_map(|(crash, scope)| Step::Undo { crash, scope }),
        1 => Just(Step::Restart),
        1 => prop::sample::select(&["money", "work"][..]).prop_map(Step::TidyWhileClosed),
        2 => prop::sample::select(&["money", "work"][..]).prop_map(Step::UndoWhileClosed),
    ]
}

fn take(world: &mut World, step: Step) {
    let pick = |world: &World, index: usize| {
        world.owned().into_iter().map(|(path, ..)| path).filter(|path| !world.is_in_trash(path)).cycle().nth(index)
    };
    let edit = |world: &mut World, index| {
        pick(world, index).map(|path| world.write(&path, Some(&format!("edit {}", world.clock))))
    };
    // After a crash with an even number, recovery comes at once. Otherwise the owner may get there first.
    let moves_alone = match step {
        Step::Tidy { crash, edit: None, .. } | Step::Undo { crash, .. } | Step::Refile { crash, .. } => {
            crash.is_none_or(|steps| steps % 2 == 0)
        }
        _ => matches!(step, Step::TidyWhileClosed(_) | Step::UndoWhileClosed(_)),
    };
    let together = moves_alone.then(|| {
        world.assert_recovers();
        world.sets()
    });
    match step {
        Step::Download(name, content) => {
            world.write(&world.inbox.folder.join(OsStr::from_bytes(NAMES[name])), Some(&format!("content {content}")));
        }
        Step::Edit(index) => drop(edit(world, index)),
        Step::Delete(index) => drop(pick(world, index).map(|path| world.write(&path, None))),
        Step::Tidy { crash, edit: index, grouped } => {
            crash::after(crash, || world.tidy(grouped, |world| _ = index.map(|index| edit(world, index))));
        }
        Step::Refile { crash, year } => _ = crash::after(crash, || world.refile(year)),
        Step::Trash { crash, index } => _ = pick(world, index).map(|path| crash::after(crash, || world.trash(&path))),
        Step::Undo { crash, scope } => {
            let one = pick(world, scope).map_or(Scope::All, Scope::File);
            let scope = [Scope::LastRun, Scope::All].get(scope).cloned().unwrap_or(one);
            let result = crash::after(crash, || world.ledger().undo(&scope));
            assert!(matches!(result, None | Some(Ok(_) | Err(Error::NotFiled(_)))), "{result:?}");
        }
        Step::Restart => world.assert_recovers(),
        Step::TidyWhileClosed(category) => world.while_closed(category, |world| world.tidy(true, |_| {})),
        Step::UndoWhileClosed(category) => {
            world.while_closed(category, |world| drop(world.ledger().undo(&Scope::LastRun).unwrap()))
        }
    }
    world.assert_nothing_lost();
    for set in together.iter().flatten() {
        world.assert_recovers();
        let now = world.sets();
        assert!(
            now.iter().any(|found| set.iter().all(|file| found.contains(file))),
            "{set:?} was parted: {:?}",
            world.owned()
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: proptest::test_runner::RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn whatever_happens_nothing_is_lost(across: bool, steps in prop::collection::vec(step(), 1..30)) {
        let mut world = World::new(across);
        steps.into_iter().for_each(|step| take(&mut world, step));
        world.assert_recovers();
        world.assert_all_undoes();
    }
}

/// Dies at the first step of one of these, then afresh at the second, and so on, until it gets to its end.
#[test]
fn a_crash_at_every_step_leaves_the_inbox_restorable_exactly() {
    /// What is done, and the fewest steps that it has.
    type Stage = (fn(&mut World), u32);
    let undo_last: fn(&mut World) = |world| drop(world.ledger().undo(&Scope::LastRun).unwrap());
    let undo_all: Stage = (|world| drop(world.ledger().undo(&Scope::All).unwrap()), 15);
    let [alone, grouped]: [Stage; 2] = [(|it| it.tidy(false, |_| {}), 15), (|it| it.tidy(true, |_| {}), 10)];
    let refile: Stage = (|world| world.refile(0), 10);
    let trash: Stage = (|world| world.owned().iter().for_each(|(path, ..)| world.trash(path)), 8);
    let stories: [&[Stage]; 8] = [
        &[alone],
        &[alone, undo_all],
        &[grouped],
        &[grouped, refile],
        &[grouped, refile, (undo_last, 10)],
        &[grouped, refile, trash],
        &[grouped, refile, trash, (undo_last, 2)],
        &[grouped, refile, trash, undo_all],
    ];
    for (across, story) in [false, true].into_iter().flat_map(|across| stories.map(|story| (across, story))) {
        let ((last, fewest), earlier) = story.split_last().unwrap();
        let survived = (0..).find(|steps| {
            let mut world = World::new(across);
            [(0, 1), (1, 1), (3, 2), (4, 3), (5, 4)]
                .into_iter()
                .for_each(|(name, content)| take(&mut world, Step::Download(name, content)));
            let before = world.owned();
            earlier.iter().for_each(|(stage, _)| stage(&mut world));
            let finished = crash::after(Some(*steps), || last(&mut world)).is_some();
            world.assert_nothing_lost();
            // Recovery can die too.
            crash::after(Some(steps % 3), || world.ledger().recover().unwrap());
            world.assert_recovers();
            world.assert_all_undoes();
            assert_eq!(world.owned(), before);
            finished
        });
        assert!(survived > Some(*fewest), "only {survived:?} steps were tried of stage {}", story.len());
    }
}
