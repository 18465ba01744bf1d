//! The senses against real desktops, terminals and processes. `scripts/desktop packages x11 sway gnome43 audio`
//! lists what must be installed, beside `rigs/build-tree`.

mod compositor;
mod cosmic;
mod cpu;
mod desktops;
mod discovery;
mod environment;
mod gnome;
mod inhibitors;
mod kde;
mod lock;
mod notifications;
mod rig;
mod screen;
mod silence;
mod sleep;
mod sway;
mod terminal;
mod vitals;
mod x11;
