//! `nisse enable` and `nisse disable`, which say plainly what is saved and where.

use crate::cli::Feature;
use crate::client::Client;
use crate::home::Home;
use crate::terminal::say;

pub fn switch(home: &Home, feature: Feature, on: bool) -> anyhow::Result<()> {
    nisse_settings::set(&home.paths.config_file(), feature.setting(), &on.to_string())?;
    let described = feature.described(&home.settings()?, &home.paths);
    let verb = if matches!(feature, Feature::Remarks) { "are" } else { "is" };
    say(format_args!("{} {verb} {}.", described.title, if on { "on" } else { "off" }));
    described.saves.iter().filter(|_| on).for_each(say);
    match (feature, on) {
        (Feature::Character, _) => {}
        (Feature::Remarks, false) => {}
        (Feature::Remarks, true) => {
            let (Ok(advice) | Err(advice)) = super::remarks::thresholds(&home.settings()?);
            say(format_args!("Temperature: {advice}."));
        }
        (Feature::Journal, false) => say("What it holds stays; `nisse forget --until today` removes it all."),
        (Feature::Journal, true) => {
            say("`nisse pause` stops it, and `nisse forget` removes a time, an app or a phrase.");
            if let Some(why) = super::block_on(nisse_sense::look_at_windows())?.note {
                say(format_args!("No windows can be seen from here yet: {why}."));
            }
        }
    }
    if on && Client::find(home)?.is_none() {
        say("The daemon is not running; `nisse service install` starts it.");
    }
    Ok(())
}
