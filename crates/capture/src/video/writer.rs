//! Carries one pipeline's output to its file, a little late.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use nisse_work::{Child, Crew, OnYield};
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe::Receiver;
use tokio::time::{MissedTickBehavior, interval};

use super::pipeline;

/// Time is counted in ticks, so that a spell in which this thread could hear no news does not age the frames.
const TICK: Duration = Duration::from_millis(500);
/// Between 2 and 2.5 seconds.
const HELD_TICKS: usize = 5;
const STALLED_TICKS: u32 = 40;
/// Past this in one tick, the pipeline has to wait.
const MAX_TICK_BYTES: usize = 16 << 20;
const MAX_COMPLAINT_BYTES: usize = 4096;

/// A running pipeline. Clones share it.
#[derive(Clone)]
pub(super) struct RunningPipeline(Arc<Mutex<Option<Child>>>);

impl RunningPipeline {
    /// Kills it, which loses nothing that it has encoded.
    pub fn stop(&self) {
        self.child().take();
    }

    fn child(&self) -> MutexGuard<'_, Option<Child>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct DelayedWriter {
    pub camera: RunningPipeline,
    video: Receiver,
    complaints: Receiver,
    file: File,
    /// What came in each of the last ticks, oldest first.
    held: VecDeque<Vec<u8>>,
    newest: Vec<u8>,
}

impl DelayedWriter {
    pub fn start(mut command: Command, crew: &Crew, file: File) -> io::Result<Self> {
        let ((video, stdout), (complaints, stderr)) = (io::pipe()?, io::pipe()?);
        command.stdout(stdout).stderr(stderr);
        let (video, complaints) = (Receiver::from_owned_fd(video.into())?, Receiver::from_owned_fd(complaints.into())?);
        let camera = RunningPipeline(Arc::new(Mutex::new(Some(crew.spawn(command, OnYield::End)?))));
        Ok(Self { camera, video, complaints, file, held: VecDeque::new(), newest: Vec::new() })
    }

    /// Runs until the camera is stopped, or else says what went wrong. The newest frames are still held afterwards.
    pub async fn roll(&mut self) -> Result<(), String> {
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut filming, mut complaining, mut quiet_ticks) = (true, true, 0);
        let mut said = Vec::new();
        while filming || complaining {
            tokio::select! {
                read = self.video.read_buf(&mut self.newest), if filming && self.newest.len() < MAX_TICK_BYTES => {
                    (filming, quiet_ticks) = (matches!(read, Ok(1..)), 0);
                }
                read = self.complaints.read_buf(&mut said), if complaining => {
                    complaining = matches!(read, Ok(1..));
                    said.truncate(MAX_COMPLAINT_BYTES);
                }
                _ = ticks.tick() => {
                    self.age().map_err(|error| format!("cannot write: {error}"))?;
                    quiet_ticks += 1;
                    if quiet_ticks > STALLED_TICKS {
                        return Err(format!("no frame came for {} seconds", (TICK * STALLED_TICKS).as_secs()));
                    }
                }
            }
        }
        if self.camera.child().is_none() { Ok(()) } else { Err(pipeline::explain(&String::from_utf8_lossy(&said))) }
    }

    /// Writes what was held back.
    pub fn flush(mut self) -> io::Result<()> {
        self.held.iter().chain([&self.newest]).try_for_each(|bytes| self.file.write_all(bytes))
    }

    fn age(&mut self) -> io::Result<()> {
        self.held.push_back(std::mem::take(&mut self.newest));
        if self.held.len() >= HELD_TICKS
            && let Some(oldest) = self.held.pop_front()
        {
            // After a gap, the rest would make the file unreadable.
            self.file.write_all(&oldest).inspect_err(|_| self.held.clear())?;
        }
        Ok(())
    }
}
