//! Chooses the languages that Tesseract is asked for.

use std::sync::OnceLock;
use std::{env, io};

use crate::{Options, Trouble, limits};

/// A locale's language, and Tesseract's name for it.
const NAMES: &str = "af:afr ar:ara be:bel bg:bul bn:ben ca:cat cs:ces cy:cym da:dan de:deu el:ell en:eng es:spa et:est \
    eu:eus fa:fas fi:fin fr:fra ga:gle gl:glg he:heb hi:hin hr:hrv hu:hun hy:hye id:ind is:isl it:ita ja:jpn ka:kat \
    ko:kor lt:lit lv:lav mk:mkd ms:msa nb:nor nl:nld nn:nor no:nor pl:pol pt:por ro:ron ru:rus sk:slk sl:slv sq:sqi \
    sr:srp sv:swe ta:tam th:tha tr:tur uk:ukr ur:urd vi:vie zh_TW:chi_tra zh_HK:chi_tra zh:chi_sim";

/// The languages that Tesseract has installed.
///
/// # Errors
///
/// When Tesseract is missing or fails.
pub fn ocr_languages() -> io::Result<Vec<String>> {
    let list = super::tesseract(&["--list-langs"], &[])?;
    // `osd` and `equ` find orientation and equations; they are no languages.
    Ok(list.lines().skip(1).filter(|name| !matches!(*name, "" | "osd" | "equ")).map(String::from).collect())
}

/// The value for Tesseract's `-l`, or why there can be no OCR.
pub fn languages(options: &Options) -> Result<String, Trouble> {
    if !options.ocr {
        return Err(Trouble::NoOcr("OCR is turned off".into()));
    }
    let installed = installed()?;
    if let Some(missing) = options.ocr_languages.iter().find(|name| !installed.contains(name)) {
        return Err(Trouble::NoOcr(format!("tesseract lacks the language {missing}")));
    }
    if !options.ocr_languages.is_empty() {
        return Ok(options.ocr_languages.join("+"));
    }
    let locales = ["LANGUAGE", "LC_ALL", "LANG", "LC_TIME"].map(|name| env::var(name).unwrap_or_default());
    let chosen = choose(installed, &locales.join(":"));
    if chosen.is_empty() { Err(Trouble::NoOcr("tesseract has no language installed".into())) } else { Ok(chosen) }
}

pub fn installed() -> Result<&'static [String], Trouble> {
    // Asking costs a process, and a worker is short-lived enough to ask once.
    static INSTALLED: OnceLock<Vec<String>> = OnceLock::new();
    if let Some(installed) = INSTALLED.get() {
        return Ok(installed);
    }
    let found = ocr_languages().map_err(|error| Trouble::NoOcr(error.to_string()))?;
    Ok(INSTALLED.get_or_init(|| found))
}

/// The owner's languages, then English. A few installed ones were picked on purpose and all count; a hundred were not.
fn choose(installed: &[String], locales: &str) -> String {
    let name = |locale: &str| {
        let mut names = NAMES.split_ascii_whitespace().filter_map(|pair| pair.split_once(':'));
        let begins = |code: &str| locale.strip_prefix(code).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
        names.find(|(code, _)| begins(code)).map(|(_, name)| name)
    };
    let few = installed.iter().map(String::as_str).filter(|_| installed.len() <= limits::OCR_LANGUAGES);
    let mut chosen = Vec::new();
    for name in locales.split(':').filter_map(name).chain(["eng"]).chain(few) {
        if chosen.len() < limits::OCR_LANGUAGES && !chosen.contains(&name) && installed.iter().any(|i| i == name) {
            chosen.push(name);
        }
    }
    if chosen.is_empty() { installed.first().cloned().unwrap_or_default() } else { chosen.join("+") }
}

#[cfg(test)]
mod tests {
    #[test]
    fn few_languages_all_count_and_many_go_by_the_locale() {
        for (installed, locales, expected) in [
            ("deu eng", "C.UTF-8", "eng+deu"),
            ("deu eng", "de_AT.UTF-8", "deu+eng"),
            ("afr deu eng fra nld", "C", "eng"),
            ("afr deu eng fra nld", "nl:fr_BE:de:af", "nld+fra+deu"),
            ("chi_sim chi_tra eng fin", "zh_TW.UTF-8:fil_PH", "chi_tra+eng"),
            ("afr deu fra nld", "ja_JP", "afr"),
            ("", "en_GB", ""),
        ] {
            let installed: Vec<String> = installed.split_whitespace().map(String::from).collect();
            assert_eq!(super::choose(&installed, locales), expected);
        }
    }
}
