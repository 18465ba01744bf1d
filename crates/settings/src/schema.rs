//! Every setting, with its default and its range. `config.toml` beside this file explains each one.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::capture::{Capture, Solstone, check_retention};
use crate::character::Character;
use crate::journal::{Journal, Privacy};
use crate::model::{Model, Prose};
use crate::owned::{Category, CategoryName};
use crate::paths::downloads_folder;
use crate::pattern::Subfolders;
use crate::pictures::Pictures;
use crate::remarks::Remarks;
use crate::rule::Rule;
use crate::search::Search;
use crate::values::{Folder, Patterns, Period};
use crate::vm::Vm;

/// All the settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// When background work may run.
    pub gate: Gate,
    /// What is filed, and where.
    pub filing: Filing,
    /// What is searched where it is.
    pub folders: Folders,
    /// Where the embedded model comes from.
    pub embedding: Embedding,
    /// Seeing what pictures show.
    pub pictures: Pictures,
    /// Searching, and answering questions.
    pub search: Search,
    /// The API.
    pub web: Web,
    /// The optional chat model.
    pub model: Model,
    /// Another model for the herald and the digests.
    pub prose: Prose,
    /// The journal.
    pub journal: Journal,
    /// What the journal must not see.
    pub privacy: Privacy,
    /// Screen and audio.
    pub capture: Capture,
    /// How they go to a solstone server.
    pub solstone: Solstone,
    /// The desktop figure.
    pub character: Character,
    /// When nisse speaks up about the machine.
    pub remarks: Remarks,
    /// The Windows 98 virtual machine.
    pub vm: Vm,
    /// The owner's categories.
    pub categories: BTreeMap<CategoryName, Category>,
    /// The owner's rules. The first that matches wins.
    pub rules: Vec<Rule>,
}

/// When background work may run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gate {
    /// How long there must have been no input.
    pub idle_seconds: u32,
    /// How many cores other programs may be using.
    pub max_other_cores: f64,
    /// Programs whose CPU does not count.
    pub exempt_programs: Vec<String>,
    /// Wait while something inhibits idleness.
    pub respect_inhibitors: bool,
    /// Wait while on battery.
    pub require_mains: bool,
    /// Wait from this CPU temperature up.
    pub max_celsius: f64,
    /// How far the CPU must then cool.
    pub cooling_celsius: f64,
    /// How long an obstacle must have been gone.
    pub calm_seconds: u32,
    /// How long files may wait before one notification says why.
    pub notify_blocked_after: Period,
}

impl Default for Gate {
    fn default() -> Self {
        Self {
            idle_seconds: 120,
            max_other_cores: 0.5,
            exempt_programs: Vec::new(),
            respect_inhibitors: true,
            require_mains: true,
            max_celsius: 85.0,
            cooling_celsius: 5.0,
            calm_seconds: 2,
            notify_blocked_after: Period(Duration::from_secs(3 * 24 * 3600)),
        }
    }
}

/// What is filed, and where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Filing {
    /// The folders that the daemon files.
    pub inboxes: Vec<Folder>,
    /// Folders to file although they look like a home folder or a project.
    pub forced: Vec<Folder>,
    /// Where the daemon's category folders go.
    pub into: Folder,
    /// The folders inside a category's, unless that is one of its own.
    pub layout: Subfolders,
    /// How long ago a file must last have been written.
    pub settle_seconds: u32,
    /// How long a download stays where it is.
    pub min_age: Period,
    /// Names to leave alone.
    pub ignore: Patterns,
    /// Read pictures and scans.
    pub ocr: bool,
    /// Tesseract's languages.
    pub ocr_languages: Vec<String>,
    /// The owner's names, and those of their firms.
    pub owner: Vec<String>,
    /// How long before a bill is due the owner is told of it. Zero is never.
    pub remind_before: Period,
}

impl Default for Filing {
    fn default() -> Self {
        Self {
            inboxes: Vec::new(),
            forced: Vec::new(),
            into: Folder::default(),
            layout: Subfolders::default(),
            settle_seconds: 30,
            min_age: Period::default(),
            ignore: Patterns::default(),
            ocr: true,
            ocr_languages: Vec::new(),
            owner: Vec::new(),
            remind_before: Period(Duration::from_secs(7 * 24 * 3600)),
        }
    }
}

impl Filing {
    /// The folders that the daemon files when the command line names none.
    pub fn inbox_folders(&self) -> Vec<PathBuf> {
        let named: Vec<PathBuf> = self.inboxes.iter().filter_map(Folder::path).collect();
        if named.is_empty() { downloads_folder().into_iter().collect() } else { named }
    }
}

