//! What capture is doing. The fields are public names.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::video::Stream;

/// What capture is doing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Recording {
    /// In a word.
    pub state: Mode,
    /// In a few more: what is recorded, and why the rest is not.
    pub reason: String,
    /// The monitors that are being recorded.
    pub streams: Vec<Stream>,
    /// When the open segment began.
    #[schemars(with = "Option<String>")]
    pub since: Option<Timestamp>,
    /// How many of its five-second stretches had sound.
    pub threshold_hits: u32,
    /// Whether that is enough for its audio to be kept.
    pub will_save: bool,
    /// Whether the screen is locked.
    pub screen_locked: bool,
    /// Whether the speakers are muted.
    pub sink_muted: bool,
    /// Whether the display is asleep.
    pub power_save: bool,
    /// What is wrong, if the owner may need to mend it.
    pub problem: Option<String>,
}

/// What capture is doing, in a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "CaptureMode")]
pub enum Mode {
    /// The owner has not turned it on, or there is no daemon.
    #[default]
    Off,
    /// The screen is being recorded.
    Screencast,
    /// The screen is not, for now. Sound may be.
    Idle,
    /// The owner has asked for a pause.
    Paused,
    /// There is no room for more.
    Stopped,
}

/// Someone who waits for a segment to reach the shelf.
pub type Waiting = std::sync::mpsc::Sender<()>;

/// What to tell the owner where [`nisse_sense::sharing_silences_notifications`].
pub const SHARING_SILENCES: &str = "Plasma holds back notifications, and nisse its remarks, while the screen is recorded; \
    to get them, turn off \"During screen sharing\" in System Settings, Notifications";

pub(crate) const NO_DESKTOP: &str = "recording nothing, as there is no desktop";

impl Recording {
    /// Whether the owner would not expect it to go on by itself, so that they should be told when it does.
    pub fn has_ceased(&self) -> bool {
        matches!(self.state, Mode::Paused | Mode::Stopped) || self.reason == NO_DESKTOP
    }
}
