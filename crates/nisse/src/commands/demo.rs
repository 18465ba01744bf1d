//! `nisse demo`: files a messy throwaway folder, with a ledger of its own.

use std::process::ExitCode;

use nisse_settings::{Paths, Settings};
use nisse_store::Outcome;

use crate::cli::{Format, Tidy};
use crate::home::Home;
use crate::terminal::{note, say};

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

pub fn run(real: &Home) -> anyhow::Result<ExitCode> {
    let folder = tempfile::Builder::new().prefix("nisse-demo-").tempdir()?.keep();
    let (inbox, its_home) = (folder.join("Downloads"), folder.join("home"));
    std::fs::create_dir(&inbox)?;
    FILES.iter().try_for_each(|(name, content)| std::fs::write(inbox.join(name), content))?;
    note(format_args!("Wrote {} messy files to {}. Filing them:", FILES.len(), inbox.display()));

    let mut settings = Settings { embedding: real.settings()?.embedding, ..Settings::default() };
    settings.filing.settle_seconds = 0;
    let home = Home::at(Paths::under(&its_home))?;
    let options = Tidy { dir: inbox.clone(), into: None, dry_run: false, model: None, format: Format { json: false } };
    let outcomes = super::tidy::tidy(&home, settings, &options)?;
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
    Ok(super::exit_code(!outcomes.contains(&Outcome::Failed)))
}
