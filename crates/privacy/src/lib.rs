//! Keeps secrets and excluded windows out of everything that nisse stores or sends to a model.

mod checksums;
mod exclusions;
mod recognised;
mod redact;

pub use exclusions::{Excluded, Exclusions, without_titles};
pub use recognised::redact_recognised;
pub use redact::{REDACTED, redact};
