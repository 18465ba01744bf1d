//! A dry run over a few of a folder's files.

use std::path::Path;
use std::time::{Duration, Instant};

use nisse_filing::{Inbox, Observer, Report, Setup, count};
use nisse_settings::{Paths, Period, Settings};

use super::dialogue::explain;
use crate::terminal::{report_line, say, short, within};
use nisse_service::Home;
use nisse_service::embedding;

/// How many files are read.
const SAMPLE: usize = 6;
/// After this long, no further file is waited for.
const PATIENCE: Duration = Duration::from_secs(20);

pub fn show(folder: &Path, paths: &Paths, settings: &Settings) -> anyhow::Result<()> {
    let mut settings = settings.clone();
    // It shows where files go in the end, and waits for no chat model.
    (settings.filing.min_age, settings.filing.settle_seconds) = (Period::default(), 0);
    settings.model.name.clear();
    let inbox = Inbox::new(folder, settings.filing.into.path().as_deref())?;
    // An existing ledger knows what the owner has taught. A new one must not outlast a change of mind.
    let scratch = tempfile::tempdir()?;
    let home = Home::at(if paths.database().exists() { paths.clone() } else { Paths::under(scratch.path()) })?;
    let mut filer = home.filer_for_now()?;
    let mut survey = filer.survey(&inbox, &settings)?;

    let (ready, target) = (survey.ready_paths(), short(&inbox.target));
    if ready.is_empty() {
        explain(format!("There is nothing to file in {} now. What arrives will go into {target}.", short(folder)));
        return Ok(());
    }
    let sample = &ready[ready.len().saturating_sub(SAMPLE)..];
    let such = if sample.len() < ready.len() { ", such as these" } else { "" };
    explain(format!("{} would go into {target}{such}. Subfolders are left alone.", count(ready.len(), "file")));
    survey.keep(|path| sample.iter().any(|chosen| chosen == path));
    let model = embedding::find(&settings.embedding).ok().flatten();
    let mut printer = Printer { inbox: &inbox, until: Instant::now() + PATIENCE };
    let picture_model = nisse_service::pictures::find(&settings.pictures).ok().flatten();
    let setup = Setup { settings, model, picture_model, dry_run: true };
    filer.file(&inbox, survey, &setup, &mut printer)?;
    if setup.model.is_none() {
        explain("That was by keywords alone; the model chooses better.");
    }
    Ok(())
}

struct Printer<'a> {
    inbox: &'a Inbox,
    until: Instant,
}

impl Observer for Printer<'_> {
    fn report(&mut self, report: Report) {
        let Inbox { folder, target } = self.inbox;
        match &report.to {
            Some(to) => say(format_args!("    {}  →  {}", within(&report.from, folder), within(to, target))),
            None => say(format_args!("    {}", report_line(&report, folder))),
        }
    }

    fn carry_on(&self) -> bool {
        Instant::now() < self.until
    }
}
