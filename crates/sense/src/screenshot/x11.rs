//! X11: `GetImage` on the part of the root window that one RandR monitor shows, or on the focused window.

use x11rb_protocol::protocol::xproto::{
    AtomEnum, GetImageRequest, GetWindowAttributesRequest, ImageFormat, ImageOrder, MapState, QueryPointerRequest,
    QueryTreeRequest, VisualClass, Window, WindowClass,
};

use super::Screenshot;
use super::pixels::{self, Format, ODD_FORMAT, ODD_SIZE};
use crate::Error;
use crate::error::{TIMEOUT, within};
use crate::monitors::x11::listed;
use crate::x11::{Area, CORE, Display, MAX_REPLY_BYTES};

const PLAIN_DPI: f32 = 96.0;

pub(super) async fn take(mut display: Display) -> Result<Screenshot, Error> {
    let (area, root) = (within(TIMEOUT, monitor_in_use(&mut display)).await?, display.root);
    image(&mut display, root, area).await
}

/// A window's own pixels hold nothing of what shines through it. Without a compositor they hold what lies over it.
pub(super) async fn take_window(mut display: Display) -> Result<Option<Screenshot>, Error> {
    let (root, active) = (display.root, within(TIMEOUT, display.atom("_NET_ACTIVE_WINDOW")).await?);
    let Some(&window) = within(TIMEOUT, display.numbers(root, active)).await?.first() else { return Ok(None) };
    let areas = within(TIMEOUT, async { Ok(display.area(window).await?.zip(display.area(root).await?)) }).await?;
    let Some((whole, part)) = areas.and_then(|(whole, screen)| Some((whole, whole.within(screen)?))) else {
        return Ok(None);
    };
    let mut above = within(TIMEOUT, areas_above(&mut display, window)).await?;
    let mut picture = image(&mut display, window, Area { x: part.x - whole.x, y: part.y - whole.y, ..part }).await?;
    above.extend(within(TIMEOUT, areas_above(&mut display, window)).await?);
    for Area { x, y, width, height } in above {
        picture.cover([x - part.x, y - part.y, x - part.x + width, y - part.y + height].map(i64::from));
    }
    Ok(Some(picture))
}

async fn areas_above(display: &mut Display, mut window: Window) -> Result<Vec<Area>, Error> {
    let stack = loop {
        let tree = display.ask(CORE, QueryTreeRequest { window }).await?;
        if tree.parent == tree.root {
            break display.ask(CORE, QueryTreeRequest { window: tree.root }).await?.children;
        }
        window = tree.parent;
    };
    let mut areas = Vec::new();
    for other in stack.into_iter().skip_while(|other| *other != window).skip(1) {
        let attributes = display.ask_about_window(CORE, GetWindowAttributesRequest { window: other }).await?;
        if attributes.is_some_and(|it| it.map_state == MapState::VIEWABLE && it.class == WindowClass::INPUT_OUTPUT) {
            areas.extend(display.area(other).await?);
        }
    }
    Ok(areas)
}

async fn image(display: &mut Display, drawable: Window, area: Area) -> Result<Screenshot, Error> {
    let format = format(display)?;
    let resources = within(TIMEOUT, display.text(display.root, AtomEnum::RESOURCE_MANAGER.into())).await?;
    let dpi = resources.lines().find_map(|line| line.strip_prefix("Xft.dpi:")?.trim().parse::<f32>().ok());
    let scale = dpi.map(|dpi| dpi / PLAIN_DPI).filter(|scale| (0.5..=8.0).contains(scale)).unwrap_or(1.0);

    let width = area.width as usize;
    let mut rgb = pixels::canvas(width, area.height as usize)?;
    let (strip, bottom) = (MAX_REPLY_BYTES / (4 * width), area.y + area.height);
    for top in (area.y..bottom).step_by(strip) {
        let rows = strip.min((bottom - top) as usize);
        let request = GetImageRequest {
            format: ImageFormat::Z_PIXMAP,
            drawable,
            x: area.x as i16,
            y: top as i16,
            width: width as u16,
            height: rows as u16,
            plane_mask: u32::MAX,
        };
        let image = within(TIMEOUT, display.ask(CORE, request)).await?.data;
        let stride = Some(image.len() / rows).filter(|stride| *stride > 0).ok_or(ODD_SIZE)?;
        image.chunks_exact(stride).take(rows).try_for_each(|row| format.convert(row, width, &mut rgb))?;
    }
    Ok(Screenshot { width: area.width as u32, height: area.height as u32, rgb, scale })
}

fn format(display: &Display) -> Result<Format, Error> {
    let setup = &display.setup;
    let screen = setup.roots.first().filter(|_| setup.image_byte_order == ImageOrder::LSB_FIRST).ok_or(ODD_FORMAT)?;
    let packing = setup.pixmap_formats.iter().find(|format| format.depth == screen.root_depth).ok_or(ODD_FORMAT)?;
    let mut visuals = screen.allowed_depths.iter().flat_map(|depth| &depth.visuals);
    let visual =
        visuals.find(|visual| visual.visual_id == screen.root_visual && visual.class == VisualClass::TRUE_COLOR);
    let visual = visual.ok_or(ODD_FORMAT)?;
    Format::new(usize::from(packing.bits_per_pixel / 8), [visual.red_mask, visual.green_mask, visual.blue_mask])
}

async fn monitor_in_use(display: &mut Display) -> Result<Area, Error> {
    let root = display.root;
    let screen = display.area(root).await?.ok_or(Error::Closed)?;
    let monitors: Vec<_> =
        listed(display).await?.into_iter().filter_map(|(monitor, _)| monitor.within(screen)).collect();
    let active = display.atom("_NET_ACTIVE_WINDOW").await?;
    let focused = match display.numbers(root, active).await?.first() {
        Some(&window) => display.area(window).await?,
        None => None,
    };
    let pointer = display.ask(CORE, QueryPointerRequest { window: root }).await?;
    let showing_most_of = |area: Area| {
        let shares = monitors.iter().filter_map(|&monitor| Some((monitor.within(area)?.pixels(), monitor)));
        shares.max_by_key(|(pixels, _)| *pixels).map(|(_, monitor)| monitor)
    };
    let chosen = focused.and_then(showing_most_of).or(showing_most_of(Area::new(pointer.root_x, pointer.root_y, 1, 1)));
    Ok(chosen.or(monitors.first().copied()).unwrap_or(screen))
}
