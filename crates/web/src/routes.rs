//! The routes.

use std::path::PathBuf;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use jiff::Timestamp;
use nisse_filing::{Restoration, Scope};
use nisse_journal::{Forgetting, Forgotten};
use nisse_settings::Period;
use nisse_store::JobRun;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;

use crate::guard::guard;
use crate::refusal::{LONGEST_BODY, Refusal};
use crate::status::{JobStatus, Status};
use crate::token::Token;

/// What the API asks of the daemon. The calls may block.
pub trait Daemon: Send + Sync + 'static {
    /// How it is doing.
    fn status(&self) -> Result<Status, Refusal>;
    /// Puts files back.
    fn undo(&self, scope: &Scope) -> Result<Vec<Restoration>, Refusal>;
    /// Pauses until a time, or with none, resumes.
    fn pause(&self, until: Option<Timestamp>) -> Result<(), Refusal>;
    /// Runs a job to its end.
    fn run_job(&self, name: &str) -> Result<JobRun, Refusal>;
    /// Takes a job out of service, or puts it back.
    fn set_out_of_service(&self, name: &str, out: bool) -> Result<JobStatus, Refusal>;
    /// Forgets.
    fn forget(&self, what: &Forgetting) -> Result<Forgotten, Refusal>;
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
        .route("/api/forget", post(forget))
        .route("/api/jobs/{name}", post(set_job))
        .route("/api/jobs/{name}/run", post(run_job))
        .fallback(async || Refusal::NotFound("there is no such route".to_owned()))
        .layer(DefaultBodyLimit::max(LONGEST_BODY))
        .layer(middleware::from_fn_with_state(token, guard))
        .with_state(daemon);
    axum::serve(listener, router).await
}

/// Off the daemon's one async thread, which must stay free to freeze the workers.
async fn ask<T: Send + 'static>(
    State(daemon): Shared,
    question: impl FnOnce(&dyn Daemon) -> Result<T, Refusal> + Send + 'static,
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

async fn forget(daemon: Shared, body: Result<Bytes, BytesRejection>) -> Result<Json<Forgotten>, Refusal> {
    let what = parse(body)?;
    ask(daemon, move |daemon| daemon.forget(&what)).await
}

async fn run_job(daemon: Shared, Path(name): Path<String>) -> Result<Json<JobRun>, Refusal> {
    ask(daemon, move |daemon| daemon.run_job(&name)).await
}

async fn set_job(
    daemon: Shared,
    Path(name): Path<String>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<JobStatus>, Refusal> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Request {
        out_of_service: bool,
    }
    let Request { out_of_service } = parse(body)?;
    ask(daemon, move |daemon| daemon.set_out_of_service(&name, out_of_service)).await
}
