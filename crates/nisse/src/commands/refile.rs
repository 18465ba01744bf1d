//! `nisse refile`: shows where today's rules, lessons and patterns put what is filed, and moves it there.

use std::io::IsTerminal;
use std::process::ExitCode;

use anyhow::ensure;
use clap::Args;
use nisse_filing::{Refiled, count};
use nisse_service::Home;

use crate::commands::Format;
use crate::commands::teach::Reader;
use crate::terminal::{agrees, note, say, say_json, short};

#[derive(Args)]
#[command(after_help = "\
Example:
  nisse config set categories.money.folder '~/Documents/Taxes/{year}'
  nisse refile")]
pub struct Refile {
    /// Show the plan, and move nothing
    #[arg(long, short = 'n')]
    dry_run: bool,
    /// Go ahead without asking
    #[arg(long, short)]
    yes: bool,
    /// Also the files that you placed or named. They keep your category and your name
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    format: Format,
}

pub fn run(home: &Home, options: &Refile) -> anyhow::Result<ExitCode> {
    let (mut filer, setup) = (home.filer_for_now()?, super::setup(home.settings()?, false));
    let mut reader = Reader::new(0, "Reading {pos} {wide_msg}");
    let plan = filer.plan_refiling(&setup, options.all, &mut reader)?;
    drop(reader);
    let (files, json) = (plan.files(), options.format.json);
    if !json {
        files.iter().for_each(|file| say(format_args!("{}  →  {}", short(&file.from), short(&file.to))));
    }
    if plan.left_alone > 0 {
        note(format_args!(
            "Left alone, as you placed or named them: {}. --all takes them too.",
            count(plan.left_alone, "file")
        ));
    }
    if files.is_empty() || options.dry_run {
        files.iter().filter(|_| json).for_each(say_json);
        note(match files.len() {
            0 => "Everything is where it belongs.".to_owned(),
            moves => format!("A dry run; nothing was moved. It would move {}.", count(moves, "file")),
        });
        return Ok(ExitCode::SUCCESS);
    }
    ensure!(
        options.yes || std::io::stdin().is_terminal(),
        "nothing was moved; pass --yes to go ahead without a terminal"
    );
    if !options.yes && !agrees(&format!("Move {}?", count(files.len(), "file")))? {
        note("Nothing was moved.");
        return Ok(ExitCode::FAILURE);
    }
    let mut done = Vec::new();
    filer.ledger().refile(&plan, &mut |file| done.push(file))?;
    done.iter().filter(|_| json).for_each(say_json);
    match done.iter().filter(|file| file.moved).count() {
        0 => {}
        moved => note(format_args!("Moved {}. `nisse undo` takes that back.", count(moved, "file"))),
    }
    Ok(tell_failures(&done))
}

/// Says which of some moves failed.
pub fn tell_failures(files: &[Refiled]) -> ExitCode {
    let failures = files.iter().filter_map(|file| Some((&file.from, file.reason.as_ref()?)));
    failures.clone().for_each(|(path, reason)| note(format_args!("nisse: could not move {}: {reason}", short(path))));
    super::exit_code(failures.count() == 0)
}
