//! What a question asks for, told by its meaning and its words. It is a linear classifier, fitted to `questions.txt`.

pub mod training;

use nisse_recall::{Shape, spaced};

const QUESTIONS: &str = include_str!("questions.txt");
/// `make train` writes it. Each line is a feature, and its weight for each intent, in hundredths.
const WEIGHTS: &str = include_str!("weights.tsv");
/// Features that are no words: the bias, and each number of the meaning.
const BIAS: &str = "_bias";
const MEANING: &str = "_meaning";
/// The meaning's numbers are small beside a word's 1.
const MEANING_SCALE: f32 = 6.0;

/// A fact of one paper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fact {
    Total,
    Due,
    Date,
    Party,
    Number,
}

/// Something about several papers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tally {
    Spent,
    Earned,
    Count,
    Owed,
}

/// Something about the owner's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hours {
    Doing,
    HowLong,
    LastTime,
    Began,
    Ended,
    Sites,
    Apps,
    BusiestDay,
}

/// What a question asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Intent {
    Fact(Fact),
    Tally(Tally),
    Hours(Hours),
    /// Something that a sentence or a field says.
    Detail(Option<Shape>),
    /// Where a file is.
    File,
    /// Where something was seen or heard.
    Seen,
    /// What nisse has filed.
    Filed,
    Machine,
    Greeting,
    Thanks,
}

/// By their headings in `questions.txt`, and in the order of the weights.
const INTENTS: [(&str, Intent); 30] = [
    ("total", Intent::Fact(Fact::Total)),
    ("due", Intent::Fact(Fact::Due)),
    ("date", Intent::Fact(Fact::Date)),
    ("party", Intent::Fact(Fact::Party)),
    ("number", Intent::Fact(Fact::Number)),
    ("spent", Intent::Tally(Tally::Spent)),
    ("earned", Intent::Tally(Tally::Earned)),
    ("count", Intent::Tally(Tally::Count)),
    ("owed", Intent::Tally(Tally::Owed)),
    ("file", Intent::File),
    ("seen", Intent::Seen),
    ("filed", Intent::Filed),
    ("machine", Intent::Machine),
    ("doing", Intent::Hours(Hours::Doing)),
    ("how_long", Intent::Hours(Hours::HowLong)),
    ("last_time", Intent::Hours(Hours::LastTime)),
    ("began", Intent::Hours(Hours::Began)),
    ("ended", Intent::Hours(Hours::Ended)),
    ("sites", Intent::Hours(Hours::Sites)),
    ("apps", Intent::Hours(Hours::Apps)),
    ("busiest_day", Intent::Hours(Hours::BusiestDay)),
    ("greeting", Intent::Greeting),
    ("thanks", Intent::Thanks),
    ("clock", Intent::Detail(Some(Shape::Clock))),
    ("day", Intent::Detail(Some(Shape::When))),
    ("money", Intent::Detail(Some(Shape::Money))),
    ("quantity", Intent::Detail(Some(Shape::Quantity))),
    ("phone", Intent::Detail(Some(Shape::Phone))),
    ("code", Intent::Detail(Some(Shape::Code))),
    ("other", Intent::Detail(None)),
];

/// Each question of `questions.txt`, with its slots open, and the number of its intent.
fn patterns() -> impl Iterator<Item = (usize, &'static str)> {
    let mut intent = None;
    QUESTIONS.lines().filter_map(move |line| {
        let heading = line.strip_prefix('[').and_then(|line| line.strip_suffix(']'));
        if let Some(heading) = heading {
            intent = INTENTS.iter().position(|(name, _)| *name == heading);
        }
        intent.filter(|_| heading.is_none() && !line.is_empty()).map(|intent| (intent, line))
    })
}

/// A pattern's words outside its slots, folded.
fn fixed_words(pattern: &str) -> String {
    spaced(&pattern.split(['{', '}']).step_by(2).collect::<Vec<_>>().join(" "))
}

