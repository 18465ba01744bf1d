//! Takes from a model's reply only prose of the right shape that rests on the facts. A reason for refusing one
//! never quotes it.

use nisse_models::{numbers_in, said_in};
use nisse_recall::Phrase;

use crate::herald::MOST_WORDS;
use crate::scene::line;

/// Apps that a model is apt to bring in, whose names are not everyday words.
const APPS: &str = "chrome chromium discord emacs excel facebook figma firefox gimp github gmail instagram \
    libreoffice netflix notepad outlook photoshop powerpoint reddit safari spotify thunderbird tiktok twitter vim \
    vscode whatsapp youtube";
/// Those that are, and so count only with a capital.
const CAPITALISED_APPS: &str = "Edge Notion Signal Slack Steam Teams Word Zoom";
const PERSONS: &str = "i me my we us our you your yours yourself";
const ADVICE: [&str; 10] =
    ["should", "ought", "must", "need to", "needs to", "had better", "might want", "time to", "why not", "consider"];
const COMMANDS: &str = "try take stop remember go get let don t keep focus please";

type Verdict = Result<String, &'static str>;

/// The whole sentences of a reply. What a limit on tokens cut short is left out.
fn sentences(reply: &str) -> Vec<String> {
    let text = line(said_in(reply), 2000);
    let text = text.trim_start_matches("[HERALD]").trim().trim_matches(['"', '*']);
    let (mut sentences, mut start, mut quoted) = (Vec::new(), 0, false);
    for (at, letter) in text.char_indices() {
        quoted = letter == '“' || quoted && letter != '”';
        let end = at + letter.len_utf8();
        let stops =
            matches!(letter, '.' | '!' | '?') || matches!(letter, '"' | '”') && text[..at].ends_with(['.', '!', '?']);
        let next =
            text[end..].strip_prefix(' ').map_or(end == text.len(), |next| !next.starts_with(char::is_lowercase));
        if stops && next && !quoted {
            sentences.push(text[start..end].trim().to_owned());
            start = end;
        }
    }
    sentences
}

/// `apps` are the ones that the owner is known to use.
fn grounded(sentences: &[String], facts: &str, apps: &[String]) -> Verdict {
    let prose = sentences.join(" ");
    // "One" is too often no number to be checked as a word.
    let known = numbers_in(&format!("{facts} {}", if facts.contains("one ") { "1" } else { "" }));
    if !numbers_in(&prose).is_subset(&known) {
        return Err("it had a number that is not in the facts");
    }
    let strange = |name: &str| Phrase::new(name).is_some_and(|name| name.stands_in(&prose) && !name.is_in(facts));
    let exact = CAPITALISED_APPS.split(' ').chain(apps.iter().map(String::as_str)).filter(|app| prose.contains(app));
    // Any other name shows by its capital, unless it opens a sentence.
    let inner = sentences.iter().flat_map(|sentence| sentence.split_whitespace().skip(1));
    let names =
        inner.filter_map(|word| word.split(|letter: char| !letter.is_alphanumeric()).find(|part| !part.is_empty()));
    let names = names.filter(|word| word.len() > 1 && word.starts_with(char::is_uppercase));
    if APPS.split_whitespace().chain(exact).chain(names).any(strange) {
        return Err("it named an app or a thing that is not in the facts");
    }
    Ok(prose)
}

/// One sentence of at most 30 words, in the third person, with no advice.
pub(crate) fn herald_line(reply: &str, facts: &str, apps: &[String]) -> Verdict {
    let sentences = sentences(reply);
    let sentence = sentences.first().ok_or("it held no whole sentence")?;
    if !(4..=MOST_WORDS).contains(&sentence.split_whitespace().count()) {
        return Err("it was not 4 to 30 words long");
    }
    // A title or a mission that it quotes may say anything.
    let own: String = sentence.split(['“', '”', '"']).step_by(2).collect();
    let says = |words: &str, text: &str| Phrase::new(words).is_some_and(|words| words.stands_in(text));
    if PERSONS.split(' ').any(|word| says(word, &own)) {
        return Err("it was not in the third person");
    }
    let first = sentence.split(' ').next().filter(|first| own.starts_with(first)).unwrap_or_default();
    if ADVICE.iter().any(|words| says(words, &own)) || COMMANDS.split(' ').any(|word| says(word, first)) {
        return Err("it gave advice");
    }
    grounded(&sentences[..1], facts, apps)
}

/// The first two sentences.
pub(crate) fn description(reply: &str, facts: &str, apps: &[String]) -> Verdict {
    let sentences = sentences(reply);
    if sentences.is_empty() {
        Err("it held no whole sentence")
    } else {
        grounded(&sentences[..sentences.len().min(2)], facts, apps)
    }
}

/// Two or three sentences to follow our own greeting.
pub(crate) fn digest(reply: &str, facts: &str, apps: &[String]) -> Verdict {
    let mut sentences = sentences(reply);
    let greets = |sentence: &String| ["Good ", "Hello", "Hi "].iter().any(|word| sentence.starts_with(word));
    sentences.retain(|sentence| !greets(sentence));
    sentences.truncate(3);
    if sentences.len() < 2 { Err("it was too short") } else { grounded(&sentences, facts, apps) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FACTS: &str = "Time: 09:40\nNow: In Firefox: “You should see v2.1”.\nforty-five minutes in a row";

    #[test]
    fn prose_must_rest_on_the_facts() {
        let judge = |reply| herald_line(reply, FACTS, &["Inkscape".to_owned(), "Files".to_owned()]);
        for reply in [
            "At 9:40 the owner gives Firefox 45 minutes.",
            "Forty-five minutes of “You should see v2.1”, and no files moved.",
            "The owner reads on, like one possessed.",
        ] {
            assert_eq!(judge(reply).as_deref(), Ok(reply));
        }
        assert_eq!(judge("<think>Hm.</think>\n\"The owner reads on. And on.\"").unwrap(), "The owner reads on.");
        for (reply, fault) in [
            ("The owner has read for 40 minutes.", "number"),
            ("The owner has read for five minutes.", "number"),
            ("The owner has read for an hour.", "number"),
            ("A dozen tabs have the owner cornered.", "number"),
            ("The owner drifts off to youtube again.", "app"),
            ("Inkscape has the owner once more.", "app"),
            ("The owner is deep in Krita.", "app"),
            ("Slack has the owner once more.", "app"),
            ("You are reading once again.", "third person"),
            ("The owner should get back to work.", "advice"),
            ("Take a break from the reading.", "advice"),
            ("The owner reads on and on and", "whole sentence"),
            ("", "whole sentence"),
        ] {
            assert!(judge(reply).unwrap_err().contains(fault), "{reply}");
        }
        assert!(judge(&format!("The owner{}.", " reads".repeat(29))).unwrap_err().contains("30 words"));
    }

    #[test]
    fn a_digest_leaves_the_greeting_to_us() {
        let reply = "Good morning, Bob! You read. You read on. It went well. The end. And";
        assert_eq!(digest(reply, FACTS, &[]).unwrap(), "You read. You read on. It went well.");
    }
}
