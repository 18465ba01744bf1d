//! The recorder's handle on the thread that listens.

use std::io::{self, PipeWriter, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use nisse_sense::Sound;
use nisse_work::Crew;
use tokio::sync::{mpsc, oneshot, watch};

use super::listener::Listener;

/// How the open segment's audio is doing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// How many of its five-second chunks hold sound.
    pub threshold_hits: u32,
    /// Whether it would be kept if it ended now.
    pub will_save: bool,
    /// Why sound is being lost, for the owner to read.
    pub problem: Option<String>,
}

pub(super) enum Order {
    ListenTo(Sound),
    Begin { folder: PathBuf, split: bool },
    End,
}

pub(super) type Request = (Order, oneshot::Sender<io::Result<()>>);

/// Records the microphone and the speakers. No device is open but between [`begin`](Self::begin) and
/// [`end`](Self::end). Dropping it closes the files and ends its children.
pub struct AudioRecorder {
    requests: mpsc::Sender<Request>,
    progress: watch::Receiver<Progress>,
    /// A byte on the pipe announces a request, and closing it ends the thread.
    thread: Option<(PipeWriter, JoinHandle<()>)>,
}

impl AudioRecorder {
    /// Starts the thread. Its children will belong to `crew`, which must never be frozen.
    pub fn open(crew: Crew) -> io::Result<Self> {
        let ((bell, ringer), (requests, inbox)) = (io::pipe()?, mpsc::channel(1));
        let (report, progress) = watch::channel(Progress::default());
        let listen = move || Listener::new(crew, report).serve(&bell, inbox);
        let thread = thread::Builder::new().name("audio".to_owned()).spawn(listen)?;
        Ok(Self { requests, progress, thread: Some((ringer, thread)) })
    }

    /// Names the devices to record, until others are named. An open segment goes on with the new ones.
    pub async fn listen_to(&self, sound: &Sound) {
        // It fails only if the thread has gone, which `progress` tells.
        let _ = self.ask(Order::ListenTo(sound.clone())).await;
    }

    /// From now on sound goes to `folder`: in one stereo file, or if `split` in one file for each side.
    ///
    /// On return the files of the folder before are whole, or removed if they were silent, and no sample is lost
    /// between. That means waiting for the sound that is on its way: about a quarter of a second, and one at most.
    /// The new files are begun even if the old ones could not be finished.
    pub async fn begin(&self, folder: &Path, split: bool) -> io::Result<()> {
        self.ask(Order::Begin { folder: folder.to_owned(), split }).await
    }

    /// Finishes the files as [`begin`](Self::begin) does, and lets go of the devices.
    pub async fn end(&self) -> io::Result<()> {
        self.ask(Order::End).await
    }

    /// How the open segment is doing.
    pub fn progress(&self) -> Progress {
        match self.progress.has_changed() {
            Ok(_) => self.progress.borrow().clone(),
            Err(_) => Progress { problem: Some(gone().to_string()), ..Progress::default() },
        }
    }

    async fn ask(&self, order: Order) -> io::Result<()> {
        let (reply, answer) = oneshot::channel();
        self.requests.send((order, reply)).await.map_err(|_| gone())?;
        let mut ringer = &self.thread.as_ref().ok_or_else(gone)?.0;
        ringer.write_all(&[0])?;
        answer.await.map_err(|_| gone())?
    }
}

impl Drop for AudioRecorder {
    fn drop(&mut self) {
        if let Some((ringer, thread)) = self.thread.take() {
            drop(ringer);
            let _ = thread.join();
        }
    }
}

fn gone() -> io::Error {
    io::Error::other("the audio recorder has crashed; restart nisse")
}
