//! `nisse enable` and `nisse disable`, which say plainly what is saved and where.

use crate::cli::Feature;
use crate::client::Client;
use crate::home::Home;
use crate::terminal::say;

pub fn switch(home: &Home, Feature::Journal: Feature, on: bool) -> anyhow::Result<()> {
    nisse_settings::set(&home.paths.config_file(), "journal.enabled", &on.to_string())?;
    if !on {
        say("The journal is off. What it holds stays; `nisse forget --until today` removes it all.");
        return Ok(());
    }
    let settings = home.settings()?;
    say("The journal is on. While you are at the machine, nisse saves the app and the window title in front of you.");
    if settings.journal.read_screen {
        say(format_args!(
            "Every {} it also saves the text on your screen. The screenshot itself is never kept.",
            settings.journal.interval
        ));
    }
    say(format_args!("It is all kept, unencrypted and readable by you alone, in {}.", home.paths.data().display()));
    say("Keys, card numbers, password managers and private windows are left out; privacy.excluded_apps adds more.");
    if !settings.privacy.trust_unmarked_browsers {
        say(
            "Chrome and its kin do not mark private windows, so all their pages are left out; see privacy.trust_unmarked_browsers.",
        );
    }
    say("`nisse pause` stops it, and `nisse forget` removes a time, an app or a phrase.");
    if let Some(why) = super::block_on(nisse_sense::look_at_windows())?.note {
        say(format_args!("No windows can be seen from here yet: {why}."));
    }
    if Client::find(home)?.is_none() {
        say("The daemon is not running; `nisse service install` starts it.");
    }
    Ok(())
}
