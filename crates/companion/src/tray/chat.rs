//! The chat box, and the dashboard that stands in for it.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use nisse_service::operations::{GetStatus, Question};

use super::dialog::{self, Dialogs};
use nisse_service::{Client, Error};

static BOX_IS_OPEN: AtomicBool = AtomicBool::new(false);

/// Shows the chat box, unless it is open already, and returns at once. The daemon brings the answer to the balloon.
pub fn open_chat(daemon: &Client) {
    if BOX_IS_OPEN.swap(true, Ordering::SeqCst) {
        return;
    }
    let daemon = daemon.clone();
    let thread = std::thread::Builder::new().spawn(move || {
        let question = take_question(&daemon);
        BOX_IS_OPEN.store(false, Ordering::SeqCst);
        let asked = question.and_then(|text| {
            text.map(|text| daemon.ask(&Question { text, conversation: None, quiet: false })).transpose()
        });
        if let Err(why) = asked {
            dialog::notify("nisse cannot answer", &why.to_string());
        }
    });
    if thread.is_err() {
        BOX_IS_OPEN.store(false, Ordering::SeqCst);
    }
}

fn take_question(daemon: &Client) -> Result<Option<String>, Error> {
    let Some(dialogs) = Dialogs::find() else { return open_dashboard(daemon, "ask").map(|()| None) };
    // Better to hear that nobody is there before typing than after.
    daemon.ask(&GetStatus {})?;
    Ok(dialogs.ask("Ask nisse", "What would you like to know?", ""))
}

/// Hands a one-time link to one of its views to the desktop's browser.
pub fn open_dashboard(daemon: &Client, view: &str) -> Result<(), Error> {
    let mut opener = Command::new("xdg-open");
    opener.arg(daemon.link_to(view)?);
    let opener = opener.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let mut opener = opener.map_err(|_| Error::NotNow("xdg-open is missing; `nisse open` prints a link.".into()))?;
    // It may last as long as the browser does.
    let _ = std::thread::Builder::new().spawn(move || opener.wait());
    Ok(())
}
