//! The remarks, on a real database, with samples handed in: this machine need have no sensor.

mod rounds;
mod support;
mod week;
mod words;
