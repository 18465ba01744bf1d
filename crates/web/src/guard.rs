//! Who may ask: a holder of the token, who addresses us by a loopback name and is not another site's page.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::connections::Caller;
use crate::limits::LONGEST_HEAD;
use crate::page;
use crate::peer::Peer;
use crate::refusal::Refusal;
use crate::site::Site;
use nisse_service::Token;

/// On every answer. With trusted types required and no policy allowed, the browser refuses to make markup of text.
/// An image or a media element cannot send a token, so the page fetches a file itself and shows it as a blob.
const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; media-src blob:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

/// The host as a virtual machine under NAT knows it.
const HOST_OF_A_GUEST: &str = "10.0.2.2";

/// What a caller holds, or a path needs. Each opens all that those before it do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Access {
    Anyone,
    Bridge,
    Session,
    /// A session could otherwise renew itself for ever.
    Token,
}

pub(crate) fn access(path: &str) -> Access {
    match path {
        "/api/links" => Access::Token,
        "/api/sessions" | "/api/sessions/proof" => Access::Anyone,
        _ if page::has(path) => Access::Anyone,
        _ if path.starts_with("/clippy/") => Access::Bridge,
        _ => Access::Session,
    }
}

pub(crate) async fn guard(State(site): State<Arc<Site>>, mut request: Request, next: Next) -> Response {
    let admitted = check_size(&request).and_then(|()| admit(request.headers(), access(request.uri().path()), &site));
    let admitted = match admitted {
        Ok(held) if request.uri().path() == "/api/sessions" => {
            check_user(&site, request.extensions().get().copied()).await.map(|()| held)
        }
        other => other,
    };
    let mut response = match admitted {
        Ok(held) => {
            if let Some(caller) = request.extensions().get::<Caller>() {
                caller.showed(held);
            }
            request.extensions_mut().insert(held);
            let headers = (held == Access::Bridge).then(|| request.headers().clone());
            let response = next.run(request).await;
            // A poll that was waiting must not outlive its key.
            let refusal = headers.and_then(|headers| admit(&headers, held, &site).err());
            refusal.map_or(response, IntoResponse::into_response)
        }
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// A link is on the browser's command line while that starts, where other users can read it.
async fn check_user(site: &Arc<Site>, peer: Option<Peer>) -> Result<(), Refusal> {
    let is_the_owner = site.clone().work(move |_| Ok(peer.is_some_and(Peer::is_the_owner))).await?;
    if is_the_owner { Ok(()) } else { Err(Refusal::Foreign("user")) }
}

fn check_size(request: &Request) -> Result<(), Refusal> {
    let address = request.uri().path_and_query().map_or(0, |address| address.as_str().len());
    let headers: usize = request.headers().iter().map(|(name, value)| name.as_str().len() + value.len()).sum();
    if address + headers > LONGEST_HEAD { Err(Refusal::LongHead) } else { Ok(()) }
}

pub(crate) fn admit(headers: &HeaderMap, needed: Access, site: &Site) -> Result<Access, Refusal> {
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    // A page that has pointed its own name at 127.0.0.1 still sends that name. HTTP/1.0 need send none.
    let from_a_guest =
        needed == Access::Bridge && header(HOST).is_none_or(|host| host.split(':').next() == Some(HOST_OF_A_GUEST));
    if !header(HOST).is_some_and(is_loopback) && !from_a_guest {
        return Err(Refusal::Foreign("Host"));
    }
    if header(ORIGIN).is_some_and(|origin| origin.strip_prefix("http://").is_none_or(|from| Some(from) != header(HOST)))
    {
        return Err(Refusal::Foreign("Origin"));
    }
    let bearer = header(AUTHORIZATION).and_then(|value| value.split_once(' '));
    let held = match bearer
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map_or("", |(_, offered)| offered.trim())
    {
        offered if site.sessions.token.matches(offered) => Access::Token,
        offered if site.sessions.admits(offered, jiff::Timestamp::now()).is_some() => Access::Session,
        // It is read each time, since the owner may have rotated it.
        offered if needed == Access::Bridge && bridge_token(site).is_ok_and(|token| token.matches(offered)) => {
            Access::Bridge
        }
        _ => Access::Anyone,
    };
    if held >= needed { Ok(held) } else { Err(Refusal::NoToken) }
}

fn bridge_token(site: &Site) -> std::io::Result<Token> {
    Token::load(&site.service.paths().bridge_token())
}

/// Any port will do, so that an SSH tunnel works.
pub(crate) fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    })
}
