//! Which of a question's words say where in an entry its answer is.

use crate::ranking::Ranked;
use crate::terms::Term;

/// The words of a label or a question that do not say what it is of.
pub(super) const GENERIC: [&str; 20] = [
    "number", "no", "nr", "nummer", "numero", "time", "zeit", "uhr", "heure", "date", "datum", "fecha", "id", "code",
    "high", "long", "lange", "far", "often", "period",
];

pub(super) fn is_generic(term: &Term) -> bool {
    GENERIC.contains(&term.words[0].as_str())
}

/// What is asked of one entry. A term that names the entry, or is all over it, does not say where the answer is.
pub(super) struct Focus(pub Vec<f32>);

impl Focus {
    pub fn new(terms: &[Term], entry: &Ranked, by_passage: &[Vec<f32>]) -> Self {
        let weight = |(number, term): (usize, &Term)| {
            let having = by_passage.iter().filter(|strengths| strengths[number] > 0.0).count();
            let rarity = ((by_passage.len() + 1) as f32 / (having + 1) as f32).ln_1p();
            let telling = if is_generic(term) { 0.15 } else { 1.0 };
            term.weight * (1.0 - entry.in_head[number]) * rarity * telling
        };
        let weights: Vec<f32> = terms.iter().enumerate().map(weight).collect();
        let whole = weights.iter().sum::<f32>().max(1e-6);
        Self(weights.iter().map(|weight| weight / whole).collect())
    }

    pub fn share(&self, strengths: &[f32]) -> f32 {
        self.0.iter().zip(strengths).map(|(weight, strength)| weight * strength).sum()
    }
}
