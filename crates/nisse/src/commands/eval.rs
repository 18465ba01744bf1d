//! `nisse eval`: compares classifiers on labelled files. It moves nothing, and leaves out the owner's own teaching.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::ensure;
use nisse_filing::{FactScore, Inbox, Labels, Report, Score, Setup, read_facts, read_labels};
use nisse_settings::{Files, Model, Paths, Settings};
use serde::Serialize;

use crate::commands::Format;
use crate::terminal::{note, say, say_json};
use clap::Args;
use nisse_service::Home;
use std::path::PathBuf;

#[derive(Args)]
pub struct Eval {
    /// A table with the columns name, categories (separated by commas) and keywords (by |)
    pub labels: PathBuf,
    /// The folder that holds the files. Nothing in it is moved
    pub dir: PathBuf,
    /// A table of the right facts. By default it is facts.tsv beside the labels, if there is one
    #[arg(long, value_name = "FILE")]
    pub facts: Option<PathBuf>,
    /// A chat model to compare with the built-in classifiers; may be repeated
    #[arg(long, value_name = "NAME")]
    pub model: Vec<String>,
    #[command(flatten)]
    pub format: Format,
}

/// One classifier's results. The fields are public names.
#[derive(Serialize)]
struct Trial {
    classifier: String,
    #[serde(flatten)]
    score: Score,
    /// From start to end, divided by the files.
    ms_per_file: f64,
    /// Each file's category and confidence.
    verdicts: BTreeMap<String, (Option<String>, Option<f64>)>,
}

pub fn run(home: &Home, options: &Eval) -> anyhow::Result<()> {
    let mut labels = read_labels(&options.labels)?;
    let beside_the_labels = Some(options.labels.with_file_name("facts.tsv")).filter(|facts| facts.exists());
    if let Some(facts) = options.facts.clone().or(beside_the_labels) {
        read_facts(&facts, &mut labels)?;
    }
    let inbox = Inbox::new(&options.dir, None)?;
    let missing: Vec<&String> =
        labels.keys().filter(|name| !inbox.folder.join(name).is_file() || name.contains('/')).collect();
    ensure!(
        missing.is_empty(),
        "{} of the labelled files are not in {}, such as {:?}",
        missing.len(),
        options.dir.display(),
        missing[0]
    );

    let own = home.settings()?;
    let mut plain = Settings { embedding: own.embedding, pictures: own.pictures, ..Settings::default() };
    (plain.filing.settle_seconds, plain.filing.ocr, plain.filing.ocr_languages) =
        (0, own.filing.ocr, own.filing.ocr_languages);
    let embedded = super::setup(plain, true);
    let mut setups = vec![("keywords".to_owned(), Setup { model: None, picture_model: None, ..embedded.clone() })];
    setups.extend(embedded.model.is_some().then(|| ("embedded".to_owned(), embedded.clone())));
    for name in &options.model {
        let mut setup = embedded.clone();
        setup.settings.model = Model { name: name.clone(), files: Files::All, ..own.model.clone() };
        setups.push((name.clone(), setup));
    }
    let trials = setups.into_iter().map(|(classifier, setup)| trial(home, classifier, &setup, &inbox, &labels));
    let trials = trials.collect::<anyhow::Result<Vec<_>>>()?;
    if options.format.json {
        trials.iter().for_each(say_json);
    } else {
        summary(&trials);
        trials.last().into_iter().for_each(facts);
        trials.iter().for_each(confusion);
        disagreements(&trials, &labels);
    }
    Ok(())
}

