//! What the journal and capture keep of real browsers and terminals, on default settings.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::desktops::inside;
use crate::media::shows;
use crate::support::{Running, Scratch, descendants, eventually, text};
use crate::windows::{shell, window};

const RIG: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../rigs/web");
/// Long enough for a window to be read, if it were.
const DWELL: Duration = Duration::from_secs(7);
/// Each page goes on to the address in its own file `.next`, once that is there.
const FOLLOW: &str =
    "<script>setInterval(async () => { const next = await fetch(location.pathname + '.next', {cache: 'no-store'});
    if (next.ok) location = await next.text(); }, 500)</script>";

struct Web {
    folder: PathBuf,
    port: String,
    _server: Running,
}

/// A browser, which is ended with all its processes.
struct Browser(Running);

impl Drop for Browser {
    fn drop(&mut self) {
        let pids: Vec<String> = descendants(self.0.0.id()).iter().map(u32::to_string).collect();
        let _ = Command::new("kill").arg("-9").arg(self.0.0.id().to_string()).args(pids).stderr(Stdio::null()).status();
    }
}

impl Web {
    fn start(scratch: &Scratch) -> Self {
        let folder = scratch.path("web");
        let mut server = Running::start(Command::new(format!("{RIG}/serve")).arg(&folder).stdout(Stdio::piped()));
        let port = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { folder, port, _server: server }
    }

    fn page(&self, place: &str, html: &str) -> String {
        let file = self.folder.join(place);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, format!("<!doctype html>{html}{FOLLOW}")).unwrap();
        format!("http://{place}")
    }

    fn go(&self, from: &str, to: &str) {
        let file = self.folder.join(from.trim_start_matches("http://"));
        fs::write(file.with_extension("draft"), to).unwrap();
        fs::rename(file.with_extension("draft"), file.with_extension("next")).unwrap();
    }

    fn browse(&self, language: &str, arguments: &[&str]) -> Browser {
        let mut browse = Command::new(format!("{RIG}/browse"));
        browse.args(arguments).env("RIG_WEB", &self.port).env("LANGUAGE", language);
        Browser(Running::start(browse.stdout(Stdio::null()).stderr(Stdio::null())))
    }
}

fn accessibility_is_on() -> bool {
    let get = "gdbus call -e -d org.a11y.Bus -o /org/a11y/bus -m org.freedesktop.DBus.Properties.Get org.a11y.Status IsEnabled";
    text(&Command::new("sh").args(["-c", get]).output().unwrap().stdout).contains("true")
}

fn await_in_front(title: &str) {
    eventually(&format!("{title} is in front"), || {
        let name = Command::new("xdotool").args(["getactivewindow", "getwindowname"]).output().unwrap();
        text(&name.stdout).contains(title).then_some(())
    })
}

fn recalled(scratch: &Scratch, words: &str, source: &str) -> Value {
    eventually(&format!("{words} is recalled"), || {
        std::thread::sleep(Duration::from_millis(400));
        scratch.json_lines(&["recall", "--words", words]).into_iter().find(|hit| hit["source"] == source)
    })
}

fn stay_private(scratch: &Scratch) {
    scratch.await_block("private");
    std::thread::sleep(DWELL);
    assert_eq!(scratch.json_lines(&["journal", "snap"])[0]["app"], Value::Null);
}

/// Leaves its private window in front.
fn pages_are_kept(scratch: &Scratch, web: &Web, browser: &str, language: &str) -> [Browser; 2] {
    let bank = web.page(&format!("my.bank.example/{browser}"), "<title>Wombat</title><p>Your platypus balance");
    let frame = web.page("bank.example/frame", "<p>An echidna is due");
    let behind = web.page("wiki.example/behind", "<title>Bilby</title><p>A bandicoot waits");
    let tides = format!(
        "<title>Tides</title><h1>Spring tides</h1><p>The <b>{browser}harbour</b> floods at <a href=/noon>noon today</a>, \
         says <code>warden_9</code>.<p><input type=password value=kookaburra><input value=numbat>\
         <p>Card 4111 1111 1111 1111<p hidden>wallaby</p><iframe src={frame}></iframe><p style='margin-top: 300vh'>cassowary"
    );
    let tides = web.page(&format!("wiki.example/{browser}"), &tides);
    let ordinary = web.browse(language, &[browser, &format!("{tides}?week=3&token=lyrebird"), &behind]);
    let hit = recalled(scratch, &format!("{browser}harbour"), "page");
    assert_eq!(hit["url"], format!("{tides}?week=3"));
    assert!(hit["snippet"].to_string().contains("harbour floods at noon today, says warden_9."), "{hit}");
    assert_eq!(scratch.json_lines(&["journal", "snap"])[0]["url"], hit["url"]);
    assert_eq!(scratch.status()["journal"]["missed"], Value::Null);

    web.go(&tides, &bank);
    stay_private(scratch);
    let after =
        web.page(&format!("sea.example/{browser}"), &format!("<title>Ferries</title><p>The {browser}ferry is late"));
    web.go(&bank, &after);
    assert_eq!(recalled(scratch, &format!("{browser}ferry"), "page")["url"], after);

    let secret = web.page("wiki.example/dugong", "<title>Quoll</title><p>A present for the goanna");
    let private = web.browse(language, &[browser, "--private", &secret]);
    stay_private(scratch);
    [private, ordinary]
}

fn terminal(scratch: &Scratch, command: &[&str], script: &str) -> Running {
    let folder = scratch.path("hayloft");
    fs::create_dir_all(&folder).unwrap();
    let mut terminal = Command::new(command[0]);
    terminal.args(&command[1..]).args(["sh", "-c", script]).env_remove("NO_AT_BRIDGE").env_remove("GTK_A11Y");
    Running::start(terminal.current_dir(folder).stderr(Stdio::null()))
}

