//! Takes samples, keeps the rules' memory, and speaks.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use nisse_settings::Settings;
use nisse_store::Store;
use nisse_work::Interrupted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::compose::{Author, Remark, compose};
use super::draft::without_names;
use super::facts::Facts;
use super::memory::{Memory, Said, seconds};
use super::report::Report;
use super::rules::{Occasion, Verdict, judge};
use super::sample::{Process, Sample};

/// A remark that no character has shown by then is no longer news.
const LIFETIME: Duration = Duration::from_secs(5 * 60);
/// How long a remark waits for the gate to let a model write it.
const PATIENCE: Duration = Duration::from_secs(30);
/// The samples for which a silence, or load that was our own, is taken to last without asking again.
const TRUSTED_SAMPLES: u32 = 4;
/// The cores from which load is partly our own, and those that other programs must be using for it to be theirs.
const OUR_CORES: f64 = 0.25;
const THEIR_CORES: f64 = 0.5;

/// Why a remark could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The database failed.
    #[error(transparent)]
    Store(#[from] nisse_store::Error),
    /// The model's work was put aside.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    /// The bridge did not take it.
    #[error("the remark could not be queued: {0}")]
    Bridge(String),
    /// The live state file could not be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    StateFile(PathBuf, std::io::Error),
}

/// The machine and the bridge. Only `sample` is called every time; the rest only for a remark that is due.
pub trait House {
    /// The vitals now, without the reason for silence.
    fn sample(&self) -> Result<Sample, Error>;
    /// Why the owner is not to be disturbed.
    fn silence(&self) -> Option<String>;
    /// The processes, busiest first.
    fn processes(&self) -> Vec<Process>;
    /// The digest of what was filed since a time, if anything was.
    fn digest(&self, since: Timestamp) -> Result<Option<String>, Error>;
    /// Queues a remark, which expires after `lifetime`.
    fn push(&self, remark: &Remark, lifetime: Duration) -> Result<(), Error>;
}

/// Whether a model may write the words in this round.
pub enum Leave<'a> {
    /// There is none to ask.
    None,
    /// Only once the gate is open.
    WhenAway,
    /// It may.
    Now(&'a mut dyn Author),
}

/// What came of a sample.
#[derive(Debug, PartialEq)]
pub enum Round {
    /// There was nothing to say.
    Quiet,
    /// There was, and this says what kept it back.
    Held(String),
    /// This was queued.
    Spoke(Remark),
}

/// A remark that the owner can ask for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trial {
    /// As for a warm CPU, with the true temperature.
    Warm,
    /// A patrol.
    Idle,
    /// The vitals.
    Status,
}

/// The remarks of one process.
pub struct Remarker {
    state_file: PathBuf,
    /// Never held while sensing or composing, so that a report does not wait for a model.
    live: Mutex<Live>,
    /// Held for a whole round: two at once would both speak.
    turn: Mutex<()>,
}

#[derive(Default)]
struct Live {
    memory: Memory,
    /// What the database holds, once it has been read.
    saved: Option<Memory>,
    started: Option<Timestamp>,
    sample: Option<Sample>,
    held: Option<String>,
    /// The samples for which `silence` and `own_work` of the last are still trusted.
    trusted: u32,
    own_load: bool,
    /// Until when a remark waits for the gate.
    waiting_until: Option<Timestamp>,
}

