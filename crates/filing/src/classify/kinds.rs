//! What a paper's kind says of its category.

use super::Category::{self, Code, Junk, Money, Personal, Reference, Work};
use super::Guess;
use crate::facts::{FileKind, Recognised};

/// How much less likely a category becomes that the paper's kind does not belong in.
const UNLIKELY: f32 = 0.1;

fn categories(kind: FileKind) -> &'static [Category] {
    match kind {
        FileKind::Invoice
        | FileKind::Receipt
        | FileKind::Quote
        | FileKind::Statement
        | FileKind::Payslip
        | FileKind::Tax => &[Money],
        FileKind::Ticket | FileKind::Medical | FileKind::Cv => &[Personal],
        FileKind::Manual | FileKind::Paper => &[Reference],
        FileKind::Contract | FileKind::Form | FileKind::Letter => &[Money, Work, Personal],
    }
}

pub(super) fn ground(paper: &Recognised) -> String {
    format!("Its kind is {}.", paper.kind.word())
}

/// The verdict, where the kind is sure and belongs in one category.
pub(super) fn decide(paper: &Recognised) -> Option<Guess> {
    let &[category] = categories(paper.kind) else { return None };
    paper.is_sure.then(|| Guess { category, confidence: 0.95, grounds: vec![ground(paper)] })
}

/// The classifier's chances, in the light of a kind that does not settle the matter.
pub(super) fn tilt(mut chances: [f32; 6], paper: Option<&Recognised>, has_sign_of_junk: bool) -> [f32; 6] {
    for category in [Money, Work, Code, Personal, Reference] {
        if paper.is_some_and(|paper| !categories(paper.kind).contains(&category)) {
            chances[category as usize] *= UNLIKELY;
        }
    }
    // What looked like junk is no surer to be anything else, so junk's share is not handed on.
    let sum: f32 = chances.iter().sum();
    if !has_sign_of_junk {
        chances[Junk as usize] = 0.0;
    }
    chances.map(|chance| chance / sum.max(f32::MIN_POSITIVE))
}
