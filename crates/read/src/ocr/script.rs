//! Which of Tesseract's languages read a script other than Latin.

use std::collections::BTreeSet;

use crate::Trouble;
use crate::input::listed;

/// Tesseract's names for a script, and the languages that are written in it, the commonest first.
const SCRIPTS: [(&str, &str); 15] = [
    ("Arabic", "ara fas urd pus uig snd"),
    ("Armenian", "hye"),
    ("Bengali", "ben asm"),
    ("Cyrillic", "rus ukr bul srp bel mkd kaz kir mon tgk tat"),
    ("Devanagari", "hin mar nep san"),
    ("Greek", "ell grc"),
    ("Han", "chi_sim chi_tra jpn"),
    ("Hebrew", "heb yid"),
    ("Japanese Hiragana Katakana", "jpn chi_sim chi_tra"),
    ("Kannada", "kan"),
    ("Korean Hangul", "kor"),
    ("Malayalam", "mal"),
    ("Tamil", "tam"),
    ("Telugu", "tel"),
    ("Thai", "tha"),
];

/// The script that Tesseract takes a page to be in.
pub struct Script {
    pub name: String,
    pub is_sure: bool,
}

/// An installed language to read `script` with. None if one of those `tried`, joined by `+`, does so already.
pub fn language(script: &Script, tried: &str, installed: &[String]) -> Result<Option<&'static str>, Trouble> {
    let Some((names, languages)) = SCRIPTS.iter().find(|(names, _)| listed(names, &script.name)) else {
        return Ok(None);
    };
    if tried.split('+').any(|language| listed(languages, language)) {
        return Ok(None);
    }
    if let Some(language) = languages.split(' ').find(|language| installed.iter().any(|it| it == language)) {
        return Ok(Some(language));
    }
    if !script.is_sure {
        return Err(Trouble::NoOcr("it is not in Latin script; install Tesseract's package for its language".into()));
    }
    let [name, language] = [names, languages].map(|list| list.split(' ').next().unwrap_or_default());
    let package = format!("tesseract-ocr-{}", language.replace('_', "-"));
    Err(Trouble::NoOcr(format!("it is in {name} script; install the package {package}")))
}

/// The packages that the words of a [`Trouble::NoOcr`] name, less those that are installed by now.
pub fn wanted_packages<'a>(cause: &'a str, installed: &[String]) -> Vec<&'a str> {
    let is_missing = |language: &str| !installed.contains(&language.replace('-', "_"));
    let words = cause.split(|c: char| !c.is_ascii_lowercase() && c != '-');
    let packages: BTreeSet<&str> =
        words.filter(|word| word.strip_prefix("tesseract-ocr-").is_some_and(is_missing)).collect();
    packages.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_gets_an_installed_language_or_names_a_package() {
        let language =
            |name: &str, tried, installed| language(&Script { name: name.into(), is_sure: true }, tried, installed);
        let installed = ["eng", "ukr"].map(String::from);
        assert_eq!(language("Latin", "eng", &installed), Ok(None));
        assert_eq!(language("Cyrillic", "eng+ukr", &installed), Ok(None));
        assert_eq!(language("Cyrillic", "eng", &installed), Ok(Some("ukr")));
        let Err(Trouble::NoOcr(cause)) = language("Han", "eng", &installed) else { panic!() };
        assert_eq!(wanted_packages(&cause, &installed), ["tesseract-ocr-chi-sim"]);
        assert!(wanted_packages(&cause, &["chi_sim".to_owned()]).is_empty());
    }
}
