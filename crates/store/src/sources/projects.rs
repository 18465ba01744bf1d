//! The owner's projects.

use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use crate::database::{Result, Store};
use crate::export::Form::{Json, Plain, Time};
use crate::export::Sheet;
use crate::sources::{AfterRestore, Declaration, Index, Retention, Text};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "projects",
    index: Index::No,
    texts: &[Text::Plain("name"), Text::Json("rules")],
    retention: Retention::Own,
    after_restore: AfterRestore::ByTime,
    sheet: Sheet {
        name: "projects",
        about: "A project, and what belongs to it",
        rows: "projects ORDER BY id",
        fields: &[
            ("id", "projects.id", Plain),
            ("at", "projects.at", Time),
            ("name", "projects.name", Plain),
            ("rules", "projects.rules", Json),
        ],
    },
};

/// What belongs to a project: whatever fits any one of these. The fields are public names, and are stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectRules {
    /// Parts of windows' titles, in any case.
    pub titles: Vec<String>,
    /// Parts of apps' names.
    pub apps: Vec<String>,
    /// Sites, each with its subdomains. One may go on with the start of a path.
    pub sites: Vec<String>,
    /// Working folders, each with all below it. A bare name is any folder of that name.
    pub folders: Vec<String>,
    /// Regular expressions, tried on the app, the title and the address.
    pub patterns: Vec<String>,
}

impl ProjectRules {
    /// Each kind's list, under the name of its option.
    pub fn lists(&self) -> [(&'static str, &Vec<String>); 5] {
        let Self { titles, apps, sites, folders, patterns } = self;
        [("title", titles), ("app", apps), ("site", sites), ("folder", folders), ("pattern", patterns)]
    }
}

/// A project. The fields are public names.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Project {
    /// Its number.
    pub id: i64,
    /// Its name.
    pub name: String,
    /// What belongs to it.
    pub rules: ProjectRules,
}

impl Store {
    /// Adds a project, and gives its number. No two have the same time, as a forgotten one is known by that.
    pub fn add_project(&self, name: &str, rules: &ProjectRules, now: Timestamp) -> Result<i64> {
        let sql = "INSERT INTO projects VALUES (NULL, max(?, (SELECT coalesce(max(at), 0) + 1 FROM projects)), ?, ?)";
        self.insert(sql, params![now.as_millisecond(), name, serde_json::json!(rules).to_string()])
    }

    /// Replaces a project's rules.
    pub fn set_project_rules(&self, id: i64, rules: &ProjectRules) -> Result<()> {
        self.run("UPDATE projects SET rules = ? WHERE id = ?", params![serde_json::json!(rules).to_string(), id])
            .map(drop)
    }

    /// Every project, oldest first.
    pub fn projects(&self) -> Result<Vec<Project>> {
        self.all("SELECT id, name, rules FROM projects ORDER BY id", [], |row| {
            let rules = serde_json::from_str(&row.get::<_, String>(2)?).unwrap_or_default();
            Ok(Project { id: row.get(0)?, name: row.get(1)?, rules })
        })
    }
}
