//! What the doctor finds. The daemon has `nisse doctor` run the checks in a child, so that it stays small.

pub mod capture;
pub mod checks;

use std::process::Stdio;

use nisse_work::{Crew, OnYield, Priority};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::myself;

/// What one of the doctor's checks found.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// What was checked.
    pub check: String,
    /// How it is.
    pub level: Level,
    /// What was found, or what is wrong and how to mend it.
    pub message: String,
}

/// How a check went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// All is well.
    Ok,
    /// nisse works, but less well.
    Warning,
    /// nisse cannot do its job.
    Failure,
}

pub(crate) fn examine() -> anyhow::Result<Vec<Finding>> {
    let (reader, writer) = std::io::pipe()?;
    let mut command = myself(&["doctor", "--json"]);
    command.stdin(Stdio::null()).stdout(writer).stderr(Stdio::null());
    let _child = Crew::new(Priority::Normal).spawn(command, OnYield::End)?;
    Ok(serde_json::Deserializer::from_reader(reader).into_iter().collect::<Result<_, _>>()?)
}
