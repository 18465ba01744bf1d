//! One side's `parec`, kept running.

use std::io::{self, ErrorKind, PipeReader, Read};
use std::process::Stdio;
use std::time::{Duration, Instant};

use nisse_work::{Child, Crew, OnYield};

use super::RATE;

/// How much sound comes at a time. More would mean fewer wake-ups, and a longer wait at each cut.
const LATENCY: Duration = Duration::from_millis(250);
/// Room for 16 s, so that a slow disk costs no sound.
const PIPE_BYTES: usize = 512 << 10;
/// A device sends samples even when it is silent or muted, so one that sends none for this long is stuck.
const STUCK: Duration = Duration::from_secs(10);
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(30);
/// A stream that fails sooner than this does not reset the wait before a retry.
const STEADY: Duration = Duration::from_secs(30);

pub(super) struct Side {
    name: &'static str,
    device: Option<String>,
    stream: Option<Stream>,
    retry: Duration,
    not_before: Option<Instant>,
    problem: Option<String>,
}

struct Stream {
    _parec: Child,
    pipe: PipeReader,
    /// Between reads, half a sample at most.
    bytes: Vec<u8>,
    began: Instant,
    heard: Instant,
}

impl Side {
    pub fn new(name: &'static str) -> Self {
        Self { name, device: None, stream: None, retry: FIRST_RETRY, not_before: None, problem: None }
    }

    /// Changes to another device, if it is another.
    pub fn turn(&mut self, device: Option<String>) {
        if device != self.device {
            *self = Self { device, ..Self::new(self.name) };
        }
    }

    /// Lets go of the device, but remembers which it is.
    pub fn rest(&mut self) {
        *self = Self { device: self.device.take(), ..Self::new(self.name) };
    }

    pub fn has_no_device(&self) -> bool {
        self.device.is_none()
    }

    pub fn pipe(&self) -> Option<&PipeReader> {
        self.stream.as_ref().map(|stream| &stream.pipe)
    }

    pub fn problem(&self) -> Option<String> {
        self.problem.clone()
    }

    /// Says whether a new stream began.
    pub fn start_if_due(&mut self, crew: &Crew, now: Instant) -> bool {
        let due = self.stream.is_none() && self.not_before.is_none_or(|time| time <= now);
        let Some(device) = self.device.as_ref().filter(|_| due) else { return false };
        match Stream::start(self.name, device, crew, now) {
            Ok(stream) => self.stream = Some(stream),
            Err(error) => self.fail(&format!("parec does not start ({error}); install pulseaudio-utils"), now),
        }
        self.stream.is_some()
    }

    /// The samples that have come. Never waits.
    pub fn read(&mut self, now: Instant) -> Vec<i16> {
        let Some(stream) = &mut self.stream else { return Vec::new() };
        let outcome = (&stream.pipe).take(2 * PIPE_BYTES as u64).read_to_end(&mut stream.bytes);
        let samples: Vec<_> = stream.bytes.as_chunks().0.iter().map(|pair| i16::from_le_bytes(*pair)).collect();
        stream.bytes.drain(..samples.len() * 2);
        if !samples.is_empty() {
            (stream.heard, self.problem) = (now, None);
        }
        if !outcome.is_err_and(|error| error.kind() == ErrorKind::WouldBlock) || now - stream.heard > STUCK {
            self.fail("the sound server sends nothing; nisse keeps trying", now);
        }
        samples
    }

    fn fail(&mut self, why: &str, now: Instant) {
        if self.stream.take().is_some_and(|stream| stream.heard - stream.began >= STEADY) {
            self.retry = FIRST_RETRY;
        }
        self.not_before = Some(now + self.retry);
        self.retry = (self.retry * 2).min(LONGEST_RETRY);
        self.problem = Some(format!("cannot record the {}: {why}", self.name));
    }
}

impl Stream {
    fn start(name: &str, device: &str, crew: &Crew, now: Instant) -> io::Result<Self> {
        let (pipe, their_end) = io::pipe()?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        // A user may be out of pipe space, and the usual size still holds two seconds.
        if let Err(error) = rustix::pipe::fcntl_setpipe_size(&pipe, PIPE_BYTES) {
            tracing::warn!(%error, "cannot widen the pipe for sound");
        }
        let mut parec = nisse_sense::sound_client("parec")?;
        parec.args(["--raw", "--format=s16le", "--channels=1"]).args([
            format!("--rate={RATE}"),
            format!("--latency-msec={}", LATENCY.as_millis()),
            format!("--stream-name=nisse capture: {name}"),
            format!("--device={device}"),
        ]);
        // For a device that has gone PipeWire would give the default source, and the microphone would pass for the
        // speakers.
        parec.arg("--property=node.dont-reconnect=true");
        parec.stdin(Stdio::null()).stdout(their_end).stderr(Stdio::null());
        Ok(Self { _parec: crew.spawn(parec, OnYield::End)?, pipe, bytes: Vec::new(), began: now, heard: now })
    }
}
