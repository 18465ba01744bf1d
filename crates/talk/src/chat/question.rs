//! A question as it is understood: what it asks for, of what, and of when.

use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, Timestamp};
use nisse_recall::{LONGEST_QUERY, Query, spaced};
use nisse_store::{FilingId, Message, Speaker};

use super::intents::{Fact, Intent, Tally};
use super::period::Period;
use super::times::time_in;
use super::words::{in_group, means};

/// After this long, a question no longer follows on the one before.
const PAUSE: SignedDuration = SignedDuration::from_hours(1);
/// Words in what follows "And", for it to be only a piece of a question.
const PIECE: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct Question {
    pub intent: Intent,
    /// As it was typed; and without its time.
    pub text: String,
    pub timeless: String,
    pub period: Option<Period>,
    /// What is left without the words that only ask, as it was typed.
    pub about: String,
    /// The folded words of that, but for the kinds of paper and the currency.
    pub subject: Vec<String>,
    pub kinds: Vec<String>,
    pub currency: Option<&'static str>,
    /// The paper of the answer before, if the question seems to be about it.
    pub paper: Option<FilingId>,
    pub today: Date,
}

fn telling_words(text: &str) -> Vec<String> {
    Query::new(text).map(|query| query.words()).unwrap_or_default()
}

/// What follows "And" or "What about", if a question begins so.
fn after_follow_up(text: &str) -> Option<String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let opens = |length: &usize| *length <= words.len() && means(&spaced(&words[..*length].join(" ")), "follow-up");
    let rest = words[[2, 1].into_iter().find(opens)?..].join(" ");
    Some(after_follow_up(&rest).unwrap_or(rest))
}

impl Question {
    /// `earlier` is the conversation so far, and `classify` says what a text asks for.
    pub fn new(text: &str, earlier: &[Message], now: DateTime, classify: &impl Fn(&str) -> Intent) -> Self {
        let text: String = text.chars().take(LONGEST_QUERY).collect();
        let earlier = &earlier[earlier.partition_point(|message| message.at < Timestamp::now() - PAUSE)..];
        let last_asked = earlier.iter().rposition(|message| message.speaker == Speaker::Owner);
        if let Some((at, piece)) = last_asked.zip(Self::piece(&text, now)) {
            return Self::new(&earlier[at].text, &earlier[..at], now, classify).with(&piece, now);
        }
        let is_of_several = spaced(&text).split(' ').any(|word| means(word, "several") || means(word, "together"));
        let intent = match classify(&text) {
            Intent::Fact(Fact::Total) if is_of_several => Intent::Tally(Tally::Spent),
            intent => intent,
        };
        let mut question = Self::plain(intent, &text, now);
        let refers_back = match question.intent {
            Intent::Detail(_) => {
                spaced(&text).split(' ').any(|word| means(word, "pronoun")) || telling_words(&text).len() <= 2
            }
            _ => question.subject.is_empty() && question.period.is_none(),
        };
        let answer = earlier.last().filter(|answer| refers_back && answer.answered == Some(true));
        question.paper = answer.and_then(|answer| answer.sources.first()?.filing).map(FilingId);
        question
    }

    /// "And yesterday?" or "What about Firefox?": what it changes of the question before.
    fn piece(text: &str, now: DateTime) -> Option<String> {
        let opened = after_follow_up(text);
        let piece = opened.as_deref().unwrap_or(text);
        let (period, rest) = time_in(piece, now, true);
        let is_only_a_time =
            period.is_some() && spaced(&rest).split(' ').all(|word| word.is_empty() || means(word, "filler"));
        let is_only_a_subject =
            rest.split_whitespace().count() <= PIECE && !spaced(&rest).split(' ').any(|word| means(word, "asking"));
        (is_only_a_time || opened.is_some() && is_only_a_subject).then(|| piece.to_owned())
    }

    /// Whether it has a word with a meaning of `words.txt`.
    pub fn says(&self, meaning: &str) -> bool {
        spaced(&self.text).split(' ').any(|word| means(word, meaning))
    }

    /// Whether it names a month, and says nothing of the year.
    pub fn leaves_the_year_open(&self) -> bool {
        let words = spaced(&self.text);
        let is_of_the_year = |word: &str| means(word, "year") || word.len() == 4 && word.parse::<u16>().is_ok();
        words.split(' ').any(|word| in_group(word, "month").is_some()) && !words.split(' ').any(is_of_the_year)
    }

    /// Its subject, as it was typed.
    pub fn about_subject(&self) -> String {
        let is_of_subject =
            |chunk: &&str| spaced(chunk).split(' ').any(|word| self.subject.iter().any(|its| its == word));
        self.about.split(' ').filter(is_of_subject).collect::<Vec<_>>().join(" ")
    }

    fn with(self, piece: &str, now: DateTime) -> Self {
        let new = Self::plain(self.intent, piece, now);
        let period = new.period.or(self.period);
        match new.subject.is_empty() {
            true => Self { period, paper: None, ..self },
            false if matches!(self.intent, Intent::Detail(_)) => {
                Self::plain(Intent::Detail(None), &format!("{} {piece}", self.about), now)
            }
            false => Self { period, kinds: self.kinds, ..new },
        }
    }

    fn plain(intent: Intent, text: &str, now: DateTime) -> Self {
        let (period, timeless) = time_in(text, now, matches!(intent, Intent::Hours(_) | Intent::Seen));
        let (asking, telling) = (intent.asking_words(), telling_words(&timeless));
        let is_a_kind = |word: &str| in_group(word, "kind").is_some();
        // A firm may be called Free, or Total.
        let names = Query::new(&timeless).map(|query| query.names()).unwrap_or_default();
        let tells = |word: &String| {
            telling.contains(word) && (!asking.contains(word) || is_a_kind(word) || names.contains(word))
        };
        let chunks = timeless.split(|letter: char| letter.is_whitespace() || "'’-".contains(letter));
        let about = chunks.filter(|chunk| telling_words(chunk).iter().any(tells)).collect::<Vec<_>>().join(" ");
        let words: Vec<String> = telling.iter().filter(|word| tells(word)).cloned().collect();
        let is_subject = |word: &&String| {
            !is_a_kind(word) && in_group(word, "currency").is_none() && !means(word, "paper") && !means(word, "company")
        };
        Self {
            intent,
            text: text.to_owned(),
            period,
            about: about.trim_end_matches(['?', '.', '!']).to_owned(),
            subject: words.iter().filter(is_subject).cloned().collect(),
            kinds: words.iter().filter_map(|word| in_group(word, "kind")).map(str::to_owned).collect(),
            currency: words.iter().find_map(|word| in_group(word, "currency")),
            timeless,
            paper: None,
            today: now.date(),
        }
    }
}
