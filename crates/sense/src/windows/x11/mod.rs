//! X11: the window manager's EWMH properties, and the events that announce their changes.

mod unlisted;

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

use x11rb_protocol::protocol::xproto::{
    self, Atom, AtomEnum, ChangeWindowAttributesAux, ChangeWindowAttributesRequest, EventMask,
    GetWindowAttributesRequest, MapState, PropertyNotifyEvent, Window,
};
use x11rb_protocol::x11_utils::TryParse;

use super::Seen;
use crate::Error;
use crate::error::{TIMEOUT, within};
use crate::x11::{CORE, Display};

const NOT_APPS: [&str; 5] = ["DESKTOP", "DOCK", "TOOLTIP", "NOTIFICATION", "DND"];
const ICONIC: u32 = 3;

pub(super) struct X11 {
    display: Display,
    atoms: Atoms,
    /// Every window that is followed; `None` for one that is not an app's.
    windows: BTreeMap<Window, Option<Seen>>,
    active: Option<Window>,
}

struct Atoms {
    client_list: Atom,
    active: Atom,
    name: Atom,
    pid: Atom,
    kind: Atom,
    state: Atom,
    shaded: Atom,
    fullscreen: Atom,
    wm_state: Atom,
    not_apps: Vec<Atom>,
}

/// What has to be read again.
#[derive(Default)]
struct Stale {
    list: bool,
    visibility: bool,
    windows: BTreeSet<Window>,
}

impl X11 {
    pub async fn new(mut display: Display) -> Result<Self, Error> {
        let mut atoms = Atoms {
            client_list: display.atom("_NET_CLIENT_LIST").await?,
            active: display.atom("_NET_ACTIVE_WINDOW").await?,
            name: display.atom("_NET_WM_NAME").await?,
            pid: display.atom("_NET_WM_PID").await?,
            kind: display.atom("_NET_WM_WINDOW_TYPE").await?,
            state: display.atom("_NET_WM_STATE").await?,
            shaded: display.atom("_NET_WM_STATE_SHADED").await?,
            fullscreen: display.atom("_NET_WM_STATE_FULLSCREEN").await?,
            wm_state: display.atom("WM_STATE").await?,
            not_apps: Vec::new(),
        };
        for kind in NOT_APPS {
            atoms.not_apps.push(display.atom(&format!("_NET_WM_WINDOW_TYPE_{kind}")).await?);
        }
        Ok(Self { display, atoms, windows: BTreeMap::new(), active: None })
    }

    pub async fn look(mut self) -> Result<Vec<Seen>, Error> {
        self.refresh(Stale { list: true, ..Stale::default() }).await?;
        let unlisted = self.unlisted().await?;
        Ok([self.seen(), unlisted].concat())
    }

    pub async fn follow(mut self, closely: bool, mut report: impl FnMut(Vec<Seen>)) -> Result<Infallible, Error> {
        // Some window managers hide a window by unmapping its frame, which is the root's child.
        self.subscribe(self.display.root, EventMask::SUBSTRUCTURE_NOTIFY).await?;
        let mut stale = Stale { list: true, ..Stale::default() };
        loop {
            within(TIMEOUT, self.refresh(std::mem::take(&mut stale))).await?;
            let unlisted = if closely { within(TIMEOUT, self.unlisted()).await? } else { Vec::new() };
            report([self.seen(), unlisted].concat());
            if std::mem::take(&mut self.display.missed_events) {
                stale = Stale { list: true, visibility: false, windows: self.windows.keys().copied().collect() };
            }
            while let Some(event) = self.display.queued_event() {
                self.note(&event, &mut stale);
            }
            while !stale.list && !stale.visibility && stale.windows.is_empty() {
                let event = self.display.any_event().await?;
                self.note(&event, &mut stale);
            }
        }
    }

