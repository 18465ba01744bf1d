//! The routes, and how errors become HTTP statuses.

use std::path::PathBuf;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use jiff::Timestamp;
use nisse_filing::{Restoration, Scope};
use nisse_settings::Period;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;

use crate::guard::guard;
use crate::status::Status;
use crate::token::Token;

const LONGEST_BODY: usize = 64 << 10;

/// What the API asks of the daemon. The calls may block.
pub trait Daemon: Send + Sync + 'static {
    /// How it is doing.
    fn status(&self) -> Result<Status, nisse_filing::Error>;
    /// Puts files back.
    fn undo(&self, scope: &Scope) -> Result<Vec<Restoration>, nisse_filing::Error>;
    /// Pauses until a time, or with none, resumes.
    fn pause(&self, until: Option<Timestamp>) -> Result<(), nisse_filing::Error>;
}

/// Why a request was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// 401.
    #[error("send `Authorization: Bearer TOKEN`; `nisse token` prints it")]
    NoToken,
    /// 403.
    #[error("this {0} is not allowed")]
    Foreign(&'static str),
    /// 400.
    #[error("{0}")]
    BadRequest(String),
    /// 413, most often.
    #[error("the body could not be read; it may be {LONGEST_BODY} bytes at most")]
    Body(#[from] BytesRejection),
    /// 404.
    #[error("there is no such route")]
    NoRoute,
    /// 404 for an unknown file, and otherwise 500.
    #[error(transparent)]
    Filing(#[from] nisse_filing::Error),
    /// 500.
    #[error("the request failed: {0}")]
    Broken(#[from] tokio::task::JoinError),
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match &self {
            Self::NoToken => StatusCode::UNAUTHORIZED,
            Self::Foreign(_) => StatusCode::FORBIDDEN,
            Self::BadRequest(_) => StatusCode::BAD_REQUEST,
            Self::Body(rejection) => rejection.status(),
            Self::NoRoute | Self::Filing(nisse_filing::Error::NotFiled(_)) => StatusCode::NOT_FOUND,
            Self::Filing(_) | Self::Broken(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, Json(serde_json::json!({ "error": self.to_string() }))).into_response()
    }
}

/// The result of an undo.
#[derive(Serialize)]
pub struct Undone {
    /// How many files are back.
    pub restored: usize,
    /// How many could not be put back.
    pub failed: usize,
    /// Each of them.
    pub files: Vec<Restoration>,
}

impl From<Vec<Restoration>> for Undone {
    fn from(files: Vec<Restoration>) -> Self {
        let restored = files.iter().filter(|file| file.restored).count();
        Self { restored, failed: files.len() - restored, files }
    }
}

type Shared = State<Arc<dyn Daemon>>;

/// Answers requests until the future is dropped.
pub async fn serve(listener: TcpListener, token: Token, daemon: Arc<dyn Daemon>) -> std::io::Result<()> {
    let router = Router::new()
        .route("/api/status", get(status))
        .route("/api/undo", post(undo))
        .route("/api/pause", post(pause))
        .route("/api/resume", post(resume))
        .fallback(async || Refusal::NoRoute)
        .layer(DefaultBodyLimit::max(LONGEST_BODY))
        .layer(middleware::from_fn_with_state(token, guard))
        .with_state(daemon);
    axum::serve(listener, router).await
}

/// Off the daemon's one async thread, which must stay free to freeze the workers.
async fn ask<T: Send + 'static>(
    State(daemon): Shared,
    question: impl FnOnce(&dyn Daemon) -> Result<T, nisse_filing::Error> + Send + 'static,
) -> Result<Json<T>, Refusal> {
    Ok(Json(tokio::task::spawn_blocking(move || question(&*daemon)).await??))
}

/// An empty body stands for `{}`.
fn parse<T: DeserializeOwned>(body: Result<Bytes, BytesRejection>) -> Result<T, Refusal> {
    let body = body?;
    let json = if body.trim_ascii().is_empty() { b"{}".as_slice() } else { &body };
    serde_json::from_slice(json)
        .map_err(|error| Refusal::BadRequest(format!("the body is not the JSON expected: {error}")))
}

async fn status(daemon: Shared) -> Result<Json<Status>, Refusal> {
    ask(daemon, |daemon| daemon.status()).await
}

async fn undo(daemon: Shared, body: Result<Bytes, BytesRejection>) -> Result<Json<Undone>, Refusal> {
    // A misspelt field must not fall through to undoing the last run.
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Request {
        file: Option<PathBuf>,
        #[serde(default)]
        all: bool,
    }
    let scope = match parse(body)? {
        Request { file: Some(_), all: true } => {
            return Err(Refusal::BadRequest("give file or all, not both".to_owned()));
        }
        Request { file: Some(file), .. } => Scope::File(file),
        Request { all: true, .. } => Scope::All,
        Request { .. } => Scope::LastRun,
    };
    ask(daemon, move |daemon| daemon.undo(&scope).map(Undone::from)).await
}

async fn pause(daemon: Shared, body: Result<Bytes, BytesRejection>) -> Result<Json<Status>, Refusal> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Request {
        duration: Option<Period>,
    }
    let until = parse::<Request>(body)?.duration.map_or(Timestamp::MAX, |period| Timestamp::now() + period.0);
    ask(daemon, move |daemon| daemon.pause(Some(until)).and_then(|()| daemon.status())).await
}

async fn resume(daemon: Shared) -> Result<Json<Status>, Refusal> {
    ask(daemon, |daemon| daemon.pause(None).and_then(|()| daemon.status())).await
}
