//! Whether this is a bad moment to speak.

mod do_not_disturb;
mod pipewire;
mod pulse;
mod recording;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{is_locked, look_at_windows};
pub use do_not_disturb::sharing_silences_notifications;

/// Why the owner should not be spoken to now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Silence {
    /// They have turned notifications off.
    DoNotDisturb,
    /// Another program is recording from a microphone.
    Call,
    /// The focused window is in full-screen mode.
    FullScreen,
    /// The screen is locked, or covered by a screen saver.
    Locked,
}

impl fmt::Display for Silence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::DoNotDisturb => "Do Not Disturb is on",
            Self::Call => "a microphone is in use",
            Self::FullScreen => "a window is in full screen",
            Self::Locked => "the screen is locked",
        })
    }
}

/// Asks afresh, and may run a few programs, so it is not for polling. What does not answer in time is no reason.
///
/// Of several reasons it gives the first of: the lock, Do Not Disturb, a call, full screen.
pub async fn reason_for_silence() -> Option<Silence> {
    let (locked, undisturbed, call, desk) =
        tokio::join!(is_locked(), do_not_disturb::is_on(), recording::is_call(), look_at_windows());
    let full_screen = desk.windows.iter().any(|window| window.focused && window.fullscreen);
    let reasons = [
        (locked, Silence::Locked),
        (undisturbed, Silence::DoNotDisturb),
        (call, Silence::Call),
        (full_screen, Silence::FullScreen),
    ];
    reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}
