//! The overlay on real desktops, with a real VNC server and real X clients for a guest.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use nisse_companion::overlay::{is_running, stop};
use nisse_settings::Paths;

use crate::desktops::{inside, inside_with};
use crate::figure::{screenshot, terminal};
use crate::support::{Running, Scratch, eventually, text};
use crate::windows::shell;

const START: [&str; 3] = ["vm", "overlay", "start"];
const STOP: [&str; 3] = ["vm", "overlay", "stop"];
const PASSWORD: &str = "porridge";
const TEAL: u32 = 0x007c78;
const BLACK: u32 = 0;
const GREY: u32 = 0xc0c0c0;

type Point = (i32, i32);
/// On the guest's screen.
const DOCUMENT: Point = (330, 620);
const PATCH: Point = (480, 540);
const TASKBAR: Point = (900, 890);
const LISTENER: Point = (900, 500);
const BACKGROUND: Point = (1150, 700);

/// A VNC server, and the programs on its screen.
struct Guest {
    display: String,
    programs: Vec<Running>,
    server: Running,
}

impl Guest {
    /// Sets a port that is free, and gives it.
    fn port(scratch: &Scratch) -> String {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        scratch.set("vm.vnc", &address.to_string());
        address.port().to_string()
    }

    fn start(scratch: &Scratch, port: &str, security: &str) -> Self {
        let secret = scratch.path("secret");
        shell(&format!("echo {PASSWORD} | tigervncpasswd -f >'{}'", secret.display()));
        let mut server = Command::new("Xtigervnc");
        server.args("-displayfd 1 -geometry 1600x900 -depth 24 -localhost -noreset -UseBlacklist=0".split(' '));
        server.args(["-rfbport", port, "-SecurityTypes", security, "-PasswordFile"]).arg(secret);
        let mut server = Running::start(server.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let mut guest = Self { display: format!(":{number}"), programs: Vec::new(), server };
        guest.run("xsetroot -solid #007c78 -cursor_name left_ptr");
        guest.window("document", "70x20+300+380", "#c0c0c0", "A document, with a teal rectangle that stays.");
        guest.window("patch", "20x5+420+500", "#007c78", "");
        guest.window("taskbar", "300x2+0-0", "#c0c0c0", "Start");
        let mut xev = guest.command("stdbuf -oL xev -rv -name listener -geometry 200x200+800+400 -bw 0");
        guest.programs.push(Running::start(xev.stdout(File::create(scratch.path("heard")).unwrap())));
        guest.run("timeout 120 xdotool search --sync --onlyvisible --name listener");
        guest
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new("env");
        command.arg(format!("DISPLAY={}", self.display)).args(line.split(' '));
        command
    }

    fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        text(&output.stdout)
    }

    fn window(&mut self, name: &str, geometry: &str, colour: &str, shown: &str) {
        let mut xterm = self.command(&format!("xterm -T {name} -geometry {geometry} -bw 0 -bg {colour} -fg black -e"));
        xterm.args(["sh", "-c", r#"printf '\033[?25l%s' "$0"; exec sleep 600"#, shown]);
        self.programs.push(Running::start(xterm.stderr(Stdio::null())));
        self.run(&format!("timeout 120 xdotool search --sync --onlyvisible --name {name}"));
    }
}

impl Drop for Guest {
    /// Gently, so that the server removes its socket.
    fn drop(&mut self) {
        let _ = Command::new("kill").arg(self.server.0.id().to_string()).status();
        let _ = self.server.0.wait();
    }
}

/// The desktop, and where the guest's top left corner is on it.
struct Desk<'a>(&'a Scratch, Point);

impl Desk<'_> {
    fn at(&self, (x, y): Point) -> String {
        format!("{},{}", x + self.1.0, y + self.1.1)
    }

    fn colours<const N: usize>(&self, points: [Point; N]) -> [u32; N] {
        let screen = screenshot(self.0);
        let pixels = points.map(|(x, y)| screen.pixel((x + self.1.0) as u32, (y + self.1.1) as u32).unwrap());
        pixels.map(|pixel| u32::from_be_bytes([0, pixel.red(), pixel.green(), pixel.blue()]))
    }

    fn await_colours<const N: usize>(&self, points: [Point; N], wanted: [u32; N]) {
        eventually(&format!("{points:?} are {wanted:06x?}"), || (self.colours(points) == wanted).then_some(()));
    }

    fn click(&self, point: Point) {
        shell(&format!("rig-pointer {} {} down up", self.at((point.0 + 1, point.1)), self.at(point)));
    }

    /// Waits for an event of the guest's xev that has all these parts.
    fn await_heard(&self, parts: &[&str]) {
        eventually(&format!("the guest hears {parts:?}"), || self.has_heard(parts).then_some(()));
    }

    fn has_heard(&self, parts: &[&str]) -> bool {
        let heard = fs::read_to_string(self.0.path("heard")).unwrap();
        heard.split("\n\n").any(|event| parts.iter().all(|part| event.contains(part)))
    }

