//! Chooses a genre and a caption for a picture's vector.
//!
//! The model knows how near each phrase is, but not whether the right one is on the list. So a phrase is said only if it
//! is both near and well ahead of its rivals.

use nisse_models::Embedding;

use super::Genre;
use super::vocabulary::{Entry, Role, VOCABULARY};

/// The model's own factor from a cosine to a logit.
const SHARPNESS: f32 = 112.7;
/// Any picture with some print in it is drawn to the genres that consist of print.
const PRINT_HANDICAP: f32 = 0.012;
/// Below this, a genre is not put into the caption.
const SURE_GENRE: f32 = 0.65;
/// A picture is found by so many phrases, of at least this cosine and at most this much behind the nearest.
const MOST_SUBJECTS: usize = 6;
const SUBJECT_COSINE: f32 = 0.085;
const SUBJECT_SPREAD: f32 = 0.03;

/// A phrase, and how it fares against its rivals.
struct Candidate {
    entry: &'static Entry,
    cosine: f32,
    /// Its probability among the rivals.
    share: f32,
}

impl Candidate {
    /// A subject that is far ahead need not be so near.
    fn is_good_subject(&self) -> bool {
        self.share >= 0.2 && self.cosine + 0.04 * self.share >= 0.118
    }

    fn is_good_setting(&self) -> bool {
        self.entry.role == Role::Setting && self.cosine >= 0.1 && self.share >= 0.6
    }

    /// Whether it says more than the genre's plain name does.
    fn is_good_variety(&self) -> bool {
        let plain = VOCABULARY.iter().find(|entry| entry.role == self.entry.role);
        self.cosine >= 0.105 && self.share >= 0.4 && plain.is_some_and(|plain| plain.phrase != self.entry.phrase)
    }
}

/// The genre, and its probability.
pub(super) fn genre(picture: &Embedding) -> (Genre, f32) {
    let rivals = rivals(picture, |role| matches!(role, Role::Genre(_)));
    let totals = rivals.iter().filter_map(|rival| {
        let Role::Genre(genre) = rival.entry.role else { return None };
        Some((genre, rivals.iter().filter(|other| other.entry.role == rival.entry.role).map(|other| other.share).sum()))
    });
    totals.max_by(|one: &(Genre, f32), other| one.1.total_cmp(&other.1)).unwrap_or((Genre::Photo, 0.0))
}

/// What the picture shows, if that is clear and is more than its genre.
pub(super) fn caption(picture: &Embedding, genre: Genre, confidence: f32) -> Option<String> {
    let subject = winner(picture, |role| matches!(role, Role::Thing | Role::Scene)).filter(Candidate::is_good_subject);
    let variety = winner(picture, |role| role == Role::Genre(genre)).filter(Candidate::is_good_variety);
    let words = match (genre, subject) {
        (Genre::Photo, Some(subject)) => with_setting(picture, subject.entry),
        // "A photo of food" is too broad to be near any picture, but may be well ahead.
        (Genre::Photo, None) => {
            let is_broad = |it: &Candidate| {
                it.share >= 0.7 && it.entry.phrase.starts_with("a photo of") && !it.entry.phrase.ends_with("object")
            };
            winner(picture, |role| role == Role::Genre(genre)).filter(is_broad)?.entry.phrase.to_owned()
        }
        (_, subject) if confidence < SURE_GENRE => subject.filter(|_| !genre.is_print())?.entry.phrase.to_owned(),
        (Genre::Drawing, Some(subject)) => {
            let is_painted = variety.is_some_and(|variety| variety.entry.phrase.ends_with("painting"));
            format!("{} of {}", if is_painted { "painting" } else { "drawing" }, subject.entry.phrase)
        }
        (Genre::Logo, Some(subject)) => format!("logo with {}", subject.entry.phrase),
        (Genre::Meme, Some(subject)) => format!("meme with {}", subject.entry.phrase),
        _ => variety?.entry.phrase.to_owned(),
    };
    Some(as_title(&words))
}

