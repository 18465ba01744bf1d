//! Who plays the figure.

use std::path::PathBuf;

use crate::nisse::Nisse;
use crate::{Figure, acs};

/// The settings that take a new figure when they change.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cast {
    file: Option<PathBuf>,
    /// How large it is drawn, where 1 is its own size.
    pub size: f32,
}

impl Cast {
    pub fn of(settings: &nisse_settings::Character) -> Self {
        Self { file: settings.file.path(), size: settings.size as f32 }
    }

    /// The owner's character; or the nisse, after a complaint if theirs cannot be played.
    pub fn figure(&self, complain: impl FnOnce(String)) -> Box<dyn Figure> {
        if let Some(file) = &self.file {
            match acs::Character::open(file) {
                Ok(character) => return Box::new(acs::Player::new(character)),
                Err(error) => complain(format!(
                    "The nisse stands in for {}: {error}. Set character.file to another file, or to nothing.",
                    file.display()
                )),
            }
        }
        Box::new(Nisse::new())
    }
}
