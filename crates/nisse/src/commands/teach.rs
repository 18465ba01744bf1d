//! `nisse correct`, `learn`, `categories` and `rules`: the ways to teach nisse.

use std::path::Path;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;
use nisse_filing::{Observer, Report, count, known_categories};
use nisse_settings::{CategoryName, Rule};

use crate::commands::Format;
use crate::terminal::{note, printable, progress_bar, say, say_json};
use clap::Subcommand;
use nisse_service::Home;

#[derive(Subcommand)]
pub enum Rules {
    /// Add a rule after the others
    #[command(
        after_help = "Examples:\n  nisse rules add printing --name '*.stl'\n  nisse rules add work --text 'Acme Ltd'"
    )]
    Add {
        /// Where matching files go; it may be a new category
        category: CategoryName,
        /// A shell pattern for the file's name; may be repeated
        #[arg(long, value_name = "PATTERN", required_unless_present = "text")]
        name: Vec<String>,
        /// Words that the opening of its text must hold
        #[arg(long)]
        text: Option<String>,
    },
    /// Remove a rule
    Remove {
        /// Its number in `nisse rules`
        number: usize,
    },
}

pub fn correct(home: &Home, file: &Path, category: &str) -> anyhow::Result<()> {
    let settings = home.settings()?;
    let mut filer = home.filer_for_now()?;
    for place in filer.ledger().correct(file, category, &settings)? {
        say(place.display());
    }
    filer.study(&super::setup(settings, false), &mut Vec::new())?;
    note("Noted. Files like it will go there too.");
    Ok(())
}

struct Reader(ProgressBar);

impl Observer for Reader {
    fn in_hand(&mut self, file: &Path) {
        self.0.set_message(printable(file.display()));
        self.0.inc(1);
    }

    fn report(&mut self, _: Report) {}
}

pub fn learn(home: &Home, folder: &Path) -> anyhow::Result<()> {
    let settings = home.settings()?;
    let mut filer = home.filer_for_now()?;
    let mut examples = 0;
    for adopted in filer.ledger().adopt(folder, &settings)? {
        match adopted.outcome {
            Ok((name, files)) => {
                examples += files;
                say(format_args!("{name}: {} in {}", count(files, "example"), adopted.folder.display()));
            }
            Err(why) => note(format_args!("Passed over {}: {why}", adopted.folder.display())),
        }
    }
    ensure!(examples > 0, "no folder in {} has anything to learn from", folder.display());
    let mut reader = Reader(progress_bar(examples as u64, "[{bar:30}] {pos}/{len} {wide_msg}"));
    let studied = filer.study(&super::setup(home.settings()?, false), &mut reader);
    reader.0.finish_and_clear();
    studied?;
    note("Downloads like these will now go to these folders. Nothing in them was changed.");
    Ok(())
}

pub fn forget(home: &Home, category: &CategoryName) -> anyhow::Result<()> {
    let forgotten = home.ledger()?.store().forget_lessons(category.as_str())?;
    ensure!(forgotten > 0, "{category} has no lessons; `nisse categories` lists those that do");
    say(format_args!("Forgot {} about {category}.", count(forgotten, "lesson")));
    Ok(())
}

pub fn categories(home: &Home, format: Format) -> anyhow::Result<()> {
    let known = known_categories(&home.settings()?, home.ledger()?.store())?;
    let width = known.iter().map(|known| known.name.chars().count()).max().unwrap_or(0);
    for known in known {
        if format.json {
            say_json(&known);
            continue;
        }
        let lessons = (known.lessons > 0).then(|| count(known.lessons, "lesson"));
        let facts = [
            Some(known.description).filter(|text| !text.is_empty()),
            known.folder.map(|folder| format!("in {folder}")),
            lessons,
        ];
        say(format_args!("{:<width$}  {}", known.name, facts.into_iter().flatten().collect::<Vec<_>>().join("; ")));
    }
    Ok(())
}

pub fn rules(home: &Home, action: Option<Rules>) -> anyhow::Result<()> {
    let file = home.paths.config_file();
    match action {
        Some(Rules::Add { category, name, text }) => {
            let name = name.try_into().context("--name is not a pattern")?;
            nisse_settings::add_rule(&file, &Rule { name, text: text.unwrap_or_default(), category })?;
        }
        Some(Rules::Remove { number }) => nisse_settings::remove_rule(&file, number)?,
        None => {}
    }
    let rules = home.settings()?.rules;
    rules.iter().zip(1..).for_each(|(rule, number)| say(format_args!("{number}. {rule}")));
    if rules.is_empty() {
        note("There are no rules. Add one like this: nisse rules add printing --name '*.stl'");
    }
    Ok(())
}
