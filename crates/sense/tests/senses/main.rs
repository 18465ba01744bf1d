//! The senses against real desktops, terminals and processes. `scripts/desktop packages x11 sway gnome` lists
//! what must be installed.

mod compositor;
mod cpu;
mod desktops;
mod discovery;
mod inhibitors;
mod notifications;
mod rig;
mod terminal;
