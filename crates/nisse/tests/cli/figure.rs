//! The figure on real desktops, judged by screenshots and worked with a real pointer.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;
use tiny_skia::{FilterQuality, IntRect, Pixmap, PixmapPaint, Transform};

use crate::desktops::inside;
use crate::support::{Running, Scratch, eventually, sample, stat_field, text};
use crate::windows::shell;

/// Past it, a red tray icon cannot be taken for the cap.
const PANEL: u32 = 60;
/// Makes a text long enough that the next one waits until it has been read.
const MORE: &str = "is in the barn tonight, and would like some porridge";

pub fn screenshot(scratch: &Scratch) -> Pixmap {
    let file = scratch.path("screen.png");
    assert!(Command::new("rig-screenshot").arg(&file).status().unwrap().success());
    Pixmap::load_png(file).unwrap()
}

/// The middle of the nisse's red, and how many pixels of it there are.
fn cap(screen: &Pixmap) -> Option<(i32, i32, usize)> {
    let (width, panel) = (screen.width() as i32, (PANEL * screen.width()) as usize);
    let is_at_bottom = std::env::var("XDG_CURRENT_DESKTOP").as_deref() == Ok("KDE");
    let pixels =
        (0..).zip(screen.pixels()).skip(if is_at_bottom { 0 } else { panel }).take(screen.pixels().len() - panel);
    let red: Vec<i32> =
        pixels.filter(|(_, it)| it.red() > 160 && it.green() < 80 && it.blue() < 80).map(|(at, _)| at).collect();
    let mean = |part: &dyn Fn(i32) -> i32| red.iter().map(|at| part(*at)).sum::<i32>() / red.len() as i32;
    (red.len() > 200).then(|| (mean(&|at| at % width), mean(&|at| at / width), red.len()))
}

/// Waits until the figure has stopped moving.
pub fn at_rest(scratch: &Scratch) -> (i32, i32, usize) {
    let mut seen = Vec::new();
    eventually("the figure is still", || {
        sleep(Duration::from_millis(150));
        seen.push(cap(&screenshot(scratch)));
        seen.last_chunk::<3>().filter(|last| last.iter().all(|it| *it == last[0]))?[0]
    })
}

/// The words around the figure, by OCR.
fn words(scratch: &Scratch) -> String {
    let screen = screenshot(scratch);
    let Some((x, y, _)) = cap(&screen) else { return String::new() };
    let near = screen.clone_rect(IntRect::from_xywh(x - 260, y - 200, 440, 200).unwrap()).unwrap();
    let (mut large, file) = (Pixmap::new(880, 400).unwrap(), scratch.path("near.png"));
    let smooth = PixmapPaint { quality: FilterQuality::Bicubic, ..PixmapPaint::default() };
    large.draw_pixmap(0, 0, near.as_ref(), &smooth, Transform::from_scale(2.0, 2.0), None);
    large.save_png(&file).unwrap();
    let mut tesseract = Command::new("tesseract");
    text(&tesseract.arg(file).args(["-", "--psm", "11"]).env("OMP_THREAD_LIMIT", "1").output().unwrap().stdout)
}

pub fn await_word(scratch: &Scratch, word: &str) {
    eventually(&format!("{word} is on the screen"), || words(scratch).contains(word).then_some(()));
}

fn texts(scratch: &Scratch, state: &str) -> Vec<String> {
    let mut commands = scratch.json_lines(&["character", "state"])[0][state].as_array().unwrap().clone();
    commands.sort_by_key(|command| (command["applied_at"].as_str().map(str::to_owned), command["id"].as_i64()));
    commands.iter().map(|command| command["text"].as_str().unwrap().split(' ').next().unwrap().to_owned()).collect()
}

fn await_applied(scratch: &Scratch, first_words: &[&str]) {
    eventually(&format!("{first_words:?} are applied"), || (texts(scratch, "applied") == first_words).then_some(()));
}

/// The process that holds this home's companion lock.
fn companion(scratch: &Scratch) -> Option<u32> {
    let inode = format!(":{} ", scratch.path("home/data/companion.lock").metadata().ok()?.ino());
    let locks = fs::read_to_string("/proc/locks").unwrap();
    let holder = locks.lines().find(|line| line.contains(&inode))?.split_whitespace().nth(4)?;
    // The daemon takes the lock for a moment, to see that it is free.
    fs::read_to_string(format!("/proc/{holder}/cmdline")).ok().filter(|it| it.contains("\0character\0"))?;
    holder.parse().ok()
}

