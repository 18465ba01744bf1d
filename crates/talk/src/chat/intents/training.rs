//! Fits the classifier of questions. `make train` runs it.

use std::collections::BTreeSet;
use std::io;

use nisse_models::Embedder;
use nisse_recall::spaced;

use super::{BIAS, INTENTS, MEANING, MEANING_SCALE, QUESTIONS, fixed_words, patterns, word_features};

/// Ways in which each pattern's slots are filled.
const FILLINGS: usize = 6;
const ROUNDS: usize = 24;
const RATE: f32 = 0.06;
const PENALTY: f32 = 0.0015;

type Weights = [f32; INTENTS.len()];

/// A seeded source of choices, so that the same questions give the same weights.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }
}

/// The words of the patterns, and the pairs and beginnings that several have.
pub(super) fn vocabulary() -> BTreeSet<String> {
    let (mut seen, mut kept) = (BTreeSet::new(), BTreeSet::new());
    for part in patterns().flat_map(|(_, pattern)| pattern.split(['{', '}']).step_by(2)) {
        for feature in word_features(&fixed_words(part)).into_iter().filter(|feature| !feature.is_empty()) {
            if !feature.contains(' ') || !seen.insert(feature.clone()) {
                kept.insert(feature);
            }
        }
    }
    kept
}

fn filled(pattern: &str, dice: &mut Dice) -> String {
    let mut question = String::new();
    for (number, part) in pattern.split(['{', '}']).enumerate() {
        let listed = QUESTIONS.lines().find_map(|line| line.strip_prefix(&format!("{{{part}}} = ")));
        let choices: Vec<&str> =
            listed.filter(|_| number % 2 == 1).map_or(vec![part], |it| it.split('|').map(str::trim).collect());
        question += choices[dice.below(choices.len())];
    }
    // As it is typed in a terminal.
    if dice.below(3) == 0 { question.to_lowercase().replace(['?', '¿'], "") } else { question }
}

/// The content of `weights.tsv`.
pub fn train(model: &Embedder) -> io::Result<String> {
    let (vocabulary, mut dice) = (Vec::from_iter(vocabulary()), Dice(1));
    let (mut examples, mut width) = (Vec::new(), 0);
    for (intent, pattern) in patterns() {
        for _ in 0..FILLINGS {
            let question = filled(pattern, &mut dice);
            let words =
                word_features(&spaced(&question)).into_iter().filter_map(|it| vocabulary.binary_search(&it).ok());
            let meaning = model.embed(&question, 64)?.0;
            width = meaning.len();
            examples.push((intent, BTreeSet::from_iter(words), meaning));
        }
    }

    let mut weights: Vec<Weights> = vec![[0.0; INTENTS.len()]; 1 + width + vocabulary.len()];
    let steps = ROUNDS * examples.len();
    for step in 0..steps {
        // It must do with the meaning alone, as in another language; and with the words alone, where there is no model.
        let ((intent, words, meaning), left_out) = (&examples[dice.below(examples.len())], dice.below(6));
        let mut features = vec![(0, 1.0)];
        features.extend((1..).zip(meaning.iter().map(|number| number * MEANING_SCALE)).filter(|_| left_out != 0));
        let is_kept = |_: &&usize| left_out == 0 || left_out > 2 && dice.below(5) > 0;
        features.extend(words.iter().filter(is_kept).map(|word| (1 + width + word, 1.0)));
        learn(&mut weights, &features, *intent, RATE * (1.0 - step as f32 / steps as f32));
    }

    let names = [BIAS].into_iter().chain(vec![MEANING; width]).chain(vocabulary.iter().map(String::as_str));
    let line = |(name, row): (&str, Weights)| {
        format!("{name}\t{}\n", row.map(|weight| ((weight * 100.0).round() as i32).to_string()).join(" "))
    };
    Ok(names.zip(weights).map(line).collect())
}

/// One step of gradient descent on the cross-entropy.
fn learn(weights: &mut [Weights], features: &[(usize, f32)], intent: usize, rate: f32) {
    let mut scores: Weights = [0.0; INTENTS.len()];
    for (feature, value) in features {
        scores.iter_mut().zip(weights[*feature]).for_each(|(score, weight)| *score += value * weight);
    }
    let highest = scores.into_iter().fold(f32::MIN, f32::max);
    let odds = scores.map(|score| (score - highest).exp());
    let whole: f32 = odds.iter().sum();
    let mut errors = odds.map(|odds| odds / whole);
    errors[intent] -= 1.0;
    for (feature, value) in features {
        for (weight, error) in weights[*feature].iter_mut().zip(errors) {
            *weight -= rate * (error * value + PENALTY * value.abs() * *weight);
        }
    }
}
