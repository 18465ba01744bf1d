//! The words that need no model: a fact, and an aside from 1998 that claims nothing about the machine.

use super::facts::{Facts, Focus};
use super::rules::Occasion;

// Seven of each, so that they fall out of step with the foci and the animations.
const WARM: [&str; 7] = [
    "It looks like you're making toast. Would you like help?",
    "In my day we would have let go of the Turbo button.",
    "The flying toasters would feel at home.",
    "Not the place to leave a chocolate floppy.",
    "I have loosened my cap.",
    "My Tamagotchi has asked for a window seat.",
    "And all that without a dancing baby.",
];
const LOW_DISK: [&str; 7] = [
    "It looks like you're keeping everything. Would you like help?",
    "This is where we used to reach for a Zip disk.",
    "Defragmenting will not help, soothing as it was to watch.",
    "Please insert disk two.",
    "I would offer you a floppy, but it has my shareware on it.",
    "We used to settle this by deleting the encyclopedia.",
    "The Recycle Bin was always the first suspect.",
];
const HIGH_LOAD: [&str; 7] = [
    "It looks like somebody is working. It isn't me.",
    "This would have called for the hourglass cursor.",
    "I remember when only the screen saver worked this hard.",
    "A Pentium would have asked for the weekend.",
    "I am keeping my hands off Ctrl+Alt+Del.",
    "No game of Solitaire ever needed so much.",
    "Estimated time remaining: anybody's guess, as ever.",
];
const PATROL: [&str; 7] = [
    "That concludes my round. Please sign the guestbook.",
    "It looks like you're having a break. Would you like help?",
    "I shall go back to waiting for the millennium bug.",
    "This report is best viewed in Netscape Navigator.",
    "Carry on; I have Minesweeper.",
    "Nobody pick up the phone, I may want to dial in.",
    "Be kind, rewind.",
];
const STATUS: [&str; 7] = [
    "It looks like you're checking on me.",
    "Press any key to continue.",
    "This report is under construction, like every good home page.",
    "Brought to you without a single dial tone.",
    "Would you like that on tractor-feed paper?",
    "No wizard was needed.",
    "It is now safe to carry on.",
];

/// A remark on `focus` from the facts alone.
pub(super) fn words(facts: &Facts, focus: Focus) -> String {
    let asides = match facts.occasion {
        // A test can ask for a warm remark on a machine that is not.
        Occasion::Warm if facts.sample.is_warm(facts.settings) => WARM,
        Occasion::LowDisk => LOW_DISK,
        Occasion::HighLoad => HIGH_LOAD,
        Occasion::Patrol => PATROL,
        _ => STATUS,
    };
    let lead = match facts.occasion {
        Occasion::Warm if !matches!(focus, Focus::Temperature | Focus::TimeWarm) => Some(temperature(facts)),
        Occasion::HighLoad if focus == Focus::Process => Some(fact(facts, Focus::Load)),
        Occasion::LowDisk => Some("Room is running short.".to_owned()),
        _ => None,
    };
    let parts = [fact(facts, focus), asides[facts.turn() % asides.len()].to_owned()];
    lead.into_iter().chain(parts).collect::<Vec<_>>().join(" ")
}

fn temperature(facts: &Facts) -> String {
    match facts.sample.celsius {
        Some(celsius) => format!("The CPU is at {celsius:.0} °C."),
        None => "I can find no CPU temperature sensor on this machine.".to_owned(),
    }
}

/// One sentence or a few. Where the fact is missing, they say so.
pub(super) fn fact(facts: &Facts, focus: Focus) -> String {
    let (sample, warm) = (facts.sample, facts.settings.warm_celsius);
    match focus {
        Focus::Temperature => match sample.celsius.filter(|_| facts.occasion == Occasion::Warm) {
            Some(celsius) if celsius >= warm => format!("The CPU has reached {celsius:.0} °C, which counts as warm."),
            Some(celsius) => format!("The CPU is at {celsius:.0} °C, and counts as warm from {warm} °C."),
            None => temperature(facts),
        },
        Focus::TimeWarm => match facts.time_warm().zip(sample.celsius) {
            Some((time, celsius)) => format!("Warm for {time} now, with the CPU at {celsius:.0} °C."),
            None => temperature(facts),
        },
        Focus::Load => format!("The load is {:.2} per core.", sample.load_per_cpu),
        Focus::Process => match facts.busiest() {
            Some(process) => format!("The busiest program is {}, at {:.0}% CPU.", process.name, process.cores * 100.0),
            None => "No one program stands out.".to_owned(),
        },
        Focus::Disk | Focus::DiskShare => match sample.disk.map(|disk| disk.figures()) {
            Some([free, total, ..]) if focus == Focus::Disk => format!("The disk has {free} GB free of {total} GB."),
            Some([free, _, share, _]) => format!("{share}% of the disk is free, which is {free} GB."),
            None => "I could not read how much of the disk is free.".to_owned(),
        },
        Focus::Time => match sample.idle_seconds.filter(|idle| *idle >= 60) {
            Some(idle) => format!("It is {}, with no input for {}.", facts.time(), super::facts::length(idle.into())),
            None => format!("It is {}.", facts.time()),
        },
        Focus::Bridge => {
            let who = if sample.has_character() { "a character" } else { "no character" };
            format!("The bridge has {who} connected, and {} pending.", sample.bridge.pending)
        }
        Focus::Vm => sample.vm.map(|vm| format!("The VM is {}.", vm.word())).unwrap_or_default(),
        Focus::Vitals => [temperature(facts), fact(facts, Focus::Load), fact(facts, Focus::Disk)].join(" "),
    }
}
