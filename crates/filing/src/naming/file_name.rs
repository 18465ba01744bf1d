//! A file's name: its extension, whether it already tells something, and fitting a new one into 255 bytes.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use jiff::civil::Date;
use nisse_privacy::redact;
use nisse_read::Kind;

use super::WORDS;

const LONGEST_NAME: usize = 255;
const LONGEST_EXTENSION: usize = 12;
/// These belong to the extension when they come before it: `.tar.gz`, `.pkg.tar.zst`, `.user.js`.
const INNER_EXTENSIONS: [&str; 5] = ["tar", "pkg", "user", "kepub", "fb2"];
/// After these, whatever comes before is an extension too: `.csv.gz`, and wget's `.pdf.1`.
const WRAPPERS: [&str; 10] = ["gz", "xz", "zst", "bz2", "gpg", "age", "bak", "1", "2", "3"];

/// A name in two parts, as bytes, since it need not be UTF-8.
#[derive(Clone, Debug)]
pub(crate) struct FileName {
    stem: Vec<u8>,
    /// With its dot.
    extension: Vec<u8>,
}

/// The name for a document with this title and date.
pub(crate) fn stem(date: Option<Date>, title: &str) -> String {
    date.map_or_else(|| title.to_owned(), |date| format!("{date} {title}"))
}

/// Whether a stem is one that browsers and editors give to anything: `download (3)`, `Untitled`.
pub(crate) fn is_generic(stem: &str) -> bool {
    let mut words = stem.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some() && words.all(|word| WORDS.is("downloaded name", word))
}

/// The last extension of `name`, without its dot.
fn ending(name: &[u8]) -> Option<&[u8]> {
    let dot = name.iter().rposition(|byte| *byte == b'.').filter(|dot| *dot > 0)?;
    Some(&name[dot + 1..]).filter(|ending| {
        (1..=LONGEST_EXTENSION).contains(&ending.len()) && ending.iter().all(u8::is_ascii_alphanumeric)
    })
}

impl FileName {
    pub(crate) fn of(name: &OsStr) -> Self {
        let name = name.as_bytes();
        let among =
            |list: &[&str], ending: &[u8]| list.iter().any(|listed| listed.as_bytes().eq_ignore_ascii_case(ending));
        let (mut end, mut outer) = (name.len(), None);
        for _ in 0..3 {
            let Some(inner) = ending(&name[..end]) else { break };
            let wrapped = outer.is_some_and(|outer| among(&WRAPPERS, outer))
                && inner.len() <= 4
                && inner[0].is_ascii_alphabetic();
            if outer.is_some() && !wrapped && !among(&INNER_EXTENSIONS, inner) {
                break;
            }
            (end, outer) = (end - inner.len() - 1, Some(inner));
        }
        Self { stem: name[..end].to_vec(), extension: name[end..].to_vec() }
    }

    pub(crate) fn without_extension(name: &OsStr) -> Self {
        Self { stem: name.as_bytes().to_vec(), extension: Vec::new() }
    }

    pub(crate) fn stem(&self) -> &OsStr {
        OsStr::from_bytes(&self.stem)
    }

    /// The day that cameras and screenshot tools put in a name: `IMG_20250802_1011`, `Screenshot 2025-08-02`.
    pub(crate) fn date(&self) -> Option<Date> {
        let stem = String::from_utf8_lossy(&self.stem);
        let mut numbers = stem.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
        numbers.find_map(|word| {
            let word = word.trim_start_matches(|letter: char| letter.is_ascii_uppercase() || letter == '-');
            let compact = word.split('-').next().filter(|digits| digits.len() == 8);
            compact.or(word.get(..10)).filter(|date| date.starts_with("20"))?.parse().ok()
        })
    }

    /// The name that the owner means by `typed`. Whatever follows a dot in it, it keeps this name's extension, unless
    /// it ends in that or in another spelling of it.
    pub(crate) fn retyped(self, typed: &str) -> OsString {
        const SPELLINGS: [&[&str]; 5] =
            [&[".jpg", ".jpeg"], &[".tif", ".tiff"], &[".htm", ".html"], &[".txt", ".md"], &[".yml", ".yaml"]];
        let own = String::from_utf8_lossy(&self.extension).to_lowercase();
        let others = SPELLINGS.into_iter().filter(|spellings| spellings.contains(&own.as_str())).flatten();
        match others.copied().chain([own.as_str()]).any(|ending| typed.to_lowercase().ends_with(ending)) {
            true => typed.into(),
            false => self.with_stem(typed).numbered(1),
        }
    }

    pub(crate) fn with_stem(self, stem: &str) -> Self {
        // Not `Barn log.log`.
        let stem = stem.strip_suffix(" log").filter(|_| self.extension.eq_ignore_ascii_case(b".log")).unwrap_or(stem);
        Self { stem: stem.into(), ..self }
    }

    /// The whole name, with ` (number)` from 2 up. The stem is cut to fit, between two characters.
    pub(crate) fn numbered(&self, number: u32) -> OsString {
        let number = if number > 1 { format!(" ({number})") } else { String::new() };
        let mut end = self.stem.len().min(LONGEST_NAME - number.len() - self.extension.len());
        while end > 1 && self.stem.get(end).is_some_and(|byte| byte & 0xc0 == 0x80) {
            end -= 1;
        }
        OsString::from_vec([&self.stem[..end], number.as_bytes(), &self.extension].concat())
    }

    /// Whether `name` is this name, with or without a number.
    pub(crate) fn is_spelled(&self, name: &OsStr) -> bool {
        let text = name.to_string_lossy();
        let number = text.rsplit_once(" (").and_then(|(_, rest)| rest.split_once(')')?.0.parse().ok());
        [Some(1), number].into_iter().flatten().any(|number| self.numbered(number) == name)
    }

