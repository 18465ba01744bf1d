//! Regular expressions over bytes.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder, RegexSet, RegexSetBuilder};

/// ASCII word boundaries also find a secret in the middle of a Chinese sentence.
pub(crate) fn ascii(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the patterns are tested")
}

/// Patterns that seldom match. One pass tells which do, and only those are compiled for their places: all of them
/// would take a megabyte of the resting daemon.
pub(crate) struct Patterns {
    set: RegexSet,
    each: Vec<OnceLock<Regex>>,
}

impl Patterns {
    pub fn new(patterns: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let set = RegexSetBuilder::new(patterns).unicode(false).dfa_size_limit(256 << 10).build();
        let set = set.expect("the patterns are tested");
        Self { each: vec![OnceLock::new(); set.len()], set }
    }

    /// Those that match somewhere, each with its number.
    pub fn matching(&self, text: &str) -> impl Iterator<Item = (usize, &Regex)> {
        let numbers = self.set.matches(text.as_bytes()).into_iter();
        numbers.map(|number| (number, self.each[number].get_or_init(|| ascii(&self.set.patterns()[number]))))
    }
}
