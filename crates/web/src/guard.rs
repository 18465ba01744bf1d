//! Who may ask: a holder of the token, who addresses us by a loopback name and is not another site's page.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::page;
use crate::refusal::Refusal;
use crate::sessions::Sessions;
use crate::site::Site;

/// On every answer. With trusted types required and no policy allowed, the browser refuses to make markup of text.
const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

/// Who may use a path.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Anyone,
    /// A holder of a session or of the token.
    Session,
    /// Not a session, which could otherwise renew itself for ever.
    Token,
}

pub(crate) fn access(path: &str) -> Access {
    match path {
        "/api/links" => Access::Token,
        _ if path == "/api/sessions" || page::has(path) => Access::Anyone,
        _ => Access::Session,
    }
}

pub(crate) async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let mut response = match admit(request.headers(), access(request.uri().path()), &site.sessions) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn admit(headers: &HeaderMap, access: Access, sessions: &Sessions) -> Result<(), Refusal> {
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    // A page that has pointed its own name at 127.0.0.1 still sends that name.
    let host = header(HOST).filter(|host| is_loopback(host)).ok_or(Refusal::Foreign("Host"))?;
    if header(ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Err(Refusal::Foreign("Origin"));
    }
    let bearer = header(AUTHORIZATION)
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let offered = bearer.map_or("", |(_, offered)| offered.trim());
    let admitted = access == Access::Anyone
        || sessions.token.matches(offered)
        || access == Access::Session && sessions.admits(offered, jiff::Timestamp::now());
    if admitted { Ok(()) } else { Err(Refusal::NoToken) }
}

/// Any port will do, so that an SSH tunnel works.
fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    })
}
