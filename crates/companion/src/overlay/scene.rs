//! Joins the guest and the desktop: pictures one way, and the owner's input the other.

use std::ops::ControlFlow;
use std::time::Instant;

use x11rb::protocol::Event;
use x11rb::protocol::xproto::NotifyMode;

use super::cutout::Cutout;
use super::display::Display;
use super::held_input::{HeldInput, KeyAction, keysym};
use super::link::{Link, News};
use super::pane::Pane;
use super::picture::{Picture, Rect};
use super::rfb::{Change, Cursor, Request, Size};
use super::view::View;
use crate::stage::screen::x11::Fallible;

/// More changed rectangles than this are drawn as one.
const MAX_PARTS: usize = 32;

pub(super) struct Scene<'a> {
    display: &'a Display,
    link: Option<Link>,
    picture: Picture,
    /// None until pixels have come for a screen of this size.
    cutout: Option<Cutout>,
    cursor: Option<Cursor>,
    pane: Option<Pane<'a>>,
    held_input: HeldInput,
    /// Releases that the guest may have missed, for the next link.
    owed: Vec<Request>,
    locked: bool,
}

impl<'a> Scene<'a> {
    pub fn new(display: &'a Display, locked: bool) -> Self {
        let (picture, held_input, owed) = Default::default();
        Self { display, link: None, picture, cutout: None, cursor: None, pane: None, held_input, owed, locked }
    }

    pub fn hear(&mut self, news: News) -> Fallible<()> {
        match news {
            News::Joined(link, size) => {
                link.send(self.owed.drain(..));
                self.link = Some(link);
                self.update(vec![Change::Resize(size)])
            }
            News::Update(changes) => self.update(changes),
            News::Lost => {
                self.owed = self.held_input.leave();
                self.send(self.owed.clone());
                (self.link, self.picture, self.cutout, self.cursor) = Default::default();
                self.arrange()
            }
        }
    }

    /// Nothing is shown on a locked screen, where a new window could come above the locker's.
    pub fn set_locked(&mut self, locked: bool) -> Fallible<()> {
        self.locked = locked;
        self.arrange()
    }

    pub fn follow_up(&mut self, now: Instant) -> Fallible<Option<Instant>> {
        self.pane.as_mut().map_or(Ok(None), |pane| pane.follow_up(now))
    }

    /// Lets go of all that the owner holds, until their next click.
    pub fn leave(&mut self) {
        let releases = self.held_input.leave();
        self.send(releases);
    }

    fn send(&self, requests: impl IntoIterator<Item = Request>) {
        if let Some(link) = &self.link {
            link.send(requests);
        }
    }

    /// A guest may paint its pointer into the picture, where it would stay behind and take the desktop's clicks. In the
    /// bottom right corner only its tip is left.
    fn park(&mut self) {
        let request = self.held_input.park(self.corner());
        self.send(request);
    }

    /// Parks a pointer that has nothing under it but its own picture, which it would otherwise drag along.
    fn park_if_astray(&mut self) {
        let (x, y) = self.held_input.place();
        if (x, y) != self.corner() && self.cutout.as_ref().is_some_and(|it| it.is_bare(x.into(), y.into())) {
            self.park();
        }
    }

    fn corner(&self) -> (u16, u16) {
        (self.size().0.saturating_sub(1) as u16, self.size().1.saturating_sub(1) as u16)
    }

    fn size(&self) -> Size {
        (self.picture.whole().x.end, self.picture.whole().y.end)
    }

    fn update(&mut self, changes: Vec<Change>) -> Fallible<()> {
        let (mut parts, mut resized, mut new_cursor) = (Vec::new(), false, false);
        for change in changes {
            match change {
                Change::Pixels(to, pixels) => {
                    self.picture.put(&to, &pixels);
                    parts.push(to);
                }
                Change::Copy { to, from } => {
                    self.picture.copy(&to, &from);
                    parts.push(to);
                }
                Change::Resize(size) => (self.picture, resized) = (Picture::new(size.0, size.1), true),
                Change::Cursor(cursor) => (self.cursor, new_cursor) = (cursor, true),
            }
        }
        if resized {
            (self.cutout, parts) = (None, Vec::new());
        }
        // Before drawing, so that the server gathers the next changes meanwhile.
        self.send([Request::Update { incremental: self.cutout.is_some() || !parts.is_empty(), size: self.size() }]);

        match &mut self.cutout {
            None => {
                self.cutout = (!parts.is_empty()).then(|| Cutout::of(&self.picture));
                self.arrange()?;
            }
            Some(_) if parts.is_empty() => {}
            Some(cutout) => {
                let reshaped = cutout.update(&self.picture, &parts);
                if parts.len() > MAX_PARTS {
                    parts = vec![parts.into_iter().fold(Rect::default(), Rect::union)];
                }
                parts.retain(|part| part.clip(&reshaped) != *part);
                parts.push(reshaped.clone());
                if let Some(pane) = &mut self.pane {
                    pane.paint(&self.picture, cutout, &parts, !reshaped.is_empty())?;
                }
            }
        }
        self.park_if_astray();
        match &self.pane {
            Some(pane) if new_cursor => self.display.set_cursor(pane.id(), self.cursor.as_ref()),
            _ => Ok(()),
        }
    }

