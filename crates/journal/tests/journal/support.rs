//! A scratch journal, and an owner whose clocks the test moves.

use std::ops::Range;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use nisse_journal::{Clocks, Forgetting, Forgotten, Journal, Media, MediaError, Memory, Recorder, Workers};
use nisse_settings::{Paths, Settings};
use nisse_store::{Activity, Doing, Span, Store};
use nisse_work::{Crew, Priority};
use tempfile::TempDir;

pub const AWAY_AFTER: Duration = Duration::from_secs(180);

pub fn window(app: &str, title: &str) -> Activity {
    Activity { app: app.into(), app_id: app.to_lowercase(), title: title.into(), ..Doing::Window.into() }
}

/// Capture has never been on.
pub struct NoMedia;

impl Media for NoMedia {
    fn folders(&self, _: &Range<Timestamp>) -> Result<Vec<(String, Range<Timestamp>)>, MediaError> {
        Ok(Vec::new())
    }

    fn has_video(&self, _: &str) -> Result<bool, MediaError> {
        Ok(false)
    }

    fn set_aside(&self, _: &[&str]) -> Result<(), MediaError> {
        Ok(())
    }

    fn destroy(&self) -> Result<(), MediaError> {
        Ok(())
    }
}

pub struct House {
    pub root: TempDir,
    pub paths: Paths,
    pub store: Store,
    pub settings: Settings,
    pub zone: TimeZone,
    pub clocks: Clocks,
    recorder: Recorder,
    memory: Memory,
    crew: Crew,
}

impl House {
    pub fn at(start: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let paths = Paths::under(root.path());
        paths.create().unwrap();
        let boot = Duration::from_secs(1000);
        Self {
            store: Store::open(&paths.database()).unwrap(),
            settings: Settings::default(),
            zone: TimeZone::get("Europe/Oslo").unwrap(),
            clocks: Clocks { wall: start.parse().unwrap(), awake: boot, up: boot },
            recorder: Recorder::default(),
            memory: Memory::default(),
            crew: Crew::new(Priority::Normal),
            root,
            paths,
        }
    }

    pub fn journal(&self) -> Journal<'_> {
        let Self { store, paths, settings, memory, crew, .. } = self;
        let workers = Workers { camera: || Command::new("false"), messenger: || Command::new("false") };
        Journal { store, paths, settings, memory, crew, workers, asked: true, fires: 0 }
    }

    pub fn forget(&self, what: &Forgetting) -> Result<Forgotten, nisse_journal::Error> {
        self.journal().forget(what, &NoMedia)
    }

    pub fn observe(&mut self, activity: Option<Activity>) {
        self.recorder.observe(&self.store, activity, self.clocks, AWAY_AFTER, &self.zone).unwrap();
    }

    pub fn pass(&mut self, seconds: u64) {
        let time = Duration::from_secs(seconds);
        self.clocks =
            Clocks { wall: self.clocks.wall + time, awake: self.clocks.awake + time, up: self.clocks.up + time };
    }

    /// Does something for a while, with the daemon's heartbeats.
    pub fn spend(&mut self, activity: impl Into<Activity>, mut seconds: u64) {
        let activity = activity.into();
        while seconds > 0 {
            self.observe(Some(activity.clone()));
            self.pass(seconds.min(60));
            seconds = seconds.saturating_sub(60);
        }
    }

    pub fn spans(&self) -> Vec<Span> {
        self.store.journal_days().unwrap().into_iter().flat_map(|day| self.store.spans(day, day).unwrap()).collect()
    }

    /// Each span as its day of the month and time, its app or gap, and its seconds.
    pub fn story(&mut self) -> Vec<String> {
        self.observe(None);
        let tell = |span: Span| {
            let what = if span.activity.app.is_empty() { span.activity.doing.word() } else { &span.activity.app };
            format!("{} {what} {}", span.began.civil().strftime("%d %H:%M"), span.length().as_secs())
        };
        self.spans().into_iter().map(tell).collect()
    }

    /// The files that hold a word, in any letter case.
    pub fn traces(&self, word: &str) -> Vec<PathBuf> {
        let found = Command::new("grep").args(["-rliaF", word]).arg(self.root.path()).output().unwrap();
        String::from_utf8(found.stdout).unwrap().lines().map(PathBuf::from).collect()
    }
}
