//! The animations that the bridge accepts.

use std::str::FromStr;

/// Their names, which are Microsoft Agent's. The list is public, and may only grow.
pub const ANIMATIONS: [&str; 40] = [
    "Alert",
    "CheckingSomething",
    "Congratulate",
    "EmptyTrash",
    "Explain",
    "GestureDown",
    "GestureLeft",
    "GestureRight",
    "GestureUp",
    "GetArtsy",
    "GetAttention",
    "GetTechy",
    "GetWizardy",
    "Goodbye",
    "Greeting",
    "Hearing_1",
    "Hide",
    "Idle1_1",
    "Idle2",
    "Idle3",
    "IdleHit",
    "LookDown",
    "LookDownLeft",
    "LookDownRight",
    "LookLeft",
    "LookRight",
    "LookUp",
    "LookUpLeft",
    "LookUpRight",
    "Print",
    "Processing",
    "RestPose",
    "Save",
    "Searching",
    "SendMail",
    "Show",
    "Thinking",
    "Wave",
    "Writing",
    "IdleHeadScratch",
];

/// One of [`ANIMATIONS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Animation(&'static str);

impl Animation {
    /// Its name, spelled as in the list.
    pub fn name(self) -> &'static str {
        self.0
    }
}

/// A name that is not in the list.
#[derive(Debug)]
pub struct UnknownAnimation;

// Written out, as the guest's tests include this file and have no `thiserror`.
impl std::fmt::Display for UnknownAnimation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "there is no such animation; these are: {}", ANIMATIONS.join(", "))
    }
}

impl std::error::Error for UnknownAnimation {}

/// Letter case does not matter.
impl FromStr for Animation {
    type Err = UnknownAnimation;

    fn from_str(name: &str) -> Result<Self, UnknownAnimation> {
        let known = ANIMATIONS.into_iter().find(|known| known.eq_ignore_ascii_case(name.trim()));
        known.map(Self).ok_or(UnknownAnimation)
    }
}