fn the_day_is_kept_without_its_secrets(scratch: &Scratch, languages: [&str; 2], command: &[&str]) {
    assert!(!accessibility_is_on());
    scratch.set("privacy.excluded_sites", "bank.example");
    // Nobody types here.
    scratch.set("journal.away_after", "1h");
    assert!(scratch.run(&["enable", "journal"]).contains("turns on the desktop's accessibility support"));
    assert!(accessibility_is_on());
    scratch.run(&["project", "add", "Hay", "--folder", "hayloft"]);
    let (_daemon, web) = (scratch.daemon(), Web::start(scratch));
    scratch.await_status("/journal/present", true);
    drop(pages_are_kept(scratch, &web, "firefox", languages[0]));
    let _behind = pages_are_kept(scratch, &web, "chromium", languages[1]);

    let script =
        "seq 300; echo 'error: the quokka refused the connection'; echo 'password: hay-and-7-bales'; exec sleep 600";
    let _terminal = terminal(scratch, command, script);
    let hit = recalled(scratch, "quokka refused", "text");
    assert_eq!(hit["url"], Value::Null);
    eventually("its folder has time", || {
        scratch.run(&["journal", "report", "--json"]).contains("\"Hay\"").then_some(())
    });

    for secret in "wombat platypus echidna my.bank bilby bandicoot kookaburra numbat wallaby cassowary lyrebird \
                   dugong quoll goanna 7-bales"
        .split(' ')
        .chain(["1111 1111"])
    {
        assert_eq!(scratch.traces(secret), [""; 0], "{secret}");
    }
    assert!(!scratch.traces("sea.example").is_empty());
    scratch.run(&["forget", "--site", "sea.example"]);
    assert_eq!(["sea.example", "firefoxferry", "Ferries"].map(|word| scratch.traces(word)).concat(), [""; 0]);
    assert!(!scratch.traces("firefoxharbour").is_empty());
    scratch.run(&["disable", "journal"]);
    assert!(!accessibility_is_on());
}

#[test]
fn x11() {
    let terminal = ["xfce4-terminal", "--disable-server", "-x"];
    inside("x11", "browsers::x11")
        .inspect(|scratch| the_day_is_kept_without_its_secrets(scratch, ["de", "en-US"], &terminal));
}

#[test]
fn gnome() {
    let Some(scratch) = inside("gnome", "browsers::gnome") else { return };
    scratch.load_gnome_extension();
    the_day_is_kept_without_its_secrets(&scratch, ["en-US", "de"], &["kgx", "--"]);
}

#[test]
fn plasma() {
    inside("kde", "browsers::plasma")
        .inspect(|scratch| the_day_is_kept_without_its_secrets(scratch, ["de", "de"], &["konsole", "-e"]));
}

#[test]
fn a_silent_browser_is_left_out_and_a_hung_program_holds_nothing_up() {
    let test = "browsers::a_silent_browser_is_left_out_and_a_hung_program_holds_nothing_up";
    let Some(scratch) = inside("x11", test) else { return };
    let web = Web::start(&scratch);
    let page = web.page("wiki.example/early", "<title>Bilby</title><h1>A bandicoot waits</h1>");
    let _early = web.browse("en-US", &["chromium", &page]);
    await_in_front("Bilby");
    scratch.set("journal.away_after", "1h");
    scratch.run(&["enable", "journal"]);
    let _daemon = scratch.daemon();
    scratch.await_block("Chromium Web Browser");
    assert!(scratch.run(&["status"]).contains("its pages are left out; restart it"));
    assert!(scratch.run(&["doctor"]).contains("its pages are left out; restart it"));

    let command = ["xfce4-terminal", "--disable-server", "-x"];
    let hung = terminal(&scratch, &command, "echo the numbat; exec sleep 600");
    recalled(&scratch, "numbat", "text");
    shell(&format!("kill -STOP {}", hung.0.id()));
    let _second = terminal(&scratch, &command, "echo the wallaby; exec sleep 600");
    recalled(&scratch, "wallaby", "text");
    // This one tells no text, and the browser lies behind it.
    let _barn = window("Barn", "Barn", 14, "The quokka went home");
    scratch.await_block("Barn");
    scratch.snap_until("quokka");
    assert_eq!([scratch.traces("bilby"), scratch.traces("bandicoot")].concat(), [""; 0]);
}

#[test]
fn capture_films_an_ordinary_chromium_window_and_no_private_one() {
    let test = "browsers::capture_films_an_ordinary_chromium_window_and_no_private_one";
    let Some(scratch) = inside("x11", test) else { return };
    scratch.set("capture.audio", "false");
    scratch.run(&["enable", "capture", "--yes"]);
    let (_daemon, web) = (scratch.daemon(), Web::start(&scratch));
    let coloured = |name: &str, colour: &str| {
        web.page(&format!("wiki.example/{name}"), &format!("<title>{name}</title><body bgcolor={colour}>"))
    };
    let _ordinary = web.browse("de", &["chromium", &coloured("Meadow", "#00ff00")]);
    await_in_front("Meadow");
    std::thread::sleep(DWELL);
    let open = scratch.await_open(&["center_screen_screen.webm"]);
    std::thread::sleep(DWELL / 2);
    let _private = web.browse("de", &["chromium", "--private", &coloured("Sea", "#0000ff")]);
    scratch.await_whole(&open);
    std::thread::sleep(DWELL);
    assert!(scratch.status()["capture"]["reason"].to_string().contains("an excluded window may be visible"));
    assert!(scratch.videos().iter().any(|video| shows(video, [0, 255, 0])));
    assert!(scratch.videos().iter().all(|video| !shows(video, [0, 0, 255])));
}
