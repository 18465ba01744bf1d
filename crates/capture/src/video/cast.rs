//! The right to see the monitors.

use std::io::ErrorKind;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};

use nisse_sense::{Feed, Layout, Monitor, Screencast, desktop_environment};
use nisse_settings::{Capture, Paths};
use nisse_work::Crew;

use super::consent::{Connectors, Consent};
use super::names::{name_streams, plain};
use super::pipeline::{MUTTER_RATE, Pipeline, Restart, Source};
use super::writer::RunningPipeline;
use super::{Error, Film, Stream};

/// The monitors as they were when it was opened. Dropping it ends the share.
pub struct Cast {
    layout: Layout,
    /// X11 needs none.
    share: Option<Arc<Screencast>>,
    streams: Vec<Stream>,
    pipeline: Pipeline,
    /// Those of the latest film.
    cameras: Mutex<Vec<RunningPipeline>>,
}

impl Cast {
    /// May wait without limit for the owner's consent. Dropping the future withdraws the question.
    pub async fn open(paths: &Paths, settings: &Capture) -> Result<Self, Error> {
        let no_monitors = |why: &dyn std::fmt::Display| Error::Failed(format!("cannot find the monitors: {why}"));
        let layout = Layout::now().await.map_err(|error| no_monitors(&error))?;
        let monitors = &layout.monitors;
        if monitors.is_empty() {
            return Err(no_monitors(&"none is switched on"));
        }
        let share = if layout.is_x11 { None } else { Some(share(paths, monitors, settings.draw_cursor).await?) };
        let whole = |monitor: &Monitor| Feed { node: 0, position: Some(monitor.position), size: Some(monitor.size) };
        let feeds = share.as_ref().map_or_else(|| monitors.iter().map(whole).collect(), |share| share.feeds.clone());
        let environment = desktop_environment().await;
        let pipeline = Pipeline {
            framerate: settings.framerate,
            draw_cursor: settings.draw_cursor,
            from_gpu: layout.shares_gpu_buffers,
            environment,
        };
        Ok(Self {
            streams: name_streams(&feeds, monitors),
            layout,
            share: share.map(Arc::new),
            pipeline,
            cameras: Mutex::default(),
        })
    }

    /// Whether another can be opened without asking the owner.
    pub fn is_remembered(&self) -> bool {
        self.share.as_ref().is_none_or(|share| share.token.is_some())
    }

    /// Returns once the share was closed or the monitors changed. Cancel-safe.
    pub async fn ended(&self) {
        let Some(share) = &self.share else { return self.layout.changed().await };
        tokio::select! {
            () = self.layout.changed() => {}
            () = share.closed() => {}
        }
    }

    /// Starts recording each monitor into a folder that holds no video yet.
    ///
    /// This takes over from the film before, which gets no more frames and still has to be finished or cut.
    pub async fn film(&self, folder: &Path, crew: &Crew) -> Result<Film, Error> {
        let commands = self.commands().await?;
        // A compositor sends a still screen only when its stream starts, so a second reader would get no frame.
        let mut cameras = self.cameras.lock().unwrap_or_else(PoisonError::into_inner);
        cameras.drain(..).for_each(|camera| camera.stop());
        let film = Film::start(folder, crew, self.streams.clone(), commands)?;
        cameras.extend(film.cameras());
        Ok(film)
    }

    /// The fewer frames the compositor copies, the less it is slowed.
    fn offered_rate(&self, feed: &Feed) -> u32 {
        let wanted = self.pipeline.framerate.max(1);
        let is_at_origin = self.layout.monitors.len() == 1 || feed.position == Some((0, 0));
        if self.layout.is_mutter && !is_at_origin { wanted.max(MUTTER_RATE) } else { wanted }
    }

    /// One for each monitor.
    async fn commands(&self) -> Result<Vec<(Command, Option<Restart>)>, Error> {
        let Some(share) = &self.share else {
            let sources = self.layout.monitors.iter().cloned().map(Source::X11);
            return Ok(sources.map(|source| (self.pipeline.command(source), None)).collect());
        };
        let mut commands = Vec::new();
        for feed in &share.feeds {
            let (node, remote, offered_rate) = (feed.node, share.remote().await?, Some(self.offered_rate(feed)));
            let restart = Restart { share: Arc::downgrade(share), node, pipeline: self.pipeline.clone() };
            commands.push((self.pipeline.command(Source::PipeWire { node, remote, offered_rate }), Some(restart)));
        }
        Ok(commands)
    }
}

/// Its socket is there, and nobody listens.
fn pipewire_has_crashed() -> bool {
    let socket = std::env::var_os("XDG_RUNTIME_DIR").map(|folder| Path::new(&folder).join("pipewire-0"));
    socket
        .is_some_and(|socket| UnixStream::connect(socket).is_err_and(|why| why.kind() == ErrorKind::ConnectionRefused))
}

async fn share(paths: &Paths, monitors: &[Monitor], draw_cursor: bool) -> Result<Screencast, Error> {
    // The attempt would use up the token, and the desktop would then wait for the owner's answer.
    if pipewire_has_crashed() {
        return Err(Error::Failed("PipeWire is not running".to_owned()));
    }
    let file = paths.screencast_consent();
    let save = |consent: &Consent| {
        let saved = paths.create().and_then(|()| consent.save(&file));
        saved.map_err(|error| Error::Failed(format!("cannot save the consent in {}: {error}", file.display())))
    };
    let present: Connectors = monitors.iter().map(|monitor| plain(&monitor.connector)).collect();
    let mut consent = Consent::load(&file);
    let token = consent.token(&present);
    let has_news = consent.offer(&present);
    // Before asking, so that whatever becomes of the question, a new monitor brings it only once.
    save(&consent)?;
    // Asking without the token keeps it for the old monitors, should the answer be no.
    let wider = if has_news && token.is_some() { Screencast::start(None, draw_cursor).await.ok() } else { None };
    let (share, used) = match wider {
        Some(share) => (share, None),
        None => match Screencast::start(token.as_deref(), draw_cursor).await {
            Err(nisse_sense::Error::PortalFailed) if token.is_none() => return Err(Error::Unanswered),
            share => (share?, token),
        },
    };
    let shared = name_streams(&share.feeds, monitors).into_iter().map(|stream| stream.connector);
    consent.grant(used.as_deref(), share.token.clone(), shared.filter(|name| present.contains(name)).collect());
    save(&consent)?;
    Ok(share)
}
