//! The HTTP API: on loopback only, behind a token, and closed to other origins.

mod guard;
mod routes;
mod status;
mod token;

pub use routes::{Daemon, Refusal, Undone, serve};
pub use status::{Cpu, GateState, GateStatus, InboxStatus, Input, Status};
pub use token::Token;