    /// What the desktop's own terminal has been sent.
    fn typed(&self) -> String {
        fs::read_to_string(self.0.path("maximized")).unwrap()
    }

    fn await_typed(&self, part: &str) {
        eventually(&format!("the desktop gets {part:?}"), || self.typed().contains(part).then_some(()));
    }
}

fn paths(scratch: &Scratch) -> Paths {
    Paths::under(&scratch.path("home"))
}

fn it_shows_the_cut_out_and_shares_the_input(desk: &Desk, port: &str, press: &str) -> (Guest, u32) {
    let scratch = desk.0;
    let guest = Guest::start(scratch, port, "VncAuth");
    let [bare] = desk.colours([BACKGROUND]);
    assert!(scratch.refused(&START).contains("asks for a password"));
    fs::write(paths(scratch).vnc_password(), "gruel\n").unwrap();
    assert!(scratch.refused(&START).contains("password is wrong"));
    assert!(!is_running(&paths(scratch)));
    fs::write(paths(scratch).vnc_password(), format!("{PASSWORD}\n")).unwrap();
    assert!(scratch.run(&START).contains("is on"));
    assert!(scratch.run(&START).contains("already running") && is_running(&paths(scratch)));
    desk.await_colours([DOCUMENT, PATCH, TASKBAR, LISTENER, BACKGROUND], [GREY, TEAL, GREY, BLACK, bare]);

    shell(&format!("{press} a"));
    desk.await_typed("a");
    shell(&format!("rig-pointer {} {} down {} up", desk.at(PATCH), desk.at(LISTENER), desk.at(BACKGROUND)));
    desk.await_heard(&["ButtonPress", "root:(900,500)"]);
    desk.await_heard(&["ButtonRelease", "root:(1150,700)"]);
    desk.click(LISTENER);
    desk.await_heard(&["ButtonRelease", "root:(900,500)"]);
    shell(&format!("{press} Shift_L+b"));
    desk.await_heard(&["KeyPress", "0x42, B"]);
    assert_eq!(desk.typed(), "a");

    eventually("a click on the background goes through", || {
        desk.click(BACKGROUND);
        sleep(Duration::from_millis(300));
        desk.typed().contains("\x1b[<0;").then_some(())
    });
    shell(&format!("rig-pointer {} && {press} c", desk.at(LISTENER)));
    desk.await_typed("c");
    assert!(!desk.has_heard(&["0x61, a"]) && !desk.has_heard(&["0x63, c"]));

    guest.run("xdotool search --name listener windowmove 1100 600");
    desk.await_colours([LISTENER, BACKGROUND, DOCUMENT], [bare, BLACK, GREY]);
    guest.run("xdotool search --name listener windowmove 800 400");
    desk.await_colours([LISTENER, BACKGROUND], [BLACK, bare]);
    (guest, bare)
}

#[test]
fn x11() {
    let Some(scratch) = inside_with("x11", "overlay::x11", &[("DESKTOP_SIZE", "1920x1080")]) else { return };
    let (_terminal, port) = (terminal(&scratch, "maximized"), Guest::port(&scratch));
    let desk = Desk(&scratch, (160, 180));
    let (guest, bare) = it_shows_the_cut_out_and_shares_the_input(&desk, &port, "xdotool key");

    desk.click(LISTENER);
    shell("xdotool click 5");
    desk.await_heard(&["ButtonPress", "button 5"]);
    // By keycode: AltGr and Q, then the key that is Y in America.
    shell("setxkbmap de && xdotool keydown 108 key 24 keyup 108 key 29");
    desk.await_heard(&["KeyPress", "0x40, at"]);
    desk.await_heard(&["KeyPress", "0x7a, z"]);
    shell("setxkbmap us && xdotool keydown Control_L");
    desk.await_heard(&["KeyPress", "Control_L"]);
    shell("xdotool search --name maximized windowfocus");
    desk.await_heard(&["KeyRelease", "Control_L"]);
    shell("xdotool keyup Control_L");

    // Another mode, which is centred anew.
    guest.run("xrandr -s 1024x768");
    Desk(&scratch, (448, 312)).await_colours([PATCH, DOCUMENT, (100, 100)], [TEAL, GREY, bare]);

    drop(guest);
    desk.await_colours([(768, 672), (618, 752)], [bare, bare]);
    let guest = Guest::start(&scratch, &port, "VncAuth");
    desk.await_colours([DOCUMENT, PATCH, BACKGROUND], [GREY, TEAL, bare]);
    shell("mate-screensaver-command --activate");
    eventually("it hides from the lock", || {
        let found = Command::new("xdotool").args(["search", "--class", "nisse-overlay"]).output().unwrap();
        found.stdout.is_empty().then_some(())
    });
    shell("mate-screensaver-command --deactivate");
    desk.await_colours([DOCUMENT, BACKGROUND], [GREY, bare]);

    assert!(scratch.run(&STOP).contains("has stopped") && !is_running(&paths(&scratch)));
    desk.await_colours([DOCUMENT], [bare]);
    drop(guest);

    // With no background left, the desktop's windows may cover it, and a key ends it.
    assert!(scratch.run(&START).contains("No VNC server answers"));
    let guest = Guest::start(&scratch, &port, "None");
    desk.await_colours([DOCUMENT, LISTENER, BACKGROUND], [GREY, BLACK, bare]);
    desk.click(LISTENER);
    desk.await_heard(&["ButtonRelease"]);
    guest.run("xsetroot -solid #008080");
    desk.await_colours([BACKGROUND], [0x008080]);
    eventually("another window is in front", || {
        shell("xdotool search --name maximized windowactivate");
        (desk.colours([BACKGROUND]) == [bare]).then_some(())
    });
    guest.run("xsetroot -solid #007c78");
    desk.await_colours([DOCUMENT, BACKGROUND], [GREY, bare]);
    desk.click((910, 510));
    desk.await_heard(&["ButtonRelease", "root:(910,510)"]);
    shell("xdotool keydown 105 key q keyup 105");
    eventually("it has ended", || (!is_running(&paths(&scratch))).then_some(()));
}

