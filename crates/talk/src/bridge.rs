//! The bridge: a durable queue of commands for whichever character is listening.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use nisse_store::{Command, CommandKind, CommandState, Store};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::animation::Animation;
use crate::{Error, Result, clean};

/// Characters in a command's text.
pub const LONGEST_TEXT: usize = 2000;
/// Commands that may wait.
pub const LONGEST_QUEUE: usize = 100;
/// The longest that a character may wait in one call.
pub const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A character that has not called for this long has gone.
const PRESENCE: Duration = Duration::from_secs(75);

/// Something to say or do.
#[derive(Clone, Debug, Default)]
pub struct Push {
    /// The text to show.
    pub text: Option<String>,
    /// The animation to play.
    pub animation: Option<Animation>,
    /// It draws on the journal or the documents.
    pub private: bool,
    /// With this it is a remark: it goes stale after so long, and with no character it becomes a notification.
    pub lifetime: Option<Duration>,
    /// The answer whose source a click on the balloon opens.
    pub opens: Option<i64>,
}

/// How far an answer has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// The vitals, the ledger and the index are being read.
    Looking,
    /// The chat model's server is being started or reached.
    Connecting,
    /// The chat model has been sent the question.
    Thinking,
}

/// What listeners wait on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct News {
    /// It changes with everything that a character should know of, and at a restart.
    pub revision: i64,
    /// How far the pending answer has come, if there is one.
    pub stage: Option<Stage>,
}

/// The part of the bridge that is not in the database.
pub struct Bridge {
    news: watch::Sender<News>,
    seen: Mutex<Option<Timestamp>>,
}

impl Default for Bridge {
    fn default() -> Self {
        Self {
            news: watch::Sender::new(News { revision: Timestamp::now().as_millisecond(), stage: None }),
            seen: Mutex::default(),
        }
    }
}

fn blank(kind: CommandKind) -> Command {
    let (state, queued_at) = (CommandState::Queued, Timestamp::now());
    Command {
        id: 0,
        kind,
        text: None,
        animation: None,
        private: false,
        remark: false,
        state,
        queued_at,
        expires_at: None,
        applied_at: None,
        opens: None,
    }
}

impl Bridge {
    /// Queues a text, an animation, or both.
    pub fn push(&self, store: &Store, push: Push) -> Result<Command> {
        let remark = push.lifetime.is_some();
        self.say(store, push, remark)
    }

    pub(crate) fn say(
        &self,
        store: &Store,
        Push { text, animation, private, lifetime, opens }: Push,
        remark: bool,
    ) -> Result<Command> {
        if text.as_ref().is_some_and(|text| text.chars().count() > LONGEST_TEXT) {
            return Err(Error::Refused("a text may be 2,000 characters at most"));
        }
        // Redaction may lengthen it.
        let text = text
            .map(|text| clean(&text).chars().take(LONGEST_TEXT).collect::<String>())
            .filter(|text| !text.is_empty());
        if text.is_none() && animation.is_none() {
            return Err(Error::Refused("give a text, an animation, or both"));
        }
        let (animation, expires_at) =
            (animation.map(|animation| animation.name().to_owned()), lifetime.map(|life| Timestamp::now() + life));
        self.queue(store, Command { text, animation, private, remark, expires_at, opens, ..blank(CommandKind::Say) })
    }

    /// Queues the removal of the text.
    pub fn clear(&self, store: &Store) -> Result<Command> {
        self.queue(store, blank(CommandKind::Clear))
    }

    fn queue(&self, store: &Store, command: Command) -> Result<Command> {
        store.add_command(command, LONGEST_QUEUE)?.ok_or(Error::Full).inspect(|_| self.stir())
    }

    /// Takes a command out of the queue, and gives it; none if there is no such command. Twice does no harm.
    pub fn settle(&self, store: &Store, id: i64, state: CommandState) -> Result<Option<Command>> {
        Ok(store.settle_command(id, state, Timestamp::now()).inspect(|_| self.stir())?)
    }

    /// How many commands are about to be shown. Those that wait for a character that is not there are not.
    pub fn pending(&self, store: &Store) -> Result<usize> {
        let (queued, present) = (store.queued_commands(Timestamp::now())?, self.has_character());
        Ok(queued.iter().filter(|command| present || command.remark).count())
    }

    /// Notes that a character has called.
    pub fn greet(&self) {
        *self.seen.lock().unwrap_or_else(PoisonError::into_inner) = Some(Timestamp::now());
    }

    /// When a character last called.
    pub fn character_seen_at(&self) -> Option<Timestamp> {
        *self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a character is listening.
    pub fn has_character(&self) -> bool {
        self.character_seen_at().is_some_and(|at| Timestamp::now() < at + PRESENCE)
    }

    /// Wakes the listeners.
    pub fn stir(&self) {
        self.news.send_modify(|news| news.revision += 1);
    }

    pub(crate) fn set_stage(&self, stage: Option<Stage>) {
        self.news.send_modify(|news| *news = News { revision: news.revision + 1, stage });
    }

    /// Hears of each change.
    pub fn listen(&self) -> watch::Receiver<News> {
        self.news.subscribe()
    }
}
