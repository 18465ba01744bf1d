//! Who may ask: a holder of the token, who addresses us by a loopback name and is not another site's page.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;

use crate::refusal::Refusal;
use crate::token::Token;

pub(crate) async fn guard(State(token): State<Token>, request: Request, next: Next) -> Result<Response, Refusal> {
    admit(request.headers(), &token)?;
    let mut response = next.run(request).await;
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(response)
}

fn admit(headers: &HeaderMap, token: &Token) -> Result<(), Refusal> {
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    // A page that has pointed its own name at 127.0.0.1 still sends that name.
    let host = header(HOST).filter(|host| is_loopback(host)).ok_or(Refusal::Foreign("Host"))?;
    if header(ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Err(Refusal::Foreign("Origin"));
    }
    match header(AUTHORIZATION).and_then(|value| value.split_once(' ')) {
        Some((scheme, offered)) if scheme.eq_ignore_ascii_case("bearer") && token.matches(offered.trim()) => Ok(()),
        _ => Err(Refusal::NoToken),
    }
}

/// Any port will do, so that an SSH tunnel works.
fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    })
}
