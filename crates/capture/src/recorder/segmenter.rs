//! Begins and ends segments. The next begins before the last has ended, so that nothing falls between them.

use std::time::Duration;

use nisse_sense::Sound;
use nisse_settings::Paths;
use nisse_store::{LocalTime, Store};
use nisse_work::{Crew, Priority};
use tokio::sync::watch;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::Instant;

use super::plan::Plan;
use super::screen::Sight;
use super::share::Share;
use super::video_task::VideoTask;
use crate::audio::{AudioRecorder, Progress};
use crate::draft::Draft;
use crate::shelf::Shelf;

/// The open segment.
pub(super) struct OpenSegment {
    pub draft: Draft,
    pub plan: Plan,
    pub began: Instant,
    pub video_task: Option<VideoTask>,
}

pub(super) struct Segmenter {
    paths: Paths,
    crew: Crew,
    pub open: Option<OpenSegment>,
    /// With what they were last told to listen to.
    audio_recorder: Option<(AudioRecorder, Sound)>,
    /// Segments on their way to the shelf. Each says whether it held anything.
    pub closing: JoinSet<Result<bool, Fault>>,
}

impl Segmenter {
    pub fn new(paths: Paths) -> Self {
        Self { paths, crew: Crew::new(Priority::Normal), open: None, audio_recorder: None, closing: JoinSet::new() }
    }

    pub fn progress(&self) -> Option<Progress> {
        self.audio_recorder.as_ref().map(|(audio_recorder, _)| audio_recorder.progress())
    }

    /// Follows a change of device within the segment.
    pub async fn listen_to(&mut self, sound: &Sound) {
        if let Some((audio_recorder, known)) = self.audio_recorder.as_mut().filter(|(_, known)| known != sound) {
            audio_recorder.listen_to(sound).await;
            known.clone_from(sound);
        }
    }

    /// Ends the open segment, and begins the next.
    pub async fn begin(
        &mut self,
        (plan, stream, sound): (Plan, &str, &Sound),
        share: &mut Share,
        sight: watch::Receiver<Sight>,
    ) -> Result<(), Fault> {
        let (began, draft) = (Instant::now(), Draft::begin(&Shelf::new(&self.paths), stream, LocalTime::now()));
        let mut take =
            OpenSegment { draft: draft.map_err(|error| Fault::Shelf(error.into()))?, plan, began, video_task: None };
        let folder = take.draft.folder.clone();
        if let Some(cast) = share.cast().filter(|_| plan.video) {
            match cast.film(&folder, &self.crew).await {
                Ok(film) => take.video_task = Some(VideoTask::roll(film, sight)),
                Err(why) => {
                    share.lose(why.to_string());
                    take.plan.video = false;
                }
            }
        }
        let mut last = self.open.replace(take);
        last.iter_mut().flat_map(|last| &mut last.video_task).for_each(VideoTask::stop);
        let heard = async {
            if !plan.audio {
                return self.stop_listening().await;
            }
            if self.audio_recorder.is_none() {
                self.audio_recorder = Some((AudioRecorder::open(self.crew.clone())?, Sound::default()));
            }
            self.listen_to(sound).await;
            match &mut self.audio_recorder {
                Some((audio_recorder, _)) => audio_recorder.begin(&folder, plan.split).await,
                None => Ok(()),
            }
        };
        let heard = heard.await;
        self.shelve(last, began);
        heard.map_err(Fault::Listening)
    }

    /// Ends the open segment, if there is one.
    pub async fn end(&mut self) -> Result<(), Fault> {
        let (mut last, now) = (self.open.take(), Instant::now());
        last.iter_mut().flat_map(|last| &mut last.video_task).for_each(VideoTask::stop);
        let heard = self.stop_listening().await;
        self.shelve(last, now);
        heard.map_err(Fault::Finishing)
    }

    async fn stop_listening(&mut self) -> std::io::Result<()> {
        match self.audio_recorder.take() {
            Some((audio_recorder, _)) => audio_recorder.end().await,
            None => Ok(()),
        }
    }

    fn shelve(&mut self, take: Option<OpenSegment>, ended: Instant) {
        let Some(OpenSegment { draft, began, video_task, .. }) = take else { return };
        let (length, database): (Duration, _) = (ended - began, self.paths.database());
        self.closing.spawn_local(async move {
            if let Some(mut video_task) = video_task {
                video_task.ended().await;
                if video_task.is_torn {
                    // It stays open, for recovery to mend once there is room.
                    return Err(Fault::DiskFull);
                }
            }
            let shelved = spawn_blocking(move || draft.finish(length, || Store::open(&database))).await;
            shelved?.map_err(|error| Fault::Shelf(error.into()))
        });
    }
}

/// Why a segment could not be begun or ended.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Shelf(Box<dyn std::error::Error + Send + Sync>),
    #[error("cannot record the sound: {0}")]
    Listening(std::io::Error),
    #[error("cannot finish the sound: {0}")]
    Finishing(std::io::Error),
    #[error("the disk is full")]
    DiskFull,
    #[error(transparent)]
    Panic(#[from] tokio::task::JoinError),
}
