//! The senses against real desktops, terminals and processes. `scripts/desktop packages x11 sway gnome` lists
//! what must be installed.

mod compositor;
mod cpu;
mod desktops;
mod discovery;
mod gnome;
mod inhibitors;
mod kde;
mod lock;
mod notifications;
mod rig;
mod screen;
mod sway;
mod terminal;
mod x11;
