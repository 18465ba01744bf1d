//! `nisse say` and `nisse character`, with or without a daemon.

use anyhow::Context;
use nisse_filing::count;
use nisse_service::call;
use nisse_service::operations::{self, BridgeState, Clear, GetBridgeState};
use nisse_store::Command;
use nisse_talk::ANIMATIONS;
use serde_json::json;

use crate::commands::Format;
use crate::terminal::{local_time, note, say, say_json};
use clap::Args;
use clap::Subcommand;
use nisse_service::Home;
use nisse_talk::Animation;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = "Example:\n  nisse say The build is done --animation Congratulate")]
pub struct Say {
    /// 2,000 characters at most
    #[arg(required_unless_present = "animation")]
    pub text: Vec<String>,
    /// One that `nisse character animations` lists
    #[arg(long, short, value_name = "NAME")]
    pub animation: Option<Animation>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Subcommand)]
pub enum Character {
    /// Remove the text from the balloon
    Clear(Format),
    /// Show the commands that wait, and those applied
    State(Format),
    /// List the animations
    Animations,
    /// Check a Microsoft Agent file, and describe it
    Info {
        /// Such as CLIPPIT.ACS
        file: PathBuf,
        #[command(flatten)]
        format: Format,
    },
    /// Run the figure and the tray icon in the foreground; the daemon does this by itself
    Run,
}

pub fn run(home: &Home, action: Character) -> anyhow::Result<()> {
    match action {
        Character::Clear(format) => {
            let command = call(home, Clear {})?;
            queued(home, &command, format)?;
        }
        Character::State(format) => {
            let state = call(home, GetBridgeState {})?;
            if format.json { say_json(&state) } else { show_state(&state) }
        }
        Character::Animations => ANIMATIONS.iter().for_each(say),
        Character::Info { file, format } => {
            let info = nisse_companion::acs::Character::open(&file).and_then(|character| character.info());
            let info = json!(info.with_context(|| format!("cannot use {}", file.display()))?);
            let field = |(name, value)| say(format_args!("{name:<16} {value}"));
            if format.json { say_json(&info) } else { info.as_object().into_iter().flatten().for_each(field) }
        }
        Character::Run => nisse_companion::run(home.paths.clone())?,
    }
    Ok(())
}

pub fn push(home: &Home, Say { text, animation, format }: Say) -> anyhow::Result<()> {
    let animation = animation.map(|animation| animation.name().to_owned());
    let command = call(home, operations::Say { text: Some(text.join(" ")), animation })?;
    queued(home, &command, format)
}

fn queued(home: &Home, command: &Command, format: Format) -> anyhow::Result<()> {
    if format.json {
        say_json(command)
    } else {
        say(format_args!("Queued as command {}.", command.id))
    }
    if call(home, GetBridgeState {})?.character_seen_at.is_none() {
        note("It waits for a character. That needs the daemon, and `nisse enable character`.");
    }
    Ok(())
}

fn show_state(BridgeState { queued, applied, character_seen_at, .. }: &BridgeState) {
    let seen = character_seen_at
        .map_or("No character has called".to_owned(), |at| format!("A character called at {}", local_time(at)));
    say(format_args!("{seen}; {} waiting.", count(queued.len(), "command")));
    for command in applied.iter().chain(queued) {
        let animation = command.animation.as_ref().map(|name| format!("({name}) ")).unwrap_or_default();
        let (state, kind, text) =
            (command.state.word(), command.kind.word(), command.text.as_deref().unwrap_or_default().replace('\n', " "));
        say(format_args!("{:>5}  {state:<7}  {kind:<5}  {animation}{text}", command.id));
    }
}
