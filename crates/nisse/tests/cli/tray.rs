//! The tray icon in real trays, worked over D-Bus as a tray works it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::desktops::inside;
use crate::support::{Running, Scratch, eventually, text};
use crate::windows::shell;

const WATCHER: &str = "org.kde.StatusNotifierWatcher";
const ITEM: [&str; 2] = ["/StatusNotifierItem", "org.kde.StatusNotifierItem"];
const MENU: [&str; 2] = ["/MenuBar", "com.canonical.dbusmenu"];

const GREEN: [u64; 3] = [0x2E, 0xC2, 0x5A];
const AMBER: [u64; 3] = [0xFF, 0xB3, 0x00];
const RED: [u64; 3] = [0xFF, 0x20, 0x20];
const BLUE: [u64; 3] = [0x1E, 0x78, 0xE6];
const MAGENTA: [u64; 3] = [0xE0, 0x1B, 0xC8];

fn bus(verb: &str, service: &str, object: [&str; 2], rest: &[&str]) -> Option<Value> {
    let output = Command::new("busctl").args(["--user", "-j", "--", verb, service]).args(object).args(rest).output();
    let output = Some(output.unwrap()).filter(|output| output.status.success())?;
    Some(serde_json::from_slice::<Value>(&output.stdout).unwrap_or_default()["data"].take())
}

/// The bus name of the one item that the desktop's tray knows.
fn registered() -> Option<String> {
    let items = bus("get-property", WATCHER, ["/StatusNotifierWatcher", WATCHER], &["RegisteredStatusNotifierItems"])?;
    Some(items[0].as_str()?.split(['/', '@']).next()?.to_owned())
}

pub struct Icon(String);

impl Icon {
    pub fn find() -> Self {
        let icon = Self(eventually("the tray has an item", registered));
        assert_eq!(icon.property("Id"), "nisse");
        icon
    }

    fn property(&self, name: &str) -> Value {
        bus("get-property", &self.0, ITEM, &[name]).unwrap()
    }

    fn has(&self, colour: [u64; 3]) -> bool {
        let pixmaps = self.property("IconPixmap");
        let bytes: Vec<u64> = pixmaps[1][2].as_array().unwrap().iter().filter_map(Value::as_u64).collect();
        bytes.chunks(4).filter(|argb| argb[0] == 255 && argb[1..] == colour).count() > 10
    }

    fn await_colour(&self, colour: [u64; 3]) {
        eventually(&format!("the icon has {colour:?}"), || self.has(colour).then_some(()));
    }

    /// Every item of the menu and its submenus, as its id and its properties.
    fn menu(&self) -> Vec<(String, Value)> {
        fn flatten(node: &Value) -> Vec<(String, Value)> {
            let below = node[2].as_array().unwrap().iter().flat_map(|child| flatten(&child["data"]));
            [(node[0].to_string(), node[1].clone())].into_iter().chain(below).collect()
        }
        flatten(&bus("call", &self.0, MENU, &["GetLayout", "iias", "0", "-1", "0"]).unwrap()[1]).split_off(1)
    }

    pub fn item(&self, label: &str) -> (String, Value) {
        let found = || self.menu().into_iter().find(|(_, item)| item["label"]["data"] == label);
        eventually(&format!("the menu has {label}"), found)
    }

    pub fn pick(&self, label: &str) {
        let clicked = bus("call", &self.0, MENU, &["Event", "isvu", &self.item(label).0, "clicked", "i", "0", "0"]);
        assert!(clicked.is_some() || label == "Quit", "{label}");
    }

    fn click(&self) {
        bus("call", &self.0, ITEM, &["Activate", "ii", "0", "0"]).unwrap();
    }
}