fn await_end(pid: u32) {
    eventually("the companion has ended", || stat_field(pid, 0).is_none_or(|state| state == "Z").then_some(()));
}

fn windows() -> Vec<nisse_sense::Window> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(nisse_sense::look_at_windows()).windows
}

/// A terminal, `maximized` or `fullscreen`, that writes the keys and clicks it gets to a file of that name.
pub fn terminal(scratch: &Scratch, state: &str) -> Running {
    let x11 = std::env::var("XDG_SESSION_TYPE").as_deref() == Ok("x11");
    let mut terminal = Command::new(if x11 { "xterm" } else { "foot" });
    match x11 {
        true => terminal.args([&format!("-{state}"), "-T", state, "-e"]),
        false => terminal.args([&format!("--{state}"), "-T", state]),
    };
    terminal.args(["sh", "-c", r#"stty raw -echo; printf '\033[?1000h\033[?1006h'; exec cat >"$0""#]);
    let terminal = Running::start(terminal.arg(scratch.path(state)).stderr(Stdio::null()));
    eventually("the terminal has the focus", || {
        let ready =
            |it: &nisse_sense::Window| it.focused && it.title == state && it.fullscreen == (state == "fullscreen");
        (scratch.path(state).exists() && windows().iter().any(ready)).then_some(())
    });
    terminal
}

fn it_speaks_and_answers_the_pointer(scratch: &Scratch, press_k: &str) {
    let _terminal = terminal(scratch, "maximized");
    let received = || fs::read_to_string(scratch.path("maximized")).unwrap();
    scratch.run(&["enable", "character"]);
    let _daemon = scratch.daemon();
    let (x, y, _) = at_rest(scratch);

    shell(&format!("rig-pointer {x},{} {x},{y} down {},{} 700,450 600,400 up", y + 1, x - 20, y - 20));
    let place = eventually("its place is kept", || {
        let memory: Value = serde_json::from_slice(&fs::read(scratch.path("home/state/companion.json")).ok()?).ok()?;
        memory["place"]["x"].as_i64().zip(memory["place"]["y"].as_i64())
    });
    let rest = at_rest(scratch);
    assert!((rest.0 - 600).abs() <= 2 && (rest.1 - 400).abs() <= 2, "{rest:?}");

    eventually("a click moves it", || {
        sleep(Duration::from_millis(500));
        shell("rig-pointer 601,401 600,400 down up");
        (0..4).find(|_| cap(&screenshot(scratch)) != Some(rest))
    });

    scratch.run(&["say", &format!("Wombat {MORE}")]);
    await_word(scratch, "Wombat");
    await_applied(scratch, &["Wombat"]);
    assert_eq!(windows().iter().map(|window| &*window.title).collect::<Vec<_>>(), ["maximized"]);
    shell(press_k);
    assert_eq!(eventually("a key arrives", || Some(received()).filter(|keys| !keys.is_empty())), "k");
    shell(&format!("rig-pointer 600,{} down up", place.1 - 40));
    at_rest(scratch);
    eventually("a click in the window's clear corner goes through", || {
        let before = received().len();
        shell(&format!("rig-pointer 300,300 {},{} down up", place.0 + 4, place.1 + 4));
        sleep(Duration::from_millis(300));
        received()[before..].contains("\x1b[<0;").then_some(())
    });

    let film = terminal(scratch, "fullscreen");
    eventually("it has hidden", || cap(&screenshot(scratch)).is_none().then_some(()));
    scratch.run(&["say", &format!("Platypus {MORE}")]);
    sleep(Duration::from_secs(1));
    assert_eq!((texts(scratch, "queued"), cap(&screenshot(scratch))), (vec!["Platypus".to_owned()], None));
    drop(film);
    await_word(scratch, "Platypus");
    await_applied(scratch, &["Wombat", "Platypus"]);

    eventually("a double click opens the chat box", || {
        shell("rig-pointer 601,401 600,400 down up down up");
        sleep(Duration::from_millis(500));
        windows().into_iter().find(|window| window.title == "Ask nisse")
    });
    let pid = companion(scratch).unwrap();
    assert_eq!(fs::read_to_string(format!("/proc/{pid}/comm")).unwrap(), "nisse\n");
    scratch.run(&["disable", "character"]);
    await_end(pid);
}

/// The balloon ends just above the figure, and has a line every 20 pixels.
fn its_menu_works_and_an_answer_opens(scratch: &Scratch) {
    scratch.download("download.pdf", sample("invoice.pdf"));
    scratch.tidy(&[]);
    scratch.run(&["enable", "character"]);
    let mut run = scratch.command(&["run", "--inbox", "Downloads", "--listen", "127.0.0.1:0"]);
    let _daemon = Running::start(run.env("PATH", scratch.stand_in_for("xdg-open")));
    let (x, y, _) = at_rest(scratch);
    let balloon_top = || {
        let ([red, green, blue], screen) = (nisse_sense::BALLOON_PAPER, screenshot(scratch));
        let is_paper = |row: &i32| {
            let pixel = screen.pixel(x as u32 - 20, *row as u32).unwrap();
            [pixel.red(), pixel.green(), pixel.blue()] == [red, green, blue]
        };
        (y - 260..y).find(is_paper)
    };

    shell(&format!("rig-pointer {x},{} {x},{y} right", y + 1));
    let top = eventually("the menu is open", balloon_top);
    shell(&format!("rig-pointer {x},{0} {1},{0} down up", top + 60, x - 1));
    scratch.await_status("/paused", true);

    crate::ask::ask_aloud(scratch, "When is the Fernhill bill due?");
    await_word(scratch, "March");
    shell(&format!("rig-pointer {x},{0} {1},{0} down up", balloon_top().unwrap() + 20, x - 1));
    scratch.await_opened("Fernhill Energy invoice.pdf");
}

#[test]
fn menu_and_answer_on_x11() {
    inside("x11", "figure::menu_and_answer_on_x11").inspect(its_menu_works_and_an_answer_opens);
}

#[test]
fn menu_and_answer_on_sway() {
    inside("sway", "figure::menu_and_answer_on_sway").inspect(its_menu_works_and_an_answer_opens);
}

#[test]
fn x11() {
    inside("x11", "figure::x11").inspect(|scratch| it_speaks_and_answers_the_pointer(scratch, "xdotool key k"));
}

#[test]
fn sway() {
    inside("sway", "figure::sway").inspect(|scratch| it_speaks_and_answers_the_pointer(scratch, "wtype k"));
}

#[test]
fn gnome() {
    let Some(scratch) = inside("gnome", "figure::gnome") else { return };
    scratch.load_gnome_extension();
    shell("rig-pointer 300,300");
    it_speaks_and_answers_the_pointer(&scratch, "rig-key k");
}

#[test]
fn plasma() {
    inside("kde", "figure::plasma").inspect(|scratch| it_speaks_and_answers_the_pointer(scratch, "rig-key k"));
}

#[test]
fn pushes_survive_kills_in_order_and_show_once() {
    let Some(scratch) = inside("x11", "figure::pushes_survive_kills_in_order_and_show_once") else { return };
    scratch.run(&["enable", "character"]);
    let daemon = scratch.daemon();
    let first = eventually("the companion runs", || companion(&scratch));
    assert_eq!(scratch.run(&["character", "run"]), "", "a second one ends at once");

    shell(&format!("kill -STOP {first}"));
    for animal in ["Wombat", "Platypus", "Echidna"] {
        scratch.run(&["say", &format!("{animal} {MORE}")]);
    }
    drop(daemon);
    shell(&format!("kill -CONT {first}"));
    let daemon = scratch.daemon();
    await_word(&scratch, "Wombat");
    await_applied(&scratch, &["Wombat"]);
    assert_eq!(companion(&scratch), Some(first), "it outlived the daemon");

    // The figure has the second in hand, and shows it, but the daemon never hears so.
    sleep(Duration::from_millis(300));
    shell(&format!("kill -STOP {}", daemon.0.id()));
    await_word(&scratch, "Platypus");
    shell(&format!("kill -KILL {first}"));
    drop(daemon);
    await_end(first);
    let daemon = scratch.daemon();
    eventually("the third is on the screen", || {
        let words = words(&scratch);
        assert!(!words.contains("Wombat") && !words.contains("Platypus"), "{words}");
        words.contains("Echidna").then_some(())
    });
    await_applied(&scratch, &["Wombat", "Platypus", "Echidna"]);

    let last = companion(&scratch).unwrap();
    drop(daemon);
    // The companion may be writing there.
    eventually("its home is gone", || fs::remove_dir_all(scratch.path("home")).ok());
    await_end(last);
}

#[test]
fn with_no_display_texts_and_a_bad_character_file_are_notifications() {
    let name = "figure::with_no_display_texts_and_a_bad_character_file_are_notifications";
    let Some(scratch) = inside("x11", name) else { return };
    let heard = || fs::read_to_string(scratch.path("heard")).unwrap();
    let log = fs::File::create(scratch.path("heard")).unwrap();
    let _monitor = Running::start(Command::new("dbus-monitor").arg("member=Notify").stdout(log));
    eventually("the bus is heard", || heard().contains("NameLost").then_some(()));
    scratch.set("character.file", scratch.download("broken.acs", "not a character").to_str().unwrap());
    scratch.run(&["enable", "character"]);
    let _blind = Running::start(scratch.command(&["character", "run"]).env_remove("DISPLAY"));
    eventually("the companion runs", || companion(&scratch));

    let _daemon = scratch.daemon();
    scratch.run(&["say", "Wombat"]);
    await_applied(&scratch, &["Wombat"]);
    eventually("both are heard", || (heard().contains("Wombat") && heard().contains("broken.acs")).then_some(()));
    assert_eq!((heard().matches("Wombat").count(), heard().matches("stands in").count()), (1, 1));
}

#[test]
fn it_follows_the_scale_and_ends_with_its_display() {
    let Some(scratch) = inside("sway", "figure::it_follows_the_scale_and_ends_with_its_display") else { return };
    scratch.run(&["enable", "character"]);
    let mut figure = Running::start(&mut scratch.command(&["character", "run"]));
    let (.., small) = at_rest(&scratch);
    shell("swaymsg -q output '*' scale 2");
    eventually("it is twice as large", || cap(&screenshot(&scratch)).filter(|(.., large)| *large > small * 3));
    // Enlarging a picture would only repeat its pixels, two by two.
    let (x, y, _) = at_rest(&scratch);
    let screen = screenshot(&scratch);
    let differs = |x: i32, y: i32| screen.pixel(x as u32 & !1, y as u32) != screen.pixel(x as u32 | 1, y as u32);
    assert!((y - 40..y + 40).any(|y| (x - 100..x + 100).any(|x| differs(x, y))));

    // sway may be gone before it can answer.
    Command::new("swaymsg").args(["-q", "exit"]).status().unwrap();
    assert_eq!(eventually("it has ended", || figure.0.try_wait().unwrap()).code(), Some(1));
}

/// Otherwise one that was started during a logout would stay, unseen, in place of the next login's.
#[test]
fn it_ends_with_its_bus_and_does_not_start_on_a_dead_display() {
    let name = "figure::it_ends_with_its_bus_and_does_not_start_on_a_dead_display";
    let Some(scratch) = inside("x11", name) else { return };
    scratch.run(&["enable", "character"]);
    let start = |name, value: &str| Running::start(scratch.command(&["character", "run"]).env(name, value));
    let fails =
        |mut figure: Running| assert_eq!(eventually("it ends", || figure.0.try_wait().unwrap()).code(), Some(1));
    let mut late = scratch.command(&["character", "run"]);
    fails(Running::start(late.env_remove("DISPLAY").env("WAYLAND_DISPLAY", scratch.path("gone"))));

    let address = format!("unix:path={}", scratch.path("bus").display());
    let bus = Running::start(Command::new("dbus-daemon").args(["--session", "--nofork", "--address", &address]));
    eventually("the bus listens", || scratch.path("bus").exists().then_some(()));
    let figure = start("DBUS_SESSION_BUS_ADDRESS", &address);
    at_rest(&scratch);
    drop(bus);
    fails(figure);
}
