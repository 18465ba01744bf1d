//! The bridge's state and its long poll, whose answers depend on the caller's token.

use std::sync::Arc;

use axum::extract::State;
use axum::http::Uri;
use axum::routing::get;
use axum::{Extension, Json};
use nisse_service::operations::{BridgeState, GetBridgeState, Next, Poll};

use crate::api::{Answer, Api, query};
use crate::guard::Access;
use crate::site::Site;

pub(super) fn add(api: &mut Api) {
    api.get_by::<GetBridgeState>(get(state));
    api.get_by::<Poll>(get(next));
}

async fn seen_by(site: Arc<Site>, held: Access) -> Answer<BridgeState> {
    site.work(move |site| {
        let state = site.service.run(GetBridgeState {})?;
        Ok(if held == Access::Bridge { state.for_visitor(&site.service) } else { state })
    })
    .await
}

async fn state(State(site): State<Arc<Site>>, Extension(held): Extension<Access>) -> Answer<Json<BridgeState>> {
    seen_by(site, held).await.map(Json)
}

async fn next(State(site): State<Arc<Site>>, Extension(held): Extension<Access>, uri: Uri) -> Answer<Json<Next>> {
    let revision = query::<Poll>(&uri)?.wait(&site.service).await;
    Ok(Json(seen_by(site, held).await?.into_next(revision)))
}
