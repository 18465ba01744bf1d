//! The commands that do one thing and end.

pub mod config;
pub mod demo;
pub mod doctor;
pub mod eval;
pub mod ledger;
pub mod service;
pub mod status;
pub mod teach;
pub mod tidy;
pub mod undo;
pub mod why;

use std::process::ExitCode;

use nisse_filing::Setup;
use nisse_settings::Settings;

use crate::embedding;
use crate::terminal::note;

/// Finds or downloads the embedded model, and says so if keywords must serve.
fn setup(settings: Settings, dry_run: bool) -> Setup {
    let model = embedding::obtain(&settings.embedding, embedding::download);
    let model = model.inspect_err(|why| note(format_args!("nisse: {}", embedding::falling_back(why)))).ok();
    Setup { settings, model, dry_run }
}

fn exit_code(all_well: bool) -> ExitCode {
    if all_well { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
