//! Signing a browser in and out.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use nisse_service::operations::{Link, NewLink};
use nisse_service::{Error, Request};

use crate::api::Api;
use crate::refusal::Refusal;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Code {
    /// What follows `#code=` in a link.
    code: String,
}

/// A bearer token for every route but `/api/links`, until `ends` or until the daemon stops.
#[derive(Serialize, JsonSchema)]
struct Session {
    token: String,
    #[schemars(with = "String")]
    ends: Timestamp,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OwnSession {
    /// The session's token.
    token: String,
}

/// What lets a session outlast a restart. Keep it in memory alone.
#[derive(Serialize, JsonSchema)]
struct SessionKey {
    id: String,
    key: String,
    /// Where the daemon listens.
    address: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Challenge {
    /// The session's.
    id: String,
    /// Any fresh random text.
    challenge: String,
}

/// With HMAC-SHA-256 under the session's key, in hexadecimal: `proof` is that of "proof ADDRESS RUN CHALLENGE". If it
/// is right, the session's token is its id, a dot, and that of "token RUN".
#[derive(Serialize, JsonSchema)]
struct Proof {
    run: String,
    proof: String,
}

pub(super) fn add(api: &mut Api) {
    api.post(NewLink::ROUTE.path, NewLink::ROUTE.summary, |site, NewLink {}| {
        let code = site.sessions.new_code(Timestamp::now()).map_err(Error::failed)?;
        Ok(Link { url: format!("{}/#code={code}", site.url) })
    })
    .post("/api/sessions", "Trade a link's code for a session", |site, Code { code }| {
        let (token, ends) = site.sessions.redeem(&code, Timestamp::now()).ok_or(Refusal::NoToken)?;
        Ok(Session { token, ends })
    })
    .post("/api/sessions/key", "Give a session's key", |site, OwnSession { token }| {
        let id = site.sessions.admits(&token, Timestamp::now()).ok_or(Refusal::NoToken)?;
        Ok(SessionKey { id: id.to_owned(), key: site.sessions.key_of(id), address: site.url.clone() })
    })
    .post(
        "/api/sessions/proof",
        "Prove that this is the daemon that knows a session",
        |site, Challenge { id, challenge }| {
            let proof = site.sessions.proof(&id, &site.url, &challenge, Timestamp::now()).ok_or(Refusal::NoToken)?;
            Ok(Proof { run: site.sessions.run.clone(), proof })
        },
    )
    .post("/api/sessions/end", "End a session", |site, OwnSession { token }| {
        let id = site.sessions.admits(&token, Timestamp::now()).ok_or(Refusal::NoToken)?;
        Ok(site.sessions.end(id).map_err(Error::failed)?)
    });
}
