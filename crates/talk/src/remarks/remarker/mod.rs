//! Takes samples, keeps the rules' memory, and speaks.

mod round;

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use nisse_settings::Settings;
use nisse_store::Store;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::round::{Leave, Round};
use super::compose::{Author, Remark, compose};
use super::draft::without_names;
use super::facts::Facts;
use super::house::{Error, House};
use super::memory::{Memory, Said};
use super::report::RemarksReport;
use super::rules::Occasion;
use super::sample::Sample;

/// A remark that no character has shown by then is no longer news.
const LIFETIME: Duration = Duration::from_secs(5 * 60);
/// A remark that the owner can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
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
    /// When the silence of the last sample, and whose the load is, were asked.
    asked_at: Option<Timestamp>,
    own_load: bool,
    /// Until when a remark waits for the gate.
    waiting_until: Option<Timestamp>,
}

impl Live {
    fn save(&mut self, store: &Store) -> nisse_store::Result<()> {
        self.write(store, self.memory.clone())
    }

    fn write(&mut self, store: &Store, memory: Memory) -> nisse_store::Result<()> {
        store.set_remark_memory(&serde_json::json!(memory).to_string())?;
        self.saved = Some(memory);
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
    pub fn report(
        &self,
        store: &Store,
        settings: &Settings,
        resting: Option<&str>,
    ) -> nisse_store::Result<RemarksReport> {
        let live = self.live(store)?;
        let last = if resting.is_none() { (live.sample.clone(), live.held.clone()) } else { (None, None) };
        Ok(RemarksReport::new(settings, &live.memory, resting, last))
    }

    fn publish(&self, store: &Store, settings: &Settings, resting: Option<&str>) -> Result<(), Error> {
        let report = self.report(store, settings, resting)?;
        // One writer at a time.
        let _live = lock(&self.live);
        report.publish(&self.state_file).map_err(|cause| Error::StateFile(self.state_file.clone(), cause))
    }

    /// Sampling stops, for this reason: writes down the running counts, and says so in the state file.
    pub fn rest(&self, store: &Store, settings: &Settings, why: &str) -> Result<(), Error> {
        let _turn = lock(&self.turn);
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
        if let Some(memory) = live.saved.as_ref().and_then(|saved| live.memory.worth_saving(saved)) {
            live.write(store, memory)?;
        }
        drop(live);
        self.publish(store, settings, None)?;
        round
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
