//! A beat each second, for an open dashboard.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use axum::routing::get;
use nisse_service::Error;
use nisse_service::daemon::{Beat, Pulse};

use crate::api::{Answer, Api};
use crate::guard::{Access, admit};
use crate::site::Site;

const BEAT: Duration = Duration::from_secs(1);

pub(super) fn add(api: &mut Api) {
    api.events::<Beat>("/api/events", "A beat each second, for up to 16 listeners", get(events));
}

/// The stream owns the pulse, so nothing is sampled once its listener has gone.
async fn events(State(site): State<Arc<Site>>, headers: HeaderMap) -> Answer<impl IntoResponse> {
    let place =
        site.listeners.clone().try_acquire_owned().map_err(|_| Error::NotNow("too many pages are open".to_owned()))?;
    let service = site.service.clone();
    let mut source = tokio::task::spawn_blocking(move || Pulse::new(service)).await??;
    // A stream must not outlive its session.
    let pulse = move || admit(&headers, Access::Session, &site).and_then(|_| Ok(source.beat()?));
    let beats = futures_lite::stream::unfold((pulse, Duration::ZERO, place), |(mut pulse, pause, place)| async move {
        tokio::time::sleep(pause).await;
        let (beat, pulse) = tokio::task::spawn_blocking(move || (pulse(), pulse)).await.ok()?;
        Some((Ok::<_, Infallible>(Event::default().json_data(beat.ok()?).ok()?), (pulse, BEAT, place)))
    });
    Ok(Sse::new(beats))
}
