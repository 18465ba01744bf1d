//! Turns a reading into numbers for the classifier, and into clean prose for the embedded model.

use std::collections::HashSet;
use std::sync::LazyLock;

use nisse_models::{Embedder, Embedding};
use nisse_read::{Kind, Reading};

use super::Category;
use crate::phrases::{Found, Phrases};

/// Each group is named `category subject`.
static CUES: LazyLock<Phrases> = LazyLock::new(|| Phrases::parse(include_str!("cues.txt")));

/// Bytes of text in which cues count. Further on, any document mentions anything.
const OPENING: usize = 1500;
/// Bytes of text in which a cue is likely to be part of the title.
const TOP: usize = 120;

/// How much of the prose the model reads.
const TOKENS: usize = 192;

const KINDS: [Kind; 12] = [
    Kind::Pdf,
    Kind::Document,
    Kind::Spreadsheet,
    Kind::Slides,
    Kind::Book,
    Kind::Page,
    Kind::Mail,
    Kind::Calendar,
    Kind::Text,
    Kind::Data,
    Kind::Image,
    Kind::Archive,
];

/// A measure of a text's layout, from 0 to about 1.
type Measure = fn(&str) -> f32;

const LAYOUT: [(&str, Measure); 8] = [
    ("amounts", |text| (text.split_whitespace().filter(|word| is_amount(word)).count().min(8) as f32 / 8.0).sqrt()),
    ("digits", |text| (share(text.chars(), |letter| letter.is_ascii_digit()) * 3.0).min(1.0)),
    ("symbols", |text| (share(text.chars(), |letter| "{}[]<>=_\\`$;\"".contains(letter)) * 12.0).min(1.0)),
    ("exclamations", |text| text.matches(['!', '！']).count().min(4) as f32 / 4.0),
    ("table rows", |text| share(text.lines(), |line| line.contains('\t'))),
    ("labelled lines", |text| share(text.lines(), |line| line.find([':', '：']).is_some_and(|at| at < 25))),
    ("brevity", |text| (1.0 - text.len() as f32 / 250.0).max(0.0)),
    ("repetition", |text| {
        let mut seen = HashSet::new();
        share(text.split_whitespace().take(50), |word| !seen.insert(word))
    }),
];

/// What is known of one file.
pub(crate) struct Evidence {
    /// In the order of [`Evidence::names`].
    pub(super) features: Vec<f32>,
    /// Its opening without links, long numbers and ruled lines, which would use up the model's few tokens.
    pub(crate) prose: String,
    cues: Vec<Found>,
}

fn share<T>(items: impl Iterator<Item = T>, mut counts: impl FnMut(T) -> bool) -> f32 {
    let (counted, all) = items.fold((0, 0), |(counted, all), item| (counted + u32::from(counts(item)), all + 1u32));
    counted as f32 / all.max(1) as f32
}

/// `12.50`, `1.234,00` or `€12`, and not a date or a version.
fn is_amount(word: &str) -> bool {
    let number = word.trim_matches(|letter: char| !letter.is_ascii_digit());
    let cents = number.rsplit_once(['.', ',']).is_some_and(|(whole, cents)| {
        cents.len() == 2 && !whole.contains(&number[whole.len()..=whole.len()]) && !whole.contains([':', '/', '-'])
    });
    cents || !number.is_empty() && word.contains(['$', '€', '£', '¥', '￥', '円', '元', '₹', '₽'])
}

fn points_to(group: usize, category: Category) -> bool {
    CUES.groups()[group].starts_with(category.name())
}

impl Evidence {
    pub(crate) fn gather(reading: &Reading, name: Option<&str>) -> Self {
        let mut text = String::new();
        // Office files inherit their metadata's title from whatever they were copied from.
        let title = reading.title.as_deref().filter(|_| {
            reading.text.is_empty() || matches!(reading.kind, Kind::Mail | Kind::Page | Kind::Book | Kind::Calendar)
        });
        let opening = &reading.text[..reading.text.floor_char_boundary(OPENING)];
        for line in name.into_iter().chain(title).filter(|line| !opening.starts_with(line)).chain([opening]) {
            text.extend([line, "\n"]);
        }
        if reading.text.is_empty() {
            text.extend(reading.entries.iter().take(40).flat_map(|entry| [entry, "\n"]));
        }

        let mut seen = HashSet::new();
        let cues: Vec<Found> =
            CUES.find(&text).into_iter().filter(|cue| seen.insert((cue.group, cue.phrase))).collect();
        let strength = |counts: &dyn Fn(&Found) -> bool| (cues.iter().filter(|cue| counts(cue)).count() as f32).ln_1p();
        let mut features: Vec<f32> = KINDS.iter().map(|kind| f32::from(*kind == reading.kind) / 2.0).collect();
        // A name alone has no layout, and its shortness says nothing of the file.
        let has_content = !reading.text.is_empty() || !reading.entries.is_empty();
        features.extend(LAYOUT.map(|(_, measure)| if has_content { measure(&text) } else { 0.0 }));
        features.extend((0..CUES.groups().len()).map(|group| strength(&|cue| cue.group == group)));
        features.extend(
            Category::ALL.map(|category| strength(&|cue| cue.range.start < TOP && points_to(cue.group, category))),
        );
        Self { features, prose: prose(&text), cues }
    }

    pub(crate) fn meaning(&self, model: &Embedder) -> Option<Embedding> {
        model.embed(&self.prose, TOKENS).ok()
    }

    /// A name for each feature.
    pub(super) fn names() -> Vec<String> {
        let kinds = KINDS.iter().map(|kind| format!("kind: {kind:?}").to_lowercase());
        let layout = LAYOUT.iter().map(|(name, _)| format!("layout: {name}"));
        let cues = CUES.groups().iter().map(|group| format!("cues: {group}"));
        kinds
            .chain(layout)
            .chain(cues)
            .chain(Category::ALL.map(|category| format!("top: {}", category.name())))
            .collect()
    }

    /// The features, followed by the text's meaning.
    pub(super) fn with(&self, meaning: &Embedding) -> Vec<f32> {
        /// Sets the weight of meaning against keywords, as both are regularised alike.
        const SCALE: f32 = 5.0;
        self.features.iter().copied().chain(meaning.0.iter().map(|value| value * SCALE)).collect()
    }

    /// The first few cues that point to a category.
    pub(super) fn clues(&self, category: Category) -> Vec<String> {
        self.cues
            .iter()
            .filter(|cue| points_to(cue.group, category))
            .take(5)
            .map(|cue| format!("“{}”", cue.phrase))
            .collect()
    }
}

fn prose(text: &str) -> String {
    let is_noise = |word: &&str| {
        let signs = word.chars().filter(|letter| !letter.is_alphabetic()).count();
        word.contains("://") || signs > 10 && signs * 2 > word.chars().count()
    };
    text.split_whitespace().filter(|word| !is_noise(word)).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_told_from_dates_times_and_versions() {
        assert!(["12.50", "1.234,00", "(1,234.00)", "€12", "980円"].into_iter().all(is_amount));
        assert!(!["01.02.24", "10:15:01.25", "1.2", "2024", "$HOME"].into_iter().any(is_amount));
    }

    #[test]
    fn every_cue_group_names_a_category() {
        for (group, name) in CUES.groups().iter().enumerate() {
            assert!(Category::ALL.into_iter().any(|category| points_to(group, category)), "{name}");
        }
    }
}
