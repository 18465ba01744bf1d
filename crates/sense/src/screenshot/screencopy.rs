//! wlroots: `wlr-screencopy`, into memory that we share with the compositor.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustix::fs::{MemfdFlags, memfd_create};
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_shm::{self, WlShm};
use wayland_client::protocol::wl_shm_pool::WlShmPool;
use wayland_client::{Connection, Dispatch, QueueHandle, WEnum, delegate_noop};
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_v1::{self, ZxdgOutputV1};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_frame_v1::{Event, Flags, ZwlrScreencopyFrameV1};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1;

use super::Screenshot;
use super::pixels::{self, Format, MAX_PIXELS, ODD_FORMAT, ODD_SIZE};
use crate::Error;
use crate::error::{TIMEOUT, within};
use crate::wayland::{Compositor, Output, Placement, Toplevels};

const FAILED: Error = Error::Unsupported("the compositor could not copy the screen, which may be switched off");

/// What the compositor has said about our frame so far.
#[derive(Default)]
struct Frame {
    shape: OnceLock<Shape>,
    upside_down: OnceLock<bool>,
    copied: OnceLock<bool>,
    logical_width: OnceLock<i32>,
}

#[derive(Clone, Copy)]
struct Shape {
    format: WEnum<wl_shm::Format>,
    width: u32,
    height: u32,
    stride: u32,
}

/// `None` when the compositor lacks the protocol.
pub(super) async fn take(socket: &Path) -> Result<Option<Screenshot>, Error> {
    let mut compositor = within(TIMEOUT, Toplevels::connect(socket)).await?;
    let Some((manager, shm)) = compositor.state.screencopy.clone().zip(compositor.state.shm.clone()) else {
        return Ok(None);
    };
    let output = output_in_use(&compositor).await.ok_or(Error::Unsupported("there is no monitor"))?;
    let frame = Arc::new(Frame::default());
    let (shape, memory) = within(TIMEOUT, copy(&mut compositor, &manager, &shm, &output, &frame)).await?;

    let (format, width) = (format(shape.format)?, shape.width as usize);
    let (mut rgb, mut row) = (pixels::canvas(width, shape.height as usize)?, vec![0; shape.stride as usize]);
    for y in 0..shape.height {
        let y = if frame.upside_down.get() == Some(&true) { shape.height - 1 - y } else { y };
        memory.read_exact_at(&mut row, u64::from(y) * u64::from(shape.stride))?;
        format.convert(&row, width, &mut rgb)?;
    }
    let picture =
        pixels::upright(Screenshot { width: shape.width, height: shape.height, rgb, scale: 1.0 }, output.transform);
    let logical_width = frame.logical_width.get().filter(|width| **width > 0);
    let scale = logical_width.map_or(1.0, |logical| picture.width as f32 / *logical as f32);
    Ok(Some(Screenshot { scale, ..picture }))
}

async fn output_in_use(compositor: &Compositor<Toplevels>) -> Option<Output> {
    let focused = Placement::of(compositor.pid()).await.focused_output;
    let outputs = || compositor.state.outputs.values();
    let by_name = outputs().find(|output| focused.as_ref() == Some(&output.name));
    let by_window =
        compositor.state.focused().and_then(|window| outputs().find(|output| window.outputs.contains(&output.handle)));
    by_name.or(by_window).or(outputs().next()).cloned()
}

async fn copy(
    compositor: &mut Compositor<Toplevels>,
    manager: &ZwlrScreencopyManagerV1,
    shm: &WlShm,
    output: &Output,
    frame: &Arc<Frame>,
) -> Result<(Shape, File), Error> {
    let queue = compositor.handle();
    if let Some(layout) = &compositor.state.layout {
        layout.get_xdg_output(&output.handle, &queue, frame.clone());
    }
    let without_pointer = 0;
    let request = manager.capture_output(without_pointer, &output.handle, &queue, frame.clone());
    while frame.shape.get().is_none() && frame.copied.get().is_none() {
        compositor.exchange().await?;
    }
    let shape = *frame.shape.get().ok_or(FAILED)?;
    let bytes =
        shape.stride.checked_mul(shape.height).filter(|bytes| (1..=4 * MAX_PIXELS).contains(&(*bytes as usize)));
    let (bytes, format) = (bytes.ok_or(ODD_SIZE)?, shape.format.into_result().map_err(|_| ODD_FORMAT)?);

    let memory = File::from(memfd_create("nisse-screenshot", MemfdFlags::CLOEXEC).map_err(std::io::Error::from)?);
    memory.set_len(bytes.into())?;
    let pool = shm.create_pool(memory.as_fd(), bytes as i32, &queue, ());
    request.copy(&pool.create_buffer(
        0,
        shape.width as i32,
        shape.height as i32,
        shape.stride as i32,
        format,
        &queue,
        (),
    ));
    while frame.copied.get().is_none() {
        compositor.exchange().await?;
    }
    if frame.copied.get() == Some(&true) { Ok((shape, memory)) } else { Err(FAILED) }
}

fn format(format: WEnum<wl_shm::Format>) -> Result<Format, Error> {
    use wl_shm::Format::*;
    match format.into_result().map_err(|_| ODD_FORMAT)? {
        Xrgb8888 | Argb8888 => Format::new(4, [0xff << 16, 0xff << 8, 0xff]),
        Xbgr8888 | Abgr8888 => Format::new(4, [0xff, 0xff << 8, 0xff << 16]),
        Xrgb2101010 | Argb2101010 => Format::new(4, [0x3ff << 20, 0x3ff << 10, 0x3ff]),
        Xbgr2101010 | Abgr2101010 => Format::new(4, [0x3ff, 0x3ff << 10, 0x3ff << 20]),
        Rgb888 => Format::new(3, [0xff << 16, 0xff << 8, 0xff]),
        Bgr888 => Format::new(3, [0xff, 0xff << 8, 0xff << 16]),
        Rgb565 => Format::new(2, [0x1f << 11, 0x3f << 5, 0x1f]),
        _ => Err(ODD_FORMAT),
    }
}

impl Dispatch<ZwlrScreencopyFrameV1, Arc<Frame>> for Toplevels {
    fn event(
        _: &mut Self,
        _: &ZwlrScreencopyFrameV1,
        event: Event,
        frame: &Arc<Frame>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            Event::Buffer { format, width, height, stride } => {
                _ = frame.shape.set(Shape { format, width, height, stride })
            }
            Event::Flags { flags } => _ = frame.upside_down.set(flags == WEnum::Value(Flags::YInvert)),
            Event::Ready { .. } => _ = frame.copied.set(true),
            Event::Failed => _ = frame.copied.set(false),
            _ => {}
        }
    }
}

impl Dispatch<ZxdgOutputV1, Arc<Frame>> for Toplevels {
    fn event(
        _: &mut Self,
        _: &ZxdgOutputV1,
        event: zxdg_output_v1::Event,
        frame: &Arc<Frame>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let zxdg_output_v1::Event::LogicalSize { width, .. } = event {
            let _ = frame.logical_width.set(width);
        }
    }
}

delegate_noop!(Toplevels: WlShmPool);
delegate_noop!(Toplevels: ignore WlBuffer);