    /// Shows, hides or replaces the window, as the guest, the monitors and the lock now call for.
    fn arrange(&mut self) -> Fallible<()> {
        let is_wanted = self.cutout.is_some() && !self.locked;
        let view = if is_wanted { Some(View::new(self.size(), self.display.room()?)) } else { None };
        if view.as_ref().map(|view| view.area) == self.pane.as_ref().map(|pane| pane.view.area) {
            return Ok(());
        }
        self.leave();
        self.pane = None;
        if let (Some(view), Some(cutout)) = (view, &self.cutout) {
            let pane = self.pane.insert(Pane::show(self.display, view, &self.picture, cutout)?);
            self.display.set_cursor(pane.id(), self.cursor.as_ref())?;
            self.park();
        }
        Ok(())
    }

    fn look(&mut self, view: View) -> Fallible<()> {
        match (&mut self.pane, &self.cutout) {
            (Some(pane), Some(cutout)) if pane.view != view => {
                pane.view = view;
                pane.paint(&self.picture, cutout, &[self.picture.whole()], true)
            }
            _ => Ok(()),
        }
    }

    /// Breaks when the owner closes the overlay.
    pub fn handle(&mut self, event: Event) -> Fallible<ControlFlow<()>> {
        let Some(view) = self.pane.as_ref().map(|pane| pane.view.clone()) else { return Ok(ControlFlow::Continue(())) };
        let (atoms, held_input, mut requests) = (self.display.atoms, &mut self.held_input, Vec::new());
        match event {
            // While a button is down, X11 itself sends the pointer's events here, wherever it is.
            Event::MotionNotify(it) => requests.push(held_input.point(view.to_guest(it.event_x, it.event_y))),
            Event::ButtonPress(it) => {
                requests.push(held_input.button(it.detail, true, view.to_guest(it.event_x, it.event_y)))
            }
            Event::ButtonRelease(it) => {
                requests.push(held_input.button(it.detail, false, view.to_guest(it.event_x, it.event_y)));
            }
            // A window manager's grab of a click is no departure, and parking would spoil a double click.
            Event::LeaveNotify(it) if it.mode != NotifyMode::GRAB => self.park(),
            Event::KeyPress(it) => {
                match held_input.press(it.detail, keysym(&self.display.symbols(it.detail)?, it.state.into())) {
                    Some(KeyAction::Send(request)) => requests.push(request),
                    Some(KeyAction::Pan(across, down)) => self.look(view.panned(across, down))?,
                    Some(KeyAction::Quit) => return Ok(ControlFlow::Break(())),
                    None => {}
                }
            }
            Event::KeyRelease(it) => requests.extend(held_input.release(it.detail)),
            // One of the desktop's shortcuts has the keyboard for a moment.
            Event::FocusOut(it) if [NotifyMode::GRAB, NotifyMode::UNGRAB].contains(&it.mode) => {
                requests = held_input.let_go()
            }
            Event::FocusOut(_) => {
                self.leave();
                // There must be something to click on, to come back.
                self.look(view.lowered())?;
            }
            Event::ClientMessage(it) if it.data.as_data32()[0] == atoms.WM_DELETE_WINDOW => {
                return Ok(ControlFlow::Break(()));
            }
            Event::PropertyNotify(it) if it.atom == atoms._NET_WORKAREA => self.arrange()?,
            Event::ConfigureNotify(_) | Event::RandrScreenChangeNotify(_) => self.arrange()?,
            _ => {}
        }
        self.send(requests);
        self.park_if_astray();
        Ok(ControlFlow::Continue(()))
    }
}
