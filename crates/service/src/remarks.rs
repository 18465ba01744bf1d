//! Hands the remarks the machine's senses, the bridge, the filing digest and a model.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use nisse_privacy::Exclusions;
use nisse_settings::{Paths, Server, Settings};
use nisse_store::{Note, Store};
use nisse_talk::remarks::{
    Author, BridgeHealth, Diagnostics, Disk, Error, House, Leave, ModelAuthor, Occasion, Process, Remark, Remarker,
    RemarksReport, Round, Sample, Trial,
};
use nisse_talk::{Bridge, Push};
use nisse_work::{Chat, Crew, Priority};

use crate::home::WORKERS;
use crate::jobs::Job;
use crate::searcher::indexer;
use crate::threads::{block_on, lock};
use crate::vm::VmState;

/// How long the processes are measured for, and how many are looked at to tell whose the load is.
const MEASURING: Duration = Duration::from_millis(500);
const PROCESSES: usize = 256;
/// How long our own work lingers in the minute's load average.
const AFTERGLOW: Duration = Duration::from_secs(180);
/// Our work is at most so far below a process of ours: a worker, a model server, its runner.
const GENERATIONS: usize = 3;

/// The remarks of one process.
pub struct Remarks {
    pub remarker: Remarker,
    pub bridge: Arc<Bridge>,
    /// What the daemon hears of between samples.
    pub heard: Mutex<Heard>,
    paths: Paths,
    vm: VmState,
    /// Kept from one sample to the next.
    store: Mutex<Option<Store>>,
}

#[derive(Clone, Copy, Default)]
pub struct Heard {
    pub input: Input,
    pub gate_open: bool,
    pub gate_closed: Option<Instant>,
}

#[derive(Clone, Copy, Default)]
pub enum Input {
    #[default]
    Unknown,
    Recent,
    /// There had been none for so long, at that instant.
    Idle(Duration, Instant),
}

struct Here<'a> {
    remarks: &'a Remarks,
    store: &'a Store,
    settings: &'a Settings,
    /// The owner has asked, so the desktop may be too.
    asked: bool,
}

impl Remarks {
    pub fn new(paths: Paths, bridge: Arc<Bridge>) -> Self {
        let remarker = Remarker::new(paths.remarks_state());
        Self { remarker, bridge, heard: Mutex::default(), paths, vm: VmState::default(), store: Mutex::default() }
    }

    /// Takes a sample. A model is asked only with a crew to work in.
    pub fn round(&self, settings: &Settings, crew: Option<&Crew>) -> Result<Round, Error> {
        let mut kept = lock(&self.store);
        let store = match &mut *kept {
            Some(store) => store,
            none => none.insert(Store::open(&self.paths.database())?),
        };
        let mut author = crew.and_then(|crew| author(store, settings, crew));
        let leave = match &mut author {
            Some(author) => Leave::Now(author),
            None if settings.remarks_model().is_some() => Leave::WhenAway,
            None => Leave::None,
        };
        let round = self.remarker.round(store, settings, &Here { remarks: self, store, settings, asked: false }, leave);
        store.rest();
        round
    }

    /// Sampling has stopped, for this reason.
    pub fn rest(&self, settings: &Settings, why: &str) -> Result<(), Error> {
        lock(&self.store).take().map_or(Ok(()), |store| self.remarker.rest(&store, settings, why))
    }

    pub fn report(&self, store: &Store, settings: &Settings, in_daemon: bool) -> nisse_store::Result<RemarksReport> {
        let resting = why_resting(store, settings)?.or((!in_daemon).then_some(NO_DAEMON));
        self.remarker.report(store, settings, resting)
    }

    pub fn diagnostics(&self, store: &Store, settings: &Settings) -> Result<Diagnostics, Error> {
        let here = Here { remarks: self, store, settings, asked: true };
        Ok(Diagnostics::new(Sample { silence: here.silence(), ..here.sample()? }, here.processes()))
    }

    pub fn test(&self, store: &Store, settings: &Settings, trial: Trial, dry_run: bool) -> Result<Remark, Error> {
        let mut author = author(store, settings, &Crew::new(Priority::Normal));
        let (author, here) = (
            author.as_mut().map(|author| author as &mut dyn Author),
            Here { remarks: self, store, settings, asked: true },
        );
        self.remarker.test(store, settings, &here, author, (trial, dry_run))
    }
}

pub const NO_DAEMON: &str = "the daemon is not running";

/// Why the daemon takes no samples, if it does not.
pub fn why_resting(store: &Store, settings: &Settings) -> nisse_store::Result<Option<&'static str>> {
    let out = store.job_health(Job::REMARKS.name)?.out_of_service;
    Ok(Job::REMARKS.refusal(store, settings)?.or(out.then_some("the job is off; `nisse jobs on remarks` puts it back")))
}

