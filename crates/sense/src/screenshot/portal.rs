//! GNOME and KDE: the Screenshot portal, which asks the owner once, and saves all monitors in one PNG file.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use ashpd::desktop::screenshot::{ScreenshotOptions, ScreenshotProxy};
use rustix::fs::{Mode, OFlags};
use zbus::Connection;
use zbus::zvariant::OwnedValue;

use super::Screenshot;
use super::pixels::{self, ODD_FORMAT, ODD_SIZE};
use crate::Error;
use crate::bus::Object;
use crate::error::{TIMEOUT, within};
use crate::portal::{self, Portal};
use crate::windows::{self, Front, Monitor};

const PERMISSIONS: Object = Object {
    service: "org.freedesktop.impl.portal.PermissionStore",
    path: "/org/freedesktop/impl/portal/PermissionStore",
    interface: "org.freedesktop.impl.portal.PermissionStore",
};

pub(super) async fn take() -> Result<Option<Screenshot>, Error> {
    let file = ask().await?;
    decode(BufReader::new(file), &windows::layout().await.0, None)
}

/// None if the focused window's place is not known, or changes meanwhile.
pub(super) async fn take_window() -> Result<Option<Screenshot>, Error> {
    let (_, Some(before)) = windows::layout().await else { return Ok(None) };
    let file = ask().await?;
    let (monitors, after) = windows::layout().await;
    if after.as_ref() == Some(&before) { decode(BufReader::new(file), &monitors, Some(&before)) } else { Ok(None) }
}

async fn ask() -> Result<File, Error> {
    let portal = Portal::connect().await?;
    let proxy = within(portal::START, portal.ask(ScreenshotProxy::with_connection(portal.bus.clone()))).await?;
    let options = ScreenshotOptions::default().set_interactive(false);
    let taken = match portal.ask(async { proxy.screenshot(None, options).await?.response() }).await {
        // Plasma answers a failure as if it were a no, and GNOME a no as if it were a failure.
        Err(Error::Refused | Error::PortalFailed) if is_denied(&portal.bus).await => return Err(Error::Refused),
        Err(Error::Refused | Error::PortalFailed) => {
            return Err(Error::Unsupported("the desktop's portal could not take a screenshot"));
        }
        taken => taken?,
    };
    open_and_delete(taken.uri().as_str())
}

/// The portal stores a no. It files a program without a launcher under the empty id, or under that of the terminal
/// that started it.
pub(super) async fn is_denied(bus: &Connection) -> bool {
    let stored = within(TIMEOUT, PERMISSIONS.call(bus, "Lookup", &("screenshot", "screenshot"))).await;
    let Ok::<(HashMap<String, Vec<String>>, OwnedValue), _>((answers, _)) = stored else { return false };
    let is_no = |answer: &Vec<String>| answer == &["no"];
    answers.get("").map_or_else(|| answers.values().any(is_no), is_no)
}

/// The name goes before a byte is read, so that nothing is left whatever happens next.
fn open_and_delete(uri: &str) -> Result<File, Error> {
    let path = uri.strip_prefix("file://").filter(|path| path.starts_with('/'));
    let path = path.ok_or(Error::Unsupported("the desktop's portal named no file"))?;
    let path = PathBuf::from(OsString::from_vec(percent_encoding::percent_decode_str(path).collect()));
    let file = rustix::fs::open(&path, OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK, Mode::empty());
    let about = |verb, error: io::Error| {
        io::Error::new(error.kind(), format!("cannot {verb} the screenshot {}: {error}", path.display()))
    };
    fs::remove_file(&path).map_err(|error| about("delete", error))?;
    Ok(file.map_err(|error| about("read", error.into()))?.into())
}

/// None if only the window in front is wanted, and the picture does not fit the layout.
pub(super) fn decode(
    png: impl BufRead + Seek,
    monitors: &[Monitor],
    front: Option<&Front>,
) -> Result<Option<Screenshot>, Error> {
    let unreadable = |error| Error::Protocol(format!("the portal's screenshot cannot be read: {error}"));
    let mut decoder = png::Decoder::new(png);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (size, samples) = (reader.info().size(), reader.output_color_type().0.samples());
    if reader.info().interlaced {
        return Err(ODD_FORMAT);
    }
    let whole = front.is_none().then_some(([0, 0, size.0, size.1], 1.0));
    let Some(([left, top, right, bottom], scale)) = crop(size, monitors, front.map(|front| front.area)).or(whole)
    else {
        return Ok(None);
    };
    let mut rgb = pixels::canvas((right - left) as usize, (bottom - top) as usize)?;
    for y in 0..bottom {
        let row = reader.next_row().map_err(unreadable)?.ok_or(ODD_SIZE)?;
        if y >= top {
            let row = row.data().get(left as usize * samples..right as usize * samples).ok_or(ODD_SIZE)?;
            rgb.extend(row.chunks_exact(samples).flat_map(|pixel| *pixel.first_chunk().unwrap_or(&[pixel[0]; 3])));
        }
    }
    let mut picture = Screenshot { width: right - left, height: bottom - top, rgb, scale };
    for (edges, _) in front.iter().flat_map(|front| &front.above).filter_map(|over| crop(size, monitors, Some(*over))) {
        let corner = [left, top, left, top];
        picture.cover(std::array::from_fn(|edge| i64::from(edges[edge]) - i64::from(corner[edge])));
    }
    Ok(Some(picture))
}

