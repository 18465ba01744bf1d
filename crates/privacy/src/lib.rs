//! Keeps secrets out of everything that nisse stores or sends to a model.

mod checksums;
mod recognised;
mod redact;

pub use recognised::redact_recognised;
pub use redact::{REDACTED, redact};
