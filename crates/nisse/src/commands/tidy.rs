//! `nisse tidy`: files a folder now.

use std::path::Path;
use std::process::ExitCode;

use indicatif::ProgressBar;
use nisse_filing::{Inbox, Observer, Report, count};
use nisse_settings::Settings;
use nisse_store::Outcome;

use crate::commands::Format;
use crate::terminal::{note, printable, progress_bar, report_line, say, say_json, within};
use clap::Args;
use nisse_service::Home;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = "\
Examples:
  nisse tidy ~/Downloads --dry-run
  nisse tidy ~/Scans --into ~/Documents")]
pub struct Tidy {
    /// The folder to file. Its subfolders are left alone
    pub dir: PathBuf,
    /// Where the category folders go [default: DIR/sorted]
    #[arg(long, value_name = "DIR")]
    pub into: Option<PathBuf>,
    /// Say what would happen, and move nothing
    #[arg(long, short = 'n')]
    pub dry_run: bool,
    /// File it although it looks like a home folder, a checkout or a project
    #[arg(long)]
    pub force: bool,
    /// A chat model to ask, such as gemma3:4b [default: model.name]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    #[command(flatten)]
    pub format: Format,
}

pub fn run(home: &Home, options: &Tidy) -> anyhow::Result<ExitCode> {
    let outcomes = tidy(home, home.settings()?, options)?;
    let number = |outcome| outcomes.iter().filter(|found| **found == outcome).count();
    let [filed, duplicates, skipped, failed] =
        [Outcome::Filed, Outcome::Duplicate, Outcome::Skipped, Outcome::Failed].map(number);
    let totals = format!("{filed} filed, {}, {skipped} skipped, {failed} failed", count(duplicates, "duplicate"));
    note(match options.dry_run {
        _ if outcomes.is_empty() => format!("There is nothing to file in {}.", options.dir.display()),
        true => format!("A dry run; nothing was moved. It would be: {totals}."),
        false if filed + duplicates > 0 => format!("{totals}. `nisse undo` puts them back."),
        false => format!("{totals}."),
    });
    Ok(super::exit_code(failed == 0))
}

/// Files the folder, printing a line for each file, and gives each one's outcome.
pub fn tidy(home: &Home, mut settings: Settings, options: &Tidy) -> anyhow::Result<Vec<Outcome>> {
    let inbox = Inbox::new(&options.dir, options.into.as_deref())?;
    if !options.force {
        inbox.check_suitable(&settings.filing)?;
    }
    settings.model.name = options.model.clone().unwrap_or(settings.model.name);
    let mut filer = home.filer_for_now()?;
    let survey = filer.survey(&inbox, &settings)?;
    let setup = (survey.ready_files() > 0).then(|| super::setup(settings, options.dry_run));

    let bar = progress_bar((survey.ready_files() + survey.skipped.len()) as u64, "[{bar:30}] {pos}/{len} {wide_msg}");
    let mut printer =
        Printer { folder: &inbox.folder, json: options.format.json, bar, outcomes: Vec::new(), warned: false };
    survey.skip_reports().into_iter().for_each(|report| printer.report(report));
    let result = setup.map_or(Ok(()), |setup| filer.file(&inbox, survey, &setup, &mut printer));
    printer.bar.finish_and_clear();
    result?;
    Ok(printer.outcomes)
}

struct Printer<'a> {
    folder: &'a Path,
    json: bool,
    bar: ProgressBar,
    outcomes: Vec<Outcome>,
    /// The chat model has failed, and that has been said.
    warned: bool,
}

impl Observer for Printer<'_> {
    fn in_hand(&mut self, file: &Path) {
        self.bar.set_message(printable(within(file, self.folder)));
    }

    fn consulted(&mut self, problem: Option<&str>) {
        if let Some(problem) = problem.filter(|_| !std::mem::replace(&mut self.warned, true)) {
            self.bar
                .suspend(|| note(format_args!("nisse: {problem}; where that happens, the built-in verdict stands")));
        }
    }

    fn report(&mut self, report: Report) {
        self.bar.suspend(|| if self.json { say_json(&report) } else { say(report_line(&report, self.folder)) });
        self.bar.inc(1);
        self.outcomes.push(report.outcome);
    }
}
