//! The thread that takes sound from both sides, and puts it on the tape.

use std::io::{self, PipeReader, Read};
use std::path::Path;
use std::time::Instant;

use nisse_work::Crew;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tokio::sync::{mpsc, watch};

use super::aligner::Aligner;
use super::audio_files::AudioFiles;
use super::audio_recorder::{Order, Progress, Request};
use super::side::Side;

/// The longest wait while recording, so that silence is written and restarts are made with no sound coming.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 400_000_000 };
const NO_DEVICES: &str = "no sound server offers a microphone or speakers; audio needs PulseAudio or pipewire-pulse \
                          running, and pactl (pulseaudio-utils) installed";

pub(super) struct Listener {
    crew: Crew,
    report: watch::Sender<Progress>,
    /// The microphone, then the speakers.
    sides: [Side; 2],
    aligner: Aligner,
    ticked: Instant,
    /// From `begin` to `end`: the tape, or why none could be made.
    audio_files: Option<io::Result<AudioFiles>>,
}

impl Listener {
    pub fn new(crew: Crew, report: watch::Sender<Progress>) -> Self {
        let sides = ["microphone", "speakers"].map(Side::new);
        Self { crew, report, sides, aligner: Aligner::default(), ticked: Instant::now(), audio_files: None }
    }

    /// Runs until the bell's other end is closed.
    pub fn serve(mut self, mut bell: &PipeReader, mut requests: mpsc::Receiver<Request>) {
        loop {
            let rung = self.wait(Some(bell));
            self.write(self.aligner.settled());
            if rung && bell.read_exact(&mut [0]).is_err() {
                break;
            }
            let answer = rung.then(|| requests.try_recv().ok()).flatten().map(|(order, to)| (self.obey(order), to));
            self.tend();
            if let Some((outcome, to)) = answer {
                let _ = to.send(outcome);
            }
        }
        self.write(self.aligner.now());
        if let Err(error) = self.close() {
            tracing::warn!(%error, "cannot close the sound file");
        }
    }

    fn obey(&mut self, order: Order) -> io::Result<()> {
        match order {
            Order::ListenTo(sound) => {
                self.sides.iter_mut().zip([sound.microphone, sound.speakers]).for_each(|(side, to)| side.turn(to));
                Ok(())
            }
            Order::Begin { folder, split } => self.begin(&folder, split),
            Order::End => {
                self.catch_up();
                self.sides.iter_mut().for_each(Side::rest);
                self.close()
            }
        }
    }

    fn begin(&mut self, folder: &Path, split: bool) -> io::Result<()> {
        if self.audio_files.is_none() {
            self.aligner = Aligner::default();
        }
        self.catch_up();
        let closed = self.close();
        let (audio_files, opened) = match AudioFiles::create(folder, split) {
            Ok(audio_files) => (Ok(audio_files), Ok(())),
            Err(error) => (Err(io::Error::other(error.to_string())), Err(error)),
        };
        self.audio_files = Some(audio_files);
        closed.and(opened)
    }

    /// Writes everything up to this moment, once the sound that is still on its way has come.
    fn catch_up(&mut self) {
        let cut = self.aligner.now();
        while self.aligner.settled() < cut
            && (0..2).any(|side| self.sides[side].pipe().is_some() && self.aligner.reach(side) < cut)
        {
            self.wait(None);
        }
        self.write(cut);
    }

    fn close(&mut self) -> io::Result<()> {
        self.audio_files.take().and_then(Result::ok).map_or(Ok(()), AudioFiles::close)
    }

    /// Waits for sound or the bell, and takes in what sound there is. Says whether the bell rang.
    fn wait(&mut self, bell: Option<&PipeReader>) -> bool {
        let pipes = bell.into_iter().chain(self.sides.iter().filter_map(Side::pipe));
        let mut pipes: Vec<_> = pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        // A signal may cut it short, which is as good as a tick.
        let _ = poll(&mut pipes, self.audio_files.is_some().then_some(&TICK));
        let rung = bell.is_some() && !pipes[0].revents().is_empty();

        // This clock stands still during a suspend.
        let now = Instant::now();
        self.aligner.tick(now - std::mem::replace(&mut self.ticked, now));
        for (number, side) in self.sides.iter_mut().enumerate() {
            self.aligner.hear(number, &side.read(now));
        }
        rung
    }

    fn write(&mut self, until: u64) {
        let sound = self.aligner.take(until);
        if let Some(Ok(audio_files)) = &mut self.audio_files {
            audio_files.write(&sound);
        }
    }

    /// Starts the sides that should be running, and reports.
    fn tend(&mut self) {
        let Some(audio_files) = &self.audio_files else {
            self.report.send_replace(Progress::default());
            return;
        };
        for (number, side) in self.sides.iter_mut().enumerate() {
            if side.start_if_due(&self.crew, Instant::now()) {
                self.aligner.restart(number);
            }
        }
        let mut progress = match audio_files {
            Ok(audio_files) => audio_files.progress(),
            Err(problem) => Progress { problem: Some(problem.to_string()), ..Progress::default() },
        };
        let deaf = || self.sides.iter().all(Side::has_no_device).then(|| NO_DEVICES.to_owned());
        progress.problem = progress.problem.or_else(|| self.sides.iter().find_map(Side::problem)).or_else(deaf);
        self.report.send_replace(progress);
    }
}
