//! What a remark may draw on, and which part of it a remark is to be about.

use jiff::tz::TimeZone;
use nisse_settings::Remarks;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::memory::{Memory, seconds};
use super::rules::Occasion;
use super::sample::{Process, Sample};

/// The processes that a model and the diagnostics see.
pub(super) const BUSIEST: usize = 10;
/// A process that uses fewer cores than this is not worth naming.
const NOTABLE_CORES: f64 = 0.1;
const WARM_ANIMATIONS: [&str; 4] = ["Alert", "CheckingSomething", "GetTechy", "IdleHeadScratch"];

/// What a remark dwells on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Focus {
    /// The CPU's temperature, or that there is no sensor.
    Temperature,
    /// How long it has been warm.
    TimeWarm,
    /// The load average.
    Load,
    /// The busiest process that is not nisse's.
    Process,
    /// The gigabytes free.
    Disk,
    /// The share of the disk that is free.
    DiskShare,
    /// The time of day.
    Time,
    /// Whether a character is connected.
    Bridge,
    /// The VM's state.
    Vm,
    /// The temperature, the load and the disk together.
    Vitals,
}

/// What a remark may draw on.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    /// What it is for.
    pub occasion: Occasion,
    /// The vitals.
    pub sample: &'a Sample,
    /// The processes, busiest first.
    pub processes: &'a [Process],
    /// The warm spell, and what has been said.
    pub memory: &'a Memory,
    /// The thresholds.
    pub settings: &'a Remarks,
}

/// Such as "1 minute" or "2 hours 5 minutes".
pub(super) fn length(seconds: u64) -> String {
    let count = |number: u64, unit: &str| format!("{number} {unit}{}", if number == 1 { "" } else { "s" });
    match (seconds / 3600, seconds / 60 % 60) {
        (0, 0) => count(seconds, "second"),
        (0, minutes) => count(minutes, "minute"),
        (hours @ 48.., _) => count(hours / 24, "day"),
        (hours, 0) => count(hours, "hour"),
        (hours, minutes) => format!("{} {}", count(hours, "hour"), count(minutes, "minute")),
    }
}

impl Sample {
    /// The vitals, a line each.
    pub(super) fn lines(&self) -> Vec<String> {
        let unknown = |what: &str| what.to_owned();
        let celsius = self.celsius.map_or_else(|| unknown("there is no sensor"), |celsius| format!("{celsius:.0} °C"));
        let disk = self.disk.map(|disk| disk.figures()).map_or_else(
            || unknown("it could not be read"),
            |[free, total, share, used]| format!("{free} GB free of {total} GB ({share}% free, {used}% used)"),
        );
        let input = match self.idle_seconds {
            None => unknown("not known"),
            Some(..60) => unknown("just now"),
            Some(idle) => format!("{} ago", length(idle.into())),
        };
        let character = if self.has_character() { "a character is connected" } else { "no character is connected" };
        let mut lines = vec![
            format!("CPU temperature: {celsius}"),
            format!("Load: {:.2} per core", self.load_per_cpu),
            format!("Disk: {disk}"),
            format!("Last input: {input}"),
            format!("Bridge: {character}, {} pending", self.bridge.pending),
        ];
        lines.extend(self.vm.map(|vm| format!("VM: {}", vm.word())));
        lines
    }
}

impl Process {
    pub(super) fn line(&self) -> String {
        let Self { pid, parent_pid, name, parent_name, .. } = self;
        let (cpu, megabytes, age) = (self.cores * 100.0, self.memory_bytes / 1_000_000, length(self.age_seconds));
        let ours = if self.ours { ", nisse's own" } else { "" };
        format!("{name} (PID {pid}, parent {parent_name} {parent_pid}): {cpu:.0}% CPU, {megabytes} MB, age {age}{ours}")
    }
}

impl Facts<'_> {
    /// The remarks made on this occasion before.
    pub(super) fn turn(&self) -> usize {
        self.memory.turns.get(&self.occasion).copied().unwrap_or(0)
    }

    /// What there are facts for on this occasion, starting with the one whose turn it is. Never empty.
    pub fn foci(&self) -> Vec<Focus> {
        use Focus::*;
        let all: &[Focus] = match self.occasion {
            Occasion::Warm => &[Temperature, TimeWarm, Load, Vm],
            Occasion::LowDisk => &[Disk, DiskShare],
            Occasion::HighLoad => &[Process, Load],
            Occasion::Patrol => &[Temperature, Time, Disk, Bridge, Load, Vm],
            Occasion::Status | Occasion::Digest => return vec![Vitals, Load],
        };
        let known = |focus: &Focus| match focus {
            TimeWarm => self.time_warm().is_some(),
            Process => self.busiest().is_some(),
            Vm => self.sample.vm.is_some(),
            _ => true,
        };
        let mut foci: Vec<Focus> = all.iter().copied().filter(known).collect();
        let first = self.turn() % foci.len();
        foci.rotate_left(first);
        foci
    }

    /// The animations that suit, starting with the one whose turn it is. Warm remarks keep to their rotation.
    pub fn animations(&self) -> Vec<&'static str> {
        let mut names = match self.occasion {
            Occasion::Warm => return vec![WARM_ANIMATIONS[self.turn() % WARM_ANIMATIONS.len()]],
            Occasion::LowDisk => vec!["EmptyTrash", "GetAttention", "Save"],
            Occasion::HighLoad => vec!["Processing", "GetTechy", "Searching"],
            Occasion::Patrol => vec!["Searching", "LookLeft", "Writing", "LookRight", "CheckingSomething", "Thinking"],
            Occasion::Status => vec!["Explain", "GetTechy", "Print"],
            Occasion::Digest => vec!["Greeting", "Wave"],
        };
        let first = self.turn() % names.len();
        names.rotate_left(first);
        names
    }

    /// How long the CPU has been warm, once that is a minute or more.
    pub(super) fn time_warm(&self) -> Option<String> {
        let since = self.memory.spell?.warm_since.filter(|_| self.sample.is_warm(self.settings))?;
        u64::try_from(seconds(since, self.sample.at)).ok().filter(|warm| *warm >= 60).map(length)
    }

    pub(super) fn busiest(&self) -> Option<&Process> {
        self.processes.iter().take(BUSIEST).find(|process| !process.ours && process.cores >= NOTABLE_CORES)
    }

    pub(super) fn time(&self) -> String {
        TimeZone::system().to_datetime(self.sample.at).strftime("%H:%M").to_string()
    }

    /// The names of the processes that a model sees, and of their parents.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.processes.iter().take(BUSIEST).flat_map(|process| [&process.name, &process.parent_name]);
        names.map(String::as_str).filter(|name| !name.is_empty())
    }

    /// All that a model sees.
    pub fn written(&self) -> String {
        let mut lines = vec![format!("Time: {}", self.time())];
        lines.extend(self.sample.lines());
        lines.extend(self.sample.celsius.map(|_| format!("Counts as warm from: {} °C", self.settings.warm_celsius)));
        lines.extend(self.time_warm().map(|time| format!("Warm for: {time}")));
        lines.push("Busiest processes, all on the Linux host:".to_owned());
        lines.extend(self.processes.iter().take(BUSIEST).map(Process::line));
        lines.join("\n")
    }
}
