//! What a caller may send, and how much at once. `docs/reference/limits.md` states the same figures.

use std::time::Duration;

/// Bytes in a request's address and headers. Browsers add the cookies of every other server on localhost.
pub const LONGEST_HEAD: usize = 32 << 10;
/// Bytes in a request's body.
pub const LONGEST_BODY: usize = 64 << 10;
/// For a request's head to arrive, counted from the connection's opening or its last answer.
pub const HEAD_TIME: Duration = Duration::from_secs(30);
/// For its body to follow.
pub const BODY_TIME: Duration = Duration::from_secs(10);
/// Open connections. With the database's descriptors, they stay well within the usual 1,024.
pub const MOST_CONNECTIONS: usize = 128;
/// Requests that are worked on at once, each with a thread. Others wait their turn.
pub const MOST_AT_WORK: usize = 48;
/// Streams of events.
pub const MOST_LISTENERS: usize = 16;
