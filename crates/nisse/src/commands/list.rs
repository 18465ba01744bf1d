//! `nisse list`, `paid` and `parties`: the papers by their facts.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use nisse_filing::{Decimals, Listed, Total, count, hand_over, money};
use nisse_service::operations::{GetFacets, ListPapers, MarkPaid, RenameParty};
use nisse_service::{Home, Service};

use crate::commands::Format;
use crate::terminal::{note, say, say_json, short};

#[derive(Args)]
#[command(after_help = "\
Examples:
  nisse list --due
  nisse list --kind invoice,receipt --year 2025 --csv > 2025.csv
  nisse list --party stadtwerke --since 2025-07 --copy-to ~/For-the-accountant
  nisse list --calendar > papers.ics")]
pub struct List {
    /// Words that must be in a file's name or its text
    words: Vec<String>,
    /// Such as invoice, receipt or ticket; may be repeated
    #[arg(long)]
    kind: Vec<String>,
    /// Words of the other side's name
    #[arg(long)]
    party: Option<String>,
    /// By the paper's own date: 2025, 2025-03, 2025-03-14 or 90d
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Written the same way, and included to its end
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// The same as --since YEAR --until YEAR
    #[arg(long, conflicts_with_all = ["since", "until"])]
    year: Option<String>,
    /// Only what is in this folder or below it
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Only the bills that are due and not paid
    #[arg(long)]
    due: bool,
    /// Print a table for a spreadsheet
    #[arg(long, conflicts_with_all = ["json", "calendar"])]
    csv: bool,
    /// Print the due dates and journeys as iCalendar
    #[arg(long, conflicts_with = "json")]
    calendar: bool,
    /// Also copy the files into a folder, with their table
    #[arg(long, value_name = "DIR")]
    copy_to: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

pub fn run(home: &Home, options: List) -> anyhow::Result<ExitCode> {
    let request = ListPapers {
        search: options.words.join(" "),
        kind: options.kind.join(","),
        party: options.party.unwrap_or_default(),
        since: options.since.or(options.year.clone()).unwrap_or_default(),
        until: options.until.or(options.year).unwrap_or_default(),
        folder: options
            .folder
            .map(|folder| folder.canonicalize().or_else(|_| std::path::absolute(folder)))
            .transpose()?,
        due: options.due,
        ..ListPapers::default()
    };
    let (service, decimals) = (Service::new(home), Decimals::of_environment());
    let all = request.all(&service)?;
    match (options.csv, options.calendar) {
        (true, _) => std::io::stdout().write_all(&nisse_filing::table(&all.papers, decimals)?)?,
        (_, true) => std::io::stdout().write_all(&request.calendar(&service)?)?,
        _ if options.format.json => all.papers.iter().for_each(say_json),
        _ => show(&all.papers, options.due),
    }
    let is_for_a_person = !(options.csv || options.calendar || options.format.json);
    let sums = all.totals.iter().filter(|_| !options.calendar).map(sum_line);
    sums.for_each(|line| if is_for_a_person { say(line) } else { note(line) });
    let remarks = [
        (all.count == 0).then(|| if options.due { "No bill is due." } else { "No paper matches." }.to_owned()),
        (all.undated > 0).then(|| format!("Left out for want of a date: {}.", count(all.undated, "paper"))),
        (all.unread > 0).then(|| format!("Still to be read in your folders: {}.", count(all.unread, "file"))),
    ];
    remarks.into_iter().flatten().for_each(note);
    let Some(folder) = options.copy_to else { return Ok(ExitCode::SUCCESS) };
    let handed = hand_over(&all.papers, &folder, decimals)?;
    handed.failures.iter().for_each(|failure| note(format_args!("nisse: {failure}")));
    note(format_args!("{} beside {}.", count(handed.files, "file"), handed.table.display()));
    Ok(super::exit_code(handed.failures.is_empty()))
}

fn show(papers: &[Listed], by_due_date: bool) {
    let cells = |paper: &Listed| {
        let day = if by_due_date { &paper.due } else { &paper.date };
        let total = paper.total.as_ref().map(|total| money(total, paper.currency.as_deref()));
        [day.clone(), paper.kind.clone(), paper.party.clone(), total].map(Option::unwrap_or_default)
    };
    let rows: Vec<[String; 4]> = papers.iter().map(cells).collect();
    let [days, kinds, parties, totals] =
        [0, 1, 2, 3].map(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0).min(30));
    for ([day, kind, party, total], paper) in rows.iter().zip(papers) {
        say(format_args!("{day:days$}  {kind:kinds$}  {party:parties$}  {total:>totals$}  {}", short(&paper.path)));
    }
}

fn sum_line(Total { currency, issued_by_you, papers, total }: &Total) -> String {
    let (issued, unknown) = (
        if *issued_by_you { " that you issued" } else { "" },
        if currency.is_none() { " of unknown currency" } else { "" },
    );
    format!(
        "Total {total}{}, of {}{issued}{unknown}",
        currency.iter().map(|code| format!(" {code}")).collect::<String>(),
        count(papers, "paper")
    )
}

#[derive(Args)]
pub struct Paid {
    /// A bill, by its path or its name
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Mark it as not paid instead
    #[arg(long)]
    undo: bool,
}

pub fn paid(home: &Home, Paid { files, undo }: Paid) -> anyhow::Result<()> {
    for file in files {
        let paper = Service::new(home).run(MarkPaid { id: home.ledger()?.find_paper(&file)?.id.0, paid: !undo })?;
        say(format_args!("{}  {}", if undo { "not paid" } else { "paid" }, short(&paper.path)));
    }
    Ok(())
}

#[derive(Subcommand)]
pub enum Parties {
    /// Give a party another name, or merge it with another, on later papers too
    #[command(visible_alias = "merge", after_help = "Example:\n  nisse parties rename SWM 'Stadtwerke München'")]
    Rename { old: String, new: String },
}

pub fn parties(home: &Home, action: Option<Parties>, format: Format) -> anyhow::Result<()> {
    let service = Service::new(home);
    if let Some(Parties::Rename { old, new }) = action {
        let party = service.run(RenameParty { old, new })?;
        say(format_args!("{}: {}", party.name, count(party.files, "paper")));
        note("Later papers will follow. `nisse refile` brings the files' names and folders up to date.");
        return Ok(());
    }
    for party in service.run(GetFacets {})?.parties {
        if format.json { say_json(&party) } else { say(format_args!("{:>5}  {}", party.files, party.name)) }
    }
    Ok(())
}
