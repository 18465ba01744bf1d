//! Drives the real binary in scratch folders, as a user would.

mod api;
mod daemon;
mod desktops;
mod faults;
mod service;
mod setup;
mod support;
mod tidy;
mod undo;
