//! The HTTP API: on loopback only, behind a token, and closed to other origins. And the MCP server.

mod guard;
mod library;
mod mcp;
mod refusal;
mod routes;
mod status;
mod token;

pub use library::{DayRequest, Library, MOST_HITS, RecallRequest};
pub use mcp::serve_mcp;
pub use refusal::Refusal;
pub use routes::{Daemon, Undone, serve};
pub use status::{Cpu, GateState, GateStatus, InboxStatus, Input, JobStatus, JournalStatus, Status};
pub use token::Token;
