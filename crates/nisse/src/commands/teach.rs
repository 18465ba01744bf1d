//! `nisse correct`, `learn`, `categories` and `rules`: the ways to teach nisse.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;
use nisse_filing::{Observer, Report, count, known_categories};
use nisse_settings::{CategoryName, FolderPattern, Kinds, NamePattern, Rule};

use crate::commands::Format;
use crate::terminal::{note, printable, progress_bar, say, say_json};
use clap::{Args, Subcommand};
use nisse_service::operations::{CorrectFacts, RemoveCategory, RenameCategory};
use nisse_service::{Home, Service};

#[derive(Args)]
#[command(after_help = "\
Examples:
  nisse correct download.pdf work
  nisse correct download.pdf --party 'Stadtwerke München' --total 152.40
  nisse correct download.pdf --due ''")]
pub struct Correct {
    /// A filed file, by its new or old path or name; for its facts, also a file in one of your folders
    file: PathBuf,
    /// One that `nisse categories` lists
    #[arg(required_unless_present = "facts")]
    category: Option<String>,
    #[command(flatten)]
    facts: FactOptions,
}

#[derive(Args)]
#[group(id = "facts", multiple = true)]
struct FactOptions {
    /// Such as invoice or receipt. An empty value takes a fact away
    #[arg(long)]
    kind: Option<String>,
    /// The other side
    #[arg(long)]
    party: Option<String>,
    /// The paper's own date, as 2026-03-14
    #[arg(long)]
    date: Option<String>,
    /// The day by which it is to be paid
    #[arg(long, value_name = "DATE")]
    due: Option<String>,
    /// Such as 152.40
    #[arg(long, allow_hyphen_values = true)]
    total: Option<String>,
    /// Such as EUR
    #[arg(long)]
    currency: Option<String>,
    /// The paper's own number
    #[arg(long)]
    number: Option<String>,
}

#[derive(Subcommand)]
pub enum Categories {
    /// Give a category another name, or merge it with another. Its files move along
    Rename { old: String, new: CategoryName },
    /// Remove one of your categories, with its rules and lessons
    Remove { name: String },
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  nisse rules add printing --name '*.stl'
  nisse rules add work --text 'Acme Ltd'
  nisse rules add --kind invoice --folder '~/Documents/Taxes/{year}' --rename '{date} {party}'")]
pub struct NewRule {
    /// Where matching files go; it may be a new category
    #[arg(required_unless_present_any = ["folder", "rename"])]
    category: Option<CategoryName>,
    /// A shell pattern for the file's name; may be repeated
    #[arg(long, value_name = "PATTERN")]
    name: Vec<String>,
    /// Words that the opening of its text must hold
    #[arg(long)]
    text: Option<String>,
    /// Such as invoice; may be repeated
    #[arg(long)]
    kind: Vec<String>,
    /// Words of the other side's name
    #[arg(long)]
    party: Option<String>,
    /// The least that its total may be
    #[arg(long, value_name = "AMOUNT", allow_hyphen_values = true)]
    min_total: Option<f64>,
    /// The most
    #[arg(long, value_name = "AMOUNT", allow_hyphen_values = true)]
    max_total: Option<f64>,
    /// The site that it was downloaded from. nisse then reads your browser's list of downloads
    #[arg(long, value_name = "SITE")]
    url: Option<String>,
    /// Its folder, in place of its category's
    #[arg(long, value_name = "PATTERN")]
    folder: Option<FolderPattern>,
    /// Its new name
    #[arg(long, value_name = "PATTERN")]
    rename: Option<NamePattern>,
}

#[derive(Subcommand)]
pub enum Rules {
    /// Add a rule after the others
    Add(Box<NewRule>),
    /// Remove a rule
    Remove {
        /// Its number in `nisse rules`
        number: usize,
    },
}

pub fn correct(home: &Home, Correct { file, category, facts }: Correct) -> anyhow::Result<()> {
    let (settings, mut filer) = (home.settings()?, home.filer_for_now()?);
    let FactOptions { kind, party, date, due, total, currency, number } = facts;
    if [&kind, &party, &date, &due, &total, &currency, &number].iter().any(|typed| typed.is_some()) {
        let id = filer.ledger().find_paper(&file)?.id.0;
        let paper = Service::new(home).run(CorrectFacts { id, kind, party, date, due, total, currency, number })?;
        if category.is_none() {
            say(paper.path.display());
            note("Noted. `nisse refile` brings its name and its folder up to date.");
        }
    }
    let Some(category) = category else { return Ok(()) };
    for place in filer.ledger().correct(&file, &category, &settings)? {
        say(place.display());
    }
    filer.study(&super::setup(settings, false), &mut Vec::new())?;
    note("Noted. Files like it will go there too.");
    Ok(())
}

/// Shows which file is being read, until it is dropped.
pub struct Reader(ProgressBar);

impl Reader {
    pub fn new(files: usize, template: &str) -> Self {
        Self(progress_bar(files as u64, template))
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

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
    filer.study(
        &super::setup(home.settings()?, false),
        &mut Reader::new(examples, "[{bar:30}] {pos}/{len} {wide_msg}"),
    )?;
    note("Downloads like these will now go to these folders. Nothing in them was changed.");
    Ok(())
}

pub fn forget(home: &Home, category: &CategoryName) -> anyhow::Result<()> {
    let forgotten = home.ledger()?.store().forget_lessons(category.as_str())?;
    ensure!(forgotten > 0, "{category} has no lessons; `nisse categories` lists those that do");
    say(format_args!("Forgot {} about {category}.", count(forgotten, "lesson")));
    Ok(())
}

pub fn categories(home: &Home, action: Option<Categories>, format: Format) -> anyhow::Result<ExitCode> {
    match action {
        Some(Categories::Rename { old, new }) => {
            let files = Service::new(home).run(RenameCategory { old, new })?.files;
            note(format_args!("Renamed, with {}.", count(files.iter().filter(|file| file.moved).count(), "file")));
            return Ok(super::refile::tell_failures(&files));
        }
        Some(Categories::Remove { name }) => match Service::new(home).run(RemoveCategory { name })?.files {
            0 => note("Removed."),
            files => note(format_args!("Removed. `nisse refile` sorts its {} anew.", count(files, "file"))),
        },
        None => list_categories(home, format)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn list_categories(home: &Home, format: Format) -> anyhow::Result<()> {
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
            known.file_name.map(|pattern| format!("named {pattern}")),
            lessons,
        ];
        say(format_args!("{:<width$}  {}", known.name, facts.into_iter().flatten().collect::<Vec<_>>().join("; ")));
    }
    Ok(())
}

pub fn rules(home: &Home, action: Option<Rules>) -> anyhow::Result<()> {
    let file = home.paths.config_file();
    match action {
        Some(Rules::Add(new)) => {
            let NewRule { category, name, text, kind, party, min_total, max_total, url, folder, rename } = *new;
            let (name, kind) =
                (name.try_into().context("--name is not a pattern")?, Kinds::new(kind.iter().map(String::as_str))?);
            let [text, party, url] = [text, party, url].map(Option::unwrap_or_default);
            let (folder, rename) = (folder.unwrap_or_default(), rename.unwrap_or_default());
            nisse_settings::add_rule(
                &file,
                &Rule { name, text, kind, party, min_total, max_total, url, category, folder, rename },
            )?;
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