/// Waits for a command of the bridge that has `value` in `field`.
fn await_command(scratch: &Scratch, field: &str, value: &str) -> Value {
    eventually(&format!("a command's {field} is {value}"), || {
        let state = scratch.json_lines(&["character", "state"]).remove(0);
        let mut commands = ["queued", "applied"].into_iter().flat_map(|list| state[list].as_array().unwrap());
        commands.find(|command| command[field] == value).cloned()
    })
}

fn await_setting(scratch: &Scratch, key: &str, value: impl Into<Value>) {
    let value = value.into();
    let key = format!("remarks.{key}");
    eventually(&key, || (scratch.run(&["config", "get", &key]).parse().ok() == Some(value.clone())).then_some(()));
}

fn it_follows_the_daemon_and_commands_it(scratch: &Scratch) -> (Running, Icon) {
    scratch.run(&["enable", "character"]);
    let daemon = scratch.daemon();
    let icon = Icon::find();
    icon.await_colour(GREEN);
    icon.item("The journal is off");
    assert!(!icon.has(BLUE));
    scratch.run(&["jobs", "off", "moment"]);
    scratch.run(&["enable", "journal"]);
    icon.await_colour(BLUE);
    assert_eq!(icon.menu()[0].1["label"]["data"], "The journal is on");
    assert_eq!(icon.property("ToolTip")[3], "The journal is on");

    icon.pick("Hearing__1");
    await_command(scratch, "animation", "Hearing_1");
    icon.pick("Clear the balloon");
    await_command(scratch, "kind", "clear");
    icon.pick("Pause");
    scratch.await_status("/paused", true);
    icon.item("The journal is on, but paused");
    icon.pick("Resume");
    scratch.await_status("/paused", false);
    icon.pick("Let the model word them");
    await_setting(scratch, "model_prose", false);
    icon.pick("Make remarks");
    await_setting(scratch, "enabled", true);
    eventually("it is ticked", || (icon.item("Make remarks").1["toggle-state"]["data"] == 1).then_some(()));

    drop(daemon);
    icon.await_colour(RED);
    assert_eq!(icon.item("Pause").1["enabled"]["data"], false);
    let daemon = scratch.daemon();
    icon.await_colour(GREEN);
    // The others wait while the first is read.
    for _ in 0..3 {
        scratch.run(&["say", &"There is porridge in the barn. ".repeat(40)]);
    }
    icon.await_colour(AMBER);
    (daemon, icon)
}

pub fn quit(icon: &Icon) {
    icon.pick("Quit");
    eventually("the item is gone", || bus("get-property", &icon.0, ITEM, &["Id"]).is_none().then_some(()));
}

#[test]
fn x11() {
    let Some(scratch) = inside("x11", "tray::x11") else { return };
    let (_daemon, icon) = it_follows_the_daemon_and_commands_it(&scratch);
    quit(&icon);
}

#[test]
fn capture_alone_brings_the_icon_which_is_marked_while_it_records() {
    let test = "tray::capture_alone_brings_the_icon_which_is_marked_while_it_records";
    let Some(scratch) = inside("x11", test) else { return };
    scratch.set("capture.audio", "false");
    scratch.set("capture.enabled", "true");
    let _daemon = scratch.daemon();
    let icon = Icon::find();
    icon.await_colour(MAGENTA);
    assert!(icon.property("ToolTip")[3].as_str().unwrap().starts_with("Capture is recording"));
    scratch.run(&["pause"]);
    icon.item("Capture is on, but paused");
    assert!(!icon.has(MAGENTA));
    scratch.run(&["resume"]);
    icon.await_colour(MAGENTA);
    quit(&icon);
}