/// Each word, each pair of neighbours, and each longer word's beginning, which languages often share.
fn word_features(words: &str) -> Vec<String> {
    let words: Vec<&str> = words.split(' ').collect();
    let beginnings = words.iter().filter_map(|word| Some(format!("{} *", &word[..word.char_indices().nth(4)?.0])));
    words.chunks(1).chain(words.windows(2)).map(|row| row.join(" ")).chain(beginnings).collect()
}

impl Intent {
    /// Without the question's meaning, it goes by the words alone.
    pub fn of(question: &str, meaning: Option<&[f32]>) -> Self {
        let (features, mut numbers) = (word_features(&spaced(question)), meaning.unwrap_or_default().iter());
        let mut scores = [0.0; INTENTS.len()];
        for (feature, weights) in WEIGHTS.lines().filter_map(|line| line.split_once('\t')) {
            let value = match feature {
                BIAS => 1.0,
                MEANING => numbers.next().map_or(0.0, |number| number * MEANING_SCALE),
                words if features.iter().any(|its| its == words) => 1.0,
                _ => continue,
            };
            let weights = weights.split(' ').map(|weight| weight.parse::<f32>().unwrap_or(0.0));
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += value * weight);
        }
        let best = scores.into_iter().zip(INTENTS).max_by(|one, other| one.0.total_cmp(&other.0));
        best.map_or(Self::Detail(None), |(_, (_, intent))| intent)
    }

    /// The words with which questions of its sort only ask, such as "cost" and "spend". A detail has none.
    pub fn asking_words(self) -> Vec<String> {
        let is_akin = |other: Self| match (self, other) {
            (Self::Fact(_) | Self::Tally(_), Self::Fact(_) | Self::Tally(_)) | (Self::Hours(_), Self::Hours(_)) => true,
            (Self::Detail(_), _) => false,
            _ => self == other,
        };
        let akin = patterns().filter(|(intent, _)| is_akin(INTENTS[*intent].1));
        akin.flat_map(|(_, pattern)| fixed_words(pattern).split(' ').map(str::to_owned).collect::<Vec<_>>()).collect()
    }
}

#[cfg(test)]
mod tests {
    use nisse_models::{EMBEDDING_MODEL, Embedder};

    use super::*;

    #[test]
    fn the_weights_were_fitted_to_these_questions() {
        let fitted = WEIGHTS.lines().filter_map(|line| line.split_once('\t')).map(|(feature, _)| feature);
        assert!(fitted.filter(|feature| !feature.starts_with('_')).eq(training::vocabulary()), "run `make train`");
    }

    #[test]
    fn questions_that_it_was_not_fitted_to_are_told_apart() {
        let model = Embedder::load(&EMBEDDING_MODEL.download(drop).unwrap()).unwrap();
        for (question, intent) in [
            ("How much was the coffee machine invoice?", Intent::Fact(Fact::Total)),
            ("How much room is there on my disk?", Intent::Machine),
            ("Was kostete der Kühlschrank?", Intent::Fact(Fact::Total)),
            ("Hur mycket kostade soffan?", Intent::Fact(Fact::Total)),
            ("What did I do on Sunday night?", Intent::Hours(Hours::Doing)),
            ("How long did I spend in Inkscape on Friday?", Intent::Hours(Hours::HowLong)),
            ("How long was I in Blender on 2 October?", Intent::Hours(Hours::HowLong)),
            ("What time did I stop on Thursday?", Intent::Hours(Hours::Ended)),
            ("where is my boiler manual", Intent::File),
            ("How long must the rice boil?", Intent::Detail(Some(Shape::Quantity))),
            ("When does my plane take off?", Intent::Detail(Some(Shape::Clock))),
            ("hi there!", Intent::Greeting),
        ] {
            assert_eq!(Intent::of(question, Some(&model.embed(question, 64).unwrap().0)), intent, "{question}");
        }
        assert_eq!(Intent::of("When is the water bill due?", None), Intent::Fact(Fact::Due));
    }
}