impl Live {
    fn save(&mut self, store: &Store) -> nisse_store::Result<()> {
        store.set_remark_memory(&serde_json::json!(self.memory).to_string())?;
        self.saved = Some(self.memory.clone());
        Ok(())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Remarker {
    /// Nothing is read or written yet.
    pub fn new(state_file: PathBuf) -> Self {
        Self { state_file, live: Mutex::default(), turn: Mutex::default() }
    }

    fn live(&self, store: &Store) -> nisse_store::Result<MutexGuard<'_, Live>> {
        let mut live = lock(&self.live);
        if live.saved.is_none() {
            // Memory that cannot be read costs one remark too many at worst.
            live.memory = store.remark_memory()?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
            live.saved = Some(live.memory.clone());
        }
        Ok(live)
    }

    /// Until when a remark waits for the gate, if one does. After that it is made in the plain words.
    pub fn waiting_until(&self) -> Option<Timestamp> {
        lock(&self.live).waiting_until
    }

    /// How things stand. `resting` says why no samples are being taken.
    pub fn report(&self, store: &Store, settings: &Settings, resting: Option<&str>) -> nisse_store::Result<Report> {
        let live = self.live(store)?;
        let last = if resting.is_none() { (live.sample.clone(), live.held.clone()) } else { (None, None) };
        Ok(Report::new(settings, &live.memory, resting, last))
    }

    fn publish(&self, store: &Store, settings: &Settings, resting: Option<&str>) -> Result<(), Error> {
        let report = self.report(store, settings, resting)?;
        // One writer at a time.
        let _live = lock(&self.live);
        report.publish(&self.state_file).map_err(|cause| Error::StateFile(self.state_file.clone(), cause))
    }

    /// Sampling stops, for this reason: writes down the running counts, and says so in the state file.
    pub fn rest(&self, store: &Store, settings: &Settings, why: &str) -> Result<(), Error> {
        let mut live = lock(&self.live);
        if live.started.is_none() {
            return Ok(());
        }
        *live = Live { memory: std::mem::take(&mut live.memory), saved: live.saved.take(), ..Live::default() };
        live.save(store)?;
        drop(live);
        self.publish(store, settings, Some(why))
    }

    /// Takes a sample, and speaks if the rules say so.
    pub fn round(&self, store: &Store, settings: &Settings, house: &dyn House, leave: Leave) -> Result<Round, Error> {
        let _turn = lock(&self.turn);
        let round = self.consider(store, settings, house, leave);
        let mut live = self.live(store)?;
        live.held = if let Ok(Round::Held(why)) = &round { Some(why.clone()) } else { None };
        if live.saved.as_ref().is_some_and(|saved| live.memory.is_worth_saving(saved)) {
            live.save(store)?;
        }
        drop(live);
        self.publish(store, settings, None)?;
        round
    }

    fn consider(&self, store: &Store, settings: &Settings, house: &dyn House, leave: Leave) -> Result<Round, Error> {
        let (rules, mut sample) = (&settings.remarks, house.sample()?);
        let mut live = self.live(store)?;
        let started = live.started.map_or(sample.at, |started| started.min(sample.at));
        live.started = Some(started);
        live.memory.observe(&sample, rules, started);
        let digest = live.memory.back_at.and(live.memory.left_at).map_or(Ok(None), |since| house.digest(since))?;
        if digest.is_none() && live.memory.back_at.is_some() {
            live.memory.drop_digest();
        }
        live.trusted = live.trusted.saturating_sub(1);
        if live.trusted > 0 {
            sample.silence = live.sample.as_ref().and_then(|last| last.silence.clone());
            sample.own_work |= live.own_load;
        }
        live.sample = Some(sample.clone());
        let (memory, waiting_until) = (live.memory.clone(), live.waiting_until.take());
        drop(live);

        let processes = self.look_closer(&mut sample, house, settings, |sample| judge(sample, &memory, rules, started));
        let held = |occasion: Occasion, why: &dyn std::fmt::Display| Ok(Round::Held(format!("{}, as {why}", occasion.words())));
        let occasion = match judge(&sample, &memory, rules, started) {
            Verdict::Quiet => return Ok(Round::Quiet),
            Verdict::Held(occasion, hold) => return held(occasion, &hold),
            Verdict::Speak(occasion) => occasion,
        };
        // A crossing is told at once, and high load keeps the gate shut.
        let can_wait = match occasion {
            Occasion::Warm => memory.spell.is_some_and(|spell| spell.remarks > 0),
            _ => matches!(occasion, Occasion::Patrol | Occasion::LowDisk),
        };
        let until = waiting_until.unwrap_or(sample.at + PATIENCE);
        let away = sample.idle_seconds.unwrap_or(0) >= settings.gate.idle_seconds;
        let author = match leave {
            Leave::WhenAway if can_wait && away && (1..=PATIENCE.as_secs() as i64).contains(&seconds(sample.at, until)) => {
                lock(&self.live).waiting_until = Some(until);
                return held(occasion, &"its model waits for the gate");
            }
            Leave::Now(author) if occasion != Occasion::Digest => Some(author),
            _ => None,
        };
        let asks = author.is_some();
        let processes = processes.or_else(|| asks.then(|| house.processes())).unwrap_or_default();
        let facts = Facts { occasion, sample: &sample, processes: &processes, memory: &memory, settings: rules };
        // If the model is put aside, the next round does not wait for it again.
        let mut remark = compose(&facts, author).inspect_err(|_| lock(&self.live).waiting_until = Some(sample.at))?;
        if let Some(text) = digest.filter(|_| occasion == Occasion::Digest) {
            remark = Remark { text, focus: None, ..remark };
        }
        let mut now = sample.at;
        if asks {
            // A model takes its time, in which anything may have happened.
            let fresh = Sample { silence: house.silence(), own_work: sample.own_work, ..house.sample()? };
            match judge(&fresh, &memory, rules, started) {
                Verdict::Speak(still) if still == occasion => now = fresh.at,
                Verdict::Held(occasion, hold) => return held(occasion, &hold),
                _ => {
                    lock(&self.live).waiting_until = Some(sample.at);
                    return Ok(Round::Quiet);
                }
            }
        }
        lock(&self.live).memory.spoke(occasion, now);
        self.deliver(store, house, &facts, &remark).map(|()| Round::Spoke(remark))
    }

    /// Asks the dearer questions, if `judge` would speak: whether to keep silent, and whose the load is. Gives the
    /// processes if it looked at them.
    fn look_closer(
        &self,
        sample: &mut Sample,
        house: &dyn House,
        settings: &Settings,
        judge: impl Fn(&Sample) -> Verdict,
    ) -> Option<Vec<Process>> {
        if !matches!(judge(sample), Verdict::Speak(_)) {
            return None;
        }
        sample.silence = house.silence();
        let processes = (judge(sample) == Verdict::Speak(Occasion::HighLoad)).then(|| house.processes());
        let own_load = processes.as_ref().is_some_and(|all| {
            let cores = |ours| all.iter().filter(|one| one.ours == ours).map(|one| one.cores).sum::<f64>();
            cores(true) >= OUR_CORES || cores(false) < THEIR_CORES.min(settings.remarks.high_load_per_cpu)
        });
        sample.own_work |= own_load;
        let mut live = lock(&self.live);
        (live.sample, live.trusted, live.own_load) = (Some(sample.clone()), TRUSTED_SAMPLES, own_load);
        processes
    }

    /// It is written down first: a crash between the two loses a remark, and never repeats one.
    fn deliver(&self, store: &Store, house: &dyn House, facts: &Facts, remark: &Remark) -> Result<(), Error> {
        let mut live = self.live(store)?;
        let text = without_names(&remark.text, facts);
        live.memory.said(Said { at: facts.sample.at, occasion: remark.occasion, text });
        live.save(store)?;
        drop(live);
        house.push(remark, LIFETIME)
    }

    /// Makes a remark now, whatever the rules say, and without moving their timers. A dry run changes nothing.
    pub fn test(
        &self,
        store: &Store,
        settings: &Settings,
        house: &dyn House,
        author: Option<&mut (dyn Author + '_)>,
        (trial, dry_run): (Trial, bool),
    ) -> Result<Remark, Error> {
        let occasion = match trial {
            Trial::Warm => Occasion::Warm,
            Trial::Idle => Occasion::Patrol,
            Trial::Status => Occasion::Status,
        };
        let processes = if author.is_some() { house.processes() } else { Vec::new() };
        let (sample, mut memory) = (house.sample()?, self.live(store)?.memory.clone());
        // With no samples of late, nobody knows how long it has been warm.
        memory.observe(&sample, &settings.remarks, sample.at);
        let facts =
            Facts { occasion, sample: &sample, processes: &processes, memory: &memory, settings: &settings.remarks };
        let remark = compose(&facts, author)?;
        if !dry_run {
            self.deliver(store, house, &facts, &remark)?;
        }
        Ok(remark)
    }
}
