//! Picks the backend that can tell this desktop's windows.

use std::convert::Infallible;

use tokio::sync::watch;
use zbus::Connection;

use super::cosmic::Cosmic;
use super::gnome::Gnome;
use super::kde::Kde;
use super::report::Listing;
use super::wlroots::Wlroots;
use super::x11::X11;
use super::{Seen, WindowSource, overview};
use crate::error::{TIMEOUT, within};
use crate::server::Server;
use crate::{Error, bus};

const SILENT: Error = Error::Unsupported("this Wayland desktop does not tell other programs which windows are open");

pub(super) enum Desktop {
    /// With the session bus, on which GNOME or Plasma may tell of an overview.
    X11(X11, Option<Connection>),
    Wlroots(Box<Wlroots>),
    Gnome(Gnome),
    Kde(Box<Kde>),
    Cosmic(Box<Cosmic>),
}

impl Desktop {
    /// The error is worded for the owner.
    pub async fn find() -> Result<Self, Error> {
        let bus = within(TIMEOUT, bus::session()).await;
        let bus = bus.inspect_err(|error| tracing::debug!(%error, "no session bus")).ok();
        if let Some(bus) = &bus
            && let Some(gnome) = Gnome::with_extension(bus).await
        {
            return Ok(Self::Gnome(gnome));
        }
        let socket = match Server::find(bus.as_ref()).await? {
            Server::X11(display) => return Ok(Self::X11(within(TIMEOUT, X11::new(display)).await?, bus)),
            Server::Wayland(socket) => socket,
        };
        if let Some(wlroots) = within(TIMEOUT, Wlroots::connect(&socket)).await? {
            return Ok(Self::Wlroots(Box::new(wlroots)));
        }
        if let Some(cosmic) = within(TIMEOUT, Cosmic::connect(&socket)).await? {
            return Ok(Self::Cosmic(Box::new(cosmic)));
        }
        let bus = bus.ok_or(SILENT)?;
        if let Some(kde) = within(TIMEOUT, Kde::connect(&bus)).await? {
            return Ok(Self::Kde(Box::new(kde)));
        }
        Gnome::without_extension(&bus).await?.map(Self::Gnome).ok_or(SILENT)
    }

    pub fn source(&self) -> WindowSource {
        match self {
            Self::X11(..) => WindowSource::X11,
            Self::Wlroots(_) => WindowSource::Wlroots,
            Self::Gnome(_) => WindowSource::Gnome,
            Self::Kde(_) => WindowSource::Kde,
            Self::Cosmic(_) => WindowSource::Cosmic,
        }
    }

    pub async fn look(self) -> Result<Listing, Error> {
        match self {
            Self::X11(x11, bus) => {
                let report = Listing::of(within(TIMEOUT, x11.look()).await?);
                let Some(bus) = bus else { return Ok(report) };
                Ok(report.with_overview(overview::is_open(&bus).await))
            }
            Self::Wlroots(wlroots) => Ok(Listing::of(wlroots.look().await)),
            Self::Gnome(gnome) => gnome.look().await,
            Self::Kde(kde) => kde.look().await,
            Self::Cosmic(cosmic) => Ok(Listing::of(cosmic.seen())),
        }
    }

    /// Reports the windows now and at each change, until the desktop is lost.
    pub async fn follow(self, closely: bool, report: impl FnMut(Vec<Seen>)) -> Error {
        let Err(error) = match self {
            Self::X11(_, Some(_)) | Self::Kde(_) if closely => self.follow_with_overview(report).await,
            _ => self.follow_windows(closely, report).await,
        };
        error
    }

    async fn follow_windows(self, closely: bool, report: impl FnMut(Vec<Seen>)) -> Result<Infallible, Error> {
        match self {
            Self::X11(x11, _) => x11.follow(closely, report).await,
            Self::Wlroots(wlroots) => wlroots.follow(closely, report).await,
            Self::Gnome(gnome) => gnome.follow(closely, report).await,
            Self::Kde(kde) => kde.follow(report).await,
            Self::Cosmic(cosmic) => cosmic.follow(report).await,
        }
    }

    async fn follow_with_overview(self, report: impl FnMut(Vec<Seen>)) -> Result<Infallible, Error> {
        let bus = within(TIMEOUT, bus::session()).await?;
        if !overview::is_possible(&bus).await {
            return self.follow_windows(true, report).await;
        }
        let (sender, windows) = watch::channel(Vec::new());
        tokio::select! {
            lost = self.follow_windows(true, |seen| drop(sender.send_replace(seen))) => lost,
            lost = overview::correct(&bus, windows, report) => lost,
        }
    }
}
