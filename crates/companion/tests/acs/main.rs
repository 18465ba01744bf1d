//! Reads and plays Microsoft Agent files that the tests write themselves.

mod fixture;
mod pack;
mod playback;
mod reading;
