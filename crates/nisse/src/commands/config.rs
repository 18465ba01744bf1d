//! `nisse config`.

use serde_json::Value;

use crate::cli::Config;
use crate::terminal::{note, say};
use nisse_service::Home;
use nisse_service::Service;
use nisse_service::operations::Setting;

pub fn run(home: &Home, action: Config) -> anyhow::Result<()> {
    let file = home.paths.config_file();
    match action {
        Config::Path => say(file.display()),
        Config::Set { key, value } => {
            Service::new(home).run(Setting { key: key.clone(), value: value.into() })?;
            match home.settings().map(|settings| settings.remarks.warning()) {
                Err(error) => note(format_args!("nisse: {key} is set and applies, but a mistake remains: {error}")),
                Ok(Some(warning)) if key.starts_with("remarks.") => note(format_args!("nisse: {warning}")),
                Ok(_) => {}
            }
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
