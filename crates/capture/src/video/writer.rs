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
use tokio::time::{MissedTickBehavior, interval, sleep};

use super::pipeline::{self, Restart};

/// Time is counted in ticks, so that a spell in which this thread could hear no news does not age the frames.
const TICK: Duration = Duration::from_millis(500);
/// Between 2 and 2.5 seconds.
const HELD_TICKS: usize = 5;
const STALLED_TICKS: u32 = 40;
/// How long the first frame may take before each restart. A slow machine needs the later ones to load GStreamer.
const FIRST_FRAME_TICKS: [u32; 6] = [4, 4, 6, 6, 10, 10];
/// Lets the compositor see that its stream has no reader.
const BETWEEN_READERS: Duration = Duration::from_millis(300);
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

/// Why a recording ended by itself.
#[derive(Debug, thiserror::Error)]
pub(super) enum Breakdown {
    #[error("cannot write: {0}")]
    Write(io::Error),
    #[error("{}", pipeline::cannot_start(.0))]
    Start(io::Error),
    #[error("no frame came for {} seconds", (TICK * STALLED_TICKS).as_secs())]
    Stalled,
    #[error("{}", pipeline::explain(.0))]
    Died(String),
}

/// A pipeline's standard output and error.
struct Output {
    video: Receiver,
    complaints: Receiver,
}

fn launch(mut command: Command, crew: &Crew) -> io::Result<(Child, Output)> {
    let ((video, stdout), (complaints, stderr)) = (io::pipe()?, io::pipe()?);
    command.stdout(stdout).stderr(stderr);
    let (video, complaints) = (Receiver::from_owned_fd(video.into())?, Receiver::from_owned_fd(complaints.into())?);
    Ok((crew.spawn(command, OnYield::End)?, Output { video, complaints }))
}

pub(super) struct DelayedWriter {
    pub camera: RunningPipeline,
    output: Output,
    /// Kept until the first frame has come.
    restart: Option<Restart>,
    crew: Crew,
    file: File,
    /// What came in each of the last ticks, oldest first.
    held: VecDeque<Vec<u8>>,
    newest: Vec<u8>,
}

impl DelayedWriter {
    pub fn start(command: Command, restart: Option<Restart>, crew: &Crew, file: File) -> Result<Self, Breakdown> {
        let (child, output) = launch(command, crew).map_err(Breakdown::Start)?;
        let camera = RunningPipeline(Arc::new(Mutex::new(Some(child))));
        Ok(Self { camera, output, restart, crew: crew.clone(), file, held: VecDeque::new(), newest: Vec::new() })
    }

    /// Runs until the camera is stopped, or else says what went wrong. The newest frames are still held afterwards.
    pub async fn roll(&mut self) -> Result<(), Breakdown> {
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut filming, mut complaining, mut quiet_ticks) = (true, true, 0);
        let (mut said, mut patience) = (Vec::new(), FIRST_FRAME_TICKS.into_iter().peekable());
        while filming || complaining {
            tokio::select! {
                read = self.output.video.read_buf(&mut self.newest), if filming && self.newest.len() < MAX_TICK_BYTES => {
                    (filming, quiet_ticks) = (matches!(read, Ok(1..)), 0);
                    self.restart = None;
                }
                read = self.output.complaints.read_buf(&mut said), if complaining => {
                    complaining = matches!(read, Ok(1..));
                    said.truncate(MAX_COMPLAINT_BYTES);
                }
                _ = ticks.tick() => {
                    self.age().map_err(Breakdown::Write)?;
                    quiet_ticks += 1;
                    if self.restart.is_some() && patience.next_if(|ticks| quiet_ticks > *ticks).is_some() {
                        self.start_again().await?;
                        (complaining, quiet_ticks) = (true, 0);
                    } else if quiet_ticks > STALLED_TICKS {
                        return Err(Breakdown::Stalled);
                    }
                }
            }
        }
        match self.camera.child().is_none() {
            true => Ok(()),
            false => Err(Breakdown::Died(String::from_utf8_lossy(&said).into_owned())),
        }
    }

    /// Replaces a pipeline that has sent nothing, unless the camera is stopped meanwhile.
    async fn start_again(&mut self) -> Result<(), Breakdown> {
        let Some(restart) = &self.restart else { return Ok(()) };
        let Some(command) = restart.command().await else { return Ok(()) };
        tracing::info!("no first frame came; starting the stream again");
        if let Some(silent) = self.camera.child().as_mut() {
            silent.end().map_err(Breakdown::Start)?;
        }
        sleep(BETWEEN_READERS).await;
        if let Some(running) = self.camera.child().as_mut() {
            (*running, self.output) = launch(command, &self.crew).map_err(Breakdown::Start)?;
        }
        Ok(())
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
