//! Fits the classifier to the examples in `training/`. `make train` runs it.

use std::io;
use std::path::Path;

use nisse_models::Embedder;
use nisse_read::Reading;

use super::evidence::Evidence;
use super::head::{Head, Heads, sharpened};
use super::{Category, ranked};

const FOLDS: usize = 5;
const KEYWORDS_PENALTY: f32 = 0.003;
const FULL_PENALTY: f32 = 0.01;

/// A fitted classifier.
pub struct Trained {
    /// The content of `weights.tsv`.
    pub table: String,
    /// The content of `centre.txt`.
    pub centre: String,
    /// How many examples it saw.
    pub examples: usize,
    /// The share of held-out examples that keywords and structure alone get right.
    pub keywords_accuracy: f32,
    /// The same, with the embedded model.
    pub full_accuracy: f32,
}

/// Reads `CATEGORY-*.txt` files, in which each example starts with a line `=== KIND LANGUAGE description`.
fn read_examples(folder: &Path) -> io::Result<Vec<(Reading, Category)>> {
    let mut paths: Vec<_> = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.sort();
    let mut examples = Vec::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "txt")) {
        let wrong = |problem: &str| io::Error::other(format!("{}: {problem}", path.display()));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let category = Category::ALL.into_iter().find(|category| name.starts_with(category.name()));
        let category = category.ok_or_else(|| wrong("its name does not start with a category"))?;
        for example in format!("\n{}", std::fs::read_to_string(path)?).split("\n=== ").skip(1) {
            let (header, text) = example.split_once('\n').ok_or_else(|| wrong(&format!("{example:?} has no text")))?;
            let kind =
                serde_json::from_value(header.split(' ').next().into()).map_err(|error| wrong(&error.to_string()))?;
            examples.push((Reading { kind, text: text.trim().to_owned(), ..Reading::default() }, category));
        }
    }
    Ok(examples)
}

/// Trains both heads on a folder of examples.
pub fn train(folder: &Path, model: &Embedder) -> io::Result<Trained> {
    let examples = read_examples(folder)?;
    let (mut plain, mut full, mut centre) = (Vec::new(), Vec::new(), Vec::new());
    for (reading, category) in &examples {
        let evidence = Evidence::gather(reading, None);
        let meaning = evidence.meaning(model).ok_or_else(|| io::Error::other("the model's file cannot be read"))?;
        centre.resize(meaning.0.len(), 0.0);
        centre.iter_mut().zip(&meaning.0).for_each(|(mean, value)| *mean += value / examples.len() as f32);
        full.push((evidence.with(&meaning), *category as usize));
        plain.push((evidence.features, *category as usize));
    }
    let (keywords, keywords_accuracy) = calibrated(&plain, KEYWORDS_PENALTY);
    let (full, full_accuracy) = calibrated(&full, FULL_PENALTY);
    let table = Heads { keywords, full }.table(&Evidence::names());
    let centre = centre.iter().map(|mean| format!("{mean:.5}\n")).collect();
    Ok(Trained { table, centre, examples: examples.len(), keywords_accuracy, full_accuracy })
}

/// A head fitted to all the examples and calibrated on held-out ones, and its accuracy on those.
fn calibrated(examples: &[(Vec<f32>, usize)], penalty: f32) -> (Head, f32) {
    let part = |wanted: &dyn Fn(usize) -> bool| -> Vec<(&[f32], usize)> {
        let chosen = examples.iter().enumerate().filter(|(index, _)| wanted(index % FOLDS));
        chosen.map(|(_, (features, label))| (features.as_slice(), *label)).collect()
    };
    let mut held_out = Vec::new();
    for fold in 0..FOLDS {
        let head = Head::fit(&part(&|other| other != fold), penalty);
        held_out
            .extend(part(&|other| other == fold).into_iter().map(|(features, label)| (head.chances(features), label)));
    }
    let surprise = |sharpness: &f32| -> f32 {
        held_out.iter().map(|(chances, label)| -sharpened(*chances, *sharpness)[*label].ln()).sum()
    };
    let mut head = Head::fit(&part(&|_| true), penalty);
    head.sharpness = (5..=40u8)
        .map(|tenths| f32::from(tenths) / 10.0)
        .min_by(|one, other| surprise(one).total_cmp(&surprise(other)))
        .unwrap_or(1.0);
    let right = held_out.iter().filter(|(chances, label)| ranked(chances)[0].0 as usize == *label).count();
    (head, right as f32 / examples.len() as f32)
}
