//! What a server answered, and which kind of error that is.

use std::fmt;

use serde_json::Value;
use ureq::http::Response;

use crate::Error;

/// Room for a day of ten-second segments.
const MOST_BYTES: u64 = 8 << 20;
/// Parsed, a tiny object takes a hundred times its bytes, so the shape has limits too.
const MOST_GROUPS: usize = 100_000;
const MOST_VALUES: usize = 500_000;
const MOST_QUOTED: usize = 200;

pub(crate) const PAIR_INSTEAD: &str =
    "this solstone server accepts only paired devices; copy a pair link from its journal and set up with that";

pub(crate) struct Reply {
    pub status: u16,
    /// Null unless it was JSON: error pages are often HTML.
    pub body: Value,
    secret: Option<String>,
}

impl Reply {
    /// `secret` is kept out of whatever is quoted from the reply.
    pub fn read(mut response: Response<ureq::Body>, secret: Option<&str>) -> Result<Self, ureq::Error> {
        let past = |limit: String| ureq::Error::Io(std::io::Error::other(format!("its reply ran past {limit}")));
        let bytes = match response.body_mut().with_config().limit(MOST_BYTES).read_to_vec() {
            Err(ureq::Error::BodyExceedsLimit(_)) => return Err(past(format!("{} MiB", MOST_BYTES >> 20))),
            read => read?,
        };
        let count = |marks: &[u8]| bytes.iter().filter(|byte| marks.contains(byte)).count();
        if count(b"{[") > MOST_GROUPS || count(b",") > MOST_VALUES {
            return Err(past(format!("{MOST_GROUPS} objects and lists, or {MOST_VALUES} values")));
        }
        let body = serde_json::from_slice(&bytes).unwrap_or_default();
        Ok(Self { status: response.status().as_u16(), body, secret: secret.map(str::to_owned) })
    }

    pub fn hiding(self, secret: String) -> Self {
        Self { secret: Some(secret), ..self }
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.body[field].as_str()
    }

    pub fn reason(&self) -> &str {
        self.text("reason_code").unwrap_or_default()
    }

    pub fn accepted(self) -> Result<Self, Error> {
        if self.status == 200 && !self.body.is_null() { Ok(self) } else { Err(self.fault()) }
    }

    /// The error for a reply that was not the one hoped for. The status decides, as reason codes keep being added.
    pub fn fault(&self) -> Error {
        match self.status {
            403 if self.reason() == "host_not_allowed" => {
                Error::Credentials(format!("{self}; name the server as localhost, or set up with a pair link"))
            }
            401 | 403 => Error::Credentials(format!("{self}; it does not accept this device, so set it up again")),
            200 => Error::Passing("the solstone server's answer was not understood; check its address".into()),
            300..=399 => Error::Passing(format!("{self}; redirects are not followed, so check its address")),
            426 => Error::Passing(format!("{self}; it speaks another version of the protocol, so update both")),
            _ => Error::Passing(self.to_string()),
        }
    }

    /// As `fault`, but the segment may be to blame. A page from a proxy condemns none, unless it is about the size.
    pub fn upload_fault(&self) -> Error {
        let about_segment = self.body.is_object() && !self.reason().starts_with("protocol_version");
        match self.status {
            500 if self.reason() == "segment_removed" => Error::Removed,
            500 => Error::Choked(self.to_string()),
            413 => Error::Refused(format!("{self}; the segment is larger than it accepts")),
            400 | 409 | 422 if about_segment => Error::Refused(self.to_string()),
            _ => self.fault(),
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the solstone server answered {}", self.status)?;
        let said = [self.text("reason_code"), self.text("detail").filter(|it| !it.is_empty()).or(self.text("error"))];
        let mut said = said.into_iter().flatten().collect::<Vec<_>>().join(": ");
        if let Some(secret) = &self.secret {
            said = said.replace(secret, "…");
        }
        if said.is_empty() { Ok(()) } else { write!(formatter, " ({})", tidy(&said)) }
    }
}

/// A stranger's words, made short and safe for a terminal or a log.
pub(crate) fn tidy(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if c.is_control() || reorders(c) { ' ' } else { c }).take(MOST_QUOTED).collect()
}
