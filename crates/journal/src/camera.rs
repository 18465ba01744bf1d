//! The worker that sees the screen. The picture and the titles of excluded windows never leave it.

use std::ffi::OsString;
use std::io;

use nisse_privacy::{Excluded, REDACTED, redact_recognised, without_titles};
use nisse_read::{Fingerprint, Options, Screen, Trouble};
use nisse_sense::Desk;
use nisse_settings::Privacy;
use nisse_store::Doing;
use serde::{Deserialize, Serialize};

use crate::scene::{Picture, Scene, exclusions, may_read, wanted, without_forgetting};
use crate::window_text::allowed;

#[derive(Serialize, Deserialize)]
pub(crate) enum Job {
    /// Looks at the windows, and if it says so asks the focused one for its text.
    Look(Privacy, bool),
    /// Takes as much of a picture as a look has allowed.
    Capture(Privacy, Scene),
    /// Reads that picture, or a saved one. After this the worker can do nothing else.
    Read { file: Option<OsString>, privacy: Privacy, ocr: Options, small_copy: bool, hurry: bool },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Answer {
    /// With the redacted text of the focused window, if its program tells all of that.
    Seen(Scene, Option<String>),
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
            Job::Look(privacy, with_text) => runtime()?.block_on(async {
                let (scene, desk) = self.look(&privacy).await;
                let text = if with_text && scene.activity.doing == Doing::Window {
                    told_text(&privacy, &desk).await
                } else {
                    None
                };
                Ok(Answer::Seen(scene, text))
            }),
            Job::Capture(privacy, before) => runtime()?.block_on(self.capture(&privacy, &before)),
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

    async fn look(&mut self, privacy: &Privacy) -> (Scene, Desk) {
        let desk = nisse_sense::look_at_programs(privacy.accessibility).await;
        for window in &desk.windows {
            let excluded = window.judged_by(&exclusions(privacy));
            self.excluded_titles.extend(excluded.map(|_| window.title.clone()));
            self.private_window_open |= excluded == Some(Excluded::Private);
        }
        let scene = match nisse_sense::is_locked().await {
            true => Scene {
                activity: Doing::Locked.into(),
                others: Vec::new(),
                withheld: true,
                picture: Picture::Nothing,
                unknown: None,
            },
            false => Scene::of(&desk, privacy),
        };
        (scene, desk)
    }

    async fn capture(&mut self, privacy: &Privacy, before: &Scene) -> Result<Answer, Failure> {
        let window = match before.picture {
            Picture::WindowIfPossible | Picture::Window => nisse_sense::window_screenshot().await?,
            Picture::Screen | Picture::Nothing => None,
        };
        let (shot, shows) = match window {
            Some(window) => (window, Picture::Window),
            None if before.picture < Picture::Window => (nisse_sense::screenshot().await?, Picture::WindowIfPossible),
            None => return Ok(Answer::Withheld),
        };
        let (after, _) = self.look(privacy).await;
        let has_moved = shows == Picture::Window && after.activity.app_id != before.activity.app_id;
        if after.picture > shows || has_moved || after.unknown.is_some() {
            return Ok(Answer::Withheld);
        }
        let screen = Screen::from_rgb(shot.width, shot.height, shot.rgb, shot.scale).map_err(Failure::Unread)?;
        Ok(Answer::Taken(self.screen.insert(screen).fingerprint()))
    }
}

/// A browser that answers is taken at its word even when it tells nothing, as a picture would show its other tabs.
async fn told_text(privacy: &Privacy, desk: &Desk) -> Option<String> {
    let window = desk.focused()?;
    let mut told = None;
    if let Some(wanted) = wanted(desk, privacy) {
        let shown = wanted.read().await.inspect_err(|error| tracing::debug!(%error, "the window cannot be read"));
        told = shown.ok().flatten().filter(|shown| shown.is_whole).and_then(|shown| allowed(privacy, window, &shown));
    }
    told.map(|(_, text)| text).or_else(|| (!window.evidence.is_empty() && may_read(privacy, window)).then(String::new))
}
