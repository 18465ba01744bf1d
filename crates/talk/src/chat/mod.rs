//! Answers a question from the papers, the journal and the vitals, and has the character say so.

mod answers;
mod citing;
mod intents;
mod knowledge;
mod model;
mod period;
mod question;
mod times;
mod visitor;
mod words;

use std::process::Command;
use std::time::Duration;

use jiff::Timestamp;
use nisse_settings::Settings;
use nisse_store::{CONTEXT, LocalTime, Message, Note, Speaker, Store};

use self::answers::{Answer, Research, VITALS};
use self::intents::Intent;
pub use self::intents::training;
pub use self::knowledge::{Knowledge, Stay};
use self::question::Question;
pub use self::times::time_in;
pub use self::visitor::{VISITORS_CONVERSATION, Visitor, is_open};
use crate::bridge::{Bridge, LONGEST_TEXT, Push, Stage};
use crate::{Error, Result, clean};

/// Characters of an answer that go into the balloon, and how long they wait for a character.
const BALLOON: usize = 320;
const BALLOON_LIFE: Duration = Duration::from_secs(300);
const LONGEST_NAME: usize = 64;

/// Who asks.
pub enum Asker {
    /// The owner, who is shown the answer where they asked.
    Owner,
    /// The owner, who is shown it in the balloon.
    OwnerAtTheFigure,
    /// A caller of the bridge.
    Visitor(Visitor),
}

impl Asker {
    /// The caller of the bridge, if it is one.
    pub fn visitor(&self) -> Option<&Visitor> {
        if let Self::Visitor(visitor) = self { Some(visitor) } else { None }
    }
}

/// One conversation, opened for a question.
pub struct Conversation<'a> {
    /// Its name.
    pub name: &'a str,
    /// The database.
    pub store: &'a Store,
    /// The owner's settings.
    pub settings: &'a Settings,
    /// Where the stages and the answer go.
    pub bridge: &'a Bridge,
    /// Ends up in [`nisse_work::serve_chat`].
    pub messenger: fn() -> Command,
    /// Who asks.
    pub asker: Asker,
}

