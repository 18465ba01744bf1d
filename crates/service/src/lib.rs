//! Everything that nisse does, written once: its [`operations`], the [`daemon`]'s loops, and the [`jobs`].
//!
//! The command line, HTTP, MCP and the tray only parse a request, hand it over, and present the answer.

pub mod accessibility;
mod activitywatch;
mod checksums;
mod client;
pub mod daemon;
pub mod demo_week;
pub mod doctor;
mod download;
pub mod embedding;
mod error;
mod export;
mod features;
mod forgetting;
mod guest_disc;
mod home;
pub mod jobs;
mod knowledge;
mod lingering;
pub mod mending;
mod myself;
pub mod notices;
mod opening;
mod operation;
pub mod operations;
pub mod pictures;
mod remarks;
mod searcher;
mod service;
mod speech;
mod status;
pub mod systemd;
mod threads;
mod token;
pub mod unit;
mod upgrading;
mod vm;
pub mod vm_plan;

pub use activitywatch::Event;
pub use client::{Client, call};
pub use doctor::{Finding, Level};
pub use download::{Download, serve_downloads};
pub use error::Error;
pub use export::export;
pub use features::{Feature, FeatureState};
pub use guest_disc::write_guest_disc;
pub use home::{Home, WORKERS};
pub use myself::{complaint, detached, myself, take_name};
pub use nisse_capture::Mode as CaptureMode;
pub use operation::{Method, Operation, Registry, Request, Route};
pub use service::Service;
pub use status::{Cpu, GateState, GateStatus, InboxStatus, Input, JobStatus, JournalStatus, Status};
pub use threads::block_on;
pub use token::{Token, random_secret};
