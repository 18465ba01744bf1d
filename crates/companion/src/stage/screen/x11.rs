//! X11 and Xwayland: windows that no window manager handles, so they have no frame, no focus and no workspace.

use std::error::Error;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Instant;

use tiny_skia::Pixmap;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::randr::{ConnectionExt as _, NotifyMask};
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClipOrdering, ColormapAlloc, ConfigureWindowAux, ConnectionExt as _,
    CreateGCAux, CreateWindowAux, EventMask, GcontextWrapper, ImageFormat, PixmapWrapper, PropMode, Rectangle,
    StackMode, VisualClass, Visualid, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::pixels::{self, SOLID};
use super::xwayland::Nudges;
use super::{Input, Pane, Screen, lost};
use crate::stage::layout::{Area, Monitor, Point};

pub(crate) type Fallible<T> = Result<T, Box<dyn Error>>;

pub(crate) const DEPTH: u8 = 32;
const PRIMARY_BUTTON: u8 = 1;
const SECONDARY_BUTTON: u8 = 3;

pub(super) struct X11 {
    connection: RustConnection,
    root: Window,
    /// By pane.
    windows: [Window; 2],
    shown: [bool; 2],
    monitors: Vec<Monitor>,
    /// The selection that a compositor owns.
    compositor: Atom,
    stacking: Atom,
    /// By pane, and only on Xwayland.
    nudges: Option<[Nudges; 2]>,
}

impl X11 {
    pub fn connect(is_xwayland: bool) -> Fallible<Self> {
        let (connection, number) = RustConnection::connect(None)?;
        let (root, visual) = root_and_visual(&connection, number)?;
        let atom = |name: &str| -> Fallible<Atom> { Ok(connection.intern_atom(false, name.as_bytes())?.reply()?.atom) };
        connection.shape_query_version()?.reply()?;

        let colormap = connection.generate_id()?;
        connection.create_colormap(ColormapAlloc::NONE, colormap, root, visual)?;
        let pointer = EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE | EventMask::BUTTON1_MOTION;
        let traits = CreateWindowAux::new().override_redirect(1).colormap(colormap).border_pixel(0).event_mask(pointer);
        let windows = [connection.generate_id()?, connection.generate_id()?];
        let (kind, notification) = (atom("_NET_WM_WINDOW_TYPE")?, atom("_NET_WM_WINDOW_TYPE_NOTIFICATION")?);
        for (window, name) in windows.into_iter().zip(["nisse-figure", "nisse-balloon"]) {
            let class = WindowClass::INPUT_OUTPUT;
            connection.create_window(DEPTH, window, root, 0, 0, 1, 1, 0, class, visual, &traits)?.check()?;
            // With this type and no WM_CLASS, the journal does not take it for an app.
            let replace = PropMode::REPLACE;
            connection.change_property32(replace, window, kind, AtomEnum::ATOM, &[notification])?;
            connection.change_property8(replace, window, AtomEnum::WM_NAME, AtomEnum::STRING, name.as_bytes())?;
            connection.change_property32(replace, window, atom("_COMPTON_SHADOW")?, AtomEnum::CARDINAL, &[0])?;
        }
        let changes = EventMask::PROPERTY_CHANGE | EventMask::STRUCTURE_NOTIFY;
        connection.change_window_attributes(root, &ChangeWindowAttributesAux::new().event_mask(changes))?;
        // Without RandR, the root window is the one monitor.
        let _ = connection.randr_select_input(root, NotifyMask::SCREEN_CHANGE);

        let (compositor, stacking) = (atom(&format!("_NET_WM_CM_S{number}"))?, atom("_NET_CLIENT_LIST_STACKING")?);
        let nudges = is_xwayland.then(Default::default);
        let mut x11 =
            Self { connection, root, windows, shown: [false; 2], monitors: Vec::new(), compositor, stacking, nudges };
        x11.monitors = monitors(&x11.connection, root)?;
        Ok(x11)
    }

    fn paint(&mut self, pane: Pane, picture: &Pixmap, corner: Point) -> Fallible<()> {
        let (connection, window) = (&self.connection, self.windows[pane as usize]);
        let (width, height) = (u16::try_from(picture.width())?, u16::try_from(picture.height())?);
        let composited = connection.get_selection_owner(self.compositor)?.reply()?.owner != x11rb::NONE;

        // As the window's background, the server repaints the picture by itself.
        let background = PixmapWrapper::create_pixmap(connection, DEPTH, window, width, height)?;
        let (target, context) =
            (background.pixmap(), GcontextWrapper::create_gc(connection, window, &CreateGCAux::new())?);
        let bytes = pixels::bgra(picture, width.into(), height.into());
        // In strips, as a request's length is limited.
        const STRIP_ROWS: usize = 128;
        let stride = usize::from(width) * 4;
        for (top, strip) in (0..height).step_by(STRIP_ROWS).zip(bytes.chunks(stride * STRIP_ROWS)) {
            let (format, rows) = (ImageFormat::Z_PIXMAP, (strip.len() / stride) as u16);
            connection.put_image(format, target, context.gcontext(), width, rows, 0, top as i16, 0, DEPTH, strip)?;
        }
        connection.change_window_attributes(window, &ChangeWindowAttributesAux::new().background_pixmap(target))?;

        // Without a compositor nothing is blended, and a faint pixel would be a black one.
        for (kind, least_alpha) in [(SK::BOUNDING, if composited { 1 } else { SOLID }), (SK::INPUT, SOLID)] {
            let shape: Vec<_> = pixels::shape(picture, least_alpha, 1).into_iter().map(rectangle).collect();
            connection.shape_rectangles(SO::SET, kind, ClipOrdering::UNSORTED, window, 0, 0, &shape)?;
        }
        if let Some(nudges) = &mut self.nudges {
            nudges[pane as usize] = Nudges::after(Instant::now());
        }
        let place = ConfigureWindowAux::new().x(corner.x).y(corner.y).width(picture.width()).height(picture.height());
        connection.configure_window(window, &place)?;
        connection.clear_area(false, window, 0, 0, 0, 0)?;
        if !std::mem::replace(&mut self.shown[pane as usize], true) {
            connection.configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
            connection.map_window(window)?;
        }
        Ok(())
    }

