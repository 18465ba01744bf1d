//! The dashboard and its HTTP API: on loopback only, behind a token, and closed to other origins. And the MCP server,
//! the desktop's search, and the routes for ActivityWatch's watchers.

mod api;
mod connections;
mod desktop_search;
mod guard;
mod limits;
mod mcp;
mod page;
mod peer;
mod refusal;
mod routes;
mod sessions;
mod site;
mod watchers;

pub use desktop_search::serve_desktop_search;
pub use mcp::{Offered, serve_mcp};
pub use site::{openapi, serve};
pub use watchers::serve_watchers;
