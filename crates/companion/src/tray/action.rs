//! What the menu's items do. Each runs on a thread of its own, as it waits for the daemon or for the owner.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use nisse_service::operations::{
    Clear, Diagnose, GetBridgeState, GetRemarks, GetSettings, OpenSource, Pause, Resume, Say, Setting, TestRemark,
};
use nisse_talk::ANIMATIONS;
use nisse_talk::remarks::Trial;
use serde_json::Value;
use tokio::sync::Notify;

use super::chat::{open_chat, open_dashboard};
use super::dialog::{self, Dialogs};
use super::vm::{self, Task};
use nisse_service::{Client, Error};

const NO_ANIMATION: &str = "None";
const WARM: &str = "warm_celsius";
const CLEAR: &str = "clear_celsius";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Chat,
    /// Opens what the answer with this number drew on.
    OpenSource(i64),
    Say,
    Play(&'static str),
    Clear,
    Queue,
    Pause,
    Resume,
    Dashboard,
    /// Turns a setting on or off.
    Switch(&'static str, bool),
    Thresholds,
    RemarksState,
    Diagnostics,
    /// Makes a remark of this kind.
    Test(Trial),
    Vm(Task),
    Quit,
}

#[derive(Clone)]
pub struct Actions {
    pub daemon: Client,
    /// Told when the menu's switches may be out of date.
    pub stale: Arc<Notify>,
    /// The same for the machine's state, which costs a process to read.
    pub vm_stale: Arc<Notify>,
    quit: Arc<dyn Fn() + Send + Sync>,
    running: Arc<Mutex<HashSet<Action>>>,
}

impl Actions {
    pub fn new(daemon: Client, stale: Arc<Notify>, quit: Arc<dyn Fn() + Send + Sync>) -> Self {
        Self { daemon, stale, vm_stale: Arc::default(), quit, running: Arc::default() }
    }

    /// Returns at once. An action that is still running is not started again, which bounds threads and dialogs.
    pub fn start(&self, action: Action) {
        if !self.running.lock().unwrap_or_else(PoisonError::into_inner).insert(action) {
            return;
        }
        let actions = self.clone();
        let thread = std::thread::Builder::new().spawn(move || {
            let outcome = actions.perform(action);
            actions.finish(action);
            if let Err(why) = outcome {
                dialog::notify("That did not work", &why.to_string());
            }
        });
        if thread.is_err() {
            self.finish(action);
        }
    }

    fn finish(&self, action: Action) {
        self.running.lock().unwrap_or_else(PoisonError::into_inner).remove(&action);
        if matches!(action, Action::Vm(_)) { self.vm_stale.notify_one() } else { self.stale.notify_one() }
    }

    /// Has everything that the menu shows read again.
    pub fn refresh(&self) {
        self.stale.notify_one();
        self.vm_stale.notify_one();
    }

    fn perform(&self, action: Action) -> Result<(), Error> {
        let daemon = &self.daemon;
        match action {
            Action::Chat => open_chat(daemon),
            Action::OpenSource(message) => daemon.ask(&OpenSource { message })?,
            Action::Say => say(daemon)?,
            Action::Play(name) => drop(daemon.ask(&Say { text: None, animation: Some(name.to_owned()) })?),
            Action::Clear => drop(daemon.ask(&Clear {})?),
            Action::Queue => dialog::show("The queue", &queue(&daemon.ask_for(&GetBridgeState {})?)),
            Action::Pause => drop(daemon.ask(&Pause { duration: None })?),
            Action::Resume => drop(daemon.ask(&Resume {})?),
            Action::Dashboard => open_dashboard(daemon, "now")?,
            Action::Switch(key, on) => {
                drop(daemon.ask(&Setting { key: key.to_owned(), value: on.into(), must_exist: false })?)
            }
            Action::Thresholds => thresholds(daemon)?,
            Action::RemarksState => dialog::show("Remarks", &daemon.ask(&GetRemarks {})?.lines.join("\n")),
            Action::Diagnostics => dialog::show("Diagnostics", &daemon.ask(&Diagnose {})?.lines.join("\n")),
            Action::Test(kind) => drop(daemon.ask(&TestRemark { kind, dry_run: false })?),
            Action::Vm(task) => vm::perform(task, daemon)?,
            Action::Quit => (self.quit)(),
        }
        Ok(())
    }
}

fn dialogs_or(command: &str) -> Result<Dialogs, Error> {
    Dialogs::find().ok_or_else(|| Error::NotNow(format!("Install zenity or kdialog, or use `{command}`.")))
}

fn say(daemon: &Client) -> Result<(), Error> {
    let dialogs = dialogs_or("nisse say")?;
    let Some(text) = dialogs.ask("Say", "What should nisse say?", "") else { return Ok(()) };
    let mut choices = [&[NO_ANIMATION], &ANIMATIONS[..]].concat();
    choices[1..].sort_unstable();
    let Some(animation) = dialogs.choose("Animation", "With which animation?", &choices) else { return Ok(()) };
    let animation = Some(animation).filter(|name| name != NO_ANIMATION);
    daemon.ask(&Say { text: Some(text), animation }).map(drop)
}

fn thresholds(daemon: &Client) -> Result<(), Error> {
    let dialogs = dialogs_or("nisse config set remarks.warm_celsius")?;
    let old = &daemon.ask(&GetSettings {})?["remarks"];
    let ask = |title, question, key: &str| {
        dialogs.ask(title, question, &old[key].as_f64().map(|degrees| degrees.to_string()).unwrap_or_default())
    };
    let Some(warm) = ask("Warm", "From how many degrees Celsius is the CPU warm?", WARM) else { return Ok(()) };
    let Some(clear) = ask("Cool again", "At how many is it cool again?", CLEAR) else { return Ok(()) };
    let number = |typed: &str| typed.replace(',', ".").parse::<f64>().ok().filter(|degrees| degrees.is_finite());
    let Some((warm, clear)) = number(&warm).zip(number(&clear)).filter(|(warm, clear)| clear < warm) else {
        return Err(Error::NotNow("The thresholds must be numbers, the second below the first.".into()));
    };

    let set = |key: &str, value: String| {
        daemon.ask(&Setting { key: format!("remarks.{key}"), value: value.into(), must_exist: false }).map(drop)
    };
    // Both change, or neither.
    set(WARM, warm.to_string())?;
    set(CLEAR, clear.to_string()).inspect_err(|_| drop(set(WARM, old[WARM].to_string())))
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The bridge's state in words.
fn queue(state: &Value) -> String {
    let line = |command: &Value| {
        let animation = command["animation"].as_str().map(|name| format!(" [{name}]")).unwrap_or_default();
        let text = if command["kind"] == "clear" { "(clear)" } else { command["text"].as_str().unwrap_or_default() };
        format!("\n  {}.{animation} {text}", command["id"])
    };
    let section = |heading: &str, key: &str| match list(&state[key]).map(line).collect::<String>() {
        commands if commands.is_empty() => format!("{heading}: nothing"),
        commands => format!("{heading}:{commands}"),
    };
    format!("{}\n\n{}", section("Waiting", "queued"), section("Shown", "applied"))
}