    fn note(&self, event: &[u8], stale: &mut Stale) {
        let Atoms { client_list, active, name, kind, state, wm_state, .. } = self.atoms;
        let read = [name, kind, state, wm_state, AtomEnum::WM_NAME.into(), AtomEnum::WM_CLASS.into()];
        match (event[0], PropertyNotifyEvent::try_parse(event)) {
            (xproto::MAP_NOTIFY_EVENT | xproto::UNMAP_NOTIFY_EVENT, _) => stale.visibility = true,
            (xproto::PROPERTY_NOTIFY_EVENT, Ok((changed, _))) => {
                stale.list |= [client_list, active].contains(&changed.atom);
                if read.contains(&changed.atom) && self.windows.contains_key(&changed.window) {
                    stale.windows.insert(changed.window);
                }
            }
            _ => {}
        }
    }

    async fn refresh(&mut self, mut stale: Stale) -> Result<(), Error> {
        if stale.list {
            let listed = self.display.numbers(self.display.root, self.atoms.client_list).await?;
            self.active = self.display.numbers(self.display.root, self.atoms.active).await?.first().copied();
            self.windows.retain(|window, _| listed.contains(window));
            stale.windows.retain(|window| listed.contains(window));
            for window in listed {
                if !self.windows.contains_key(&window) {
                    self.subscribe(window, EventMask::STRUCTURE_NOTIFY).await?;
                    stale.windows.insert(window);
                }
            }
        }
        if stale.visibility {
            for window in self.windows.keys().copied().collect::<Vec<_>>() {
                let visible = self.is_visible(window).await?;
                if let Some(Some(seen)) = self.windows.get_mut(&window) {
                    seen.visible = visible.unwrap_or(false);
                }
            }
        }
        for window in stale.windows {
            let seen = self.read(window).await?;
            self.windows.insert(window, seen);
        }
        Ok(())
    }

    fn seen(&self) -> Vec<Seen> {
        let with_focus = |(&window, seen): (&Window, &Option<Seen>)| {
            Some(Seen { focused: self.active == Some(window), ..seen.clone()? })
        };
        self.windows.iter().filter_map(with_focus).collect()
    }

    async fn subscribe(&mut self, window: Window, structure: EventMask) -> Result<(), Error> {
        let events = ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE | structure);
        let value_list = std::borrow::Cow::Owned(events);
        self.display.send(CORE, ChangeWindowAttributesRequest { window, value_list }).await
    }

    /// `None` for a window that is gone, or not an app's.
    async fn read(&mut self, window: Window) -> Result<Option<Seen>, Error> {
        let kinds = self.display.numbers(window, self.atoms.kind).await?;
        if kinds.iter().any(|kind| self.atoms.not_apps.contains(kind)) {
            return Ok(None);
        }
        let instance_and_class = self.display.text(window, AtomEnum::WM_CLASS.into()).await?;
        let app_id = instance_and_class.split('\0').take(2).filter(|name| !name.is_empty()).last();
        let app_id = app_id.unwrap_or_default().to_owned();
        let mut title = self.display.text(window, self.atoms.name).await?;
        if title.is_empty() {
            title = self.display.text(window, AtomEnum::WM_NAME.into()).await?;
        }
        let fullscreen = self.display.numbers(window, self.atoms.state).await?.contains(&self.atoms.fullscreen);
        let pid = self.display.numbers(window, self.atoms.pid).await?.first().map_or(0, |pid| i64::from(*pid));
        Ok(self.is_visible(window).await?.map(|visible| Seen {
            app_id,
            title,
            focused: false,
            visible,
            fullscreen,
            pid,
        }))
    }

    /// `None` for a window that is gone. The workspace's number would not do: a tiling window manager shows several
    /// at once. Compositors keep hidden windows mapped, but mark them iconic. A shaded window still shows its title.
    async fn is_visible(&mut self, window: Window) -> Result<Option<bool>, Error> {
        let shaded = self.display.numbers(window, self.atoms.state).await?.contains(&self.atoms.shaded);
        let iconic = self.display.numbers(window, self.atoms.wm_state).await?.first() == Some(&ICONIC);
        let attributes = self.display.ask_about_window(CORE, GetWindowAttributesRequest { window }).await?;
        Ok(attributes.map(|attributes| shaded || (attributes.map_state == MapState::VIEWABLE && !iconic)))
    }
}
