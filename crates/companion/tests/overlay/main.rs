//! The overlay's parts that need no display.

mod cutout;
mod held_input;
mod protocol;
