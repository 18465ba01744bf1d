//! The daemon on real desktops. Each test runs itself again inside `scripts/desktop`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{MODEL, Running, Scratch, sample, speech_model, stat_field, text};

/// A scratch home inside the desktop; or, outside it, none, after the test has passed inside.
pub fn inside(desktop: &str, test: &str) -> Option<Scratch> {
    inside_with(desktop, test, &[])
}

/// The same, with these variables set for `scripts/desktop`.
pub fn inside_with(desktop: &str, test: &str, variables: &[(&str, &str)]) -> Option<Scratch> {
    let mut scratch = Scratch::new();
    // It holds the test's own name, so that no variable that a contributor exports makes a test press real keys.
    if std::env::var("NISSE_TEST_IN_RIG").is_ok_and(|name| name == test) {
        scratch.desktop = true;
        return Some(scratch);
    }
    let mut rig = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/desktop"));
    rig.args(desktop.split(' ')).arg("--").arg(std::env::current_exe().unwrap()).args(["--exact", test]);
    rig.envs(variables.iter().copied()).env("NISSE_TEST_IN_RIG", test);
    let output = rig.env("NISSE_TEST_MODEL", &*MODEL).env("NISSE_TEST_SPEECH_MODEL", speech_model()).output().unwrap();
    assert!(text(&output.stdout).contains("1 passed"), "{}{}", text(&output.stdout), text(&output.stderr));
    None
}

fn input_stops_work_and_it_resumes(scratch: &Scratch, source: &str, key: &[&str]) {
    const SCANS: u64 = 40;
    let press = || assert!(Command::new(key[0]).args(&key[1..]).status().unwrap().success());
    scratch.set("gate.idle_seconds", "4");
    scratch.download_scans(SCANS as usize);
    press();
    let daemon = scratch.daemon();
    assert_eq!(scratch.await_working(&daemon)["gate"]["input"]["source"], source);
    crate::support::eventually("a file is filed", || scratch.status()["filed"].as_u64().filter(|filed| *filed > 0));

    press();
    let frozen = scratch.await_frozen(&daemon);
    press();
    let status = scratch.await_status("/yields", 1);
    assert_eq!((&status["gate"]["state"], &status["gate"]["obstacle"]), (&"waiting".into(), &"input".into()));
    let worker = frozen[0];

    scratch.await_status("/filed", SCANS);
    assert_eq!(stat_field(worker, 1), Some(daemon.0.id().to_string()), "the same worker carried on");
    // The owner's return ended one absence, so the last run is what came after it.
    let undone = scratch.json_lines(&["undo"]).len() as u64;
    assert!((1..SCANS).contains(&undone), "{undone}");
}

#[test]
fn x11() {
    inside("x11", "desktops::x11")
        .inspect(|scratch| input_stops_work_and_it_resumes(scratch, "x11", &["xdotool", "key", "shift"]));
}

#[test]
fn sway() {
    inside("sway", "desktops::sway").inspect(|scratch| {
        let source = if text(&Command::new("wayland-info").output().unwrap().stdout).contains("ext_idle") {
            "ext-idle-notify"
        } else {
            "kde-idle"
        };
        input_stops_work_and_it_resumes(scratch, source, &["wtype", "-k", "Shift_L"]);
    });
}

#[test]
fn gnome() {
    inside("gnome", "desktops::gnome")
        .inspect(|scratch| input_stops_work_and_it_resumes(scratch, "gnome", &["rig-key", "Shift_L"]));
}

#[test]
fn plasma() {
    inside("kde", "desktops::plasma")
        .inspect(|scratch| input_stops_work_and_it_resumes(scratch, "ext-idle-notify", &["rig-key", "shift"]));
}

#[test]
fn an_inhibitor_blocks_work_and_a_notification_says_so() {
    let Some(scratch) = inside("x11", "desktops::an_inhibitor_blocks_work_and_a_notification_says_so") else { return };
    scratch.set("gate.respect_inhibitors", "true");
    scratch.set("gate.notify_blocked_after", "2s");
    scratch.download("1.md", sample("plan.md"));
    let mut monitor = Running::start(Command::new("dbus-monitor").arg("member=Notify").stdout(Stdio::piped()));
    let mut film = Command::new("mate-screensaver-command");
    let film = Running::start(film.args(["--inhibit", "--application-name", "player", "--reason", "a film"]));
    crate::support::eventually("the film is on", || {
        text(&Command::new("mate-screensaver-command").arg("--query").output().unwrap().stdout)
            .contains("a film")
            .then_some(())
    });

    let _daemon = scratch.daemon();
    assert!(scratch.await_status("/gate/obstacle", "inhibited")["gate"]["reason"].as_str().unwrap().contains("player"));
    let heard = BufReader::new(monitor.0.stdout.take().unwrap());
    let (found, notice) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        found.send(heard.lines().map_while(Result::ok).find(|line| line.contains("1 download waiting")))
    });
    let notice = crate::support::eventually("a notification comes", || notice.try_recv().ok().flatten());
    assert!(notice.contains("inhibited by player"), "{notice}");
    drop(film);
    scratch.await_status("/filed", 1);
}
