//! How much work a model has done.

use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How much work a model has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// How long it took.
    pub milliseconds: u32,
    /// The tokens that it read and wrote.
    pub tokens: u32,
}

impl Usage {
    /// One piece of work.
    pub fn new(time: Duration, tokens: usize) -> Self {
        Self {
            milliseconds: (time.as_secs_f64() * 1000.0).round() as u32,
            tokens: tokens.try_into().unwrap_or(u32::MAX),
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.milliseconds = self.milliseconds.saturating_add(more.milliseconds);
        self.tokens = self.tokens.saturating_add(more.tokens);
    }
}
