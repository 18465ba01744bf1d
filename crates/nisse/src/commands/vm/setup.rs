//! `nisse vm setup`.

use std::fs;

use anyhow::{Context, bail, ensure};
use nisse_sense::virtualbox::{self, PATIENCE, State, manage};

use crate::terminal::say;
use nisse_service::Home;
use nisse_service::vm_plan::{self as plan, PACK};

/// VNC reads no more of a password than this.
const PASSWORD_LETTERS: usize = 8;
const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._";

const IN_THE_GUEST: [&str; 5] = [
    "Left to do in Windows 98:",
    "  1. Let it install the USB controller and the tablet; it may ask for its CD.",
    "  2. Install a VESA display driver, and choose 1600x900 in 16-bit or 32-bit colour.",
    "  3. Install TCP/IP for the network adapter, with an automatic address.",
    "  4. Attach the image that `nisse guest iso` writes, and run its installer.",
];

pub fn run(home: &Home, name: Option<String>, dry_run: bool) -> anyhow::Result<()> {
    let vm = home.settings()?.vm;
    let name = known(name.unwrap_or_else(|| vm.name.clone()))?;
    // The pack would not understand the address, and would listen on every interface.
    ensure!(vm.vnc.is_ipv4(), "VirtualBox's VNC server needs IPv4; run `nisse config set vm.vnc 127.0.0.1:5998`");
    let tell = |what: &str| say(format_args!("{}: {what}", if dry_run { "Would set" } else { "Set" }));
    if name != vm.name {
        if !dry_run {
            nisse_settings::set(&home.paths.config_file(), "vm.name", &name)?;
        }
        tell(&format!("vm.name, to \"{name}\""));
    }

    let machine = super::read(&name)?;
    let mend = match machine.state {
        State::Off => None,
        State::Running => Some("shut Windows down"),
        State::Paused | State::Saved => Some("resume it with `nisse vm console`, shut Windows down"),
        State::Stuck => Some("power it off in VirtualBox"),
        State::Busy => Some("wait until it is powered off"),
    };
    if let Some(mend) = mend {
        let state = machine.state.words();
        bail!("\"{name}\" is {state}, so its settings cannot change; {mend}, and run `nisse vm setup` again");
    }

    let (has_pack, adapter) = (virtualbox::has_usable_pack(PACK)?, plan::nat_adapter(&machine));
    let mut steps = plan::devices(&machine, &virtualbox::extra_data(&name)?)?;
    if let Some(adapter) = adapter {
        steps.extend(plan::loopback(adapter, virtualbox::major_version()?));
    }
    if has_pack {
        steps.push(plan::vnc(vm.vnc, &if dry_run { String::new() } else { password(home)? }));
    }
    for step in steps {
        if !dry_run {
            let arguments: Vec<&str> =
                [step.verb, &name].into_iter().chain(step.arguments.iter().map(String::as_str)).collect();
            manage(&arguments, PATIENCE).with_context(|| format!("cannot set {} for \"{name}\"", step.what))?;
        }
        tell(&step.what);
    }

    say(match adapter {
        Some(_) => "The guest reaches every port on this host's loopback at 10.0.2.2, not only nisse's.",
        None => "No network adapter is attached to NAT, so the guest cannot reach nisse. Attach one, and set up again.",
    });
    if has_pack {
        let file = home.paths.vnc_password();
        say(format_args!("The password goes in {}. VirtualBox stores it in clear, in the .vbox file.", file.display()));
        say("VirtualBox's VNC server may also listen on IPv6 port 5900 of every interface; `ss -ltn` shows it.");
    }
    IN_THE_GUEST.iter().for_each(say);
    ensure!(
        has_pack,
        "the overlay needs VirtualBox's {PACK} extension pack, which is missing or made for another version; install \
         it (virtualbox-ext-vnc on Arch, virtualbox-vnc on openSUSE), and run `nisse vm setup` again"
    );
    Ok(())
}

/// The name, if VirtualBox has such a machine.
fn known(name: String) -> anyhow::Result<String> {
    let machines = virtualbox::machines()?;
    ensure!(!name.starts_with('-'), "VBoxManage would take \"{name}\" for an option; rename the machine");
    ensure!(!machines.is_empty(), "VirtualBox has no machines; install Windows 98 in one first");
    if machines.contains(&name) {
        return Ok(name);
    }
    let wrong = if name.is_empty() { "no machine is chosen".to_owned() } else { format!("there is no \"{name}\"") };
    bail!("{wrong}; run `nisse vm setup NAME` with one of VirtualBox's machines: \"{}\"", machines.join("\", \""))
}

/// The one that is kept, or a new one. It is on the disk before VirtualBox hears of it.
fn password(home: &Home) -> anyhow::Result<String> {
    let file = home.paths.vnc_password();
    let mut password = fs::read_to_string(&file).unwrap_or_default().trim().to_owned();
    if password.len() != PASSWORD_LETTERS || !password.bytes().all(|letter| letter.is_ascii_graphic()) {
        let mut random = [0; PASSWORD_LETTERS];
        getrandom::fill(&mut random).map_err(anyhow::Error::msg)?;
        password = random.iter().map(|byte| char::from(LETTERS[usize::from(*byte) % LETTERS.len()])).collect();
    }
    nisse_settings::write_atomically(&file, format!("{password}\n").as_bytes())
        .with_context(|| format!("cannot write {}", file.display()))?;
    Ok(password)
}