/// The phrases that come near the nearest, and a setting.
pub(super) fn subjects(picture: &Embedding) -> Vec<String> {
    let mut rivals = rivals(picture, |role| matches!(role, Role::Thing | Role::Scene));
    rivals.sort_by(|one, other| other.cosine.total_cmp(&one.cosine));
    let least = rivals.first().map_or(0.0, |best| best.cosine - SUBJECT_SPREAD).max(SUBJECT_COSINE);
    let mut phrases: Vec<&str> = Vec::new();
    for rival in rivals.iter().take_while(|rival| rival.cosine >= least) {
        if phrases.len() < MOST_SUBJECTS && phrases.iter().all(|phrase| noun(phrase) != noun(rival.entry.phrase)) {
            phrases.push(rival.entry.phrase);
        }
    }
    let setting = winner(picture, |role| role == Role::Setting).filter(|setting| setting.cosine >= SUBJECT_COSINE);
    phrases.into_iter().chain(setting.map(|setting| setting.entry.phrase)).map(str::to_owned).collect()
}

fn with_setting(picture: &Embedding, subject: &Entry) -> String {
    let setting = winner(picture, |role| matches!(role, Role::Setting | Role::NoSetting));
    // Not "a bookshelf on a shelf".
    let repeats = |setting: &Candidate| {
        setting.entry.phrase.rsplit(' ').next().is_some_and(|place| subject.phrase.contains(place))
    };
    match setting.filter(|setting| subject.role == Role::Thing && setting.is_good_setting() && !repeats(setting)) {
        Some(setting) => format!("{} {}", subject.phrase, setting.entry.phrase),
        None => subject.phrase.to_owned(),
    }
}

/// With a capital, and no article before it.
fn as_title(words: &str) -> String {
    let bare = ["a ", "an ", "the "].iter().find_map(|article| words.strip_prefix(article)).unwrap_or(words);
    let mut letters = bare.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The same for "a cat" and "cats".
fn noun(phrase: &str) -> &str {
    ["a ", "an "].iter().find_map(|article| phrase.strip_prefix(article)).unwrap_or(phrase).trim_end_matches('s')
}

/// The nearest entry of some roles, with the shares of all that say the same.
fn winner(picture: &Embedding, competes: impl Fn(Role) -> bool) -> Option<Candidate> {
    let rivals = rivals(picture, competes);
    let best = rivals.iter().max_by(|one, other| one.share.total_cmp(&other.share))?;
    let share = rivals
        .iter()
        .filter(|rival| noun(rival.entry.phrase) == noun(best.entry.phrase))
        .map(|rival| rival.share)
        .sum();
    Some(Candidate { share, ..*best })
}

/// Each entry of some roles, with its own share.
fn rivals(picture: &Embedding, competes: impl Fn(Role) -> bool) -> Vec<Candidate> {
    let score = |entry: &'static Entry| {
        let cosine = picture.similarity(&entry.vector);
        let handicap = if matches!(entry.role, Role::Genre(genre) if genre.is_print()) { PRINT_HANDICAP } else { 0.0 };
        // No picture comes near a cosine of 0.7, at which this would overflow.
        Candidate { entry, cosine, share: (SHARPNESS * (cosine - handicap).min(0.7)).exp() }
    };
    let mut rivals: Vec<Candidate> = VOCABULARY.iter().filter(|entry| competes(entry.role)).map(score).collect();
    let total: f32 = rivals.iter().map(|rival| rival.share).sum();
    rivals.iter_mut().for_each(|rival| rival.share /= total);
    rivals
}

#[cfg(test)]
mod tests {
    use nisse_models::pictures::WIDTH;

    use super::*;

    fn entry(phrase: &str) -> &'static Entry {
        VOCABULARY.iter().find(|entry| entry.phrase == phrase).unwrap()
    }

    /// A vector that is very near one phrase.
    fn showing(phrase: &str) -> Embedding {
        Embedding(entry(phrase).vector.0.iter().map(|value| 0.5 * value).collect())
    }

    #[test]
    fn only_a_thing_in_a_photo_gets_a_setting() {
        let harbour = showing("in a harbour");
        assert_eq!(as_title(&with_setting(&harbour, entry("sailing boats"))), "Sailing boats in a harbour");
        assert_eq!(as_title(&with_setting(&harbour, entry("a marina"))), "Marina");
        assert_eq!(caption(&showing("a hedgehog"), Genre::Drawing, 0.9).unwrap(), "Drawing of a hedgehog");
    }

    #[test]
    fn nothing_is_said_of_what_is_near_no_phrase_or_is_only_its_genre() {
        assert_eq!(caption(&Embedding(vec![0.0; WIDTH]), Genre::Photo, 1.0), None);
        assert_eq!(caption(&showing("a receipt"), Genre::Receipt, 1.0), None);
    }
}
