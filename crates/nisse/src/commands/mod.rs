//! Each command's arguments, and its printing.

pub mod ask;
pub mod backup;
pub mod bug_report;
pub mod character;
pub mod clutter;
pub mod config;
pub mod demo;
pub mod doctor;
pub mod download;
pub mod eval;
pub mod export;
pub mod features;
pub mod folders;
pub mod forget;
pub mod guest;
pub mod jobs;
pub mod journal;
pub mod ledger;
pub mod list;
pub mod manual;
pub mod mission;
pub mod open;
mod overlay;
pub mod project;
pub mod recall;
pub mod refile;
pub mod remarks;
pub mod run;
pub mod service;
pub mod setup;
pub mod solstone;
pub mod status;
pub mod teach;
pub mod tidy;
pub mod token;
pub mod undo;
pub mod vm;
pub mod why;
pub mod worker;

use std::process::ExitCode;

use clap::Args;
use nisse_filing::Setup;
use nisse_settings::Settings;

use crate::terminal::note;
use nisse_service::{embedding, pictures};

#[derive(Args, Clone, Copy)]
pub struct Format {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

/// Finds or downloads the models, and says so if one cannot serve.
fn setup(settings: Settings, dry_run: bool) -> Setup {
    let model = embedding::obtain(&settings.embedding, download::embedded_model);
    let model = model.inspect_err(|why| note(format_args!("nisse: {}", embedding::falling_back(why)))).ok();
    let picture_model = pictures::obtain(&settings.pictures, download::picture_model).unwrap_or_else(|why| {
        note(format_args!("nisse: {}", pictures::falling_back(&why)));
        None
    });
    Setup { settings, model, picture_model, dry_run }
}

fn exit_code(all_well: bool) -> ExitCode {
    if all_well { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
