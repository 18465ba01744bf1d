//! What the tray shows, and its words for it.

use crate::{Daemon, Unreached};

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
    pub journal: bool,
    pub paused: bool,
    pub remarks: bool,
    pub model_prose: bool,
}

impl Switches {
    pub fn ask(daemon: &Daemon) -> Result<Self, Unreached> {
        let (settings, status) = (daemon.get("/api/settings")?, daemon.get("/api/status")?);
        Ok(Self {
            journal: settings["journal"]["enabled"] == true,
            paused: status["paused"] == true,
            remarks: settings["remarks"]["enabled"] == true,
            model_prose: settings["remarks"]["model_prose"] == true,
        })
    }
}

#[derive(Clone, Copy)]
pub struct State {
    pub health: Health,
    /// None until the daemon has answered once.
    pub switches: Option<Switches>,
}

impl State {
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
