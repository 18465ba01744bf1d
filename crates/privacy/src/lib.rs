//! Keeps secrets out of everything that nisse stores or sends to a model.

mod checksums;
mod redact;

pub use redact::{REDACTED, redact};