/// A small window stands for the arrow, and is moved to the guest's pointer as a driver would paint it.
#[test]
fn a_painted_pointer_is_parked() {
    const ARROW: u32 = 0xff00ff;
    const CORNER: Point = (1599, 899);
    let name = "overlay::a_painted_pointer_is_parked";
    let Some(scratch) = inside_with("x11", name, &[("DESKTOP_SIZE", "1920x1080")]) else { return };
    let (_terminal, port) = (terminal(&scratch, "maximized"), Guest::port(&scratch));
    let (desk, mut guest) = (Desk(&scratch, (160, 180)), Guest::start(&scratch, &port, "None"));
    guest.window("arrow", "2x1+0+0", "#ff00ff", "");
    let paint_at = |(x, y): Point| {
        let is_there = || guest.run("xdotool getmouselocation").starts_with(&format!("x:{x} y:{y} "));
        eventually(&format!("the guest's pointer is at {x},{y}"), || is_there().then_some(()));
        guest.run(&format!("xdotool search --name arrow windowmove {x} {y}"));
    };
    let point = |place| shell(&format!("rig-pointer {}", desk.at(place)));
    let (edge, beside, further) = ((999, 500), (1008, 505), (1020, 515));
    let [bare] = desk.colours([BACKGROUND]);
    point(BACKGROUND);
    scratch.run(&START);
    paint_at(CORNER);
    desk.await_colours([LISTENER], [BLACK]);

    // It leaves at one bound.
    point(edge);
    paint_at(edge);
    desk.await_colours([beside], [ARROW]);
    point(BACKGROUND);
    paint_at(CORNER);
    desk.await_colours([beside], [bare]);

    // It leaves by way of its own picture.
    point(edge);
    paint_at(edge);
    desk.await_colours([beside], [ARROW]);
    point(beside);
    paint_at(beside);
    paint_at(CORNER);
    desk.await_colours([beside], [bare]);

    // A drag keeps it, until the button comes up.
    point(LISTENER);
    shell("xdotool mousedown 1");
    point(beside);
    paint_at(beside);
    desk.await_colours([further], [ARROW]);
    paint_at(beside);
    shell("xdotool mouseup 1");
    paint_at(CORNER);
    desk.await_colours([further], [bare]);
    assert!(stop(&paths(&scratch)).unwrap());
}

/// Its first monitor is 1280x720, and so shows the guest's bottom left.
#[test]
fn gnome() {
    let Some(scratch) = inside("gnome", "overlay::gnome") else { return };
    scratch.load_gnome_extension();
    shell("rig-pointer 300,300");
    let (_terminal, port) = (terminal(&scratch, "maximized"), Guest::port(&scratch));
    let desk = Desk(&scratch, (0, -180));
    let (_guest, bare) = it_shows_the_cut_out_and_shares_the_input(&desk, &port, "rig-key");

    desk.click(DOCUMENT);
    shell("rig-key Control_R+Right");
    Desk(&scratch, (-320, -180)).await_colours([PATCH, (1590, 890), (1590, 700)], [TEAL, GREY, bare]);
    assert!(stop(&paths(&scratch)).unwrap());
}

#[test]
fn it_needs_a_display_and_stops_no_stranger() {
    let scratch = Scratch::new();
    Guest::port(&scratch);
    assert!(scratch.refused(&START).contains("no X display"));
    let mut stranger = Running::start(Command::new("sleep").arg("600"));
    fs::write(paths(&scratch).overlay_lock(), stranger.0.id().to_string()).unwrap();
    assert!(scratch.run(&STOP).contains("not running"));
    assert!(stranger.0.try_wait().unwrap().is_none());
}