fn author<'a>(store: &'a Store, settings: &Settings, crew: &Crew) -> Option<ModelAuthor<'a>> {
    let chat = Chat::new(settings.remarks_model()?, crew.clone(), WORKERS.messenger);
    Some(ModelAuthor { chat, indexer: indexer(settings, crew.clone()), store })
}

impl House for Here<'_> {
    fn sample(&self) -> Result<Sample, Error> {
        let (Remarks { bridge, paths, vm, .. }, heard) = (self.remarks, *lock(&self.remarks.heard));
        let told = self.asked.then(|| block_on(nisse_sense::idle_time()).ok()?).flatten();
        let idle = told.or(match heard.input {
            Input::Unknown => None,
            Input::Recent => Some(Duration::ZERO),
            Input::Idle(idle, at) => Some(idle + at.elapsed()),
        });
        let disk = nisse_sense::disk_space(paths.data()).ok().filter(|disk| disk.total_bytes > 0);
        Ok(Sample {
            at: Timestamp::now(),
            celsius: nisse_sense::cpu_temperature().map(|celsius| (f64::from(celsius) * 10.0).round() / 10.0),
            load_per_cpu: (nisse_sense::load_per_core() * 100.0).round() / 100.0,
            own_work: heard.gate_open || heard.gate_closed.is_some_and(|at| at.elapsed() < AFTERGLOW),
            disk: disk.map(|disk| Disk { free_bytes: disk.free_bytes, total_bytes: disk.total_bytes }),
            idle_seconds: idle.map(|idle| idle.as_secs().try_into().unwrap_or(u32::MAX)),
            bridge: BridgeHealth {
                character_seen_at: bridge.character_seen_at(),
                pending: bridge.pending(self.store)?,
            },
            vm: if self.asked { vm.fresh(&self.settings.vm.name) } else { vm.last(&self.settings.vm.name) },
            silence: None,
        })
    }

    fn silence(&self) -> Option<String> {
        // A pause may have begun while a model wrote.
        if self.store.note(Note::PausedUntil).is_ok_and(|until| until > Some(Timestamp::now())) {
            return Some("nisse is paused".to_owned());
        }
        block_on(nisse_sense::reason_for_silence()).ok()?.map(|why| why.to_string())
    }

    fn processes(&self) -> Vec<Process> {
        let Settings { model, privacy, .. } = self.settings;
        let all = nisse_sense::busiest_processes(MEASURING, PROCESSES).unwrap_or_default();
        // Nobody can tell for whom the owner's model server is working, so it is taken to be for us.
        let port = model.local_port().filter(|_| model.server == Server::Shared && !model.name.is_empty());
        let mut ours = port.map(nisse_sense::listeners).unwrap_or_default();
        for _ in 0..=GENERATIONS {
            let kin =
                |one: &&nisse_sense::Process| one.ours || ours.contains(&one.pid) || ours.contains(&one.parent_pid);
            ours = all.iter().filter(kin).map(|one| one.pid).collect();
        }
        let excluded = Exclusions { apps: &privacy.excluded_apps, ..Exclusions::default() };
        let shown = |name: &str| {
            if excluded.names_an_app(name) { "[excluded]".to_owned() } else { nisse_privacy::redact(name) }
        };
        let describe = |one: &nisse_sense::Process| Process {
            pid: one.pid,
            parent_pid: one.parent_pid,
            name: shown(&one.name),
            parent_name: shown(&one.parent_name),
            cores: (one.cores * 100.0).round() / 100.0,
            memory_bytes: one.memory_bytes,
            age_seconds: one.age.as_secs(),
            ours: ours.contains(&one.pid),
        };
        all.iter().map(describe).collect()
    }

    fn digest(&self, since: Timestamp) -> Result<Option<String>, Error> {
        let tallies = self.store.tally(since)?;
        Ok((!tallies.is_empty())
            .then(|| nisse_filing::digest_of_filing(&tallies, self.settings, "while you were away").join(" ")))
    }

    fn push(&self, remark: &Remark, lifetime: Duration) -> Result<(), Error> {
        let (text, animation) = (Some(remark.text.clone()), remark.animation.parse().ok());
        // Only the digest draws on filing: no other remark, and no model that words one, is shown any of it.
        let private = remark.occasion == Occasion::Digest;
        let push = Push { text, animation, private, lifetime: Some(lifetime), opens: None };
        Ok(self.remarks.bridge.push(self.store, push).map(drop)?)
    }
}
