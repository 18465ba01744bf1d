//! What the tray shows, and its words for it.

use nisse_service::CaptureMode as Capture;
use nisse_service::operations::{GetSettings, GetStatus};

use super::vm::Sight;
use nisse_service::{Client, Error};

/// The colour of the dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    /// Green.
    Online,
    /// Amber: a command is waiting.
    Pending,
    /// Red: the daemon does not answer.
    Unreachable,
}

/// What the owner has turned on.
#[derive(Clone, Copy, Default)]
pub struct Switches {
    capture: Capture,
    pub journal: bool,
    pub paused: bool,
    pub remarks: bool,
    pub model_prose: bool,
    /// A virtual machine is chosen.
    pub vm: bool,
}

impl Switches {
    pub fn ask(daemon: &Client) -> Result<Self, Error> {
        let (settings, status) = (daemon.ask(&GetSettings {})?, daemon.ask(&GetStatus {})?);
        Ok(Self {
            capture: status.capture.state,
            journal: settings["journal"]["enabled"] == true,
            paused: status.paused,
            remarks: settings["remarks"]["enabled"] == true,
            model_prose: settings["remarks"]["model_prose"] == true,
            vm: settings["vm"]["name"].as_str().is_some_and(|name| !name.is_empty()),
        })
    }
}

#[derive(Clone, Copy)]
pub struct State {
    pub health: Health,
    /// None until the daemon has answered once.
    pub switches: Option<Switches>,
    pub machine: Sight,
}

impl State {
    pub fn has_vm(self) -> bool {
        self.switches.is_some_and(|switches| switches.vm)
    }

    /// While the daemon does not answer its last word stands, as it may only be slow.
    pub fn records(self) -> bool {
        self.switches.is_some_and(|switches| matches!(switches.capture, Capture::Screencast | Capture::Idle))
    }

    /// None while capture is off.
    pub fn capture_line(self) -> Option<&'static str> {
        match self.switches.map(|switches| switches.capture) {
            None => Some("Whether capture is on is not known"),
            Some(Capture::Off) => None,
            Some(Capture::Screencast) => Some("Capture is recording"),
            Some(Capture::Idle) => Some("Capture is recording, without video"),
            Some(Capture::Paused) => Some("Capture is on, but paused"),
            Some(Capture::Stopped) => Some("Capture is on, but has stopped"),
        }
    }

    pub fn journal_line(self) -> &'static str {
        match self.switches {
            None => "Whether the journal is on is not known",
            Some(Switches { journal: false, .. }) => "The journal is off",
            Some(Switches { paused: true, .. }) => "The journal is on, but paused",
            Some(_) => "The journal is on",
        }
    }

    /// The dot in words, for those who cannot tell its colours apart.
    pub fn health_line(self) -> &'static str {
        match self.health {
            Health::Unreachable => "nisse is not answering",
            Health::Pending => "nisse has something waiting to be shown",
            Health::Online if self.switches.is_some_and(|switches| switches.paused) => "nisse is paused",
            Health::Online => "nisse is running",
        }
    }
}