/// A user service outlives a login, and so does its bus. Here an X server of the test's own comes and goes.
#[test]
fn capture_is_announced_and_the_icon_is_back_at_the_next_login() {
    let test = "tray::capture_is_announced_and_the_icon_is_back_at_the_next_login";
    let Some(scratch) = inside("x11 --audio", test) else { return };
    for (key, value) in [("capture.video", "false"), ("capture.transcribe", "false"), ("capture.enabled", "true")] {
        scratch.set(key, value);
    }
    let server = |arguments: &[&str]| {
        let mut xvfb = Command::new("Xvfb");
        Running::start(xvfb.args(["-nolisten", "tcp", "-noreset"]).args(arguments).stdout(Stdio::piped()))
    };
    let await_announcements = |count| {
        eventually("capture is announced", || {
            let history = Command::new("sh").args(["-c", "dunstctl close-all; dunstctl history"]).output().unwrap();
            let summaries = &serde_json::from_slice::<Value>(&history.stdout).ok()?["data"][0];
            let is_one = |one: &&Value| one["summary"]["data"] == "nisse's capture is on";
            (summaries.as_array()?.iter().filter(is_one).count() == count).then_some(())
        })
    };
    let mut first = server(&["-displayfd", "1"]);
    let display = format!(":{}", BufReader::new(first.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let mut run = scratch.command(&["run", "--inbox", "Downloads", "--listen", "127.0.0.1:0"]);
    let _daemon = Running::start(run.env("DISPLAY", &display));
    await_announcements(1);
    quit(&Icon::find());
    // No owner logs out in the instant that the daemon takes to start waiting for it.
    std::thread::sleep(std::time::Duration::from_secs(3));

    shell(&format!("kill {}", first.0.id()));
    first.0.wait().unwrap();
    scratch.await_status("/capture/reason", "recording nothing, as there is no desktop");
    let _second = server(&[&display]);
    await_announcements(2);
    let icon = Icon::find();
    icon.await_colour(MAGENTA);
    quit(&icon);
}

#[test]
fn sway() {
    let Some(scratch) = inside("sway", "tray::sway") else { return };
    let (_daemon, icon) = it_follows_the_daemon_and_commands_it(&scratch);
    quit(&icon);
}

#[test]
fn plasma() {
    let Some(scratch) = inside("kde", "tray::plasma") else { return };
    let (_daemon, icon) = it_follows_the_daemon_and_commands_it(&scratch);
    await_drawn(&scratch);
    quit(&icon);
}

/// Nothing else on these desktops is as blue as the journal's mark.
fn await_drawn(scratch: &Scratch) {
    let is_blue = |pixel: &&tiny_skia::PremultipliedColorU8| {
        [pixel.red(), pixel.green(), pixel.blue()]
            .iter()
            .zip(BLUE)
            .all(|(seen, blue)| u64::from(*seen).abs_diff(blue) < 6)
    };
    eventually("the icon is drawn", || {
        // After a lock, GNOME may keep the screen black until there is input.
        shell("rig-pointer 300,300 310,310");
        let screen = crate::figure::screenshot(scratch);
        let rows: Vec<_> = screen.pixels().chunks(screen.width() as usize).collect();
        let panels = rows[..32].iter().chain(&rows[670..720]).flat_map(|row| &row[900..1280]);
        (panels.filter(is_blue).count() > 3).then_some(())
    });
}

#[test]
fn gnome_where_it_comes_back_after_a_lock() {
    let Some(scratch) = inside("gnome", "tray::gnome_where_it_comes_back_after_a_lock") else { return };
    let _running = it_follows_the_daemon_and_commands_it(&scratch);
    await_drawn(&scratch);
    let saver = "gdbus call -e -d org.gnome.ScreenSaver -o /org/gnome/ScreenSaver -m org.gnome.ScreenSaver";
    shell(&format!("{saver}.Lock"));
    eventually("the tray is gone", || registered().is_none().then_some(()));
    shell(&format!("{saver}.SetActive false"));
    await_drawn(&scratch);
    quit(&Icon::find());
}

fn dialogs(title: &str) -> Vec<String> {
    let search = Command::new("xdotool").args(["search", "--onlyvisible", "--name", &format!("^{title}$")]).output();
    text(&search.unwrap().stdout).lines().map(str::to_owned).collect()
}

/// Types into a dialog, and ends it with a key.
pub fn answer(title: &str, typed: &str, key: &str) {
    let window = eventually(&format!("{title} is open"), || dialogs(title).pop());
    shell(&format!("xdotool windowactivate --sync {window} && xdotool type -- '{typed}' && xdotool key {key}"));
    eventually(&format!("{title} is closed"), || dialogs(title).is_empty().then_some(()));
}

#[test]
fn what_is_typed_into_its_dialogs_reaches_the_daemon() {
    let Some(scratch) = inside("x11", "tray::what_is_typed_into_its_dialogs_reaches_the_daemon") else { return };
    scratch.run(&["enable", "character"]);
    let _daemon = scratch.daemon();
    let icon = Icon::find();
    icon.await_colour(GREEN);

    icon.click();
    icon.click();
    eventually("the chat box is open", || dialogs("Ask nisse").pop());
    icon.pick("Wave");
    await_command(&scratch, "animation", "Wave");
    assert_eq!(dialogs("Ask nisse").len(), 1);
    let question = "--where is <b>my_tax</b> & $HOME?";
    answer("Ask nisse", question, "Return");
    eventually("it is asked", || scratch.json_lines(&["ask"]).into_iter().find(|said| said["text"] == question));

    icon.pick("Say…");
    answer("Say", "Good evening", "Return");
    answer("Animation", "Greeting", "Return");
    assert_eq!(await_command(&scratch, "text", "Good evening")["animation"], "Greeting");

    icon.pick("Thresholds…");
    answer("Warm", "71", "Return");
    answer("Cool again", "65,5", "Return");
    await_setting(&scratch, "clear_celsius", 65.5);
    await_setting(&scratch, "warm_celsius", 71.0);

    let shown =
        [("Show the queue", "The queue"), ("Show their state", "Remarks"), ("Take a diagnostic sample", "Diagnostics")];
    for (label, title) in shown {
        icon.pick(label);
        answer(title, "", "Escape");
    }
    let commands = || {
        let state = scratch.json_lines(&["character", "state"]).remove(0);
        ["queued", "applied"].map(|list| state[list].as_array().unwrap().len()).iter().sum::<usize>()
    };
    let before = commands();
    icon.pick("Test a status remark");
    eventually("the remark is made", || (commands() > before).then_some(()));

    icon.click();
    eventually("the chat box is open", || dialogs("Ask nisse").pop());
    quit(&icon);
    eventually("the chat box goes too", || dialogs("Ask nisse").is_empty().then_some(()));
}

#[test]
fn without_dialogs_the_dashboard_and_notifications_stand_in() {
    let Some(scratch) = inside("x11", "tray::without_dialogs_the_dashboard_and_notifications_stand_in") else { return };
    shell(&format!(
        r#"cd {} && mkdir bin && printf '#!/bin/sh\necho "$1" >"$0.link"' >bin/xdg-open && chmod +x bin/xdg-open"#,
        scratch.root.path().display()
    ));
    scratch.run(&["enable", "character"]);
    let mut daemon = scratch.command(&["run", "--inbox", "Downloads", "--listen", "127.0.0.1:0"]);
    let _daemon = Running::start(daemon.env("PATH", scratch.path("bin")));
    let icon = Icon::find();
    icon.await_colour(GREEN);

    icon.click();
    let url = scratch.status()["url"].as_str().unwrap().to_owned();
    eventually("a link is opened", || {
        std::fs::read_to_string(scratch.path("bin/xdg-open.link")).ok().filter(|link| link.starts_with(&url))
    });
    icon.pick("Show the queue");
    icon.pick("Say…");
    eventually("both are notified", || {
        let history =
            text(&Command::new("sh").args(["-c", "dunstctl close-all; dunstctl history"]).output().unwrap().stdout);
        (history.contains("Waiting: nothing") && history.contains("nisse say")).then_some(())
    });
    quit(&icon);
}