fn trial(home: &Home, classifier: String, setup: &Setup, inbox: &Inbox, labels: &Labels) -> anyhow::Result<Trial> {
    note(format_args!("Trying {classifier} on {} files…", labels.len()));
    let folder = tempfile::tempdir()?;
    let began = Instant::now();
    let mut filer = Home::at(Paths::under(folder.path()))?.filer_for_now()?;
    let name = |path: &std::path::Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut survey = filer.survey(inbox, &setup.settings)?;
    survey.keep(|path| labels.contains_key(&name(path)));
    let mut reports: Vec<Report> = survey.skip_reports();
    let result = filer.file(inbox, survey, setup, &mut reports);
    let ms_per_file = (began.elapsed().as_secs_f64() * 1e4 / labels.len() as f64).round() / 10.0;
    // The ledger was a throwaway, but the bytes were real.
    let (real, scratch) = (home.ledger()?, filer.ledger().store());
    scratch.uploads()?.iter().try_for_each(|upload| real.store().add_upload(upload))?;
    result?;

    let mut trial = Trial { classifier, score: Score::default(), ms_per_file, verdicts: BTreeMap::new() };
    for report in reports {
        if let Some(label) = labels.get(&name(&report.from)) {
            trial.score.add(label, &report);
            trial.verdicts.insert(name(&report.from), (report.category, report.confidence));
        }
    }
    Ok(trial)
}

fn summary(trials: &[Trial]) {
    let width = trials.iter().map(|trial| trial.classifier.chars().count()).max().unwrap_or(0);
    let row = |first: &str, cells: [String; 5], last: &str| {
        say(format_args!("{first:<width$}  {}  {last}", cells.map(|cell| format!("{cell:>14}")).join(" ")));
    };
    row("", ["category", "telling name", "silent misfile", "doubtful", "ms a file"].map(str::to_owned), "decided by");
    for Trial { classifier, score, ms_per_file, .. } in trials {
        let share =
            |part: u32, whole: u32| format!("{part} ({:.1}%)", f64::from(part) * 100.0 / f64::from(whole.max(1)));
        let [right, silent, doubtful] =
            [score.right_category, score.silent_misfiles, score.doubtful].map(|part| share(part, score.files));
        let sources: Vec<String> = score.sources.iter().map(|(source, files)| format!("{source} {files}")).collect();
        row(
            classifier,
            [right, share(score.telling_name, score.with_keywords), silent, doubtful, ms_per_file.to_string()],
            &sources.join(", "),
        );
    }
}

fn facts(trial: &Trial) {
    for (index, (fact, FactScore { stated, right, wrong })) in trial.score.facts.iter().enumerate() {
        if index == 0 {
            say("");
        }
        say(format_args!("{fact:<10}right for {right} of {stated} that state it; wrong for {wrong}"));
    }
}

fn confusion(trial: &Trial) {
    let table = &trial.score.confusion;
    let given: BTreeSet<&String> = table.keys().chain(table.values().flat_map(BTreeMap::keys)).collect();
    say("");
    say(format_args!("{}: the right category down, the one given across", trial.classifier));
    say(format_args!("{:<10}{}", "", given.iter().map(|name| format!("{name:>10}")).collect::<String>()));
    for (right, counts) in table {
        let cell = |name: &&String| format!("{:>10}", counts.get(*name).map_or("·".to_owned(), u32::to_string));
        say(format_args!("{right:<10}{}", given.iter().map(cell).collect::<String>()));
    }
    let [low, middle, high] = trial.score.by_confidence.map(|(files, right)| format!("{right} of {files}"));
    say(format_args!("Right with confidence under 0.5: {low}; under 0.9: {middle}; from 0.9 up: {high}"));
}

/// The files on which any classifier differs from the label or from another.
fn disagreements(trials: &[Trial], labels: &Labels) {
    say("");
    say("Disagreements");
    for (name, label) in labels {
        let verdicts: Vec<_> =
            trials.iter().filter_map(|trial| Some((&trial.classifier, trial.verdicts.get(name)?))).collect();
        let given: BTreeSet<&str> =
            verdicts.iter().map(|(_, (category, _))| category.as_deref().unwrap_or("none")).collect();
        if given.len() > 1 || given.iter().any(|category| !label.categories.iter().any(|right| right == category)) {
            let said = verdicts.iter().map(|(classifier, (category, confidence))| {
                format!("{classifier}: {} {:.2}", category.as_deref().unwrap_or("none"), confidence.unwrap_or(0.0))
            });
            say(format_args!("  {name} is {}; {}", label.categories.join(" or "), said.collect::<Vec<_>>().join(", ")));
        }
    }
}
