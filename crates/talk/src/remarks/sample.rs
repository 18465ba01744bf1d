//! How the machine is doing at one time. The fields are public names.

use jiff::Timestamp;
use nisse_settings::Remarks;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A character that has not asked for commands for this long is taken to be gone.
const ABSENT_SECONDS: i64 = 90;

/// How the machine is doing at one time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sample {
    /// When it was taken.
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// The CPU package's temperature; none with no sensor.
    pub celsius: Option<f64>,
    /// The last minute's load average, divided by the cores.
    pub load_per_cpu: f64,
    /// Some of that load may be nisse's own.
    pub own_work: bool,
    /// The disk that holds nisse's data, if it could be read.
    pub disk: Option<Disk>,
    /// How long there has been no input; none where that is not known.
    pub idle_seconds: Option<u32>,
    /// How the bridge is doing.
    pub bridge: BridgeHealth,
    /// The VM's state, if there is one.
    pub vm: Option<Vm>,
    /// Why the owner is not to be disturbed. It is asked only for a remark that is due, and for diagnostics.
    pub silence: Option<String>,
}

impl Sample {
    /// Whether the owner has been away for long enough to patrol.
    pub(super) fn is_idle(&self, settings: &Remarks) -> bool {
        self.idle_seconds.unwrap_or(0) >= settings.idle_seconds
    }

    /// Whether there has been input within the last minute.
    pub(super) fn is_attended(&self, settings: &Remarks) -> bool {
        self.idle_seconds.is_some_and(|idle| idle < settings.idle_seconds.min(60))
    }

    pub(super) fn is_warm(&self, settings: &Remarks) -> bool {
        self.celsius.is_some_and(|celsius| celsius >= settings.warm_celsius)
    }

    pub(super) fn has_character(&self) -> bool {
        self.bridge.character_seen_at.is_some_and(|seen| self.at.duration_since(seen).as_secs() <= ABSENT_SECONDS)
    }
}

/// The room on a disk.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiskSpace")]
pub struct Disk {
    /// What the owner can still write.
    pub free_bytes: u64,
    /// Its size.
    pub total_bytes: u64,
}

impl Disk {
    pub(super) fn free_percent(self) -> f64 {
        100.0 * self.free_bytes as f64 / self.total_bytes.max(1) as f64
    }

    /// The gigabytes free and in all, and the percent free and used, as remarks give them.
    pub(super) fn figures(self) -> [String; 4] {
        let gigabytes = |bytes: u64| format!("{:.*}", usize::from(bytes < 10_000_000_000), bytes as f64 / 1e9);
        let free = self.free_percent().floor().min(100.0);
        [gigabytes(self.free_bytes), gigabytes(self.total_bytes), free.to_string(), (100.0 - free).to_string()]
    }
}

/// How the bridge is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BridgeHealth {
    /// When a character last asked for commands.
    #[schemars(with = "Option<String>")]
    pub character_seen_at: Option<Timestamp>,
    /// The commands that no character has accepted yet.
    pub pending: usize,
}

/// A virtual machine's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Vm {
    /// It runs.
    Running,
    /// It is paused.
    Paused,
    /// It is off.
    Stopped,
}

impl Vm {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Paused => "paused",
            Self::Stopped => "stopped",
        }
    }
}

/// A process on the host. Its command line is never read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Process {
    /// Its id.
    pub pid: u32,
    /// Its parent's.
    pub parent_pid: u32,
    /// The kernel's short name for it.
    pub name: String,
    /// Its parent's.
    pub parent_name: String,
    /// The cores that it is using.
    pub cores: f64,
    /// Its resident memory.
    pub memory_bytes: u64,
    /// How long ago it started.
    pub age_seconds: u64,
    /// It is nisse, or works for nisse.
    pub ours: bool,
}
