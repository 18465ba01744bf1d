//! Microsoft Agent 2 character files.
