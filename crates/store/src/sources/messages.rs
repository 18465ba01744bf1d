//! The conversations.

use jiff::Timestamp;
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use crate::columns::{to_time, worded};
use crate::database::{Result, Store};
use crate::export::Form::{Flag, Json, Plain, Time};
use crate::export::Sheet;
use crate::sources::{AfterRestore, Declaration, Index, Retention, Text};

pub(crate) const SOURCE: Declaration = Declaration {
    table: "messages",
    index: Index::No,
    texts: &[Text::Plain("text"), Text::Json("sources")],
    retention: Retention::Own,
    after_restore: AfterRestore::ByTime,
    sheet: Sheet {
        name: "messages",
        about: "A question or an answer",
        rows: "messages ORDER BY conversation, id",
        fields: &[
            ("id", "messages.id", Plain),
            ("conversation", "messages.conversation", Plain),
            ("at", "messages.at", Time),
            ("speaker", "messages.speaker", Plain),
            ("text", "messages.text", Plain),
            ("sources", "messages.sources", Json),
            ("note", "messages.note", Plain),
            ("request", "messages.request", Plain),
            ("guarded", "messages.guarded", Flag),
            ("answered", "messages.answered", Flag),
        ],
    },
};

/// Messages kept, of all conversations together.
const KEPT: u32 = 5000;
/// Messages before a question that a chat model is shown.
pub const CONTEXT: usize = 6;

worded! {
    /// Who wrote a message.
    Speaker {
        /// The owner.
        Owner = "owner",
        /// nisse, from the facts.
        Nisse = "nisse",
        /// A chat model, from the facts and the messages before.
        Model = "model",
    }
}

/// Something that an answer drew on. The fields are public names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Citation {
    /// `vitals`, `ledger`, `timeline`, or the source of a hit.
    pub source: String,
    /// What a person would call it.
    pub name: String,
    /// What it says.
    pub fact: String,
    /// The file, if it is one.
    pub path: Option<String>,
    /// Its line in the ledger.
    pub filing: Option<i64>,
    /// The page of it, counted from 1.
    pub page: Option<usize>,
    /// The address of the page in a browser, if it is one.
    pub url: Option<String>,
    /// The first and the last instant of the journal, if it is from there.
    #[schemars(with = "Option<[String; 2]>")]
    pub during: Option<[Timestamp; 2]>,
}

/// A question or an answer. The fields are public names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Message {
    /// Its number.
    pub id: i64,
    /// The conversation's name.
    pub conversation: String,
    /// When.
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// Who wrote it.
    pub speaker: Speaker,
    /// What it says.
    pub text: String,
    /// False where nisse says that it does not know. Null for a question.
    pub answered: Option<bool>,
    /// What an answer drew on; or, if there is no answer, the nearest things.
    pub sources: Vec<Citation>,
    /// Why the chat model did not write it.
    pub note: Option<String>,
    /// What a caller of the bridge named the question.
    #[serde(skip)]
    pub request: Option<String>,
    /// It came through the bridge, and nothing of the journal or the documents was consulted for it.
    #[serde(skip)]
    pub guarded: bool,
}

impl Message {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            conversation: row.get("conversation")?,
            at: to_time(row.get("at")?),
            speaker: row.get("speaker")?,
            text: row.get("text")?,
            answered: row.get("answered")?,
            sources: serde_json::from_str(&row.get::<_, String>("sources")?).unwrap_or_default(),
            note: row.get("note")?,
            request: row.get("request")?,
            guarded: row.get("guarded")?,
        })
    }
}

impl Store {
    /// Adds a message, and gives it its number.
    pub fn add_message(&self, message: Message) -> Result<Message> {
        let Message { conversation, at, speaker, text, answered, note, request, guarded, .. } = &message;
        let sources = serde_json::json!(message.sources).to_string();
        let values =
            params![conversation, at.as_millisecond(), speaker, text, sources, note, request, guarded, answered];
        let id = self.insert("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)?;
        // By count, as ids jump when a backup is restored.
        let old = "DELETE FROM messages WHERE id <= (SELECT id FROM messages ORDER BY id DESC LIMIT 1 OFFSET ?)";
        self.run(old, [KEPT])?;
        Ok(Message { id, at: to_time(at.as_millisecond()), ..message })
    }

    /// A conversation's last messages, oldest first.
    pub fn messages(&self, conversation: &str, limit: u32) -> Result<Vec<Message>> {
        let sql = "SELECT * FROM (SELECT * FROM messages WHERE conversation = ? ORDER BY id DESC LIMIT ?) ORDER BY id";
        self.all(sql, params![conversation, limit], Message::read)
    }

    /// A message, by its number.
    pub fn message(&self, id: i64) -> Result<Option<Message>> {
        self.one("SELECT * FROM messages WHERE id = ?", [id], Message::read)
    }

    /// The last message stored for a request: its question, or its answer once there is one.
    pub fn message_for(&self, conversation: &str, request: &str) -> Result<Option<Message>> {
        let sql = "SELECT * FROM messages WHERE conversation = ? AND request = ? ORDER BY id DESC";
        self.one(sql, [conversation, request], Message::read)
    }

    /// The conversations' names, the latest first.
    pub fn conversations(&self) -> Result<Vec<String>> {
        self.all("SELECT conversation FROM messages GROUP BY conversation ORDER BY max(id) DESC", [], |row| row.get(0))
    }
}
