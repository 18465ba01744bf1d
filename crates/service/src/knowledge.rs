//! Hands a conversation what filing, the journal and recall know.

use std::ops::Range;

use jiff::civil::{Date, Time};
use jiff::{Timestamp, ToSpan};
use nisse_journal::brief;
use nisse_recall::Hit;
use nisse_store::{Message, Store};
use nisse_talk::{Conversation, Knowledge, Visitor};

use crate::operations::RecallRequest;
use crate::{Error, Service, WORKERS};

/// Apps that an answer names.
const APPS: usize = 4;
/// Hits that its sources are chosen from.
const HITS: u32 = 20;

struct Known<'a>(&'a Store, &'a Service);

/// Asks in a conversation, or in the shared one.
pub fn ask(
    service: &Service,
    conversation: Option<String>,
    question: &str,
    visitor: Option<Visitor>,
) -> Result<Message, Error> {
    let (store, settings) = (service.store()?, service.settings());
    let name = conversation.unwrap_or_else(|| settings.character.conversation.clone());
    let (bridge, messenger) = (service.bridge(), WORKERS.messenger);
    let conversation = Conversation { name: &name, store: &store, settings: &settings, bridge, messenger, visitor };
    Ok(conversation.ask(question, &Known(&store, service))?)
}

impl Knowledge for Known<'_> {
    fn recall(&self, query: &str, documents_only: bool) -> Result<Vec<Hit>, Box<dyn std::error::Error>> {
        let request =
            RecallRequest { query: query.to_owned(), limit: Some(HITS), documents_only, ..RecallRequest::default() };
        Ok(self.1.recall(&request)?)
    }

    fn digest(&self) -> nisse_store::Result<String> {
        Ok(nisse_filing::digest(self.0, &self.1.settings(), Timestamp::now() - 24.hours(), "in the last 24 hours")?
            .join(" "))
    }

    fn pastimes(&self, day: Date, time: &Range<Time>) -> nisse_store::Result<Option<String>> {
        let report = nisse_journal::report_within(self.0, day, time)?;
        let app = |app: &nisse_journal::AppTime| {
            let title =
                app.titles.first().map(|longest| format!(", longest at “{}”", longest.title)).unwrap_or_default();
            format!("\n{}: {}{title}", app.app, brief(app.seconds))
        };
        let apps: String = report.apps.iter().take(APPS).map(app).collect();
        Ok((!apps.is_empty()).then(|| format!("{} at the machine.{apps}", brief(report.seconds))))
    }
}
