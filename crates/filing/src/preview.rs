//! Looks into a file for the owner, in a confined worker: a picture of it, or the names in an archive.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use nisse_read::Options;
use nisse_work::{Crew, Pool, Priority};
use serde::{Deserialize, Serialize};

/// The time that one file may take.
const TIME: Duration = Duration::from_secs(20);
const JPEG: [u8; 3] = [0xff, 0xd8, 0xff];
/// Bytes in a picture, which a worker's answer has room for in hexadecimal.
const LARGEST: usize = 500_000;

#[derive(Serialize, Deserialize)]
enum Job {
    /// A file, a page, and the side of the square that the picture must fit.
    Picture(OsString, usize, u32),
    Entries(OsString),
}

/// Answers a viewer's jobs on standard input until it ends. This is the whole life of a worker process.
pub fn serve_previews() -> io::Result<()> {
    nisse_work::confine()?;
    nisse_work::serve(|job| match job {
        Job::Picture(file, page, side) => {
            let mut sizes =
                [side, side / 2].into_iter().map_while(|side| nisse_read::preview(file.as_ref(), page, side));
            sizes.find(|jpeg| jpeg.len() <= LARGEST).map(hex::encode).into_iter().collect()
        }
        Job::Entries(file) => nisse_read::read(file.as_ref(), &Options { ocr: false, ..Options::default() })
            .map_or_else(|_| Vec::new(), |reading| reading.entries),
    })
}

/// Has one worker, which stays until this is dropped.
pub struct Previewer(Pool);

impl Previewer {
    /// `worker` ends up in [`serve_previews`].
    pub fn new(worker: fn() -> Command) -> Self {
        Self(Pool::new(Crew::new(Priority::Normal), 1, TIME, worker))
    }

    /// A JPEG of a page, counted from 1, that fits a square of `side` pixels. None if the file has no picture.
    pub fn picture(&mut self, file: &Path, page: usize, side: u32) -> Option<Vec<u8>> {
        hex::decode(self.ask(&Job::Picture(file.into(), page, side)).pop()?)
            .ok()
            .filter(|bytes| bytes.starts_with(&JPEG))
    }

    /// The first names in an archive. Empty if it cannot be read.
    pub fn entries(&mut self, file: &Path) -> Vec<String> {
        self.ask(&Job::Entries(file.into()))
    }

    fn ask(&mut self, job: &Job) -> Vec<String> {
        self.0.ask(job).ok().and_then(Result::ok).unwrap_or_default()
    }
}
