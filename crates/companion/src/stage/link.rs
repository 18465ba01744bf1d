//! The threads that wait on the daemon, so that a slow one never holds up a picture.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};
use std::{io, thread};

use nisse_settings::{Paths, Settings};
use serde::Deserialize;
use serde_json::Value;

use super::mailbox::{Message, Sender};
use nisse_service::Client;
use nisse_service::operations::{Ack, GetStatus, Poll};

const RETRY: Duration = Duration::from_millis(400);
const PATIENCE: Duration = Duration::from_secs(600);

/// An answer to the long poll.
#[derive(Debug, Default, Deserialize)]
pub(super) struct News {
    /// The oldest that is queued.
    pub command: Option<Command>,
    pub stage: Option<Stage>,
    pub pending: u64,
    pub revision: i64,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Command {
    pub id: i64,
    pub kind: Kind,
    pub text: Option<String>,
    pub animation: Option<String>,
    /// The answer whose source a click on the balloon opens.
    pub opens: Option<i64>,
    /// Only ever compared: it tells this command from one of the same number in an earlier database.
    pub queued_at: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Say,
    Clear,
}

/// How far an answer to the owner's question has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stage {
    Connecting,
    Looking,
    Thinking,
}

/// Reports each change of the queue, the stage and the settings, until it gives up.
pub(super) fn follow(paths: Paths, daemon: Client, mut settings: Settings, mailbox: Sender) -> io::Result<()> {
    let work = move || {
        let (mut revision, mut away_since) = (None, None);
        let why = loop {
            let news = ask(&daemon, revision, settings.character.enabled);
            revision = news.as_ref().map(|news| news.revision);
            if !paths.companion_lock().exists() {
                break "nisse's home has gone";
            }
            if let Some(changed) = read_settings(&paths).filter(|read| *read != settings) {
                // Ask again at once: a figure that was just enabled has yet to make itself known.
                (settings, revision) = (changed.clone(), None);
                mailbox.send(Message::Settings(Box::new(changed)));
            }
            if news.is_some() {
                away_since = None;
                mailbox.send(Message::News(news));
                continue;
            }
            let since = away_since.get_or_insert_with(|| {
                mailbox.send(Message::News(None));
                Instant::now()
            });
            if since.elapsed() >= PATIENCE {
                break "the daemon has been away for ten minutes";
            }
            thread::sleep(RETRY);
        };
        mailbox.send(Message::GiveUp(why));
    };
    thread::Builder::new().name("link".to_owned()).spawn(work).map(drop)
}

/// Asks whether nisse is paused, and then has the figure's menu shown.
pub(super) fn prepare_menu(daemon: Client, mailbox: Sender) -> io::Result<()> {
    let work = move || mailbox.send(Message::Menu(daemon.ask(&GetStatus {}).is_ok_and(|status| status.paused)));
    thread::Builder::new().name("menu".to_owned()).spawn(work).map(drop)
}

fn ask(daemon: &Client, revision: Option<i64>, as_figure: bool) -> Option<News> {
    daemon.ask_for(&Poll { revision, wait: 60, peek: !as_figure }).ok()
}

/// None for a file that is missing. The daemon tells the owner of a mistake in it.
fn read_settings(paths: &Paths) -> Option<Settings> {
    let file = paths.config_file();
    file.exists().then(|| Settings::in_force(&file, &Settings::default()).0)
}

/// Tells the daemon which commands have been shown.
///
/// It tries once. The daemon goes on offering a command until it hears, and each offer is acknowledged again.
pub(super) struct Acknowledger(SyncSender<i64>);

impl Acknowledger {
    pub fn start(daemon: Client) -> io::Result<Self> {
        let (sender, ids) = sync_channel(8);
        let work = move || ids.iter().for_each(|id: i64| drop(daemon.ask(&Ack { id })));
        thread::Builder::new().name("acknowledger".to_owned()).spawn(work)?;
        Ok(Self(sender))
    }

    pub fn send(&self, id: i64) {
        let _ = self.0.try_send(id);
    }
}
