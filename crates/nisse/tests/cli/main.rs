//! Drives the real binary in scratch folders, as a user would.

mod api;
mod chat;
mod daemon;
mod desktops;
mod faults;
mod jobs;
mod journal;
mod learning;
mod prose;
mod recall;
mod servers;
mod service;
mod setup;
mod support;
mod tidy;
mod undo;
mod windows;
