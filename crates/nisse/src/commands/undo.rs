//! `nisse undo`: puts files back. It needs neither the daemon nor valid settings.

use std::process::ExitCode;

use nisse_filing::count;
use nisse_service::Service;
use nisse_service::operations::{self, Undone};

use crate::commands::Format;
use crate::terminal::{note, say, say_json, within};
use clap::Args;
use nisse_service::Home;
use std::path::PathBuf;

#[derive(Args)]
pub struct Undo {
    /// A filed file, by its new or old path or name
    pub file: Option<PathBuf>,
    /// Everything that nisse has filed
    #[arg(long, conflicts_with = "file")]
    pub all: bool,
    #[command(flatten)]
    pub format: Format,
}

pub fn run(home: &Home, options: Undo) -> anyhow::Result<ExitCode> {
    let request = operations::Undo { file: options.file, all: Some(options.all), ..Default::default() };
    let Undone { restored, failed, files } = Service::new(home).run(request)?;
    for file in &files {
        match &file.reason {
            _ if options.format.json => say_json(file),
            None => say(format_args!(
                "restored  {}  ←  {}{}",
                file.to.display(),
                within(&file.from, file.to.parent().unwrap_or(&file.to)),
                file.note.as_ref().map(|note| format!("  ({note})")).unwrap_or_default()
            )),
            Some(reason) => say(format_args!("could not restore {}: {reason}", file.to.display())),
        }
    }
    note(match (restored, failed) {
        (0, 0) => "There is nothing to undo.".to_owned(),
        (_, 0) => format!("Put {} back.", count(restored, "file")),
        _ => format!("Put {} back; {failed} could not be restored.", count(restored, "file")),
    });
    Ok(super::exit_code(failed == 0))
}
