//! Streams a file of a segment.

use std::io::{self, Read};
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::Uri;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use nisse_service::operations::MediaFile;

use crate::api::{Answer, Api, query};
use crate::site::Site;

const KINDS: [&str; 2] = ["audio/flac", "video/webm"];
/// Bytes that are read at a time.
const PIECE: u64 = 256 << 10;

pub(super) fn add(api: &mut Api) {
    api.file::<MediaFile>("/api/media", "One file of a segment, whole", &KINDS, get(medium));
}

async fn medium(State(site): State<Arc<Site>>, uri: Uri) -> Answer<Response> {
    let which: MediaFile = query(&uri)?;
    let (medium, file) = tokio::task::spawn_blocking(move || which.open(&site.service)).await??;
    let pieces = futures_lite::stream::try_unfold(file.take(medium.bytes), |mut file| async move {
        let read = move || {
            let mut piece = Vec::new();
            file.by_ref().take(PIECE).read_to_end(&mut piece)?;
            Ok((!piece.is_empty()).then(|| (Bytes::from(piece), file)))
        };
        tokio::task::spawn_blocking(read).await.unwrap_or_else(|broken| Err(io::Error::other(broken)))
    });
    let kind = KINDS[usize::from(medium.is_video())];
    let headers = [(CONTENT_TYPE, kind.to_owned()), (CONTENT_LENGTH, medium.bytes.to_string())];
    Ok((headers, Body::from_stream(pieces)).into_response())
}
