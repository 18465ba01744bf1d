//! A house whose senses say what the test tells them to, and a daemon's worth of remarks around it.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use jiff::Timestamp;
use nisse_settings::Settings;
use nisse_store::Store;
use nisse_talk::remarks::{Disk, Error, House, Leave, Process, Remark, Remarker, Round, Sample};
use tempfile::TempDir;

const GB: u64 = 1_000_000_000;

pub fn at(second: i64) -> Timestamp {
    Timestamp::from_second(1_780_000_000 + second).unwrap()
}

pub fn disk(free_gb: u64) -> Option<Disk> {
    Some(Disk { free_bytes: free_gb * GB, total_bytes: 500 * GB })
}

/// A machine that is in use, and well but perhaps for its temperature.
pub fn sample(second: i64, celsius: f64) -> Sample {
    let idle_seconds = Some(0);
    Sample { at: at(second), celsius: Some(celsius), load_per_cpu: 0.25, disk: disk(150), idle_seconds, ..Sample::default() }
}

pub fn process(name: &str, cores: f64, ours: bool) -> Process {
    let (name, parent_name) = (name.to_owned(), "systemd".to_owned());
    Process { pid: 4242, parent_pid: 77, name, parent_name, cores, memory_bytes: 812_000_000, age_seconds: 420, ours }
}

#[derive(Default)]
pub struct Staged {
    pub sample: Sample,
    pub silence: RefCell<Option<String>>,
    pub processes: Vec<Process>,
    pub filed_at: Option<Timestamp>,
    /// How often the dear questions were asked.
    pub asked: Cell<usize>,
    pub pushed: RefCell<Vec<Remark>>,
}

impl House for Staged {
    fn sample(&self) -> Result<Sample, Error> {
        Ok(self.sample.clone())
    }

    fn silence(&self) -> Option<String> {
        self.asked.set(self.asked.get() + 1);
        self.silence.borrow().clone()
    }

    fn processes(&self) -> Vec<Process> {
        self.asked.set(self.asked.get() + 1);
        self.processes.clone()
    }

    fn digest(&self, since: Timestamp) -> Result<Option<String>, Error> {
        Ok(self.filed_at.filter(|filed| *filed >= since).map(|_| "I filed a file.".to_owned()))
    }

    fn push(&self, remark: &Remark, lifetime: Duration) -> Result<(), Error> {
        assert!(lifetime < Duration::from_secs(600), "an unshown remark must not hold up the next");
        self.pushed.borrow_mut().push(remark.clone());
        Ok(())
    }
}

pub struct Rig {
    pub house: Staged,
    pub settings: Settings,
    pub store: Store,
    pub remarker: Remarker,
    pub folder: TempDir,
}

impl Rig {
    pub fn new() -> Self {
        // In memory where that can be, as a week is 40,000 state files.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let (store, remarker) =
            (Store::open(&folder.path().join("db")).unwrap(), Remarker::new(folder.path().join("state.json")));
        Self { house: Staged::default(), settings: Settings::default(), store, remarker, folder }
    }

    pub fn restart(&mut self, cleanly: bool) {
        if cleanly {
            self.remarker.rest(&self.store, &self.settings, "stopped").unwrap();
        }
        self.remarker = Remarker::new(self.folder.path().join("state.json"));
    }

    pub fn round(&mut self, sample: Sample, leave: Leave) -> Result<Round, Error> {
        self.house.sample = sample;
        self.remarker.round(&self.store, &self.settings, &self.house, leave)
    }

    pub fn take(&mut self, sample: Sample) -> Option<Remark> {
        match self.round(sample, Leave::None).unwrap() {
            Round::Spoke(remark) => Some(remark),
            _ => None,
        }
    }

    /// Samples every 15 s through some minutes, and gives the remarks with their minutes.
    pub fn run(&mut self, minutes: std::ops::Range<i64>, sample: impl Fn(i64) -> Sample) -> Vec<(i64, Remark)> {
        let seconds = (minutes.start * 60..minutes.end * 60).step_by(15);
        seconds.filter_map(|second| Some((second / 60, self.take(sample(second))?))).collect()
    }
}
