//! The desktop figure and the tray icon, which run in a process of their own and talk to the daemon through its API.

pub mod acs;
pub mod balloon;
mod figure;
pub mod nisse;
pub mod overlay;
mod stage;
pub mod tray;

pub use figure::Figure;
pub use stage::run;
