//! The routes: one for each of the service's operations, and those that need the web server itself.

mod bridge;
mod downloads;
mod events;
mod media;
mod signing_in;

use crate::api::{Api, Nothing};

pub(crate) fn add(mut api: Api) -> Api {
    nisse_service::operations::register_all(&mut api);
    bridge::add(&mut api);
    events::add(&mut api);
    media::add(&mut api);
    downloads::add(&mut api);
    signing_in::add(&mut api);
    api.get("/api/openapi.json", "This description", |_, Nothing {}| Ok(crate::openapi()));
    api
}
