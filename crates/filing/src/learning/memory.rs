//! Compares a file with the lessons, and says whether one of them applies.

use std::collections::BTreeMap;

use nisse_settings::Settings;
use nisse_store::{Lesson, Source};

use super::{Likeness, Ruling};

/// How like one lesson a file must be to follow it.
const LIKE_ONE: f32 = 0.5;
/// Or it may be fairly like this many lessons of one category.
const NEAREST: usize = 3;
/// The bars are this much lower when the classifier took the two files for the same kind of thing.
const SAME_GUESS: f32 = 0.1;

/// How like the nearest few, on average. Among more lessons, some are near by chance. An adopted folder stands for a
/// whole kind of file, and corrections only for the files corrected.
fn like_several(lessons: usize, adopted: bool) -> f32 {
    (if adopted { 0.18 } else { 0.28 }) + 0.035 * (lessons as f32).ln()
}

/// The lessons that have been read, newest first.
pub(crate) struct Memory(Vec<(Lesson, Likeness)>);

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
        Self(lessons.into_iter().filter(holds).filter_map(read).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn recall(&self, file: &Likeness) -> Option<Ruling> {
        let (lesson, margin) = match &file.format {
            Some(format) => (self.by_format(format)?, 0.1),
            None => self.by_text(&file.clone().centred())?,
        };
        let name = lesson.path.file_name().unwrap_or_default().display();
        let ground = match lesson.corrected {
            true => format!("It is like {name}, which you moved to {}.", lesson.category),
            false => format!("It is like {name} and other files in your folder {}.", lesson.category),
        };
        let confidence = (0.55 + f64::from(margin) * 1.5).min(0.97);
        Some(Ruling { category: lesson.category.clone(), confidence, source: Source::Learned, ground })
    }

    /// The lesson that clears its bar by the most, and by how much.
    fn by_text(&self, file: &Likeness) -> Option<(&Lesson, f32)> {
        let mut by_category: BTreeMap<&str, Vec<(&Lesson, f32)>> = BTreeMap::new();
        for (lesson, likeness) in self.0.iter().filter(|(_, likeness)| likeness.format.is_none()) {
            let score = file.resemblance(likeness) + if likeness.guess == file.guess { SAME_GUESS } else { 0.0 };
            by_category.entry(&lesson.category).or_default().push((lesson, score));
        }
        let margin = |mut scores: Vec<(&'_ Lesson, f32)>| -> Option<(i64, f32)> {
            scores.sort_by(|one, other| other.1.total_cmp(&one.1));
            let (nearest, best) = *scores.first()?;
            let together =
                scores.get(..NEAREST).map(|few| few.iter().map(|(_, score)| score).sum::<f32>() / NEAREST as f32);
            Some((
                nearest.id,
                together
                    .map_or(f32::MIN, |mean| mean - like_several(scores.len(), !nearest.corrected))
                    .max(best - LIKE_ONE),
            ))
        };
        // Among equals, as when the owner has changed their mind about a template, the later lesson wins.
        let rank = |(id, margin): &(i64, f32)| ((margin * 20.0) as i32, *id);
        let (id, margin) =
            by_category.into_values().filter_map(margin).filter(|(_, margin)| *margin >= 0.0).max_by_key(rank)?;
        Some((&self.0.iter().find(|(lesson, _)| lesson.id == id)?.0, margin))
    }

    /// The latest correction of this type of file, or the category that has most of them. One picture says little
    /// about the next, so pictures follow only a clear majority.
    fn by_format(&self, format: &str) -> Option<&Lesson> {
        let alike: Vec<&Lesson> = self
            .0
            .iter()
            .filter(|(_, likeness)| likeness.format.as_deref() == Some(format))
            .map(|(lesson, _)| lesson)
            .collect();
        let picture = ["photo", "picture"].contains(&format);
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        alike.iter().for_each(|lesson| *counts.entry(&lesson.category).or_default() += 1);
        let majority = |lesson: &&&Lesson| {
            let count = counts[lesson.category.as_str()];
            count * 2 > alike.len() && (!picture || count >= NEAREST)
        };
        alike.iter().find(|lesson| lesson.corrected && !picture).or_else(|| alike.iter().find(majority)).copied()
    }
}
