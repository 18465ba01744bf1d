//! Senses whether the owner is present, and how the machine is doing.
//!
//! Input on the desktop or a terminal, CPU time, power, temperature and idle inhibitors go in; one notification
//! goes out. This crate reports facts and decides nothing: thresholds and hysteresis belong to the gate.
//! Everything runs on the caller's tokio runtime, and starts no thread.

mod bus;
mod cpu;
mod error;
mod inhibitors;
mod listener;
mod notify;
mod power;
mod presence;
mod session;
mod sysfs;
mod temperature;
mod x11;

pub use cpu::{CpuMeter, CpuTimes};
pub use error::Error;
pub use inhibitors::Inhibitors;
pub use listener::listeners;
pub use notify::notify;
pub use power::on_battery;
pub use presence::{Listen, Presence, Source, follow_presence, probe_presence};
pub use temperature::cpu_temperature;
