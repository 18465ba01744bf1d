//! The bridge's queue.

use jiff::Timestamp;
use rusqlite::{Row, params};

use crate::columns::{to_time, worded};
use crate::database::{Result, Store};
use crate::export::Form::{Flag, Plain, Time};
use crate::export::Sheet;
use crate::sources::{AfterRestore, Declaration, Index, Retention, Text};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "commands",
    index: Index::No,
    texts: &[Text::Plain("text")],
    retention: Retention::Own,
    after_restore: AfterRestore::Otherwise,
    sheet: Sheet {
        name: "commands",
        about: "Something for the character to say or do",
        rows: "commands ORDER BY id",
        fields: &[
            ("id", "commands.id", Plain),
            ("kind", "commands.kind", Plain),
            ("text", "commands.text", Plain),
            ("animation", "commands.animation", Plain),
            ("private", "commands.private", Flag),
            ("remark", "commands.remark", Flag),
            ("state", "commands.state", Plain),
            ("queued_at", "commands.queued_at", Time),
            ("expires_at", "commands.expires_at", Time),
            ("applied_at", "commands.applied_at", Time),
            ("opens", "commands.opens", Plain),
        ],
    },
};

/// Commands kept after they have left the queue.
const HISTORY: u32 = 50;

worded! {
    /// What a command asks of a character.
    CommandKind {
        /// Show a text, play an animation, or both.
        Say = "say",
        /// Remove the text, and keep the balloon.
        Clear = "clear",
    }
}

worded! {
    /// Where a command stands.
    CommandState {
        /// No character has accepted it yet.
        Queued = "queued",
        /// One has.
        Applied = "applied",
        /// It was a remark, and was shown as a notification instead.
        Notified = "notified",
        /// It went stale.
        Expired = "expired",
    }
}

/// Something for a character to do. The fields are public names.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct Command {
    /// Its number. Later commands have higher ones, and none is used twice.
    pub id: i64,
    /// What it asks.
    pub kind: CommandKind,
    /// The text to show.
    pub text: Option<String>,
    /// The animation to play.
    pub animation: Option<String>,
    /// It draws on the journal or the documents.
    pub private: bool,
    /// nisse thought of it itself.
    pub remark: bool,
    /// Where it stands.
    pub state: CommandState,
    /// When it was given.
    #[schemars(with = "String")]
    pub queued_at: Timestamp,
    /// When it goes stale.
    #[schemars(with = "Option<String>")]
    pub expires_at: Option<Timestamp>,
    /// When it was accepted.
    #[schemars(with = "Option<String>")]
    pub applied_at: Option<Timestamp>,
    /// The answer whose source a click on the balloon opens.
    pub opens: Option<i64>,
}

impl Command {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let time = |column| row.get::<_, Option<i64>>(column).map(|time| time.map(to_time));
        Ok(Self {
            id: row.get("id")?,
            kind: row.get("kind")?,
            text: row.get("text")?,
            animation: row.get("animation")?,
            private: row.get("private")?,
            remark: row.get("remark")?,
            state: row.get("state")?,
            queued_at: to_time(row.get("queued_at")?),
            expires_at: time("expires_at")?,
            applied_at: time("applied_at")?,
            opens: row.get("opens")?,
        })
    }
}

impl Store {
    /// Queues a command, on the disk when this returns, and gives it its number; none if `most` are waiting.
    pub fn add_command(&self, command: Command, most: usize) -> Result<Option<Command>> {
        let Command { kind, text, animation, private, remark, queued_at, expires_at, opens, .. } = &command;
        let (now, expires_at) = (queued_at.as_millisecond(), expires_at.map(Timestamp::as_millisecond));
        self.durably(|| {
            self.run("UPDATE commands SET state = 'expired' WHERE state = 'queued' AND expires_at <= ?", [now])?;
            let old = "DELETE FROM commands WHERE id IN
                       (SELECT id FROM commands WHERE state != 'queued' ORDER BY id DESC LIMIT -1 OFFSET ?)";
            self.run(old, [HISTORY])?;
            if self.queued_commands(*queued_at)?.len() >= most {
                return Ok(None);
            }
            let sql = "INSERT INTO commands VALUES (NULL, ?, ?, ?, ?, ?, 'queued', ?, ?, NULL, ?)";
            let id = self.insert(sql, params![kind, text, animation, private, remark, now, expires_at, opens])?;
            self.one("SELECT * FROM commands WHERE id = ?", [id], Command::read)
        })
    }

    /// The commands that wait and are not stale, oldest first.
    pub fn queued_commands(&self, now: Timestamp) -> Result<Vec<Command>> {
        let sql = "SELECT * FROM commands WHERE state = 'queued' AND coalesce(expires_at > ?, 1) ORDER BY id";
        self.all(sql, [now.as_millisecond()], Command::read)
    }

    /// Every command that is kept, oldest first.
    pub fn commands(&self) -> Result<Vec<Command>> {
        self.all("SELECT * FROM commands ORDER BY id", [], Command::read)
    }

    /// Takes a command out of the queue, if it is still there, and gives it as it then is.
    pub fn settle_command(&self, id: i64, state: CommandState, now: Timestamp) -> Result<Option<Command>> {
        let sql = "UPDATE commands SET state = ?, applied_at = ? WHERE id = ? AND state IN ('queued', 'expired')";
        self.durably(|| self.run(sql, params![state, now.as_millisecond(), id]))?;
        self.one("SELECT * FROM commands WHERE id = ?", [id], Command::read)
    }
}
