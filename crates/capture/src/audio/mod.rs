//! The microphone and the speakers, as FLAC.
//!
//! A `parec` for each side gives raw samples. One thread keeps the two in step with the clock, and writes them to the
//! open segment's files as they come. [`AudioRecorder`] is the handle on that thread, and [`mend`] finishes what a crash left.

mod aligner;
mod audio_files;
mod audio_recorder;
mod flac;
mod gate;
mod listener;
mod mend;
mod side;

use std::io;
use std::path::Path;

pub use audio_recorder::{AudioRecorder, Progress};
pub use mend::mend;

/// Samples a second, on each side.
const RATE: usize = 16_000;
/// The microphone on the left, and the speakers on the right.
const STEREO: &str = "audio.flac";
/// The same two, each in a file of its own.
const SPLIT: [&str; 2] = ["mic_audio.flac", "sys_audio.flac"];

/// Adds to an error what was being done, and to which file.
fn cannot(what: &str, path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |cause| io::Error::new(cause.kind(), format!("cannot {what} {}: {cause}", path.display()))
}
