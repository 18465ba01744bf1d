//! The dashboard and its HTTP API: on loopback only, behind a token, and closed to other origins. And the MCP server.

mod api;
mod connections;
mod daemon;
mod guard;
mod library;
mod limits;
mod mcp;
mod page;
mod peer;
mod refusal;
mod routes;
mod sessions;
mod site;
mod status;
mod token;

pub use daemon::{Beat, Daemon, Feature, Finding, Level, Preview, Pulse};
pub use library::{DayRequest, Library, MOST_HITS, RecallRequest};
pub use mcp::serve_mcp;
pub use refusal::Refusal;
pub use routes::{BridgeState, Undone};
pub use site::{openapi, serve};
pub use status::{Cpu, GateState, GateStatus, InboxStatus, Input, JobStatus, JournalStatus, Status};
pub use token::Token;
