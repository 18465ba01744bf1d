//! Whether there is anything to say, and whether to say it now. Pure.

use jiff::Timestamp;
use nisse_settings::Remarks;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::memory::{Memory, Spell, seconds};
use super::sample::Sample;

/// What a remark is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    /// The CPU has become warm, or still is.
    Warm,
    /// The disk is nearly full.
    LowDisk,
    /// The owner is back, and has not heard what was filed.
    Digest,
    /// Other programs keep the machine busy while the owner is away.
    HighLoad,
    /// The owner is away, and it is time for a round.
    Patrol,
    /// The owner has asked.
    Status,
}

impl Occasion {
    /// What to call it in a sentence.
    pub fn words(self) -> &'static str {
        match self {
            Self::Warm => "the warm CPU",
            Self::LowDisk => "the low disk",
            Self::Digest => "the filing digest",
            Self::HighLoad => "the high load",
            Self::Patrol => "a patrol",
            Self::Status => "the status",
        }
    }
}

/// What keeps a remark back.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Hold {
    /// There has just been one.
    #[error("the last remark is too recent")]
    Cooldown,
    /// The bridge has something else to show.
    #[error("a command is pending")]
    Pending,
    /// The owner is not to be disturbed.
    #[error("{0}")]
    Silence(String),
}

/// What the rules make of a sample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// There is nothing to say.
    Quiet,
    /// There is, but not now. It is said later only if it still holds then.
    Held(Occasion, Hold),
    /// Say it.
    Speak(Occasion),
}

impl Spell {
    /// The seconds from its last remark to its next.
    pub(super) fn wait(&self, settings: &Remarks) -> u32 {
        let waits = &settings.thermal_intervals_seconds;
        waits.get(self.remarks.saturating_sub(1)).or(waits.last()).copied().unwrap_or(3600)
    }
}

/// Judges a sample that `memory` has observed. `started` is when sampling began.
pub fn judge(sample: &Sample, memory: &Memory, settings: &Remarks, started: Timestamp) -> Verdict {
    let past = |last: Option<Timestamp>, wait: u32| last.is_none_or(|last| seconds(last, sample.at) >= wait.into());
    let idle = sample.is_idle(settings);
    let warm = sample.is_warm(settings) && past(Some(started), settings.startup_grace_seconds);
    let low = sample.disk.is_some_and(|disk| disk.free_percent() < settings.disk_free_warning_percent);
    let busy = sample.load_per_cpu >= settings.high_load_per_cpu && !sample.own_work;
    // The most pressing comes first.
    let rules = [
        (Occasion::Warm, warm && memory.spell.is_some_and(|spell| past(spell.spoke_at, spell.wait(settings)))),
        (Occasion::LowDisk, low && past(memory.disk_at, settings.disk_interval_seconds)),
        (Occasion::Digest, memory.back_at.is_some()),
        (Occasion::HighLoad, idle && busy && past(memory.load_at, settings.load_interval_seconds)),
        (Occasion::Patrol, idle && past(memory.patrol_at, settings.patrol_interval_seconds)),
    ];
    let Some((occasion, _)) = rules.into_iter().find(|(_, due)| *due) else { return Verdict::Quiet };
    match &sample.silence {
        _ if !past(memory.spoke_at, settings.event_cooldown_seconds) => Verdict::Held(occasion, Hold::Cooldown),
        _ if sample.bridge.pending > 0 => Verdict::Held(occasion, Hold::Pending),
        Some(why) => Verdict::Held(occasion, Hold::Silence(why.clone())),
        None => Verdict::Speak(occasion),
    }
}
