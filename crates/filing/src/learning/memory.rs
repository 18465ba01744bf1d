//! Compares a file with the lessons, and says whether one of them applies.

use std::collections::BTreeMap;

use nisse_settings::Settings;
use nisse_store::{DecidedBy, Lesson};

use super::{Likeness, Ruling};

/// How like one lesson a file must be to follow it.
const LIKE_ONE: f32 = 0.5;
/// Or it may be fairly like this many lessons of one category.
const NEAREST: usize = 3;
/// Added to a resemblance when the classifier took both files for the same kind of thing, and otherwise taken off.
/// A grocer's receipt and a recipe share a subject, and little else.
const SAME_GUESS: f32 = 0.1;
/// How many of a category's lessons are compared with each other, to see how alike they are.
const SAMPLE: usize = 30;

type Example = (Lesson, Likeness);

/// The lessons that have been read, newest first.
pub(crate) struct Memory {
    by_text: Vec<Class>,
    by_format: Vec<Example>,
}

/// One category's lessons that have text.
struct Class {
    examples: Vec<Example>,
    /// How like its nearest few a file must be, on average.
    bar: f32,
}

/// How like each example a file is, the nearest first.
fn ranked<'a>(file: &Likeness, examples: impl Iterator<Item = &'a Example>) -> Vec<(&'a Lesson, f32)> {
    let score =
        |other: &Likeness| file.resemblance(other) + if other.guess == file.guess { SAME_GUESS } else { -SAME_GUESS };
    let mut scores: Vec<_> = examples
        .filter(|(_, likeness)| !file.runs_against(likeness))
        .map(|(lesson, likeness)| (lesson, score(likeness)))
        .collect();
    scores.sort_by(|one, other| other.1.total_cmp(&one.1));
    scores
}

fn mean_of_nearest(scores: &[(&Lesson, f32)]) -> f32 {
    scores.iter().take(NEAREST).map(|(_, score)| score).sum::<f32>() / scores.len().clamp(1, NEAREST) as f32
}

impl Class {
    fn new(examples: Vec<Example>) -> Self {
        // An adopted folder stands for a whole kind of file, and corrections only for the files corrected.
        // Among more lessons, some are near by chance.
        let adopted = examples.iter().any(|(lesson, _)| !lesson.corrected);
        let least = if adopted { 0.18 } else { 0.28 } + 0.035 * (examples.len() as f32).ln();
        // A folder of close kin, such as recipes, asks more of a newcomer than a mixed one.
        let sample = &examples[..examples.len().min(SAMPLE)];
        let to_the_rest = |(own, likeness): &Example| {
            mean_of_nearest(&ranked(likeness, sample.iter().filter(|(other, _)| other.id != own.id)))
        };
        let kinship = sample.iter().map(to_the_rest).sum::<f32>() / sample.len() as f32;
        Self { bar: least.max((kinship / 2.0).min(0.38)), examples }
    }

    /// The nearest lesson, and by how much the file clears a bar, if it does.
    fn fit(&self, file: &Likeness) -> Option<(&Lesson, f32)> {
        let scores = ranked(file, self.examples.iter());
        let (nearest, best) = *scores.first()?;
        let by_several = if scores.len() >= NEAREST { mean_of_nearest(&scores) - self.bar } else { f32::MIN };
        Some((nearest, by_several.max(best - LIKE_ONE))).filter(|(_, margin)| *margin >= 0.0)
    }
}

impl Memory {
    pub(crate) fn new(lessons: Vec<Lesson>, settings: &Settings) -> Self {
        // An adopted folder that is taken out of the settings is no longer a category.
        let holds = |lesson: &Lesson| {
            lesson.corrected || settings.categories.keys().any(|name| name.as_str() == lesson.category)
        };
        let read = |mut lesson: Lesson| {
            let likeness: Likeness = serde_json::from_str(&lesson.likeness.take()?).ok()?;
            Some((lesson, likeness.centred()))
        };
        let (mut classes, mut by_format) = (BTreeMap::<String, Vec<Example>>::new(), Vec::new());
        for example in lessons.into_iter().filter(holds).filter_map(read) {
            match example.1.format {
                Some(_) => by_format.push(example),
                None => classes.entry(example.0.category.clone()).or_default().push(example),
            }
        }
        Self { by_text: classes.into_values().map(Class::new).collect(), by_format }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.by_text.is_empty() && self.by_format.is_empty()
    }

    pub(crate) fn recall(&self, file: &Likeness) -> Option<Ruling> {
        let file = file.clone().centred();
        // Among equals, as when the owner has changed their mind about a template, the later lesson wins.
        let rank = |(lesson, margin): &(&Lesson, f32)| ((margin * 20.0) as i32, lesson.id);
        let (lesson, margin) = match &file.format {
            Some(format) => (self.of_format(format)?, 0.1),
            None => self.by_text.iter().filter_map(|class| class.fit(&file)).max_by_key(rank)?,
        };
        let name = lesson.path.file_name().unwrap_or_default().display();
        let ground = match lesson.corrected {
            true => format!("It is like {name}, which you moved to {}.", lesson.category),
            false => format!("It is like {name} and other files in your folder {}.", lesson.category),
        };
        let confidence = (0.55 + f64::from(margin) * 1.5).min(0.97);
        Some(Ruling { category: lesson.category.clone(), confidence, source: DecidedBy::Learned, ground })
    }

    /// The latest correction of this type of file, or the category that has several and most of them. One picture says little
    /// about the next, so pictures follow only a clear majority.
    fn of_format(&self, format: &str) -> Option<&Lesson> {
        let alike = || {
            self.by_format
                .iter()
                .filter(|(_, likeness)| likeness.format.as_deref() == Some(format))
                .map(|(lesson, _)| lesson)
        };
        let picture = ["photo", "picture"].contains(&format);
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        alike().for_each(|lesson| *counts.entry(&lesson.category).or_default() += 1);
        let all: usize = counts.values().sum();
        let (most, _) = counts.into_iter().find(|(_, count)| count * 2 > all && *count >= NEAREST).unzip();
        alike()
            .find(|lesson| lesson.corrected && !picture)
            .or_else(|| alike().find(|lesson| Some(lesson.category.as_str()) == most))
    }
}
