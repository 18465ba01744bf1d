//! The journal's settings, and what it must never see.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use jiff::civil::{Time, time};
use serde::{Deserialize, Serialize};

use crate::values::{Folder, Invalid, Period};

/// The journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Journal {
    /// Whether it is kept at all.
    pub enabled: bool,
    /// The time between two moments.
    pub interval: Period,
    /// How long without input counts as away.
    pub away_after: Period,
    /// Keep the text of the window in front, and not its title alone.
    pub read_screen: bool,
    /// A folder whose new images join the journal.
    pub screenshots_folder: Folder,
    /// Ask a local model at once, without waiting for the gate.
    pub model_at_once: bool,
    /// Add a herald line to each moment.
    pub herald: bool,
    /// Who the herald is, for a chat model.
    pub persona: String,
    /// What digests call the owner. Empty takes the account's name.
    pub owner_name: String,
    /// When digests are written.
    pub digest_times: Vec<ClockTime>,
    /// How long the journal is kept. Zero is for ever.
    pub retention: Period,
    /// The size past which the oldest days go.
    pub max_megabytes: u32,
    /// A JSON file that other programs read.
    pub snapshot_file: Folder,
    /// The git repository whose last commit goes into that file.
    pub snapshot_repository: Folder,
    /// Take heartbeats from ActivityWatch's watchers.
    pub activitywatch: bool,
    /// The loopback address at which they look for their server.
    pub activitywatch_listen: SocketAddr,
}

impl Default for Journal {
    fn default() -> Self {
        Self {
            enabled: false,
            interval: Period(Duration::from_secs(300)),
            away_after: Period(Duration::from_secs(180)),
            read_screen: true,
            screenshots_folder: Folder::default(),
            model_at_once: false,
            herald: true,
            persona: "an old house spirit who has seen it all".to_owned(),
            owner_name: String::new(),
            digest_times: [9, 12, 15, 18, 21].map(|hour| ClockTime(time(hour, 0, 0, 0))).into(),
            retention: Period::default(),
            max_megabytes: 2000,
            snapshot_file: Folder::default(),
            snapshot_repository: Folder::default(),
            activitywatch: false,
            activitywatch_listen: (Ipv4Addr::LOCALHOST, 5600).into(),
        }
    }
}

/// Windows that leave neither title nor text, beyond the built-in ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Privacy {
    /// Parts of apps' names.
    pub excluded_apps: Vec<String>,
    /// Parts of windows' titles.
    pub excluded_titles: Vec<String>,
    /// Sites, each with its subdomains.
    pub excluded_sites: Vec<String>,
    /// Ask programs for their text and addresses, through the desktop's accessibility support.
    pub accessibility: bool,
    /// Include browsers whose private windows cannot be told from the others.
    pub trust_unmarked_browsers: bool,
}

impl Default for Privacy {
    fn default() -> Self {
        Self {
            excluded_apps: Vec::new(),
            excluded_titles: Vec::new(),
            excluded_sites: Vec::new(),
            accessibility: true,
            trust_unmarked_browsers: false,
        }
    }
}

/// A time of day, written as `09:00` or `9:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ClockTime(pub Time);

impl TryFrom<String> for ClockTime {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        text.parse()
    }
}

impl std::str::FromStr for ClockTime {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let time = text.parse().or_else(|_| Time::strptime("%H:%M", text.trim()));
        time.map(Self).map_err(|_| Invalid(format!("{text:?} is not a time of day; write it like 09:00")))
    }
}

impl From<ClockTime> for String {
    fn from(ClockTime(time): ClockTime) -> Self {
        time.strftime(if time.second() == 0 { "%H:%M" } else { "%H:%M:%S" }).to_string()
    }
}
