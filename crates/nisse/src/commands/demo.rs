//! `nisse demo`: files a messy throwaway folder, with a home of its own, and ends on that home's dashboard.

use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;

use nisse_settings::{Paths, Settings};
use nisse_store::Outcome;
use nisse_work::{Crew, Priority};

use crate::commands::Format;
use crate::commands::tidy::Tidy;
use crate::terminal::{note, say};
use nisse_service::Client;
use nisse_service::Home;
use nisse_service::daemon::DEMO_LIFE;
use nisse_service::jobs::JobRunner;
use nisse_service::{Service, detached, operations::Question};

macro_rules! sample {
    ($name:literal) => {
        include_bytes!(concat!("../../demo/", $name))
    };
}

/// Each file's messy name, and its content.
const FILES: [(&str, &[u8]); 16] = [
    ("download.pdf", sample!("invoice.pdf")),
    ("download (1).pdf", sample!("invoice.pdf")),
    ("document (3).pdf", sample!("rechnung.pdf")),
    ("IMG_4821.png", sample!("receipt.png")),
    ("export (2).csv", sample!("transactions.csv")),
    ("Untitled 7.docx", sample!("minutes.docx")),
    ("attachment.md", sample!("plan.md")),
    ("a81f03c2.pdf", sample!("ticket.pdf")),
    ("無題.txt", sample!("recipe.txt")),
    ("invite (4).ics", sample!("birthday.ics")),
    ("2403.01187v2.pdf", sample!("paper.pdf")),
    ("index.html", sample!("article.html")),
    ("rotate_backups.sh", sample!("script.txt")),
    ("output.txt", sample!("log.txt")),
    ("message (9).eml", sample!("spam.eml")),
    ("New Document.txt", sample!("filler.txt")),
];

/// These arrive after the tidying, so that the daemon has something to wait with.
const LATECOMERS: [(&str, &str); 2] = [
    (
        "scan0042.txt",
        "Larkspur Dental Practice\nAppointment reminder\nYour check-up is on 21 April 2026 at 09:30. Please come early.",
    ),
    (
        "statement (7).txt",
        "Exampleton Water\nInvoice\nInvoice date: TODAY\nDue date: SOON\nWater and drainage 31.20\nVAT 0.00\nTotal due EUR 31.20",
    ),
];

pub fn run(real: &Home, with_page: bool) -> anyhow::Result<ExitCode> {
    let folder = tempfile::Builder::new().prefix("nisse-demo-").tempdir()?.keep();
    let (inbox, its_home) = (folder.join("Downloads"), folder.join("home"));
    std::fs::create_dir(&inbox)?;
    FILES.iter().try_for_each(|(name, content)| std::fs::write(inbox.join(name), content))?;
    note(format_args!("Wrote {} messy files to {}. Filing them:", FILES.len(), inbox.display()));

    let (home, model) = (Home::at(Paths::under(&its_home))?, real.settings()?.embedding);
    let own = serde_json::json!(model);
    let changes = [
        ("embedding.folder", own["folder"].as_str().unwrap_or_default().to_owned()),
        ("embedding.download", model.download.to_string()),
        ("filing.inboxes", serde_json::json!([inbox.to_string_lossy()]).to_string()),
        ("filing.settle_seconds", "0".to_owned()),
        ("gate.idle_seconds", "15".to_owned()),
    ];
    changes.iter().try_for_each(|(key, value)| nisse_settings::set(&home.paths.config_file(), key, value))?;
    let settings = home.settings()?;
    let options = Tidy {
        dir: inbox.clone(),
        into: None,
        dry_run: false,
        force: true,
        model: None,
        format: Format { json: false },
    };
    let outcomes = super::tidy::tidy(&home, settings.clone(), &options)?;
    say("");
    super::ledger::digest(&home, None)?;
    note("");
    note(format_args!(
        "Look around in {}, and delete {} when you are done.",
        inbox.join("sorted").display(),
        folder.display()
    ));
    note(format_args!("To put them all back:  NISSE_HOME={} nisse undo", its_home.display()));
    note("To try your own, moving nothing:  nisse tidy ~/Downloads --dry-run");
    note("To keep your downloads tidy:  nisse setup");
    if with_page {
        show_page(&home, &its_home, &inbox, &settings)?;
    }
    Ok(super::exit_code(!outcomes.contains(&Outcome::Failed)))
}

fn show_page(home: &Home, its_home: &Path, inbox: &Path, settings: &Settings) -> anyhow::Result<()> {
    nisse_service::demo_week::write(&JobRunner::new(home.paths.clone()).journal(
        &home.store()?,
        settings,
        &Crew::new(Priority::Normal),
    ))?;
    Service::new(home).run(Question {
        text: "How much was the Fernhill bill?".to_owned(),
        conversation: None,
        quiet: true,
    })?;
    let day = |ahead: i64| {
        (nisse_store::LocalTime::now().day() + jiff::Span::new().days(ahead)).strftime("%-d %B %Y").to_string()
    };
    for (name, content) in LATECOMERS {
        std::fs::write(inbox.join(name), content.replace("TODAY", &day(0)).replace("SOON", &day(21)))?;
    }
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["run", "--demo", "--listen", "127.0.0.1:0"]).env("NISSE_HOME", its_home);
    let mut daemon = detached(&mut command).spawn()?;
    while Client::find(home)?.is_none() {
        anyhow::ensure!(
            daemon.try_wait()?.is_none(),
            "the demo's daemon stopped; `NISSE_HOME={} nisse run` says why",
            its_home.display()
        );
        std::thread::sleep(Duration::from_millis(50));
    }
    note("");
    note("On the dashboard, two more files are waiting: take your hands off for 15 s. Its days are made up.");
    note(format_args!("It stops after {} minutes, or with:  kill {}", DEMO_LIFE.as_secs() / 60, daemon.id()));
    super::open::run(home, std::io::stdout().is_terminal())
}