/// The owner's own folders, which are searched where they are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Folders {
    /// Each with all that is below it.
    pub paths: Vec<Folder>,
    /// Names, or paths within one of them, to leave out.
    pub ignore: Patterns,
}

/// Where the embedded model comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Embedding {
    /// A folder that holds the model, in place of the Hugging Face cache.
    pub folder: Folder,
    /// Download the model if it is missing.
    pub download: bool,
}

impl Default for Embedding {
    fn default() -> Self {
        Self { folder: Folder::default(), download: true }
    }
}

/// The API.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Web {
    /// A loopback address and port.
    pub listen: SocketAddr,
}

impl Default for Web {
    fn default() -> Self {
        Self { listen: (Ipv4Addr::LOCALHOST, 8010).into() }
    }
}

/// A key, and what is wrong with its value.
pub(crate) type Fault = (String, String);

impl Settings {
    /// What the owner has set for a category.
    pub fn category(&self, name: &str) -> Option<&Category> {
        self.categories.iter().find(|(known, _)| known.as_str() == name).map(|(_, category)| category)
    }

    /// The name that a category has now.
    pub fn category_now<'a>(&'a self, name: &'a str) -> &'a str {
        self.category(name).and_then(|category| category.renamed.as_ref()).map_or(name, CategoryName::as_str)
    }

    /// Checks what the types cannot.
    pub(crate) fn check(&self) -> Result<(), Fault> {
        within("gate.idle_seconds", self.gate.idle_seconds.into(), 0.0..=86_400.0)?;
        within("gate.max_other_cores", self.gate.max_other_cores, 0.05..=100_000.0)?;
        within("gate.max_celsius", self.gate.max_celsius, 20.0..=200.0)?;
        within("gate.cooling_celsius", self.gate.cooling_celsius, 0.0..=30.0)?;
        within("model.timeout_seconds", self.model.timeout_seconds.into(), 1.0..=3600.0)?;
        require("model.url", self.model.address().is_some(), "must be an address such as http://127.0.0.1:11434")?;
        let prose_url = Model { url: self.prose.url.clone(), ..Model::default() }.address();
        require(
            "prose.url",
            self.prose.url.is_empty() || prose_url.is_some(),
            "must be an address such as http://127.0.0.1:11434",
        )?;
        let Journal { interval, away_after, retention, max_megabytes, persona, owner_name, .. } = &self.journal;
        for (key, period) in [("journal.interval", interval), ("journal.away_after", away_after)] {
            require(key, (1..=86_400).contains(&period.0.as_secs()), "must be from 1s to 1d")?;
        }
        check_retention("journal.retention", *retention)?;
        require("journal.max_megabytes", *max_megabytes > 0, "must be at least 1")?;
        require("journal.persona", persona.chars().count() <= 1000, "may be 1,000 characters at most")?;
        require("journal.owner_name", owner_name.chars().count() <= 60, "may be 60 characters at most")?;
        within("character.size", self.character.size, 0.5..=4.0)?;
        self.remarks.check()?;
        self.capture.check()?;
        self.solstone.check()?;
        self.vm.check()?;
        for (index, rule) in self.rules.iter().enumerate() {
            rule.fault().map_or(Ok(()), |fault| require(&format!("rules.{index}"), false, fault))?;
        }
        for (name, new) in self.categories.iter().filter_map(|(name, own)| Some((name, own.renamed.as_ref()?))) {
            let key = format!("categories.{name}.renamed");
            require(&key, name.is_built_in(), "is for built-in categories; use `nisse categories rename`")?;
            let is_final = self.categories.get(new).is_none_or(|other| other.renamed.is_none());
            require(&key, is_final, "must name a category that is not renamed itself")?;
        }
        let watchers = self.journal.activitywatch_listen.ip();
        require(
            "journal.activitywatch_listen",
            watchers.is_loopback(),
            "must be a loopback address, such as 127.0.0.1:5600",
        )?;
        require("web.listen", self.web.listen.ip().is_loopback(), "must be a loopback address, such as 127.0.0.1:8010")
    }
}

pub(crate) fn within(key: &str, value: f64, range: RangeInclusive<f64>) -> Result<(), Fault> {
    require(key, range.contains(&value), &format!("must be from {} to {}, not {value}", range.start(), range.end()))
}

pub(crate) fn require(key: &str, holds: bool, otherwise: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err((key.to_owned(), otherwise.to_owned())) }
}
