//! The few routes of ActivityWatch's server that its watchers write to. Nothing can be read through them.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::header::{ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, HOST, ORIGIN};
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use nisse_service::{Error, Event, Service};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::api::{Answer, query};
use crate::connections;
use crate::guard::is_loopback;
use crate::limits::{BODY_TIME, LONGEST_BODY};
use crate::peer::Peer;
use crate::refusal::Refusal;

/// A browser sends these for an add-on, and never for a page.
const ADD_ONS: [&str; 2] = ["chrome-extension://", "moz-extension://"];

struct Watchers {
    service: Arc<Service>,
    /// One request is worked on at a time.
    turn: Arc<Semaphore>,
}

impl Watchers {
    async fn work<A: Send + 'static>(&self, work: impl FnOnce(&Service) -> A + Send + 'static) -> Answer<A> {
        let (turn, service) = (self.turn.clone().acquire_owned().await, self.service.clone());
        let work = move || {
            let _turn = turn;
            work(&service)
        };
        Ok(tokio::task::spawn_blocking(work).await?)
    }
}

/// Answers the watchers until the future is dropped.
pub async fn serve_watchers(listener: TcpListener, service: Arc<Service>) {
    let watchers = Arc::new(Watchers { service, turn: Arc::new(Semaphore::new(1)) });
    let refuse =
        async || Refusal::from(Error::NotFound("nisse takes heartbeats here, and gives nothing back".to_owned()));
    let router = Router::new()
        .route("/api/0/info", get(info))
        // A bucket's name says all that is needed, and comes with each heartbeat.
        .route("/api/0/buckets/{bucket}", post(async || Json(Value::Null)))
        .route("/api/0/buckets/{bucket}/heartbeat", post(heartbeat))
        .fallback(refuse)
        .method_not_allowed_fallback(refuse)
        .layer(DefaultBodyLimit::max(LONGEST_BODY))
        .layer(middleware::from_fn_with_state(watchers.clone(), guard))
        .with_state(watchers);
    connections::accept(listener, router).await
}

/// The watchers have no token. So they must be this user's programs or a browser's add-ons.
async fn guard(State(watchers): State<Arc<Watchers>>, request: Request, next: Next) -> Answer<Response> {
    let (origin, peer) = (request.headers().get(ORIGIN).cloned(), request.extensions().get::<Peer>().copied());
    if !request.headers().get(HOST).and_then(|host| host.to_str().ok()).is_some_and(is_loopback) {
        return Err(Refusal::Foreign("Host"));
    }
    if origin
        .as_ref()
        .is_some_and(|origin| !ADD_ONS.iter().any(|start| origin.as_bytes().starts_with(start.as_bytes())))
    {
        return Err(Refusal::Foreign("Origin"));
    }
    if !watchers.work(move |_| peer.is_some_and(Peer::is_the_owner)).await? {
        return Err(Refusal::Foreign("user"));
    }
    let mut response = match request.method() == Method::OPTIONS {
        true => StatusCode::NO_CONTENT.into_response(),
        false => tokio::time::timeout(BODY_TIME * 6, next.run(request)).await.map_err(|_| Refusal::SlowBody)?,
    };
    if let Some(origin) = origin {
        response.headers_mut().insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        response.headers_mut().insert(ACCESS_CONTROL_ALLOW_HEADERS, HeaderValue::from_static("content-type"));
    }
    Ok(response)
}

async fn info() -> Json<Value> {
    let hostname = rustix::system::uname().nodename().to_string_lossy().into_owned();
    let version = concat!("nisse ", env!("CARGO_PKG_VERSION"));
    Json(json!({ "device_id": hostname, "hostname": hostname, "version": version, "testing": false }))
}

#[derive(Deserialize, JsonSchema)]
struct Pulse {
    pulsetime: f64,
}

/// It is answered with itself, whether or not it was kept.
async fn heartbeat(
    State(watchers): State<Arc<Watchers>>,
    Path(bucket): Path<String>,
    uri: Uri,
    body: Bytes,
) -> Answer<Json<Value>> {
    let wrong = |error| Error::BadRequest(format!("that is no heartbeat: {error}"));
    let (Pulse { pulsetime }, sent) = (query(&uri)?, serde_json::from_slice::<Value>(&body).map_err(wrong)?);
    let event = Event::deserialize(&sent).map_err(wrong)?;
    watchers.work(move |service| service.note_heartbeat(&bucket, &event, pulsetime)).await??;
    Ok(Json(sent))
}
