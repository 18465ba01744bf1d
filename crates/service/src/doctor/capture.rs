//! What `nisse doctor` and `nisse enable capture` say of capture.

use std::process::{Command, Stdio};

use nisse_settings::{Paths, Settings};

use crate::block_on;

/// A command that succeeds where a package is installed.
type Need = (&'static [&'static str], &'static str);

const VIDEO: [Need; 3] = [
    (&["gst-launch-1.0", "--version"], "gstreamer1.0-tools"),
    (&["gst-inspect-1.0", "--exists", "videoconvert"], "gstreamer1.0-plugins-base"),
    (&["gst-inspect-1.0", "--exists", "vp8enc"], "gstreamer1.0-plugins-good"),
];
const WAYLAND: Need = (&["gst-inspect-1.0", "--exists", "pipewiresrc"], "gstreamer1.0-pipewire");
const AUDIO: Need = (&["parec", "--version"], "pulseaudio-utils");

/// Whether it has its programs, its folder and a view of the windows.
pub fn examine(Settings { capture, .. }: &Settings, paths: &Paths) -> anyhow::Result<String> {
    if !capture.enabled {
        return Ok("off; `nisse enable capture` turns it on".to_owned());
    }
    let desktop = block_on(nisse_sense::desktop_environment())?;
    let wayland = desktop.iter().any(|(name, _)| *name == "WAYLAND_DISPLAY");
    let video = VIDEO.into_iter().chain(wayland.then_some(WAYLAND)).filter(|_| capture.video);
    let lacks = |(command, _): &Need| {
        let status = Command::new(command[0]).args(&command[1..]).stdout(Stdio::null()).stderr(Stdio::null()).status();
        !status.is_ok_and(|status| status.success())
    };
    let missing: Vec<&str> = video.chain(capture.audio.then_some(AUDIO)).filter(lacks).map(|need| need.1).collect();
    anyhow::ensure!(missing.is_empty(), "programs are missing; install {}", missing.join(", "));
    if capture.video && !capture.video_without_windows {
        let blind = block_on(nisse_sense::look_at_windows())?.note;
        blind.map_or(Ok(()), |why| anyhow::bail!("the screen is not recorded until its windows can be seen: {why}"))?;
    }
    nisse_capture::Shelf::new(paths).check_present()?;
    let folder = paths.captures().join("DAY").join(nisse_capture::stream_name(capture));
    Ok(format!(
        "on, into {}; its programs run, but no recording was tried, and `nisse status` shows the real one",
        folder.display()
    ))
}
