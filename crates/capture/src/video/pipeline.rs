//! The GStreamer command for one monitor, and what its complaints mean.

use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;
use std::process::{Command, Stdio};
use std::sync::Weak;

use nisse_sense::{Monitor, Screencast};

const PROGRAM: &str = "gst-launch-1.0";
/// With `streamable` and no lag, each frame leaves as soon as it is encoded.
const ENCODE: &str = "videoconvert ! video/x-raw,format=I420 ! vp8enc end-usage=cq cq-level=4 max-quantizer=15 \
    keyframe-max-dist=30 static-threshold=100 deadline=1 lag-in-frames=0 ! webmmux streamable=true ! fdsink sync=false";

/// What Mutter is asked for on a monitor that is not at the top left. Mutter 48 puts off a frame that comes too soon
/// after the last, and on such a monitor never sends it. At a low rate, the last change would often be missed.
pub(super) const MUTTER_RATE: u32 = 30;

pub(super) enum Source {
    /// The compositor is asked for at most `offered_rate` frames a second, or with none for all that it draws.
    PipeWire {
        node: u32,
        remote: OwnedFd,
        offered_rate: Option<u32>,
    },
    X11(Monitor),
}

#[derive(Clone)]
pub(super) struct Pipeline {
    pub framerate: u32,
    pub draw_cursor: bool,
    /// The frames come as DMA-BUF, and must be fetched from the GPU.
    pub from_gpu: bool,
    pub environment: Vec<(&'static str, OsString)>,
}

impl Pipeline {
    /// It writes WebM to its standard output. Only numbers go into the line, which GStreamer parses.
    pub fn command(&self, source: Source) -> Command {
        let rate = self.framerate.max(1);
        let memory = |offered_rate: Option<u32>| match offered_rate {
            _ if self.from_gpu => {
                "video/x-raw(memory:DMABuf) ! glupload ! glcolorconvert ! gldownload ! video/x-raw".to_owned()
            }
            Some(most) => format!("video/x-raw,max-framerate={most}/1;video/x-raw"),
            None => "video/x-raw".to_owned(),
        };
        let (frames, input) = match source {
            // The stream calls its rate variable, and videorate would drop nothing unless told of a higher one.
            Source::PipeWire { node, remote, offered_rate } => (
                format!(
                    "pipewiresrc fd=0 path={node} keepalive-time={} do-timestamp=true \
                     ! {} \
                     ! capssetter caps=video/x-raw,framerate=1000/1 \
                     ! videorate drop-only=true ! video/x-raw,framerate={rate}/1",
                    500 / rate,
                    memory(offered_rate)
                ),
                Stdio::from(remote),
            ),
            Source::X11(Monitor { position: (x, y), size: (width, height), .. }) => (
                format!(
                    "ximagesrc use-damage=false show-pointer={} startx={x} starty={y} endx={} endy={} \
                     ! video/x-raw,framerate={rate}/1",
                    self.draw_cursor,
                    x + width - 1,
                    y + height - 1
                ),
                Stdio::null(),
            ),
        };
        let mut command = Command::new(PROGRAM);
        command.args(["-q", "--no-fault"]).args(format!("{frames} ! {ENCODE}").split_whitespace()).stdin(input);
        for name in ["WAYLAND_DISPLAY", "DISPLAY", "XAUTHORITY"] {
            command.env_remove(name);
        }
        command.envs(self.environment.iter().cloned()).env("LC_ALL", "C");
        command
    }
}

/// The way to another reader of a shared monitor.
///
/// A compositor sends a still screen once, when its stream starts, and `pipewiresrc` 1.4 may drop that frame while it
/// gets ready. It would then wait until something moves. A new reader starts the stream again.
pub(super) struct Restart {
    pub share: Weak<Screencast>,
    pub node: u32,
    pub pipeline: Pipeline,
}

impl Restart {
    /// None once the share has ended. With no limit on the rate, the frame is lost far less often.
    pub async fn command(&self) -> Option<Command> {
        let remote = self.share.upgrade()?.remote().await.ok()?;
        Some(self.pipeline.command(Source::PipeWire { node: self.node, remote, offered_rate: None }))
    }
}

pub(super) fn cannot_start(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => format!("{PROGRAM} is missing; install the package gstreamer1.0-tools"),
        _ => format!("cannot start {PROGRAM}: {error}"),
    }
}

/// Why it ended, from what it wrote to its standard error.
pub(super) fn explain(complaints: &str) -> String {
    if let Some((element, _)) = complaints.split_once("no element \"").and_then(|(_, rest)| rest.split_once('"')) {
        let package = match element {
            "pipewiresrc" => "gstreamer1.0-pipewire",
            "videoconvert" | "videorate" => "gstreamer1.0-plugins-base",
            "glupload" | "glcolorconvert" | "gldownload" => "gstreamer1.0-gl",
            "fdsink" | "capsfilter" => "libgstreamer1.0-0",
            _ => "gstreamer1.0-plugins-good",
        };
        return format!("GStreamer lacks {element}; install the package {package}");
    }
    match complaints.lines().find(|line| line.starts_with("ERROR")).or(complaints.lines().find(|it| !it.is_empty())) {
        Some(line) => format!("GStreamer stopped ({line})"),
        None => "GStreamer stopped".to_owned(),
    }
}
