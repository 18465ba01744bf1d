//! Senses whether the owner is present, what is on their screen, and how the machine is doing.
//!
//! Input, windows and their text, screenshots, the lock, the clock, CPU time, disk space, power, temperature, idle inhibitors, calls
//! and Do Not Disturb go in; notifications and opened files go out. This crate reports facts and decides nothing: thresholds
//! belong to the gate and the remarks, and exclusions to the journal.
//! Everything runs on the caller's tokio runtime, and starts no thread but to wait for an opened file's program.
//! [`virtualbox`] also runs `VBoxManage`.

mod accessibility;
mod bus;
mod clock;
mod cpu;
mod disk;
mod display_power;
mod downloads;
mod environment;
mod error;
mod extension;
mod folder;
mod follow;
mod inhibitors;
mod listener;
mod load;
mod lock;
mod monitors;
pub mod mounts;
mod notify;
mod opener;
mod portal;
mod power;
mod presence;
mod program;
mod scope;
mod screencast;
mod screenshot;
mod server;
mod session;
mod silence;
mod sleep;
mod sound;
mod sysfs;
mod temperature;
pub mod virtualbox;
mod wayland;
mod windows;
mod x11;

pub use accessibility::{
    Asking, Frame, Shown, Wanted, accessibility_is_on, follow_programs, follow_programs_closely, follow_text,
    look_at_programs, set_accessibility,
};
pub use bus::session_bus_ends;
pub use clock::ClockChanges;
pub use cpu::{CpuMeter, CpuTimes, Process, busiest_processes};
pub use disk::{Disk, disk_space};
pub use display_power::follow_display_power;
pub use downloads::Downloads;
pub use environment::desktop_environment;
pub use error::Error;
pub use extension::{
    ExtensionState, install_gnome_extension, is_gnome, renew_gnome_extension, uninstall_gnome_extension,
};
pub use inhibitors::Inhibitors;
pub use listener::listeners;
pub use load::load_per_core;
pub use lock::{follow_lock, follow_lock_closely, is_locked};
pub use monitors::{Layout, Monitor};
pub use notify::{Offer, notify};
pub use opener::{escaped_path, open_address, open_file, open_page, show_in_folder};
pub use power::on_battery;
pub use presence::{Listen, Presence, Source, follow_presence, idle_time, probe_presence};
pub use scope::move_out_of_service;
pub use screencast::{Feed, Screencast};
pub use screenshot::{BALLOON_PAPER, Screenshot, screenshot, window_screenshot};
pub use silence::{Silence, reason_for_silence, sharing_silences_notifications};
pub use sleep::follow_sleep;
pub use sound::{Sound, follow_sound, sound_client};
pub use temperature::cpu_temperature;
pub use windows::{Desk, Window, WindowSource, follow_windows, follow_windows_closely, look_at_windows};
