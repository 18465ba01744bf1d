//! The commands that do one thing and end.

pub mod config;
pub mod demo;
pub mod doctor;
pub mod ledger;
pub mod service;
pub mod status;
pub mod tidy;
pub mod undo;

use std::process::ExitCode;

fn exit_code(all_well: bool) -> ExitCode {
    if all_well { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