/// The left, top, right and bottom of an area or else of the monitor in use, and the scale. `None` if the picture does not fit.
fn crop((width, height): (u32, u32), monitors: &[Monitor], area: Option<[f64; 4]>) -> Option<([u32; 4], f32)> {
    let used = monitors.iter().find(|monitor| monitor.in_use).or(monitors.first())?;
    let extent = |span: fn(&Monitor) -> (f64, f64)| {
        let spans = monitors.iter().map(span);
        spans.fold((f64::MAX, f64::MIN), |(first, last), (start, length)| (first.min(start), last.max(start + length)))
    };
    let ((left, right), (top, bottom)) = (extent(|it| (it.x, it.width)), extent(|it| (it.y, it.height)));
    let ratio = f64::from(width) / (right - left);
    let fits = ((bottom - top) * ratio - f64::from(height)).abs() < 4.0;
    let across = |x: f64| (((x - left) * ratio).round() as u32).min(width);
    let down = |y: f64| (((y - top) * ratio).round() as u32).min(height);
    let [x, y, wide, high] = area.unwrap_or([used.x, used.y, used.width, used.height]);
    let edges = [across(x), down(y), across(x + wide), down(y + high)];
    // Without fractional scaling, GNOME's units are pixels whatever the monitor's scale.
    let scale = if ratio > 1.01 { ratio } else { used.scale.clamp(1.0, 8.0) };
    (fits && edges[0] < edges[2] && edges[1] < edges[3]).then_some((edges, scale as f32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_is_gone_even_if_it_is_no_picture() {
        let dir = crate::sysfs::folder_of(&[("Mine bilder/Skjermbilde på.png", "not a picture")]);
        let uri = format!("file://{}/Mine%20bilder/Skjermbilde%20p%C3%A5.png", dir.path().display());
        assert!(decode(BufReader::new(open_and_delete(&uri).unwrap()), &[], None).is_err());
        assert_eq!(fs::read_dir(dir.path().join("Mine bilder")).unwrap().count(), 0);
        assert!(open_and_delete(&uri).is_err() && open_and_delete("").is_err());
    }

    #[test]
    fn a_window_is_cut_out_without_what_lies_over_it() {
        let mut file = Vec::new();
        let pixels: Vec<u8> = (0..16).collect();
        png::Encoder::new(&mut file, 4, 4).write_header().unwrap().write_image_data(&pixels).unwrap();
        let monitor = Monitor { x: 0.0, y: 0.0, width: 4.0, height: 4.0, scale: 1.0, in_use: true };
        let front = Front { area: [1.0, 1.0, 2.0, 2.0], above: vec![[2.0, -5.0, 9.0, 7.0]] };
        let cut = |monitors: &[Monitor]| decode(io::Cursor::new(&file), monitors, Some(&front)).unwrap();
        assert_eq!(cut(&[monitor]).unwrap().rgb, [[5; 3], [128; 3], [9; 3], [10; 3]].concat());
        assert_eq!(cut(&[]), None);
    }

    #[test]
    fn the_crop_follows_the_layout_and_its_scale() {
        let left = Monitor { x: -1000.0, y: 0.0, width: 1000.0, height: 800.0, scale: 1.0, in_use: false };
        let right = Monitor { x: 0.0, y: 100.0, width: 600.0, height: 400.0, scale: 2.0, in_use: true };
        assert_eq!(crop((2400, 1200), &[left, right], None), Some(([1500, 150, 2400, 750], 1.5)));
        assert_eq!(crop((1600, 800), &[left, right], None), Some(([1000, 100, 1600, 500], 2.0)));
        assert_eq!(crop((1600, 1600), &[left, right], None), None);
        assert_eq!(crop((1600, 800), &[Monitor { width: 0.0, ..right }], None), None);
    }
}
