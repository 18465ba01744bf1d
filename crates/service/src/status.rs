//! What `GET /api/status` and `nisse status --json` say. The fields are public names.

use jiff::Timestamp;
use nisse_capture::Recording;
use nisse_store::JobRun;
use serde::{Deserialize, Serialize};

/// How nisse is doing.
#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Status {
    /// Whether the daemon is running.
    pub running: bool,
    /// Whether it is the one that `nisse demo` started, whose days are made up.
    pub demo: bool,
    /// The version of whichever nisse answered.
    pub version: String,
    /// The daemon's process id.
    pub pid: Option<u32>,
    /// The API's address.
    pub url: Option<String>,
    /// Whether work may run.
    pub gate: GateStatus,
    /// Whether the owner has asked for a pause.
    pub paused: bool,
    /// When the pause ends, if it has an end.
    #[schemars(with = "Option<String>")]
    pub paused_until: Option<Timestamp>,
    /// The folders that the daemon files.
    pub inboxes: Vec<InboxStatus>,
    /// Files that are ready to be filed.
    pub waiting: usize,
    /// The file being worked on.
    pub in_hand: Option<String>,
    /// `embedded`, `fallback` or `downloading`.
    pub classifier: Option<String>,
    /// Files filed and not undone, duplicates included.
    pub filed: u32,
    /// Those in place that want a look.
    pub wanting_look: u32,
    /// Times that work stopped to give the machine back.
    pub yields: u32,
    /// Bytes of the owner's data sent off this machine.
    pub bytes_uploaded: i64,
    /// How the journal is doing.
    pub journal: JournalStatus,
    /// What capture is doing.
    pub capture: Recording,
    /// The jobs that keep failing.
    pub fires: Vec<JobStatus>,
    /// What else is wrong, a sentence each.
    pub problems: Vec<String>,
}

/// Whether work may run, and why not.
#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct GateStatus {
    /// In a word.
    pub state: GateState,
    /// In a sentence.
    pub reason: String,
    /// While waiting: `paused`, `input`, `inhibited`, `battery`, `heat`, `cpu` or `measuring`.
    pub obstacle: Option<String>,
    /// How the owner's presence is sensed.
    pub input: Option<Input>,
    /// The load, which is sampled only while there is work.
    pub cpu: Option<Cpu>,
}

/// The gate, in a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GateState {
    /// Work is running.
    Working,
    /// There is work, and something is in its way.
    Waiting,
    /// There is no work.
    #[default]
    Resting,
}

/// How the owner's presence is sensed.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Input {
    /// `x11`, `gnome`, `ext-idle-notify`, `kde-idle` or `terminal`.
    pub source: String,
    /// Whether there has been no input for `gate.idle_seconds`.
    pub idle: bool,
    /// Why there is no desktop.
    pub note: Option<String>,
}

/// Cores in use.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Cpu {
    /// By nisse and its children.
    pub ours: f64,
    /// By other programs.
    pub others: f64,
    /// How many there are.
    pub cores: f64,
    /// `machine` or `container`.
    pub basis: String,
}

/// One inbox.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct InboxStatus {
    /// The folder.
    pub folder: String,
    /// Where its category folders go.
    pub into: String,
    /// How many things in it are left alone.
    pub left_alone: usize,
    /// How many of those the owner has put back.
    #[serde(default)]
    pub undone: usize,
}

/// How the journal is doing.
#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct JournalStatus {
    /// Whether the owner has turned it on.
    pub enabled: bool,
    /// Whether the daemon finds the owner at the machine.
    pub present: bool,
    /// How windows are sensed: `x11`, `wlroots`, `gnome`, `kde` or `cosmic`.
    pub source: Option<String>,
    /// Why they are not.
    pub note: Option<String>,
    /// What it misses of browsers, and how to mend that.
    pub missed: Option<String>,
    /// Today's entries.
    pub moments_today: usize,
    /// Small pictures in memory that wait for the vision model.
    pub pictures_waiting: usize,
}

/// How a periodic job is doing.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct JobStatus {
    /// Its name.
    pub name: String,
    /// What it does.
    pub purpose: String,
    /// Why the settings give it nothing to do.
    pub off: Option<String>,
    /// The owner has silenced it.
    pub out_of_service: bool,
    /// Its failures since it last went well.
    pub failures: u32,
    /// It has failed twice or more in a row.
    pub fire: bool,
    /// Its last run.
    pub last_run: Option<JobRun>,
}
