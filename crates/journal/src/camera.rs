//! The worker that sees the screen. The picture and the titles of excluded windows never leave it.

use std::ffi::OsString;
use std::io;

use nisse_privacy::{Excluded, REDACTED, redact_recognised, without_titles};
use nisse_read::{Fingerprint, Options, Screen, Trouble};
use nisse_settings::Privacy;
use nisse_store::Doing;
use serde::{Deserialize, Serialize};

use crate::scene::{Scene, exclusions, judge, without_forgetting};

#[derive(Serialize, Deserialize)]
pub(crate) enum Job {
    Look(Privacy),
    /// Takes a picture, after a look that allowed one.
    Capture(Privacy),
    /// Reads that picture, or a saved one. After this the worker can do nothing else.
    Read {
        file: Option<OsString>,
        privacy: Privacy,
        ocr: Options,
        small_copy: bool,
        hurry: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Answer {
    Seen(Scene),
    Taken(Fingerprint),
    /// An excluded window came into view, or is in the saved picture.
    Withheld,
    /// The redacted text, and a small JPEG if one was wanted and shows nothing that the text may not hold.
    Read(String, Option<Vec<u8>>),
    Failed(String),
}

#[derive(Default)]
struct Camera {
    screen: Option<Screen>,
    excluded_titles: Vec<String>,
    /// Its title may be in a taskbar, where OCR may have missed it.
    private_window_open: bool,
}

/// Answers the journal's jobs on standard input until it ends. This is the whole life of a worker process.
pub fn serve_camera() -> io::Result<()> {
    // A core dump would put the picture on a disk.
    nisse_work::forbid_core_dumps()?;
    let mut camera = Camera::default();
    nisse_work::serve(|job| camera.work(job).unwrap_or_else(|failure| Answer::Failed(failure.to_string())))
}

/// Why the camera could not do a job.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    System(#[from] io::Error),
    #[error(transparent)]
    Desktop(#[from] nisse_sense::Error),
    #[error("{}", explain(.0))]
    Unread(Trouble),
    #[error("no picture was taken")]
    NoPicture,
}

fn explain(trouble: &Trouble) -> &str {
    match trouble {
        Trouble::Encrypted => "it is encrypted",
        Trouble::Damaged(cause) | Trouble::TooLarge(cause) | Trouble::NoOcr(cause) => cause,
    }
}

impl Camera {
    fn work(&mut self, job: Job) -> Result<Answer, Failure> {
        let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
        match job {
            Job::Look(privacy) => Ok(Answer::Seen(runtime()?.block_on(self.look(&privacy)))),
            Job::Capture(privacy) => runtime()?.block_on(self.capture(&privacy)),
            Job::Read { file, privacy, ocr, small_copy, hurry } => {
                if !hurry {
                    nisse_work::step_back();
                }
                nisse_work::confine()?;
                let screen = match &file {
                    Some(file) => Screen::open(file.as_ref()).map_err(Failure::Unread)?,
                    None => self.screen.take().ok_or(Failure::NoPicture)?,
                };
                let seen = screen.text(&ocr).map_err(Failure::Unread)?;
                let rules = exclusions(&privacy);
                // Nothing tells which windows a saved picture shows, but for its own text.
                if file.is_some() && seen.lines().any(|line| rules.fits_a_title(line) || rules.names_an_app(line)) {
                    return Ok(Answer::Withheld);
                }
                let redacted = redact_recognised(&seen);
                let text = without_titles(&redacted, &self.excluded_titles);
                let text = text
                    .lines()
                    .filter(|line| !rules.fits_a_title(line))
                    .map(without_forgetting)
                    .collect::<Vec<_>>()
                    .join("\n");
                let innocent = !self.private_window_open && !text.contains(REDACTED) && text == redacted.trim_end();
                Ok(Answer::Read(text, (small_copy && innocent).then(|| screen.thumbnail())))
            }
        }
    }

    async fn look(&mut self, privacy: &Privacy) -> Scene {
        let desk = nisse_sense::look_at_windows().await;
        for window in &desk.windows {
            let excluded = judge(privacy, window);
            self.excluded_titles.extend(excluded.map(|_| window.title.clone()));
            self.private_window_open |= excluded == Some(Excluded::Private);
        }
        match nisse_sense::is_locked().await {
            true => Scene { activity: Doing::Locked.into(), others: Vec::new(), withheld: true, unknown: None },
            false => Scene::of(&desk, privacy),
        }
    }

    async fn capture(&mut self, privacy: &Privacy) -> Result<Answer, Failure> {
        let shot = nisse_sense::screenshot().await?;
        let after = self.look(privacy).await;
        if after.withheld || after.unknown.is_some() {
            return Ok(Answer::Withheld);
        }
        let screen = Screen::from_rgb(shot.width, shot.height, shot.rgb, shot.scale).map_err(Failure::Unread)?;
        Ok(Answer::Taken(self.screen.insert(screen).fingerprint()))
    }
}
