//! The Windows 98 submenu's items. Each runs a command of this same program, which bounds its own time.

use std::process::{Command, Stdio};

use nisse_sense::virtualbox::State;
use serde_json::Value;

use super::dialog::{self, Dialogs};
use nisse_service::{Client, Error};

const TITLE: &str = "Windows 98";
const IMAGE: &str = "solchat98.iso";
const REPLACE: &str = "Replace the bridge key? Windows 98 is shut out until you install from a new ISO.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// Runs `nisse vm` with these arguments.
    Run(&'static [&'static str]),
    Iso,
    ReplaceKey,
}

/// How the machine was when it was last looked at.
#[derive(Clone, Copy, Default)]
pub struct Sight {
    state: Option<State>,
    pub overlay: bool,
}

impl Sight {
    /// Blocks while VirtualBox is asked.
    pub fn take(daemon: &Client) -> Self {
        let printed = run(nisse_service::myself(&[]).args(["vm", "status", "--json"])).unwrap_or_default();
        let mut status: Value = serde_json::from_str(&printed).unwrap_or_default();
        let state = status.get_mut("state").and_then(|state| serde_json::from_value(state.take()).ok());
        Self { state, overlay: crate::overlay::is_running(daemon.paths()) }
    }

    pub fn line(self) -> String {
        self.state
            .map_or("The machine's state is not known".into(), |state| format!("The machine is {}", state.words()))
    }
}

/// Does it, and notifies what came of it.
pub fn perform(task: Task, daemon: &Client) -> Result<(), Error> {
    let outcome = match task {
        Task::Run(arguments) => run(nisse_service::myself(&[]).arg("vm").args(arguments))?,
        Task::Iso => {
            // Never in an inbox, where an image that holds the key would be filed.
            let image = daemon.paths().data().join(IMAGE);
            run(nisse_service::myself(&[]).args(["guest", "iso", "--force"]).arg(&image))?;
            format!("The installer is {}. It holds the bridge key, so keep it private.", image.display())
        }
        Task::ReplaceKey => {
            let missing = "Install zenity or kdialog, or use `nisse token --bridge --rotate`.";
            let dialogs = Dialogs::find().ok_or_else(|| Error::NotNow(missing.into()))?;
            if !dialogs.confirm("Replace the bridge key", REPLACE) {
                return Ok(());
            }
            // It prints the key, which is not for a notification.
            run(nisse_service::myself(&[]).args(["token", "--bridge", "--rotate"]))?;
            "The bridge key is replaced. Make the installer ISO again, and run it in Windows 98.".to_owned()
        }
    };
    dialog::notify(TITLE, outcome.trim());
    Ok(())
}

/// What it printed, or its complaint.
fn run(command: &mut Command) -> Result<String, Error> {
    let output =
        command.stdin(Stdio::null()).output().map_err(|error| Error::NotNow(format!("cannot run nisse: {error}")))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    Err(Error::NotNow(nisse_service::complaint(&output)))
}
