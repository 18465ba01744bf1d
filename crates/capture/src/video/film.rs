//! One segment's recording of the monitors.

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use nisse_work::Crew;
use tokio::sync::watch;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::timeout;

use super::mend::mend_file;
use super::pipeline::Restart;
use super::writer::{DelayedWriter, RunningPipeline};
use super::{Error, Stream};
use crate::recovery::lacks_room;

/// How long the pipes of killed pipelines may take to run dry.
const DRAINING: Duration = Duration::from_secs(5);

/// A pipeline and a file for each monitor. The last two seconds of each are only in memory.
///
/// Dropping it is like [`cut`](Self::cut), but leaves the files for [`mend`](super::mend()).
pub struct Film {
    streams: Vec<Stream>,
    files: Vec<PathBuf>,
    cameras: Vec<RunningPipeline>,
    writers: JoinSet<DelayedWriter>,
    failure: watch::Sender<Option<String>>,
}

impl Film {
    pub(super) fn start(
        folder: &Path,
        crew: &Crew,
        streams: Vec<Stream>,
        commands: Vec<(Command, Option<Restart>)>,
    ) -> Result<Self, Error> {
        let failure = watch::Sender::new(None);
        let mut film = Self { streams, files: Vec::new(), cameras: Vec::new(), writers: JoinSet::new(), failure };
        for (index, command) in commands.into_iter().enumerate() {
            if let Err(why) = film.add(folder, crew, index, command) {
                film.files.iter().for_each(|file| drop(fs::remove_file(file)));
                return Err(why);
            }
        }
        Ok(film)
    }

    fn add(
        &mut self,
        folder: &Path,
        crew: &Crew,
        index: usize,
        (command, restart): (Command, Option<Restart>),
    ) -> Result<(), Error> {
        let name = self.streams[index].file.clone();
        let path = folder.join(&name);
        let file = File::options().write(true).create_new(true).mode(0o600).open(&path);
        let file = file.map_err(|error| Error::Failed(format!("cannot make {}: {error}", path.display())))?;
        self.files.push(path);
        let mut writer =
            DelayedWriter::start(command, restart, crew, file).map_err(|why| Error::Failed(why.to_string()))?;
        self.cameras.push(writer.camera.clone());
        let failure = self.failure.clone();
        self.writers.spawn(async move {
            if let Err(why) = writer.roll().await {
                writer.camera.stop();
                failure.send_modify(|first| _ = first.get_or_insert(format!("cannot record {name}: {why}")));
            }
            writer
        });
        Ok(())
    }

    pub(super) fn cameras(&self) -> Vec<RunningPipeline> {
        self.cameras.clone()
    }

    /// The monitors, and their files' names.
    pub fn streams(&self) -> &[Stream] {
        &self.streams
    }

    /// Returns once a pipeline has died or stalled, and says why. Cancel-safe.
    pub async fn failed(&self) -> String {
        let mut failure = self.failure.subscribe();
        failure.wait_for(Option::is_some).await.ok().and_then(|why| why.clone()).unwrap_or_default()
    }

    /// Takes no more frames. Those that are held back wait for `finish` or `cut`.
    pub fn halt(&self) {
        self.cameras.iter().for_each(RunningPipeline::stop);
    }

    /// Ends the recording, and leaves whole files with every frame. Says the same as `cut`.
    pub async fn finish(mut self) -> bool {
        self.halt();
        while let Ok(Some(writer)) = timeout(DRAINING, self.writers.join_next()).await {
            // On a full disk, the file is mended as far as it goes.
            let _ = writer.map(DelayedWriter::flush);
        }
        self.cut().await
    }

    /// Ends the recording, and leaves whole files without the frames of the last two seconds. False if a full
    /// disk left one of them torn.
    pub async fn cut(mut self) -> bool {
        self.writers.abort_all();
        self.halt();
        self.writers.shutdown().await;
        let files = std::mem::take(&mut self.files);
        // After any other failure the file stays as it is, and plays from its start.
        let torn = move || files.iter().filter(|file| mend_file(file).is_err_and(|error| lacks_room(&error))).count();
        spawn_blocking(torn).await.unwrap_or(0) == 0
    }
}

impl Drop for Film {
    fn drop(&mut self) {
        self.halt();
    }
}
