//! The dashboard and its HTTP API: on loopback only, behind a token, and closed to other origins. And the MCP server,
//! and the routes for ActivityWatch's watchers.

mod api;
mod connections;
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

pub use mcp::serve_mcp;
pub use site::{openapi, serve};
pub use watchers::serve_watchers;
