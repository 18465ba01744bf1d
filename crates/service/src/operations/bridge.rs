//! The bridge, which a character polls.

use std::time::Duration;

use jiff::Timestamp;
use nisse_store::{Command, CommandKind, CommandState};
use nisse_talk::{ANIMATIONS, LONGEST_QUEUE, LONGEST_TEXT, LONGEST_WAIT, Push, Stage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Operation, Registry, Request, Route, Service};

const WITHHELD: &str = "There is an answer for you on the dashboard.";

/// The state and the poll depend on who asks, so the web server adds them.
pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<Say>();
    registry.add::<Clear>();
    registry.add::<Ack>();
    registry.add::<GetCapabilities>();
}

/// A text, an animation, or both.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Say {
    /// 2,000 characters at most.
    pub text: Option<String>,
    /// One of those that the capabilities list.
    pub animation: Option<String>,
}

impl Request for Say {
    type Answer = Command;
    const ROUTE: Route = Route::post("/clippy/push", "Queue a text, an animation, or both");
}

impl Operation for Say {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let named = self.animation.filter(|name| !name.is_empty());
        let animation = named.map(|name| name.parse::<nisse_talk::Animation>()).transpose();
        let animation = animation.map_err(|unknown| Error::BadRequest(unknown.to_string()))?;
        Ok(service.bridge().push(&service.store()?, Push { text: self.text, animation, ..Push::default() })?)
    }
}

/// Queues the removal of the text.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Clear {}

impl Request for Clear {
    type Answer = Command;
    const ROUTE: Route = Route::post("/clippy/clear", "Queue the removal of the text");
}

impl Operation for Clear {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(service.bridge().clear(&service.store()?)?)
    }
}

/// Says that a character has accepted a command.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Ack {
    /// The command's.
    pub id: i64,
}

impl Request for Ack {
    type Answer = Command;
    const ROUTE: Route = Route::post("/clippy/ack", "Say that a character has accepted a command");
}

impl Operation for Ack {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let command = service.bridge().settle(&service.store()?, self.id, CommandState::Applied)?;
        command.map(withheld).ok_or_else(|| Error::NotFound(format!("there is no command {}", self.id)))
    }
}

fn withheld(command: Command) -> Command {
    if command.private { Command { text: Some(WITHHELD.to_owned()), opens: None, ..command } } else { command }
}

/// Gives the animations and the limits.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetCapabilities {}

/// What the bridge accepts.
#[derive(Serialize, JsonSchema)]
pub struct Capabilities {
    animations: Vec<&'static str>,
    max_text_chars: usize,
    max_queue: usize,
    max_wait_seconds: u64,
}

impl Request for GetCapabilities {
    type Answer = Capabilities;
    const ROUTE: Route = Route::get("/clippy/capabilities", "The animations and the limits");
}

impl Operation for GetCapabilities {
    fn run(self, _: &Service) -> Result<Self::Answer, Error> {
        Ok(Capabilities {
            animations: ANIMATIONS.into(),
            max_text_chars: LONGEST_TEXT,
            max_queue: LONGEST_QUEUE,
            max_wait_seconds: LONGEST_WAIT.as_secs(),
        })
    }
}

/// Gives the commands, as the owner may see them.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetBridgeState {}

/// The bridge's commands, oldest first.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct BridgeState {
    /// Those that wait.
    pub queued: Vec<Command>,
    /// The last that a character has accepted.
    pub applied: Vec<Command>,
    /// How far a pending answer has come.
    pub stage: Option<Stage>,
    /// When a character last called.
    #[schemars(with = "Option<String>")]
    pub character_seen_at: Option<Timestamp>,
}

impl Request for GetBridgeState {
    type Answer = BridgeState;
    const ROUTE: Route = Route::get("/clippy/state", "The commands that wait, and those applied");
}

impl Operation for GetBridgeState {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (store, bridge) = (service.store()?, service.bridge());
        let (queued, all) =
            store.at_one_instant(|| Ok((store.queued_commands(Timestamp::now())?, store.commands()?)))?;
        let applied = all.into_iter().filter(|command| command.state == CommandState::Applied).collect();
        let stage = bridge.listen().borrow().stage;
        Ok(BridgeState { queued, applied, stage, character_seen_at: bridge.character_seen_at() })
    }
}

impl BridgeState {
    /// As a caller with only the bridge's key may see it.
    pub fn for_visitor(self, service: &Service) -> Self {
        if service.settings().character.share_with_bridge {
            return self;
        }
        let [queued, applied] = [self.queued, self.applied].map(|list| list.into_iter().map(withheld).collect());
        Self { queued, applied, ..self }
    }

    /// The answer to a [`Poll`] that ended at `revision`.
    pub fn into_next(self, revision: i64) -> Next {
        let Self { queued, stage, .. } = self;
        let clearing = queued.iter().any(|command| command.kind == CommandKind::Clear);
        Next { pending: queued.len(), clearing, command: queued.into_iter().next(), stage, revision }
    }
}

/// Waits for something to do.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Poll {
    /// The last answer's revision. Without it, the answer comes at once.
    pub revision: Option<i64>,
    /// Seconds to wait for another, 60 at most.
    pub wait: u64,
    /// The caller is no character.
    pub peek: bool,
}

/// What a character should do now.
#[derive(Serialize, JsonSchema)]
pub struct Next {
    /// The oldest command that waits. It is offered until it is acknowledged.
    command: Option<Command>,
    stage: Option<Stage>,
    /// How many wait.
    pending: usize,
    /// One of them is a clear, so the texts before it need no time to be read.
    clearing: bool,
    revision: i64,
}

impl Request for Poll {
    type Answer = Next;
    const ROUTE: Route = Route::get("/clippy/next", "Wait for something to do");
}

impl Poll {
    /// Waits for a change, and gives the revision. Read the state after this, so that a later change ends the next wait.
    pub async fn wait(&self, service: &Service) -> i64 {
        let mut news = service.bridge().listen();
        if !self.peek {
            service.bridge().greet();
        }
        let changed = async { news.wait_for(|news| Some(news.revision) != self.revision).await.is_ok() };
        // Time may run out first, which is no fault.
        let _ = tokio::time::timeout(Duration::from_secs(self.wait).min(LONGEST_WAIT), changed).await;
        news.borrow().revision
    }
}
