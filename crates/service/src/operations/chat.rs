//! The conversations, for the owner and for the bridge.

use nisse_store::Message;
use nisse_talk::{Asker, VISITORS_CONVERSATION, Visitor, is_open};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::knowledge;
use crate::threads::lock;
use crate::{Error, Operation, Registry, Request, Route, Service, Target};

/// Unanswered questions: so many of the owner's, and as many through the bridge.
pub(crate) const MOST_QUESTIONS: usize = 16;
const HISTORY: u32 = 100;

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<Question>();
    registry.add::<OpenSource>();
    registry.add::<History>();
    registry.add::<ListConversations>();
    registry.add::<VisitorsQuestion>();
    registry.add::<VisitorsHistory>();
}

fn ask(service: &Service, conversation: Option<String>, question: &str, asker: Asker) -> Result<Message, Error> {
    let waiting = if asker.visitor().is_some() { &service.visitors_questions } else { &service.owners_questions };
    let _place = waiting.try_acquire().map_err(|_| Error::ManyQuestions)?;
    let _turn = lock(&service.answering);
    knowledge::ask(service, conversation, question, asker)
}

/// The owner's question.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// 2,000 characters at most.
    pub text: String,
    /// The shared one unless given.
    pub conversation: Option<String>,
    /// The caller shows the answer itself, so the balloon does not.
    #[serde(default)]
    pub quiet: bool,
}

impl Request for Question {
    type Answer = Message;
    const ROUTE: Route = Route::post("/api/chat", "Ask a question, and wait for the answer");
}

impl Operation for Question {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        ask(service, self.conversation, &self.text, if self.quiet { Asker::Owner } else { Asker::OwnerAtTheFigure })
    }
}

/// Opens the first thing that an answer drew on.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenSource {
    /// The answer's number.
    pub message: i64,
}

impl Request for OpenSource {
    type Answer = ();
    const ROUTE: Route = Route::post("/api/chat/open", "Open an answer's source on the desktop");
}

impl Operation for OpenSource {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let sources = service.store()?.message(self.message)?.map(|answer| answer.sources).unwrap_or_default();
        let target = sources.first().and_then(Target::of_citation);
        target.ok_or_else(|| Error::NotFound("that answer has nothing to open".to_owned()))?.open(&service.home)
    }
}

/// Gives a conversation's messages.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct History {
    /// The shared one unless given.
    pub conversation: Option<String>,
    /// How many of the last; 100 unless given.
    pub limit: Option<u32>,
}

impl Request for History {
    type Answer = Vec<Message>;
    const ROUTE: Route = Route::get("/api/chat", "A conversation's last 100 messages");
}

impl Operation for History {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let name = self.conversation.unwrap_or_else(|| service.settings().character.conversation.clone());
        Ok(service.store()?.messages(&name, self.limit.unwrap_or(HISTORY))?)
    }
}

/// Names the conversations.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListConversations {}

impl Request for ListConversations {
    type Answer = Vec<String>;
    const ROUTE: Route = Route::get("/api/conversations", "The conversations' names, the latest first");
}

impl Operation for ListConversations {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(service.store()?.conversations()?)
    }
}

/// A question that comes through the bridge.
#[derive(Deserialize, JsonSchema)]
pub struct VisitorsQuestion {
    /// 2,000 characters at most.
    pub text: String,
    /// `sol98-win98` unless given.
    pub conversation: Option<String>,
    /// The caller's own name for this question. Sending it again gives the same answer, and stores nothing twice.
    pub request: Option<String>,
    /// The title of the caller's active window.
    pub window: Option<String>,
}

impl Request for VisitorsQuestion {
    type Answer = Message;
    const ROUTE: Route = Route::post("/clippy/chat", "Ask a question, wait for the answer, and show it yourself");
}

impl Operation for VisitorsQuestion {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let Self { text, conversation, request, window } = self;
        let conversation = conversation.unwrap_or_else(|| VISITORS_CONVERSATION.to_owned());
        ask(service, Some(conversation), &text, Asker::Visitor(Visitor { request, window }))
    }
}

/// Gives the messages that the bridge may see.
#[derive(Deserialize, JsonSchema)]
pub struct VisitorsHistory {
    /// `sol98-win98` unless given.
    pub conversation: Option<String>,
    /// 100 at most, and unless given.
    pub limit: Option<u32>,
}

impl Request for VisitorsHistory {
    type Answer = Vec<Message>;
    const ROUTE: Route = Route::get("/clippy/history", "The last messages that the bridge may see");
}

impl Operation for VisitorsHistory {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (name, settings) = (self.conversation.as_deref().unwrap_or(VISITORS_CONVERSATION), service.settings());
        let mut messages = service.store()?.messages(name, HISTORY)?;
        messages.retain(|message| is_open(message, &settings));
        Ok(messages.split_off(messages.len().saturating_sub(self.limit.unwrap_or(HISTORY) as usize)))
    }
}