    fn interpret(&mut self, event: Event) -> Fallible<Option<Input>> {
        let at = |x: i16, y: i16| Point { x: x.into(), y: y.into() };
        let pane = |window| if window == self.windows[Pane::Figure as usize] { Pane::Figure } else { Pane::Balloon };
        Ok(match event {
            Event::ButtonPress(it) if it.detail == PRIMARY_BUTTON => {
                Some(Input::Press(pane(it.event), at(it.root_x, it.root_y)))
            }
            Event::ButtonPress(it) if it.detail == SECONDARY_BUTTON => Some(Input::RightClick(pane(it.event))),
            Event::MotionNotify(it) => Some(Input::Move(at(it.root_x, it.root_y))),
            Event::ButtonRelease(it) if it.detail == PRIMARY_BUTTON => Some(Input::Release),
            // The window manager may have put a window above ours.
            Event::PropertyNotify(it) if it.atom == self.stacking => {
                for window in self.windows {
                    self.connection
                        .configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
                }
                None
            }
            Event::PropertyNotify(it) if it.atom != Atom::from(AtomEnum::RESOURCE_MANAGER) => None,
            Event::PropertyNotify(_) | Event::ConfigureNotify(_) | Event::RandrScreenChangeNotify(_) => {
                let monitors = monitors(&self.connection, self.root)?;
                (std::mem::replace(&mut self.monitors, monitors) != self.monitors).then_some(Input::Rearranged)
            }
            _ => None,
        })
    }
}

/// A screen's root window, and its visual with transparency.
pub(crate) fn root_and_visual(connection: &RustConnection, number: usize) -> Fallible<(Window, Visualid)> {
    let screen = connection.setup().roots.get(number).ok_or("no such screen")?;
    let visuals = screen.allowed_depths.iter().filter(|depth| depth.depth == DEPTH).flat_map(|it| &it.visuals);
    let visual = visuals.into_iter().find(|it| it.class == VisualClass::TRUE_COLOR && it.red_mask == 0xff_0000);
    Ok((screen.root, visual.ok_or("no visual with transparency")?.visual_id))
}

/// The primary one first.
pub(crate) fn monitors(connection: &RustConnection, root: Window) -> Fallible<Vec<Monitor>> {
    let resources = x11rb::resource_manager::new_from_resource_manager(connection)?;
    let dpi = resources.and_then(|resources| resources.get_value::<f32>("Xft.dpi", "").ok()?);
    let zoom = dpi.filter(|dpi| dpi.is_finite()).map_or(1.0, |dpi| (dpi / 96.0).clamp(1.0, 4.0));
    let monitor = |x: i16, y: i16, width: u16, height: u16| {
        let area = Area { x: x.into(), y: y.into(), width: width.into(), height: height.into() };
        Monitor { area, zoom, density: 1 }
    };
    let listed = connection.randr_get_monitors(root, true).ok().and_then(|asked| asked.reply().ok());
    let mut listed = listed.map(|reply| reply.monitors).unwrap_or_default();
    if listed.is_empty() {
        let whole = connection.get_geometry(root)?.reply()?;
        return Ok(vec![monitor(0, 0, whole.width, whole.height)]);
    }
    listed.sort_by_key(|it| (!it.primary, it.x, it.y));
    Ok(listed.iter().map(|it| monitor(it.x, it.y, it.width, it.height)).collect())
}

fn rectangle(area: Area) -> Rectangle {
    Rectangle { x: area.x as i16, y: area.y as i16, width: area.width as u16, height: area.height as u16 }
}

impl Screen for X11 {
    fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    fn show(&mut self, pane: Pane, picture: &Pixmap, corner: Point, _: Monitor) -> io::Result<()> {
        self.paint(pane, picture, corner).map_err(lost)
    }

    fn hide(&mut self, pane: Pane) -> io::Result<()> {
        if std::mem::take(&mut self.shown[pane as usize]) {
            self.connection.unmap_window(self.windows[pane as usize]).map_err(lost)?;
        }
        Ok(())
    }

    fn catch_up(&mut self) -> io::Result<()> {
        self.connection.sync().map_err(lost)
    }

    fn follow_up(&mut self, now: Instant) -> io::Result<Option<Instant>> {
        for (nudges, window) in self.nudges.iter_mut().flatten().zip(self.windows) {
            if let Some(pixel) = nudges.take_due(now) {
                let order = ClipOrdering::UNSORTED;
                self.connection
                    .shape_rectangles(SO::UNION, SK::BOUNDING, order, window, 0, 0, &[pixel])
                    .map_err(lost)?;
            }
        }
        Ok(self.nudges.iter().flatten().filter_map(Nudges::next).min())
    }

    fn inputs(&mut self) -> io::Result<Vec<Input>> {
        let mut inputs = Vec::new();
        loop {
            self.connection.flush().map_err(lost)?;
            let Some(event) = self.connection.poll_for_event().map_err(lost)? else { return Ok(inputs) };
            inputs.extend(self.interpret(event).map_err(lost)?);
        }
    }

    fn socket(&self) -> Option<BorrowedFd<'_>> {
        Some(self.connection.stream().as_fd())
    }
}
