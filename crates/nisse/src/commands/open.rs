//! `nisse open`: the dashboard, by a link that works once.

use std::process::Command;

use nisse_service::Error;
use nisse_service::operations::{Link, NewLink};

use crate::terminal::{note, say};
use nisse_service::Client;
use nisse_service::Home;
use nisse_service::detached;

/// Prints a link, and with `browse` hands it to the desktop's browser.
pub fn run(home: &Home, browse: bool) -> anyhow::Result<()> {
    let Link { url } = Client::find(home)?.ok_or(Error::NoDaemon)?.ask(&NewLink {})?;
    say(&url);
    // With no desktop, xdg-open would spend the link on a text browser.
    let desktop = ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"].into_iter().any(|name| std::env::var_os(name).is_some());
    let opened = browse && desktop && detached(Command::new("xdg-open").arg(url)).spawn().is_ok();
    note(if opened {
        "That link is opening in your browser. It works once."
    } else {
        "Open that link in a browser within ten minutes. It works once."
    });
    Ok(())
}
