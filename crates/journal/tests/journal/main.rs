//! The recorder and forgetting, against a real database and with the time handed in.

mod forget;
mod recorder;
mod sources;
mod support;
mod work;
