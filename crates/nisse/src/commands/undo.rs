//! `nisse undo`: puts files back. It needs neither the daemon nor valid settings.

use std::process::ExitCode;

use nisse_filing::{Scope, count};
use nisse_web::Undone;

use crate::cli::Undo;
use crate::home::Home;
use crate::terminal::{note, say, say_json, within};

pub fn run(home: &Home, options: Undo) -> anyhow::Result<ExitCode> {
    let scope = options.file.map_or(if options.all { Scope::All } else { Scope::LastRun }, Scope::File);
    let Undone { restored, failed, files } = home.ledger()?.undo(&scope)?.into();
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
