//! Signing a browser in.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::{Api, Nothing};
use crate::refusal::Refusal;

/// A link that signs one browser in, within ten minutes.
#[derive(Serialize, JsonSchema)]
struct Link {
    url: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Code {
    /// What follows `#code=` in a link.
    code: String,
}

/// A bearer token for every route but `/api/links`.
#[derive(Serialize, JsonSchema)]
struct Session {
    token: String,
    #[schemars(with = "String")]
    ends: Timestamp,
}

pub(super) fn add(api: Api) -> Api {
    api.post("/api/links", "Make a one-time link to the dashboard", |site, Nothing {}| {
        let code = site.sessions.new_code(Timestamp::now()).map_err(|error| Refusal::Failed(error.to_string()))?;
        Ok(Link { url: format!("{}/#code={code}", site.url) })
    })
    .post("/api/sessions", "Trade a link's code for a session", |site, Code { code }| {
        let (token, ends) = site.sessions.redeem(&code, Timestamp::now()).ok_or(Refusal::NoToken)?;
        Ok(Session { token, ends })
    })
}
