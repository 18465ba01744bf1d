//! Values that settings and flags share: lengths of time, folders and name patterns.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use jiff::{SignedDuration, Span, SpanRelativeTo};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Longer than anyone means, and short enough that adding it to a time cannot overflow.
const LONGEST: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// Why some text is no value of the kind that was wanted, in the owner's words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub(crate) String);

/// A length of time, written as `90s`, `30m`, `2h 30m`, `3 days` or a number of seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Period(pub Duration);

impl FromStr for Period {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = text.trim();
        let spelled = || {
            let span: Span = text.to_lowercase().parse().ok()?;
            Duration::try_from(span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?).ok()
        };
        let length = text.parse().ok().map(Duration::from_secs).or_else(spelled).filter(|length| *length <= LONGEST);
        length
            .map(Self)
            .ok_or_else(|| Invalid(format!("{text:?} is not a length of time; write it like 90s, 30m, 2h or 3d")))
    }
}

impl fmt::Display for Period {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DAY: u64 = 24 * 3600;
        match self.0.as_secs() {
            seconds if seconds >= DAY && seconds % DAY == 0 => write!(out, "{}d", seconds / DAY),
            _ => write!(out, "{:#}", SignedDuration::try_from(self.0).unwrap_or(SignedDuration::MAX)),
        }
    }
}

impl Serialize for Period {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Period {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(text) => text.parse(),
            other => other.to_string().parse(),
        }
        .map_err(de::Error::custom)
    }
}

/// A folder or a file named in the settings: absolute, starting with `~`, or empty for "not set".
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Folder(String);

impl Folder {
    /// As it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The folder with `~` expanded, if one is set.
    pub fn path(&self) -> Option<PathBuf> {
        match Path::new(&self.0).strip_prefix("~") {
            Ok(rest) => Some(dirs::home_dir()?.join(rest)),
            Err(_) => (!self.0.is_empty()).then(|| PathBuf::from(&self.0)),
        }
    }
}

impl TryFrom<String> for Folder {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        let path = Path::new(&text);
        if text.is_empty() || path.is_absolute() || path.starts_with("~") {
            Ok(Self(text))
        } else {
            Err(Invalid(format!(
                "{text:?} must start with / or ~/, so that it means one place wherever nisse is started"
            )))
        }
    }
}

/// Shell patterns for file names, such as `*.iso`. Letter case does not matter.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "OneOrMore", into = "Vec<String>")]
pub struct Patterns {
    written: Vec<String>,
    compiled: GlobSet,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a text, or a list of them")]
pub(crate) enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl From<OneOrMore> for Vec<String> {
    fn from(written: OneOrMore) -> Self {
        match written {
            OneOrMore::One(one) => vec![one],
            OneOrMore::More(all) => all,
        }
    }
}

impl TryFrom<OneOrMore> for Patterns {
    type Error = globset::Error;

    fn try_from(written: OneOrMore) -> Result<Self, Self::Error> {
        Vec::from(written).try_into()
    }
}

impl Patterns {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.written.is_empty()
    }

    /// The first pattern that matches a file's name.
    pub fn matching(&self, name: &std::ffi::OsStr) -> Option<&str> {
        let first = self.compiled.matches(name.to_string_lossy().to_lowercase()).into_iter().min()?;
        Some(&self.written[first])
    }
}

impl PartialEq for Patterns {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = globset::Error;

    fn try_from(written: Vec<String>) -> Result<Self, Self::Error> {
        let mut set = GlobSetBuilder::new();
        for pattern in &written {
            // globset folds ASCII only, so both sides are lower-cased instead.
            set.add(GlobBuilder::new(&pattern.to_lowercase()).build()?);
        }
        Ok(Self { written, compiled: set.build()? })
    }
}

impl From<Patterns> for Vec<String> {
    fn from(patterns: Patterns) -> Self {
        patterns.written
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_are_read_as_people_write_them() {
        let cases = [("90", 90), ("90s", 90), ("2h 30m", 9000), ("3 days", 259_200), ("1W", 604_800), (" 1.5h", 5400)];
        for (text, seconds) in cases {
            let period: Period = text.parse().unwrap();
            assert_eq!(period.0.as_secs(), seconds, "{text}");
            assert_eq!(period.to_string().parse(), Ok(period));
        }
        for text in ["", "soon", "-5m", "1 month", "99999999999999"] {
            assert!(text.parse::<Period>().unwrap_err().0.contains("not a length of time"), "{text}");
        }
    }

    #[test]
    fn patterns_ignore_case_in_any_script() {
        let patterns = Patterns::try_from(vec!["*.ISO".to_owned(), "счёт*".to_owned()]).unwrap();
        assert_eq!(patterns.matching("debian.iso".as_ref()), Some("*.ISO"));
        assert_eq!(patterns.matching("СЧЁТ 4.pdf".as_ref()), Some("счёт*"));
        assert_eq!(patterns.matching("iso.txt".as_ref()), None);
    }
}
