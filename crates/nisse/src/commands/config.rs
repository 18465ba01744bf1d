//! `nisse config`.

use serde_json::Value;

use crate::terminal::{note, say};
use clap::Subcommand;
use nisse_service::Home;
use nisse_service::Service;
use nisse_service::operations::Setting;

#[derive(Subcommand)]
pub enum Config {
    /// Print one setting, or all
    Get {
        /// Such as gate.idle_seconds
        key: Option<String>,
    },
    /// Change a setting. A running nisse follows at once
    #[command(
        after_help = "Examples:\n  nisse config set gate.idle_seconds 300\n  nisse config set filing.ignore '*.iso, keep-*'"
    )]
    Set {
        /// Such as gate.idle_seconds
        key: String,
        /// Lists are separated by commas
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Take a setting out, so that its default applies
    Unset {
        /// Such as gate.idle_seconds, categories.taxes.folder or categories.taxes
        key: String,
    },
    /// Print the settings file's path
    Path,
}

pub fn run(home: &Home, action: Config) -> anyhow::Result<()> {
    let file = home.paths.config_file();
    match action {
        Config::Path => say(file.display()),
        Config::Set { key, value } => {
            Service::new(home).run(Setting { key: key.clone(), value: value.into(), must_exist: false })?;
            match home.settings().map(|settings| settings.remarks.warning()) {
                Err(error) => note(format_args!("nisse: {key} is set and applies, but a mistake remains: {error}")),
                Ok(Some(warning)) if key.starts_with("remarks.") => note(format_args!("nisse: {warning}")),
                Ok(_) => {}
            }
        }
        Config::Unset { key } => {
            drop(Service::new(home).run(Setting { key, value: Value::Null, must_exist: false })?)
        }
        Config::Get { key } => {
            let key = key.unwrap_or_default();
            match nisse_settings::get(&home.settings()?, &key)? {
                Value::String(text) => say(text),
                section @ Value::Object(_) => list(&key, &section),
                other => say(other),
            }
        }
    }
    Ok(())
}

fn list(key: &str, value: &Value) {
    match value {
        Value::Object(section) => {
            section.iter().for_each(|(name, value)| list(format!("{key}.{name}").trim_start_matches('.'), value))
        }
        _ => say(format_args!("{key} = {value}")),
    }
}