impl Conversation<'_> {
    /// Answers, and stores both the question and the answer.
    pub fn ask(&self, question: &str, knowledge: &dyn Knowledge) -> Result<Message> {
        let spells = |letter: char| letter.is_alphanumeric() || "-_. ".contains(letter);
        if !(1..=LONGEST_NAME).contains(&self.name.chars().count()) || !self.name.chars().all(spells) {
            return Err(Error::Refused("a conversation's name is 1 to 64 letters, digits, spaces, dots and dashes"));
        }
        if question.chars().count() > LONGEST_TEXT || clean(question).is_empty() {
            return Err(Error::Refused("a question is 1 to 2,000 characters long"));
        }
        self.asker.visitor().into_iter().try_for_each(Visitor::check)?;
        let request = self.asker.visitor().and_then(|visitor| visitor.request.as_deref());
        let question = match request.map(|request| self.store.message_for(self.name, request)).transpose()?.flatten() {
            Some(answer) if answer.speaker != Speaker::Owner => {
                let kept_out =
                    || Message { answered: Some(false), ..self.message(Speaker::Nisse, visitor::KEPT_OUT.to_owned()) };
                return Ok(Some(answer).filter(|answer| is_open(answer, self.settings)).unwrap_or_else(kept_out));
            }
            Some(unanswered) if is_open(&unanswered, self.settings) => unanswered,
            _ => self.store.add_message(self.message(Speaker::Owner, clean(question)))?,
        };
        let (asked, mut earlier) = (Timestamp::now(), self.store.messages(self.name, CONTEXT as u32 + 1)?);
        earlier.retain(|message| message.id < question.id && self.may_recall(message));
        self.bridge.set_stage(Some(Stage::Looking));
        let answer = self.answer(&question, &earlier, knowledge).and_then(|answer| self.deliver(answer, asked));
        self.bridge.set_stage(None);
        answer
    }

    /// A model hears nothing private for a guarded visitor, and nothing of such a visitor's beside what is private.
    fn may_recall(&self, message: &Message) -> bool {
        message.guarded == self.is_guarded()
    }

    fn is_guarded(&self) -> bool {
        self.asker.visitor().is_some() && !self.settings.character.share_with_bridge
    }

    fn message(&self, speaker: Speaker, text: String) -> Message {
        Message {
            id: 0,
            conversation: self.name.to_owned(),
            at: Timestamp::now(),
            speaker,
            text,
            answered: None,
            sources: Vec::new(),
            note: None,
            request: self.asker.visitor().and_then(|visitor| visitor.request.clone()),
            guarded: self.is_guarded(),
        }
    }

    /// The answer that needs no chat model, and why there may be more.
    fn plain_answer(
        &self,
        text: &str,
        earlier: &[Message],
        knowledge: &dyn Knowledge,
    ) -> Result<(Answer, Option<String>)> {
        let classify = |text: &str| Intent::of(text, knowledge.meaning(text).as_deref());
        if let Some(window) =
            self.asker.visitor().filter(|_| visitor::is_about_the_guest(text)).and_then(|it| it.window(self.settings))
        {
            return Ok((Answer::known(window.fact.clone(), vec![window]), None));
        }
        if self.is_guarded() {
            return Ok((visitor::open_answer(classify(text)), None));
        }
        let question = Question::new(text, earlier, LocalTime::now().civil(), &classify);
        let research = Research { store: self.store, knowledge, question: &question, note: None.into() };
        Ok((research.answer()?, research.note.take()))
    }

    fn answer(&self, question: &Message, earlier: &[Message], knowledge: &dyn Knowledge) -> Result<Message> {
        let (Answer { text, is_known, sources, background }, note) =
            self.plain_answer(&question.text, earlier, knowledge)?;
        let plain = Message { answered: Some(is_known), sources, note, ..self.message(Speaker::Nisse, clean(&text)) };
        let model = &self.settings.model;
        if model.name.is_empty() {
            return Ok(plain);
        }
        // The nearest things come with their passages.
        let mut shown = if is_known || background.is_empty() { plain.sources.clone() } else { Vec::new() };
        for more in background.into_iter().chain(self.asker.visitor().and_then(|visitor| visitor.window(self.settings)))
        {
            shown.extend(Some(more).filter(|more| !shown.contains(more)));
        }
        Ok(match self.consult(model, &question.text, earlier, is_known.then_some(&plain.text), &shown)? {
            Ok(text) => {
                let answered = Some(!model::is_doubtful(&text));
                Message { answered, sources: shown, ..self.message(Speaker::Model, text) }
            }
            Err(why) => {
                Message { note: Some(clean(&format!("The model {} was not used, as {why}.", model.name))), ..plain }
            }
        })
    }

    /// In one transaction, so that a forgetting finds both the answer and its balloon, or neither is stored.
    fn deliver(&self, answer: Message, asked: Timestamp) -> Result<Message> {
        self.store.atomically(|| {
            if self.store.note(Note::LastForgot)?.is_some_and(|at| (asked..=Timestamp::now()).contains(&at)) {
                return Ok(Err(Error::Refused("something was forgotten meanwhile; ask again")));
            }
            let answer = self.store.add_message(answer)?;
            Ok(if matches!(self.asker, Asker::OwnerAtTheFigure) { self.speak(answer) } else { Ok(answer) })
        })?
    }

    fn speak(&self, answer: Message) -> Result<Message> {
        // A model has seen the earlier answers too, and that nothing was found says something.
        let vitals_alone = matches!(&answer.sources[..], [only] if only.source == VITALS);
        let private = answer.speaker == Speaker::Model || !vitals_alone;
        let cited = answer
            .sources
            .first()
            .filter(|_| answer.speaker == Speaker::Model)
            .map(|source| format!("\nFrom: {}", source.name));
        let (text, animation) = (Some(shortened(&answer.text) + &cited.unwrap_or_default()), "Explain".parse().ok());
        let opens = answer
            .sources
            .first()
            .filter(|source| source.filing.is_some() || source.during.is_some())
            .map(|_| answer.id);
        match self.bridge.say(self.store, Push { text, animation, private, lifetime: Some(BALLOON_LIFE), opens }, false)
        {
            Ok(_) | Err(Error::Full) => Ok(answer),
            Err(error) => Err(error),
        }
    }
}

/// As much as fits a balloon, ending with a sentence if one ends late enough.
fn shortened(text: &str) -> String {
    let Some((end, _)) = text.char_indices().nth(BALLOON) else { return text.to_owned() };
    let late = |at: &usize| *at > end / 3;
    let sentence =
        ["\n", ". ", "。"].iter().filter_map(|stop| Some(text[..end].rfind(stop)? + stop.len())).max().filter(late);
    format!("{} …", text[..sentence.or(text[..end].rfind(' ').filter(late)).unwrap_or(end)].trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_answer_is_cut_between_sentences() {
        assert_eq!(shortened(&"It is here. ".repeat(40)), "It is here. ".repeat(26) + "…");
        assert_eq!(shortened(&"語".repeat(999)).chars().count(), BALLOON + 2);
    }
}
