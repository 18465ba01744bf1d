//! The audio files of the open segment.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::flac::Flac;
use super::gate::{Meter, judge};
use super::{Progress, SPLIT, STEREO, cannot, mend};

pub(super) struct AudioFiles {
    folder: PathBuf,
    /// One in stereo, or one for each side.
    files: Vec<(PathBuf, Flac)>,
    meters: [Meter; 2],
    /// Why nothing more is written.
    failure: Option<io::Error>,
}

impl AudioFiles {
    pub fn create(folder: &Path, split: bool) -> io::Result<Self> {
        let (names, channels) = if split { (&SPLIT[..], 1) } else { (&[STEREO][..], 2) };
        let mut audio_files =
            Self { folder: folder.to_owned(), files: Vec::new(), meters: Default::default(), failure: None };
        for path in names.iter().map(|name| folder.join(name)) {
            match Flac::create(&path, channels).map_err(cannot("create", &path)) {
                Ok(file) => audio_files.files.push((path, file)),
                Err(error) => return audio_files.close().and(Err(error)),
            }
        }
        Ok(audio_files)
    }

    /// Takes as much of the microphone as of the speakers. A failure shows in [`Self::progress`].
    pub fn write(&mut self, sound: &[Vec<i16>; 2]) {
        if self.failure.is_some() {
            return;
        }
        self.meters.iter_mut().zip(sound).for_each(|(meter, side)| meter.add(side.iter().copied()));
        let channels = sound.chunks(sound.len() / self.files.len());
        let written = self.files.iter_mut().zip(channels).try_for_each(|((path, file), sides)| {
            let samples = (0..sound[0].len()).flat_map(|time| sides.iter().map(move |side| i32::from(side[time])));
            file.write(&samples.collect::<Vec<_>>()).map_err(cannot("write", path))
        });
        self.failure = written.err();
    }

    pub fn progress(&self) -> Progress {
        let verdict = judge(&self.meters);
        let problem = self.failure.as_ref().map(|error| format!("{error}; make room, and the next segment has audio"));
        Progress { threshold_hits: verdict.hits, will_save: verdict.keep, problem }
    }

    /// Leaves whole files, or none if they were silent.
    pub fn close(self) -> io::Result<()> {
        let mut files = self.files.into_iter();
        if !judge(&self.meters).keep {
            return files.try_for_each(|(path, _)| fs::remove_file(&path).map_err(cannot("remove", &path)));
        }
        if self.failure.is_none() && files.try_for_each(|(_, file)| file.finish()).is_ok() {
            return Ok(());
        }
        drop(files);
        mend(&self.folder).map(drop)
    }
}
