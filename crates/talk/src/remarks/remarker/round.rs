//! One sample, from the senses to the bridge.

use std::time::Duration;

use nisse_settings::Settings;
use nisse_store::Store;

use super::{Remarker, lock};
use crate::remarks::memory::seconds;
use crate::remarks::{Author, Error, Facts, House, Occasion, Process, Remark, Sample, Verdict, compose, judge};

/// How long a remark waits for the gate to let a model write it.
const PATIENCE: Duration = Duration::from_secs(30);
/// The samples for which a silence, or load that was our own, is taken to last without asking again.
const TRUSTED_SAMPLES: u32 = 4;
/// The cores from which load is partly our own, and those that other programs must be using for it to be theirs.
const OUR_CORES: f64 = 0.25;
const THEIR_CORES: f64 = 0.5;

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

impl Remarker {
    pub(super) fn consider(&self, store: &Store, settings: &Settings, house: &dyn House, leave: Leave) -> Result<Round, Error> {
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

}
