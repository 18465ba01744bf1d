//! What nisse is doing, and what it has done.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use axum::routing::get;
use jiff::{Timestamp, ToSpan};
use nisse_filing::SECONDS_SAVED_PER_FILE;
use nisse_settings::Period;
use nisse_store::{ModelKind, ModelUse, Totals};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::{Answer, Api, Nothing};
use crate::daemon::{Beat, Pulse};
use crate::guard::{Access, admit};
use crate::refusal::Refusal;
use crate::site::Site;

const BEAT: Duration = Duration::from_secs(1);

/// What nisse has done.
#[derive(Serialize, JsonSchema)]
struct Overview {
    /// The two lines on the last 24 hours. All else is since the beginning.
    digest: [String; 2],
    /// Files filed and not undone, duplicates included.
    filed: u32,
    /// Those in place that want a look.
    wanting_look: u32,
    /// Times that work stopped to give the machine back.
    yields: u32,
    /// The mean time to read a file and decide.
    milliseconds_per_file: f64,
    /// At 20 seconds for each file.
    seconds_saved: u32,
    embedded_model: ModelUse,
    chat_model: ModelUse,
    /// Bytes of the owner's data sent off this machine.
    bytes_uploaded: i64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Pause {
    /// Such as 30m. Without it, the pause lasts until it is ended.
    #[schemars(with = "Option<String>")]
    duration: Option<Period>,
}

pub(super) fn add(api: Api) -> Api {
    api.get("/api/status", "How nisse is doing", |site, Nothing {}| site.daemon.status())
        .get("/api/overview", "The digest and the counters", overview)
        .events::<Beat>("/api/events", "A beat each second, for up to 16 listeners", get(events))
        .post("/api/pause", "Pause", |site, Pause { duration }| {
            site.daemon.pause(Some(duration.map_or(Timestamp::MAX, |period| Timestamp::now() + period.0)))?;
            site.daemon.status()
        })
        .post("/api/resume", "End a pause", |site, Nothing {}| {
            site.daemon.pause(None).and_then(|()| site.daemon.status())
        })
}

fn overview(site: &Site, Nothing {}: Nothing) -> Answer<Overview> {
    let store = site.store()?;
    let Totals { filed, wanting_look, milliseconds_per_file } = store.totals()?;
    Ok(Overview {
        digest: nisse_filing::digest(&store.tally(Timestamp::now() - 24.hours())?, "in the last 24 hours"),
        filed,
        wanting_look,
        yields: store.yield_count()?,
        milliseconds_per_file,
        seconds_saved: filed.saturating_mul(SECONDS_SAVED_PER_FILE),
        embedded_model: store.model_use(ModelKind::Embedded)?,
        chat_model: store.model_use(ModelKind::Chat)?,
        bytes_uploaded: store.bytes_uploaded()?,
    })
}

/// The stream owns the pulse, so nothing is sampled once its listener has gone.
async fn events(State(site): State<Arc<Site>>, headers: HeaderMap) -> Answer<impl IntoResponse> {
    let place = site
        .listeners
        .clone()
        .try_acquire_owned()
        .map_err(|_| Refusal::NotNow("too many pages are open".to_owned()))?;
    let daemon = site.daemon.clone();
    let mut beat = tokio::task::spawn_blocking(move || daemon.pulse()).await??;
    // A stream must not outlive its session.
    let pulse: Pulse = Box::new(move || admit(&headers, Access::Session, &site).and_then(|_| beat()));
    let beats = futures_lite::stream::unfold((pulse, Duration::ZERO, place), |(mut pulse, pause, place)| async move {
        tokio::time::sleep(pause).await;
        let (beat, pulse) = tokio::task::spawn_blocking(move || (pulse(), pulse)).await.ok()?;
        Some((Ok::<_, Infallible>(Event::default().json_data(beat.ok()?).ok()?), (pulse, BEAT, place)))
    });
    Ok(Sse::new(beats))
}
