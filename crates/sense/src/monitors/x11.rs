//! X11: RandR's monitors.

use x11rb_protocol::protocol::randr::{self, MonitorInfo, NotifyMask};
use x11rb_protocol::protocol::xproto::{
    ChangeWindowAttributesAux, ChangeWindowAttributesRequest, EventMask, GetAtomNameRequest,
};

use super::{Layout, Monitor};
use crate::x11::{Area, CORE, Display};
use crate::{Error, follow};

pub(super) async fn layout(mut display: Display) -> Result<Layout, Error> {
    let window = display.root;
    // A monitor that `xrandr --setmonitor` makes is announced only as a change to the root window.
    let changes = ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
    let value_list = std::borrow::Cow::Owned(changes);
    display.send(CORE, ChangeWindowAttributesRequest { window, value_list }).await?;
    if let Some(opcode) = extension(&mut display).await? {
        let enable = NotifyMask::SCREEN_CHANGE | NotifyMask::CRTC_CHANGE | NotifyMask::OUTPUT_CHANGE;
        display.send(opcode, randr::SelectInputRequest { window, enable }).await?;
    }
    let monitors = named(&mut display).await?;
    let before = monitors.clone();
    let current = follow::spawn((), |_| async move {
        while display.any_event().await.is_ok() && named(&mut display).await.is_ok_and(|now| now == before) {}
    });
    Ok(Layout { monitors, is_x11: true, shares_gpu_buffers: false, is_mutter: false, current })
}

/// The server lists the primary one first. Before RandR 1.5 it lists none.
pub(crate) async fn listed(display: &mut Display) -> Result<Vec<(Area, MonitorInfo)>, Error> {
    let Some(opcode) = extension(display).await? else { return Ok(Vec::new()) };
    let reply = display.ask(opcode, randr::GetMonitorsRequest { window: display.root, get_active: true }).await?;
    Ok(reply.monitors.into_iter().map(|it| (Area::new(it.x, it.y, it.width, it.height), it)).collect())
}

/// The opcode of a RandR that knows of monitors.
async fn extension(display: &mut Display) -> Result<Option<u8>, Error> {
    let Some(extension) = display.extension(randr::X11_EXTENSION_NAME).await? else { return Ok(None) };
    let opcode = extension.major_opcode;
    let version = display.ask(opcode, randr::QueryVersionRequest { major_version: 1, minor_version: 5 }).await?;
    Ok(((version.major_version, version.minor_version) >= (1, 5)).then_some(opcode))
}

/// Where none is listed, the whole screen is one.
async fn named(display: &mut Display) -> Result<Vec<Monitor>, Error> {
    let monitor = |connector, it: Area| Monitor { connector, position: (it.x, it.y), size: (it.width, it.height) };
    let screen = display.area(display.root).await?.ok_or(Error::Closed)?;
    let mut monitors = Vec::new();
    for (area, about) in listed(display).await? {
        let name = display.ask(CORE, GetAtomNameRequest { atom: about.name }).await?.name;
        monitors.extend(area.within(screen).map(|area| monitor(String::from_utf8_lossy(&name).into_owned(), area)));
    }
    if monitors.is_empty() {
        monitors.push(monitor(String::new(), screen));
    }
    Ok(monitors)
}
