//! Keeps secrets and excluded windows out of everything that nisse stores or sends to a model.

mod address;
mod browsers;
mod checksums;
mod codes;
mod columns;
mod exclusions;
mod identity;
mod labelled;
mod labels;
mod patterns;
mod recognised;
mod redact;
mod seeds;
mod whole;
mod words;

pub use address::{is_on_site, safe_address, site_of, title_with_safe_address};
pub use browsers::Evidence;
pub use exclusions::{App, Excluded, Exclusions, without_titles};
pub use recognised::redact_recognised;
pub use redact::{REDACTED, redact};
pub use whole::is_secret;
pub use words::looks_like_a_password;
