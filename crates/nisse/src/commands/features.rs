//! `nisse enable` and `nisse disable`, which say plainly what is saved and where.

use std::io::IsTerminal;

use nisse_service::accessibility::{QUESTION, settle_accessibility};
use nisse_service::operations::Setting;
use nisse_service::{Feature, Service};

use crate::terminal::{agrees, note, say};
use clap::Args;
use nisse_service::Client;
use nisse_service::Home;
use nisse_service::block_on;
use nisse_service::pictures;

#[derive(Args)]
pub struct Enable {
    pub feature: Feature,
    /// For capture: whether sound is recorded while the screen is locked
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    pub audio_while_locked: Option<bool>,
    /// For capture: have the desktop ask again which monitors to share
    #[arg(long)]
    pub choose_monitors: bool,
    /// Ask no question, and leave the other settings as they are
    #[arg(long, short)]
    pub yes: bool,
}

pub const WHILE_LOCKED: &str = "Capture records your microphone. Even while the screen is locked?";

pub fn enable(home: &Home, options: &Enable) -> anyhow::Result<()> {
    let Enable { feature, audio_while_locked, choose_monitors, yes } = *options;
    let capture = matches!(feature, Feature::Capture);
    anyhow::ensure!(capture || audio_while_locked.is_none() && !choose_monitors, "that option is for capture alone");
    if choose_monitors {
        nisse_capture::video::forget_consent(&home.paths);
        say("The desktop will ask again; if capture is running, after `nisse pause` and `nisse resume`.");
    }
    let asks = capture && audio_while_locked.is_none() && !yes && home.settings_in_force().capture.audio;
    let asked = (asks && std::io::stdin().is_terminal()).then(|| agrees(WHILE_LOCKED));
    if let Some(answer) = asked.transpose()?.or(audio_while_locked) {
        nisse_settings::set(&home.paths.config_file(), "capture.audio_while_locked", &answer.to_string())?;
    }
    let is_left_out =
        matches!(feature, Feature::Journal | Feature::Capture) && !home.settings_in_force().privacy.accessibility;
    if is_left_out && !yes && std::io::stdin().is_terminal() && agrees(QUESTION)? {
        nisse_settings::set(&home.paths.config_file(), "privacy.accessibility", "true")?;
    }
    switch(home, feature, true)
}

pub fn switch(home: &Home, feature: Feature, on: bool) -> anyhow::Result<()> {
    let saves = turn(home, feature, on)?;
    saves.iter().filter(|_| on).for_each(say);
    advise(home, feature, on)?;
    if on && feature == Feature::Pictures && pictures::is_missing(&home.settings_in_force().pictures) {
        say("`nisse download` fetches the model now; otherwise it comes when nisse next files.");
    }
    if on && Client::find(home)?.is_none() {
        say("The daemon is not running; `nisse setup` or `nisse run` starts it.");
    }
    Ok(())
}

/// Changes the setting and says so. Gives the sentences on what the feature saves.
pub fn turn(home: &Home, feature: Feature, on: bool) -> anyhow::Result<Vec<String>> {
    Service::new(home).run(Setting { key: feature.setting().to_owned(), value: on.into(), must_exist: false })?;
    if let Err(mistake) = home.settings() {
        note(format_args!("nisse: that applies, but a mistake remains: {mistake}"));
    }
    // With no desktop here, the daemon does it when there is one.
    let _ = block_on(settle_accessibility(&home.paths, &home.settings_in_force()))?;
    let described = feature.described(&home.settings_in_force(), &home.paths);
    let verb = if matches!(feature, Feature::Remarks | Feature::Pictures) { "are" } else { "is" };
    say(format_args!("{} {verb} {}.", described.title, if on { "on" } else { "off" }));
    Ok(described.saves)
}

/// Says what to know now that it is on or off, and what does not work yet.
pub fn advise(home: &Home, feature: Feature, on: bool) -> anyhow::Result<()> {
    match (feature, on) {
        (Feature::Character | Feature::Pictures, _) => {}
        (Feature::Remarks, false) => {}
        (Feature::Remarks, true) => {
            let advice = super::remarks::thresholds(&home.settings_in_force()).words;
            say(format_args!("Temperature: {advice}."));
        }
        (Feature::Capture, true) => {
            let settings = home.settings_in_force();
            if settings.capture.audio {
                let goes_on = if settings.capture.audio_while_locked { "goes on" } else { "stops" };
                say(format_args!("Sound {goes_on} while the screen is locked; see `capture.audio_while_locked`."));
            }
            say("`nisse pause` stops it, and `nisse forget` removes a time, an app, a site or a phrase.");
            if settings.capture.video && block_on(nisse_sense::sharing_silences_notifications())? {
                say(format_args!("{}.", nisse_capture::SHARING_SILENCES));
            }
            if let Err(why) = nisse_service::doctor::capture::examine(&settings, &home.paths) {
                say(format_args!("Not all of it works from here yet: {why}."));
            }
        }
        (Feature::Journal | Feature::Capture, false) => {
            say("What it holds stays; `nisse forget --until today` removes it all.")
        }
        (Feature::Journal, true) => {
            say("`nisse pause` stops it, and `nisse forget` removes a time, an app, a site or a phrase.");
            if let Some(why) = block_on(nisse_sense::look_at_windows())?.note {
                say(format_args!("No windows can be seen from here yet: {why}."));
            }
        }
    }
    Ok(())
}