    /// Whether `folder` is called as the folder of a set that this file leads.
    pub(crate) fn is_stem_of(&self, folder: &OsStr) -> bool {
        Self::without_extension(self.stem()).is_spelled(folder)
    }

    /// The stem as redacted words, if any of them tells what the file is. Then the name is kept.
    pub(crate) fn telling_words(&self, kind: Kind) -> Option<String> {
        let stem = String::from_utf8_lossy(&self.stem);
        let software = matches!(kind, Kind::Source | Kind::Installer | Kind::Secret | Kind::Font);
        let tells = |word: &str| {
            let sayable = !word.is_ascii() || word.contains(|letter| "aeiouyAEIOUY".contains(letter));
            let initials = word.len() <= 4
                && (word.eq_ignore_ascii_case("cv") || word.len() > 2 && !word.contains(char::is_lowercase));
            let long_enough = word.chars().count() >= 3 || word.starts_with(nisse_recall::stands_alone);
            (software && !word.is_empty() || initials || long_enough && sayable)
                && !WORDS.is("downloaded name", word)
                && (software || !WORDS.is("vague name", word))
        };
        let tokens =
            stem.split(|letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric() || letter.is_whitespace());
        let hex = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        let is_code = stem.len() >= 8 && hex(&stem) && stem.contains(char::is_numeric);
        let telling = !is_code
            && tokens.filter(|token| !is_random(token)).flat_map(|token| token.split(char::is_numeric)).any(tells);
        // Twice: a token needs its separators to be recognised, and a card number may need them gone.
        telling.then(|| redact(&redact(&stem).replace(['_', '-', '.', '+'], " ")))
    }
}

/// A hash or an id: letters and digits, or cases, that alternate as no word does.
fn is_random(token: &str) -> bool {
    let changes =
        |class: fn(&u8) -> bool| token.as_bytes().windows(2).filter(|pair| class(&pair[0]) != class(&pair[1])).count();
    let hex = token.bytes().all(|byte| byte.is_ascii_hexdigit()) && token.contains(char::is_numeric);
    token.is_ascii()
        && (hex
            || changes(u8::is_ascii_digit) > 2
            || token.len() >= 8 && changes(u8::is_ascii_uppercase) * 5 > token.len() * 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_is_kept_whole() {
        let cases = [
            ("a.TAR.GZ", "New.TAR.GZ"),
            ("a-1.2.pkg.tar.zst", "New.pkg.tar.zst"),
            ("dump.sql.gz", "New.sql.gz"),
            ("a.pdf.1", "New.pdf.1"),
            ("v1.2.pdf", "New.pdf"),
            ("Dr. Who", "New"),
            ("download", "New"),
        ];
        for (name, expected) in cases {
            assert_eq!(FileName::of(name.as_ref()).with_stem("New").numbered(1), expected);
            assert_eq!(FileName::of(name.as_ref()).numbered(1), name);
        }
    }

    #[test]
    fn a_typed_name_keeps_the_extension() {
        for (old, typed, expected) in [
            ("a.pdf", "Invoice from shop.com", "Invoice from shop.com.pdf"),
            ("a.pdf", "Intro to Node.js", "Intro to Node.js.pdf"),
            ("a.pdf", "Plan v1.2", "Plan v1.2.pdf"),
            ("a.pdf", "Plan.PDF", "Plan.PDF"),
            ("a.tar.gz", "Barn", "Barn.tar.gz"),
            ("a.jpeg", "Barn.jpg", "Barn.jpg"),
            ("download", "Barn.pdf", "Barn.pdf"),
        ] {
            assert_eq!(FileName::of(old.as_ref()).retyped(typed), expected);
        }
    }

    #[test]
    fn a_long_name_is_cut_between_characters() {
        let name = FileName::of("a.tar.gz".as_ref()).with_stem(&"語".repeat(100)).numbered(12);
        assert_eq!(name.to_str().unwrap(), format!("{} (12).tar.gz", "語".repeat(81)));
    }

    #[test]
    fn only_names_that_tell_something_are_kept() {
        let tells = |name: &str, kind| FileName::of(name.as_ref()).telling_words(kind).is_some();
        for name in [
            "Tax return 2025.pdf",
            "cv.pdf",
            "AcmeInvoice2024.pdf",
            "NDA.pdf",
            "契約書.pdf",
            "Отчёт.pdf",
            "lease (2).pdf",
        ] {
            assert!(tells(name, Kind::Pdf), "{name}");
        }
        for name in [
            "download (3).pdf",
            "Untitled 13.pdf",
            "IMG_2454.pdf",
            "00e4a64e.pdf",
            "abadface12.pdf",
            "scan0001.pdf",
            "2403.01234v2.pdf",
            "invoice.pdf",
            "Copy of document-final.pdf",
            "x7Kp2mQz9.pdf",
            "ダウンロード.pdf",
            "3f2504e0-face-11d3-9a0c-0305e82c3301.pdf",
            "Screenshot from 2026-01-02 10-11-12.pdf",
        ] {
            assert!(!tells(name, Kind::Pdf), "{name}");
        }
        let with_token = FileName::of(concat!("shop sk", "_live_a1B2c3D4e5F6g7H8i9J0.txt").as_ref());
        assert_eq!(with_token.telling_words(Kind::Text).unwrap(), "shop [redacted]");
        assert!(tells("index.js", Kind::Source) && !tells("download (2).py", Kind::Source));
    }
}
