//! Links to the dashboard. The web server makes them, as it keeps the sessions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Request, Route};

/// Asks for a link.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewLink {}

/// A link that signs one browser in, within ten minutes.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Link {
    /// Its address.
    pub url: String,
}

impl Request for NewLink {
    type Answer = Link;
    const ROUTE: Route = Route::post("/api/links", "Make a one-time link to the dashboard");
}
