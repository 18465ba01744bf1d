//! What a machine lacks for the overlay and the bridge, as arguments for `VBoxManage`. Pure.
//!
//! The options are spelled as in VirtualBox 6.1, which 7 accepts too.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use nisse_sense::virtualbox::Machine;

/// The extension pack's name.
pub const PACK: &str = "VNC";
const MODES: [&str; 2] = ["1600x900x16", "1600x900x32"];
const MODE_SLOTS: u32 = 16;
const VIDEO_MEGABYTES: u32 = 16;
const ADAPTERS: u32 = 36;
/// Without it, Windows 98 keeps the tablet's pointer in the top left quarter of the screen.
const COORD_SHIFT: &str = "VBoxInternal/USB/HidMouse/0/Config/CoordShift";

/// One call, which VirtualBox applies whole or not at all.
pub struct Step {
    /// What it changes, for the owner.
    pub what: String,
    /// The subcommand.
    pub verb: &'static str,
    /// Those after the machine's name.
    pub arguments: Vec<String>,
}

fn step(what: impl Into<String>, verb: &'static str, arguments: &[&str]) -> Step {
    Step { what: what.into(), verb, arguments: arguments.iter().map(|&argument| argument.to_owned()).collect() }
}

/// Whether the machine's display is served at this address.
pub fn serves_vnc(machine: &Machine, at: SocketAddr) -> bool {
    ["vrde", "vrdeaddress", "vrdeports"].map(|key| machine.fact(key))
        == ["on", &at.ip().to_string(), &at.port().to_string()]
}

/// All in one call, so that the server is never on without its address and its password. VirtualBox does not tell
/// which pack a machine uses, so this is never known to be in place.
pub fn vnc(at: SocketAddr, password: &str) -> Step {
    let (address, port) = (at.ip().to_string(), at.port().to_string());
    let mut arguments = vec!["--vrde", "on", "--vrdeextpack", PACK, "--vrdeaddress", &address, "--vrdeport", &port];
    // A pack that was built for IPv6 needs the last two, or it listens on every interface and picks its own port.
    let properties = [format!("VNCPassword={password}"), "VNCAddress6=::1".to_owned(), format!("VNCPort6={port}")];
    arguments.extend(properties.iter().flat_map(|property| ["--vrdeproperty", property]));
    step(format!("a VNC server at {at}, with a password"), "modifyvm", &arguments)
}

/// The screen and the pointer. The owner's own video modes stay.
pub fn devices(machine: &Machine, extra: &BTreeMap<String, String>) -> anyhow::Result<Vec<Step>> {
    let mut steps = Vec::new();
    let slots = || (1..=MODE_SLOTS).map(|slot| format!("CustomVideoMode{slot}"));
    // VirtualBox reads them up to the first gap.
    let offered: Vec<&String> = slots().map_while(|slot| extra.get(&slot)).collect();
    let mut free = slots().filter(|slot| !extra.contains_key(slot));
    for mode in MODES.into_iter().filter(|mode| !offered.iter().any(|offered| offered == mode)) {
        let Some(slot) = free.next() else {
            anyhow::bail!("all {MODE_SLOTS} custom video modes are taken; remove two with `VBoxManage setextradata`");
        };
        steps.push(step(format!("the video mode {mode}, as {slot}"), "setextradata", &[&slot, mode]));
    }
    if machine.fact("vram").parse().is_ok_and(|megabytes: u32| megabytes < VIDEO_MEGABYTES) {
        let megabytes = VIDEO_MEGABYTES.to_string();
        steps.push(step(format!("{megabytes} MB of video memory"), "modifyvm", &["--vram", &megabytes]));
    }
    if machine.fact("usb") != "on" {
        steps.push(step("a USB 1.1 controller", "modifyvm", &["--usb", "on"]));
    }
    if machine.fact("hidpointing") != "usbtablet" {
        steps.push(step("a USB tablet as the pointer", "modifyvm", &["--mouse", "usbtablet"]));
    }
    if extra.get(COORD_SHIFT).is_none_or(|shift| shift != "0") {
        steps.push(step("CoordShift 0, so the tablet reaches the whole screen", "setextradata", &[COORD_SHIFT, "0"]));
    }
    Ok(steps)
}

/// The number of the first network adapter that is attached to NAT.
pub fn nat_adapter(machine: &Machine) -> Option<u32> {
    (1..=ADAPTERS).find(|number| machine.fact(&format!("nic{number}")) == "nat")
}

/// Before VirtualBox 7 the host's loopback is always reached, and there is no such option.
pub fn loopback(adapter: u32, major_version: u32) -> Option<Step> {
    let (what, option) =
        (format!("adapter {adapter} reaches this host's loopback"), format!("--nat-localhostreachable{adapter}"));
    (major_version >= 7).then(|| step(what, "modifyvm", &[&option, "on"]))
}
