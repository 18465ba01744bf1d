//! Hands a conversation what filing, the journal and recall know.

use std::ops::Range;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use nisse_recall::{Evidence, Inquiry};
use nisse_store::{LocalTime, Message, Store};
use nisse_talk::{Asker, Conversation, Knowledge, Stay};

use crate::{Error, Service, WORKERS, answer_models};

struct Known<'a> {
    store: &'a Store,
    service: &'a Service,
    may_download: bool,
}

/// Asks in a conversation, or in the shared one.
pub fn ask(service: &Service, conversation: Option<String>, question: &str, asker: Asker) -> Result<Message, Error> {
    let (store, settings) = (service.store()?, service.settings());
    // A command would not live to see the download's end.
    let may_download = service.daemon.as_ref().is_some_and(|daemon| !daemon.demo) && asker.visitor().is_none();
    let name = conversation.unwrap_or_else(|| settings.character.conversation.clone());
    let (bridge, messenger) = (service.bridge(), WORKERS.messenger);
    let conversation = Conversation { name: &name, store: &store, settings: &settings, bridge, messenger, asker };
    Ok(conversation.ask(question, &Known { store: &store, service, may_download })?)
}

impl Knowledge for Known<'_> {
    fn meaning(&self, text: &str) -> Option<Vec<f32>> {
        let meaning = self.service.meaning_of(text);
        meaning.inspect_err(|_| tracing::warn!("a question is told by its words alone")).ok().flatten()
    }

    fn inquire(&self, inquiry: &Inquiry) -> Result<Evidence, Box<dyn std::error::Error>> {
        Ok(self.service.inquire(inquiry)?)
    }

    fn miss_models(&self) -> Option<String> {
        let settings = self.service.settings();
        if self.may_download {
            answer_models::download_meanwhile(&settings);
        }
        answer_models::why_missing(&settings.search)
    }

    fn digest(&self) -> nisse_store::Result<String> {
        let since = Timestamp::now() - 24.hours();
        Ok(nisse_filing::digest(self.store, &self.service.settings(), since, "in the last 24 hours")?.join(" "))
    }

    fn owed_since(&self, today: Date) -> Date {
        nisse_filing::owed_since(today)
    }

    fn stays(&self, time: &Range<Timestamp>) -> nisse_store::Result<Vec<Stay>> {
        let [since, until] = [time.start, time.end].map(|at| LocalTime::new(at, &TimeZone::system()));
        let present = nisse_journal::stays_within(self.store, since, until)?
            .into_iter()
            .filter(|it| it.activity.doing.is_present());
        let told = |stay: nisse_journal::Stay| Stay {
            time: stay.from.instant..stay.to,
            site: nisse_privacy::site_of(&stay.activity.url),
            app: stay.app().to_owned(),
            title: stay.subject(),
            project: stay.project,
        };
        Ok(present.map(told).collect())
    }
}
