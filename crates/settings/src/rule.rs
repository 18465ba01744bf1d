//! The owner's rules.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::owned::CategoryName;
use crate::pattern::{FolderPattern, NamePattern};
use crate::values::{Invalid, OneOrMore, Patterns};

/// Every value of the fact `kind`.
pub const KINDS: [&str; 22] = [
    "invoice",
    "receipt",
    "quote",
    "statement",
    "payslip",
    "tax",
    "ticket",
    "contract",
    "letter",
    "medical",
    "form",
    "cv",
    "manual",
    "paper",
    "photo",
    "screenshot",
    "chart",
    "map",
    "logo",
    "identity",
    "picture",
    "secret",
];

/// Some kinds of file. Each may be written in any letter case, and in the plural.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "OneOrMore")]
pub struct Kinds(Vec<String>);

impl Kinds {
    /// Those that are typed, each of which may be several with commas between.
    pub fn new<'a>(typed: impl IntoIterator<Item = &'a str>) -> Result<Self, Invalid> {
        let kind = |typed: &str| {
            let lower = typed.to_lowercase();
            let is_it = |kind: &&str| ["", "s", "es"].map(Some).contains(&lower.strip_prefix(kind));
            let unknown = || Invalid(format!("there is no kind {typed:?}, only {}", KINDS.join(", ")));
            KINDS.into_iter().find(is_it).map(str::to_owned).ok_or_else(unknown)
        };
        let words = typed.into_iter().flat_map(|typed| typed.split(',')).map(str::trim).filter(|word| !word.is_empty());
        words.map(kind).collect::<Result<_, _>>().map(Self)
    }

    /// As [`KINDS`] spells them.
    pub fn words(&self) -> &[String] {
        &self.0
    }
}

impl TryFrom<OneOrMore> for Kinds {
    type Error = Invalid;

    fn try_from(written: OneOrMore) -> Result<Self, Invalid> {
        Self::new(Vec::from(written).iter().map(String::as_str))
    }
}

/// Says where every file that passes all its tests goes, whatever any model thinks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    /// Shell patterns, one of which the file's name must match.
    pub name: Patterns,
    /// Words that the opening of its text must hold.
    pub text: String,
    /// It must be of one of these.
    pub kind: Kinds,
    /// Words that its party's name must hold.
    pub party: String,
    /// Its total must be at least this,
    pub min_total: Option<f64>,
    /// and at most this.
    pub max_total: Option<f64>,
    /// The site that it was downloaded from, and perhaps the start of a path there.
    pub url: String,
    /// The category that it gets.
    pub category: Option<CategoryName>,
    /// Where it goes, in place of its category's folder.
    pub folder: FolderPattern,
    /// What it is called there.
    pub rename: NamePattern,
}

impl Rule {
    /// What is wrong with it as a whole.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let totals = [self.min_total, self.max_total];
        if self.tests().is_empty() {
            Some("a rule needs something to test: name, text, kind, party, min_total, max_total or url")
        } else if self.effects().is_empty() {
            Some("a rule needs a category, a folder or a rename")
        } else if totals.iter().flatten().any(|total| !total.is_finite()) {
            Some("a total must be a number")
        } else {
            matches!(totals, [Some(least), Some(most)] if least > most).then_some("min_total is above max_total")
        }
    }

    fn tests(&self) -> Vec<String> {
        let given = |text: &String| Some(text.clone()).filter(|text| !text.trim().is_empty());
        let tests = [
            given(&Vec::from(self.name.clone()).join(" or ")).map(|names| format!("name {names}")),
            given(&self.text).map(|text| format!("text “{text}”")),
            given(&self.kind.0.join(" or ")).map(|kinds| format!("kind {kinds}")),
            given(&self.party).map(|party| format!("party “{party}”")),
            self.min_total.map(|least| format!("total from {least}")),
            self.max_total.map(|most| format!("total up to {most}")),
            given(&self.url).map(|url| format!("from {url}")),
        ];
        tests.into_iter().flatten().collect()
    }

    fn effects(&self) -> Vec<String> {
        let patterns = [("in", self.folder.as_str()), ("as", self.rename.as_str())];
        let patterns = patterns.into_iter().filter(|(_, pattern)| !pattern.is_empty());
        let category = self.category.iter().map(CategoryName::to_string);
        category.chain(patterns.map(|(word, pattern)| format!("{word} {pattern}"))).collect()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} → {}", self.tests().join(" and "), self.effects().join(", "))
    }
}
