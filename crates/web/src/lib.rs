//! The dashboard and its HTTP API: on loopback only, behind a token, and closed to other origins. And the MCP server.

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

pub use mcp::serve_mcp;
pub use site::{openapi, serve};
