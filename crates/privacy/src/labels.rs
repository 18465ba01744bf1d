//! Finds the words that announce a secret.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::words::{fold_letter, group, is_unspaced};

/// What a label announces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Announces {
    Password,
    Key,
    /// The same, by a word such as "pass" that mostly means something else.
    ShortKey,
    /// An account, which its password may follow.
    Login,
    /// A number of at least this many digits.
    Digits(usize),
    RecoveryCodes,
    Seed,
}

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) place: Range<usize>,
    pub(crate) announces: Announces,
}

const GROUPS: [(&str, Announces); 9] = [
    ("password", Announces::Password),
    ("key", Announces::Key),
    ("short key", Announces::ShortKey),
    ("login", Announces::Login),
    ("card code", Announces::Digits(3)),
    ("pin", Announces::Digits(4)),
    ("identity", Announces::Digits(6)),
    ("recovery codes", Announces::RecoveryCodes),
    ("seed", Announces::Seed),
];

/// A label this long may end a compound, as in "Startpasswort" and "PGPASSWORD".
const ENDS_COMPOUNDS: usize = 6;

static FINDER: LazyLock<(AhoCorasick, Vec<Announces>)> = LazyLock::new(|| {
    let (mut spellings, mut meanings) = (Vec::new(), Vec::new());
    for (name, announces) in GROUPS {
        for phrase in group(name) {
            spellings.extend([phrase.replace(' ', ""), phrase]);
            meanings.extend([announces; 2]);
        }
    }
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::ContiguousNFA)).dense_depth(1);
    (builder.build(spellings).expect("the labels are tested"), meanings)
});

/// The labels in a text, in order.
pub(crate) fn find(text: &str) -> Vec<Label> {
    // For each byte of the folded text, where its character stands in the real one.
    let (mut folded, mut places) = (String::with_capacity(text.len()), Vec::with_capacity(text.len() + 1));
    for (at, letter) in text.char_indices() {
        folded.push(fold_letter(letter));
        places.resize(folded.len(), at);
    }
    places.push(text.len());

    let (finder, meanings) = &*FINDER;
    let labels = finder
        .find_iter(&folded)
        .map(|found| Label { place: places[found.start()]..places[found.end()], announces: meanings[found.pattern()] });
    labels.filter(|label| is_a_word(text, label)).collect()
}

fn is_a_word(text: &str, Label { place, announces }: &Label) -> bool {
    let is_edge = |at: usize| match (text[..at].chars().next_back(), text[at..].chars().next()) {
        (Some(before), Some(after)) if before.is_alphabetic() && after.is_alphabetic() => {
            is_unspaced(before) || is_unspaced(after) || before.is_lowercase() && after.is_uppercase()
        }
        _ => true,
    };
    let may_end_compound = *announces == Announces::Password && place.len() >= ENDS_COMPOUNDS;
    // "PW" ends many a part's number.
    let ends_a_code = place.len() <= 3
        && place.len() == text[place.clone()].chars().count()
        && text[..place.start].ends_with(char::is_numeric);
    !ends_a_code && (may_end_compound || is_edge(place.start)) && is_edge(place.end)
}
